//! Replacing a loop of a few trips by those trips.

use ropt_dialects::{arith, scf};
use ropt_ir::Mapping;
use ropt_ir::def::LoopLike;
use ropt_ir::prelude::*;

use super::nest::trip_count;

/// The most ops that the trips of one loop may have.
const MAX_OPS: usize = 120;

/// What one run of the pass sees may grow by this many ops, and an eighth of its size.
const ROOM: usize = 1500;

/// Inner loops come first, so that the loop around them may be vectorized, or unrolled in turn.
pub(super) fn unroll_short_loops(ir: &mut Ir, root: Op) -> Result {
    let loops: Vec<scf::For> = ir.walk(root).filter_map(|op| ir.cast(op)).collect();
    let mut room = ROOM + ir.op_count() / 8;
    for op in loops.into_iter().rev() {
        let Some(trips @ 1..=8) = trip_count(ir, op) else {
            continue;
        };
        // The loop's body is a scope for stack memory.
        let has_stack = ir.walk(op.op()).any(|it| ropt_dialects::rewriting::takes_stack(ir, it));
        let growth = if trips == 1 { Some(0) } else { growth(ir, op, trips) };
        if let Some(growth) = growth.filter(|&it| it <= room && !has_stack) {
            room -= growth;
            unroll(ir, op, trips)?;
        }
    }
    Ok(())
}

fn growth(ir: &Ir, op: scf::For, trips: i64) -> Option<usize> {
    let is_loop = |op| ir.def(op).interface::<LoopLike>().is_some();
    let (mut size, mut accesses) = (0, false);
    for inner in
        ir.walk(op.op()).filter(|&it| !ir.has(it, Traits::CONSTANT.with(Traits::TERMINATOR)))
    {
        size += trips as usize;
        accesses |= !ir.def(inner).effects.is_empty();
        let is_known = ir.has(inner, Traits::NO_EFFECTS)
            || ir.is::<scf::If>(inner)
            || crate::analysis::alias::Access::of(ir, inner).is_some();
        (size <= MAX_OPS && is_known).then_some(())?;
    }
    // With four trips or more along memory, the loop may be better off as one vector.
    let is_vector = trips >= 4 && accesses && op.inits(ir).is_empty();
    (!is_vector && ir.ancestors(op.op()).any(is_loop)).then_some(size)
}

fn unroll(ir: &mut Ir, op: scf::For, trips: i64) -> Result {
    let (body, ty) = (ir.only_block(op.op(), 0), ir.ty(op.step(ir)));
    let [lower, step] =
        [op.lower_bound(ir), op.step(ir)].map(|it| ir.constant_int(it).unwrap_or(0));
    let (Some(end), mut carried) = (ir.last_op(body), Values::from_slice(op.inits(ir))) else {
        return Ok(());
    };
    ir.build_before(op.op());
    for trip in 0..trips {
        carried.insert(0, arith::integer(ir, ty, lower + trip * step));
        if trip + 1 == trips {
            break;
        }
        let mut mapping = Mapping::default();
        mapping.values.extend(ir.args(body).iter().copied().zip(carried));
        for inner in ir.ops(body).filter(|&it| it != end).collect::<Vec<_>>() {
            ir.clone_op(inner, &mut mapping);
        }
        carried = ir.operands(end).iter().map(|&it| mapping.get(it)).collect();
    }
    ir.inline_block(body, Cursor::Before(op.op()), &carried)?;
    ir.replace(op.op(), &Values::from_slice(ir.operands(end)));
    ir.erase(end)
}
