//! Runs the `.mlir` files of this folder.

fn main() -> std::process::ExitCode {
    ropt_test::Suite::new(env!("CARGO_BIN_EXE_pixel-opt"), "tests").main()
}
