//! The ops that only move lanes.

use std::ops::Range;

use ropt_ir::prelude::*;

use super::{row_major_strides, walk};
use crate::vector::types::shape;
use crate::vector::{
    Broadcast, Deinterleave, ExtractStridedSlice, InsertStridedSlice, Interleave, POISON_INDEX,
    Shuffle, Transpose,
};

/// The lanes that a position picks out of a vector; `None` if it is out of bounds.
pub fn part_lanes(sizes: &[i64], position: impl IntoIterator<Item = i64>) -> Option<Range<usize>> {
    let (mut start, mut length) = (0, sizes.iter().product::<i64>());
    for (index, &size) in position.into_iter().zip(sizes) {
        length /= size;
        start += (0..size).contains(&index).then(|| index * length)?;
    }
    Some(start as usize..(start + length) as usize)
}

/// For each lane of an op's results, the lane of its operands that it copies, or [`POISON_INDEX`]. Both
/// are counted through the values in order.
///
/// This serves `broadcast`, `shuffle`, `interleave`, `deinterleave`, `transpose` and the two slices, and
/// any op that keeps the order: `shape_cast`, `from_elements` and `to_elements`.
pub fn lane_sources(ir: &Ir, op: Op) -> Vec<i64> {
    let (from, to) = (shape(ir, ir.operand(op, 0)), shape(ir, ir.results(op)[0]));
    let (count, strides) = (from.iter().product::<i64>(), row_major_strides(from));
    if ir.is::<Broadcast>(op) {
        let kept =
            from.iter().zip(strides).map(|(&size, stride)| if size == 1 { 0 } else { stride });
        let steps: Shape = std::iter::repeat_n(0, to.len() - from.len()).chain(kept).collect();
        walk(to, &steps, 0).collect()
    } else if let Some(shuffle) = ir.cast::<Shuffle>(op) {
        let part = *strides.first().unwrap_or(&1);
        let lanes = |&index: &i64| {
            (0..part).map(move |at| if index < 0 { POISON_INDEX } else { index * part + at })
        };
        shuffle.mask(ir).iter().flat_map(lanes).collect()
    } else if ir.is::<Interleave>(op) {
        walk(&[count, 2], &[1, count], 0).collect()
    } else if ir.is::<Deinterleave>(op) {
        walk(&[2, count / 2], &[1, 2], 0).collect()
    } else if let Some(transpose) = ir.cast::<Transpose>(op) {
        let steps: Shape =
            transpose.permutation(ir).iter().map(|&dim| strides[dim as usize]).collect();
        walk(to, &steps, 0).collect()
    } else if let Some(slice) = ir.cast::<ExtractStridedSlice>(op) {
        walk(to, &strides, dot(&slice.offsets(ir), &strides)).collect()
    } else if let Some(slice) = ir.cast::<InsertStridedSlice>(op) {
        let strides = row_major_strides(to);
        let mut sources: Vec<i64> = (count..count + to.iter().product::<i64>()).collect();
        let covered =
            walk(from, &strides[to.len() - from.len()..], dot(&slice.offsets(ir), &strides));
        covered.zip(0..).for_each(|(lane, source)| sources[lane as usize] = source);
        sources
    } else {
        (0..count * ir.operands(op).len() as i64).collect()
    }
}

fn dot(point: &[i64], strides: &[i64]) -> i64 {
    point.iter().zip(strides).map(|(index, stride)| index * stride).sum()
}
