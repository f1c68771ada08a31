//! Writing regions, blocks and their arguments.

use std::iter::once;

use smallvec::SmallVec;

use super::Printer;
use crate::split::Split;
use crate::{Attr, Block, Ir, Op, Region, Value};

/// What [`Printer::region`] writes of a region.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// The entry block's label, if it has arguments.
    pub entry_args: bool,
    /// The terminator of the entry block.
    pub terminator: bool,
    /// The entry block's label, if the block is empty.
    pub empty_entry: bool,
}

impl RegionStyle {
    /// Everything, as in the generic form.
    pub const FULL: Self = Self { entry_args: true, terminator: true, empty_entry: true };

    /// For an op whose own syntax names the entry block's arguments.
    pub const fn body(terminator: bool) -> Self {
        Self { entry_args: false, terminator, empty_entry: false }
    }
}

/// What starts a line in a region.
pub(super) enum Item {
    Label(Block),
    Op(Op),
}

impl Item {
    pub(super) fn op(&self) -> Option<Op> {
        if let Self::Op(op) = *self { Some(op) } else { None }
    }
}

impl Printer<'_> {
    /// Writes `%name: type`, then a dictionary if it is given and not empty.
    pub fn argument(&mut self, ir: &Ir, value: Value, attrs: Option<Attr>) {
        self.visit_location(ir.value_loc(value), false);
        self.value(value);
        self.text(": ");
        self.type_with_attrs(ir.ty(value), attrs);
        self.trailing_location(ir.value_loc(value), false);
    }

    /// Writes `{ ... }`.
    pub fn region(&mut self, ir: &Ir, region: Region, style: RegionStyle) {
        crate::with_stack(|| self.blocks(ir, region, style));
    }

    fn blocks(&mut self, ir: &Ir, region: Region, style: RegionStyle) {
        self.text("{");
        let mut predecessors = hashbrown::HashMap::<Block, SmallVec<[Block; 2]>>::new();
        for block in ir.blocks(region).filter(|_| ir.single_block(region).is_none()) {
            for &successor in ir.block_successors(block) {
                predecessors.entry(successor).or_default().push(block);
            }
        }
        let entry = ir.entry_block(region);
        let unlabelled = entry.filter(|&entry| {
            (!style.entry_args || ir.args(entry).is_empty())
                && (!style.empty_entry || ir.first_op(entry).is_some())
        });
        let skipped = entry.filter(|_| !style.terminator).and_then(|entry| ir.terminator(entry));
        let write = |printer: &mut Self, line: &Item| match *line {
            Item::Label(block) if Some(block) != unlabelled => {
                let sources = predecessors.get(&block).map_or(&[][..], |it| it);
                printer.label(ir, block, Some(block) == entry, sources);
            }
            Item::Op(op) if Some(op) != skipped => {
                printer.end_full_piece();
                printer.indent += 2;
                printer.newline();
                printer.op(ir, op);
                printer.indent -= 2;
            }
            _ => {}
        };
        let lines =
            ir.blocks(region).flat_map(|it| once(Item::Label(it)).chain(ir.ops(it).map(Item::Op)));
        let may_split = self.may_split;
        match if may_split { Split::of(ir, region) } else { Split::Never } {
            Split::Here => self.in_parallel(ir, &lines.collect::<Vec<_>>(), write),
            split => {
                self.may_split = split == Split::Deeper;
                lines.for_each(|line| write(self, &line));
            }
        }
        self.may_split = may_split;
        self.newline();
        self.text("}");
    }

    fn label(&mut self, ir: &Ir, block: Block, is_entry: bool, predecessors: &[Block]) {
        self.newline();
        self.successor(block);
        if !ir.args(block).is_empty() {
            self.list("(", ")", ir.args(block), |printer, &arg| printer.argument(ir, arg, None));
        }
        self.text(":");
        match predecessors.len() {
            0 if is_entry => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => {
                self.text("  // ");
                self.integer(count);
                self.text(" preds: ");
            }
        }
        for (index, &predecessor) in predecessors.iter().enumerate() {
            self.text(if index > 0 { ", " } else { "" });
            self.successor(predecessor);
        }
    }
}
