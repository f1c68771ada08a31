//! MLIR's core dialects, and the dialects that ropt lowers them to.

pub mod a64;
pub mod affine;
pub mod arith;
pub mod cf;
pub mod func;
pub mod index;
pub mod index_list;
pub mod llvm;
pub mod machine;
pub mod math;
pub mod mem;
pub mod memref;
pub mod rewriting;
pub mod rv64;
pub mod scf;
pub mod simd;
pub mod ub;
pub mod vector;
pub mod x64;

#[doc(hidden)]
pub use ropt_ir as __ir;
use ropt_ir::def::DialectDef;

/// Every dialect of this crate.
pub static ALL: &[&DialectDef] = &[
    &arith::DIALECT,
    &affine::DIALECT,
    &cf::DIALECT,
    &func::DIALECT,
    &index::DIALECT,
    &llvm::DIALECT,
    &math::DIALECT,
    &machine::DIALECT,
    &mem::DIALECT,
    &x64::DIALECT,
    &a64::DIALECT,
    &memref::DIALECT,
    &scf::DIALECT,
    &simd::DIALECT,
    &vector::DIALECT,
    &ub::DIALECT,
    &rv64::DIALECT,
];
