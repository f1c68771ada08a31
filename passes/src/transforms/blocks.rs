//! Erasing blocks that cannot be reached, and joining those that always follow each other.

use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

/// The regions in `root`, its own included, that have more than one block. Inner ones come first.
fn branching_regions(ir: &Ir, root: Op) -> Vec<Region> {
    let regions = [root].into_iter().chain(ir.walk(root)).flat_map(|op| ir.regions(op));
    let mut regions: Vec<Region> =
        regions.copied().filter(|&it| ir.entry_block(it) != ir.last_block(it)).collect();
    regions.reverse();
    regions
}

/// Tidies the blocks in `root`, and tells whether anything changed.
pub(super) fn simplify(ir: &mut Ir, root: Op, join: bool) -> Result<bool> {
    let mut changed = false;
    for region in branching_regions(ir, root) {
        let cfg = Cfg::new(ir, region);
        let unreachable = cfg.unreachable(ir, region);
        changed |= !unreachable.is_empty();
        ir.erase_blocks(&unreachable)?;
        for &block in cfg.blocks().iter().filter(|_| join) {
            while ir.contains_block(block) && join_successor(ir, block)? {
                changed = true;
            }
        }
    }
    Ok(changed)
}

/// Moves the ops of the only successor into a block, if nothing else leads there.
fn join_successor(ir: &mut Ir, block: Block) -> Result<bool> {
    let Some(jump) = ir.terminator(block).filter(|&op| ir.has(op, Traits::NO_EFFECTS)) else {
        return Ok(false);
    };
    let Some((next, passed)) = ir.edges(jump).next().filter(|_| ir.successors(jump).len() == 1)
    else {
        return Ok(false);
    };
    if next == block
        || ir.predecessor_count(next) != 1
        || passed.len() != ir.args(next).len()
        || !ir.is_unused(jump)
    {
        return Ok(false);
    }
    let passed = Values::from_slice(passed);
    ir.erase(jump)?;
    ir.inline_block(next, Cursor::End(block), &passed).map(|()| true)
}
