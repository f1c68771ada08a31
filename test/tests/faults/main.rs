//! Takes mutated files through parsing, every pass and lowering. Each must give a result or a located error.
//! `ROPT_FAULTS=1000000` tries more.
//!
//! Inputs run inside a second process of this program, which has a limit on memory and is replaced if it
//! dies or hangs.

#[path = "../common/mod.rs"]
#[expect(dead_code, reason = "this test only reads files")]
mod common;
mod exercise;
mod inputs;
mod mutate;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::process::{Command, ExitCode, Stdio};
use std::sync::{LazyLock, Mutex, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use fastrand::Rng;
use inputs::Inputs;
use libtest_mimic::{Arguments, Failed, Trial};
use ropt::Tool;

const QUICK: Range<u64> = 0..1500;
/// How many inputs make one test.
const BATCH: u64 = 50_000;
const MAX_KILOBYTES: u64 = 4 << 20;
const MAX_TIME: Duration = Duration::from_secs(if cfg!(debug_assertions) { 60 } else { 10 });
/// Holds the seeds in the process that runs them.
const WORKER: &str = "ROPT_FAULTS_WORKER";

static INPUTS: LazyLock<Inputs> = LazyLock::new(|| {
    Inputs::load(&exercise::context(&Tool::new())).expect("the files can be read")
});
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn seeds_in(text: &str) -> Result<Range<u64>, Failed> {
    let (first, end) = text.split_once("..").unwrap_or(("0", text));
    Ok(first.parse()?..end.parse()?)
}

/// Writes a line for each seed: `valid`, `invalid`, or a fault with tabs for its line breaks.
fn work(seeds: Range<u64>) {
    let tool = Tool::new();
    LazyLock::force(&INPUTS);
    panic::set_hook(Box::new(|info| {
        *LAST_PANIC.lock().expect("nothing panics with it") = info.to_string()
    }));
    for mut rng in seeds.map(Rng::with_seed) {
        let text = INPUTS.mutated(&mut rng);
        let verdict =
            panic::catch_unwind(AssertUnwindSafe(|| exercise::exercise(&tool, &mut rng, &text)));
        let panicked = std::mem::take(&mut *LAST_PANIC.lock().expect("nothing panics with it"));
        match verdict.unwrap_or(Err(String::new())) {
            Ok(is_valid) => println!("{}", if is_valid { "valid" } else { "invalid" }),
            Err(fault) => println!("{}", format!("{panicked}\n{fault}").trim().replace('\n', "\t")),
        }
    }
}

/// The lines of one process, up to its end. The last says so if that was early.
fn watch(seeds: Range<u64>) -> Result<Vec<String>, Failed> {
    let mut worker = Command::new("bash")
        .args(["-c", &format!("ulimit -v {MAX_KILOBYTES} && exec \"$0\"")])
        .arg(env::current_exe()?)
        .env(WORKER, format!("{seeds:?}"))
        .stdout(Stdio::piped())
        .spawn()?;
    let (output, (sender, lines)) =
        (BufReader::new(worker.stdout.take().ok_or("it has no output")?), mpsc::channel());
    thread::spawn(move || {
        output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let mut heard = Vec::new();
    let silence = loop {
        match lines.recv_timeout(MAX_TIME * if heard.is_empty() { 4 } else { 1 }) {
            Ok(line) => heard.push(line),
            Err(silence) => break silence,
        }
    };
    let seed = seeds.start + heard.len() as u64;
    if silence == mpsc::RecvTimeoutError::Timeout {
        worker.kill()?;
    }
    let status = worker.wait()?;
    heard.extend(
        (seed < seeds.end)
            .then(|| format!("seed {seed} hangs or ends the process: {silence}, {status}")),
    );
    Ok(heard)
}

fn test(seeds: Range<u64>) -> Result<(), Failed> {
    let mut lines = Vec::new();
    while let first = seeds.start + lines.len() as u64
        && first < seeds.end
    {
        lines.extend(watch(first..seeds.end)?);
    }
    let mut faults = BTreeMap::new();
    for (seed, line) in
        seeds.clone().zip(&lines).filter(|(_, line)| !["valid", "invalid"].contains(&line.as_str()))
    {
        faults
            .entry(line.split('\t').next().unwrap_or_default().chars().take(90).collect::<String>())
            .or_insert((seed, line));
    }
    let valid = lines.iter().filter(|line| *line == "valid").count();
    println!("{valid} of the {} inputs {seeds:?} are valid", lines.len());
    let mut report = if lines.len() > 100 && valid < lines.len() / 10 {
        "too few reach the passes\n".into()
    } else {
        String::new()
    };
    for (seed, line) in faults.into_values() {
        let path = format!("{}/fault-{seed}.mlir", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&path, INPUTS.mutated(&mut Rng::with_seed(seed)))?;
        report += &format!("{path}: {}\n\n", line.replace('\t', "\n"));
    }
    if report.is_empty() { Ok(()) } else { Err(report.into()) }
}

fn main() -> Result<ExitCode, Failed> {
    if let Ok(seeds) = env::var(WORKER) {
        work(seeds_in(&seeds)?);
        return Ok(ExitCode::SUCCESS);
    }
    let seeds = env::var("ROPT_FAULTS").map_or(Ok(QUICK), |text| seeds_in(&text))?;
    let batches =
        seeds.clone().step_by(BATCH as usize).map(|first| first..seeds.end.min(first + BATCH));
    let trials =
        batches.map(|seeds| Trial::test(format!("mutated files {seeds:?}"), || test(seeds)));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}
