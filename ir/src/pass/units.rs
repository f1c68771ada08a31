//! Dividing a module into units: small modules that each hold one or a few of its top-level ops.

use super::threads::map_in_order;
use crate::def::{FunctionLike, Traits};
use crate::storage::Sizes;
use crate::{Ir, Mapping, Op};

/// Small functions share a unit until it has this many ops.
const OPS_PER_UNIT: usize = 400;

/// A function with this many ops and a third of its module is not copied: the rest of the module is.
pub(super) const OPS_NOT_COPIED: usize = 8192;

/// Top-level ops that follow each other.
pub(super) struct Run {
    ops: Vec<Op>,
    /// How many ops there are in all.
    pub(super) size: usize,
}

/// A module's top-level ops, a run for each unit.
pub(super) struct Units(pub(super) Vec<Run>);

impl Run {
    /// Copies it into a unit. `room` is given its sizes, and tells how much to make room for.
    pub(super) fn copy<'c>(&self, module: &Ir<'c>, room: impl Fn(Sizes) -> Sizes) -> Ir<'c> {
        let mut unit = Ir::unit(module.cx());
        unit.make_room(room(Sizes::of(module, &self.ops)));
        unit.import_all(module, self.ops.iter().copied());
        unit
    }
}

impl Units {
    /// `None` if values flow between the top-level ops, or they are not all symbols or isolated.
    pub(super) fn split(module: &Ir) -> Option<Self> {
        let mut runs = Vec::<Run>::new();
        for op in module.ops(module.body()) {
            if !module.has(op, Traits::SYMBOL.with(Traits::ISOLATED))
                || !module.results(op).is_empty()
            {
                return None;
            }
            let size = 1 + module.walk(op).count();
            match runs.last_mut().filter(|run| run.size + size <= OPS_PER_UNIT) {
                Some(run) => {
                    run.ops.push(op);
                    run.size += size;
                }
                None => runs.push(Run { ops: vec![op], size }),
            }
        }
        Some(Self(runs))
    }

    /// Copies all of them now, so that the module's memory is free for the passes.
    pub(super) fn copy_all<'c>(&self, module: &Ir<'c>, parallel: bool) -> Vec<Ir<'c>> {
        let runs = self.0.iter().collect();
        map_in_order(runs, parallel, |run| run.size, |run| run.copy(module, |sizes| sizes))
    }

    /// If one run is most of a large module, gives all units, and that one has the module's own arenas.
    /// What is left in `module` are its symbols, without the ops in functions.
    pub(super) fn take_giant<'c>(
        &mut self,
        module: &mut Ir<'c>,
        parallel: bool,
    ) -> Option<Vec<Ir<'c>>> {
        let (at, giant) = self.0.iter().enumerate().max_by_key(|(_, run)| run.size)?;
        if giant.size < OPS_NOT_COPIED || 3 * giant.size < module.op_count() {
            return None;
        }
        let giant = self.0.remove(at);
        let mut own = std::mem::replace(module, Ir::new(module.cx()));
        for op in own.ops(own.body()) {
            if own.def(op).interface::<FunctionLike>().is_some() || op == giant.ops[0] {
                declare(module, &own, op);
            } else {
                module.import(&own, op, &mut Mapping::default());
            }
        }
        let mut units = self.copy_all(&own, parallel);
        self.0.iter().flat_map(|run| &run.ops).for_each(|&op| own.destroy(op));
        units.insert(at, own);
        Some(units)
    }
}

/// Copies an op, with an empty block in each region that has any.
fn declare(to: &mut Ir, from: &Ir, op: Op) {
    to.set_cursor_loc(from.loc(op));
    let mut new = from.describe(op);
    for &original in from.regions(op) {
        let region = to.create_region();
        from.entry_block(original).inspect(|_| _ = to.append_block(region, &[]));
        new.regions.push(region);
    }
    to.create(&new);
}
