//! Making masks, and lowering the op in a `vector.mask`.

use ropt_dialects::arith;
use ropt_dialects::index_list::{MixedIndex, MixedIndices};
use ropt_dialects::vector::{self, plan};
use ropt_ir::prelude::*;

use super::{access, accumulate, rows};

/// Whether a row lies inside a box.
#[derive(Clone, Copy)]
pub(super) enum Inside {
    Yes,
    No,
    If(Value),
}

/// For each point of `sizes`, in row-major order, whether each of its indices is below its bound.
pub(super) fn inside(ir: &mut Ir, sizes: &[i64], bounds: &[MixedIndex]) -> Vec<Inside> {
    let mut points = vec![Inside::Yes];
    for (&size, &bound) in sizes.iter().zip(bounds) {
        let test = |index: i64| match bound.constant(ir) {
            Some(bound) if index < bound => Inside::Yes,
            Some(_) => Inside::No,
            None => {
                let [index, bound] = [index.into(), bound].map(|it| it.value(ir));
                Inside::If(arith::CmpI::build(ir, arith::IntPredicate::Slt, index, bound))
            }
        };
        let tests: Vec<Inside> = (0..size).map(test).collect();
        let pairs = points.iter().flat_map(|&outer| tests.iter().map(move |&inner| (outer, inner)));
        let both = |pair| match pair {
            (Inside::If(outer), Inside::If(inner)) => {
                Inside::If(arith::AndI::build(ir, outer, inner))
            }
            (Inside::Yes, other) | (other, Inside::Yes) => other,
            _ => Inside::No,
        };
        points = pairs.map(both).collect();
    }
    points
}

impl Inside {
    /// The lanes of `mask` if the row is inside, and otherwise none. An absent mask sets all lanes.
    pub(super) fn restrict(self, ir: &mut Ir, mask: Option<Value>, width: i64) -> Option<Value> {
        match (self, mask) {
            (Inside::Yes, _) => mask,
            (Inside::No, _) => Some(rows::below(ir, 0.into(), width)),
            (Inside::If(condition), None) => Some(rows::repeat(ir, condition, width)),
            (Inside::If(condition), Some(mask)) => {
                let none = arith::integer(ir, ir.ty(mask), 0);
                Some(arith::Select::build(ir, condition, mask, none))
            }
        }
    }
}

fn replace_by_box(ir: &mut Ir, env: &mut Env, op: Op, bounds: MixedIndices) -> Outcome {
    let (&width, outer) = rows::sizes(ir, ir.result(op)).split_last().unwrap_or((&1, &[]));
    let row = rows::below(ir, bounds[outer.len()], width);
    let inside = inside(ir, outer, &bounds);
    let parts: Values =
        inside.into_iter().filter_map(|it| it.restrict(ir, Some(row), width)).collect();
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn constant_mask(ir: &mut Ir, env: &mut Env, op: vector::ConstantMask) -> Outcome {
    replace_by_box(ir, env, op.op(), op.mask_dim_sizes(ir).iter().map(|&it| it.into()).collect())
}

pub(super) fn create_mask(ir: &mut Ir, env: &mut Env, op: vector::CreateMask) -> Outcome {
    replace_by_box(ir, env, op.op(), op.bounds(ir).iter().map(|&it| it.into()).collect())
}

pub(super) fn mask(ir: &mut Ir, env: &mut Env, op: vector::Mask) -> Outcome {
    let Some(masked) = op.masked(ir) else {
        ir.replace(op.op(), &Values::from_slice(op.yielded(ir)));
        return Ok(());
    };
    let (mask, pass_thru) = (op.mask(ir), op.pass_thru(ir));
    let parts = if plan::Access::describes(ir, masked) {
        access::build(ir, env, masked, Some(mask), pass_thru)?
    } else if plan::Accumulation::describes(ir, masked) {
        accumulate::build(ir, env, masked, Some(mask))?
    } else {
        return Err("the op in it is of another dialect".into());
    };
    env.replace_converted(ir, op, &parts);
    Ok(())
}
