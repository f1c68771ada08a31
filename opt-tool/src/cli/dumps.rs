//! Printing the IR around passes: `--mlir-print-ir-before`, `-after` and their kin.

use std::sync::Mutex;

use ropt_ir::pass::{Observer, Pass};
use ropt_ir::print::{PrintOptions, print};
use ropt_ir::{Ir, Op, Result, verify_without_symbols};

use super::files;

/// The passes around which the IR is printed.
#[derive(Clone)]
pub(super) struct Dumps {
    pub before: Selection,
    pub after: Selection,
    pub only_changes: bool,
}

#[derive(Clone)]
pub(super) struct Selection {
    pub all: bool,
    pub names: Vec<String>,
}

impl Selection {
    fn has(&self, pass: &dyn Pass) -> bool {
        self.all || self.names.iter().any(|name| name == pass.name())
    }
}

impl Dumps {
    pub fn observer(&self, options: &PrintOptions) -> Option<Box<dyn Observer>> {
        let dumper =
            Dumper { dumps: self.clone(), options: options.clone(), last: Mutex::default() };
        let is_wanted = [&self.before, &self.after].iter().any(|it| it.all || !it.names.is_empty());
        is_wanted.then(|| Box::new(dumper) as _)
    }
}

struct Dumper {
    dumps: Dumps,
    options: PrintOptions,
    /// The text before the running pass.
    last: Mutex<String>,
}

impl Dumper {
    fn text(&self, ir: &Ir, root: Op) -> String {
        let mut options = self.options.clone();
        options.generic |= verify_without_symbols(ir, root).is_err();
        print(ir, root, &options)
    }
}

impl Observer for Dumper {
    fn before(&self, pass: &dyn Pass, ir: &Ir, root: Op) -> Result {
        if self.dumps.before.has(pass) {
            dump("Before", pass, &self.text(ir, root));
        }
        if let (true, Ok(mut last)) = (self.dumps.only_changes, self.last.lock()) {
            *last = self.text(ir, root);
        }
        Ok(())
    }

    fn after(&self, pass: &dyn Pass, ir: &Ir, root: Op) -> Result {
        if self.dumps.after.has(pass) {
            let text = self.text(ir, root);
            if !self.last.lock().is_ok_and(|last| *last == text) {
                dump("After", pass, &text);
            }
        }
        Ok(())
    }
}

/// The heading has mlir-opt's form, which people's tests and scripts look for.
fn dump(when: &str, pass: &dyn Pass, text: &str) {
    let name = pass.name();
    files::tell(&format!("// -----// IR Dump {when} {name} ({name}) //----- //\n{text}\n"));
}
