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

/// The best times of ropt and of the others, taken in turns, on `in.mlir` in a folder.
pub fn race(
    folder: &Path,
    flags: &str,
    theirs: &[String],
) -> Result<[Duration; 2], Box<dyn Error>> {
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        let ours = time(folder, env!("CARGO_BIN_EXE_ropt"), &format!("in.mlir -o out {flags}"))?;
        let commands = theirs.iter().filter_map(|command| command.split_once(' '));
        let others = commands.map(|(program, arguments)| time(folder, program, arguments));
        best = [best[0].min(ours), best[1].min(others.sum::<Result<_, _>>()?)];
    }
    Ok(best)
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
        .status();
    match status.map_err(|cause| format!("cannot start {program}: {cause}"))?.success() {
        true => Ok(start.elapsed()),
        false => Err(format!("`{program} {arguments}` failed").into()),
    }
}
