//! The ops that hold a map or a set.

use ropt_ir::interpret::Int;
use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineMap, IntegerSet};

use super::compose::{Composed, Held};
use crate::affine::validity::is_dimension;
use crate::affine::{Apply, For, If, Load, Min, Parallel, access};
use crate::arith;
use crate::rewriting::*;
use crate::scf::canonical::counted::{self, Trips};

const SETTLED: &str = "its map is as plain as it can be";

/// A plainer map and its operands. Of the results of a bound, only the least or the greatest count.
fn improved(
    ir: &Ir,
    op: Op,
    held: Held,
    wants_least: Option<bool>,
) -> Outcome<(AffineMap, Values)> {
    let choice = wants_least.filter(|_| held.results.len() > 1);
    require(choice.is_some() || !held.is_settled(ir, op), SETTLED)?;
    let mut composed =
        Composed::new(ir, op, &[held]).filter(Composed::is_defined).ok_or(SETTLED)?;
    choice.into_iter().for_each(|wants_least| composed.keep_extremes(ir, wants_least));
    require(composed.improves(held), SETTLED)?;
    Ok(composed.finish())
}

fn set_map(ir: &mut Ir, op: Op, slot: AttrSlot, map: &AffineMap) {
    ir.set_attr(op, slot, Some(AffineMapAttr::make(ir.cx(), map)));
}

fn takes_dimension_as_symbol(ir: &Ir, op: Op, held: Held) -> bool {
    held.operands[held.dims as usize..].iter().any(|&it| is_dimension(ir, op, it))
}

pub(super) fn apply(ir: &mut Ir, _: &mut Env, op: Apply) -> Outcome {
    let held = Held::of(op.map(ir), op.operands(ir));
    if let Some(operand) = held.operand(&held.results[0]) {
        return replace_by(ir, op, operand);
    } else if let Some(number) = held.results[0].as_constant() {
        let number = arith::integer(ir, Type::INDEX, number);
        return replace_by(ir, op, number);
    }
    require(!held.is_settled(ir, op.op()), SETTLED)?;
    match Composed::new(ir, op.op(), &[held]) {
        Some(composed) if !composed.is_defined() => replace_by_poison(ir, op),
        Some(composed) if composed.improves(held) => {
            let (map, operands) = composed.finish();
            update(ir, op, Apply::describe(ir.cx(), &map, &operands))
        }
        // Another rewrite made a factor of a product a dimension. `affine.min` may take that.
        None if takes_dimension_as_symbol(ir, op.op(), held) => {
            update(ir, op, Min::describe(ir.cx(), op.map(ir), held.operands))
        }
        _ => Err(SETTLED.into()),
    }
}

/// `affine.min` and `affine.max` take in the results of others of their kind.
pub(super) fn extreme(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let held_by = |op: Op| Held::of(Apply::assume(op).map(ir), ir.operands(op));
    let held = held_by(op);
    if held.results.len() == 1 && !takes_dimension_as_symbol(ir, op, held) {
        return update(ir, op, Apply::describe(ir.cx(), Apply::assume(op).map(ir), held.operands));
    }
    let inner = |result| {
        let producer = ir.producer(held.operand(result)?).filter(|&it| ir.def(it) == ir.def(op))?;
        Some(held_by(producer)).filter(|it| it.results.len() <= 16)
    };
    let own: Vec<AffineExpr> =
        held.results.iter().filter(|it| inner(it).is_none()).cloned().collect();
    let mut parts = vec![Held { results: &own, ..held }];
    parts.extend(held.results.iter().filter_map(inner));
    let mut composed = Composed::new(ir, op, &parts).filter(Composed::is_defined).ok_or(SETTLED)?;
    composed.keep_extremes(ir, ir.is::<Min>(op));
    require(composed.improves(held), SETTLED)?;
    let (map, operands) = composed.finish();
    set_map(ir, op, Apply::MAP, &map);
    ir.set_operands(op, &operands);
    Ok(())
}

pub(super) fn subscript(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (_, map, inputs) = access::parts(ir, op);
    let fixed = ir.operands(op).len() - inputs.len();
    let (map, inputs) = improved(ir, op, Held::of(map, inputs), None)?;
    set_map(ir, op, Load::MAP, &map);
    ir.set_operands(op, &[&ir.operands(op)[..fixed], &inputs].concat());
    Ok(())
}

pub(super) fn bounds(ir: &mut Ir, _: &mut Env, op: For) -> Outcome {
    let mut changed = false;
    for (map, slot, group, wants_least) in [
        (op.lower_bound_map(ir), For::LOWER_BOUND_MAP, For::LOWER_OPERANDS, false),
        (op.upper_bound_map(ir), For::UPPER_BOUND_MAP, For::UPPER_OPERANDS, true),
    ] {
        let held = Held::of(map, ir.operand_group(op.op(), group));
        if let Ok((map, inputs)) = improved(ir, op.op(), held, Some(wants_least)) {
            set_map(ir, op.op(), slot, &map);
            ir.set_operand_group(op.op(), group, &inputs);
            changed = true;
        }
    }
    require(changed, SETTLED)
}

pub(super) fn trips(ir: &mut Ir, _: &mut Env, op: For) -> Outcome {
    let (lower, upper) =
        (op.lower_bound_map(ir).as_constant(), op.upper_bound_map(ir).as_constant());
    let span = lower.zip(upper).map(|(lower, upper)| Int::from(upper) - lower);
    let trips = Trips::of(span, Some(op.step(ir).into()));
    counted::simplify(ir, op.op(), For::INITS, lower.unwrap_or(0).into(), trips)
}

pub(super) fn parallel_bounds(ir: &mut Ir, _: &mut Env, op: Parallel) -> Outcome {
    let old = op.maps(ir);
    let new = old.map(|(map, inputs)| improved(ir, op.op(), Held::of(map, inputs), None).ok());
    require(new.iter().any(Option::is_some), SETTLED)?;
    let or_old =
        |side: usize| new[side].clone().unwrap_or((old[side].0.clone(), old[side].1.into()));
    let (lower, upper) = (or_old(0), or_old(1));
    set_map(ir, op.op(), Parallel::LOWER_BOUNDS_MAP, &lower.0);
    set_map(ir, op.op(), Parallel::UPPER_BOUNDS_MAP, &upper.0);
    ir.set_operands(op.op(), &[lower.1, upper.1].concat());
    Ok(())
}

pub(super) fn condition(ir: &mut Ir, _: &mut Env, op: If) -> Outcome {
    let set = op.condition(ir);
    let (exprs, kinds): (Vec<AffineExpr>, Vec<bool>) = set.constraints.iter().cloned().unzip();
    let held = Held { results: &exprs, dims: set.dims, operands: op.operands(ir) };
    if let Ok((map, inputs)) = improved(ir, op.op(), held, None) {
        let constraints = map.results.into_iter().zip(kinds).collect();
        let set = IntegerSet { dims: map.dims, symbols: map.symbols, constraints };
        return update(ir, op, If::describe(ir.cx(), &inputs, &set));
    }
    let holds = set.contains(&[]).ok_or("its outcome is not known")?;
    inline_region(ir, op.op(), usize::from(!holds), &[])
}
