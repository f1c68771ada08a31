//! Transforms that work on any dialect, through traits, effects and meanings.

mod block_args;
mod blocks;
mod canonicalize;
mod cells;
mod cse;
mod dce;
mod fold;
mod forward;
mod inline;
mod licm;
mod mem2reg;
mod propagate;
mod structure;
mod symbol_dce;

pub(crate) use blocks::simplify as simplify_blocks;
pub(crate) use canonicalize::Rules as CanonicalRules;
pub use canonicalize::{Canonicalize, GENERIC};
pub(crate) use cells::Cells;
pub use cse::Cse;
pub(crate) use cse::merge_equal_ops;
pub use dce::DeadCode;
pub(crate) use dce::erase_dead;
pub(crate) use forward::forward_memory;
pub use inline::{Inline, InlineAndCanonicalize};
pub use licm::HoistInvariants;
pub(crate) use licm::hoist_invariants;
pub use mem2reg::PromoteCells;
pub(crate) use mem2reg::promote_cells;
pub use propagate::{PropagateConstants, UseIntRanges};
use ropt_ir::pass::PassDef;
pub use symbol_dce::DeadSymbols;

/// `--canonicalize`.
pub const CANONICALIZE: PassDef = PassDef::new(
    "canonicalize",
    "Folds constants and brings ops to their canonical form",
    |args| Ok(Box::new(Canonicalize::with_options(args)?)),
)
.options(Canonicalize::OPTIONS);

/// `--cse`.
pub const CSE: PassDef =
    PassDef::new("cse", "Merges ops that compute the same", |_| Ok(Box::new(Cse)));

/// `--sccp`.
pub const SCCP: PassDef =
    PassDef::new("sccp", "Propagates constants through branches, loops and calls", |_| {
        Ok(Box::new(PropagateConstants))
    });

/// `--int-range-optimizations`.
pub const INT_RANGES: PassDef = PassDef::new(
    "int-range-optimizations",
    "Simplifies ops by the ranges of their integers",
    |_| Ok(Box::new(UseIntRanges)),
);

/// `--symbol-dce`.
pub const SYMBOL_DCE: PassDef =
    PassDef::new("symbol-dce", "Erases private symbols that nothing leads to", |_| {
        Ok(Box::new(DeadSymbols))
    });

/// `--dce`.
pub const DCE: PassDef =
    PassDef::new("dce", "Erases unused ops and unreachable blocks", |_| Ok(Box::new(DeadCode)));

/// `--inline`.
pub const INLINE: PassDef =
    PassDef::new("inline", "Puts functions in for their calls, and canonicalizes", |_| {
        Ok(Box::new(InlineAndCanonicalize::default()))
    });

/// `--loop-invariant-code-motion`.
pub const LICM: PassDef = PassDef::new(
    "loop-invariant-code-motion",
    "Moves out of loops what does not change in them",
    |_| Ok(Box::new(HoistInvariants)),
);

/// `--mem2reg`.
pub const MEM2REG: PassDef =
    PassDef::new("mem2reg", "Turns stack memory for one element into values", |_| {
        Ok(Box::new(PromoteCells))
    });
