//! Ops that read a memref's fields, or make another memref of the same memory.

use std::iter::zip;

use ropt_dialects::index_list::MixedIndex::{self, Static};
use ropt_dialects::index_list::{MixedIndices, merge};
use ropt_dialects::memref::layout::ranked;
use ropt_dialects::memref::*;
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

use super::descriptor::row_major_strides;
use super::unranked::pointers;
use super::{MemRef, MemRefInfo, Unranked};
use crate::conversion::control::counted_loop;
use crate::conversion::index_math::{add, advance, advance_by, if_equal, mul, product};

fn source_of(ir: &mut Ir, env: &mut Env, op: Op) -> Result<MemRef> {
    MemRef::of(ir, env, ir.operand(op, 0))
}

fn rank_of(ir: &Ir, memref: Value) -> Option<usize> {
    ir.ty(memref).shape(ir.cx()).map(<[i64]>::len)
}

fn replace_with_index(ir: &mut Ir, op: Op, index: MixedIndex) -> Outcome {
    let value = index.value(ir);
    ir.replace(op, &[value]);
    Ok(())
}

pub(super) fn dim(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (source, dim) = (Dim::assume(op).source(ir), MixedIndex::from(Dim::assume(op).index(ir)));
    if rank_of(ir, source).is_none() {
        let address = Unranked::of(ir, env, source)?.size_address(ir, dim);
        ir.rewrite(op, &mem::Load::describe(ir.cx(), address));
        return Ok(());
    }
    let sizes = source_of(ir, env, op)?.sizes;
    let choose = |other, (own, &size)| if_equal(ir, dim, own, size, other);
    let size = zip(1.., &sizes[1..]).fold(sizes[0], choose);
    replace_with_index(ir, op, size)
}

pub(super) fn rank(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let rank = match rank_of(ir, ir.operand(op, 0)) {
        Some(rank) => Static(rank as i64),
        None => Unranked::of(ir, env, ir.operand(op, 0))?.rank,
    };
    replace_with_index(ir, op, rank)
}

pub(super) fn aligned_pointer(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (_, aligned) = pointers(ir, env, ir.operand(op, 0))?;
    ir.rewrite(op, &mem::ToInteger::describe(ir.cx(), aligned));
    Ok(())
}

pub(super) fn metadata(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let fields = source_of(ir, env, op)?.fields(ir);
    // The base has no open number, so its parts are just the two pointers.
    env.replace_converted(ir, op, &fields);
    Ok(())
}

pub(super) fn forward_operands(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    ir.replace(op, &Values::from_slice(ir.operands(op)));
    Ok(())
}

pub(super) fn cast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let source = ir.operand(op, 0);
    match (rank_of(ir, source), rank_of(ir, ir.result(op))) {
        (None, Some(rank)) => Unranked::of(ir, env, source)?.ranked(ir, rank).replace(ir, env, op),
        (Some(rank), None) => {
            let fields = source_of(ir, env, op)?.fields(ir);
            let result = Unranked::on_stack(ir, env, op, ir.ty(fields[0]), Static(rank as i64));
            result.set_fields(ir, &fields);
            result.replace(ir, env, op)
        }
        _ => source_of(ir, env, op)?.replace(ir, env, op),
    }
}

pub(super) fn space_cast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (source, to) = (ir.operand(op, 0), MemRefInfo::of(ir, env, ir.ty(ir.result(op)))?);
    let from = MemRefInfo::of(ir, env, ir.ty(source))?;
    if rank_of(ir, source).is_none() {
        if from.space != to.space && !(from.is_ordinary() && to.is_ordinary()) {
            return Err("without a rank, both address spaces must be ordinary memory".into());
        }
        return Unranked::of(ir, env, source)?.replace(ir, env, op);
    }
    let mut memref = source_of(ir, env, op)?;
    if from.space != to.space {
        memref.allocated = mem::SpaceCast::build(ir, to.pointer, memref.allocated);
        memref.aligned = mem::SpaceCast::build(ir, to.pointer, memref.aligned);
    }
    memref.replace(ir, env, op)
}

/// An `arith` cast of a memref reads the same bytes as another type.
pub(super) fn element_cast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (source, result) = (ir.operand(op, 0), ir.result(op));
    if !ir.ty(source).is_memref(ir.cx()) {
        return Err("it does not cast a memref".into());
    }
    let from = MemRefInfo::of(ir, env, ir.ty(source))?;
    let to = MemRefInfo::of(ir, env, ir.ty(result))?;
    if from.element.size != to.element.size || from.space != to.space {
        return Err("a memref keeps the size of its elements and its address space".into());
    }
    match (rank_of(ir, source), rank_of(ir, result)) {
        (None, None) => Unranked::of(ir, env, source)?.replace(ir, env, op),
        (from, to) if from == to => source_of(ir, env, op)?.replace(ir, env, op),
        _ => Err("a memref keeps its rank".into()),
    }
}

pub(super) fn reinterpret_cast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let cast = ReinterpretCast::assume(op);
    let (allocated, aligned) = pointers(ir, env, cast.source(ir))?;
    let offset = merge(cast.offsets(ir), cast.static_offsets(ir))[0];
    let sizes = merge(cast.sizes(ir), cast.static_sizes(ir));
    let strides = merge(cast.strides(ir), cast.static_strides(ir));
    MemRef { allocated, aligned, offset, sizes, strides }.replace(ir, env, op)
}

