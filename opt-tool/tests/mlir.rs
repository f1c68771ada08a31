//! Runs the files under `test/mlir`, and the manual's code, with the `ropt` binary.

use ropt_test::{Row, Suite};

fn main() -> std::process::ExitCode {
    let mut suite = Suite::new(env!("CARGO_BIN_EXE_ropt"), "../test/mlir").row(Row::interpreted());
    for target in ropt::passes::TARGETS {
        let tools = target.toolchain();
        suite = suite.target(target.names()[0], &tools.compiler, &tools.emulator.join(" "));
    }
    suite.manual("..", &["README.md", "docs"]).main()
}
