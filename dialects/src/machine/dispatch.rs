//! `mc.dispatch %index : i64, [^a, ^b(%x : i32)] by [0, 1, 1, 0]`.

use ropt_ir::interpret::{Fault, Meaning};
use ropt_ir::prelude::*;

use super::Dispatch;
use crate::cf::{parse_edge, print_edge};

pub(super) const MEANING: Meaning = Meaning(|code, ir, op| {
    let (index, entries) = (code.reg(ir.operand(op, 0)), Dispatch::assume(op).entries(ir).to_vec());
    code.branch_to_successor(op, move |machine| {
        let entry = entries.get(machine[index].bits()? as usize);
        Ok(*entry.ok_or_else(|| Fault::undefined("has no entry for its index"))? as usize)
    })
});

pub(super) fn parse_entries(parser: &mut Parser) -> Result<Attr> {
    let mut entries = Vec::new();
    parser.expect("by")?;
    parser.list("[", "]", |parser| parser.integer().map(|it| entries.push(it)))?;
    Ok(Attr::dense_array(parser.cx(), Type::I32, &entries))
}

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let mut sizes = Vec::new();
    parser.operand(op, Dispatch::INDEX)?;
    parser.expect(":")?;
    op.add_operand_type(Dispatch::INDEX, parser.ty()?);
    parser.expect(",")?;
    parser.list("[", "]", |parser| {
        parse_edge(parser, op, Dispatch::PASSED).map(|it| sizes.push(it))
    })?;
    op.set_attr(Dispatch::SIZES, Attr::dense_array(parser.cx(), Type::I32, &sizes));
    op.set_attr(Dispatch::ENTRIES, parse_entries(parser)?);
    parser.attr_dict(op)
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: Dispatch) {
    printer.text(" ");
    printer.value(op.index(ir));
    printer.text(" : ");
    printer.ty(ir.ty(op.index(ir)));
    printer.list(", [", "]", ir.edges(op.op()), |printer, (to, passed)| {
        print_edge(printer, ir, to, passed)
    });
    printer.list(" by [", "]", op.entries(ir).iter().copied(), Printer::integer);
    printer.attr_dict(ir, op.op(), &[Dispatch::SIZES, Dispatch::ENTRIES]);
}

pub(super) fn verify(ir: &Ir, op: Dispatch) -> Result {
    verify_entries(ir, op.op(), op.entries(ir))
}

pub(super) fn verify_entries(ir: &Ir, op: Op, entries: &[i64]) -> Result {
    let positions = 0..ir.successors(op).len() as i64;
    let are_sound = !entries.is_empty() && entries.iter().all(|entry| positions.contains(entry));
    ensure!(ir, op, are_sound, "needs entries, each the position of a successor");
    Ok(())
}
