//! Taking the input through the passes to the output.

use std::cell::Cell;
use std::ops::Range;
use std::process::ExitCode;

use ropt_ir::check::PassChecker;
use ropt_ir::parse::parse_part;
use ropt_ir::pass::PassManager;
use ropt_ir::print::print;
use ropt_ir::{Context, Diagnostic, Ir, Result, Severity, SourceId, verify};

use super::options::Options;
use super::timing::Timing;
use super::{expected, files, interpret};
use crate::Tool;

pub(super) struct Job<'a> {
    options: &'a Options,
    manager: PassManager,
    timing: Timing,
    checker: PassChecker,
    /// What the interpreted program exited with.
    status: Cell<u8>,
}

impl<'a> Job<'a> {
    pub fn new(tool: &Tool, options: &'a Options, cx: &Context) -> Result<Self> {
        let timing = Timing::default();
        let mut manager = PassManager {
            verify_each: options.verify_each.unwrap_or(true),
            single_threaded: options.single_threaded,
            settings: tool.settings(),
            ..PassManager::default()
        };
        manager.passes = options.pipeline.create(cx, tool.passes(), &manager.settings)?;
        manager.observers.extend(options.dumps.observer(&options.print));
        if options.timing {
            manager.observers.push(Box::new(timing.clone()));
        }
        let checker = PassChecker::default();
        if options.check_passes {
            manager.verify_each = true;
            manager.observers.push(Box::new(checker.clone()));
        }
        if options.dump_pipeline {
            files::tell(&format!("{}\n", options.pipeline));
        }
        Ok(Self { options, manager, timing, checker, status: Cell::new(0) })
    }

    /// Standard output gets the parts that were accepted. A file is written only if all were.
    pub fn run(&self, cx: &Context, source: SourceId) -> Result<ExitCode> {
        let (options, file) = (self.options, cx.source(source));
        let (mut output, mut succeeded) = (Vec::new(), true);
        for (index, part) in parts(&file.text, options.split_marker.as_deref()).enumerate() {
            if index > 0 && !options.output_marker.is_empty() {
                output.push(format!("{}\n", options.output_marker));
            }
            let mut reports = Vec::new();
            match self.run_part(cx, source, part.clone(), &mut reports) {
                Ok(pieces) => output.extend(pieces),
                Err(error) => reports.push(error),
            }
            if let Some(agreement) = options.verify_diagnostics {
                reports = expected::mismatches(cx, file, part, &reports, agreement);
            }
            succeeded &= reports.iter().all(|it| it.message().severity != Severity::Error);
            reports.iter().for_each(|report| files::show(cx, report));
        }
        if succeeded || options.output.is_none() {
            self.timing.step("write", || files::write(options.output.as_deref(), &output))?;
        }
        if options.timing {
            files::tell(&self.timing.report());
        }
        Ok(if succeeded { self.status.get().into() } else { ExitCode::FAILURE })
    }

    fn run_part(
        &self,
        cx: &Context,
        source: SourceId,
        part: Range<usize>,
        reports: &mut Vec<Diagnostic>,
    ) -> Result<Vec<String>> {
        let is_last = part.end == cx.source(source).text.len();
        let mut ir = self.timing.step("parse", || parse_part(cx, source, part))?;
        self.timing.step("verify", || verify(&ir, ir.root()))?;
        let pieces = self.transform(&mut ir, reports);
        reports.extend(self.checker.finish());
        if is_last {
            std::mem::forget(ir);
        }
        pieces
    }

    fn transform(&self, ir: &mut Ir, reports: &mut Vec<Diagnostic>) -> Result<Vec<String>> {
        self.manager.run(ir, reports)?;
        if self.options.interpret {
            self.status.set(self.timing.step("interpret", || interpret::run(ir))?);
            return Ok(Vec::new());
        }
        let text = self.timing.step("print", || print(ir, ir.root(), &self.options.print));
        Ok(vec![text, "\n".into()])
    }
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
