//! The ops that deal in offsets, sizes and strides.

use std::iter::zip;

use ropt_ir::StridedLayout;
use ropt_ir::prelude::*;

use super::{extent, more_exact, replace_with_cast, retype, uncast};
use crate::index_list::{self, MixedIndex, MixedIndices};
use crate::memref::layout::{ranked, strided_type, strides_and_offset};
use crate::memref::views::{overrun, window_layout};
use crate::memref::{Cast, ExtractStridedMetadata, ReinterpretCast, SubView};
use crate::rewriting::*;

/// Offsets, sizes and strides.
type Window = [MixedIndices; 3];

/// For a `memref.subview` or a `memref.reinterpret_cast`, which have the same slots.
fn window(ir: &Ir, op: Op) -> Window {
    let op = SubView::assume(op);
    [
        index_list::merge(op.offsets(ir), op.static_offsets(ir)),
        index_list::merge(op.sizes(ir), op.static_sizes(ir)),
        index_list::merge(op.strides(ir), op.static_strides(ir)),
    ]
}

/// The operands and numbers of each list, with its constants written in. Only strides may be negative.
fn folded(ir: &Ir, op: Op) -> [(Values, Shape); 3] {
    let window = window(ir, op);
    [0, 1, 2]
        .map(|at| index_list::split(&index_list::folded(ir, &window[at], |it| it >= 0 || at == 2)))
}

fn has_constant_operand(ir: &Ir, op: Op) -> bool {
    ir.operands(op)[1..].iter().any(|&it| ir.constant(it).is_some())
}

/// Replaces an op by one with another source and other lists, whose result has this shape and layout.
fn rebuild(
    ir: &mut Ir,
    op: Op,
    source: Value,
    lists: &[(Values, Shape); 3],
    shape: &[i64],
    layout: StridedLayout,
) -> Outcome {
    let ([offsets, sizes, strides], cx) = (lists, ir.cx());
    let mut new = SubView::describe(
        cx, source, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1,
    );
    new.def = ir.def(op);
    require(new.operands[..] != *ir.operands(op), "nothing more is known of it")?;
    let old = ranked(ir, ir.result(op));
    let is_same = *old.shape == *shape && strides_and_offset(cx, old).as_ref() == Some(&layout);
    retype(
        ir,
        op,
        if is_same { ir.ty(ir.result(op)) } else { strided_type(cx, old, shape, layout) },
        new,
    )
}

pub(super) fn whole_subview(ir: &mut Ir, _: &mut Env, op: SubView) -> Outcome {
    let (source, [offsets, sizes, strides]) = (op.source(ir), window(ir, op.op()));
    let are = |list: &[MixedIndex], number| list.iter().all(|it| it.constant(ir) == Some(number));
    let is_whole = are(&offsets, 0)
        && are(&strides, 1)
        && ranked(ir, op.result(ir)).shape.len() == sizes.len()
        && sizes.iter().enumerate().all(|(dim, &size)| extent(ir, source, dim) == Some(size));
    require(is_whole, "it is not all of its source")?;
    replace_with_cast(ir, op.op(), ir.ty(source), |_| source)
}

pub(super) fn refine_subview(ir: &mut Ir, _: &mut Env, op: SubView) -> Outcome {
    let inner = more_exact(ir, op.source(ir));
    require(inner.is_some() || has_constant_operand(ir, op.op()), "nothing more is known of it")?;
    let (source, lists) = (inner.unwrap_or(op.source(ir)), folded(ir, op.op()));
    let (ty, [offsets, sizes, strides]) =
        (ranked(ir, source), lists.each_ref().map(|it| &it.1[..]));
    require(overrun(&ty.shape, [offsets, sizes, strides]).is_none(), "it would be out of bounds")?;
    let known = strides_and_offset(ir.cx(), ty).zip(op.kept_dimensions(ir));
    let (layout, kept) = known.ok_or("its source has no strides")?;
    let mut layout = window_layout(&layout, offsets, strides);
    layout.strides = kept.iter().map(|&dim| layout.strides[dim]).collect();
    let shape: Shape = kept.iter().map(|&dim| sizes[dim]).collect();
    rebuild(ir, op.op(), source, &lists, &shape, layout)
}

/// The offset, the sizes and the strides that a memref's type has.
fn numbers(ir: &Ir, memref: Value) -> Option<Shape> {
    let ty = ir.ty(memref).as_memref(ir.cx())?;
    let layout = strides_and_offset(ir.cx(), ty)?;
    Some([&[layout.offset], &ty.shape[..], &layout.strides].concat().into())
}

pub(super) fn same_as_source(ir: &mut Ir, _: &mut Env, op: ReinterpretCast) -> Outcome {
    let source = op.source(ir);
    let (known, given) =
        (numbers(ir, source).ok_or("its source has no strides")?, window(ir, op.op()).concat());
    let is_own = |(position, (&index, &number)): (usize, (&MixedIndex, &i64))| match index {
        _ if let Some(constant) = index.constant(ir) => constant == number,
        MixedIndex::Dynamic(value)
            if let Some(parts) = ir.produced_by::<ExtractStridedMetadata>(value) =>
        {
            parts.source(ir) == source && ir.results(parts.op())[position + 1] == value
        }
        _ => false,
    };
    require(
        given.len() == known.len() && zip(&given, &known).enumerate().all(is_own),
        "it changes the view",
    )?;
    replace_with_cast(ir, op.op(), ir.ty(source), |_| source)
}

/// Only the memory of the source counts, and a view has that of its own source.
pub(super) fn skip_views(ir: &mut Ir, _: &mut Env, op: ReinterpretCast) -> Outcome {
    let views = [Cast::DEF, SubView::DEF, ReinterpretCast::DEF, ExtractStridedMetadata::DEF];
    let view = ir.producer(op.source(ir)).filter(|&it| views.contains(&ir.def(it)));
    ir.set_operand(op.op(), 0, ir.operand(view.ok_or("its source is no view")?, 0));
    Ok(())
}

pub(super) fn refine_reinterpretation(ir: &mut Ir, _: &mut Env, op: ReinterpretCast) -> Outcome {
    require(has_constant_operand(ir, op.op()), "no operand is constant")?;
    let lists = folded(ir, op.op());
    let layout = StridedLayout { offset: lists[0].1[0], strides: lists[2].1.clone() };
    rebuild(ir, op.op(), op.source(ir), &lists, &lists[1].1, layout)
}

pub(super) fn known_metadata(ir: &mut Ir, _: &mut Env, op: ExtractStridedMetadata) -> Outcome {
    let (source, mut changed) = (op.source(ir), false);
    for (position, number) in numbers(ir, source).unwrap_or_default().into_iter().enumerate() {
        let result = ir.results(op.op())[position + 1];
        if number != DYNAMIC && ir.is_used(result) {
            let constant = MixedIndex::Static(number).value(ir);
            ir.replace_all_uses(result, constant);
            changed = true;
        }
    }
    if let Some(inner) = uncast(ir, source).filter(|&it| numbers(ir, it).is_some()) {
        ir.set_operand(op.op(), 0, inner);
        changed = true;
    }
    require(changed, "its source's type has nothing that is asked for")
}
