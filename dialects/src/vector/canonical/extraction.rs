//! Taking a part of a vector from where that part was made.

use std::iter::zip;

use smallvec::SmallVec;

use super::moves::unshaped;
use super::*;
use crate::index_list;
use crate::index_list::MixedIndex::Static;
use crate::vector::plan::{lane_sources, part_lanes, point_at};
use crate::vector::types::vector_of;

/// How many insertions a search goes past.
pub(super) const REACH: usize = 256;

pub(super) fn constant_position(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (whole, values, statics) = match ir.is::<Insert>(op) {
        true => (ir.operand(op, 1), Insert::DYNAMIC_POSITION, Insert::STATIC_POSITION),
        false => (ir.operand(op, 0), Extract::DYNAMIC_POSITION, Extract::STATIC_POSITION),
    };
    let numbers = ir.attr(op, statics).and_then(|it| I64Array::get(ir.cx(), it)).unwrap_or(&[]);
    let old = index_list::merge(ir.operand_group(op, values), numbers);
    if old.iter().any(|it| it.constant(ir) == Some(POISON_INDEX)) {
        return replace_by_poison(ir, op);
    }
    let fold = |(&index, size): (&MixedIndex, &i64)| {
        index_list::folded(ir, &[index], |it| (0..*size).contains(&it))[0]
    };
    let new: MixedIndices = zip(&old, shape(ir, whole)).map(fold).collect();
    require(new != old, "no operand is a constant position")?;
    index_list::set(ir, op, values, statics, &new);
    Ok(())
}

/// Whether the result has just the dimensions that its position leaves.
pub(super) fn is_regular(ir: &Ir, op: Extract) -> bool {
    shape(ir, op.source(ir)).len() == op.static_position(ir).len() + shape(ir, op.result(ir)).len()
}

/// Whether the value has just the dimensions that its position leaves, which no verifier demands.
pub(super) fn fits(ir: &Ir, op: Insert) -> bool {
    shape(ir, op.dest(ir))[op.static_position(ir).len()..] == *shape(ir, op.value(ir))
}

pub(super) fn extract(ir: &mut Ir, _: &mut Env, op: Extract) -> Outcome {
    let (source, position) = (op.source(ir), op.position(ir));
    if position.is_empty() && ir.ty(source) == ir.ty(op.result(ir)) {
        return replace_by(ir, op, source);
    }
    let maker =
        ir.producer(source).filter(|_| is_regular(ir, op)).ok_or("its source is not known")?;
    if let Some(broadcast) = ir.cast::<Broadcast>(maker) {
        return from_broadcast(ir, op, broadcast.source(ir));
    } else if ir.is::<FromElements>(maker) {
        let lanes = part_lanes(shape(ir, source), op.static_position(ir).iter().copied());
        let lanes =
            Values::from_slice(&ir.operands(maker)[lanes.ok_or("its position is not known")?]);
        return match is_vector(ir, op.result(ir)) {
            true => update(ir, op, FromElements::describe(ir.cx(), &lanes)),
            false => replace_by(ir, op, lanes[0]),
        };
    } else if ir.is::<Step>(maker)
        && let [index @ MixedIndex::Static(_)] = position[..]
    {
        let index = index.value(ir);
        return replace_by_spread(ir, op, index);
    }
    if let Some((whole, position)) = trace(ir, op, maker) {
        let part = part_at(ir, whole, &position);
        return replace_by_spread(ir, op, part);
    }
    let inner = unshaped(ir, op.result(ir)).and_then(|_| unshaped(ir, source));
    replace_by_reshaped(ir, op, inner.ok_or("its part is not known")?)
}

fn from_broadcast(ir: &mut Ir, op: Extract, inner: Value) -> Outcome {
    let (sizes, position) = (shape(ir, inner), op.position(ir));
    let added = shape(ir, op.source(ir)).len() - sizes.len();
    let own = position.get(added..).unwrap_or(&[]);
    let is_one_op = own.is_empty() || sizes[own.len()..] == *shape(ir, op.result(ir));
    require(
        is_vector(ir, inner) && (is_one_op || ir.has_one_use(op.source(ir))),
        "it would take two ops",
    )?;
    let index = |(&index, dim)| if dim == (1, false) { 0.into() } else { index };
    let own: MixedIndices = zip(own, dims(vector(ir, inner))).map(index).collect();
    let part = part_at(ir, inner, &own);
    replace_by_spread(ir, op, part)
}

