//! `cargo bench`: what each stage costs per op, and the `ropt` command beside MLIR and LLVM.
//! `docs/performance.md` has the method.

mod code;
mod features;
mod inputs;
mod library;
mod race;
mod shapes;

use std::error::Error;
use std::time::Duration;

use ropt::pass::PassManager;
use ropt::passes::codegen::Options;
use ropt::print::{PrintOptions, print};
use ropt::{Timing, Tool};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 5;
/// What compiling takes beside the stages: copying each function out, and printing its assembly.
const EMIT: &str = "emit";
const STEPS: [&str; 11] = [
    "parse",
    "verify",
    "print",
    "optimize",
    "lower",
    "legalize",
    "isel",
    "materialize",
    "regalloc",
    "frame",
    EMIT,
];

/// Arguments choose among the tables.
fn main() -> Result<(), Box<dyn Error>> {
    type Table = fn() -> Result<(), Box<dyn Error>>;
    let tables: [(&str, Table); 6] = [
        ("stages", stage_table),
        ("race", race_table),
        ("shapes", shape_table),
        ("code", code::table),
        ("features", features::table),
        ("library", library::table),
    ];
    let is_chosen = |name| std::env::args().any(|argument| argument == name);
    let takes_all = !tables.iter().any(|table| is_chosen(table.0));
    tables.iter().filter(|table| takes_all || is_chosen(table.0)).try_for_each(|table| table.1())
}

fn shape_table() -> Result<(), Box<dyn Error>> {
    println!("\nAt -O2 under a cap of 4 GB, and how many times what a tenth of the size takes\n");
    println!("| Shape | Size | Seconds | Growth | MB | Growth |\n|{}", "---|".repeat(6));
    let folder = tempfile::tempdir()?;
    let command = format!(
        "--data=4000000000 {} in.mlir -o out --lower-to-target",
        env!("CARGO_BIN_EXE_ropt")
    );
    for (name, size, write) in shapes::ALL {
        let costs = |size| -> Result<[f64; 2], Box<dyn Error>> {
            std::fs::write(folder.path().join("in.mlir"), write(size))?;
            let time = race::best_time(folder.path(), "prlimit", &command)?;
            let memory = race::peak_memory(folder.path(), "prlimit", &command)?;
            Ok([time.as_secs_f64(), memory as f64 / 1024.0])
        };
        let (tenth, [time, memory]) = (costs(size / 10)?, costs(size)?);
        let [more_time, more_memory] = [time / tenth[0], memory / tenth[1]];
        println!(
            "| {name} | {size} | {time:.2} | {more_time:.1} | {memory:.0} | {more_memory:.1} |"
        );
    }
    Ok(())
}

fn stage_table() -> Result<(), Box<dyn Error>> {
    println!("Nanoseconds per op of the input, on one thread\n");
    println!(
        "| Input | Ops | Level | {} |\n|{}",
        STEPS.join(" | "),
        "---|".repeat(3 + STEPS.len())
    );
    for (name, text) in inputs::all() {
        for (level, optimize) in [("-O0", false), ("-O2", true)] {
            let rounds = (0..ROUNDS).map(|_| on_one_thread(|| time_steps(&text, optimize)));
            let rounds = rounds.collect::<Result<Vec<_>, _>>()?;
            let ops = rounds[0].0;
            let cells = STEPS.map(|step| {
                let times = rounds.iter().flat_map(|it| &it.1).filter(|(name, _)| name == step);
                let best = times.map(|(_, time)| time.as_nanos() / ops as u128).min();
                best.map_or(String::new(), |it| it.to_string())
            });
            println!("| {name} | {ops} | {level} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts").install(work)
}

/// The number of ops, and the time of each step.
fn time_steps(text: &str, optimize: bool) -> ropt::Result<(usize, Vec<(String, Duration)>)> {
    let (tool, steps, stages) = (Tool::new(), Timing::default(), Timing::default());
    let mut cx = tool.context();
    let source = cx.add_source("input", text)?;
    let mut ir = steps.step("parse", || ropt::parse::parse(&cx, source))?;
    let ops = ir.op_count();
    steps.step("verify", || ropt::verify(&ir, ir.root()))?;
    steps.step("print", || print(&ir, ir.root(), &PrintOptions::default()));

    let backend = tool.backend(None, &Options { optimize, ..Options::default() })?;
    let mut manager = PassManager::default();
    backend.add_stages(&mut manager, None, None);
    manager.observers.push(Box::new(stages.clone()));
    steps.step(EMIT, || backend.emit(&manager, &mut ir, &mut Vec::new()))?;

    let (mut times, stages) = (steps.totals(), stages.totals());
    if let Some((_, whole)) = times.last_mut() {
        *whole -= stages.iter().map(|(_, time)| time).sum();
    }
    Ok((ops, [times, stages].concat()))
}

fn race_table() -> Result<(), Box<dyn Error>> {
    println!(
        "\nropt's milliseconds and megabytes per command, and how many times as much the others take\n"
    );
    println!(
        "| Input | Job | ms | MB | Their time | `llc` alone | Their memory |\n|{}",
        "---|".repeat(7)
    );
    let folder = tempfile::tempdir()?;
    for (name, text) in inputs::all() {
        std::fs::write(folder.path().join("in.mlir"), text)?;
        for (job, flags, commands) in race::jobs() {
            let costs = race::race(folder.path(), flags, &commands)?;
            let ratio = |time: Duration| format!("{:.1}x", time.div_duration_f64(costs.ours));
            println!(
                "| {name} | {job} | {:.1} | {} | {} | {} | {:.1}x |",
                1e3 * costs.ours.as_secs_f64(),
                costs.our_memory / 1024,
                ratio(costs.chain),
                if commands.len() > 1 { ratio(costs.last) } else { String::new() },
                costs.their_memory as f64 / costs.our_memory as f64,
            );
        }
    }
    Ok(())
}
