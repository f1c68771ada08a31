//! Runs the `.mlir` files of this folder: on the host, in the interpreter and under `qemu-arm`.

use ropt_test::{Row, Suite};

fn main() -> std::process::ExitCode {
    let (linker, emulator) = ("arm-linux-gnueabihf-gcc", "qemu-arm -L /usr/arm-linux-gnueabihf");
    Suite::new(env!("CARGO_BIN_EXE_arm-opt"), "tests")
        .target("arm", linker, emulator)
        .row(Row::cross("arm-neon", "--target=arm --cpu=armv7-a+neon", linker, emulator))
        .row(Row::interpreted())
        .main()
}
