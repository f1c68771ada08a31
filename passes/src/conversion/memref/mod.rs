//! Memrefs become pointers and indices, and their ops become arithmetic and `mem` ops.
//!
//! Other lowerings reach memory through [`MemRef::of`] or [`element_address`].

mod access;
mod allocation;
mod copy;
mod descriptor;
mod global;
mod sharing;
pub(super) mod stack;
mod unranked;
mod views;

pub use access::element_address;
pub use descriptor::{MemRef, MemRefInfo};
use ropt_dialects::memref::*;
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;
pub use unranked::Unranked;

use super::Lowering;

/// The lowering of the `memref` dialect and its types.
pub static LOWERING: Lowering = Lowering {
    patterns: &[PATTERNS],
    kept: &[mem::OPS, mem::lanes::OPS],
    convert_type: Some(descriptor::part_types),
    prepare: Some(stack::plan),
};

rules! {
    static PATTERNS;

    Load => fn access::load;
    Store => fn access::store;
    Prefetch => fn access::prefetch;
    AtomicRmw => fn access::atomic_rmw;
    GenericAtomicRmw => fn access::generic_atomic_rmw;

    Alloc => fn allocation::alloc;
    Alloca => fn allocation::alloca;
    Realloc => fn allocation::realloc;
    Dealloc => fn allocation::dealloc;
    AllocaScope => fn allocation::alloca_scope;
    Global => fn global::define;
    GetGlobal => fn global::get;

    CopyElements => fn copy::copy;
    DmaStart => fn copy::dma_start;
    DmaWait => fn copy::dma_wait;

    Dim => fn views::dim;
    Rank => fn views::rank;
    ExtractAlignedPointer => fn views::aligned_pointer;
    ExtractStridedMetadata => fn views::metadata;
    AssumeAlignment => fn views::forward_operands;
    DistinctObjects => fn views::forward_operands;
    Cast => fn views::cast;
    MemorySpaceCast => fn views::space_cast;
    ReinterpretCast => fn views::reinterpret_cast;
    SubView => fn views::subview;
    View => fn views::view;
    Reshape => fn views::reshape;
    ExpandShape => fn views::expand_shape;
    CollapseShape => fn views::collapse_shape;
    Transpose => fn views::transpose;
    arith::Bitcast => fn views::element_cast;
    arith::IndexCast => fn views::element_cast;
    arith::IndexCastUI => fn views::element_cast;
}
