//! The ranges of the indices that the ops of `affine` give.

use ropt_ir::analysis::IntRange;
use ropt_ir::def::{InferRange, RangeQuery};
use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineMap, AffineOperator};

use super::{For, Min};
use crate::arith::ranges::corners;

type Bounds = (i128, i128);

/// An `affine.apply` has one result, which is its own minimum.
pub(super) const MIN: InferRange = InferRange(|query| extreme(query, i128::min));
pub(super) const MAX: InferRange = InferRange(|query| extreme(query, i128::max));

pub(super) const FOR: InferRange = InferRange(|query| {
    let (ir, op) = (query.ir, For::assume(query.op));
    let upper_inputs = &query.operands[op.lower_operands(ir).len()..];
    let (low, _) = of_map(query.width, op.lower_bound_map(ir), query.operands, i128::max)?;
    let (_, end) = of_map(query.width, op.upper_bound_map(ir), upper_inputs, i128::min)?;
    Some(IntRange::wrapping(query.width, low, low.max(end - 1)))
});

fn extreme(query: &RangeQuery, pick: fn(i128, i128) -> i128) -> Option<IntRange> {
    let (low, high) =
        of_map(query.width, Min::assume(query.op).map(query.ir), query.operands, pick)?;
    Some(IntRange::wrapping(query.width, low, high))
}

fn of_map(
    width: u32,
    map: &AffineMap,
    inputs: &[Option<IntRange>],
    pick: fn(i128, i128) -> i128,
) -> Option<Bounds> {
    let each = map.results.iter().map(|result| of_expr(width, result, inputs, map.dims as usize));
    each.reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)))
}

fn of_expr(width: u32, expr: &AffineExpr, inputs: &[Option<IntRange>], dims: usize) -> Bounds {
    let exact = match expr {
        AffineExpr::Dim(at) => inputs[*at as usize].map(IntRange::signed),
        AffineExpr::Symbol(at) => inputs[dims + *at as usize].map(IntRange::signed),
        AffineExpr::Constant(number) => Some(((*number).into(), (*number).into())),
        AffineExpr::Binary(operator, sides) => {
            let [a, b] = [&sides.0, &sides.1]
                .map(|side| ropt_ir::with_stack(|| of_expr(width, side, inputs, dims)));
            match operator {
                AffineOperator::Add => corners(a, b, i128::checked_add),
                AffineOperator::Mul => corners(a, b, i128::checked_mul),
                _ if b.0 <= 0 => None,
                AffineOperator::Mod => Some((0, b.1 - 1)),
                AffineOperator::FloorDiv => corners(a, b, i128::checked_div_euclid),
                AffineOperator::CeilDiv => corners(a, b, |a, b| Some(-(-a).div_euclid(b))),
            }
        }
    };
    exact.map_or(IntRange::full(width), |(low, high)| IntRange::wrapping(width, low, high)).signed()
}
