//! Finding the blocks that need the frame, so that the paths which avoid them need no prologue.

use ropt_dialects::machine::{Base, MachineOp, Properties, Register};
use ropt_ir::SideTable;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use super::branches::{copy_ops, is_small, jump_target};
use super::registers::{Liveness, RegisterSet};

/// The most prologues in a function.
const MOST_PROLOGUES: usize = 4;

/// The most early exits that are looked for.
const MOST_EXITS: usize = 4;

/// The part of a function that runs with its frame.
pub(super) struct Framed {
    /// The blocks that start with a prologue.
    pub(super) starts: Vec<Block>,
    /// The blocks that run without the frame.
    pub(super) outside: SideTable<Block, ()>,
}

impl Framed {
    pub(super) fn all(ir: &Ir, body: Region) -> Self {
        Self { starts: ir.entry_block(body).into_iter().collect(), outside: SideTable::default() }
    }
}

/// The place in the frame that an instruction names.
fn place(ir: &Ir, op: Op) -> Option<Base<Register>> {
    let base = MachineOp::of(ir, op)?.allocated_address(ir)?.base;
    (!matches!(base, Base::Register(_) | Base::Symbol(_))).then_some(base)
}

fn needs_frame(ir: &Ir, op: Op, preserved: RegisterSet) -> bool {
    MachineOp::of(ir, op).is_none_or(|it| {
        it.has(Properties::CALLS.with(Properties::INLINE))
            || RegisterSet::written_by(ir, it).meets(preserved)
            || place(ir, op).is_some_and(|base| base != Base::Incoming)
    })
}

/// Whether a block returns, at once or after one jump, with no need of the frame.
fn is_cheap_exit(ir: &Ir, block: Block, preserved: RegisterSet) -> bool {
    let last = jump_target(ir, block).unwrap_or(block);
    ir.block_successors(last).is_empty()
        && [block, last]
            .into_iter()
            .flat_map(|it| ir.ops(it))
            .all(|op| !needs_frame(ir, op, preserved))
}

/// Moves what needs the frame below the early exits at a function's start. Mostly that is the allocator
/// putting the arguments where they outlast a call.
fn sink_past_exits(ir: &mut Ir, body: Region, preserved: RegisterSet) -> Option<()> {
    let (mut block, mut liveness) = (ir.entry_block(body)?, None);
    for _ in 0..MOST_EXITS {
        let &[yes, no] = ir.block_successors(block) else { break };
        let (exit, rest) = if is_cheap_exit(ir, yes, preserved) { (yes, no) } else { (no, yes) };
        if !is_cheap_exit(ir, exit, preserved) || ir.predecessor_count(rest) > 1 {
            break;
        }
        if ir.ops(block).any(|op| needs_frame(ir, op, preserved)) {
            let needed = liveness
                .get_or_insert_with(|| Liveness::new(ir, &Cfg::new(ir, body)))
                .live_in(exit);
            for op in sinkable(ir, block, needed, preserved)? {
                ir.move_op(op, ir.start_of(rest));
            }
        }
        block = rest;
    }
    Some(())
}

/// The ops of a block, last first, that may come after it, if all that need the frame are among them.
/// `needed` holds the registers that must have their values by its end.
fn sinkable(
    ir: &Ir,
    block: Block,
    mut needed: RegisterSet,
    preserved: RegisterSet,
) -> Option<Vec<Op>> {
    let (mut sunk, mut overwritten, mut has_effects) = (Vec::new(), RegisterSet::default(), false);
    for op in std::iter::successors(ir.last_op(block), |&op| ir.previous_op(op)) {
        let it = MachineOp::of(ir, op)?;
        // Nothing writes an argument on the stack.
        let is_pure = ir.has(op, Traits::NO_EFFECTS)
            || (place(ir, op) == Some(Base::Incoming) && !ir.may_write(op));
        let (read, written) = (RegisterSet::read_by(ir, it), RegisterSet::written_by(ir, it));
        if it.labels == 0
            && (is_pure || (!has_effects && place(ir, op).is_some()))
            && !written.meets(needed.with(overwritten))
            && !read.meets(overwritten)
        {
            sunk.push(op);
        } else if needs_frame(ir, op, preserved) {
            return None;
        } else {
            (needed, overwritten) = (needed.with(read), overwritten.with(written));
            has_effects |= !is_pure;
        }
    }
    Some(sunk)
}

/// The frame lasts to the function's end, and all edges into a block agree on whether it is there. The
/// exception is a small block that returns, of which the paths without a frame get a copy.
pub(super) fn find(ir: &mut Ir, body: Region, preserved: RegisterSet) -> Option<Framed> {
    sink_past_exits(ir, body, preserved);
    let needs = |ir: &Ir, block| ir.ops(block).any(|op| needs_frame(ir, op, preserved));
    if needs(ir, ir.entry_block(body)?) {
        return None;
    }
    let cfg = Cfg::new(ir, body);
    let blocks = cfg.blocks();
    let mut is_framed: Vec<bool> = blocks.iter().map(|&block| needs(ir, block)).collect();
    let can_split = |(&block, &needs): (&Block, &bool)| {
        !needs
            && ir.block_successors(block).is_empty()
            && is_small(ir, block)
            && ir.ops(block).all(|op| place(ir, op).is_none())
    };
    let is_splittable: Vec<bool> = blocks.iter().zip(&is_framed).map(can_split).collect();
    let mut pending: Vec<usize> = (0..blocks.len()).filter(|&it| is_framed[it]).collect();
    let mut is_entered_framed = vec![false; blocks.len()];
    while let Some(block) = pending.pop() {
        for to in ir.block_successors(blocks[block]).iter().filter_map(|&it| cfg.number(it)) {
            if std::mem::replace(&mut is_entered_framed[to as usize], true) {
                continue;
            }
            let others = if is_splittable[to as usize] { &[] } else { cfg.predecessors(to) };
            for &other in others.iter().chain([&to]) {
                if !std::mem::replace(&mut is_framed[other as usize], true) {
                    pending.push(other as usize);
                }
            }
        }
    }
    let starts = (0..blocks.len()).filter(|&it| is_framed[it] && !is_entered_framed[it]);
    let mut framed =
        Framed { starts: starts.map(|it| blocks[it]).collect(), outside: SideTable::default() };
    if is_framed[0] || framed.starts.len() > MOST_PROLOGUES {
        return None;
    }
    let mut copies = SideTable::<Block, Block>::default();
    for (&block, _) in blocks.iter().zip(&is_framed).filter(|(_, is_framed)| !**is_framed) {
        framed.outside.insert(block, ());
        let end = ir.last_op(block)?;
        for edge in 0..ir.successors(end).len() {
            let to = ir.successors(end)[edge];
            if !is_entered_framed[cfg.number(to)? as usize] {
                continue;
            }
            if !copies.contains(to) {
                let copy = ir.insert_block_after(block, &[]);
                copy_ops(ir, to, copy);
                copies.insert(to, copy);
                framed.outside.insert(copy, ());
            }
            ir.set_successor(end, edge, copies[to]);
        }
    }
    Some(framed)
}
