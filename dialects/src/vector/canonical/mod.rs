//! The canonical forms of `vector`.

mod accesses;
mod extraction;
mod insertion;
mod masks;
mod moves;
mod tensors;

use ropt_ir::prelude::*;

use super::types::{dims, is_vector, shape, vector};
use super::*;
use crate::arith::{self, AddI, CmpI};
use crate::index_list::{MixedIndex, MixedIndices};
use crate::rewriting::*;

rules! {
    /// Lanes are taken from where they were made, and known masks are dropped.
    pub static RULES;

    for Cast in [Broadcast, ShapeCast, BitCast] { Cast(x: T): T => x; }
    Broadcast(Broadcast(x)) => Broadcast(x);
    BitCast(BitCast(x)) => BitCast(x);
    for Move in [Broadcast, ShapeCast, Transpose, Shuffle, Interleave, Extract, Insert, ExtractStridedSlice, InsertStridedSlice] {
        Move => fn moves::uniform_lanes;
    }
    Broadcast => fn moves::broadcast;
    ShapeCast => fn moves::shape_cast;
    Transpose => fn moves::transpose;
    Shuffle => fn moves::shuffle;
    Deinterleave => fn moves::deinterleave;
    Interleave => fn moves::interleave;

    for Part in [Extract, Insert] { Part => fn extraction::constant_position; }
    Extract => fn extraction::extract;
    ExtractStridedSlice => fn extraction::extract_slice;
    ToElements => fn extraction::to_elements;
    Insert => fn insertion::insert;
    Insert => fn insertion::fill_by_chain;
    InsertStridedSlice => fn insertion::insert_slice;
    FromElements => fn insertion::from_elements;

    ConstantMask => fn masks::uniform_mask;
    CreateMask => fn masks::constant_bounds;
    Mask => fn masks::needless_region;
    for Move in [ShapeCast, Transpose, Extract, ExtractStridedSlice] { Move => fn masks::moved_mask; }
    CmpI => fn masks::compare_step;

    for Access in [MaskedLoad, MaskedStore, ExpandLoad, CompressStore, Gather, Scatter] {
        Access => fn accesses::uniform_mask;
    }
    for Access in [Gather, Scatter] { Access => fn accesses::consecutive_offsets; }
    for Access in [Load, Store, MaskedLoad, MaskedStore, ExpandLoad, CompressStore, TransferRead, TransferWrite] {
        Access => fn accesses::look_through_cast;
    }
    for Access in [TransferRead, TransferWrite] { Access => fn accesses::plain_transfer; }
    TransferRead => fn tensors::read_what_was_written;
    TransferWrite => fn tensors::write_what_was_read;
    TransferWrite => fn tensors::overwrite;

    Reduction => fn reduce_one_lane;
    MultiReduction => fn reduce_no_lanes;
    AddI => fn accumulate_in_contraction;
}

/// Whether an op stands in a `vector.mask`, where it must stay one op that can be masked.
fn is_masked(ir: &Ir, op: impl Into<Op>) -> bool {
    ir.parent(op.into()).is_some_and(|parent| ir.is::<Mask>(parent))
}

/// The number of lanes of a scalar, or of a vector of fixed size.
fn lane_count(cx: &Context, ty: Type) -> Option<i64> {
    match ty.as_vector(cx) {
        Some(vector) => ty.element_count(cx).filter(|_| !vector.scalable.contains(&true)),
        None => Some(1),
    }
}

fn fixed_position(numbers: &[i64]) -> MixedIndices {
    numbers.iter().map(|&number| MixedIndex::Static(number)).collect()
}

/// The part of a value at a position, which may be all of it.
fn part_at(ir: &mut Ir, whole: Value, position: &[MixedIndex]) -> Value {
    if position.is_empty() { whole } else { Extract::at(ir, whole, position) }
}

/// Each lane of a scalar or of a vector of fixed size.
fn lanes_of(ir: &mut Ir, whole: Value) -> Values {
    let Some(count) = ir.ty(whole).element_count(ir.cx()).filter(|_| is_vector(ir, whole)) else {
        return Values::from_slice(&[whole]);
    };
    let types = vec![ir.ty(whole).lane(ir.cx()); count as usize];
    ToElements::create(ir, &types, whole).elements(ir).into()
}

/// A value that has one lane, or that can be broadcast to `ty`, as one of that type.
fn spread(ir: &mut Ir, value: Value, ty: Type) -> Value {
    let rank = ty.as_vector(ir.cx()).map(|it| it.shape.len());
    if ir.ty(value) == ty {
        value
    } else if !is_vector(ir, value) || Some(shape(ir, value).len()) <= rank {
        Broadcast::build(ir, ty, value)
    } else {
        let lane =
            Extract::at(ir, value, &MixedIndices::from_elem(0.into(), shape(ir, value).len()));
        spread(ir, lane, ty)
    }
}

