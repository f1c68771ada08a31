//! Removing jumps: by going past the blocks that only jump, by copying small blocks, and by falling through.

use ropt_dialects::machine::{self, MachineOp, Piece, Properties};
use ropt_ir::SideTable;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::layout::Flow;
use super::registers::{Liveness, RegisterSet};
use crate::codegen::Target;

/// The most copies that are made ahead of a branch, and so also on the path that does not need them.
const HOISTED_COPIES: usize = 2;
/// The most lines of a block that is copied to save a jump to it.
const COPIED_LINES: usize = 8;

/// Where a block leads, if it ends with a jump.
pub(super) fn jump_target(ir: &Ir, block: Block) -> Option<Block> {
    let end = MachineOp::of(ir, ir.last_op(block)?)?;
    ir.successors(end.op).first().copied().filter(|_| end.labels == 1)
}

/// Where a block that only jumps leads. The bound ends a loop of such blocks.
fn destination(ir: &Ir, block: Block) -> Block {
    let next = |&block: &Block| match ir.first_op(block).map(|op| ir.successors(op)) {
        Some(&[only]) => Some(only),
        _ => None,
    };
    std::iter::successors(Some(block), next).take(16).last().unwrap_or(block)
}

fn ends(ir: &Ir, body: Region) -> Vec<Op> {
    ir.blocks(body).filter_map(|block| ir.last_op(block)).collect()
}

pub(super) fn erase_unreachable(ir: &mut Ir, body: Region) -> Result {
    ir.erase_blocks(&Cfg::new(ir, body).unreachable(ir, body))
}

/// Sends each edge past the blocks that only jump.
pub(super) fn skip_empty_blocks(ir: &mut Ir, body: Region) -> Result {
    for end in ends(ir, body) {
        for index in 0..ir.successors(end).len() {
            ir.set_successor(end, index, destination(ir, ir.successors(end)[index]));
        }
    }
    erase_unreachable(ir, body)
}

/// Empties the blocks that hold the allocator's copies for an edge, where the branch's other edge does
/// not mind those being made first. The copies for a loop's exit stay out of the loop.
pub(super) fn hoist_copies(ir: &mut Ir, flow: &Flow, liveness: &Liveness) {
    for &block in flow.cfg.blocks() {
        let Some(branch) = ir.last_op(block).and_then(|end| MachineOp::of(ir, end)) else {
            continue;
        };
        let (2, &[yes, no]) = (branch.labels, ir.successors(branch.op)) else { continue };
        for (edge, other) in [(yes, no), (no, yes)] {
            if let Some((copies, written)) = only_copies(ir, edge)
                && flow.depth(edge) >= flow.depth(block)
                && !written.meets(RegisterSet::read_by(ir, branch))
                && !written.meets(liveness.live_in(other))
            {
                copies.into_iter().for_each(|copy| ir.move_op(copy, Cursor::Before(branch.op)));
                break;
            }
        }
    }
}

/// The few copies and constants that are all that a block does before it jumps, and what they write.
fn only_copies(ir: &Ir, block: Block) -> Option<(SmallVec<[Op; HOISTED_COPIES]>, RegisterSet)> {
    let (mut copies, mut written) = (SmallVec::new(), RegisterSet::default());
    for op in ir.ops(block) {
        let it = MachineOp::of(ir, op)?;
        if it.labels == 1 && ir.predecessor_count(block) == 1 && !copies.is_empty() {
            return Some((copies, written));
        }
        let is_constant =
            it.results == 1 && it.operands == 0 && it.lines == 1 && ir.has(op, Traits::NO_EFFECTS);
        if copies.len() == HOISTED_COPIES || !(it.has(Properties::COPIES) || is_constant) {
            return None;
        }
        copies.push(op);
        written = written.with(RegisterSet::written_by(ir, it));
    }
    None
}

