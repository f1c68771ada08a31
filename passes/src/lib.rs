//! ropt's transforms and conversions, the code generator that all targets share, and the targets.

pub mod conversion;
pub mod layout;

use ropt_ir::pass::PassDef;

/// Every pass of this crate that has a flag, other than the stages of code generation.
pub static ALL: &[PassDef] = &[conversion::affine::PASS, conversion::scf::PASS];