pub(super) fn subview(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let view = SubView::assume(op);
    let kept = view.kept_dimensions(ir).ok_or("its result type does not fit")?;
    let mut memref = source_of(ir, env, op)?;
    for (first, &stride) in zip(merge(view.offsets(ir), view.static_offsets(ir)), &memref.strides) {
        let skipped = mul(ir, first, stride);
        memref.offset = add(ir, memref.offset, skipped);
    }
    let sizes = merge(view.sizes(ir), view.static_sizes(ir));
    let steps = merge(view.strides(ir), view.static_strides(ir));
    memref.sizes = kept.iter().map(|&dim| sizes[dim]).collect();
    memref.strides = kept.iter().map(|&dim| mul(ir, memref.strides[dim], steps[dim])).collect();
    memref.replace(ir, env, op)
}

pub(super) fn view(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (view, source) = (View::assume(op), source_of(ir, env, op)?);
    let aligned = advance(ir, source.aligned, view.byte_shift(ir));
    let sizes = merge(view.sizes(ir), &ranked(ir, view.result(ir)).shape);
    MemRef::contiguous(ir, source.allocated, aligned, sizes).replace(ir, env, op)
}

pub(super) fn reshape(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let reshape = Reshape::assume(op);
    let (source, list, ty) = (reshape.source(ir), reshape.shape(ir), ir.ty(reshape.result(ir)));
    let (from, to) = (MemRefInfo::of(ir, env, ir.ty(source))?, MemRefInfo::of(ir, env, ty)?);
    if from.space != to.space {
        return Err("it changes the address space".into());
    }
    let (allocated, mut aligned) = pointers(ir, env, source)?;
    if rank_of(ir, source).is_none() {
        let offset = Unranked::of(ir, env, source)?.field(ir, 2);
        aligned = advance_by(ir, aligned, offset, from.element.size);
    }
    let (entry, shape) = (ranked(ir, list).element, MemRef::of(ir, env, list)?);
    let entry_size = MemRefInfo::of(ir, env, ir.ty(list))?.element.size;
    let size_of = |ir: &mut Ir, dim: Value| {
        let address = shape.address(ir, &[dim], entry_size);
        let size = mem::Load::build(ir, entry, address);
        if entry == Type::INDEX { size } else { arith::IndexCastUI::build(ir, Type::INDEX, size) }
    };
    if let Some(fixed) = ty.shape(ir.cx()) {
        let size = |(dim, &size)| match size {
            DYNAMIC => {
                let dim = Static(dim).value(ir);
                size_of(ir, dim).into()
            }
            _ => Static(size),
        };
        let sizes = zip(0.., fixed).map(size).collect();
        return MemRef::contiguous(ir, allocated, aligned, sizes).replace(ir, env, op);
    }
    let result = Unranked::on_stack(ir, env, op, to.pointer, shape.sizes[0]);
    let [zero, one] = [0, 1].map(|number| Static(number).value(ir));
    result.set_fields(ir, &[allocated, aligned, zero]);
    let last = add(ir, result.rank, -1).value(ir);
    counted_loop(ir, result.rank, [one], |ir, step, [stride]| {
        let dim = arith::SubI::build(ir, last, step);
        let size = size_of(ir, dim);
        let places = [result.size_address(ir, dim.into()), result.stride_address(ir, dim.into())];
        zip([size, stride], places).for_each(|(number, at)| _ = mem::Store::create(ir, number, at));
        [arith::MulI::build(ir, stride, size)]
    });
    result.replace(ir, env, op)
}

pub(super) fn expand_shape(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (expand, source) = (ExpandShape::assume(op), source_of(ir, env, op)?);
    let sizes = merge(expand.output_shape(ir), expand.static_output_shape(ir));
    let mut strides = MixedIndices::new();
    for (group, &stride) in zip(expand.reassociation(ir), &source.strides) {
        strides.extend(row_major_strides(ir, &sizes[group], stride));
    }
    strides.resize(sizes.len(), Static(1));
    MemRef { sizes, strides, ..source }.replace(ir, env, op)
}

pub(super) fn collapse_shape(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (collapse, source) = (CollapseShape::assume(op), source_of(ir, env, op)?);
    let is_row_major = ranked(ir, collapse.source(ir)).layout.is_none();
    let (mut sizes, mut strides) = (MixedIndices::new(), MixedIndices::new());
    for group in collapse.reassociation(ir) {
        sizes.push(product(ir, 1, &source.sizes[group.clone()]));
        // Elsewhere, the stride of a dimension of size 1 may be anything.
        let first = if is_row_major { group.end - 1 } else { group.start };
        let inner =
            |outer, dim: usize| if_equal(ir, source.sizes[dim], 1, outer, source.strides[dim]);
        strides.push((first + 1..group.end).fold(source.strides[first], inner));
    }
    MemRef { sizes, strides, ..source }.replace(ir, env, op)
}

pub(super) fn transpose(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let order = Transpose::assume(op).order(ir).ok_or("its map is no permutation")?;
    let source = source_of(ir, env, op)?;
    let permute = |numbers: &[MixedIndex]| order.iter().map(|&dim| numbers[dim]).collect();
    let (sizes, strides) = (permute(&source.sizes), permute(&source.strides));
    MemRef { sizes, strides, ..source }.replace(ir, env, op)
}
