//! The `x64` dialect: x86-64 instructions, in AT&T syntax.
//!
//! An integer that is narrower than its register has anything in the bits above it, and so has a float or a
//! vector. An SSE instruction is one row with its VEX and EVEX form, whose op is named `x64.vex.*`.

mod avx512;
mod control;
mod float;
mod integer;
mod operands;
mod operation;
mod vector;

#[allow(ambiguous_glob_reexports, reason = "each table has its own `OPS`")]
pub use avx512::*;
pub use control::*;
pub use float::*;
pub use integer::*;
pub use operands::*;
pub use operation::*;
use ropt_ir::def::DialectDef;
pub use vector::*;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[control::OPS, float::OPS, integer::OPS, vector::OPS, avx512::OPS],
    types: &[&MASK_TYPE],
    enums: &[
        Size::DEF,
        Alu::DEF,
        BitTest::DEF,
        Carry::DEF,
        Lowest::DEF,
        Precision::DEF,
        Condition::DEF,
        Span::DEF,
        Operation::DEF,
        Fusion::DEF,
        Floats::DEF,
        LaneSize::DEF,
        Logic::DEF,
    ],
    ..DialectDef::named("x64")
};
