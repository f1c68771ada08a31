//! The assembly of a function, from the text in its instructions' rows.

use std::fmt::Write;

use hashbrown::HashSet;
use ropt_dialects::machine::{
    self, Base, FieldKind, Instruction, MachineOp, Piece, Properties, Width,
};
use ropt_ir::SideTable;
use ropt_ir::prelude::*;

use super::{Marks, Syntax, start_symbol, write_short, write_symbol};
use crate::codegen::{Target, asm};

struct Writer<'a> {
    out: &'a mut String,
    marks: &'a mut Marks,
    ir: &'a Ir<'a>,
    syntax: &'static Syntax,
    /// What the function's labels start with.
    label_stem: String,
    /// The number of each block that a label is written for.
    labels: SideTable<Block, u32>,
    /// How many pieces of inline assembly have been written.
    assemblies: u32,
    /// The jump tables that have been written. Copies of a jump share one.
    tables: HashSet<Ident>,
    /// A buffer for the symbol of an address.
    symbol: String,
}

/// The successor that control goes on to when an op's own text does not branch.
fn fallback(ir: &Ir, op: Op) -> Option<Block> {
    let is_table = |_: &Block| MachineOp::of(ir, op).is_some_and(|it| it.is_table());
    ir.successors(op).last().copied().filter(|last| !is_table(last))
}

pub(super) fn write(
    out: &mut String,
    marks: &mut Marks,
    ir: &Ir,
    target: &dyn Target,
    function: machine::Func,
) -> Result {
    let (syntax, body) = (target.syntax(), function.body(ir));
    out.push_str("\t.text\n");
    let name = start_symbol(out, ir, function.op(), "function", syntax.function_alignment);
    out.push_str("\t.cfi_startproc\n");
    if ir
        .blocks(body)
        .filter_map(|block| ir.first_op(block))
        .any(|op| ir.is::<machine::Frameless>(op))
    {
        out.push_str("\t.cfi_remember_state\n");
    }
    let (label_stem, labels, tables) = (format!(".L{name}."), SideTable::default(), HashSet::new());
    let mut writer = Writer {
        out,
        marks,
        ir,
        syntax,
        label_stem,
        labels,
        tables,
        assemblies: 0,
        symbol: String::new(),
    };
    let (mut previous_end, mut count) = (None, 0);
    for block in ir.blocks(body) {
        let falls_in = previous_end.and_then(|end| fallback(ir, end)) == Some(block);
        if ir.predecessor_count(block) > usize::from(falls_in) {
            count += 1;
            writer.labels.insert(block, count);
        }
        previous_end = ir.last_op(block);
    }
    let jump = target.jump().interface::<Instruction>().map_or(&[][..], |jump| jump.text);
    ir.blocks(body).try_for_each(|block| writer.block(block, jump))?;
    marks.add(out, ir, function.op());
    _ = writeln!(out, "\t.cfi_endproc\n\t.size {name}, .-{name}");
    Ok(())
}

