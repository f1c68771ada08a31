//! Checking that each value is defined where it is used.

use crate::analysis::{Cfg, Dominators};
use crate::builtin::Unregistered;
use crate::def::Traits;
use crate::{Block, Handle, Ir, Op, Region, Result, Value};

pub(super) fn check(ir: &Ir, root: Op) -> Result {
    Scopes { ir, levels: Vec::new(), defined: Vec::new(), level: 1 }.regions(root)
}

struct Scopes<'a> {
    ir: &'a Ir<'a>,
    /// By a value's index: the level at which it is visible, or 0.
    levels: Vec<u32>,
    /// The visible values, oldest first.
    defined: Vec<Value>,
    /// One more than the number of isolated ops around this point.
    level: u32,
}

impl Scopes<'_> {
    fn define(&mut self, values: &[Value]) {
        for &value in values {
            if self.levels.len() <= value.index() {
                self.levels.resize(2 * value.index() + 1, 0);
            }
            if std::mem::replace(&mut self.levels[value.index()], self.level) == 0 {
                self.defined.push(value);
            }
        }
    }

    fn define_all(&mut self, block: Block) {
        let ir = self.ir;
        self.define(ir.args(block));
        ir.ops(block).for_each(|op| self.define(ir.results(op)));
    }

    fn forget_after(&mut self, count: usize) {
        for value in self.defined.drain(count..) {
            self.levels[value.index()] = 0;
        }
    }

    fn regions(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let isolated = u32::from(ir.has(op, Traits::ISOLATED));
        self.level += isolated;
        for &region in ir.regions(op) {
            let outer = self.defined.len();
            if let Some(block) = ir.single_block(region) {
                if ir.has(op, Traits::GRAPH_REGIONS) || ir.is::<Unregistered>(op) {
                    self.define_all(block);
                }
                self.block(block)?;
            } else {
                self.blocks(region)?;
            }
            self.forget_after(outer);
        }
        self.level -= isolated;
        Ok(())
    }

    fn blocks(&mut self, region: Region) -> Result {
        let cfg = Cfg::new(self.ir, region);
        let dominators = Dominators::new(&cfg);
        let mut path: Vec<(u32, usize)> = Vec::new();
        for &number in dominators.preorder() {
            while let Some((_, visible)) =
                path.pop_if(|(open, _)| !dominators.dominates(*open, number))
            {
                self.forget_after(visible);
            }
            path.push((number, self.defined.len()));
            self.block(cfg.blocks()[number as usize])?;
        }
        // Every block dominates one that is never reached.
        let unreachable = cfg.unreachable(self.ir, region);
        if !unreachable.is_empty() {
            self.ir.blocks(region).for_each(|block| self.define_all(block));
        }
        unreachable.into_iter().try_for_each(|block| self.block(block))
    }

    fn block(&mut self, block: Block) -> Result {
        let ir = self.ir;
        self.define(ir.args(block));
        for op in ir.ops(block) {
            for (index, &operand) in ir.operands(op).iter().enumerate() {
                let problem = match self.levels.get(operand.index()).copied().unwrap_or(0) {
                    level if level == self.level => continue,
                    0 => "where its definition does not dominate it",
                    _ => "from outside an op that is isolated from above",
                };
                let error = ir.error(op, format!("uses operand #{index} {problem}"));
                return Err(error.note(ir.value_loc(operand), "it is defined here"));
            }
            if !ir.regions(op).is_empty() {
                crate::with_stack(|| self.regions(op))?;
            }
            self.define(ir.results(op));
        }
        Ok(())
    }
}
