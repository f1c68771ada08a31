//! When the ops of a region are worth dividing among threads, and into how many parts.

use crate::{Ir, Region};

/// The least number of ops that is worth a second thread.
const LARGE_IR: usize = 8192;
/// The least that are worth it in one op, once the threads run.
const LARGE_OP: usize = 2048;
/// A region with fewer ops directly in it is not looked at more closely.
const LONG_REGION: usize = 32;
/// Ops differ in size, so threads end together only if each takes many parts.
const PARTS_PER_THREAD: usize = 12;

/// What to do with a region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Split {
    /// Divide its ops.
    Here,
    /// Ask again for the regions in it.
    Deeper,
    /// Keep all of it on one thread.
    Never,
}

impl Split {
    /// Whether to ask about any region of this IR.
    pub(crate) fn is_possible(ir: &Ir) -> bool {
        ir.op_count() >= LARGE_IR && rayon::current_num_threads() > 1
    }

    pub(crate) fn of(ir: &Ir, region: Region) -> Self {
        let mut ops = ir.blocks(region).flat_map(|block| ir.ops(block));
        match ir.region_owner(region) {
            Some(owner) if owner == ir.root() => Self::Here,
            _ if ops.nth(LONG_REGION).is_none() => Self::Deeper,
            Some(owner) if ir.walk(owner).nth(LARGE_OP).is_some() => Self::Here,
            _ => Self::Never,
        }
    }

    /// How many of these items a part should have.
    pub(crate) fn part_size(items: usize) -> usize {
        items.div_ceil(PARTS_PER_THREAD * rayon::current_num_threads()).max(1)
    }
}
