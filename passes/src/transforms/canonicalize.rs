//! The canonical form: folding, each dialect's rules, and tidy blocks.

use std::str::FromStr;
use std::sync::OnceLock;

use hashbrown::HashMap;
use ropt_dialects::rewriting::{IndexWidth, TrustsHints};
use ropt_ir::builtin::UnrealizedCast;
use ropt_ir::pass::PassArgs;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{PatternSet, rewrite_and_tidy};

use super::cse::may_be_isolated;
use super::fold::fold;
use super::{blocks, structure};
use crate::layout::DataLayout;

rules! {
    /// The canonical rules that need no knowledge of an op's dialect.
    pub static GENERIC;

    UnrealizedCast => fn cancel_casts;
    _ => fn fold;
    _ => fn constant_to_the_right;
}

fn cancel_casts(ir: &mut Ir, _: &mut Env, op: UnrealizedCast) -> Outcome {
    let inputs = op.inputs(ir);
    let inner = inputs.first().and_then(|&it| ir.produced_by::<UnrealizedCast>(it));
    let earlier = inner.filter(|it| it.outputs(ir) == inputs).map(|it| it.inputs(ir));
    let fits = |values: &&[Value]| ir.types(values) == ir.types(op.outputs(ir));
    let same = [inputs].into_iter().chain(earlier).find(fits).ok_or("it changes types")?;
    ir.replace(op.op(), &Values::from_slice(same));
    Ok(())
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

/// How far blocks are tidied.
#[derive(Clone, Copy, Default, PartialEq)]
enum Tidiness {
    /// Only those that cannot be reached are erased.
    Disabled,
    #[default]
    Normal,
    /// Equal blocks are merged too.
    Aggressive,
}

impl FromStr for Tidiness {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        match word {
            "disabled" => Ok(Self::Disabled),
            "normal" => Ok(Self::Normal),
            "aggressive" => Ok(Self::Aggressive),
            _ => Err(()),
        }
    }
}

/// The canonical rules of all dialects, which are indexed when first needed.
#[derive(Default)]
pub(crate) struct Rules {
    patterns: OnceLock<PatternSet>,
    tidiness: Tidiness,
    more: &'static [Pattern],
}

impl Rules {
    /// The canonical rules and some more.
    pub(crate) fn with(more: &'static [Pattern]) -> Self {
        Self { more, ..Self::default() }
    }

    fn get(&self, cx: &Context) -> &PatternSet {
        let of_dialects = cx.dialects().flat_map(|dialect| dialect.canonical.iter().copied());
        self.patterns.get_or_init(|| PatternSet::new(of_dialects.chain([GENERIC, self.more])))
    }

    /// Applies them, and tidies blocks. Constants stay where they are.
    pub(crate) fn apply(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        self.run(ir, env, root, false)
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op, hoists: bool) -> Result {
        *env.scratch() = IndexWidth(Some(DataLayout::of(env).pointer_bits));
        // Blocks that cannot be reached go first, since an op there may use its own result.
        blocks::simplify(ir, root, false)?;
        rewrite_and_tidy(ir, env, root, self.get(ir.cx()), |ir| self.tidy(ir, root, hoists))
            .map(drop)
    }

    fn tidy(&self, ir: &mut Ir, root: Op, hoists: bool) -> Result<bool> {
        let (mut regions, mut constants) =
            (blocks::branching_regions(ir, root).collect::<Vec<_>>(), Vec::new());
        for op in ir.walk(root) {
            if hoists && ir.has(op, Traits::CONSTANT) {
                constants.push(op);
            }
            regions.extend(blocks::branching_regions(ir, op));
        }
        let mut changed = hoist_constants(ir, root, constants);
        for &region in regions.iter().filter(|_| self.tidiness == Tidiness::Aggressive) {
            changed |= structure::merge_equal_blocks(ir, region);
        }
        Ok(blocks::simplify_regions(ir, &regions, self.tidiness != Tidiness::Disabled)? || changed)
    }
}

/// Folds constants, applies each dialect's canonical rules, and erases dead ops and blocks. Then each
/// constant stands once, at the start of its function.
#[derive(Default)]
pub struct Canonicalize(Rules);

impl Canonicalize {
    /// Its options, which are mlir-opt's.
    pub(super) const OPTIONS: &[(&str, &str)] = &[
        ("region-simplify", "`disabled`, `normal`, or `aggressive`, which merges equal blocks too"),
        ("max-iterations", "Accepted for mlir-opt's sake; rewriting goes on until nothing applies"),
        ("max-num-rewrites", "Likewise accepted, and without effect"),
        ("top-down", "Likewise; ops are always visited from the top"),
        ("test-convergence", "Likewise"),
    ];

    pub(super) fn with_options(args: &PassArgs) -> Result<Self> {
        let tidiness = args.get("region-simplify", Tidiness::Normal)?;
        Ok(Self(Rules { tidiness, ..Rules::default() }))
    }
}

impl Pass for Canonicalize {
    fn name(&self) -> &str {
        "canonicalize"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        *env.scratch() = TrustsHints(true);
        self.0.run(ir, env, root, true)
    }
}

/// Moves constants to the entry of their isolated region, in order. Tells whether any were merged.
fn hoist_constants(ir: &mut Ir, root: Op, constants: Vec<Op>) -> bool {
    let (mut known, mut last_in, mut has_merged) = (HashMap::new(), HashMap::new(), false);
    for op in constants {
        let top = [op].into_iter().chain(ir.ancestors(op)).find(|&it| {
            ir.parent(it).is_none_or(|parent| parent == root || may_be_isolated(ir, parent))
        });
        let Some(entry) = top.and_then(|top| ir.entry_block(ir.region_of(ir.block_of(top)?)?))
        else {
            continue;
        };
        let value = ir.result(op);
        let kept =
            *known.entry((entry, ir.def(op), ir.constant(value), ir.ty(value))).or_insert(value);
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
