//! Transforms that work on any dialect, through traits, effects and meanings.

mod block_args;
mod blocks;
mod canonicalize;
mod cse;
mod dce;
mod fold;
mod structure;

pub use canonicalize::{Canonicalize, GENERIC, Optimize};
pub use cse::Cse;
pub use dce::DeadCode;
use ropt_ir::pass::PassDef;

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

/// `--dce`.
pub const DCE: PassDef =
    PassDef::new("dce", "Erases unused ops and unreachable blocks", |_| Ok(Box::new(DeadCode)));

/// `--optimize`.
pub const OPTIMIZE: PassDef =
    PassDef::new("optimize", "Folds, merges and erases ops", |_| Ok(Box::new(Optimize::default())));
