//! The canonical form: folding, each dialect's rules, and tidy blocks.

use std::sync::OnceLock;

use hashbrown::HashMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{PatternSet, rewrite_greedily};

use super::cse::{may_be_isolated, merge_equal_ops};
use super::{blocks, fold::fold};

/// How often rewriting and tidying blocks may take turns.
const MAX_ROUNDS: usize = 10;

rules! {
    /// The canonical rules that need no knowledge of an op's dialect.
    pub static GENERIC;

    _ => fn fold;
    _ => fn constant_to_the_right;
}

fn constant_to_the_right(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    match *ir.operands(op) {
        [a, b, ..]
            if ir.has(op, Traits::COMMUTATIVE)
                && ir.constant(a).is_some()
                && ir.constant(b).is_none() =>
        {
            ir.set_operand(op, 0, b);
            ir.set_operand(op, 1, a);
            Ok(())
        }
        _ => Err("no constant is on the left of a commutative op".into()),
    }
}

/// The canonical rules of all dialects, which are indexed when first needed.
#[derive(Default)]
struct Rules(OnceLock<PatternSet>);

impl Rules {
    fn get(&self, cx: &Context) -> &PatternSet {
        let of_dialects = cx.dialects().flat_map(|dialect| dialect.canonical.iter().copied());
        self.0.get_or_init(|| PatternSet::new(of_dialects.chain([GENERIC])))
    }

    /// Blocks that cannot be reached go first, since an op there may use its own result.
    fn apply(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        blocks::simplify(ir, root, true)?;
        for _ in 0..MAX_ROUNDS {
            if !rewrite_greedily(ir, env, root, self.get(ir.cx()))?
                || !blocks::simplify(ir, root, true)?
            {
                break;
            }
        }
        Ok(())
    }
}

/// Folds constants, applies each dialect's canonical rules, and erases dead ops and blocks. Then each
/// constant stands once, at the start of its function.
#[derive(Default)]
pub struct Canonicalize(Rules);

impl Pass for Canonicalize {
    fn name(&self) -> &str {
        "canonicalize"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        self.0.apply(ir, env, root)?;
        if hoist_constants(ir, root) { self.0.apply(ir, env, root) } else { Ok(()) }?;
        hoist_constants(ir, root);
        Ok(())
    }
}

/// Moves constants to the entry of their isolated region, in order. Tells whether any were merged.
fn hoist_constants(ir: &mut Ir, root: Op) -> bool {
    let (mut known, mut last_in, mut has_merged) = (HashMap::new(), HashMap::new(), false);
    for op in ir.walk(root).filter(|&op| ir.has(op, Traits::CONSTANT)).collect::<Vec<_>>() {
        let top = [op].into_iter().chain(ir.ancestors(op)).find(|&it| {
            ir.parent(it).is_none_or(|parent| parent == root || may_be_isolated(ir, parent))
        });
        let Some(entry) = top.and_then(|top| ir.entry_block(ir.region_of(ir.block_of(top)?)?))
        else {
            continue;
        };
        let value = ir.result(op);
        let kept = *known
            .entry((entry, ir.def(op).dialect(), ir.constant(value), ir.ty(value)))
            .or_insert(value);
        if kept != value {
            ir.replace(op, &[kept]);
            has_merged = true;
            continue;
        }
        let place =
            last_in.insert(entry, op).map_or_else(|| ir.start_of(entry), |last| ir.after(last));
        if place != Cursor::Before(op) {
            ir.move_op(op, place);
        }
    }
    has_merged
}

/// The `optimize` stage: the canonical rules, common subexpressions and dead code. Constants stay where
/// they are, since `materialize` places them.
#[derive(Default)]
pub struct Optimize(Rules);

impl Pass for Optimize {
    fn name(&self) -> &str {
        "optimize"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        self.0.apply(ir, env, root)?;
        merge_equal_ops(ir, root)
    }
}
