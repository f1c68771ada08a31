//! Keeping spills out of innermost loops.
//!
//! The allocator cuts a long-lived value where it first collides with another, which may be in the middle
//! of a hot loop. If the loop has a copy of its own, the copy stays in a register and the rest is spilled.

use hashbrown::HashMap;
use ropt_dialects::machine::{MachineOp, Properties};
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;

/// A loop that uses more values from outside spills in any case.
const MAX_COPIES: usize = 48;

/// Gives each innermost loop without calls an argument for each value that it uses from outside, if one of
/// those loops has a block of `spilling`. Tells whether it did.
pub(super) fn isolate_hot_loops(
    ir: &mut Ir,
    cfg: &Cfg,
    spilling: impl Iterator<Item = u32>,
) -> bool {
    let (loops, blocks) = (Loops::new(cfg, &Dominators::new(cfg)), cfg.blocks());
    let mut members: Vec<(u32, u32)> =
        (0..blocks.len() as u32).filter_map(|it| Some((loops.innermost(it)?, it))).collect();
    let mut is_hot = vec![true; blocks.len()];
    for &(header, number) in &members {
        let calls = |op| MachineOp::of(ir, op).is_some_and(|it| it.has(Properties::CALLS));
        let is_jump = |&from: &u32| ir.block_successors(blocks[from as usize]).len() == 1;
        is_hot[header as usize] &= !ir.ops(blocks[number as usize]).any(calls)
            && cfg.predecessors(header).iter().all(is_jump);
        loops.outer(header).into_iter().for_each(|outer| is_hot[outer as usize] = false);
    }
    if !spilling.filter_map(|it| loops.innermost(it)).any(|header| is_hot[header as usize]) {
        return false;
    }
    members.sort_unstable();
    for own in members.chunk_by(|a, b| a.0 == b.0).filter(|it| is_hot[it[0].0 as usize]) {
        let header = own[0].0;
        let is_outside =
            |value| ir.defining_block(value).and_then(|it| cfg.number(it)) < Some(header);
        let ops = own.iter().flat_map(|it| ir.ops(blocks[it.1 as usize]));
        let uses =
            ops.flat_map(|op| (0..).zip(ir.operands(op)).map(move |(at, &value)| (op, at, value)));
        let uses: Vec<(Op, usize, Value)> = uses.filter(|it| is_outside(it.2)).collect();
        let (mut copies, mut passed) = (HashMap::new(), [Values::new(), Values::new()]);
        for (op, at, value) in uses {
            if copies.len() < MAX_COPIES && !copies.contains_key(&value) {
                let copy = ir.add_arg(blocks[header as usize], ir.ty(value), ir.value_loc(value));
                copies.insert(value, copy);
                passed[0].push(value);
                passed[1].push(copy);
            }
            copies.get(&value).into_iter().for_each(|&copy| ir.set_operand(op, at, copy));
        }
        for &from in cfg.predecessors(header) {
            let Some(jump) = ir.last_op(blocks[from as usize]) else { continue };
            let is_inside = loops.innermost(from) == Some(header);
            ir.set_operands(jump, &[ir.operands(jump), &passed[usize::from(is_inside)]].concat());
        }
    }
    true
}
