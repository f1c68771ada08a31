//! The natural loops of a region.

use super::{Cfg, Dominators};

/// The loops of a [`Cfg`], each named by its header. A cycle with two entries is no loop here.
pub struct Loops {
    innermost: Vec<Option<u32>>,
    /// For a header, the loop around its own.
    outer: Vec<Option<u32>>,
    depths: Vec<u32>,
}

impl Loops {
    /// Finds the loops.
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let count = cfg.blocks().len();
        let (mut innermost, mut outer) = (vec![None; count], vec![None::<u32>; count]);
        let mut pending = Vec::new();
        for header in (0..count as u32).rev() {
            pending.extend(
                cfg.predecessors(header).iter().filter(|&&it| dominators.dominates(header, it)),
            );
            if !pending.is_empty() {
                innermost[header as usize] = Some(header);
            }
            while let Some(block) = pending.pop() {
                let nest =
                    std::iter::successors(innermost[block as usize], |&it| outer[it as usize]);
                match nest.last() {
                    Some(top) if top == header => {}
                    Some(top) => {
                        outer[top as usize] = Some(header);
                        pending.extend(cfg.predecessors(top));
                    }
                    None => {
                        innermost[block as usize] = Some(header);
                        pending.extend(cfg.predecessors(block));
                    }
                }
            }
        }
        let mut depths = vec![0; count];
        for block in 0..count {
            depths[block] = match innermost[block] {
                Some(header) if header as usize == block => {
                    1 + outer[block].map_or(0, |it| depths[it as usize])
                }
                header => header.map_or(0, |it| depths[it as usize]),
            };
        }
        Self { innermost, outer, depths }
    }

    /// The innermost loop that a block is in.
    pub fn innermost(&self, block: u32) -> Option<u32> {
        self.innermost[block as usize]
    }

    /// The loop around a loop.
    pub fn outer(&self, header: u32) -> Option<u32> {
        self.outer[header as usize]
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: u32) -> u32 {
        self.depths[block as usize]
    }
}
