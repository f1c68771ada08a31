//! The reachable blocks of a region and the edges between them.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{Block, Ir, Region};

/// A region's reachable blocks, numbered in reverse postorder: a block comes after those that
/// dominate it. The other analyses speak of blocks by these numbers.
pub struct Cfg {
    blocks: Vec<Block>,
    numbers: HashMap<Block, u32>,
    predecessors: Vec<SmallVec<[u32; 4]>>,
}

impl Cfg {
    /// Follows the branches from the entry block. A block's first successor tends to come right after it.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut numbers = HashMap::with_capacity(ir.blocks(region).count());
        // Blocks are first numbered as they are found, and edges are noted in those numbers.
        let (mut finished, mut edges, mut path) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(entry) = ir.entry_block(region) {
            numbers.insert(entry, 0);
            path.push((entry, 0, ir.block_successors(entry).iter()));
        }
        while let Some((block, found, successors)) = path.last_mut() {
            let Some(&next) = successors.next_back() else {
                finished.push((*block, *found));
                path.pop();
                continue;
            };
            let count = numbers.len() as u32;
            let target = *numbers.entry(next).or_insert(count);
            edges.push((*found, target));
            if target == count {
                path.push((next, target, ir.block_successors(next).iter()));
            }
        }
        let mut renumbered = vec![0; finished.len()];
        (0..)
            .zip(finished.iter().rev())
            .for_each(|(number, it)| renumbered[it.1 as usize] = number);
        numbers.values_mut().for_each(|it| *it = renumbered[*it as usize]);
        let mut predecessors = vec![SmallVec::<[u32; 4]>::new(); finished.len()];
        for (from, to) in edges {
            predecessors[renumbered[to as usize] as usize].push(renumbered[from as usize]);
        }
        predecessors.iter_mut().for_each(|it| it.sort_unstable());
        let blocks = finished.into_iter().rev().map(|it| it.0).collect();
        Self { blocks, numbers, predecessors }
    }

    /// The reachable blocks, in order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The number of a block, unless it is unreachable.
    #[inline]
    pub fn number(&self, block: Block) -> Option<u32> {
        self.numbers.get(&block).copied()
    }

    /// The source of each edge into a block, in ascending order.
    pub fn predecessors(&self, block: u32) -> &[u32] {
        &self.predecessors[block as usize]
    }

    /// The region's other blocks.
    pub fn unreachable(&self, ir: &Ir, region: Region) -> Vec<Block> {
        ir.blocks(region).filter(|block| !self.numbers.contains_key(block)).collect()
    }
}
