//! The `optimize` stage, and the optimizations that end `legalize`. `docs/optimizer.md` describes both.

mod costs;
mod counting;
mod graph;
mod nest;
mod rules;
mod unroll;

use std::sync::OnceLock;

use ropt_ir::prelude::*;

pub use self::costs::{Costs, Indexing};
pub(crate) use self::graph::tidy;
pub use self::rules::RULES;
use crate::codegen::Machine;
use crate::conversion::{PartialConversion, affine, index, scf};
use crate::transforms::{
    CanonicalRules, Inline, forward_memory, hoist_invariants, merge_equal_ops, promote_cells,
};

/// `--optimize`.
pub const PASS: PassDef =
    PassDef::new("optimize", "Inlines, cleans up, and reshapes loops for the target", |_| {
        Ok(Box::new(Optimize::default()))
    });

/// The `optimize` stage. Constants stay where they are, since `materialize` places them. Loops are reshaped
/// only for a target with pointers of 64 bits.
pub struct Optimize {
    rules: CanonicalRules,
    /// Leaves one kind each of counted loop, load, store and integer arithmetic.
    unify: OnceLock<PartialConversion>,
}

impl Default for Optimize {
    fn default() -> Self {
        Self { rules: CanonicalRules::with(RULES), unify: OnceLock::new() }
    }
}

impl Pass for Optimize {
    fn name(&self) -> &str {
        "optimize"
    }

    fn prelude(&self) -> Option<&dyn Pass> {
        Some(&Inline { anywhere: 24, where_it_pays: 120 })
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let machine = env.setting::<Machine>();
        if machine.is_some() {
            let unify = || {
                PartialConversion::new(
                    "optimize",
                    &[affine::PATTERNS, index::TO_ARITH, scf::TO_SEQUENTIAL],
                )
            };
            ir.sharing_constants(|ir| self.unify.get_or_init(unify).run(ir, env, root))?;
            unroll::unroll_short_loops(ir, root)?;
        }
        promote_cells(ir, root)?;
        self.rules.apply(ir, env, root)?;
        hoist_invariants(ir, root);
        let machine = machine.filter(|it| it.target.layout().pointer_bits == 64);
        if machine.is_some() && counting::expose_counters(ir, root)? {
            self.rules.apply(ir, env, root)?;
            hoist_invariants(ir, root);
        }
        merge_equal_ops(ir, root)?;
        forward_memory(ir, root)?;
        if let Some(machine) = machine
            && nest::rewrite_nests(
                ir,
                env,
                root,
                machine.target.costs(machine.cpu),
                machine.explain,
            )?
        {
            hoist_invariants(ir, root);
        }
        Ok(())
    }
}
