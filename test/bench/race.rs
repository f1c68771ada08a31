//! Timing the `ropt` command beside MLIR's and LLVM's, as whole processes.

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// mlir-opt's quickest way to the LLVM dialect.
pub const TO_LLVM: &str = "--lower-affine --convert-scf-to-cf=allow-pattern-rollback=false \
    --convert-vector-to-llvm --convert-to-llvm=allow-pattern-rollback=false --reconcile-unrealized-casts --verify-each=false";
const ROUNDS: usize = 3;

/// A name, ropt's flags, and the commands that do the same with MLIR and LLVM.
pub fn jobs() -> [(&'static str, &'static str, Vec<String>); 4] {
    let mlir_opt = |flags: &str| format!("mlir-opt-22 in.mlir -o out.mlir {flags}");
    let lower = |flags: &str| mlir_opt(&format!("{flags} {TO_LLVM} --emit-bytecode"));
    let translate = || "mlir-translate-22 --mlir-to-llvmir out.mlir -o out.ll".to_string();
    let llc = |flags: &str| format!("llc-22 -relocation-model=pic -o out.s {flags}");
    let (cleanup, opt) = ("--canonicalize --cse", "opt-22 -O2 out.ll -o out.bc".to_string());
    [
        ("parse, print", "", vec![mlir_opt("")]),
        ("clean up", cleanup, vec![mlir_opt(cleanup)]),
        ("-O0", "--lower-to-target -O0", vec![lower(""), translate(), llc("-O0 out.ll")]),
        ("-O2", "--lower-to-target -O2", vec![lower(cleanup), translate(), opt, llc("-O2 out.bc")]),
    ]
}

/// What one job costs. Times are the best of a few runs, and memory is the peak of any one command, in KiB.
pub struct Costs {
    pub ours: Duration,
    pub chain: Duration,
    /// The last command of the chain.
    pub last: Duration,
    pub our_memory: u64,
    pub their_memory: u64,
}

/// Runs ropt and the others in turns, on `in.mlir` in a folder.
pub fn race(folder: &Path, flags: &str, theirs: &[String]) -> Result<Costs, Box<dyn Error>> {
    let (ropt, arguments) = (env!("CARGO_BIN_EXE_ropt"), format!("in.mlir -o out {flags}"));
    let commands = || theirs.iter().filter_map(|command| command.split_once(' '));
    let peaks = commands().map(|(program, arguments)| peak_memory(folder, program, arguments));
    let their_memory = peaks.collect::<Result<Vec<_>, _>>()?.into_iter().max().unwrap_or(0);
    let our_memory = peak_memory(folder, ropt, &arguments)?;
    let [mut ours, mut chain, mut last] = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        ours = ours.min(time(folder, ropt, &arguments)?);
        let times = commands().map(|(program, arguments)| time(folder, program, arguments));
        let times = times.collect::<Result<Vec<_>, _>>()?;
        chain = chain.min(times.iter().sum());
        last = times.last().map_or(last, |&it| it.min(last));
    }
    Ok(Costs { ours, chain, last, our_memory, their_memory })
}

/// In KiB.
pub fn peak_memory(folder: &Path, program: &str, arguments: &str) -> Result<u64, Box<dyn Error>> {
    time(folder, "time", &format!("--format=%M --output=memory {program} {arguments}"))?;
    Ok(std::fs::read_to_string(folder.join("memory"))?.trim().parse()?)
}

/// The best of a few runs of one command.
pub fn best_time(
    folder: &Path,
    program: &str,
    arguments: &str,
) -> Result<Duration, Box<dyn Error>> {
    (0..ROUNDS).try_fold(Duration::MAX, |best, _| Ok(best.min(time(folder, program, arguments)?)))
}

pub fn time(folder: &Path, program: &str, arguments: &str) -> Result<Duration, Box<dyn Error>> {
    // Replacing a file makes some file systems write it to the disk at once.
    _ = std::fs::remove_file(folder.join("out"));
    let start = Instant::now();
    let status = Command::new(program)
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .stdout(File::create(folder.join("printed"))?)
        .stderr(File::create(folder.join("said"))?)
        .status();
    match status.map_err(|cause| format!("cannot start {program}: {cause}"))?.success() {
        true => Ok(start.elapsed()),
        false => {
            let said = std::fs::read_to_string(folder.join("said"))?;
            Err(format!("`{program} {arguments}` failed:\n{said}").into())
        }
    }
}
