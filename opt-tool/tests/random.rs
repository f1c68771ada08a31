//! Compares random programs between the interpreter and compiled code. `ROPT_RANDOM=10000` runs more.

use std::process::ExitCode;

use libtest_mimic::Arguments;
use ropt_test::Row;
use ropt_test::random::{Comparison, Generator};

fn main() -> Result<ExitCode, String> {
    let comparison = Comparison {
        tool: env!("CARGO_BIN_EXE_ropt").into(),
        generator: Generator::default(),
        rows: ["-O0", "-O2"]
            .map(|level| Row::native(level, &format!("{level} --verify-each")))
            .into(),
        failures: env!("CARGO_TARGET_TMPDIR").into(),
    };
    let trials = comparison.trials(Comparison::seeds(50)?);
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
