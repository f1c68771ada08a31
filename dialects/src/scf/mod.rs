//! The `scf` dialect: structured loops and conditionals.

mod build;
pub(crate) mod canonical;
pub(crate) mod meaning;
mod canonical;
mod flow;
mod ops;
pub(crate) mod syntax;
pub(crate) mod verify;

pub use ops::*;
use ropt_ir::prelude::*;

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("scf") };
