//! The `vector` dialect: values of many lanes and any rank, and their traffic with memory.

mod access;
mod canonical;
mod casts;
mod contract;
mod elements;
mod masks;
mod meaning;
pub mod plan;
mod print;
mod reductions;
mod shapes;
mod transfer;
mod types;

pub use access::{
    CompressStore, ExpandLoad, Gather, Load, MaskedLoad, MaskedStore, Scatter, Store, verify_fit,
};
pub use casts::{BitCast, ShapeCast, TypeCast};
pub use contract::{Contract, Fma, IteratorKind, OuterProduct};
pub use elements::{
    Extract, FromElements, Insert, POISON_INDEX, ScalableExtract, ScalableInsert, Step, ToElements,
    VScale,
};
pub use masks::{ConstantMask, CreateMask, Mask, Maskable, Yield};
pub(crate) use meaning::access::run_plain;
pub use print::{Print, Punctuation};
pub use reductions::{CombiningKind, MultiReduction, Reduction, Scan};
use ropt_ir::prelude::*;
pub use shapes::{
    Broadcast, Deinterleave, ExtractStridedSlice, InsertStridedSlice, Interleave, Shuffle,
    Transpose,
};
pub use transfer::{Transfer, TransferRead, TransferWrite};

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[
        access::OPS,
        casts::OPS,
        contract::OPS,
        elements::OPS,
        masks::OPS,
        print::OPS,
        reductions::OPS,
        shapes::OPS,
        transfer::OPS,
    ],
    canonical: &[canonical::RULES],
    enums: &[CombiningKind::DEF, IteratorKind::DEF, Punctuation::DEF],
    materialize_constant: Some(crate::arith::materialize_constant),
    ..DialectDef::named("vector")
};
