//! The `x64` dialect: x86-64 instructions, in AT&T syntax.
//!
//! An integer that is narrower than its register has anything in the bits above it.

mod control;
mod float;
mod integer;
mod operands;

#[allow(ambiguous_glob_reexports, reason = "each table has its own `OPS`")]
pub use control::*;
pub use float::*;
pub use integer::*;
pub use operands::*;
use ropt_ir::def::DialectDef;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[control::OPS, float::OPS, integer::OPS],
    enums: &[Size::DEF, Precision::DEF, Condition::DEF],
    ..DialectDef::named("x64")
};
