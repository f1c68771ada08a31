//! `vzeroupper`. Code that was compiled for SSE is slow while the upper halves of the vector registers are
//! in use, so they are cleared before control leaves a function, unless they hold what it passes.

use ropt_dialects::machine::{MachineOp, Properties};
use ropt_dialects::x64::*;
use ropt_ir::SideTable;
use ropt_ir::prelude::*;

use super::operands::bytes_of;

/// Each way out, and the same that clears first.
static EXITS: [[&OpDef; 2]; 3] = [
    [Call::DEF, CleanCall::DEF],
    [CallPointer::DEF, CleanCallPointer::DEF],
    [Return::DEF, CleanReturn::DEF],
];

pub(super) fn has_wide(ir: &Ir, values: &[Value]) -> bool {
    values.iter().map(|&it| ir.ty(it)).any(|ty| !ty.is_scalar() && bytes_of(ir.cx(), ty) > 16)
}

/// Makes a call or a return clear them. This is before allocation, while the types of its operands show.
pub(super) fn clear_before(ir: &mut Ir, exit: Op) {
    if let Some(&[_, def]) = EXITS.iter().find(|pair| pair[0] == ir.def(exit))
        && !has_wide(ir, ir.operands(exit))
    {
        ir.rewrite(exit, &NewOp { def, ..ir.describe(exit) });
    }
}

fn without_clearing(ir: &Ir, op: Op) -> Option<&'static OpDef> {
    let def = ir.def(op);
    EXITS.iter().find(|pair| pair[1] == def).map(|pair| pair[0])
}

/// Whether they may be in use after an op. A wide argument or result counts from the first op on it.
fn are_used_after(ir: &Ir, op: Op, before: bool) -> bool {
    let is_wide = |attr: &Attr| Span::get(ir.cx(), *attr).is_some_and(|span| span != Span::Xmm);
    let is_opaque = |it: MachineOp| it.has(Properties::CALLS.with(Properties::INLINE));
    without_clearing(ir, op).is_none()
        && (before
            || ir.is::<AllOnes>(op)
            || ir.attr_slots(op).iter().flatten().any(is_wide)
            || MachineOp::of(ir, op).is_some_and(is_opaque))
}

/// Once the allocator's copies are in place, drops each clearing that no path needs.
pub(super) fn drop_needless(ir: &mut Ir, body: Region) {
    let ops = |block| ir.ops(block);
    if !ir.blocks(body).flat_map(ops).any(|op| without_clearing(ir, op).is_some()) {
        return;
    }
    let (mut entered_dirty, mut pending) = (SideTable::default(), Vec::from_iter(ir.blocks(body)));
    while let Some(block) = pending.pop() {
        let step = |before, op| are_used_after(ir, op, before);
        if ir.ops(block).fold(entered_dirty.contains(block), step) {
            let successors = ir.block_successors(block).iter();
            pending.extend(successors.filter(|&&next| entered_dirty.insert(next, ()).is_none()));
        }
    }
    let mut needless = Vec::new();
    for block in ir.blocks(body) {
        ir.ops(block).fold(entered_dirty.contains(block), |before, op| {
            needless.extend(without_clearing(ir, op).filter(|_| !before).map(|def| (op, def)));
            are_used_after(ir, op, before)
        });
    }
    for (op, def) in needless {
        ir.rewrite(op, &NewOp { def, ..ir.describe(op) });
    }
}
