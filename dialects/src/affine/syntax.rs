//! The custom syntax of the ops that apply a map or a set to a list of operands.

use ropt_ir::affine::{AffineExpr, AffineMap};
use ropt_ir::prelude::*;

use super::{Apply, For, If};
use crate::scf::syntax::*;

/// Reads `(dims)[symbols]`, which must be as many as a map or a set takes.
fn parse_inputs(
    parser: &mut Parser,
    op: &mut ParsedOp,
    slot: OperandSlot,
    wanted: [u32; 2],
) -> Result {
    parser.list("(", ")", |parser| parser.operand(op, slot))?;
    let dims = op.operands(slot).count() as u32;
    if parser.at("[") {
        parser.list("[", "]", |parser| parser.operand(op, slot))?;
    }
    let symbols = op.operands(slot).count() as u32 - dims;
    // `affine.min` and `affine.max` only count them all together.
    let is_lax = op.def == super::Min::DEF || op.def == super::Max::DEF;
    if is_lax || [dims, symbols] == wanted {
        return Ok(());
    }
    let [wanted_dims, wanted_symbols] = wanted;
    Err(op.error(format!(
        "needs {wanted_dims} dimensions and {wanted_symbols} symbols, not {dims} and {symbols}"
    )))
}

fn print_applied(printer: &mut Printer, attr: Option<Attr>, dims: u32, inputs: &[Value]) {
    let (dims, symbols) = inputs.split_at(dims as usize);
    attr.into_iter().for_each(|attr| printer.attribute(attr));
    print_values(printer, "(", dims);
    if !symbols.is_empty() {
        printer.list("[", "]", symbols.iter().copied(), Printer::value);
    }
}

/// Reads `#map(dims)[symbols]`.
fn parse_map<'c>(
    parser: &mut Parser<'c>,
    op: &mut ParsedOp,
    slot: AttrSlot,
    inputs: OperandSlot,
) -> Result<&'c AffineMap> {
    let (loc, attr) = (parser.loc(), parser.attribute()?);
    let map = attr.as_affine_map(parser.cx());
    let map = map.ok_or_else(|| Diagnostic::error(loc, "this should be an affine map"))?;
    op.set_attr(slot, attr);
    parse_inputs(parser, op, inputs, [map.dims, map.symbols]).map(|()| map)
}

pub(super) fn parse_applied_map(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_map(parser, op, Apply::MAP, Apply::OPERANDS)?;
    parser.attr_dict(op)
}

pub(super) fn print_applied_map(printer: &mut Printer, ir: &Ir, op: Op) {
    printer.text(" ");
    print_applied(
        printer,
        ir.attr(op, Apply::MAP),
        Apply::assume(op).map(ir).dims,
        ir.operands(op),
    );
    printer.attr_dict(ir, op, &[Apply::MAP]);
}

/// A bound of `affine.for`: the word before several results, its map and the map's inputs.
type Bound = (&'static str, AttrSlot, OperandSlot);
const LOWER: Bound = ("max", For::LOWER_BOUND_MAP, For::LOWER_OPERANDS);
const UPPER: Bound = ("min", For::UPPER_BOUND_MAP, For::UPPER_OPERANDS);

fn parse_bound(parser: &mut Parser, op: &mut ParsedOp, (keyword, slot, inputs): Bound) -> Result {
    let has_keyword = parser.eat(keyword);
    let map = if parser.kind() == TokenKind::Value {
        parser.operand(op, inputs)?;
        AffineMap { dims: 0, symbols: 1, results: vec![AffineExpr::Symbol(0)] }
    } else if parser.at_integer() {
        AffineMap::constant(parser.integer()?)
    } else {
        let loc = parser.loc();
        if parse_map(parser, op, slot, inputs)?.results.len() > 1 && !has_keyword {
            let message = format!("a bound with several results needs `{keyword}` before it");
            return Err(Diagnostic::error(loc, message));
        }
        return Ok(());
    };
    op.set_attr(slot, Attr::new(parser.cx(), AttrKind::AffineMap(map)));
    Ok(())
}

fn print_bound(printer: &mut Printer, ir: &Ir, op: Op, map: &AffineMap, bound: Bound) {
    let (keyword, slot, inputs) = bound;
    match (&map.results[..], ir.operand_group(op, inputs)) {
        (&[AffineExpr::Constant(value)], []) => printer.integer(value),
        ([AffineExpr::Symbol(_)], &[value]) => printer.value(value),
        (results, inputs) => {
            if results.len() > 1 {
                printer.text(keyword);
                printer.text(" ");
            }
            print_applied(printer, ir.attr(op, slot), map.dims, inputs);
        }
    }
}

pub(super) fn parse_for(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let variable = parse_variable(parser)?;
    parser.expect("=")?;
    parse_bound(parser, op, LOWER)?;
    parser.expect("to")?;
    parse_bound(parser, op, UPPER)?;
    let step = if parser.eat("step") { parser.integer()? } else { 1 };
    if step < 0 {
        return Err(op.error("needs a positive step"));
    }
    op.set_attr(For::STEP, IndexAttr::make(parser.cx(), step));
    let mut arguments = parse_carried(parser, op, "iter_args", For::INITS)?;
    arguments.insert(0, variable);
    parse_body(parser, op, For::BODY, &arguments)?;
    parser.attr_dict(op)
}

pub(super) fn print_for(printer: &mut Printer, ir: &Ir, op: For) {
    printer.text(" ");
    printer.value(entry_args(ir, op.body(ir))[0]);
    printer.text(" = ");
    print_bound(printer, ir, op.op(), op.lower_bound_map(ir), LOWER);
    printer.text(" to ");
    print_bound(printer, ir, op.op(), op.upper_bound_map(ir), UPPER);
    if op.step(ir) != 1 {
        printer.text(" step ");
        printer.integer(op.step(ir));
    }
    print_carried(printer, ir, op.op(), op.inits(ir));
    print_body(printer, ir, op.op());
    printer.attr_dict(ir, op.op(), &[For::LOWER_BOUND_MAP, For::UPPER_BOUND_MAP, For::STEP]);
}

pub(super) fn parse_if(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let (loc, attr) = (parser.loc(), parser.attribute()?);
    let set = attr.as_integer_set(parser.cx());
    let set = set.ok_or_else(|| Diagnostic::error(loc, "this should be an integer set"))?;
    op.set_attr(If::CONDITION, attr);
    parse_inputs(parser, op, If::OPERANDS, [set.dims, set.symbols])?;
    parse_branches(parser, op)
}

pub(super) fn print_if(printer: &mut Printer, ir: &Ir, op: If) {
    printer.text(" ");
    print_applied(printer, ir.attr(op.op(), If::CONDITION), op.condition(ir).dims, op.operands(ir));
    print_arrow_results(printer, ir, op.op());
    print_branches(printer, ir, op.op());
    printer.attr_dict(ir, op.op(), &[If::CONDITION]);
}
