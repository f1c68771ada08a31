//! The `memref` dialect: allocating, viewing and accessing arrays in memory.

mod dma;
pub mod layout;
mod ops;
mod syntax;
mod verify;
mod views;

pub use dma::{DmaEnd, DmaParts};
pub use ops::*;
use ropt_ir::prelude::*;
pub use views::{Groups, Reassociation};

/// The dialect.
pub static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("memref") };
