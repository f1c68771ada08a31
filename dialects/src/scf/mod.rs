//! The `scf` dialect: structured loops and conditionals.

mod build;
pub(crate) mod canonical;
mod flow;
pub(crate) mod meaning;
mod ops;
pub(crate) mod syntax;
pub(crate) mod verify;

pub use ops::*;
use ropt_ir::prelude::*;

/// The name of a unit attribute on `scf.for`. It promises that, if the loop runs at all, its upper bound is
/// a whole number of steps above the lower.
pub const EXACT_STEP: &str = "ropt.exact_step";

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("scf") };
