//! Which blocks every path to a block goes through.

use super::Cfg;

/// The dominator tree of a [`Cfg`], by the method of Cooper, Harvey and Kennedy.
pub struct Dominators {
    parents: Vec<u32>,
    /// Each block's position in `preorder`, and the size of its subtree.
    subtrees: Vec<(u32, u32)>,
    preorder: Vec<u32>,
}

impl Dominators {
    /// Computes the tree.
    pub fn new(cfg: &Cfg) -> Self {
        const UNKNOWN: u32 = u32::MAX;
        let count = cfg.blocks().len();
        let mut parents: Vec<u32> =
            (0..count).map(|at| if at == 0 { 0 } else { UNKNOWN }).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in 1..count {
                // From last to first, a chain of blocks that all branch here is climbed only once.
                let sources = cfg.predecessors(block as u32).iter().rev().copied();
                let known = sources.filter(|&it| parents[it as usize] != UNKNOWN);
                let parent = known.reduce(|a, b| meet(&parents, a, b)).unwrap_or(UNKNOWN);
                changed |= std::mem::replace(&mut parents[block], parent) != parent;
            }
        }
        let mut subtrees = vec![(0, 1); count];
        for block in (1..count).rev() {
            subtrees[parents[block] as usize].1 += subtrees[block].1;
        }
        let (mut next_child, mut preorder) = (vec![1; count], vec![0; count]);
        for block in 1..count {
            let start = next_child[parents[block] as usize];
            next_child[parents[block] as usize] += subtrees[block].1;
            (subtrees[block].0, next_child[block]) = (start, start + 1);
            preorder[start as usize] = block as u32;
        }
        Self { parents, subtrees, preorder }
    }

    /// The nearest other block that dominates this one; `None` for the entry.
    pub fn parent(&self, block: u32) -> Option<u32> {
        (block != 0).then(|| self.parents[block as usize])
    }

    /// Whether every path to `block` goes through `dominator`, which may be the same.
    #[inline]
    pub fn dominates(&self, dominator: u32, block: u32) -> bool {
        let (start, size) = self.subtrees[dominator as usize];
        (start..start + size).contains(&self.subtrees[block as usize].0)
    }

    /// The nearest block that dominates both.
    pub fn common(&self, a: u32, b: u32) -> u32 {
        meet(&self.parents, a, b)
    }

    /// All blocks, each followed by those that it dominates.
    pub fn preorder(&self) -> &[u32] {
        &self.preorder
    }
}

fn meet(parents: &[u32], mut a: u32, mut b: u32) -> u32 {
    while a != b {
        if a > b { a = parents[a as usize] } else { b = parents[b as usize] }
    }
    a
}
