//! Comparing pieces of IR that hold values of their own, and merging blocks that are alike.

use hashbrown::HashMap;
use ropt_ir::prelude::*;

use super::blocks::forwards_operands;

/// A piece of a [`Structure`].
#[derive(PartialEq, Eq, Hash)]
enum Token {
    Op(&'static OpDef),
    Attr(Option<Attr>),
    /// A value that the piece defines.
    Definition(Type),
    /// A use of the value with that number among those.
    Inner(usize),
    Outer(Value),
    Successor(Block),
    EndOfBlock,
    EndOfRegion,
}

/// What two pieces of IR have in common exactly if one can stand for the other.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Structure(Vec<Token>);

impl Structure {
    /// That of an op's regions.
    pub(super) fn inside(ir: &Ir, op: Op) -> Self {
        let mut structure = Self::default();
        structure.add_regions(ir, op, &mut HashMap::new());
        structure
    }

    fn add_regions(&mut self, ir: &Ir, op: Op, numbers: &mut HashMap<Value, usize>) {
        for &region in ir.regions(op) {
            ir.blocks(region)
                .for_each(|block| ropt_ir::with_stack(|| self.add_block(ir, block, numbers)));
            self.0.push(Token::EndOfRegion);
        }
    }

    fn add_block(&mut self, ir: &Ir, block: Block, numbers: &mut HashMap<Value, usize>) {
        self.define(ir, ir.args(block), numbers);
        for op in ir.ops(block) {
            self.0.extend([Token::Op(ir.def(op)), Token::Attr(ir.extra_dictionary(op))]);
            self.0.extend(ir.attr_slots(op).iter().map(|&attr| Token::Attr(attr)));
            let used = |value: &Value| {
                numbers.get(value).map_or(Token::Outer(*value), |&it| Token::Inner(it))
            };
            self.0.extend(ir.operands(op).iter().map(used));
            self.0.extend(ir.successors(op).iter().map(|&it| Token::Successor(it)));
            self.define(ir, ir.results(op), numbers);
            self.add_regions(ir, op, numbers);
        }
        self.0.push(Token::EndOfBlock);
    }

    fn define(&mut self, ir: &Ir, values: &[Value], numbers: &mut HashMap<Value, usize>) {
        for &value in values {
            numbers.insert(value, numbers.len());
            self.0.push(Token::Definition(ir.ty(value)));
        }
    }
}

/// Leads the edges into a block to an earlier one that does the same with the same values, and tells
/// whether there were any. The later block is then unreachable.
pub(super) fn merge_equal_blocks(ir: &mut Ir, region: Region) -> bool {
    let (mut first_with, mut stand_ins) = (HashMap::new(), HashMap::new());
    for block in ir.blocks(region).skip(1) {
        let is_inside = |user: Op| {
            [user].into_iter().chain(ir.ancestors(user)).any(|it| ir.block_of(it) == Some(block))
        };
        let mut defined = ir.args(block).iter().chain(ir.ops(block).flat_map(|op| ir.results(op)));
        if defined.all(|&value| ir.users(value).all(is_inside)) {
            let mut structure = Structure::default();
            structure.add_block(ir, block, &mut HashMap::new());
            stand_ins.insert(block, *first_with.entry(structure).or_insert(block));
        }
    }
    let branches = ir.blocks(region).filter_map(|block| ir.last_op(block));
    let mut changed = false;
    for branch in branches.filter(|&it| forwards_operands(ir, it)).collect::<Vec<_>>() {
        for index in 0..ir.successors(branch).len() {
            let old = ir.successors(branch)[index];
            if let Some(&new) = stand_ins.get(&old).filter(|&&new| new != old) {
                ir.set_successor(branch, index, new);
                changed = true;
            }
        }
    }
    changed
}
