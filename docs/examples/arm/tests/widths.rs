//! Runs each integer op on edge values, at widths that this target has no registers for.

use ropt_test::Row;
use ropt_test::random::{Comparison, Generator};

fn main() -> std::process::ExitCode {
    let (linker, emulator) = ("arm-linux-gnueabihf-gcc", "qemu-arm -L /usr/arm-linux-gnueabihf");
    let comparison = Comparison {
        tool: env!("CARGO_BIN_EXE_arm-opt").into(),
        generator: Generator { features: Vec::new(), index_bits: 32 },
        rows: vec![Row::cross("arm-O2", "--target=arm -O2", linker, emulator)],
        failures: env!("CARGO_TARGET_TMPDIR").into(),
    };
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), comparison.edge_trials()).exit_code()
}
