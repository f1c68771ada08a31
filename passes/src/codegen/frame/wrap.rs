//! Finding the blocks that need the frame, so that the paths which avoid them need no prologue.

use ropt_dialects::machine::{Address, Base, MachineOp, Properties};
use ropt_ir::SideTable;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use super::branches::{copy_ops, is_small};
use super::registers::RegisterSet;

/// The most prologues in a function.
const MOST_PROLOGUES: usize = 4;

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

fn needs_frame(ir: &Ir, op: Op, preserved: RegisterSet) -> bool {
    MachineOp::of(ir, op).is_none_or(|it| {
        it.has(Properties::CALLS.with(Properties::INLINE))
            || RegisterSet::written_by(ir, it).meets(preserved)
            || !matches!(
                it.allocated_address(ir),
                None | Some(Address { base: Base::Register(_) | Base::Symbol(_), .. })
            )
    })
}

/// The frame lasts to the function's end, and all edges into a block agree on whether it is there. The
/// exception is a small block that returns, of which the paths without a frame get a copy.
pub(super) fn find(ir: &mut Ir, body: Region, preserved: RegisterSet) -> Option<Framed> {
    let needs = |ir: &Ir, block| ir.ops(block).any(|op| needs_frame(ir, op, preserved));
    if needs(ir, ir.entry_block(body)?) {
        return None;
    }
    let cfg = Cfg::new(ir, body);
    let blocks = cfg.blocks();
    let mut is_framed: Vec<bool> = blocks.iter().map(|&block| needs(ir, block)).collect();
    let can_split = |(&block, &needs): (&Block, &bool)| {
        !needs && ir.block_successors(block).is_empty() && is_small(ir, block)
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
