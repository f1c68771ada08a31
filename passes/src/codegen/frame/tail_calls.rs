//! Turning a call that is followed by a return into a jump.

use ropt_dialects::machine::MachineOp;
use ropt_ir::prelude::*;

use super::branches::jump_target;
use super::registers::RegisterSet;
use crate::codegen::Target;

/// The frame is taken down before the jump, so the caller has made sure that no callee can reach into it.
pub(super) fn make(ir: &mut Ir, target: &dyn Target, calls: &[MachineOp]) -> Result<bool> {
    let (preserved, mut has_made) =
        (RegisterSet::of(target.registers().preserved.iter().copied()), false);
    for &call in calls {
        let Some((next, block)) = ir.next_op(call.op).zip(ir.block_of(call.op)) else { continue };
        let beyond = jump_target(ir, block).filter(|_| ir.last_op(block) == Some(next));
        let exit = beyond.map_or(Some(next), |it| ir.first_op(it));
        if exit.is_some_and(|it| ir.def(it) == target.exit())
            && !RegisterSet::read_by(ir, call).meets(preserved)
            && let Some(def) = target.tail_call(ir.def(call.op))
        {
            ir.erase(next)?;
            ir.rewrite(call.op, &NewOp { def, ..ir.describe(call.op) });
            has_made = true;
        }
    }
    Ok(has_made)
}
