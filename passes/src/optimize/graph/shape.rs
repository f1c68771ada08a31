//! The loops of a function, and the blocks around them.

use ropt_dialects::cf;
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;

pub(super) struct Shape {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Shape {
    pub fn new(ir: &Ir, body: Region) -> Self {
        let cfg = Cfg::new(ir, body);
        let dominators = Dominators::new(&cfg);
        Self { loops: Loops::new(&cfg, &dominators), cfg, dominators }
    }

    pub fn block(&self, number: u32) -> Block {
        self.cfg.blocks()[number as usize]
    }

    pub fn numbers(&self) -> std::ops::Range<u32> {
        0..self.cfg.blocks().len() as u32
    }

    pub fn headers(&self) -> impl Iterator<Item = u32> {
        self.numbers().filter(|&it| self.loops.innermost(it) == Some(it))
    }

    /// The loops that a block is in, innermost first.
    pub fn around(&self, block: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.loops.innermost(block), |&it| self.loops.outer(it))
    }

    pub fn contains(&self, header: u32, block: u32) -> bool {
        self.around(block).find(|&it| it <= header) == Some(header)
    }

    /// The number of the block that defines a value.
    pub fn home(&self, ir: &Ir, value: Value) -> u32 {
        ir.defining_block(value).and_then(|block| self.cfg.number(block)).unwrap_or(0)
    }

    /// The sources of the edges into a loop from outside it, and of those from inside.
    pub fn entries_and_latches(&self, header: u32) -> (&[u32], &[u32]) {
        let sources = self.cfg.predecessors(header);
        sources.split_at(sources.partition_point(|&it| it < header))
    }

    /// The jump by which a loop is always entered.
    pub fn entrance(&self, ir: &Ir, header: u32) -> Option<cf::Br> {
        let (&[only], latches) = self.entries_and_latches(header) else { return None };
        let is_natural = latches.iter().all(|&it| self.dominators.dominates(header, it));
        ir.cast(ir.last_op(self.block(only)).filter(|_| is_natural)?)
    }

    /// Gives an [`entrance`](Self::entrance) to each loop that has one edge into it. Tells whether that
    /// added a block, which makes the shape stale.
    pub fn add_preheaders(&self, ir: &mut Ir) -> bool {
        let mut changed = false;
        for header in self.headers() {
            let (&[only], _) = self.entries_and_latches(header) else { continue };
            if ir.last_op(self.block(only)).is_some_and(|end| ir.is::<cf::CondBr>(end)) {
                split_edge(ir, self.block(only), self.block(header));
                changed = true;
            }
        }
        changed
    }
}

/// Puts a block on an edge, just before the edge's destination.
pub(super) fn split_edge(ir: &mut Ir, from: Block, to: Block) {
    let (Some(end), Some(region)) = (ir.last_op(from), ir.region_of(to)) else { return };
    ir.build_before(end);
    ir.update_edges(end, |ir, _, next, passed| {
        if *next == to {
            *next = ir.create_block(&[]);
            ir.move_block(*next, region, Some(to));
            ir.build_at(Cursor::End(*next), |ir| cf::Br::create(ir, to, passed));
            passed.clear();
        }
    });
}
