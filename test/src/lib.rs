//! Runs each `.mlir` file of a folder as a test: `RUN:` lines with `FileCheck` and golden files, and
//! programs that are compiled and executed. `docs/testing.md` describes the files.
//!
//! A test target with `harness = false` needs one line:
//!
//! ```text
//! fn main() -> std::process::ExitCode {
//!     ropt_test::Suite::new(env!("CARGO_BIN_EXE_my-tool"), "tests").main()
//! }
//! ```

pub mod filecheck;
mod golden;
mod manual;
mod program;
pub mod random;
mod requirements;
mod rustc;
mod shell;
mod suite;
mod test_file;

pub use program::Row;
pub use requirements::trial_needing;
pub use rustc::rustc;
pub use suite::Suite;
