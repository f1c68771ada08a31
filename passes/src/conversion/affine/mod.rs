//! `affine` to `arith`, `scf`, `memref` and `vector`. Most ops are rewritten in place.

mod control;
mod expand;
mod indexing;

use ropt_dialects::affine;
use ropt_ir::prelude::*;

use super::{Lowering, PartialConversion};

/// Its part in the `lower` stage.
pub static LOWERING: Lowering = Lowering { patterns: &[PATTERNS], ..Lowering::NONE };

/// `--lower-affine`.
pub const PASS: PassDef =
    PassDef::new("lower-affine", "Turns affine ops into arith, scf, memref and vector ops", |_| {
        Ok(Box::new(PartialConversion::new("lower-affine", &[PATTERNS])))
    });

rules! {
    pub(crate) static PATTERNS;

    affine::For => fn control::lower_for;
    affine::If => fn control::lower_if;
    affine::Parallel => fn control::lower_parallel;
    for Applied in [affine::Apply, affine::Min, affine::Max] {
        Applied => fn indexing::lower_applied_map;
    }
    affine::Load => fn indexing::lower_load;
    affine::Store => fn indexing::lower_store;
    affine::VectorLoad => fn indexing::lower_vector_load;
    affine::VectorStore => fn indexing::lower_vector_store;
    affine::Prefetch => fn indexing::lower_prefetch;
    affine::DmaStart => fn indexing::lower_dma;
    affine::DmaWait => fn indexing::lower_dma;
    affine::DelinearizeIndex => fn indexing::lower_delinearize;
    affine::LinearizeIndex => fn indexing::lower_linearize;
}
