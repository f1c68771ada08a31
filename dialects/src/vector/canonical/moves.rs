//! The ops that repeat or reorder the lanes of whole vectors.

use super::*;
use crate::vector::types::Dim;

/// What a value has in every lane.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Poison,
    Number(Attr),
    Scalar(Value),
}

fn fill(ir: &Ir, value: Value) -> Option<Fill> {
    let source = ir.produced_by::<Broadcast>(value).map_or(value, |it| it.source(ir));
    match uniform(ir, source) {
        Some(number) => Some(Fill::Number(number)),
        None if poison(ir, source) => Some(Fill::Poison),
        None => (!is_vector(ir, source)).then_some(Fill::Scalar(source)),
    }
}

/// Moving lanes that are all the same, or poison, changes nothing.
pub(super) fn uniform_lanes(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let count =
        ir.def(op).operands.iter().filter(|it| it.arity == ropt_ir::def::Arity::One).count();
    let common =
        ir.operands(op)[..count].iter().try_fold(Fill::Poison, |all, &operand| {
            match fill(ir, operand)? {
                Fill::Poison => Some(all),
                own => (all == Fill::Poison || all == own).then_some(own),
            }
        });
    let (ty, lane) = (ir.ty(ir.result(op)), ir.ty(ir.result(op)).lane(ir.cx()));
    let starts_filling = ir.is::<Insert>(op) && poison(ir, ir.operand(op, 1));
    match common.ok_or("its lanes may differ")? {
        Fill::Poison => replace_by_poison(ir, op),
        _ if starts_filling => Err("other lanes are likely to follow".into()),
        Fill::Number(number) if lane.is_float() || lane.is_int_or_index() => {
            let constant = arith::splat(ir, ty, number);
            replace_by(ir, op, constant)
        }
        Fill::Scalar(scalar) if !ir.is::<Broadcast>(op) => replace_by_spread(ir, op, scalar),
        _ => Err("it is a plain broadcast".into()),
    }
}

const UNIT: Dim = (1, false);

fn keeps_order(ir: &Ir, op: Transpose) -> bool {
    let source = vector(ir, op.source(ir));
    let is_long = |&&dim: &&i64| dims(source).nth(dim as usize) != Some(UNIT);
    op.permutation(ir).iter().filter(is_long).is_sorted()
}

/// The vector that has the same lanes in the same order.
pub(super) fn unshaped(ir: &Ir, value: Value) -> Option<Value> {
    let op = ir.producer(value)?;
    let has_all_lanes = || {
        let count = lane_count(ir.cx(), ir.ty(value));
        is_vector(ir, ir.operand(op, 0))
            && count.is_some()
            && count == lane_count(ir.cx(), ir.ty(ir.operand(op, 0)))
    };
    let is_same = ir.is::<ShapeCast>(op)
        || ir.cast::<Transpose>(op).is_some_and(|it| keeps_order(ir, it))
        || ((ir.is::<Broadcast>(op) || ir.is::<Extract>(op)) && has_all_lanes());
    is_same.then(|| ir.operand(op, 0))
}

/// The dimensions of a vector from the first that is not 1 on.
fn significant(ir: &Ir, value: Value) -> impl Iterator<Item = Dim> {
    dims(vector(ir, value)).skip_while(|&dim| dim == UNIT)
}

pub(super) fn broadcast(ir: &mut Ir, _: &mut Env, op: Broadcast) -> Outcome {
    let (source, ty) = (op.source(ir), ir.ty(op.result(ir)));
    let inner = ir.produced_by::<ShapeCast>(source).ok_or("its source is not reshaped")?.source(ir);
    if significant(ir, inner).eq(significant(ir, source))
        && can_broadcast(ir.cx(), ir.ty(inner), ty)
    {
        return replace_by_spread(ir, op, inner);
    }
    require(unshaped(ir, op.result(ir)).is_some(), "it repeats lanes")?;
    replace_by_reshaped(ir, op, inner)
}

