//! Each feature through the command line, beside `mlir-opt` where that has it too.

use std::error::Error;
use std::fmt::Write;

use crate::{inputs, race, shapes};

const ROPT: &str = env!("CARGO_BIN_EXE_ropt");

/// What `mlir-opt` takes with the same spelling. Each runs on the mixed module.
const SHARED_FLAGS: [&str; 12] = [
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--canonicalize",
    "--cse",
    "--inline",
    "--sccp",
    "--int-range-optimizations",
    "--symbol-dce",
    "--loop-invariant-code-motion",
    "--mem2reg",
    "--lower-affine",
    "--lower-affine --convert-scf-to-cf",
];

const OWN_FLAGS: [&str; 5] = [
    "--print-width=60",
    "--lower-to-target -O0 --target=x86_64",
    "--lower-to-target -O0 --target=aarch64",
    "--lower-to-target -O0 --target=riscv64",
    "--lower-to-target -O0 --explain",
];

/// Ten million rounds of a few ops.
const LOOP: &str = "func.func @main() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %end = arith.constant 10000000 : i64
  %sum = scf.for %i = %c0 to %end step %c1 iter_args(%partial = %c0) -> i64 : i64 {
    %square = arith.muli %i, %i : i64
    %next = arith.xori %partial, %square : i64
    scf.yield %next : i64
  }
  vector.print %sum : i64
  return
}";

/// Parts that are each rejected, as a file of diagnostics tests has them.
fn rejected_parts(count: usize) -> String {
    let part = "func.func @f(%x: i32) -> f32 {\n// expected-error @+1 {{}}\nreturn %x : i32\n}\n";
    vec![part; count].join("// -----\n")
}

fn floats(count: usize) -> String {
    let mut text = format!("memref.global @table : memref<{count}xf32> = dense<[0.5");
    (1..count).for_each(|at| _ = write!(text, ", {:?}", (at as f32).sin() + 2.0));
    text + "]>\n"
}

pub fn table() -> Result<(), Box<dyn Error>> {
    println!("\nropt's milliseconds, and how many times as long mlir-opt and one thread take\n");
    println!("| Input | Flags | ms | `mlir-opt` | One thread |\n|---|---|---|---|---|");
    let (folder, mixed) = (tempfile::tempdir()?, inputs::mixed());
    let shared = SHARED_FLAGS.map(|flags| ("mixed", mixed.clone(), flags, true));
    let own = OWN_FLAGS.map(|flags| ("mixed", mixed.clone(), flags, false));
    let others = [
        ("a million integers", shapes::global(1_000_000), "", true),
        ("a million floats", floats(1_000_000), "", true),
        (
            "2,000 rejected parts",
            rejected_parts(2000),
            "--split-input-file --verify-diagnostics",
            true,
        ),
        ("ten million rounds", LOOP.into(), "--interpret", false),
    ];
    for (name, text, flags, is_shared) in shared.into_iter().chain(own).chain(others) {
        std::fs::write(folder.path().join("in.mlir"), text)?;
        let output = if flags == "--interpret" { "" } else { "-o out" };
        let time = |program, more| {
            race::best_time(folder.path(), program, &format!("in.mlir {output} {flags} {more}"))
        };
        let ours = time(ROPT, "")?;
        let ratio = |other: std::time::Duration| format!("{:.1}x", other.div_duration_f64(ours));
        let theirs = is_shared.then(|| time("mlir-opt-22", "").map_or("fails".into(), ratio));
        println!(
            "| {name} | {} | {:.0} | {} | {} |",
            if flags.is_empty() { String::new() } else { format!("`{flags}`") },
            1e3 * ours.as_secs_f64(),
            theirs.unwrap_or_default(),
            ratio(time(ROPT, "--mlir-disable-threading")?),
        );
    }
    Ok(())
}
