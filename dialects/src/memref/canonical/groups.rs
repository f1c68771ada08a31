//! `memref.expand_shape` and `memref.collapse_shape`.

use std::iter::zip;
use std::ops::Range;

use ropt_ir::prelude::*;

use super::{more_exact, replace_with_cast, retype};
use crate::arith::MulI;
use crate::index_list::{self, MixedIndex, MixedIndices};
use crate::memref::layout::{dynamic_count, ranked, strides_and_offset};
use crate::memref::views::{collapsed_type, expanded_type, joined_size};
use crate::memref::{CollapseShape, ExpandShape, Groups};
use crate::rewriting::*;

fn groups_of(ir: &Ir, op: Op) -> Option<Groups> {
    let expanded = ir.cast::<ExpandShape>(op).map(|it| it.reassociation(ir));
    expanded.or_else(|| Some(ir.cast::<CollapseShape>(op)?.reassociation(ir)))
}

fn output_sizes(ir: &Ir, op: ExpandShape) -> MixedIndices {
    let sizes = index_list::merge(op.output_shape(ir), op.static_output_shape(ir));
    let pick =
        |(given, &size): (MixedIndex, &i64)| if size == DYNAMIC { given } else { size.into() };
    zip(sizes, &ranked(ir, op.result(ir)).shape).map(pick).collect()
}

fn collapse(ir: &mut Ir, op: Op, source: Value, groups: Groups) -> Outcome {
    let ty = collapsed_type(ir.cx(), ranked(ir, source), &groups)
        .or(Err("it would join what is apart"))?;
    retype(ir, op, ty, CollapseShape::describe(ir.cx(), source, groups))
}

/// `sizes` makes the sizes of the result, whose type has `shape`.
fn expand(
    ir: &mut Ir,
    op: Op,
    (source, groups, shape): (Value, Groups, &[i64]),
    sizes: impl FnOnce(&mut Ir) -> MixedIndices,
) -> Outcome {
    let from = ranked(ir, source);
    let fits =
        zip(&groups, &from.shape).all(|(group, &size)| joined_size(&shape[group.clone()]) == size);
    require(fits, "the sizes would not agree")?;
    let ty = expanded_type(ir.cx(), from, &groups, shape);
    replace_with_cast(ir, op, ty, |ir| {
        let (values, statics) = index_list::split(&sizes(ir));
        ExpandShape::build(ir, ty, source, groups, &values, &statics)
    })
}

/// Two regroupings in a row are one, or none, if they do not cross.
pub(super) fn compose(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (middle, result) = (ir.operand(op, 0), ir.result(op));
    if ir.ty(middle) == ir.ty(result) {
        return replace_by(ir, op, middle);
    }
    let inner = ir.producer(middle).and_then(|it| Some((it, groups_of(ir, it)?)));
    let ((inner, first), second) =
        inner.zip(groups_of(ir, op)).ok_or("its source is not regrouped")?;
    let source = ir.operand(inner, 0);
    let (from, to) = (&ranked(ir, source).shape[..], &ranked(ir, result).shape[..]);
    let (is_growing, expansions) =
        (from.len() < to.len(), [inner, op].map(|it| ir.cast::<ExpandShape>(it)));
    let (joined, split) = if is_growing { (from, to) } else { (to, from) };
    let by_structure = match expansions {
        _ if joined.is_empty() => Some(Groups::new()),
        [Some(_), Some(_)] => Some(nest(&first, &second)),
        [None, None] => Some(nest(&second, &first)),
        [Some(_), None] if is_growing => refine(&first, &second),
        [Some(_), None] => refine(&second, &first),
        [None, Some(_)] if first.is_empty() => None,
        [None, Some(_)] if is_growing => match_within(zip(&first, &second), joined, split),
        [None, Some(_)] => match_within(zip(&second, &first), joined, split),
    };
    let groups = by_structure.or_else(|| match_sizes(joined, split)).ok_or("the groups cross")?;
    match expansions {
        _ if from.len() == to.len() => replace_with_cast(ir, op, ir.ty(source), |_| source),
        _ if !is_growing => collapse(ir, op, source, groups),
        [_, Some(last)] => expand(ir, op, (source, groups, to), |ir| output_sizes(ir, last)),
        [earlier, None] => {
            let sizes = output_sizes(ir, earlier.ok_or("it cannot grow")?);
            let join =
                |ir: &mut Ir| second.iter().map(|it| product(ir, &sizes[it.clone()])).collect();
            expand(ir, op, (source, groups, to), join)
        }
    }
}

