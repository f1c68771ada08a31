//! The `a64` dialect: Armv8-A instructions.
//!
//! An integer that is narrower than its register has anything in the bits above it. `x16` is never
//! allocated, so any row may overwrite it.

mod control;
mod float;
mod integer;
mod memory;
mod neon;
mod operands;

#[allow(ambiguous_glob_reexports, reason = "each table has its own `OPS`")]
pub use control::*;
pub use float::*;
pub use integer::*;
pub use memory::*;
pub use neon::*;
pub use operands::*;
use ropt_ir::def::DialectDef;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[control::OPS, float::OPS, integer::OPS, memory::OPS, neon::OPS],
    enums: &[
        Size::DEF,
        Part::DEF,
        Format::DEF,
        Shift::DEF,
        Extend::DEF,
        Condition::DEF,
        ZeroTest::DEF,
        Direction::DEF,
        Hint::DEF,
        Lanes::DEF,
        UnaryOp::DEF,
        BinaryOp::DEF,
        TernaryOp::DEF,
        ShiftOp::DEF,
        ResizeOp::DEF,
        LongOp::DEF,
        AcrossOp::DEF,
    ],
    ..DialectDef::named("a64")
};