impl Writer<'_> {
    fn label(&mut self, block: Block) {
        self.out.push_str(&self.label_stem);
        self.out.push_str(itoa::Buffer::new().format(self.labels[block]));
    }

    fn block(&mut self, block: Block, mut jump: &[Piece]) -> Result {
        let ir = self.ir;
        if let Some(align) = ir.first_op(block).and_then(|op| ir.cast::<machine::Align>(op)) {
            _ = writeln!(self.out, "\t.p2align {}", align.bytes(ir).ilog2());
        }
        if self.labels.contains(block) {
            ir.first_op(block).inspect(|&first| self.marks.add(self.out, ir, first));
            self.label(block);
            self.out.push_str(":\n");
        }
        let (next, mut in_epilogue) = (ir.next_block(block), false);
        for op in ir.ops(block) {
            self.marks.add(self.out, ir, op);
            match MachineOp::of(ir, op).filter(|it| it.is_allocated(ir)) {
                Some(it) if it.labels == 1 => jump = it.text,
                Some(_) if let Some(assembly) = ir.cast(op) => self.inline_assembly(assembly)?,
                Some(it) if it.text.is_empty() => {}
                Some(it) if it.is_table() => self.instruction(it).map(|()| self.table(it))?,
                Some(it) => self.instruction(it)?,
                None if ir.is::<machine::Align>(op) => {}
                None if ir.is::<machine::Frameless>(op) => {
                    self.out.push_str("\t.cfi_restore_state\n\t.cfi_remember_state\n");
                }
                None if ir.is::<machine::Epilogue>(op) => {
                    in_epilogue = next.is_some();
                    self.out.push_str(if in_epilogue { "\t.cfi_remember_state\n" } else { "" });
                }
                None => {
                    return Err(
                        ir.error(op, "is no instruction with registers, so it has no assembly")
                    );
                }
            }
        }
        if in_epilogue {
            self.out.push_str("\t.cfi_restore_state\n");
        }
        if let Some(to) =
            ir.last_op(block).and_then(|end| fallback(ir, end)).filter(|&to| Some(to) != next)
        {
            self.out.push('\t');
            for piece in jump {
                if let Piece::Text(text) = piece { self.out.push_str(text) } else { self.label(to) }
            }
            self.out.push('\n');
        }
        Ok(())
    }

    fn inline_assembly(&mut self, op: machine::InlineAsm) -> Result {
        self.assemblies += 1;
        let unique = format!("{}{}", &self.label_stem[".L".len()..], self.assemblies);
        let text = asm::finished(self.ir, op, self.syntax, &unique)?;
        self.out.extend(["\t", &text, "\n"]);
        Ok(())
    }

    fn table(&mut self, jump: MachineOp) {
        let (ir, mut name) = (self.ir, String::new());
        let Some(table) = jump.table(ir).filter(|it| self.tables.insert(it.name)) else { return };
        write_symbol(&mut name, table.name.bytes(ir.cx()));
        _ = writeln!(self.out, "\t.pushsection .rodata\n\t.p2align 2\n{name}:");
        for &entry in table.entries {
            self.out.push_str("\t.4byte ");
            self.label(table.blocks[entry as usize]);
            self.out.extend(["-", &name, "\n"]);
        }
        self.out.push_str("\t.popsection\n");
    }

    fn instruction(&mut self, it: MachineOp) -> Result {
        let (ir, cx) = (self.ir, self.ir.cx());
        let (attrs, registers, mut unshown_space) = (ir.attr_slots(it.op), it.registers(ir), 0);
        let attr = |slot: AttrSlot| attrs[usize::from(slot.0)];
        let case = |position: u8| match it.fields[usize::from(position)].kind {
            FieldKind::Keyword { slot, id, .. } => {
                attr(slot).and_then(|case| case.as_enumerant(id)).unwrap_or(0)
            }
            _ => 0,
        };
        self.out.push('\t');
        for piece in it.text {
            let (position, bits) = match *piece {
                Piece::Text(text) => {
                    write_short(self.out, text);
                    continue;
                }
                Piece::OpenAddress(_) => {
                    unshown_space = self.address(it)?;
                    self.out.pop();
                    continue;
                }
                Piece::Base(_) | Piece::Offset(_) => {
                    self.part_of_address(it, piece)?;
                    continue;
                }
                Piece::Field(position, bits) => (position, bits),
            };
            match it.fields[usize::from(position)].kind {
                FieldKind::Register(field) => {
                    let bits = match bits.map_or(field.width, Width::Bits) {
                        Width::Full => 0,
                        Width::Bits(bits) => bits.into(),
                        Width::Field(position) => case(position),
                    };
                    let name = (it.register_name)(registers[usize::from(field.number)], bits);
                    write_short(self.out, self.syntax.register_prefix);
                    write_short(
                        self.out,
                        name.ok_or_else(|| {
                            ir.error(it.op, "names a register that its target lacks")
                        })?,
                    );
                }
                FieldKind::Immediate(slot) => {
                    let value = attr(slot).and_then(|value| value.as_int(cx)).unwrap_or(0);
                    self.out.push_str(itoa::Buffer::new().format(value));
                }
                FieldKind::Symbol(slot) | FieldKind::Table(slot) => {
                    write_symbol(
                        self.out,
                        attr(slot).and_then(Attr::as_symbol).map_or(&[], |name| name.bytes(cx)),
                    );
                }
                FieldKind::Keyword { def, .. } => {
                    let value = case(position);
                    write_short(
                        self.out,
                        def.cases
                            .iter()
                            .find(|case| case.1 == value)
                            .map_or("", |case| case.0.strip_prefix('_').unwrap_or(case.0)),
                    );
                }
                FieldKind::Label(number) => self.label(ir.successors(it.op)[usize::from(number)]),
                FieldKind::Address(_) => unshown_space = self.address(it)?,
            }
        }
        if unshown_space != 0 {
            _ = write!(self.out, "\t{} address space {unshown_space}", self.syntax.comment);
        }
        self.out.push('\n');
        Ok(())
    }

    fn part_of_address(&mut self, it: MachineOp, part: &Piece) -> Result {
        match (it.allocated_address(self.ir).map(|it| (it.base, it.offset)), part) {
            (Some((Base::Register(base), _)), Piece::Base(_)) => self
                .out
                .extend([self.syntax.register_prefix, (it.register_name)(base, 0).unwrap_or("")]),
            (Some((Base::Register(_), offset)), _) => {
                self.out.push_str(itoa::Buffer::new().format(offset))
            }
            _ => return Err(self.ir.error(it.op, "needs an address that starts from a register")),
        }
        Ok(())
    }

    /// Writes an instruction's address, and gives its space if that does not show in it.
    fn address(&mut self, it: MachineOp) -> Result<i64> {
        let (ir, mut symbol) = (self.ir, None);
        let address = it.allocated_address(ir).ok_or_else(|| ir.error(it.op, "has no address"))?;
        match address.base {
            Base::Register(_) => {}
            Base::Symbol(name) => {
                self.symbol.clear();
                write_symbol(&mut self.symbol, name.bytes(ir.cx()));
                symbol = Some(&*self.symbol);
            }
            _ => {
                return Err(ir.error(it.op, "has an address in a frame that has not been laid out"));
            }
        }
        let space =
            if it.has(Properties::READS.with(Properties::WRITES)) { address.space } else { 0 };
        let prefix = self.syntax.space_prefixes.iter().find(|&&(own, _)| own == space);
        prefix.inspect(|(_, prefix)| self.out.push_str(prefix));
        (self.syntax.address)(self.out, address, symbol);
        Ok(if prefix.is_some() { 0 } else { space })
    }
}
