//! The pieces of syntax that the loops and conditionals of `scf` and `affine` are made of.

use ropt_ir::RegionSlot;
use ropt_ir::parse::Argument;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::scf::For;

pub(crate) type Arguments = SmallVec<[Argument; 4]>;

/// The arguments of a region's entry block.
pub(crate) fn entry_args<'a>(ir: &'a Ir, region: Region) -> &'a [Value] {
    ir.entry_block(region).map_or(&[], |block| ir.args(block))
}

/// Reads the name of a block argument, which is an `index` until it is given another type.
pub(crate) fn parse_variable(parser: &mut Parser) -> Result<Argument> {
    Ok(Argument { name: parser.value_name()?, ty: Type::INDEX, loc: parser.trailing_location()? })
}

/// Reads `(%i, %j)`.
pub(crate) fn parse_variables(parser: &mut Parser) -> Result<Arguments> {
    let mut variables = Arguments::new();
    parser.list("(", ")", |parser| parse_variable(parser).map(|it| variables.push(it)))?;
    Ok(variables)
}

/// Reads `-> (types)` if it is next, as the op's result types.
pub(crate) fn parse_results(parser: &mut Parser, op: &mut ParsedOp) -> Result<Types> {
    let types = if parser.at("->") { parser.arrow_types()? } else { Types::new() };
    types.iter().for_each(|&ty| op.add_result_type(ResultSlot(0), ty));
    Ok(types)
}

/// Reads `(%a = %init, ...)`, and then with `types` the type of each.
pub(super) fn parse_assignments(
    parser: &mut Parser,
    op: &mut ParsedOp,
    inits: OperandSlot,
    types: impl FnOnce(&mut Parser, &mut ParsedOp) -> Result<Types>,
) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    if parser.at("(") {
        parser.list("(", ")", |parser| {
            arguments.push(parse_variable(parser)?);
            parser.expect("=")?;
            parser.operand(op, inits)
        })?;
    }
    let (types, count) = (types(parser, op)?, arguments.len());
    if types.len() != count {
        return Err(op.error(format!("carries {count} values, but has {} types", types.len())));
    }
    for (argument, ty) in arguments.iter_mut().zip(types) {
        argument.ty = ty;
        op.add_operand_type(inits, ty);
    }
    Ok(arguments)
}

/// Reads `keyword(%a = %init) -> (type)` if it is next.
pub(crate) fn parse_carried(
    parser: &mut Parser,
    op: &mut ParsedOp,
    keyword: &str,
    inits: OperandSlot,
) -> Result<Arguments> {
    match parser.eat(keyword) {
        true if !parser.at("(") => Err(parser.expected("`(`")),
        true => parse_assignments(parser, op, inits, |parser, op| match parser.at("->") {
            true => parse_results(parser, op),
            false => Err(parser.expected("`->`")),
        }),
        false => Ok(Arguments::new()),
    }
}

/// Reads a region, and adds the op's terminator if that is left out.
pub(crate) fn parse_body(
    parser: &mut Parser,
    op: &mut ParsedOp,
    slot: RegionSlot,
    arguments: &[Argument],
) -> Result {
    // As in mlir-opt, the operands of `scf.for` alone are checked after the body.
    if op.def != For::DEF {
        parser.check_operands(op)?;
    }
    let region = parser.region(arguments)?;
    parser.ensure_terminator(op, region);
    op.add_region(slot, region);
    Ok(())
}

pub(crate) fn print_values(printer: &mut Printer, before: &str, values: &[Value]) {
    printer.list(before, ")", values.iter().copied(), Printer::value);
}

pub(super) fn print_assignments(
    printer: &mut Printer,
    before: &str,
    args: &[Value],
    inits: &[Value],
) {
    if !inits.is_empty() {
        printer.list(before, ")", args.iter().zip(inits), |printer, (&arg, &init)| {
            printer.value(arg);
            printer.text(" = ");
            printer.value(init);
        });
    }
}

/// Writes ` -> (types)` if there are results.
pub(crate) fn print_results(printer: &mut Printer, ir: &Ir, op: Op) {
    if !ir.results(op).is_empty() {
        printer.list(" -> (", ")", ir.results(op), |printer, &result| printer.ty(ir.ty(result)));
    }
}

/// Writes ` -> type` or ` -> (types)` if there are results.
pub(crate) fn print_arrow_results(printer: &mut Printer, ir: &Ir, op: Op) {
    if !ir.results(op).is_empty() {
        printer.arrow_types(&ir.types(ir.results(op)));
    }
}

/// Writes ` iter_args(%a = %init) -> (type)` if there are any.
pub(crate) fn print_carried(printer: &mut Printer, ir: &Ir, op: Op, inits: &[Value]) {
    print_assignments(printer, " iter_args(", &entry_args(ir, ir.regions(op)[0])[1..], inits);
    print_results(printer, ir, op);
}

/// Writes an op's first region, without the terminator unless the op has results.
pub(crate) fn print_body(printer: &mut Printer, ir: &Ir, op: Op) {
    printer.text(" ");
    printer.region(ir, ir.regions(op)[0], RegionStyle::body(!ir.results(op).is_empty()));
}

/// Reads `-> (types) { ... } else { ... }` and the attributes.
pub(crate) fn parse_branches(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_results(parser, op)?;
    parse_body(parser, op, RegionSlot(0), &[])?;
    if parser.eat("else") {
        parse_body(parser, op, RegionSlot(1), &[])?;
    }
    parser.attr_dict(op)
}

/// Writes `{ ... } else { ... }`.
pub(crate) fn print_branches(printer: &mut Printer, ir: &Ir, op: Op) {
    print_body(printer, ir, op);
    if ir.entry_block(ir.regions(op)[1]).is_some() {
        printer.text(" else ");
        printer.region(ir, ir.regions(op)[1], RegionStyle::body(!ir.results(op).is_empty()));
    }
}
