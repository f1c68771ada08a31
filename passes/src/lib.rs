//! ropt's transforms and conversions, the code generator that all targets share, and the targets.

pub mod conversion;
pub mod layout;
pub mod transforms;

use ropt_ir::pass::PassDef;

/// Every pass of this crate that has a flag, other than the stages of code generation.
pub static ALL: &[PassDef] = &[
    transforms::CANONICALIZE,
    transforms::CSE,
    transforms::DCE,
    transforms::OPTIMIZE,
    conversion::affine::PASS,
    conversion::scf::PASS,
];
