//! Tidying a region's blocks: erasing those that cannot be reached, going past those that only jump,
//! and joining those that always follow each other.

use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use super::block_args::Arguments;

/// How often the steps are repeated, since each can make work for the others.
const MAX_ROUNDS: usize = 4;

/// The regions of an op that have more than one block.
#[inline]
pub(super) fn branching_regions(ir: &Ir, op: Op) -> impl Iterator<Item = Region> {
    ir.regions(op).iter().copied().filter(|&it| ir.entry_block(it) != ir.last_block(it))
}

/// Tidies the blocks in `root`, and tells whether anything changed. Without `is_thorough`, it only
/// erases those that cannot be reached.
pub(crate) fn simplify(ir: &mut Ir, root: Op, is_thorough: bool) -> Result<bool> {
    let ops = [root].into_iter().chain(ir.walk(root));
    let regions: Vec<Region> = ops.flat_map(|op| branching_regions(ir, op)).collect();
    simplify_regions(ir, &regions, is_thorough)
}

/// The same for some regions, of which outer ones come first.
pub(super) fn simplify_regions(ir: &mut Ir, regions: &[Region], is_thorough: bool) -> Result<bool> {
    let (mut changed, mut arguments) = (false, Arguments::default());
    for &region in regions.iter().rev() {
        for _ in 0..MAX_ROUNDS {
            let has_skipped = is_thorough && skip_jumps(ir, region);
            let cfg = Cfg::new(ir, region);
            let unreachable = cfg.unreachable(ir, region);
            ir.erase_blocks(&unreachable)?;
            changed |= has_skipped || !unreachable.is_empty();
            if !is_thorough {
                break;
            }
            for &block in cfg.blocks() {
                while ir.contains_block(block) && join_successor(ir, block)? {
                    changed = true;
                }
            }
            let left: Vec<Block> =
                cfg.blocks().iter().copied().filter(|&it| ir.contains_block(it)).collect();
            if !arguments.simplify(ir, region, &left)? {
                break;
            }
            changed = true;
        }
    }
    Ok(changed)
}

/// Where a block leads and what it passes, if it ends in a plain jump.
fn jump_of<'a>(ir: &'a Ir, block: Block) -> Option<(Op, Block, &'a [Value])> {
    let is_jump = |&op: &Op| ir.has(op, Traits::NO_EFFECTS) && ir.successors(op).len() == 1;
    let jump = ir.terminator(block).filter(is_jump)?;
    let (next, passed) = ir.edges(jump).next()?;
    (next != block && passed.len() == ir.args(next).len() && ir.is_unused(jump))
        .then_some((jump, next, passed))
}

/// Whether an op says what it passes to each successor, and so can pass something else.
pub(super) fn forwards_operands(ir: &Ir, branch: Op) -> bool {
    ir.def(branch).successors.iter().all(|it| it.operands.is_some())
}

/// Leads each edge into a block that only jumps to where that goes.
fn skip_jumps(ir: &mut Ir, region: Region) -> bool {
    let only_jumps = |ir: &Ir, block: Block| {
        let jump = jump_of(ir, block).map(|it| it.0).filter(|&it| ir.first_op(block) == Some(it));
        let is_private = |&arg: &Value| ir.users(arg).all(|user| Some(user) == jump);
        jump.is_some() && ir.args(block).iter().all(is_private)
    };
    let (blocks, mut changed) = (ir.blocks(region).collect::<Vec<_>>(), false);
    for &block in blocks.iter().rev() {
        let Some(branch) = ir.last_op(block).filter(|&it| forwards_operands(ir, it)) else {
            continue;
        };
        if !ir.successors(branch).iter().any(|&it| it != block && only_jumps(ir, it)) {
            continue;
        }
        ir.update_edges(branch, |ir, _, target, values| {
            let Some((_, next, passed)) = jump_of(ir, *target).filter(|_| only_jumps(ir, *target))
            else {
                return;
            };
            let resolve = |&value: &Value| match ir.origin(value) {
                Origin::Argument(owner, index) if owner == *target => values[index as usize],
                _ => value,
            };
            (*values, *target) = (passed.iter().map(resolve).collect(), next);
        });
        changed = true;
    }
    changed
}

/// Moves the ops of the only successor into a block, if nothing else leads there.
fn join_successor(ir: &mut Ir, block: Block) -> Result<bool> {
    let Some((jump, next, passed)) =
        jump_of(ir, block).filter(|it| ir.predecessor_count(it.1) == 1)
    else {
        return Ok(false);
    };
    let passed = Values::from_slice(passed);
    ir.erase(jump)?;
    ir.inline_block(next, Cursor::End(block), &passed).map(|()| true)
}
