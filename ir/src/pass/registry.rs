//! Passes by name, as the command line and pipelines ask for them.

use std::any::Any;
use std::str::FromStr;

use super::{Env, Pass, Settings};
use crate::diagnostic::suggestion;
use crate::{Diagnostic, Ir, Loc, Op, Result};

/// Makes a pass from its options.
pub type CreatePass = fn(&PassArgs) -> Result<Box<dyn Pass>>;

/// The work of a pass that has no state: see [`Pass::run`].
pub type RunPass = fn(&mut Ir, &mut Env, Op) -> Result;

#[derive(Clone, Copy)]
enum Maker {
    Create(CreatePass),
    Function(RunPass),
}

struct FunctionPass(&'static str, RunPass);

impl Pass for FunctionPass {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        self.1(ir, env, root)
    }
}

/// A pass that can be asked for by name.
///
/// ```text
/// PassDef::new("cse", "Merges equal ops", |_| Ok(Box::new(Cse)))
/// PassDef::new("unroll", "Unrolls loops", |args| Ok(Box::new(Unroll(args.get("factor", 4)?))))
///     .options(&[("factor", "How many copies of the body to make")])
/// ```
#[derive(Clone, Copy)]
pub struct PassDef {
    /// Its flag, and its name in a pipeline.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
    /// The name and summary of each option.
    pub options: &'static [(&'static str, &'static str)],
    maker: Maker,
}

impl PassDef {
    /// A pass without options.
    pub const fn new(name: &'static str, summary: &'static str, create: CreatePass) -> Self {
        Self { name, summary, options: &[], maker: Maker::Create(create) }
    }

    /// A [local](Pass::is_local) pass that is one function.
    pub const fn function(name: &'static str, summary: &'static str, run: RunPass) -> Self {
        Self { name, summary, options: &[], maker: Maker::Function(run) }
    }

    /// Gives it options, each a name and a summary.
    pub const fn options(mut self, options: &'static [(&'static str, &'static str)]) -> Self {
        self.options = options;
        self
    }

    /// Makes the pass. Fails on an option that it lacks, or a value that it cannot read.
    pub fn create(&self, given: &[(String, String)], settings: &Settings) -> Result<Box<dyn Pass>> {
        let known = || self.options.iter().map(|&(name, _)| name);
        if let Some((name, _)) = given.iter().find(|(name, _)| !known().any(|it| it == name)) {
            let hint = suggestion(name, known());
            let text = format!("the pass `{}` has no option `{name}`{hint}", self.name);
            return Err(Diagnostic::error(Loc::UNKNOWN, text));
        }
        match self.maker {
            Maker::Create(create) => create(&PassArgs { pass: self.name, given, settings }),
            Maker::Function(run) => Ok(Box::new(FunctionPass(self.name, run))),
        }
    }
}

/// What a pass is made from.
pub struct PassArgs<'a> {
    pass: &'static str,
    given: &'a [(String, String)],
    settings: &'a Settings,
}

impl<'a> PassArgs<'a> {
    /// The value of an option, or `default`. An option that is named without a value is `true`.
    pub fn get<T: FromStr>(&self, name: &str, default: T) -> Result<T> {
        let Some((_, text)) = self.given.iter().rfind(|(given, _)| given == name) else {
            return Ok(default);
        };
        let as_bool = || match text.as_str() {
            "0" => "false".parse().ok(),
            "1" => "true".parse().ok(),
            _ => None,
        };
        text.parse().ok().or_else(as_bool).ok_or_else(|| {
            let text = format!("the option `{name}` of `{}` cannot be `{text}`", self.pass);
            Diagnostic::error(Loc::UNKNOWN, text)
        })
    }

    /// The setting of a type, in the run that the pass is made for.
    pub fn setting<T: Any>(&self) -> Option<&'a T> {
        self.settings.get()
    }
}
