//! Runs the `.mlir` files of this folder, and the tutorial.

use ropt_test::{Row, Suite};

fn main() -> std::process::ExitCode {
    let suite = Suite::new(env!("CARGO_BIN_EXE_range-opt"), "tests").row(Row::interpreted());
    suite.manual(".", &["README.md"]).main()
}
