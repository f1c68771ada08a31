//! Taking the input through the passes to the output.

use std::cell::Cell;
use std::ops::Range;
use std::process::ExitCode;

use ropt_ir::check::PassChecker;
use ropt_ir::parse::parse_part;
use ropt_ir::pass::PassManager;
use ropt_ir::print::print_pieces;
use ropt_ir::{Context, Diagnostic, Ir, Result, Severity, SourceId, verify};

use super::compiling::{Compiling, Goal};
use super::options::Options;
use super::progress::Progress;
use super::timing::Timing;
use super::{execute, expected, files, interpret};
use crate::Tool;
use crate::view::StagePage;

/// A shorter input is seldom given to other threads.
const BYTES_WORTH_THREADS: usize = 64 << 10;

pub(super) struct Job<'a> {
    options: &'a Options,
    manager: PassManager,
    timing: Timing,
    progress: Progress,
    checker: PassChecker,
    page: StagePage,
    /// What the program exited with.
    status: Cell<u8>,
}

impl<'a> Job<'a> {
    pub fn new(tool: &Tool, options: &'a Options, cx: &Context) -> Result<Self> {
        let (timing, Compiling { goal, backend, stages }) = (Timing::default(), &options.compiling);
        let verifies_unasked =
            cfg!(debug_assertions) || matches!(goal, Goal::Print | Goal::Interpret | Goal::Page);
        let mut manager = PassManager {
            verify_each: options.check_passes || options.verify_each.unwrap_or(verifies_unasked),
            single_threaded: options.single_threaded,
            ..PassManager::default()
        };
        if let Some(backend) = backend {
            backend.configure(&mut manager);
            manager.settings.set(backend.clone());
        }
        manager.passes = options.pipeline.create(cx, tool.passes(), &manager.settings)?;
        let named = manager.passes.len();
        if let (Some(backend), Some((start, stop))) = (backend, *stages) {
            backend.add_stages(&mut manager, start, stop);
        }
        manager.observers.extend(options.dumps.observer(&options.print));
        if options.timing {
            manager.observers.push(Box::new(timing.clone()));
        }
        let checker = PassChecker::default();
        if options.check_passes {
            manager.observers.push(Box::new(checker.clone()));
        }
        let (progress, page) = (Progress::new(), StagePage::default());
        manager.observers.extend(progress.observer());
        if *goal == Goal::Page {
            manager.observers.push(Box::new(page.clone()));
        }
        if options.dump_pipeline {
            let mut pipeline = options.pipeline.clone();
            manager.passes[named..].iter().try_for_each(|stage| pipeline.push(stage.name(), ""))?;
            files::tell(&format!("{pipeline}\n"));
        }
        Ok(Self { options, manager, timing, progress, checker, page, status: Cell::new(0) })
    }

    /// Standard output gets the parts that were accepted. A file is written only if all were.
    pub fn run(&self, cx: &Context, source: SourceId) -> Result<ExitCode> {
        let (options, file) = (self.options, cx.source(source));
        if options.single_threaded || file.text.len() >= BYTES_WORTH_THREADS {
            // The main thread works too, which saves starting another, and the memory that it would take.
            let threads =
                rayon::ThreadPoolBuilder::new().num_threads(options.single_threaded.into());
            _ = threads.use_current_thread().build_global();
        }
        self.progress.start();
        let (mut output, mut succeeded) = (Vec::new(), true);
        for (index, part) in parts(&file.text, options.split_marker.as_deref()).enumerate() {
            if index > 0 && !options.output_marker.is_empty() {
                output.push(format!("{}\n", options.output_marker));
            }
            let mut reports = Vec::new();
            let pieces = self.run_part(cx, source, part.clone(), &mut reports);
            let pieces = pieces.map_err(|error| reports.push(error)).unwrap_or_default();
            if let Some(agreement) = options.verify_diagnostics {
                reports = expected::mismatches(cx, file, part, &reports, agreement);
            }
            succeeded &= reports.iter().all(|it| it.message().severity != Severity::Error);
            reports.iter().for_each(|report| files::show(cx, report));
            if let Compiling { goal: Goal::Run, backend: Some(backend), .. } = &options.compiling
                && !pieces.is_empty()
            {
                let run = || execute::link_and_run(&pieces, &backend.target().toolchain());
                self.end_with(self.timing.step("link and run", run)?);
            } else {
                output.extend(pieces);
            }
        }
        if succeeded || options.output.is_none() {
            self.timing.step("write", || files::write(options.output.as_deref(), &output))?;
        }
        if options.timing {
            files::tell(&self.timing.report());
        }
        Ok(if succeeded { self.status.get().into() } else { ExitCode::FAILURE })
    }

