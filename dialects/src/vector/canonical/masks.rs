//! Masks whose lanes are known, and `vector.mask`.

use std::iter::zip;

use super::extraction::{is_regular, offsets_of};
use super::*;
use crate::arith::{IntPredicate, MulI, Select};

fn replace_by_all(ir: &mut Ir, op: Op, truth: bool) -> Outcome {
    let constant = arith::integer(ir, ir.ty(ir.result(op)), truth.into());
    replace_by(ir, op, constant)
}

/// The sizes of a mask. A 0-D one has a bound, as if for a dimension of size 1.
fn extents(ir: &Ir, mask: Value) -> impl Iterator<Item = (i64, bool)> {
    dims(vector(ir, mask)).chain([(1, false)])
}

pub(super) fn uniform_mask(ir: &mut Ir, _: &mut Env, op: ConstantMask) -> Outcome {
    let bounds = op.mask_dim_sizes(ir);
    let is_full = zip(bounds, extents(ir, op.result(ir))).all(|(&bound, (size, _))| bound == size);
    require(is_full || bounds.contains(&0), "it sets some lanes")?;
    replace_by_all(ir, op.op(), is_full)
}

/// The number that a value is `vector.vscale` times.
fn vscale_factor(ir: &Ir, value: Value) -> Option<i64> {
    let is_scale = |value| ir.produced_by::<VScale>(value).is_some();
    let product = ir.produced_by::<MulI>(value).filter(|it| is_scale(it.lhs(ir)));
    product.map_or(is_scale(value).then_some(1), |it| ir.constant_int(it.rhs(ir)))
}

pub(super) fn constant_bounds(ir: &mut Ir, _: &mut Env, op: CreateMask) -> Outcome {
    if op.bounds(ir).iter().any(|&bound| ir.constant_int(bound).is_some_and(|it| it <= 0)) {
        return replace_by_all(ir, op.op(), false);
    }
    let known = |(&bound, (size, is_scalable)): (&Value, (i64, bool))| match ir.constant_int(bound)
    {
        Some(bound) => (!is_scalable).then_some(bound.min(size)),
        None => vscale_factor(ir, bound).filter(|&factor| factor >= size).map(|_| size),
    };
    let bounds: Option<Shape> = zip(op.bounds(ir), extents(ir, op.result(ir))).map(known).collect();
    update(ir, op, ConstantMask::describe(ir.cx(), &bounds.ok_or("a bound is not known")?))
}

/// A move of a mask that has bounds is a mask with other bounds.
pub(super) fn moved_mask(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (source, result) = (ir.operand(op, 0), ir.result(op));
    let mut bounds: MixedIndices = match ir.produced_by::<CreateMask>(source) {
        Some(mask) => mask.bounds(ir).iter().map(|&it| it.into()).collect(),
        None => fixed_position(
            ir.produced_by::<ConstantMask>(source)
                .ok_or("its source is no mask")?
                .mask_dim_sizes(ir),
        ),
    };
    let (from, rank) = (vector(ir, source), shape(ir, result).len());
    require(!from.shape.is_empty(), "its source has no dimensions")?;
    if let Some(transpose) = ir.cast::<Transpose>(op) {
        bounds = transpose.permutation(ir).iter().map(|&dim| bounds[dim as usize]).collect();
    } else if let Some(extract) = ir.cast::<Extract>(op).filter(|&it| is_regular(ir, it)) {
        let is_set = |((bound, &index), (size, is_scalable)): (
            (&MixedIndex, &i64),
            (i64, bool),
        )| match bound.constant(ir)? {
            bound if index >= 0 => Some(index < bound),
            bound => (bound >= size && !is_scalable).then_some(true),
        };
        let set: Vec<Option<bool>> =
            zip(&bounds, extract.static_position(ir)).zip(dims(from)).map(is_set).collect();
        let is_empty = set.contains(&Some(false));
        require(is_empty || !set.contains(&None), "its position may be on either side of a bound")?;
        if is_empty || rank == 0 {
            return replace_by_all(ir, op, !is_empty);
        }
        bounds.drain(..set.len());
    } else if let Some(slice) = ir.cast::<ExtractStridedSlice>(op) {
        let left = |((&bound, offset), &size): ((&MixedIndex, i64), &i64)| match bound {
            MixedIndex::Dynamic(_) if offset == 0 => Some(bound),
            _ => Some(bound.constant(ir)?.saturating_sub(offset).clamp(0, size).into()),
        };
        let left = zip(&bounds, offsets_of(ir, slice)).zip(shape(ir, result)).map(left);
        bounds = left.collect::<Option<_>>().ok_or("a bound is not known")?;
    } else {
        let is_prefix = ir.is::<ShapeCast>(op)
            && rank > 0
            && dims(from).take(rank).eq(dims(vector(ir, result)));
        let drops_set_lanes =
            is_prefix && bounds[rank..].iter().all(|it| it.constant(ir) >= Some(1));
        require(drops_set_lanes, "it regroups the mask")?;
        bounds.truncate(rank);
    }
    if bounds.contains(&0.into()) {
        return replace_by_all(ir, op, false);
    } else if ir.produced_by::<ConstantMask>(source).is_some() {
        return update(
            ir,
            op,
            ConstantMask::describe(ir.cx(), &crate::index_list::split(&bounds).1),
        );
    }
    let bounds: Values = bounds.into_iter().map(|bound| bound.value(ir)).collect();
    update(ir, op, CreateMask::describe(ir.cx(), &bounds))
}

pub(super) fn needless_region(ir: &mut Ir, _: &mut Env, op: Mask) -> Outcome {
    let (mask, is_empty) = (op.mask(ir), op.masked(ir).is_none());
    match (op.pass_thru(ir), op.yielded(ir)) {
        _ if int(ir, mask) == Some(-1) => inline_region(ir, op.op(), 0, &[]),
        (None, _) if is_empty => inline_region(ir, op.op(), 0, &[]),
        (Some(other), &[value]) if is_empty && ir.ty(other) == ir.ty(value) => {
            require(
                ir.ty(value).with_element(ir.cx(), Type::I1) == ir.ty(mask),
                "the shapes differ",
            )?;
            let chosen = Select::build(ir, mask, value, other);
            replace_by(ir, op, chosen)
        }
        _ => Err("it masks something".into()),
    }
}

/// The lanes of `vector.step` may all be on one side of a constant.
pub(super) fn compare_step(ir: &mut Ir, _: &mut Env, op: CmpI) -> Outcome {
    use IntPredicate::*;
    let step = ir.produced_by::<Step>(op.lhs(ir)).ok_or("it compares no `vector.step`")?;
    let known = lane_count(ir.cx(), ir.ty(step.result(ir))).zip(int(ir, op.rhs(ir)));
    let (count, bound) =
        known.filter(|it| (0..1 << 31).contains(&it.1)).ok_or("a number is not known")?;
    let holds = |lane: i64| match op.predicate(ir) {
        Slt | Ult => lane < bound,
        Sle | Ule => lane <= bound,
        Sgt | Ugt => lane > bound,
        Sge | Uge => lane >= bound,
        equality => (lane == bound) == (equality == Eq),
    };
    let truth = holds(0);
    require([bound.min(count - 1), count - 1].map(holds) == [truth; 2], "the lanes differ")?;
    replace_by_all(ir, op.op(), truth)
}
