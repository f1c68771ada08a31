//! One lowering as a pass of its own.

use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

/// Applies some patterns wherever they match, and leaves all types and all other ops alone. Passes
/// such as `convert-scf-to-cf` are made of it.
pub struct PartialConversion {
    name: &'static str,
    patterns: PatternSet,
}

impl PartialConversion {
    /// The pass of that name, for these [`rules!`].
    pub fn new(name: &'static str, patterns: &[&'static [Pattern]]) -> Self {
        Self { name, patterns: PatternSet::new(patterns.iter().copied()) }
    }
}

impl Pass for PartialConversion {
    fn name(&self) -> &str {
        self.name
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let conversion = Conversion {
            verb: "converted",
            legality: &|_, _, _| Legality::Optional,
            patterns: &self.patterns,
            converter: None,
            order: Order::ProducersFirst,
            full: false,
        };
        conversion.run(ir, env, root)
    }
}