/// The same lanes, in the same order, as a value of type `ty`.
fn reshape(ir: &mut Ir, value: Value, ty: Type) -> Value {
    let is_cast = ir.ty(value) != ty && is_vector(ir, value) && ty.as_vector(ir.cx()).is_some();
    if is_cast { ShapeCast::build(ir, ty, value) } else { spread(ir, value, ty) }
}

fn replace_by_spread(ir: &mut Ir, op: impl Into<Op>, value: Value) -> Outcome {
    let op = op.into();
    let value = spread(ir, value, ir.ty(ir.result(op)));
    replace_by(ir, op, value)
}

fn replace_by_reshaped(ir: &mut Ir, op: impl Into<Op>, value: Value) -> Outcome {
    let op = op.into();
    let value = reshape(ir, value, ir.ty(ir.result(op)));
    replace_by(ir, op, value)
}

/// An op that only moves lanes, of a vector that `maker` made from scalars, takes them from those.
fn pick_from_elements(ir: &mut Ir, op: Op, maker: Op) -> Outcome {
    let sources = plan::lane_sources(ir, op).into_iter();
    let lanes: Values = sources.map(|it| ir.operand(maker, it as usize)).collect();
    update(ir, op, FromElements::describe(ir.cx(), &lanes))
}

fn can_broadcast(cx: &Context, from: Type, to: Type) -> bool {
    match (from.as_vector(cx), to.as_vector(cx)) {
        (Some(from), Some(to)) => {
            let fits = |(from, to)| from == to || from == (1, false);
            from.shape.len() <= to.shape.len() && dims(from).rev().zip(dims(to).rev()).all(fits)
        }
        (from, _) => from.is_none(),
    }
}

/// Makes the op that combines two values, if `arith` has one for their type.
fn combine(ir: &mut Ir, kind: CombiningKind, a: Value, b: Value) -> Outcome<Value> {
    let lane = ir.ty(a).lane(ir.cx());
    require(lane.is_float() || lane.is_int_or_index(), "`arith` cannot compute in that type")?;
    Ok(kind.combine(ir, a, b))
}

fn reduce_one_lane(ir: &mut Ir, _: &mut Env, op: Reduction) -> Outcome {
    let (source, ty) = (op.source(ir), ir.ty(op.result(ir)));
    let is_plain = op.acc(ir).is_none() || ty.is_float() || ty.is_int_or_index();
    require(
        lane_count(ir.cx(), ir.ty(source)) == Some(1) && is_plain && !is_masked(ir, op),
        "it has work to do",
    )?;
    let lane = spread(ir, source, ty);
    let result = op.acc(ir).map_or(Ok(lane), |acc| combine(ir, op.kind(ir), acc, lane))?;
    replace_by(ir, op, result)
}

/// A reduction along no dimension is one step, lane by lane. Lanes that are masked off keep `acc`.
fn reduce_no_lanes(ir: &mut Ir, _: &mut Env, op: MultiReduction) -> Outcome {
    let (source, acc) = (op.source(ir), op.acc(ir));
    require(ir.ty(source) == ir.ty(acc), "it has dimensions to reduce")?;
    let Some(mask) = ir.parent(op.op()).and_then(|it| ir.cast::<Mask>(it)) else {
        let result = combine(ir, op.kind(ir), acc, source)?;
        return replace_by(ir, op, result);
    };
    ir.build_before(mask.op());
    let combined = combine(ir, op.kind(ir), acc, source)?;
    let result = arith::Select::build(ir, mask.mask(ir), combined, acc);
    replace_by(ir, mask, result)
}

/// Only for integers: a sum of floats depends on its order.
fn accumulate_in_contraction(ir: &mut Ir, _: &mut Env, op: AddI) -> Outcome {
    let from_zero = |(sum, other): (Value, Value)| {
        let contract = ir.produced_by::<Contract>(sum)?;
        let is_sum =
            contract.kind(ir) == CombiningKind::Add && int(ir, contract.acc(ir)) == Some(0);
        (is_sum && ir.has_one_use(sum)).then_some((contract, other))
    };
    let (lhs, rhs) = (op.lhs(ir), op.rhs(ir));
    let found = from_zero((lhs, rhs)).or_else(|| from_zero((rhs, lhs)));
    let (contract, other) = found.ok_or("it adds to no contraction that starts from 0")?;
    let mut new = ir.describe(contract.op());
    new.operands[2] = other;
    ir.rewrite(op.op(), &new);
    Ok(())
}
