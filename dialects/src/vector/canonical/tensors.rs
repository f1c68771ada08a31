//! Transfers to and from tensors, which are values, so that what they hold can be followed.

use std::iter::zip;

use super::*;
use crate::vector::types::vector_of;

/// How many writes a search goes past.
const REACH: usize = 32;

/// Whether the lanes have the type of the base's numbers, which no verifier demands.
fn holds_elements(ir: &Ir, transfer: &Transfer) -> bool {
    let cx = ir.cx();
    ir.ty(transfer.base).element(cx).map(|it| it.lane(cx)) == ir.ty(transfer.vector).element(cx)
}

fn is_plain(ir: &Ir, op: Op, transfer: &Transfer) -> bool {
    transfer.map.results.len() == shape(ir, transfer.vector).len()
        && transfer.mask.is_none()
        && !transfer.in_bounds.contains(&false)
        && !is_masked(ir, op)
}

/// The write that made a tensor.
fn writer<'c>(ir: &Ir<'c>, tensor: Value) -> Option<(Op, Transfer<'c>)> {
    ir.produced_by::<TransferWrite>(tensor).map(|it| (it.op(), Transfer::of(ir, it.op())))
}

/// How many elements a transfer spans along a dimension of its base, and whether that is scalable.
fn span(ir: &Ir, transfer: &Transfer, axis: usize) -> (i64, bool) {
    let mut all = zip(transfer.axes(), dims(vector(ir, transfer.vector)));
    all.find(|it| it.0 == Some(axis)).map_or((1, false), |it| it.1)
}

fn are_apart(ir: &Ir, a: &Transfer, b: &Transfer) -> bool {
    let ends_before = |a: &Transfer, b: &Transfer, axis: usize| {
        let distance =
            ir.constant_int(b.indices[axis])?.checked_sub(ir.constant_int(a.indices[axis])?)?;
        Some(matches!(span(ir, a, axis), (size, false) if size <= distance))
    };
    (0..a.indices.len())
        .any(|axis| [ends_before(a, b, axis), ends_before(b, a, axis)].contains(&Some(true)))
}

fn is_same_box(ir: &Ir, a: &Transfer, b: &Transfer) -> bool {
    a.indices == b.indices
        && (0..a.indices.len()).all(|axis| span(ir, a, axis) == span(ir, b, axis))
}

/// The latest write that a transfer may overlap, and the op after it that takes its result.
fn last_overlapping<'c>(
    ir: &Ir<'c>,
    op: Op,
    transfer: &Transfer,
    is_passable: impl Fn(Value) -> bool,
) -> Option<(Op, Op, Transfer<'c>)> {
    let (mut user, mut tensor) = (op, transfer.base);
    for _ in 0..REACH {
        let (write, written) = writer(ir, tensor).filter(|_| is_passable(tensor))?;
        if !(holds_elements(ir, transfer) && holds_elements(ir, &written)) {
            return None;
        } else if !are_apart(ir, transfer, &written) {
            return Some((user, write, written));
        }
        (user, tensor) = (write, written.base);
    }
    None
}

pub(super) fn read_what_was_written(ir: &mut Ir, _: &mut Env, op: TransferRead) -> Outcome {
    require(ir.ty(op.base(ir)).is_tensor(ir.cx()), "it reads no tensor")?;
    let read = Transfer::of(ir, op.op());
    let (_, write, written) =
        last_overlapping(ir, op.op(), &read, |_| true).ok_or("no write is known")?;
    let is_same = is_plain(ir, op.op(), &read)
        && is_plain(ir, write, &written)
        && is_same_box(ir, &read, &written);
    require(is_same, "it does not read just what was written")?;
    // The dimensions that the write lacks are put in front of its own, and then all are reordered.
    let (lanes, own) = (vector(ir, read.vector), vector(ir, written.vector));
    let sources: Vec<_> =
        read.axes().map(|axis| written.axes().position(|it| it == axis)).collect();
    require(sources.iter().flatten().count() == own.shape.len(), "it leaves out a dimension")?;
    let added: Vec<_> =
        zip(&sources, dims(lanes)).filter(|it| it.0.is_none()).map(|it| it.1).collect();
    let mut fresh = 0..;
    let order: Shape = sources
        .iter()
        .filter_map(|it| it.map(|dim| (added.len() + dim) as i64).or_else(|| fresh.next()))
        .collect();
    let spread = spread(
        ir,
        written.vector,
        vector_of(ir.cx(), added.into_iter().chain(dims(own)), own.element),
    );
    let result = Transpose::build(ir, ir.ty(read.vector), spread, &order);
    replace_by(ir, op, result)
}

pub(super) fn write_what_was_read(ir: &mut Ir, _: &mut Env, op: TransferWrite) -> Outcome {
    let source = ir.produced_by::<TransferRead>(op.value(ir)).filter(|_| op.result(ir).is_some());
    let source = source.ok_or("it does not copy to a tensor")?.op();
    let (write, read) = (Transfer::of(ir, op.op()), Transfer::of(ir, source));
    let is_same_place = ir.ty(read.base) == ir.ty(write.base)
        && read.indices == write.indices
        && read.map == write.map;
    require(is_same_place && read.mask.is_none() && !is_masked(ir, op), "it writes elsewhere")?;
    let covers = |(axis, &size): (usize, &i64)| {
        ir.constant_int(write.indices[axis]) == Some(0) && span(ir, &write, axis) == (size, false)
    };
    let covers_all = holds_elements(ir, &write)
        && is_plain(ir, op.op(), &write)
        && shape(ir, write.base).iter().enumerate().all(covers);
    require(read.base == write.base || covers_all, "it keeps a part of its destination")?;
    replace_by(ir, op, read.base)
}

/// A write that only leads to another write of the same elements is skipped.
pub(super) fn overwrite(ir: &mut Ir, _: &mut Env, op: TransferWrite) -> Outcome {
    require(op.result(ir).is_some() && !is_masked(ir, op), "it writes no tensor")?;
    let write = Transfer::of(ir, op.op());
    let earlier = last_overlapping(ir, op.op(), &write, |tensor| ir.has_one_use(tensor));
    let (user, _, written) = earlier.ok_or("no earlier write is known")?;
    let has_same_mask =
        write.mask.is_none() || (write.mask == written.mask && write.map == written.map);
    require(
        has_same_mask && is_same_box(ir, &write, &written),
        "it does not cover the earlier write",
    )?;
    ir.set_operand(user, 1, written.base);
    Ok(())
}