    /// Runs a step that writes nothing to standard output.
    fn step<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        self.progress.during(name, || self.timing.step(name, work))
    }

    /// Of several programs, the first that fails gives the status.
    fn end_with(&self, status: u8) {
        self.status.update(|first| if first == 0 { status } else { first });
    }

    fn run_part(
        &self,
        cx: &Context,
        source: SourceId,
        part: Range<usize>,
        reports: &mut Vec<Diagnostic>,
    ) -> Result<Vec<String>> {
        let is_last = part.end == cx.source(source).text.len();
        let mut ir = self.step("parse", || parse_part(cx, source, part))?;
        self.step("verify", || verify(&ir, ir.root()))?;
        self.progress.expect(&ir);
        if self.options.compiling.goal == Goal::Page {
            self.page.add_input(&ir, cx.source(source));
        }
        let pieces = self.transform(&mut ir, reports);
        reports.extend(self.checker.finish());
        if is_last {
            std::mem::forget(ir);
        }
        pieces
    }

    fn transform(&self, ir: &mut Ir, reports: &mut Vec<Diagnostic>) -> Result<Vec<String>> {
        let Compiling { goal, backend, stages } = &self.options.compiling;
        if *goal == Goal::Run {
            execute::require_main(ir)?;
        }
        if let (Goal::Assembly | Goal::Run, Some(backend)) = (goal, backend) {
            // A program that is run would inherit the setting.
            if *goal == Goal::Assembly {
                grow_by_small_pages();
            }
            let emit = || backend.emit(&self.manager, ir, reports);
            return Ok(self.step("passes and assembly", emit)?.into_pieces());
        }
        self.progress.during("passes", || self.manager.run(ir, reports))?;
        if let (Goal::Page, Some(backend)) = (goal, backend) {
            if stages.is_some_and(|(_, stop)| stop.is_none()) {
                self.page.add("assembly", backend.listing(ir)?);
            }
            let name = self.options.input.as_deref().unwrap_or("<stdin>".as_ref());
            return Ok(vec![self.page.finish(ir.cx(), &name.to_string_lossy())]);
        }
        if *goal == Goal::Interpret {
            self.end_with(self.timing.step("interpret", || interpret::run(ir))?);
            return Ok(Vec::new());
        }
        let mut pieces = self.step("print", || print_pieces(ir, ir.root(), &self.options.print));
        pieces.push("\n".into());
        Ok(pieces)
    }
}

/// Huge pages speed up parsing, which fills them. The back end keeps a little of many sizes on each thread, so they
/// would add a seventh to its peak. A refusal costs only that.
fn grow_by_small_pages() {
    #[cfg(target_os = "linux")]
    rustix::thread::disable_transparent_huge_pages(true).ok();
}

/// The ranges between the markers. Further dashes belong to a marker.
fn parts(text: &str, marker: Option<&str>) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next.take()?;
        let Some((part, rest)) = marker.and_then(|marker| text[start..].split_once(marker)) else {
            return Some(start..text.len());
        };
        next = Some(text.len() - rest.trim_start_matches('-').len());
        Some(start..start + part.len())
    })
}
