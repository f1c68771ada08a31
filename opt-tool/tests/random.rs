//! Compares random programs between the interpreter and compiled code. `ROPT_RANDOM=10000` runs more.

use std::env;
use std::process::ExitCode;

use libtest_mimic::Arguments;
use ropt::passes::codegen::Target;
use ropt_test::Row;
use ropt_test::random::{Comparison, Generator, seeds_from_env};

/// How many programs each CPU gets in the quick run. No two get the same.
const QUICK: u64 = 6;

/// Whether a row's name has all the words of `ROPT_RANDOM_ROWS`.
fn is_wanted(name: &str) -> bool {
    env::var("ROPT_RANDOM_ROWS")
        .unwrap_or_default()
        .split([' ', ','])
        .all(|word| name.contains(word))
}

fn rows(target: &dyn Target, cpu: &str) -> Vec<Row> {
    let (arch, tools) = (target.names()[0], target.toolchain());
    let row = |level| {
        let (name, flags) = (
            format!("{arch}-{cpu}{level}"),
            format!("--target={arch} --cpu={cpu} {level} --verify-each"),
        );
        is_wanted(&name)
            .then(|| Row::cross(&name, &flags, &tools.compiler, &tools.emulator.join(" ")))
    };
    ["-O0", "-O2"].into_iter().filter_map(row).collect()
}

/// Interprets what all passes that have a flag leave, in one order and in the opposite one.
fn pass_rows() -> Vec<Row> {
    let flags = ropt::passes::ALL.iter().map(|pass| format!("--{} ", pass.name));
    let orders: [(&str, String); 2] =
        [("passes-forward", flags.clone().collect()), ("passes-backward", flags.rev().collect())];
    orders
        .iter()
        .filter(|it| is_wanted(it.0))
        .map(|(name, flags)| Row::interpreted_after(name, flags))
        .collect()
}

/// The CPUs whose code the host or an emulator can run.
fn runnable_cpus(target: &dyn Target) -> &'static [&'static str] {
    if target.names()[0] == env::consts::ARCH {
        &target.cpus()[..=target.native_cpu()]
    } else {
        target.cpus()
    }
}

fn main() -> Result<ExitCode, String> {
    let cpus = ropt::passes::TARGETS
        .iter()
        .flat_map(|&target| runnable_cpus(target).iter().map(move |cpu| rows(target, cpu)));
    let cpus = cpus.chain([pass_rows()]);
    let generator = Generator::default().from_env()?;
    let comparison = |rows| Comparison {
        tool: env::var_os("ROPT_RANDOM_TOOL").unwrap_or(env!("CARGO_BIN_EXE_ropt").into()).into(),
        generator: generator.clone(),
        rows,
        failures: env!("CARGO_TARGET_TMPDIR").into(),
    };
    if cpus.clone().all(|rows| rows.is_empty()) {
        return Err("no row has all the words of ROPT_RANDOM_ROWS".into());
    }
    let trials = match seeds_from_env()? {
        Some(seeds) => comparison(cpus.flatten().collect()).trials(seeds),
        None => {
            let portable =
                ropt::passes::TARGETS.iter().flat_map(|&target| rows(target, target.cpus()[0]));
            let quick = (0..)
                .zip(cpus)
                .flat_map(|(at, rows)| comparison(rows).trials(at * QUICK..(at + 1) * QUICK));
            // The legalizer does much the same at both levels, so one row stands for `-O0`.
            let portable =
                portable.enumerate().filter(|(at, _)| *at == 0 || at % 2 == 1).map(|it| it.1);
            quick.chain(comparison(portable.collect()).edge_trials()).collect()
        }
    };
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
