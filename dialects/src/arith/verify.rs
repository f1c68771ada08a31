//! The checks of `arith` that declarations cannot express.

use ropt_ir::prelude::*;

use super::Constant;

pub(super) fn constant(ir: &Ir, op: Constant) -> Result {
    let (cx, ty) = (ir.cx(), ir.ty(op.result(ir)));
    let lane = ty.element(cx).unwrap_or(ty);
    ensure!(
        ir,
        op,
        lane.as_integer().is_none() || lane.int_width().is_some(),
        "needs a signless integer type"
    );
    let is_number = ty.is_int_or_index() || ty.is_float() || ty.shape(cx).is_some();
    ensure!(ir, op, is_number, "needs an integer, a float or elements");
    Ok(())
}

/// The element types of a cast's operand and result.
fn elements(ir: &Ir, cast: Op) -> [Type; 2] {
    [ir.operand(cast, 0), ir.result(cast)].map(|it| ir.ty(it).element(ir.cx()).unwrap_or(ir.ty(it)))
}

pub(super) fn widens(ir: &Ir, op: Op) -> Result {
    let [from, to] = elements(ir, op);
    ensure!(
        ir,
        op,
        from.bit_width() < to.bit_width(),
        "needs a result that is wider than its operand"
    );
    Ok(())
}

pub(super) fn narrows(ir: &Ir, op: Op) -> Result {
    let [from, to] = elements(ir, op);
    ensure!(
        ir,
        op,
        from.bit_width() > to.bit_width(),
        "needs a result that is narrower than its operand"
    );
    Ok(())
}

pub(super) fn index_cast(ir: &Ir, op: Op) -> Result {
    let [from, to] = elements(ir, op);
    let fits = from.is_int_or_index()
        && to.is_int_or_index()
        && (from == Type::INDEX) != (to == Type::INDEX);
    ensure!(ir, op, fits, "converts between `index` and a signless integer");
    same_container(ir, op)
}

pub(super) fn bitcast(ir: &Ir, op: Op) -> Result {
    let [from, to] =
        elements(ir, op).map(|ty| if ty.is_float() { ty.bit_width() } else { ty.int_width() });
    ensure!(ir, op, from.is_some() && from == to, "needs signless integers or floats of one width");
    same_container(ir, op)
}

/// The check of elementwise ops does not look at memrefs, which only these casts take.
fn same_container(ir: &Ir, op: Op) -> Result {
    let [from, to] = [ir.operand(op, 0), ir.result(op)].map(|it| ir.ty(it).is_memref(ir.cx()));
    ensure!(ir, op, from == to, "casts a memref only to another memref");
    Ok(())
}
