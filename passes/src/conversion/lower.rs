//! The `lower` stage: every lowering in one full conversion.

use std::sync::Arc;

use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet, TypeConverter};

use super::Lowering;

/// Rewrites all ops into those that the code generator takes.
pub struct Lower {
    lowerings: Vec<&'static Lowering>,
    patterns: PatternSet,
    /// Each op that may stay, and what to do with one whose types stay too.
    kept: OpMap<Legality>,
    types: Arc<TypeConversions>,
}

struct TypeConversions(Vec<fn(&Context, Type) -> Option<Types>>);

impl TypeConverter for TypeConversions {
    #[inline]
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        if ty.is_int_or_index() || ty.is_float() {
            return None;
        }
        self.0.iter().find_map(|convert| convert(cx, ty))
    }
}

impl Lower {
    /// The pass for these lowerings: usually [`LOWERINGS`](super::LOWERINGS), and those of a user's dialects.
    pub fn new(lowerings: impl IntoIterator<Item = &'static Lowering>) -> Self {
        let lowerings: Vec<_> = lowerings.into_iter().collect();
        let patterns = PatternSet::new(lowerings.iter().flat_map(|it| it.patterns).copied());
        let legality = |def| match patterns.for_op(def).next() {
            Some(_) => Legality::Optional,
            None => Legality::Legal,
        };
        let kept = lowerings.iter().flat_map(|it| it.kept).copied().flatten();
        let kept = kept.map(|&def| (def, legality(def))).collect();
        let types = TypeConversions(lowerings.iter().filter_map(|it| it.convert_type).collect());
        Self { lowerings, patterns, kept, types: Arc::new(types) }
    }

    fn legality(&self, ir: &Ir, op: Op) -> Legality {
        let Some(&legality) = self.kept.get(ir.def(op)) else {
            return Legality::Illegal("the code generator does not take such an op");
        };
        let converts = |&value: &Value| self.types.convert(ir.cx(), ir.ty(value)).is_some();
        if ir.operands(op).iter().any(converts) || ir.results(op).iter().any(converts) {
            return Legality::Illegal("the code generator does not take all of those types");
        }
        legality
    }
}

impl Pass for Lower {
    fn name(&self) -> &str {
        "lower"
    }

    fn divide(&self, ir: &mut Ir, env: &mut Env) -> Result<bool> {
        super::outline::divide(ir, env)
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let mut hooks = self.lowerings.iter().filter_map(|it| it.prepare);
        env.with_converter(Some(self.types.clone()), |env| {
            hooks.try_for_each(|it| it(ir, env, root))
        })?;
        let conversion = Conversion {
            verb: "lowered",
            legality: &|ir, _, op| self.legality(ir, op),
            patterns: &self.patterns,
            converter: Some(self.types.clone()),
            order: Order::ProducersFirst,
            full: true,
        };
        ir.sharing_constants(|ir| conversion.run(ir, env, root))
    }
}
