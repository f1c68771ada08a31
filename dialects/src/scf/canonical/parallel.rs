//! Nests of loops whose trips may run in any order.

use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::counted::Trips;
use crate::index_list::{self, MixedIndex, MixedIndices};
use crate::rewriting::*;
use crate::scf::{Forall, Parallel};

fn trips(ir: &Ir, env: &mut Env, bounds: &[MixedIndices; 3]) -> SmallVec<[Trips; 4]> {
    let range = |dim: usize| bounds.each_ref().map(|list| list[dim]);
    (0..bounds[0].len()).map(|dim| Trips::between(ir, env, range(dim), true)).collect()
}

/// Puts its lower bound in for the counter of each dimension that runs once, and tells which do.
fn fix_counters(ir: &mut Ir, op: Op, lower: &[MixedIndex], trips: &[Trips]) -> Outcome<Doomed> {
    let doomed: Doomed = trips.iter().map(|&it| it == Trips::One).collect();
    require(doomed.contains(&true), "each dimension may run more than once")?;
    if !doomed.contains(&false) {
        require_bounded_stack(ir, op)?;
    }
    let body = ir.only_block(op, 0);
    for dim in (0..doomed.len()).filter(|&dim| doomed[dim]) {
        let first = lower[dim].value(ir);
        ir.replace_all_uses(ir.args(body)[dim], first);
    }
    ir.erase_args(body, |dim| doomed.get(dim) == Some(&true))?;
    Ok(doomed)
}

const LISTS: [OperandSlot; 3] = [Parallel::LOWER_BOUNDS, Parallel::UPPER_BOUNDS, Parallel::STEPS];

pub(super) fn short_dimensions(ir: &mut Ir, env: &mut Env, op: Parallel) -> Outcome {
    let list = |slot| ir.operand_group(op.op(), slot).iter().map(|&it| it.into()).collect();
    let (bounds, mut results) = (LISTS.map(list), Values::from_slice(op.inits(ir)));
    let trips = trips(ir, env, &bounds);
    if !trips.contains(&Trips::None) {
        let doomed = fix_counters(ir, op.op(), &bounds[0], &trips)?;
        if doomed.contains(&false) {
            for slot in LISTS {
                ir.set_operand_group(
                    op.op(),
                    slot,
                    &spared(ir.operand_group(op.op(), slot), &doomed),
                );
            }
            return Ok(());
        }
        let (body, here) = (ir.only_block(op.op(), 0), Cursor::Before(op.op()));
        let reduce = end_of(ir, body);
        ir.inline_block(body, here, &[])?;
        for (index, result) in results.iter_mut().enumerate() {
            let args = [*result, ir.operand(reduce, index)];
            *result = splice(ir, ir.only_block(reduce, index), here, &args)?[0];
        }
        ir.erase(reduce)?;
    }
    ir.replace(op.op(), &results);
    Ok(())
}

pub(super) fn join_with_nested(ir: &mut Ir, _: &mut Env, outer: Parallel) -> Outcome {
    let body = ir.only_block(outer.op(), 0);
    let inner = ir.first_op(body).filter(|&it| ir.next_op(it) == ir.last_op(body));
    let inner = inner.filter(|&it| ir.is::<Parallel>(it)).ok_or("it holds more than a nest")?;
    require(outer.results(ir).is_empty() && ir.results(inner).is_empty(), "there are reductions")?;
    let is_fixed = ir.operands(inner).iter().all(|&it| ir.defining_block(it) != Some(body));
    require(is_fixed, "the inner bounds depend on the outer counters")?;
    for slot in LISTS {
        let joined = [outer.op(), inner].map(|it| ir.operand_group(it, slot)).concat();
        ir.set_operand_group(outer.op(), slot, &joined);
    }
    let (inner_body, loc) = (ir.only_block(inner, 0), ir.loc(inner));
    let counters: Values =
        (0..ir.args(inner_body).len()).map(|_| ir.add_arg(body, Type::INDEX, loc)).collect();
    splice(ir, inner_body, Cursor::Before(inner), &counters)?;
    Ok(ir.erase(inner)?)
}

pub(super) fn simplify_forall(ir: &mut Ir, env: &mut Env, op: Forall) -> Outcome {
    let (old, body) = (op.bounds(ir), ir.only_block(op.op(), 0));
    let mut bounds = old.each_ref().map(|list| index_list::folded(ir, list, |_| true));
    let (trips, outputs) = (trips(ir, env, &bounds), Values::from_slice(op.outputs(ir)));
    // A mapping to a device's threads has a meaning of its own.
    let is_mapped = op.mapping(ir).is_some_and(|it| !it.is_empty());
    if !is_mapped && trips.contains(&Trips::None) {
        ir.replace(op.op(), &outputs);
        return Ok(());
    }
    let writes_nothing = ir.first_op(ir.only_block(end_of(ir, body), 0)).is_none();
    if writes_nothing && !outputs.is_empty() {
        for (index, &output) in outputs.iter().enumerate() {
            ir.replace_all_uses(ir.args(body)[trips.len() + index], output);
            ir.replace_all_uses(op.results(ir)[index], output);
        }
        ir.erase_args(body, |index| index >= trips.len())?;
        ir.set_operand_group(op.op(), Forall::OUTPUTS, &[]);
        return drop_results(ir, op.op(), &vec![true; outputs.len()]);
    }
    if !is_mapped
        && writes_nothing
        && let Ok(doomed) = fix_counters(ir, op.op(), &bounds[0], &trips)
    {
        if !doomed.contains(&false) {
            splice(ir, body, Cursor::Before(op.op()), &[])?;
            return Ok(ir.erase(op.op())?);
        }
        bounds = bounds.map(|list| spared(&list, &doomed));
    }
    require(bounds != old, "its bounds are as plain as they can be")?;
    let slots = [
        (Forall::LOWER_BOUNDS, Forall::STATIC_LOWER_BOUND),
        (Forall::UPPER_BOUNDS, Forall::STATIC_UPPER_BOUND),
        (Forall::STEPS, Forall::STATIC_STEP),
    ];
    for (list, (values, statics)) in bounds.iter().zip(slots) {
        index_list::set(ir, op.op(), values, statics, list);
    }
    Ok(())
}
