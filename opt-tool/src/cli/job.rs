//! Taking the input through the passes to the output.

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use ropt_ir::parse::parse;
use ropt_ir::pass::PassManager;
use ropt_ir::print::print;
use ropt_ir::{Context, Result, SourceId, verify};

use super::files;
use super::options::Options;
use crate::Tool;

pub(super) struct Job<'a> {
    options: &'a Options,
    manager: PassManager,
}

impl<'a> Job<'a> {
    pub fn new(tool: &Tool, options: &'a Options, cx: &Context) -> Result<Self> {
        let mut manager = PassManager {
            verify_each: options.verify_each.unwrap_or(true),
            single_threaded: options.single_threaded,
            ..PassManager::default()
        };
        manager.passes = options.pipeline.create(cx, tool.passes(), &manager.settings)?;
        if options.dump_pipeline {
            files::tell(&format!("{}\n", options.pipeline));
        }
        Ok(Self { options, manager })
    }

    pub fn run(&self, cx: &Context, source: SourceId) -> Result<ExitCode> {
        let mut ir = ManuallyDrop::new(parse(cx, source)?);
        verify(&ir, ir.root())?;
        let mut reports = Vec::new();
        let outcome = self.manager.run(&mut ir, &mut reports);
        reports.iter().for_each(|report| files::show(cx, report));
        outcome?;
        let text = print(&ir, ir.root(), &self.options.print);
        files::write(self.options.output.as_deref(), &[text, "\n".into()])?;
        Ok(ExitCode::SUCCESS)
    }
}
