//! Loads and stores that need less than they are given.

use std::iter::zip;

use super::*;
use crate::memref::canonical::uncast;
use crate::memref::layout::strides_and_offset;

fn has_dense_rows(ir: &Ir, base: Value) -> bool {
    let layout = ir.ty(base).as_memref(ir.cx()).and_then(|it| strides_and_offset(ir.cx(), it));
    layout.is_some_and(|it| it.strides.last() == Some(&1))
}

/// The operands that all masked accesses begin and end with: the base, the mask and the data.
fn ends(ir: &Ir, op: Op) -> (Value, Value, Value) {
    let &[base, .., mask, data] = ir.operands(op) else { unreachable!("the op declares these") };
    (base, mask, data)
}

/// Turns an access into another, with the same alignment.
fn replace_access(ir: &mut Ir, op: Op, new: NewOp) -> Outcome {
    let alignment = ir.attr_named(op, "alignment");
    update(ir, op, new)?;
    ir.set_attr_named(op, "alignment", alignment);
    Ok(())
}

pub(super) fn uniform_mask(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (base, mask, data) = ends(ir, op);
    let is_read = ir.def(op).effects[0].kind == EffectKind::Read;
    if int(ir, mask).ok_or("its mask is not uniform")? == 0 {
        let unchanged = [if is_read { data } else { base }];
        ir.replace(op, &unchanged[..ir.results(op).len()]);
        return Ok(());
    }
    let (rank, indices) = (shape(ir, data).len(), ir.operand_group(op, MaskedLoad::INDICES));
    let is_box = ir.is::<MaskedLoad>(op) || ir.is::<MaskedStore>(op) || rank == 1;
    let is_indexed = ir.is::<Gather>(op) || ir.is::<Scatter>(op);
    require(
        is_box && !is_indexed && rank <= indices.len() && has_dense_rows(ir, base),
        "it is no plain access",
    )?;
    let plain = if is_read {
        Load::describe(ir.cx(), base, indices)
    } else {
        Store::describe(ir.cx(), data, base, indices)
    };
    replace_access(ir, op, plain)
}

pub(super) fn consecutive_offsets(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (cx, (base, mask, data)) = (ir.cx(), ends(ir, op));
    let offsets = ir.operand_group(op, Gather::OFFSETS)[0];
    let counts_up = |elements: &ropt_ir::DenseElements| {
        let is_own =
            |lane| elements.get(cx, lane as usize).and_then(|it| it.as_int(cx)) == Some(lane);
        lane_count(cx, elements.ty).is_some_and(|count| (0..count).all(is_own))
    };
    let is_consecutive = ir.produced_by::<Step>(offsets).is_some()
        || ir.constant(offsets).and_then(|it| it.as_dense(cx)).is_some_and(counts_up);
    let is_row = shape(ir, data).len() == 1 && has_dense_rows(ir, base) && !is_masked(ir, op);
    require(is_consecutive && is_row, "its elements are not consecutive")?;
    let describe = if ir.is::<Gather>(op) { MaskedLoad::describe } else { MaskedStore::describe };
    replace_access(ir, op, describe(cx, base, ir.operand_group(op, Gather::INDICES), mask, data))
}

pub(super) fn look_through_cast(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let index = usize::from(ir.is::<Store>(op) || ir.is::<TransferWrite>(op));
    let base = ir.operand(op, index);
    let source = uncast(ir, base).ok_or("its base is no cast")?;
    require(
        has_dense_rows(ir, source) || !has_dense_rows(ir, base),
        "the cast tells that rows are dense",
    )?;
    ir.set_operand(op, index, source);
    Ok(())
}

/// For each dimension of a transfer, whether it is known to stay in bounds.
fn known_in_bounds(ir: &Ir, transfer: &Transfer) -> smallvec::SmallVec<[bool; 8]> {
    let sizes = shape(ir, transfer.base);
    let stays = |(axis, (lanes, is_scalable)): (Option<usize>, (i64, bool))| {
        let (axis, start) = (axis?, ir.constant_int(transfer.indices[axis?]).filter(|&it| it >= 0));
        Some(
            !is_scalable
                && start.and_then(|it| it.checked_add(lanes)).is_some_and(|end| end <= sizes[axis]),
        )
    };
    let known = zip(transfer.axes(), dims(vector(ir, transfer.vector))).map(stays);
    let known: Vec<_> = zip(known, &transfer.in_bounds)
        .map(|(known, &promised)| if promised { Some(true) } else { known })
        .collect();
    // A dimension that repeats is in bounds if the others are.
    let are_all = !known.contains(&Some(false)) && known.contains(&Some(true));
    known.into_iter().map(|it| it.unwrap_or(are_all)).collect()
}

/// A transfer drops a mask that sets all lanes, and says where it is in bounds.
pub(super) fn plain_transfer(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let transfer = Transfer::of(ir, op);
    if transfer.mask.is_some_and(|mask| int(ir, mask) == Some(-1)) {
        let slot = if ir.is::<TransferRead>(op) { TransferRead::MASK } else { TransferWrite::MASK };
        ir.set_operand_group(op, slot, &[]);
        return Ok(());
    }
    require(transfer.in_bounds.contains(&false), "it is in bounds")?;
    let known = known_in_bounds(ir, &transfer);
    require(known != transfer.in_bounds, "no more is known to be in bounds")?;
    // Both ops declare their attributes in the same order.
    TransferRead::assume(op).set_in_bounds(ir, known);
    Ok(())
}
