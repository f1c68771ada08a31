//! The run time of the kernels, as ropt and as LLVM at `-O3` compile them for this CPU.

use std::error::Error;
use std::fs;
use std::path::Path;

use crate::race::{TO_LLVM, best_time, time};

const DRIVER: &str = include_str!("kernels/driver.inc");

/// What LLVM's lowering of `vector.print` calls. Its `main` has no status, so the last of them exits.
const RUNTIME: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    void printI64(long number) { printf(\"%ld\", number); }\nvoid printNewline(void) { puts(\"\"); exit(0); }\n";

pub fn table() -> Result<(), Box<dyn Error>> {
    println!("\nMilliseconds per run\n\n| Kernel | ropt | LLVM | Ratio |\n|---|---|---|---|");
    let (folder, mut logarithms) = (tempfile::tempdir()?, Vec::new());
    let folder = folder.path();
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../test/bench/kernels"))?;
    let mut paths = files.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "mlir"));
    paths.sort();
    fs::write(folder.join("runtime.c"), RUNTIME)?;
    for path in paths {
        fs::write(folder.join("in.mlir"), fs::read_to_string(&path)? + DRIVER)?;
        for (program, arguments) in [
            (env!("CARGO_BIN_EXE_ropt"), "in.mlir --lower-to-target --cpu=native -o ours.s"),
            ("cc", "ours.s -lm -o ours"),
            ("mlir-opt-22", &format!("in.mlir --canonicalize --cse {TO_LLVM} -o theirs.mlir")),
            ("mlir-translate-22", "--mlir-to-llvmir theirs.mlir -o theirs.ll"),
            (
                "opt-22",
                &format!(
                    "-O3 -mtriple={}-linux-gnu -mcpu=native theirs.ll -o theirs.bc",
                    std::env::consts::ARCH
                ),
            ),
            (
                "llc-22",
                "-O3 -mcpu=native -relocation-model=pic -filetype=obj theirs.bc -o theirs.o",
            ),
            ("cc", "theirs.o runtime.c -lm -o theirs"),
        ] {
            time(folder, program, arguments)?;
        }
        let run = |name: &str| -> Result<_, Box<dyn Error>> {
            let best = best_time(folder, &folder.join(name).to_string_lossy(), "")?;
            Ok((1e3 * best.as_secs_f64(), fs::read(folder.join("printed"))?))
        };
        let (name, ours, theirs) =
            (path.file_stem().unwrap_or_default().display(), run("ours")?, run("theirs")?);
        if ours.1 != theirs.1 {
            return Err(format!("the two builds of {name} print different results").into());
        }
        println!("| {name} | {:.0} | {:.0} | {:.2} |", ours.0, theirs.0, theirs.0 / ours.0);
        logarithms.push((theirs.0 / ours.0).ln());
    }
    println!(
        "| Geometric mean | | | {:.2} |",
        (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
    );
    Ok(())
}
