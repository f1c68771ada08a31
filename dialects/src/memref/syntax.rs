//! The syntax that an assembly format cannot express.

use ropt_ir::prelude::*;

use super::*;

/// `type`, `type = uninitialized` or `type = elements`.
pub(super) const GLOBAL_CONTENTS: Directive = Directive {
    parse: |parser, op, _| parse_global_contents(parser, op),
    print: |printer, ir, op, _| print_global_contents(printer, ir, Global::assume(op)),
};

fn parse_global_contents(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let (cx, loc, ty) = (parser.cx(), parser.loc(), parser.ty()?);
    let Some(memref) = ty.as_memref(cx).filter(|it| !it.shape.contains(&DYNAMIC)) else {
        return Err(Diagnostic::error(loc, "a global must be a memref of static shape"));
    };
    op.set_attr(Global::TYPE, Attr::of_type(ty));
    if parser.eat("=") {
        let value = match parser.eat("uninitialized") {
            true => Attr::UNIT,
            false => parser.attribute_of_type(Type::tensor(cx, &memref.shape, memref.element))?,
        };
        op.set_attr(Global::INITIAL_VALUE, value);
    }
    Ok(())
}

fn print_global_contents(printer: &mut Printer, ir: &Ir, op: Global) {
    printer.ty(op.r#type(ir));
    match op.initial_value(ir) {
        None => {}
        Some(Attr::UNIT) => printer.text(" = uninitialized"),
        Some(elements) => {
            printer.text(" = ");
            printer.attribute_without_type(elements);
        }
    }
}

pub(super) fn parse_alloca_scope(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.arrow_types()?.iter().for_each(|&ty| op.add_result_type(AllocaScope::RESULTS, ty));
    let body = parser.region(&[])?;
    parser.ensure_terminator(op, body);
    op.add_region(AllocaScope::BODY, body);
    parser.attr_dict(op)
}

pub(super) fn print_alloca_scope(printer: &mut Printer, ir: &Ir, op: AllocaScope) {
    let results = op.results(ir);
    printer.text(" ");
    if !results.is_empty() {
        printer.list(" -> (", ")", results, |printer, &result| printer.ty(ir.ty(result)));
    }
    printer.text(" ");
    printer.region(ir, op.body(ir), RegionStyle::body(!results.is_empty()));
    printer.attr_dict(ir, op.op(), &[]);
}

/// Reads `%memref[%i, %j]`, and gives the number of indices.
pub(super) fn parse_element(
    parser: &mut Parser,
    op: &mut ParsedOp,
    memref: OperandSlot,
    indices: OperandSlot,
) -> Result<usize> {
    parser.operand(op, memref)?;
    let before = op.operands(indices).count();
    parser.list("[", "]", |parser| parser.operand(op, indices))?;
    Ok(op.operands(indices).count() - before)
}

/// Writes ` %memref[%i, %j]`.
pub(super) fn print_element(printer: &mut Printer, memref: Value, indices: &[Value]) {
    printer.text(" ");
    printer.value(memref);
    printer.list("[", "]", indices.iter().copied(), Printer::value);
}

pub(super) fn parse_prefetch(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let choice = |parser: &mut Parser, op: &ParsedOp, yes: &str, no: &str| {
        parser.expect(",")?;
        let chosen = parser.eat(yes);
        match chosen || parser.eat(no) {
            true => Ok(Attr::bool(chosen)),
            false => Err(op.error(format!("needs `{yes}` or `{no}`, not `{}`", parser.text()))),
        }
    };
    parse_element(parser, op, Prefetch::MEMREF, Prefetch::INDICES)?;
    op.set_attr(Prefetch::IS_WRITE, choice(parser, op, "write", "read")?);
    [",", "locality", "<"].into_iter().try_for_each(|token| parser.expect(token))?;
    op.set_attr(Prefetch::LOCALITY_HINT, I32Attr::parse(parser)?);
    parser.expect(">")?;
    op.set_attr(Prefetch::IS_DATA_CACHE, choice(parser, op, "data", "instr")?);
    parser.attr_dict(op)?;
    parser.expect(":")?;
    parser.ty().map(|ty| op.add_operand_type(Prefetch::MEMREF, ty))
}

pub(super) fn print_prefetch(printer: &mut Printer, ir: &Ir, op: Prefetch) {
    print_element(printer, op.memref(ir), op.indices(ir));
    printer.text(if op.is_write(ir) { ", write, locality<" } else { ", read, locality<" });
    printer.integer(op.locality_hint(ir));
    printer.text(if op.is_data_cache(ir) { ">, data" } else { ">, instr" });
    let written = [Prefetch::IS_WRITE, Prefetch::LOCALITY_HINT, Prefetch::IS_DATA_CACHE];
    printer.attr_dict(ir, op.op(), &written);
    printer.text(" : ");
    printer.ty(ir.ty(op.memref(ir)));
}

pub(super) fn parse_generic_atomic(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_element(parser, op, GenericAtomicRmw::MEMREF, GenericAtomicRmw::INDICES)?;
    parser.expect(":")?;
    op.add_operand_type(GenericAtomicRmw::MEMREF, parser.ty()?);
    op.add_region(GenericAtomicRmw::BODY, parser.region(&[])?);
    parser.attr_dict(op)
}

pub(super) fn print_generic_atomic(printer: &mut Printer, ir: &Ir, op: GenericAtomicRmw) {
    print_element(printer, op.memref(ir), op.indices(ir));
    printer.text(" : ");
    printer.ty(ir.ty(op.memref(ir)));
    printer.text(" ");
    printer.region(ir, op.body(ir), RegionStyle::FULL);
    printer.attr_dict(ir, op.op(), &[]);
}

pub(super) fn parse_distinct_objects(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operands(op, DistinctObjects::OPERANDS)?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    for ty in parser.types()? {
        op.add_operand_type(DistinctObjects::OPERANDS, ty);
        op.add_result_type(DistinctObjects::RESULTS, ty);
    }
    Ok(())
}

pub(super) fn print_distinct_objects(printer: &mut Printer, ir: &Ir, op: DistinctObjects) {
    printer.text(" ");
    printer.values(op.operands(ir));
    printer.attr_dict(ir, op.op(), &[]);
    printer.text(" : ");
    printer.types_of(ir, op.operands(ir));
}

pub(super) fn parse_transpose(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parser.operand(op, Transpose::SOURCE)?;
    let permutation = AttrKind::AffineMap(parser.affine_map()?);
    op.set_attr(Transpose::PERMUTATION, Attr::new(parser.cx(), permutation));
    parser.attr_dict(op)?;
    parser.expect(":")?;
    parser.type_of(op, Slot::Operand(Transpose::SOURCE.0))?;
    parser.expect("to")?;
    parser.type_of(op, Slot::Result(Transpose::RESULT.0))
}

pub(super) fn print_transpose(printer: &mut Printer, ir: &Ir, op: Transpose) {
    printer.text(" ");
    printer.value(op.source(ir));
    printer.text(" ");
    printer.affine_map(op.permutation(ir));
    printer.attr_dict(ir, op.op(), &[Transpose::PERMUTATION]);
    printer.text(" : ");
    printer.ty(ir.ty(op.source(ir)));
    printer.text(" to ");
    printer.ty(ir.ty(op.result(ir)));
}

pub(super) fn name_metadata(ir: &Ir, op: ExtractStridedMetadata, names: &mut ResultNames) {
    names.name(0, "base_buffer");
    names.name(1, "offset");
    let rank = op.sizes(ir).len();
    if rank > 0 {
        names.name(2, "sizes");
        names.name(2 + rank, "strides");
    }
}
