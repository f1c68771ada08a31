//! How control and values go through the ops of `scf`, for analyses.

use ropt_ir::analysis::IntRange;
use ropt_ir::def::{Chooses, InferRange, RegionFlow};
use ropt_ir::prelude::*;

use super::{Condition, For, IndexSwitch};

pub(super) const WHILE: RegionFlow =
    RegionFlow(|ir, op, from, pass| match ir.cast::<Condition>(from) {
        Some(condition) => {
            pass(condition.args(ir), ir.args(ir.only_block(op, 1)));
            pass(condition.args(ir), ir.results(op));
        }
        None => pass(ir.operands(from), ir.args(ir.only_block(op, 0))),
    });

pub(super) const INDEX_SWITCH: Chooses = Chooses(|ir, op, flag| {
    let flag = flag.as_int(ir.cx())?;
    Some(
        IndexSwitch::assume(op)
            .cases(ir)
            .iter()
            .position(|&case| case == flag)
            .map_or(0, |case| case + 1),
    )
});

/// The range of the variable that counts.
pub(super) const COUNTER: InferRange = InferRange(|query| {
    let ([lower, upper], is_signed) =
        (query.first()?, !For::assume(query.op).unsigned_cmp(query.ir));
    let (low, end) = (lower.bounds(is_signed).0, upper.bounds(is_signed).1);
    Some(IntRange::wrapping(query.width, low, low.max(end - 1)))
});
