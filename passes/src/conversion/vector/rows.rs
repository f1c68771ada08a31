//! Rows, and the small pieces of IR that the patterns make of them.

use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::vector::{self, CombiningKind, POISON_INDEX, plan};
use ropt_dialects::{arith, ub};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

/// What a pattern says of an op that is part of the core.
pub(super) const IS_CORE: &str = "it is already in the form that the code generator takes";

/// The rows that stand for a vector, unless it is a row itself.
pub(super) fn types(cx: &Context, ty: Type) -> Option<Types> {
    let vector =
        ty.as_vector(cx).filter(|it| it.shape.len() != 1 || signless(it.element) != it.element)?;
    let (&width, outer) = vector.shape.split_last().unwrap_or((&1, &[]));
    let row = Type::vector(cx, &[width], signless(vector.element));
    plan::refusal(cx, ty)
        .is_none()
        .then(|| Types::from_elem(row, outer.iter().product::<i64>() as usize))
}

/// Whether it is a 1-D vector whose type stays.
pub(super) fn is_row(ir: &Ir, value: Value) -> bool {
    ir.ty(value)
        .as_vector(ir.cx())
        .is_some_and(|it| it.shape.len() == 1 && signless(it.element) == it.element)
}

/// The sizes of a vector; none for a scalar.
pub(super) fn sizes<'c>(ir: &Ir<'c>, value: Value) -> &'c [i64] {
    ir.ty(value).shape(ir.cx()).unwrap_or(&[])
}

/// The lanes in a row of a vector; 1 for a scalar.
pub(super) fn width(ir: &Ir, value: Value) -> i64 {
    *sizes(ir, value).last().unwrap_or(&1)
}

/// The type of a lane once it is converted.
pub(super) fn lane_type(ir: &Ir, value: Value) -> Type {
    signless(ir.ty(value).lane(ir.cx()))
}

pub(super) fn is_scalar(ir: &Ir, value: Value) -> bool {
    ir.ty(value).as_vector(ir.cx()).is_none()
}

/// The type of `value` with other lanes.
pub(super) fn with_lanes(ir: &Ir, value: Value, lane: Type) -> Type {
    ir.ty(value).with_element(ir.cx(), lane)
}

pub(super) fn poison(ir: &mut Ir, width: i64, lane: Type) -> Value {
    ub::Poison::build(ir, Type::vector(ir.cx(), &[width], lane))
}

/// A row with a scalar in every lane.
pub(super) fn repeat(ir: &mut Ir, scalar: Value, width: i64) -> Value {
    let ty = Type::vector(ir.cx(), &[width], ir.ty(scalar));
    let is_number =
        |attr: &Attr| attr.as_int(ir.cx()).is_some() || attr.as_float_bits(ir.cx()).is_some();
    match ir.constant(scalar).filter(is_number) {
        Some(number) => arith::splat(ir, ty, number),
        None => vector::Broadcast::build(ir, ty, scalar),
    }
}

/// A lane of a row. A scalar is its own one lane.
pub(super) fn lane(ir: &mut Ir, row: Value, position: i64) -> Value {
    if is_scalar(ir, row) { row } else { vector::Extract::at(ir, row, &[position.into()]) }
}

pub(super) fn from_lanes(ir: &mut Ir, lanes: &[Value]) -> Value {
    let ty = Type::vector(ir.cx(), &[lanes.len() as i64], ir.ty(lanes[0]));
    vector::FromElements::build(ir, ty, lanes)
}

/// A constant row of integers.
pub(super) fn integers(ir: &mut Ir, lane: Type, width: i64, number: impl Fn(i64) -> i64) -> Value {
    let cx = ir.cx();
    let numbers = (0..width).map(|at| Attr::int(cx, lane, number(at)));
    arith::Constant::build(
        ir,
        DenseElements::from_scalars(cx, Type::vector(cx, &[width], lane), numbers),
    )
}

/// The mask that sets the lanes below a signed bound.
pub(super) fn below(ir: &mut Ir, bound: MixedIndex, width: i64) -> Value {
    if let Some(bound) = bound.constant(ir) {
        return integers(ir, Type::I1, width, |at| (at < bound).into());
    }
    // Narrow lanes compare faster, and hold every clamped bound.
    let [bound, low, high] = [bound, 0.into(), width.into()].map(|it| it.value(ir));
    let bound = arith::MaxSI::build(ir, bound, low);
    let bound = arith::MinSI::build(ir, bound, high);
    let bound = arith::IndexCast::build(ir, Type::I32, bound);
    let (positions, bounds) = (integers(ir, Type::I32, width, |at| at), repeat(ir, bound, width));
    arith::CmpI::build(ir, arith::IntPredicate::Slt, positions, bounds)
}

/// The conjunction of two scalars or two masks, where an absent one is true.
pub(super) fn both(ir: &mut Ir, first: Option<Value>, second: Option<Value>) -> Option<Value> {
    match (first, second) {
        (Some(first), Some(second)) => Some(arith::AndI::build(ir, first, second)),
        _ => first.or(second),
    }
}

pub(super) fn signless(lane: Type) -> Type {
    lane.as_integer().map_or(lane, |(width, _)| Type::int(width))
}

/// A row with its lanes `distance` further on, and the first lanes of `fill` before them.
pub(super) fn shifted(ir: &mut Ir, row: Value, distance: i64, fill: Value) -> Value {
    let width = width(ir, row);
    let mask: Vec<i64> =
        (0..width).map(|at| if at < distance { width + at } else { at - distance }).collect();
    vector::Shuffle::of(ir, row, fill, &mask)
}

/// Each lane combined with all before it, in as many steps as the width has bits. The order of
/// combining is not that of the lanes, so this suits integers only.
pub(super) fn running(ir: &mut Ir, kind: CombiningKind, mut row: Value) -> Value {
    let neutral = arith::splat(ir, ir.ty(row), kind.neutral(ir.cx(), lane_type(ir, row)));
    let width = width(ir, row);
    for distance in (0..).map(|step| 1 << step).take_while(|&it| it < width) {
        let earlier = shifted(ir, row, distance, neutral);
        row = kind.combine(ir, earlier, row);
    }
    row
}

/// A row followed by poison lanes, up to a width.
pub(super) fn padded(ir: &mut Ir, row: Value, to: i64) -> Value {
    let from = width(ir, row);
    let mask: Vec<i64> = (0..to).map(|at| if at < from { at } else { POISON_INDEX }).collect();
    if from == to { row } else { vector::Shuffle::of(ir, row, row, &mask) }
}
