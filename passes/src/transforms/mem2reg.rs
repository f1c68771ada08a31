//! Stack memory that holds one value, as that value.

use hashbrown::HashMap;
use ropt_ir::def::StackCell;
use ropt_ir::prelude::*;

use super::cells::{Cells, can_carry, region_of};
use crate::analysis::alias::Access;

/// The most cells times blocks in a region, which bounds the block arguments that it can get.
const MAX_ARGUMENTS: usize = 1 << 20;

/// Replaces each [`StackCell`] that is only loaded and stored by the values that it holds.
pub struct PromoteCells;

impl Pass for PromoteCells {
    fn name(&self) -> &str {
        "mem2reg"
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        promote_cells(ir, root).map(drop)
    }
}

/// Tells whether there were any.
pub(crate) fn promote_cells(ir: &mut Ir, root: Op) -> Result<bool> {
    let (mut cells, mut promoted, mut room) = (Cells::default(), Vec::new(), HashMap::new());
    for op in ir.walk(root).filter(|&op| !ir.def(op).effects.is_empty()) {
        let Some((home, accesses)) = promotable(ir, op) else { continue };
        let left = room.entry(home).or_insert_with(|| room_for_cells(ir, home));
        if *left > 0 && !accesses.is_empty() {
            *left -= 1;
            cells.add(ir, home, &accesses, None);
            ir.ancestors(op).for_each(|around| cells.visit(around));
            promoted.push(op);
        }
    }
    if !promoted.is_empty() {
        cells.rewrite(ir, root)?;
    }
    promoted.iter().try_for_each(|&op| if ir.contains_op(op) { ir.erase(op) } else { Ok(()) })?;
    Ok(!promoted.is_empty())
}

fn room_for_cells(ir: &Ir, region: Region) -> usize {
    let mut ends = ir.blocks(region).filter_map(|block| ir.last_op(block));
    let passes_values = |end: Op| {
        let declared = ir.def(end).successors;
        ir.successors(end).is_empty()
            || (!ir.is::<ropt_ir::builtin::Unregistered>(end)
                && declared.iter().all(|it| it.operands.is_some()))
    };
    let is_graph = ir.region_owner(region).is_some_and(|op| ir.has(op, Traits::GRAPH_REGIONS));
    if ends.all(passes_values) && !is_graph { MAX_ARGUMENTS / ir.blocks(region).count() } else { 0 }
}

fn promotable(ir: &Ir, op: Op) -> Option<(Region, Vec<Access>)> {
    let ty = ir.def(op).interface::<StackCell>()?.0(ir, op)?;
    let (cell, home) = (ir.result(op), region_of(ir, op)?);
    let access = |user| {
        let it = Access::of(ir, user)
            .filter(|it| it.stored != Some(cell) && ir.ty(it.value(ir)) == ty)?;
        let inner = [user].into_iter().chain(ir.ancestors(user));
        let mut around =
            inner.take_while(|&op| region_of(ir, op) != Some(home)).filter_map(|op| ir.parent(op));
        let is_open = |op| {
            can_carry(ir, op) || (it.stored.is_none() && ir.has(op, Traits::RECURSIVE_EFFECTS))
        };
        around.all(is_open).then_some(it)
    };
    Some((home, ir.users(cell).map(access).collect::<Option<_>>()?))
}
