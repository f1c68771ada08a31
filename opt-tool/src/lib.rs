//! ropt: MLIR's multi-level design, with its own back end.
//!
//! A [`Tool`] is the whole command line, to which a crate adds what is its own:
//!
//! ```no_run
//! # static MY_DIALECT: ropt::def::DialectDef = ropt::def::DialectDef::named("my");
//! fn main() -> std::process::ExitCode {
//!     ropt::Tool::new().dialect(&MY_DIALECT).main()
//! }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Declare ops, types and attributes | [`ops!`], [`def::DialectDef`] |
//! | Rewrite and lower them | [`rules!`], [`passes::conversion::Lowering`] |
//! | Give them a meaning | [`interpret`] |
//! | Read, build and edit IR | [`Ir`], [`parse`], [`mod@print`] |
//! | Write a pass | [`pass::PassDef`] |
//! | Run passes and compile, from a program | [`Tool::run_passes`], [`Tool::compile`] |
//! | Write a target | [`passes::codegen::Target`] |

mod cli;
pub mod reference;
mod tool;
pub mod view;

pub use cli::Timing;
/// The allocator that the `ropt` command uses, for a tool's `#[global_allocator]`.
pub use mimalloc::MiMalloc as Allocator;
pub use ropt_dialects as dialects;
pub use ropt_ir::*;
pub use ropt_passes as passes;
pub use tool::Tool;

/// What a crate that declares ops, writes rules or builds a tool needs: `use ropt::prelude::*`.
pub mod prelude {
    pub use ropt_ir::interpret::{Code, Datum, LaneMeaning, Meaning, Run};
    pub use ropt_ir::prelude::*;
    pub use ropt_passes::conversion::Lowering;

    pub use crate::Tool;
}
