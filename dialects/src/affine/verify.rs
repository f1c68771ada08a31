//! Checking that maps, sets and bases fit their operands.

use ropt_ir::prelude::*;

use super::{Apply, DelinearizeIndex, For, If, LinearizeIndex, Yield};
use crate::index_list;
use crate::scf::verify::{carried, same_types, variables};

pub(super) fn input_count(ir: &Ir, op: Op, wanted: usize, inputs: &[Value]) -> Result {
    let given = inputs.len();
    ensure!(ir, op, wanted == given, "needs {wanted} dimensions and symbols, not {given}");
    Ok(())
}

pub(super) fn applied_map(ir: &Ir, op: Op) -> Result {
    let map = Apply::assume(op).map(ir);
    ensure!(ir, op, !map.results.is_empty(), "needs a map that has a result");
    ensure!(ir, op, map.results.len() == 1 || !ir.is::<Apply>(op), "needs a map of one result");
    input_count(ir, op, map.inputs(), ir.operands(op))
}

pub(super) fn for_loop(ir: &Ir, op: For) -> Result {
    for (map, inputs) in [
        (op.lower_bound_map(ir), op.lower_operands(ir)),
        (op.upper_bound_map(ir), op.upper_operands(ir)),
    ] {
        ensure!(ir, op, !map.results.is_empty(), "needs the map of each bound to have a result");
        input_count(ir, op.op(), map.inputs(), inputs)?;
    }
    ensure!(ir, op, op.step(ir) >= 0, "needs a positive step");
    carried(ir, op.op(), op.inits(ir), variables(ir, op.op(), 1, Type::INDEX)?)
}

pub(super) fn condition(ir: &Ir, op: If) -> Result {
    input_count(ir, op.op(), op.condition(ir).inputs(), op.operands(ir))
}

pub(super) fn yielded(ir: &Ir, op: Yield) -> Result {
    let results = ir.parent(op.op()).map_or(&[][..], |parent| ir.results(parent));
    same_types(ir, op, ("operands", op.operands(ir)), ("the op around it has results", results))
}

fn basis(ir: &Ir, op: Op, digits: usize, values: &[Value], statics: &[i64]) -> Result {
    let fits = digits == statics.len() || digits == statics.len() + 1;
    ensure!(
        ir,
        op,
        fits,
        "needs a basis for each of its {digits} digits, or for all but the first"
    );
    index_list::verify(ir, op, "basis", values, statics)
}

pub(super) fn delinearize(ir: &Ir, op: DelinearizeIndex) -> Result {
    let statics = op.static_basis(ir);
    basis(ir, op.op(), op.multi_index(ir).len(), op.dynamic_basis(ir), statics)?;
    ensure!(ir, op, statics.iter().all(|&it| it > 0 || it == DYNAMIC), "needs a positive basis");
    Ok(())
}

pub(super) fn linearize(ir: &Ir, op: LinearizeIndex) -> Result {
    basis(ir, op.op(), op.multi_index(ir).len(), op.dynamic_basis(ir), op.static_basis(ir))
}
