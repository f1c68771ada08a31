//! Lengthening the branches whose labels are further away than they reach.
//!
//! Sizes are upper bounds, and each branch is counted as if it had been lengthened. So one look at each
//! is enough.

use ropt_dialects::machine::{Instruction, MachineOp};
use ropt_ir::SideTable;
use ropt_ir::prelude::*;

use super::Target;

/// How far a target's branches go, in bytes, forwards or backwards.
pub struct Reach {
    /// The most bytes that a line of an instruction's text is assembled to.
    pub line_bytes: i64,
    /// The reach of an instruction with two labels.
    pub branch: i64,
    /// The reach of [`Target::jump`].
    pub jump: i64,
    /// The instructions with two labels that reach less far.
    pub shorter: &'static [(&'static OpDef, i64)],
    /// An instruction with one label that reaches further than a jump.
    pub far_jump: Option<&'static OpDef>,
}

/// The lines that may follow a block's last instruction: two far jumps.
const ADDED_LINES: i64 = 8;
/// The most bytes of an op that is no instruction, such as one that aligns.
const OTHER_BYTES: i64 = 64;

impl Reach {
    fn bytes(&self, ir: &Ir, op: Op) -> i64 {
        match ir.def(op).interface::<Instruction>() {
            _ if let Some(assembly) = ir.cast(op) => {
                super::asm::most_lines(ir, assembly) * self.line_bytes
            }
            Some(instruction) => i64::from(instruction.lines) * self.line_bytes,
            None => OTHER_BYTES,
        }
    }

    fn of_branch(&self, def: &OpDef) -> i64 {
        self.shorter.iter().find(|(own, _)| *own == def).map_or(self.branch, |&(_, bytes)| bytes)
    }
}

pub(super) fn lengthen_branches(ir: &mut Ir, target: &dyn Target, body: Region) {
    let Some(reach) = target.reach() else { return };
    let (mut starts, mut ends, mut size) = (SideTable::default(), Vec::new(), 0_i64);
    for block in ir.blocks(body) {
        starts.insert(block, size);
        let before_end =
            ir.ops(block).fold((size, size), |(_, at), op| (at, at + reach.bytes(ir, op)));
        size = before_end.1 + ADDED_LINES * reach.line_bytes;
        ends.extend(ir.last_op(block).map(|end| (block, end, before_end.0, size)));
    }
    if size < reach.shorter.iter().fold(reach.branch.min(reach.jump), |least, it| least.min(it.1)) {
        return;
    }
    for (block, end, earliest, latest) in ends {
        let Some(it) = MachineOp::of(ir, end).filter(|it| !it.is_table()) else { continue };
        let distance = |to: Block| (starts[to] - earliest).max(latest - starts[to]);
        let jump_to = |to: Block| {
            let far_jump = reach.far_jump.filter(|_| distance(to) >= reach.jump);
            let mut jump = NewOp::new(far_jump.unwrap_or(target.jump()));
            jump.successors.push(to);
            jump
        };
        // Sends an edge through a new block, right after this one, that only jumps.
        let reroute = |ir: &mut Ir, edge: usize, to: Block| {
            let detour = ir.insert_block_after(block, &[]);
            ir.build_at(Cursor::End(detour), |ir| ir.create(&jump_to(to)));
            ir.set_successor(end, edge, detour);
        };
        ir.build_before(end);
        match *ir.successors(end) {
            [to] if distance(to) >= reach.jump => ir.rewrite(end, &jump_to(to)),
            [yes, no] if distance(yes) >= reach.of_branch(ir.def(end)) => {
                if ir.next_block(block) == Some(no) && target.negate_branch(ir, it) {
                    ir.set_successor(end, 0, no);
                    reroute(ir, 1, yes);
                } else {
                    reroute(ir, 0, yes);
                    reroute(ir, 1, no);
                }
            }
            [_, no] if distance(no) >= reach.jump => reroute(ir, 1, no),
            _ => {}
        }
    }
}
