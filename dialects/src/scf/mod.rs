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

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("scf") };
