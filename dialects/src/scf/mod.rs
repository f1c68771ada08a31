//! The `scf` dialect: structured loops and conditionals.

mod build;
mod ops;
pub(crate) mod syntax;
pub(crate) mod verify;

pub use ops::*;
use ropt_ir::prelude::*;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("scf") };
