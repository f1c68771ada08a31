//! Making room ahead. An arena that grows as it is filled is copied, and leaves its old memory behind.

use super::{Ir, Op};

/// How much there is, or will be, of each part of some IR.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sizes {
    pub(crate) ops: usize,
    pub(crate) operands: usize,
    pub(crate) values: usize,
    pub(crate) attrs: usize,
    pub(crate) blocks: usize,
    pub(crate) regions: usize,
}

impl Sizes {
    /// Those of some ops and all that is in them.
    pub(crate) fn of(ir: &Ir, ops: &[Op]) -> Self {
        let mut sizes = Self::default();
        for &op in ops {
            sizes.count(ir, op);
            ir.walk(op).for_each(|inner| sizes.count(ir, inner));
        }
        sizes
    }

    #[inline]
    fn count(&mut self, ir: &Ir, op: Op) {
        self.ops += 1;
        self.operands += ir.operands(op).len();
        self.values += ir.results(op).len();
        self.attrs += ir.attr_slots(op).len();
        for &region in ir.regions(op) {
            self.regions += 1;
            for block in ir.blocks(region) {
                self.blocks += 1;
                self.values += ir.args(block).len();
            }
        }
    }
}

impl std::ops::Add for Sizes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            ops: self.ops + other.ops,
            operands: self.operands + other.operands,
            values: self.values + other.values,
            attrs: self.attrs + other.attrs,
            blocks: self.blocks + other.blocks,
            regions: self.regions + other.regions,
        }
    }
}

impl Ir<'_> {
    /// Makes room for about this many more ops and operands, which saves copying the arenas as they grow.
    pub fn reserve(&mut self, ops: usize, operands: usize) {
        self.make_room(Sizes { ops, operands, values: ops, attrs: ops, ..Sizes::default() });
    }

    /// Makes room for this much more, and a little to spare.
    pub(crate) fn make_room(&mut self, sizes: Sizes) {
        let ample = |size: usize| size + size / 16;
        self.ops.reserve(ample(sizes.ops));
        self.operands.items.reserve(ample(sizes.operands));
        self.use_links.reserve(ample(sizes.operands));
        self.values.reserve(ample(sizes.values));
        self.attrs.items.reserve(ample(sizes.attrs));
        self.blocks.reserve(ample(sizes.blocks));
        self.runs.reserve(ample(sizes.blocks));
        self.regions.reserve(ample(sizes.regions));
        self.op_regions.items.reserve(ample(sizes.regions));
        // Each region has its op, and each block after the first has a branch before it.
        self.rare.items.reserve(ample(sizes.blocks));
        self.successors.items.reserve(2 * sizes.blocks.saturating_sub(sizes.regions));
    }
}
