//! Runs the files under `test/mlir` with the `ropt` binary.

use ropt_test::Suite;

fn main() -> std::process::ExitCode {
    Suite::new(env!("CARGO_BIN_EXE_ropt"), "../test/mlir").main()
}
