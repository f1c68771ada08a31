//! Transforms that work on any dialect, through traits, effects and meanings.

mod block_args;
mod blocks;
mod canonicalize;
mod cse;
mod dce;
mod fold;
mod propagate;
mod structure;
mod symbol_dce;

pub use canonicalize::{Canonicalize, GENERIC, Optimize};
pub use cse::Cse;
pub use dce::DeadCode;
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

/// `--optimize`.
pub const OPTIMIZE: PassDef =
    PassDef::new("optimize", "Folds, merges and erases ops", |_| Ok(Box::new(Optimize::default())));