/// Whether a block is short enough to be copied, and holds nothing that must be unique.
pub(super) fn is_small(ir: &Ir, block: Block) -> bool {
    let lines = |op| match MachineOp::of(ir, op) {
        Some(it)
            if it.has(Properties::ABI.with(Properties::INLINE)) && !it.has(Properties::RETURNS) =>
        {
            None
        }
        Some(it) if matches!(it.text, [Piece::Text(text), ..] if text.starts_with('.')) => Some(0),
        Some(it) => Some(usize::from(it.lines)),
        None => ir.is::<machine::Epilogue>(op).then_some(0),
    };
    ir.ops(block)
        .try_fold(0, |sum, op| Some(sum + lines(op)?).filter(|&it| it <= COPIED_LINES))
        .is_some()
}

/// Appends copies of the ops of one block to another.
pub(super) fn copy_ops(ir: &mut Ir, from: Block, to: Block) {
    for op in ir.ops(from).collect::<SmallVec<[Op; 16]>>() {
        ir.set_cursor(Cursor::End(to));
        ir.set_cursor_loc(ir.loc(op));
        ir.create(&ir.describe(op));
    }
}

/// Puts a small block in the place of a jump to it, if it ends by leaving or by choosing where to go.
/// The blocks are in their last order, and those that start with a prologue are `unique`.
pub(super) fn copy_small_blocks(ir: &mut Ir, body: Region, unique: &[Block]) -> Result {
    let blocks: Vec<Block> = ir.blocks(body).collect();
    // The edges that copies may add. It keeps large tables from taking quadratic time.
    let (mut budget, mut has_copied) = (4096 + 4 * blocks.len(), false);
    let mut can_copy = |ir: &Ir, block: Block| {
        let edges = ir.block_successors(block).len();
        let can = edges <= budget && !unique.contains(&block) && is_small(ir, block);
        budget -= if can { edges } else { 0 };
        can
    };
    for block in blocks {
        let is_taken =
            |ir: &Ir, from| jump_target(ir, from).filter(|&to| Some(to) != ir.next_block(from));
        let Some((to, jump)) = is_taken(ir, block).zip(ir.last_op(block)) else { continue };
        let falls_through = jump_target(ir, to).is_some() && is_taken(ir, to).is_none();
        if to == block || falls_through || !can_copy(ir, to) {
            continue;
        }
        ir.erase(jump)?;
        copy_ops(ir, to, block);
        has_copied = true;
        // A copy of a switch's range check falls into a copy of its jump.
        let Some(end) = ir.last_op(block).filter(|&end| ir.successors(end).len() == 2) else {
            continue;
        };
        let dispatches = |&to: &Block| {
            ir.last_op(to).and_then(|end| MachineOp::of(ir, end)).is_some_and(|it| it.is_table())
        };
        if let Some(edge) = ir.successors(end).iter().position(dispatches)
            && let table = ir.successors(end)[edge]
            && Some(table) != ir.next_block(block)
            && can_copy(ir, table)
        {
            let copy = ir.insert_block_after(block, &[]);
            copy_ops(ir, table, copy);
            ir.set_successor(end, edge, copy);
        }
    }
    if has_copied { erase_unreachable(ir, body) } else { Ok(()) }
}

/// Negates each branch whose first label is the next block. Where neither is, the test takes the edge
/// that goes back, as that is likelier.
pub(super) fn fall_through(ir: &mut Ir, target: &dyn Target, body: Region) {
    let (mut passed, mut next) = (SideTable::<Block, ()>::default(), ir.entry_block(body));
    while let Some(block) = next {
        next = ir.next_block(block);
        passed.insert(block, ());
        if let Some(branch) = ir.last_op(block).and_then(|end| MachineOp::of(ir, end))
            && let (2, &[yes, no]) = (branch.labels, ir.successors(branch.op))
            && (next == Some(yes) || (passed.contains(no) && !passed.contains(yes)))
            && target.negate_branch(ir, branch)
        {
            ir.set_successor(branch.op, 0, no);
            ir.set_successor(branch.op, 1, yes);
        }
    }
}
