//! The `memref` dialect: allocating, viewing and accessing arrays in memory.

pub(crate) mod canonical;
mod dma;
pub mod layout;
pub(crate) mod meaning;
mod ops;
mod syntax;
mod verify;
mod views;

pub use dma::{DmaEnd, DmaParts};
pub use ops::*;
use ropt_ir::prelude::*;
pub use views::{Groups, Reassociation};

/// The dialect.
pub static DIALECT: DialectDef =
    DialectDef { ops: &[OPS], canonical: &[canonical::RULES], ..DialectDef::named("memref") };
