//! Block arguments that are always one value, or that nothing needs.

use ropt_ir::SideTable;
use ropt_ir::prelude::*;

use super::blocks::forwards_operands;

/// An edge into a block that has arguments.
#[derive(Clone, Copy)]
struct Edge {
    /// The position of that block in reverse postorder.
    target: u32,
    branch: Op,
    /// The operand that becomes the first argument; `None` if the branch does not say.
    start: Option<usize>,
}

/// Tables that the regions of one IR share, since their size follows the whole IR.
#[derive(Default)]
pub(super) struct Arguments {
    positions: SideTable<Block, u32>,
    /// The run in which a value was last found to be needed.
    needed: SideTable<Value, u32>,
    run: u32,
    edges: Vec<Edge>,
}

impl Arguments {
    /// Drops such arguments, and tells whether there were any. `blocks` are all of the region's, in
    /// reverse postorder.
    pub(super) fn simplify(
        &mut self,
        ir: &mut Ir,
        region: Region,
        blocks: &[Block],
    ) -> Result<bool> {
        self.collect_edges(ir, blocks);
        if self.edges.is_empty() {
            return Ok(false);
        }
        for edges in self.edges.chunk_by(|a, b| a.target == b.target) {
            replace_uniform(ir, blocks[edges[0].target as usize], edges);
        }
        self.mark_needed(ir, region, blocks);
        self.erase_needless(ir, blocks)
    }

    fn collect_edges(&mut self, ir: &Ir, blocks: &[Block]) {
        self.edges.clear();
        (0..).zip(blocks).for_each(|(position, &block)| _ = self.positions.insert(block, position));
        for branch in blocks.iter().filter_map(|&block| ir.last_op(block)) {
            for (&target, passed) in ir.successors(branch).iter().zip(ir.successor_ranges(branch)) {
                let is_known =
                    forwards_operands(ir, branch) && passed.len() == ir.args(target).len();
                let edge = Edge {
                    target: self.positions[target],
                    branch,
                    start: is_known.then_some(passed.start),
                };
                self.edges.extend((!ir.args(target).is_empty()).then_some(edge));
            }
        }
        self.edges.sort_by_key(|edge| edge.target);
    }

    fn edges_into(&self, block: Block) -> impl Iterator<Item = &Edge> {
        let target = self.positions[block];
        let first = self.edges.partition_point(|edge| edge.target < target);
        self.edges[first..].iter().take_while(move |edge| edge.target == target)
    }

    /// What an op with effects or a branch's decision uses is needed, and all that it comes from.
    fn mark_needed(&mut self, ir: &Ir, region: Region, blocks: &[Block]) {
        let mut pending: Vec<Value> = ir.args(blocks[0]).to_vec();
        let need_operands = |pending: &mut Vec<Value>, op: Op| {
            pending.extend(ir.operands(op));
            if !ir.regions(op).is_empty() {
                pending.extend(ir.walk(op).flat_map(|inner| ir.operands(inner)));
            }
        };
        for edge in self.edges.iter().filter(|edge| edge.start.is_none()) {
            pending.extend(ir.args(blocks[edge.target as usize]));
        }
        for op in blocks.iter().flat_map(|&block| ir.ops(block)) {
            if !ir.successors(op).is_empty()
                && ir.regions(op).is_empty()
                && forwards_operands(ir, op)
            {
                let mut next = 0;
                for passed in ir.successor_ranges(op).filter(|it| !it.is_empty()) {
                    pending.extend(ir.operands(op).get(next..passed.start).unwrap_or(&[]));
                    next = next.max(passed.end);
                }
                pending.extend(&ir.operands(op)[next..]);
            } else if is_root(ir, op) {
                need_operands(&mut pending, op);
            }
        }
        self.run += 1;
        while let Some(value) = pending.pop() {
            let is_own =
                || ir.defining_block(value).and_then(|it| ir.region_of(it)) == Some(region);
            if self.is_needed(value) || !is_own() {
                continue;
            }
            self.needed.insert(value, self.run);
            match ir.origin(value) {
                Origin::Result(op, _) => {
                    ir.results(op).iter().for_each(|&it| _ = self.needed.insert(it, self.run));
                    need_operands(&mut pending, op);
                }
                Origin::Argument(block, index) => {
                    let passed =
                        |edge: &Edge| Some(ir.operand(edge.branch, edge.start? + index as usize));
                    pending.extend(self.edges_into(block).filter_map(passed));
                }
            }
        }
    }

    #[inline]
    fn is_needed(&self, value: Value) -> bool {
        self.needed.get(value) == Some(&self.run)
    }

    fn erase_needless(&self, ir: &mut Ir, blocks: &[Block]) -> Result<bool> {
        let has_needless =
            |ir: &Ir, block: Block| !ir.args(block).iter().all(|&it| self.is_needed(it));
        if !blocks.iter().any(|&block| has_needless(ir, block)) {
            return Ok(false);
        }
        for &block in blocks {
            let leads_there = |&op: &Op| ir.successors(op).iter().any(|&it| has_needless(ir, it));
            let Some(branch) = ir.last_op(block).filter(leads_there) else { continue };
            ir.update_edges(branch, |ir, _, target, values| {
                let mut args = ir.args(*target).iter();
                values.retain(|_| args.next().is_none_or(|&it| self.is_needed(it)));
            });
        }
        for &block in blocks.iter().rev() {
            let mut next = ir.last_op(block);
            while let Some(op) = next {
                next = ir.previous_op(op);
                if ir.is_unused(op) && !is_root(ir, op) {
                    ir.erase(op)?;
                }
            }
            if has_needless(ir, block) {
                let doomed: Vec<bool> =
                    ir.args(block).iter().map(|&it| !self.is_needed(it)).collect();
                ir.erase_args(block, |index| doomed[index])?;
            }
        }
        Ok(true)
    }
}

#[inline]
fn is_root(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::TERMINATOR.with(Traits::SYMBOL)) || ir.may_write(op)
}

/// Replaces each argument that is passed nothing but one value and itself.
fn replace_uniform(ir: &mut Ir, block: Block, edges: &[Edge]) {
    for index in 0..ir.args(block).len() {
        let arg = ir.args(block)[index];
        let passed = edges.iter().map(|edge| Some(ir.operand(edge.branch, edge.start? + index)));
        let mut others = passed.filter(|&it| it != Some(arg));
        if let Some(Some(first)) = others.next()
            && others.all(|it| it == Some(first))
        {
            ir.replace_all_uses(arg, first);
        }
    }
}