/// Another value, and a position in it, that has the part which `op` takes from the result of `maker`.
fn trace(ir: &Ir, op: Extract, maker: Op) -> Option<(Value, MixedIndices)> {
    let (position, numbers) = (op.position(ir), op.static_position(ir));
    let (first, part) = (*ir.operands(maker).first()?, shape(ir, op.result(ir)));
    if let Some(inner) = ir.cast::<Extract>(maker) {
        return is_regular(ir, inner)
            .then(|| (first, [inner.position(ir), position].concat().into()));
    } else if ir.is::<Insert>(maker) || ir.is::<Transpose>(maker) {
        return past_insertions(ir, op);
    }
    if numbers.iter().any(|&index| index < 0) || lane_count(ir.cx(), ir.ty(first)).is_none() {
        return None;
    }
    let (whole, numbers): (Value, Shape) = if let Some(shuffle) = ir.cast::<Shuffle>(maker) {
        let (picked, count) =
            (shuffle.mask(ir)[*numbers.first()? as usize], *shape(ir, first).first()?);
        let (whole, index) =
            if picked < count { (first, picked) } else { (shuffle.rhs(ir), picked - count) };
        (whole, [&[index], &numbers[1..]].concat().into())
    } else if ir.is::<ShapeCast>(maker) {
        let outer = shape(ir, first).strip_suffix(part)?;
        let linear =
            part_lanes(&shape(ir, op.source(ir))[..numbers.len()], numbers.iter().copied())?;
        (first, point_at(outer, linear.start as i64))
    } else if let Some(slice) = ir.cast::<ExtractStridedSlice>(maker) {
        let offsets = slice.offsets(ir).into_iter().chain(std::iter::repeat(0));
        shape(ir, first)
            .ends_with(part)
            .then(|| (first, zip(numbers, offsets).map(|(a, b)| a + b).collect()))?
    } else {
        let slice = ir.cast::<InsertStridedSlice>(maker)?;
        let sizes: Shape =
            std::iter::repeat_n(1, numbers.len()).chain(part.iter().copied()).collect();
        let mut offsets = Shape::from_slice(numbers);
        offsets.resize(sizes.len(), 0);
        let (whole, mut offsets) = locate(ir, slice, &offsets, &sizes)?;
        offsets.truncate(shape(ir, whole).strip_suffix(part)?.len());
        (whole, offsets)
    };
    Some((whole, fixed_position(&numbers)))
}

/// What a dimension of some vector is to the part that is wanted of it.
#[derive(Clone, Copy, PartialEq)]
enum Axis {
    At(MixedIndex),
    /// The dimension of the part with this number.
    Along(usize),
}

/// The earliest value in a chain of insertions and transpositions that has the part at one position.
fn past_insertions(ir: &Ir, op: Extract) -> Option<(Value, MixedIndices)> {
    let (mut whole, rank, mut found) = (op.source(ir), shape(ir, op.result(ir)).len(), None);
    let along = || (0..rank).map(Axis::Along);
    let mut axes: SmallVec<[Axis; 4]> =
        op.position(ir).into_iter().map(Axis::At).chain(along()).collect();
    for _ in 0..REACH {
        if let Some(transpose) = ir.produced_by::<Transpose>(whole) {
            zip(axes.clone(), transpose.permutation(ir))
                .for_each(|(axis, &dim)| axes[dim as usize] = axis);
            whole = transpose.source(ir);
        } else if let Some(insert) = ir.produced_by::<Insert>(whole).filter(|&it| fits(ir, it)) {
            let position = insert.position(ir);
            let is_apart = |pair| matches!(pair, (&Axis::At(Static(a)), &Static(b)) if a != b);
            if zip(&axes, &position).any(is_apart) {
                whole = insert.dest(ir);
            } else if zip(&axes, &position).all(|(&axis, &index)| axis == Axis::At(index)) {
                axes.drain(..position.len());
                whole = insert.value(ir);
            } else {
                return found;
            }
        } else {
            return found;
        }
        let (position, rest) = axes.split_at(axes.len() - rank);
        if rest.iter().copied().eq(along()) {
            let index = |axis: &Axis| if let Axis::At(index) = *axis { Some(index) } else { None };
            found = Some((whole, position.iter().filter_map(index).collect()));
        }
    }
    // Going on from here would make long chains cost more than linear time.
    None
}

