//! Runs every op as machine code for each target and CPU, on edge values, and compares it with the
//! interpreter. Then lists the ops and the selection rules that no executed program has reached.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod idioms;
mod program;
mod suite;
mod vectors;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::{Arc, OnceLock};

use common::{compile, directive, is_executed, test_files, with_module};
use libtest_mimic::{Arguments, Failed, Trial};
use program::Call;
use ropt::pass::FiredRules;
use ropt::passes::TARGETS;
use ropt::passes::codegen::Target;
use ropt::{Context, Ir, Tool, Type};
use ropt_test::trial_needing;
use suite::{ODD_LENGTHS, SCALARS, Suite, VECTORS};

/// The dialects of which each op must be executed.
const DIALECTS: &[&str] =
    &["affine", "arith", "cf", "func", "index", "math", "memref", "scf", "ub", "vector"];
/// Their ops that have no meaning on a CPU: those on block-scaled floats and scalable vectors.
const NOT_FOR_CPUS: &[&str] = &["arith.scaling_", "vector.scalable.", "vector.vscale"];

/// One way to compile the cases.
struct Build {
    suite: &'static Suite,
    target: &'static dyn Target,
    cpu: usize,
    optimize: bool,
    fired: FiredRules,
    assembly: OnceLock<Result<String, Failed>>,
}

impl Build {
    /// Each CPU at `-O0`, where every case keeps its form, and the portable one at `-O2` too. Vectors of
    /// each size that a CPU holds at `-O2`, which folds their loads, and of its largest at `-O0`.
    /// Vectors of odd lengths at each level in turn.
    fn all_for(target: &'static dyn Target) -> Vec<Build> {
        let build = |(suite, cpu, optimize)| Build {
            suite,
            target,
            cpu,
            optimize,
            fired: FiredRules::default(),
            assembly: OnceLock::new(),
        };
        let (cx, mut all) = (Context::new(), vec![(&*SCALARS, 0, true)]);
        for cpu in 0..target.cpus().len() {
            let is_held = |(bytes, _): &&(i64, _)| {
                target.register_class(&cx, cpu, Type::vector(&cx, &[*bytes], Type::I8)).is_some()
            };
            let held = || VECTORS.iter().filter(is_held).map(|(_, suite)| &**suite);
            all.extend(held().map(|suite| (suite, cpu, true)));
            all.push((&*ODD_LENGTHS, cpu, cpu % 2 == 1));
            all.extend(
                [&*SCALARS].into_iter().chain(held().next_back()).map(|it| (it, cpu, false)),
            );
        }
        all.into_iter().map(build).collect()
    }

    fn arch(&self) -> &'static str {
        self.target.names()[0]
    }

    fn runs_here(&self) -> bool {
        self.arch() != std::env::consts::ARCH || self.cpu <= self.target.native_cpu()
    }

    fn compile(&self, text: &str) -> Result<String, Failed> {
        compile(text, self.arch(), Some(self.target.cpus()[self.cpu]), self.optimize, &self.fired)
    }

    fn assembly(&self) -> Result<String, Failed> {
        self.assembly.get_or_init(|| self.compile(&self.suite.module)).clone()
    }

    fn link(&self, folder: &Path) -> Result<(), Failed> {
        fs::write(folder.join("cases.s"), self.assembly()?)?;
        fs::write(folder.join("driver.c"), include_str!("driver.c"))?;
        fs::write(
            folder.join("cases.h"),
            (0..self.suite.cases.len()).map(|it| format!("CASE({it})\n")).collect::<String>(),
        )?;
        let linked = Command::new(self.target.toolchain().compiler)
            .args(["driver.c", "cases.s", "-lm"])
            .current_dir(folder)
            .output()?;
        if linked.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&linked.stderr).into())
        }
    }

    fn test(&self) -> Result<(), Failed> {
        let temporary = tempfile::tempdir()?;
        let folder = temporary.path();
        self.link(folder)?;
        if !self.runs_here() {
            return Ok(());
        }
        let words = self
            .suite
            .calls()
            .iter()
            .flat_map(|call| [call.case as u64].into_iter().chain(call.inputs));
        fs::write(folder.join("calls"), words.flat_map(u64::to_le_bytes).collect::<Vec<u8>>())?;
        let mut command = Command::new("timeout");
        command.arg("120").args(self.target.toolchain().emulator).arg(folder.join("a.out"));
        let run = command.stdin(File::open(folder.join("calls"))?).output()?;
        let (results, mut wrong) = (run.stdout.as_chunks().0, BTreeMap::new());
        let describe = |call: &Call| {
            let [a, b, c] = call.inputs;
            format!(
                "{}\non {a:#x}, {b:#x}, {c:#x} must give {:#x}",
                self.suite.cases[call.case].body, call.result
            )
        };
        for (call, got) in
            self.suite.calls().iter().zip(results.iter().copied().map(u64::from_le_bytes))
        {
            if !call.accepts(self.suite.cases[call.case].result, got) {
                wrong
                    .entry(call.case)
                    .or_insert_with(|| format!("{}, and gives {got:#x}", describe(call)));
            }
        }
        if let Some(call) = self.suite.calls().get(results.len()) {
            wrong.insert(call.case, format!("{}, and ends with {}", describe(call), run.status));
        }
        none_of("are wrong", wrong.into_values().map(|it| it + "\n").collect())
    }

    fn trial(builds: &Arc<[Build]>, position: usize) -> Trial {
        let (build, builds) = (&builds[position], builds.clone());
        let what = if build.runs_here() {
            "agrees with the interpreter"
        } else {
            "is only assembled, as nothing here can run it"
        };
        let (cpu, level) = (build.target.cpus()[build.cpu], 2 * u8::from(build.optimize));
        let tools = build.target.toolchain();
        let needs: Vec<&String> =
            [&tools.compiler].into_iter().chain(tools.emulator.first()).collect();
        trial_needing(
            format!("{}: {cpu} -O{level} on {} {what}", build.arch(), build.suite.name),
            &needs,
            move || builds[position].test(),
        )
    }
}

