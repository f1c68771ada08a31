//! The `math` dialect: the functions of a maths library, on scalars and lane by lane.

mod canonical;
mod meaning;
mod ops;

pub use ops::*;
use ropt_ir::prelude::*;

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("math") };
