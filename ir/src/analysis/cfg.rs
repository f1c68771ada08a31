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
        let (mut blocks, mut numbers, mut path) = (Vec::new(), HashMap::new(), Vec::new());
        if let Some(entry) = ir.entry_block(region) {
            numbers.insert(entry, 0);
            path.push((entry, ir.block_successors(entry).iter()));
        }
        while let Some((block, successors)) = path.last_mut() {
            match successors.next_back() {
                Some(&next) if numbers.try_insert(next, 0).is_ok() => {
                    path.push((next, ir.block_successors(next).iter()));
                }
                Some(_) => {}
                None => {
                    blocks.push(*block);
                    path.pop();
                }
            }
        }
        blocks.reverse();
        numbers.extend(blocks.iter().copied().zip(0..));
        let mut predecessors = vec![SmallVec::new(); blocks.len()];
        for (number, &block) in (0..).zip(&blocks) {
            for successor in ir.block_successors(block) {
                predecessors[numbers[successor] as usize].push(number);
            }
        }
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
