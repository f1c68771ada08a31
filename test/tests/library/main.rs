//! Tests of the library, through what a crate that depends on `ropt` can reach.

mod checking;
mod conversion;
mod declarations;
mod enclose;
mod large_text;
mod limits;
mod parts;
mod pass_manager;
mod pipeline;
mod promises;
mod ranges;
mod round_trip;
mod tool;
mod unreachable_rules;

use ropt::pass::PassManager;
use ropt::prelude::*;
use ropt::print::{PrintOptions, print};
use ropt_test::filecheck::FileCheck;

/// A local pass that is a function.
struct Simple(&'static str, fn(&mut Ir, &mut Env, Op) -> Result);

impl Pass for Simple {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        self.1(ir, env, root)
    }
}

/// What a user would see of a run: its diagnostics, and then the IR if there was no error.
fn transcript(manager: &PassManager, text: &str) -> String {
    let mut cx = ropt::Tool::new().dialect(&conversion::DIALECT).context();
    let source = cx.add_source("input", text).unwrap();
    let mut ir = ropt::parse::parse(&cx, source).unwrap();
    ropt::verify(&ir, ir.root()).unwrap();
    let mut reports = Vec::new();
    let ending =
        match manager.run(&mut ir, &mut reports).and_then(|()| ropt::verify(&ir, ir.root())) {
            Ok(()) => print(&ir, ir.root(), &PrintOptions::default()),
            Err(error) => error.render(&cx, false),
        };
    reports.iter().map(|report| report.render(&cx, false)).chain([ending]).collect()
}

/// Matches the transcript against the text's own `CHECK` lines.
#[track_caller]
fn check(manager: &PassManager, text: &str) {
    let seen = transcript(manager, text);
    if let Err(failure) = FileCheck::default().check("input", text, &seen) {
        panic!("{failure}\n{seen}");
    }
}