fn product(ir: &mut Ir, sizes: &[MixedIndex]) -> MixedIndex {
    sizes.iter().fold(1.into(), |all, &size| match (all, size) {
        (MixedIndex::Static(a), MixedIndex::Static(b)) => a.wrapping_mul(b).into(),
        (MixedIndex::Static(1), other) | (other, MixedIndex::Static(1)) => other,
        _ => {
            let (a, b) = (all.value(ir), size.value(ir));
            MulI::build(ir, a, b).into()
        }
    })
}

/// Groups of groups, as groups of the latter's members.
fn nest(coarse: &Groups, fine: &Groups) -> Groups {
    coarse.iter().map(|group| fine[group.start].start..fine[group.end - 1].end).collect()
}

/// For two divisions of the same dimensions, the fine groups that make up each coarse one.
fn refine(coarse: &Groups, fine: &Groups) -> Option<Groups> {
    let mut end = 0;
    let members = |group: &Range<usize>| {
        let start = end;
        end += 1 + fine[start..].iter().position(|it| it.end == group.end)?;
        Some(start..end)
    };
    coarse.iter().map(members).collect()
}

/// Groups for two shapes, given the pairs of their parts that have equally many elements.
fn match_within<'a>(
    parts: impl Iterator<Item = (&'a Range<usize>, &'a Range<usize>)>,
    joined: &[i64],
    split: &[i64],
) -> Option<Groups> {
    let mut all = Groups::new();
    for (few, many) in parts {
        if few.len() == 1 {
            all.push(many.clone());
            continue;
        }
        let groups = match_sizes(&joined[few.clone()], &split[many.clone()])?;
        all.extend(groups.into_iter().map(|it| many.start + it.start..many.start + it.end));
    }
    Some(all)
}

/// Groups for two shapes that have equally many elements, if their sizes show them.
fn match_sizes(joined: &[i64], split: &[i64]) -> Option<Groups> {
    if [joined, split].iter().any(|shape| dynamic_count(shape) > 1 || shape.contains(&0)) {
        return None;
    }
    let mut groups = Groups::new();
    for &size in joined {
        let start = groups.last().map_or(0, |it| it.end);
        let makes_up = |&end: &usize| match size {
            DYNAMIC => split[end - 1] == DYNAMIC && joined_size(&split[start..end - 1]) == 1,
            _ => joined_size(&split[start..end]) == size,
        };
        groups.push(start..(start + 1..=split.len()).find(makes_up)?);
    }
    let last = groups.last_mut()?;
    let rest = &split[std::mem::replace(&mut last.end, split.len())..];
    (joined_size(rest) == 1).then_some(groups)
}

fn strided_and_more_exact(ir: &Ir, value: Value) -> Outcome<Value> {
    let inner =
        more_exact(ir, value).filter(|&it| strides_and_offset(ir.cx(), ranked(ir, it)).is_some());
    Ok(inner.ok_or("its source is no cast that forgets")?)
}

pub(super) fn refine_expansion(ir: &mut Ir, _: &mut Env, op: ExpandShape) -> Outcome {
    let (source, groups) = (strided_and_more_exact(ir, op.source(ir))?, op.reassociation(ir));
    let (mut sizes, mut shape) = (output_sizes(ir, op), ranked(ir, op.result(ir)).shape.clone());
    for (group, &whole) in zip(&groups, &ranked(ir, source).shape) {
        let (_, known) =
            index_list::split(&index_list::folded(ir, &sizes[group.clone()], |it| it >= 0));
        let others: Shape = known.iter().copied().filter(|&it| it != DYNAMIC).collect();
        let missing =
            whole.checked_div(joined_size(&others)).filter(|_| known.len() == others.len() + 1);
        for (dim, &size) in zip(group.clone(), &known) {
            let size =
                if size == DYNAMIC && whole != DYNAMIC { missing.unwrap_or(DYNAMIC) } else { size };
            if size != DYNAMIC && (whole != DYNAMIC || known.contains(&DYNAMIC)) {
                (sizes[dim], shape[dim]) = (size.into(), size);
            }
        }
    }
    expand(ir, op.op(), (source, groups, &shape), |_| sizes)
}

pub(super) fn refine_collapse(ir: &mut Ir, _: &mut Env, op: CollapseShape) -> Outcome {
    let source = strided_and_more_exact(ir, op.source(ir))?;
    collapse(ir, op.op(), source, op.reassociation(ir))
}
