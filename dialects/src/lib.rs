//! MLIR's core dialects, and the dialects that ropt lowers them to.

pub mod arith;
pub mod cf;
pub mod func;
pub mod index_list;
pub mod mem;
pub mod vector;

use ropt_ir::def::DialectDef;

/// Every dialect of this crate.
pub static ALL: &[&DialectDef] = &[
    &arith::DIALECT, //
    &cf::DIALECT,
    &func::DIALECT,
    &mem::DIALECT,
    &vector::DIALECT,
];
