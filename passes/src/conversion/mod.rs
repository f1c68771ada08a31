//! Conversions between dialects, a module per source, and the `lower` stage that runs them as one.

pub mod abi;
pub(crate) mod affine;
pub(crate) mod arith;
pub(crate) mod cf;
pub(crate) mod control;
pub(crate) mod func;
pub(crate) mod index;
pub(crate) mod index_math;
pub mod library;
pub(crate) mod llvm;
mod lower;
pub mod memref;
mod outline;
mod partial;
pub(crate) mod print;
pub(crate) mod scf;
pub(crate) mod ub;
pub(crate) mod vector;

pub use lower::Lower;
pub use partial::PartialConversion;
use ropt_ir::prelude::*;

/// How a dialect takes part in the `lower` stage. Patterns may make ops of any dialect that has a
/// lowering, so there is no order among them.
///
/// ```
/// # use ropt_ir::prelude::*;
/// # use ropt_passes::conversion::{LOWERINGS, Lower, Lowering};
/// # static TOY_TO_ARITH: &[Pattern] = &[];
/// static TOY: Lowering = Lowering { patterns: &[TOY_TO_ARITH], ..Lowering::NONE };
/// let lower = Lower::new(LOWERINGS.iter().copied().chain([&TOY]));
/// ```
pub struct Lowering {
    /// The [`rules!`] that rewrite its ops.
    pub patterns: &'static [&'static [Pattern]],
    /// The ops that the code generator takes. One of these stays if none of its types converts and no
    /// pattern applies to it. Any other op must be rewritten.
    pub kept: &'static [&'static [&'static OpDef]],
    /// What one of its types becomes; `None` for a type that stays or is not its own.
    pub convert_type: Option<fn(&Context, Type) -> Option<Types>>,
    /// Looks at, or edits, the ops in an op before any pattern runs.
    pub prepare: Option<fn(&mut Ir, &mut Env, Op) -> Result>,
}

impl Lowering {
    /// A lowering that does nothing.
    pub const NONE: Lowering =
        Lowering { patterns: &[], kept: &[], convert_type: None, prepare: None };
}

/// The lowerings of the dialects that ropt ships.
pub static LOWERINGS: &[&Lowering] = &[
    &affine::LOWERING,
    &arith::LOWERING,
    &cf::LOWERING,
    &func::LOWERING,
    &index::LOWERING,
    &llvm::LOWERING,
    &memref::LOWERING,
    &print::LOWERING,
    &scf::LOWERING,
    &ub::LOWERING,
    &vector::LOWERING,
];
