//! The order of a function's blocks.
//!
//! Each loop is contiguous, and is turned so that it ends with a test for its exit. That test is then the
//! one branch that a round takes. What can only end in a trap comes last.

use ropt_dialects::machine::{MachineOp, Properties};
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;

/// A function's blocks, and its loops.
pub(super) struct Flow {
    pub(super) cfg: Cfg,
    loops: Loops,
}

impl Flow {
    pub(super) fn new(ir: &Ir, body: Region) -> Self {
        let cfg = Cfg::new(ir, body);
        Self { loops: Loops::new(&cfg, &Dominators::new(&cfg)), cfg }
    }

    /// How many loops a block is in.
    pub(super) fn depth(&self, block: Block) -> u32 {
        self.cfg.number(block).map_or(0, |number| self.loops.depth(number))
    }

    pub(super) fn successors<'a>(
        &'a self,
        ir: &'a Ir,
        block: u32,
    ) -> impl Iterator<Item = u32> + 'a {
        ir.block_successors(self.cfg.blocks()[block as usize])
            .iter()
            .filter_map(|&it| self.cfg.number(it))
    }

    fn is_header(&self, block: u32) -> bool {
        self.loops.innermost(block) == Some(block)
    }

    /// The loop whose order a block, or the loop that it heads, is a part of. 0 stands for the function,
    /// whose entry block heads no loop.
    fn level(&self, block: u32) -> u32 {
        if self.is_header(block) { self.loops.outer(block) } else { self.loops.innermost(block) }
            .unwrap_or(0)
    }
}

/// The blocks, by their numbers in the [`Flow`].
pub(super) struct Layout {
    /// Those that may run on, in order.
    pub(super) hot: Vec<u32>,
    /// Those from which each path ends in a trap.
    pub(super) cold: Vec<u32>,
    /// The first block of each loop that holds no other.
    pub(super) loop_tops: Vec<u32>,
}

fn find_cold(ir: &Ir, flow: &Flow) -> Vec<bool> {
    let blocks = flow.cfg.blocks();
    let mut is_cold = vec![false; blocks.len()];
    for number in (1..blocks.len()).rev() {
        let end = ir.last_op(blocks[number]).and_then(|end| MachineOp::of(ir, end));
        is_cold[number] = end.is_some_and(|it| !it.has(Properties::RETURNS))
            && flow.successors(ir, number as u32).all(|next| is_cold[next as usize]);
    }
    is_cold
}

pub(super) fn lay_out(ir: &Ir, flow: &Flow) -> Layout {
    let (count, is_cold) = (flow.cfg.blocks().len() as u32, find_cold(ir, flow));
    let cold = (0..count).filter(|&it| is_cold[it as usize]).collect();
    let mut layout =
        Layout { hot: Vec::with_capacity(count as usize), cold, loop_tops: Vec::new() };
    // For each level a list of its blocks, and for each block the edges from above that it waits for.
    let (mut first, mut next_in_level) = (vec![None; count as usize], vec![None; count as usize]);
    for block in (0..count).rev() {
        next_in_level[block as usize] = first[flow.level(block) as usize].replace(block);
    }
    let forward_edges = |block| flow.cfg.predecessors(block).partition_point(|&from| from < block);
    let mut waiting: Vec<usize> = (0..count).map(forward_edges).collect();
    let (mut is_done, mut open_loops) = (is_cold.clone(), Vec::<(u32, usize, bool)>::new());
    loop {
        let level = open_loops.last().map_or(0, |&(header, ..)| header);
        let is_ready = |&it: &u32| {
            !is_done[it as usize] && waiting[it as usize] == 0 && flow.level(it) == level
        };
        let follower = layout.hot.last().and_then(|&last| flow.successors(ir, last).find(is_ready));
        let rest = &mut first[level as usize];
        while let Some(done) = rest.filter(|&it| is_done[it as usize]) {
            *rest = next_in_level[done as usize];
        }
        let Some(block) = follower.or(*rest) else {
            let Some((header, start, is_innermost)) = open_loops.pop() else { return layout };
            end_with_exit(ir, flow, header, &mut layout.hot[start..], &is_cold);
            layout.loop_tops.extend(is_innermost.then(|| layout.hot[start]));
            continue;
        };
        if flow.is_header(block) {
            open_loops.last_mut().into_iter().for_each(|outer| outer.2 = false);
            open_loops.push((block, layout.hot.len(), true));
        }
        layout.hot.push(block);
        is_done[block as usize] = true;
        flow.successors(ir, block)
            .filter(|&to| to > block)
            .for_each(|to| waiting[to as usize] -= 1);
    }
}

/// Moves the blocks after a loop's last test for its exit to its top, from where they fall into the header.
fn end_with_exit(ir: &Ir, flow: &Flow, header: u32, blocks: &mut [u32], is_cold: &[bool]) {
    let depth_of_loop = flow.loops.depth(header);
    let is_exit = |to: u32| {
        !is_cold[to as usize]
            && to != header
            && (flow.loops.depth(to) < depth_of_loop
                || (flow.is_header(to) && flow.level(to) != header))
    };
    let tests_for_exit = |&block: &u32| {
        flow.loops.innermost(block) == Some(header)
            && flow.successors(ir, block).count() == 2
            && flow.successors(ir, block).any(is_exit)
    };
    if let Some(last) = blocks.iter().rposition(tests_for_exit) {
        blocks.rotate_left(last + 1);
    }
}