pub(super) fn shape_cast(ir: &mut Ir, _: &mut Env, op: ShapeCast) -> Outcome {
    let (source, result) = (op.source(ir), op.result(ir));
    let (maker, ty) = (ir.producer(source).ok_or("its source is an argument")?, ir.ty(result));
    if let Some(inner) = unshaped(ir, source) {
        replace_by_reshaped(ir, op, inner)
    } else if ir.is::<FromElements>(maker) {
        update(ir, op, FromElements::describe(ir.cx(), ir.operands(maker)))
    } else if let Some(broadcast) = ir.cast::<Broadcast>(maker) {
        let inner = broadcast.source(ir);
        require(
            is_vector(ir, inner) && can_broadcast(ir.cx(), ir.ty(inner), ty),
            "the shapes differ",
        )?;
        let [before, after] = [source, result]
            .map(|it| dims(vector(ir, it)).rev().take(significant(ir, inner).count()));
        require(before.eq(after), "it regroups what was broadcast")?;
        replace_by_spread(ir, op, inner)
    } else {
        let slice = ir.cast::<ExtractStridedSlice>(maker).ok_or("its source is no slice")?;
        let whole = vector(ir, slice.source(ir));
        let depth = whole.shape.len().checked_sub(shape(ir, result).len()).filter(|&it| it > 0);
        let depth = depth.filter(|&it| dims(whole).skip(it).eq(dims(vector(ir, result))));
        let depth = depth.filter(|&it| dims(vector(ir, source)).take(it).all(|dim| dim == UNIT));
        let mut position = slice.offsets(ir);
        position.resize(depth.ok_or("the slice is no inner vector")?, 0);
        let part = Extract::at(ir, slice.source(ir), &fixed_position(&position));
        replace_by_reshaped(ir, op, part)
    }
}

pub(super) fn transpose(ir: &mut Ir, _: &mut Env, op: Transpose) -> Outcome {
    let (source, order) = (op.source(ir), op.permutation(ir));
    if keeps_order(ir, op) && ir.ty(source) == ir.ty(op.result(ir)) {
        return replace_by(ir, op, source);
    }
    let maker = ir.producer(source).ok_or("its source is an argument")?;
    if let Some(inner) = ir.cast::<Transpose>(maker) {
        let both: Shape = order.iter().map(|&dim| inner.permutation(ir)[dim as usize]).collect();
        return update(ir, op, Transpose::describe(ir.cx(), inner.source(ir), &both));
    } else if ir.is::<FromElements>(maker) {
        return pick_from_elements(ir, op.op(), maker);
    } else if let Some(inner) = ir.cast::<Broadcast>(maker).map(|it| it.source(ir)) {
        let stays = |(dim, at): (Dim, usize)| dim == UNIT || order[at] == at as i64;
        if is_vector(ir, inner)
            && dims(vector(ir, inner)).rev().zip((0..order.len()).rev()).all(stays)
        {
            return replace_by_spread(ir, op, inner);
        }
    }
    let inner = unshaped(ir, source).filter(|_| keeps_order(ir, op));
    replace_by_reshaped(ir, op, inner.ok_or("it reorders lanes")?)
}

pub(super) fn shuffle(ir: &mut Ir, _: &mut Env, op: Shuffle) -> Outcome {
    let (both, mask) = ([op.lhs(ir), op.rhs(ir)], op.mask(ir));
    let [first, second] = both.map(|it| *shape(ir, it).first().unwrap_or(&1));
    if mask.iter().all(|&index| index == POISON_INDEX) {
        return replace_by_poison(ir, op);
    }
    for (operand, range) in both.into_iter().zip([0..first, first..first + second]) {
        if mask.iter().copied().eq(range) {
            return replace_by_spread(ir, op, operand);
        }
    }
    let is_flat = shape(ir, both[0]).len() == 1 && first == second;
    let interleaves = mask.iter().copied().eq((0..first).flat_map(|at| [at, first + at]));
    require(is_flat && interleaves, "it is no simpler op")?;
    update(ir, op, Interleave::describe(ir.cx(), both[0], both[1]))
}

pub(super) fn deinterleave(ir: &mut Ir, _: &mut Env, op: Deinterleave) -> Outcome {
    let inner =
        ir.produced_by::<Interleave>(op.source(ir)).ok_or("its source is not interleaved")?;
    require(ir.ty(inner.lhs(ir)) == ir.ty(op.res1(ir)), "the ranks differ")?;
    ir.replace(op.op(), &[inner.lhs(ir), inner.rhs(ir)]);
    Ok(())
}

pub(super) fn interleave(ir: &mut Ir, _: &mut Env, op: Interleave) -> Outcome {
    let inner = ir.produced_by::<Deinterleave>(op.lhs(ir));
    let inner = inner.filter(|it| ir.results(it.op()) == ir.operands(op.op()));
    replace_by(ir, op, inner.ok_or("its operands are not the halves of one vector")?.source(ir))
}
