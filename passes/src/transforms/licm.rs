//! Loop-invariant code motion, for loops that are ops.

use ropt_dialects::scf;
use ropt_ir::SideTable;
use ropt_ir::def::LoopLike;
use ropt_ir::prelude::*;

/// Moves each op that may be speculated out of all the loops in which its operands do not change.
pub struct HoistInvariants;

impl Pass for HoistInvariants {
    fn name(&self) -> &str {
        "loop-invariant-code-motion"
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        hoist_invariants(ir, root);
        Ok(())
    }
}

pub(crate) fn hoist_invariants(ir: &mut Ir, root: Op) {
    Hoister::default().enter(ir, root, 0);
}

#[derive(Default)]
struct Hoister {
    /// The ops around the current one, outermost first, each with whether it is a loop.
    around: Vec<(Op, bool)>,
    /// For each value that has been seen, how many ops are around it.
    depths: SideTable<Value, usize>,
}

impl Hoister {
    /// `floor` is the least depth that an op inside may move to.
    fn enter(&mut self, ir: &mut Ir, owner: Op, floor: usize) {
        let is_loop = ir.def(owner).interface::<LoopLike>().is_some();
        let is_open = (is_loop || ir.is::<scf::If>(owner)) && !ir.has(owner, Traits::ISOLATED);
        self.around.push((owner, is_loop));
        let depth = self.around.len();
        let floor = if is_open && depth > 1 { floor } else { depth };
        for index in 0..ir.regions(owner).len() {
            let mut next_block = ir.entry_block(ir.regions(owner)[index]);
            while let Some(block) = next_block {
                ir.args(block).iter().for_each(|&arg| _ = self.depths.insert(arg, depth));
                let mut next = ir.first_op(block);
                while let Some(op) = next {
                    next = ir.next_op(op);
                    let own = self.hoist(ir, op, floor).unwrap_or(depth);
                    ir.results(op).iter().for_each(|&result| _ = self.depths.insert(result, own));
                    if !ir.regions(op).is_empty() {
                        self.enter(ir, op, floor);
                    }
                }
                next_block = ir.next_block(block);
            }
        }
        self.around.pop();
    }

    /// Gives the op's new depth, if it moved.
    fn hoist(&self, ir: &mut Ir, op: Op, floor: usize) -> Option<usize> {
        if floor == self.around.len() || !ir.is_speculatable(op) {
            return None;
        }
        let deepest = |least: usize, &operand| Some(least.max(*self.depths.get(operand)?));
        let least = ir.operands(op).iter().try_fold(floor, deepest)?;
        let depth = (least..self.around.len()).find(|&depth| self.around[depth].1)?;
        ir.move_op(op, Cursor::Before(self.around[depth].0));
        Some(depth)
    }
}
