//! The `rv64` dialect: the instructions of RV64GC. The assembler compresses them where it can.
//!
//! An integer that is narrower than its register has anything in the bits above it. `t6` is never
//! allocated: it holds far addresses, and is the scratch register of a row that needs one.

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
    enums: &[Size::DEF, Precision::DEF, IntegerFormat::DEF, Rounding::DEF, Condition::DEF],
    ..DialectDef::named("rv64")
};
