//! Runs the files under `test/mlir` with the `ropt` binary.

use ropt_test::{Row, Suite};

fn main() -> std::process::ExitCode {
    Suite::new(env!("CARGO_BIN_EXE_ropt"), "../test/mlir").row(Row::interpreted()).main()
}
