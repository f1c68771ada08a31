//! Which ops take stack memory, and which give it back.

use ropt_ir::prelude::*;

use super::require;
use crate::memref::layout::is_unranked;
use crate::memref::{Alloca, Cast, Reshape};

/// Whether an op needs stack memory: an alloca, or one that makes the fields of an unranked memref.
#[inline]
pub fn takes_stack(ir: &Ir, op: Op) -> bool {
    ir.is::<Alloca>(op)
        || (ir.results(op).iter().any(|&it| is_unranked(ir, it))
            && (ir.is::<Cast>(op)
                || ir.is::<Reshape>(op)
                || ir.def(op).interface::<CallLike>().is_some()))
}

/// Whether the allocas in an op end with each run of its region. Upstream frees nothing at the end of a
/// loop's body, and programs yield allocas from there.
pub fn frees_stack(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::ALLOCATION_SCOPE)
        && !ir.results(op).iter().any(|&it| ir.ty(it).is_memref(ir.cx()))
}

/// Whether an op in a block may take stack memory that lasts until control leaves the block.
pub(crate) fn may_take_stack(ir: &Ir, block: Block, is_suspect: &impl Fn(Op) -> bool) -> bool {
    ir.ops(block).any(|op| {
        let mut inner = ir.blocks_in(op);
        is_suspect(op)
            || (!frees_stack(ir, op)
                && inner.any(|it| ropt_ir::with_stack(|| may_take_stack(ir, it, is_suspect))))
    })
}

/// Declines to dissolve a loop if the stack memory that its body takes would then pile up.
pub(crate) fn require_bounded_stack(ir: &Ir, op: Op) -> Outcome {
    let is_site = |op| takes_stack(ir, op);
    let runs_once_per_scope = ir.parent(op).is_some_and(|parent| {
        frees_stack(ir, parent) && ir.single_block(ir.regions(parent)[0]).is_some()
    });
    let is_safe = runs_once_per_scope || !may_take_stack(ir, ir.only_block(op, 0), &is_site);
    require(is_safe, "its body takes stack memory")
}
