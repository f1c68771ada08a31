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

mod cli;
mod tool;

pub use cli::Timing;
pub use ropt_dialects as dialects;
pub use ropt_ir::*;
pub use ropt_passes as passes;
pub use tool::Tool;
