//! The reachable blocks of a region and the edges between them.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{Block, Ir, Region};

/// A region's reachable blocks, numbered in reverse postorder: a block comes after those that
/// dominate it. The other analyses speak of blocks by these numbers.
pub struct Cfg {
    blocks: Vec<Block>,
    numbers: HashMap<Block, u32>,
    /// The sources of the edges into each block, one list after another.
    sources: Vec<u32>,
    /// Where each of those lists starts, and where the last ends.
    starts: Vec<u32>,
    /// Whether every block of the region was reached.
    is_whole: bool,
}

impl Cfg {
    /// Follows the branches from the entry block. A block's first successor tends to come right after it.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let count = ir.blocks(region).count();
        let (mut numbers, mut blocks) = (HashMap::with_capacity(count), Vec::with_capacity(count));
        let mut path = SmallVec::<[_; 16]>::new();
        if let Some(entry) = ir.entry_block(region) {
            numbers.insert(entry, 0);
            path.push((entry, ir.block_successors(entry).iter()));
        }
        while let Some((block, successors)) = path.last_mut() {
            match successors.next_back() {
                Some(&next) if !numbers.contains_key(&next) => {
                    numbers.insert(next, 0);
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
        let (mut starts, mut total) = (vec![0; blocks.len() + 1], 0);
        (0..)
            .zip(&blocks)
            .for_each(|(number, it)| numbers.get_mut(it).into_iter().for_each(|it| *it = number));
        let mut edges = SmallVec::<[(u32, u32); 32]>::new();
        for (from, &block) in (0..).zip(&blocks) {
            for to in ir.block_successors(block).iter().map(|it| numbers[it]) {
                edges.push((from, to));
                starts[to as usize] += 1;
            }
        }
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut sources = vec![0; edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[to as usize] -= 1;
            sources[starts[to as usize] as usize] = from;
        }
        Self { is_whole: blocks.len() == count, blocks, numbers, sources, starts }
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
        &self.sources
            [self.starts[block as usize] as usize..self.starts[block as usize + 1] as usize]
    }

    /// The other blocks that the region had.
    pub fn unreachable(&self, ir: &Ir, region: Region) -> Vec<Block> {
        let blocks = ir.blocks(region).take_while(|_| !self.is_whole);
        blocks.filter(|block| !self.numbers.contains_key(block)).collect()
    }
}
