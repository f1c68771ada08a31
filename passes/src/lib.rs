//! ropt's transforms and conversions, the code generator that all targets share, and the targets.

pub mod a64;
mod analysis;
pub mod codegen;
pub mod conversion;
pub mod layout;
pub mod optimize;
pub mod rv64;
pub mod transforms;
pub mod x64;

#[doc(hidden)]
pub use ropt_ir as __ir;
use ropt_ir::pass::PassDef;

/// Every target of this crate.
pub static TARGETS: &[&dyn codegen::Target] = &[&x64::X64, &a64::A64, &rv64::Rv64];

/// Every pass of this crate that has a flag, other than the stages of code generation.
pub static ALL: &[PassDef] = &[
    transforms::CANONICALIZE,
    transforms::CSE,
    transforms::DCE,
    transforms::INT_RANGES,
    transforms::SCCP,
    transforms::SYMBOL_DCE,
    transforms::INLINE,
    transforms::LICM,
    transforms::MEM2REG,
    optimize::PASS,
    conversion::affine::PASS,
    conversion::scf::PASS,
];
