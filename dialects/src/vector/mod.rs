//! The `vector` dialect: values of many lanes and any rank, and their traffic with memory.

mod print;

pub use print::{Print, Punctuation};
use ropt_ir::prelude::*;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[print::OPS],
    enums: &[Punctuation::DEF],
    materialize_constant: Some(crate::arith::materialize_constant),
    ..DialectDef::named("vector")
};
