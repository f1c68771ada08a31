//! All that a compiler built on ropt knows.

use std::process::ExitCode;

use ropt_ir::Context;
use ropt_ir::def::DialectDef;
use ropt_ir::pass::{PassDef, Settings};
use ropt_passes::conversion::{LOWERINGS, Lower, Lowering};

/// A compiler: ropt's dialects, passes and targets, and any that are added.
#[derive(Clone)]
pub struct Tool {
    dialects: Vec<&'static DialectDef>,
    passes: Vec<PassDef>,
    lowerings: Vec<&'static Lowering>,
}

const LOWER: PassDef =
    PassDef::new("lower", "Lowers all dialects for the code generator", |args| {
        Ok(Box::new(Lower::new(
            args.setting::<Tool>().map_or(LOWERINGS, |it| &it.lowerings).iter().copied(),
        )))
    });

impl Default for Tool {
    fn default() -> Self {
        Self::new()
    }
}

impl Tool {
    /// What the `ropt` command has.
    pub fn new() -> Self {
        Self {
            dialects: ropt_dialects::ALL.to_vec(),
            passes: ropt_passes::ALL.to_vec(),
            lowerings: LOWERINGS.to_vec(),
        }
        .pass(LOWER)
    }

    /// Adds a dialect.
    pub fn dialect(mut self, dialect: &'static DialectDef) -> Self {
        self.dialects.push(dialect);
        self
    }

    /// Adds a pass, in place of any other of its name. It gets a flag.
    pub fn pass(mut self, pass: PassDef) -> Self {
        self.passes.retain(|known| known.name != pass.name);
        self.passes.push(pass);
        self
    }

    /// Adds a lowering to the `lower` stage.
    pub fn lowering(mut self, lowering: &'static Lowering) -> Self {
        self.lowerings.push(lowering);
        self
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.set(self.clone());
        settings
    }

    /// The passes that can be asked for by name.
    pub fn passes(&self) -> &[PassDef] {
        &self.passes
    }

    /// A new context that knows the dialects.
    pub fn context(&self) -> Context {
        let mut cx = Context::new();
        self.dialects.iter().for_each(|dialect| cx.register(dialect));
        cx
    }

    /// Does what the process's arguments ask. It leaves its memory to the process's end to free.
    pub fn main(&self) -> ExitCode {
        crate::cli::main(self)
    }
}
