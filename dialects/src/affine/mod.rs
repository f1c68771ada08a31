//! The `affine` dialect: loops, conditions and memory accesses whose indices are affine expressions.

mod access;
mod canonical;
mod dma;
mod meaning;
mod ops;
mod parallel;
mod ranges;
mod syntax;
mod validity;
mod verify;

pub use dma::Access;
pub use ops::*;
use ropt_ir::prelude::*;

use crate::arith;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[OPS],
    canonical: &[canonical::RULES],
    materialize_constant: Some(arith::materialize_constant),
    ..DialectDef::named("affine")
};
