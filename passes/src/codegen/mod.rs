//! The code generator that all targets share. It takes what `lower` leaves through the stages
//! `legalize`, `isel`, `materialize`, `regalloc` and `frame`, and prints assembly.

pub mod abi;
pub mod alias;
pub mod asm;
mod backend;
mod emit;
pub mod frame;
pub mod isel;
pub mod known;
pub mod legalize;
pub mod materialize;
pub mod queries;
mod reach;
mod regalloc;
mod target;
mod toolchain;

pub use backend::{Backend, Options, Stage};
pub use emit::{Assembly, Syntax};
pub use reach::Reach;
pub use target::{Machine, Registers, Target};
pub use toolchain::Toolchain;