/// The operand that a box of an inserted slice's result comes from alone, and the box's offsets there.
fn locate(
    ir: &Ir,
    slice: InsertStridedSlice,
    offsets: &[i64],
    sizes: &[i64],
) -> Option<(Value, Shape)> {
    let inner = shape(ir, slice.value(ir));
    let added = sizes.len() - inner.len();
    let spans = zip(slice.offsets(ir), std::iter::repeat_n(1, added).chain(inner.iter().copied()));
    let (mut is_inside, mut moved) = (true, Shape::new());
    for ((start, length), (&offset, &size)) in zip(spans, zip(offsets, sizes)) {
        if offset + size <= start || start + length <= offset {
            return Some((slice.dest(ir), offsets.into()));
        }
        is_inside &= start <= offset && offset + size <= start + length;
        moved.push(offset - start);
    }
    is_inside.then(|| (slice.value(ir), moved[added..].into()))
}

/// Makes the slice of `whole` that has these offsets and sizes, unless it is all of it.
fn slice_of(ir: &mut Ir, whole: Value, offsets: &[i64], sizes: &[i64]) -> Value {
    let from = vector(ir, whole);
    if *from.shape == *sizes {
        return whole;
    }
    let ty =
        vector_of(ir.cx(), zip(sizes.iter().copied(), from.scalable.iter().copied()), from.element);
    ExtractStridedSlice::build(
        ir,
        ty,
        whole,
        offsets.into(),
        sizes.into(),
        Shape::from_elem(1, sizes.len()),
    )
}

pub(super) fn offsets_of(ir: &Ir, op: ExtractStridedSlice) -> Shape {
    let mut offsets = op.offsets(ir);
    offsets.resize(shape(ir, op.source(ir)).len(), 0);
    offsets
}

pub(super) fn extract_slice(ir: &mut Ir, _: &mut Env, op: ExtractStridedSlice) -> Outcome {
    let (source, sizes, offsets) = (op.source(ir), shape(ir, op.result(ir)), offsets_of(ir, op));
    if ir.ty(source) == ir.ty(op.result(ir)) {
        return replace_by(ir, op, source);
    }
    let maker = ir.producer(source).ok_or("its source is an argument")?;
    let part = if let Some(inner) = ir.cast::<ExtractStridedSlice>(maker) {
        let offsets: Shape = zip(offsets, offsets_of(ir, inner)).map(|(a, b)| a + b).collect();
        slice_of(ir, inner.source(ir), &offsets, sizes)
    } else if let Some(insertion) = ir.cast::<InsertStridedSlice>(maker) {
        let (whole, offsets) =
            locate(ir, insertion, &offsets, sizes).ok_or("it straddles an insertion")?;
        slice_of(ir, whole, &offsets, &sizes[sizes.len() - offsets.len()..])
    } else if ir.is::<FromElements>(maker) {
        return pick_from_elements(ir, op.op(), maker);
    } else {
        let inner =
            ir.cast::<Broadcast>(maker).map(|it| it.source(ir)).filter(|&it| is_vector(ir, it));
        let inner = inner.ok_or("its lanes are not known")?;
        let added = sizes.len() - shape(ir, inner).len();
        let span =
            |(&own, (&offset, &size)): (&i64, _)| if own == 1 { (0, 1) } else { (offset, size) };
        let (offsets, sizes): (Shape, Shape) =
            zip(shape(ir, inner), zip(&offsets, sizes).skip(added)).map(span).unzip();
        slice_of(ir, inner, &offsets, &sizes)
    };
    replace_by_spread(ir, op, part)
}

pub(super) fn to_elements(ir: &mut Ir, _: &mut Env, op: ToElements) -> Outcome {
    let maker = ir.producer(op.source(ir)).ok_or("its source is an argument")?;
    require(lane_count(ir.cx(), ir.ty(op.source(ir))).is_some(), "its source is scalable")?;
    let lanes: Values = if ir.is::<FromElements>(maker) {
        ir.operands(maker).into()
    } else {
        require(ir.is::<Broadcast>(maker) || ir.is::<ShapeCast>(maker), "its lanes are not known")?;
        let own = lanes_of(ir, ir.operand(maker, 0));
        lane_sources(ir, maker).into_iter().map(|it| own[it as usize]).collect()
    };
    ir.replace(op.op(), &lanes);
    Ok(())
}
