//! The names of `arith`'s results, and the syntax of `arith.select`.

use ropt_ir::prelude::*;

use super::{Constant, Select};
use crate::vector::VScale;

pub(super) fn name_constant(ir: &Ir, op: Constant, names: &mut ResultNames) {
    let (cx, value) = (ir.cx(), op.value(ir));
    match (value.as_int(cx), ir.ty(op.result(ir)).int_width()) {
        (Some(truth), Some(1)) => names.name(0, truth != 0),
        (Some(number), Some(width)) => names.name(0, format_args!("c{number}_i{width}")),
        (Some(number), None) => names.name(0, format_args!("c{number}")),
        (None, Some(width)) if let Some(number) = value.as_big_int(cx) => {
            names.name(0, format_args!("c{number}_i{width}"));
        }
        _ => names.name(0, "cst"),
    }
}

/// A constant multiple of `vector.vscale` is named after both.
pub(super) fn name_product(ir: &Ir, op: Op, names: &mut ResultNames) {
    let (lhs, rhs) = (ir.operand(op, 0), ir.operand(op, 1));
    for (factor, scale) in [(lhs, rhs), (rhs, lhs)] {
        if let Some(factor) = ir.produced_by::<VScale>(scale).and_then(|_| ir.constant_int(factor))
        {
            names.name(0, format_args!("c{factor}_vscale"));
        }
    }
}

pub(crate) fn name_as_declared(ir: &Ir, op: Op, names: &mut ResultNames) {
    for (index, result) in ir.def(op).results.iter().enumerate() {
        names.name(index, result.name);
    }
}

pub(super) fn parse_select(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, Select::CONDITION)?;
    for slot in [Select::TRUE_VALUE, Select::FALSE_VALUE] {
        parser.expect(",")?;
        parser.operand(op, slot)?;
    }
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let first = parser.ty()?;
    let (condition, result) =
        if parser.eat(",") { (first, parser.ty()?) } else { (Type::I1, first) };
    op.add_operand_type(Select::CONDITION, condition);
    op.add_result_type(Select::RESULT, result);
    Ok(())
}

pub(super) fn print_select(printer: &mut Printer, ir: &Ir, op: Select) {
    printer.text(" ");
    printer.values(ir.operands(op.op()));
    printer.attr_dict(ir, op.op(), &[]);
    printer.text(" : ");
    let both = [op.condition(ir), op.result(ir)];
    printer.types_of(ir, &both[usize::from(ir.ty(both[0]) == Type::I1)..]);
}
