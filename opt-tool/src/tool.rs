//! All that a compiler built on ropt knows.

use std::process::ExitCode;

use ropt_ir::Context;
use ropt_ir::def::DialectDef;
use ropt_ir::pass::PassDef;

/// A compiler: ropt's dialects, passes and targets, and any that are added.
#[derive(Clone)]
pub struct Tool {
    dialects: Vec<&'static DialectDef>,
    passes: Vec<PassDef>,
}

impl Default for Tool {
    fn default() -> Self {
        Self::new()
    }
}

impl Tool {
    /// What the `ropt` command has.
    pub fn new() -> Self {
        Self { dialects: ropt_dialects::ALL.to_vec(), passes: ropt_passes::ALL.to_vec() }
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
