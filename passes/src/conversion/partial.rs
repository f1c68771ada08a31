//! One lowering as a pass of its own.

use ropt_ir::def::Blocks;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

/// Applies some patterns wherever they match, and leaves all types and all other ops alone. Passes
/// such as `convert-scf-to-cf` are made of it.
pub struct PartialConversion {
    name: &'static str,
    patterns: PatternSet,
    makes_blocks: bool,
}

impl PartialConversion {
    /// The pass of that name, for these [`rules!`].
    pub fn new(name: &'static str, patterns: &[&'static [Pattern]]) -> Self {
        Self { name, patterns: PatternSet::new(patterns.iter().copied()), makes_blocks: false }
    }

    /// For patterns that make branches. Ops then stay where their region may have only one block.
    pub fn making_blocks(self) -> Self {
        Self { makes_blocks: true, ..self }
    }

    /// The op around it was visited first, so that one stays.
    fn legality(&self, ir: &Ir, op: Op) -> Legality {
        let is_cramped =
            |parent| ir.def(parent).regions.iter().any(|it| !matches!(it.blocks, Blocks::Any));
        if self.makes_blocks && ir.parent(op).is_some_and(is_cramped) {
            Legality::Legal
        } else {
            Legality::Optional
        }
    }
}

impl Pass for PartialConversion {
    fn name(&self) -> &str {
        self.name
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let conversion = Conversion {
            verb: "converted",
            legality: &|ir, _, op| self.legality(ir, op),
            patterns: &self.patterns,
            converter: None,
            order: Order::ProducersFirst,
            full: false,
        };
        conversion.run(ir, env, root)
    }
}