fn none_of(what: &str, found: Vec<String>) -> Result<(), Failed> {
    if found.is_empty() {
        Ok(())
    } else {
        Err(format!("{} {what}:\n{}", found.len(), found.join("\n")).into())
    }
}

/// The harness runs the programs under `test/mlir`. Here they are only compiled, for their rules.
fn every_rule_is_reached(builds: &[Build]) -> Result<(), Failed> {
    builds.iter().try_for_each(|build| build.assembly().map(drop))?;
    let target = builds[0].target;
    for (path, text) in
        test_files()?.iter().filter(|(path, text)| is_executed(path, text, builds[0].arch()))
    {
        let cpu = directive(text, "FLAGS").into_iter().find_map(|flag| flag.strip_prefix("--cpu="));
        let is_for_it = |build: &&Build| {
            build.suite.name == SCALARS.name
                && cpu.is_none_or(|cpu| cpu == target.cpus()[build.cpu])
        };
        for build in builds.iter().filter(is_for_it) {
            build.compile(text).map_err(|error| {
                format!("{}: {}", path.display(), error.message().unwrap_or(""))
            })?;
        }
    }
    let rules = || target.selection().iter().chain(target.materialization()).copied().flatten();
    let reaching = |rule| builds.iter().filter(move |build| build.fired.contains(rule));
    let assembled = rules()
        .filter(|rule| reaching(rule).next().is_some() && !reaching(rule).any(Build::runs_here))
        .count();
    if assembled > 0 {
        println!(
            "{assembled} rules of {} are only assembled, as nothing here can run them",
            builds[0].arch()
        );
    }
    let unreached = rules().filter(|rule| reaching(rule).next().is_none());
    none_of(
        "rules are reached by no executed program",
        unreached.map(|rule| format!("{}:{}: {}", rule.file, rule.line, rule.text)).collect(),
    )
}

fn every_op_is_executed() -> Result<(), Failed> {
    let (mut executed, programs) = (BTreeSet::new(), test_files()?);
    let programs = programs
        .iter()
        .filter(|(path, text)| is_executed(path, text, "x86_64"))
        .map(|(_, text)| text);
    for text in programs.chain([&SCALARS.module]) {
        with_module(text, |ir: &mut Ir| {
            executed.extend(ir.walk(ir.root()).map(|op| ir.def(op).name));
            Ok(())
        })?;
    }
    let cx = Tool::new().context();
    let ops = cx.op_defs().filter(|def| DIALECTS.contains(&def.dialect())).map(|def| def.name);
    let missing = ops.filter(|name| {
        !executed.contains(name) && !NOT_FOR_CPUS.iter().any(|it| name.starts_with(it))
    });
    none_of("ops are in no executed program", missing.map(String::from).collect())
}

fn main() -> ExitCode {
    let mut trials = vec![Trial::test("every op is executed", every_op_is_executed)];
    for &target in TARGETS {
        let builds: Arc<[Build]> = Build::all_for(target).into();
        trials.extend((0..builds.len()).map(|position| Build::trial(&builds, position)));
        let name = format!("{}: every selection rule is reached", target.names()[0]);
        trials.push(Trial::test(name, move || every_rule_is_reached(&builds)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
