//! Compares random programs between the interpreter and compiled code. `ROPT_RANDOM=10000` runs more.

use std::process::ExitCode;

use libtest_mimic::Arguments;
use ropt::passes::codegen::Target;
use ropt_test::Row;
use ropt_test::random::{Comparison, Generator};

fn rows(target: &dyn Target) -> [Row; 2] {
    let (name, tools) = (target.names()[0], target.toolchain());
    ["-O0", "-O2"].map(|level| {
        let flags = format!("--target={name} {level} --verify-each");
        Row::cross(&format!("{name}{level}"), &flags, &tools.compiler, &tools.emulator.join(" "))
    })
}

fn main() -> Result<ExitCode, String> {
    let comparison = Comparison {
        tool: env!("CARGO_BIN_EXE_ropt").into(),
        generator: Generator::default(),
        rows: ropt::passes::TARGETS.iter().flat_map(|&target| rows(target)).collect(),
        failures: env!("CARGO_TARGET_TMPDIR").into(),
    };
    let mut trials = comparison.trials(Comparison::seeds(50)?);
    trials.extend(comparison.edge_trials());
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
