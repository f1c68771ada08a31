//! What a pass or a pattern can reach beyond the IR that it edits.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::{Pass, PassManager};
use crate::rewrite::TypeConverter;
use crate::{Context, Cursor, Diagnostic, Ident, Ir, Op, Result, SymbolTable};

/// Values that all passes of a run can read, one of each type: the target, for example.
#[derive(Default, Clone)]
pub struct Settings(Vec<Arc<dyn Any + Send + Sync>>);

impl Settings {
    /// Adds a value, in place of any other of its type.
    pub fn set<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.insert(0, Arc::new(value));
    }

    /// The value of a type.
    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }
}

/// Builds what a local pass asked its module for.
pub(super) type Build = Box<dyn FnOnce(&mut Ir) -> Result + Send>;

/// The surroundings of a running pass.
pub struct Env<'a> {
    cx: &'a Context,
    pub(super) manager: &'a PassManager,
    /// The module that the IR was copied out of.
    pub(super) outer: Option<(&'a Ir<'a>, &'a SymbolTable)>,
    /// Whether the IR that the next pass gets is known to verify.
    pub(super) is_verified: bool,
    pub(super) requests: Vec<(Ident, Build)>,
    pub(super) reports: Vec<Diagnostic>,
    pub(super) scratch: Vec<Box<dyn Any>>,
    pub(crate) trail: super::blame::Trail,
    pub(crate) converter: Option<Arc<dyn TypeConverter + Send>>,
}

impl<'a> Env<'a> {
    /// Surroundings for running a pass or a driver directly, with a manager's settings.
    pub fn new(cx: &'a Context, manager: &'a PassManager) -> Self {
        let (requests, reports, scratch, trail) = Default::default();
        Self {
            cx,
            manager,
            outer: None,
            is_verified: false,
            requests,
            reports,
            scratch,
            trail,
            converter: None,
        }
    }

    /// Runs code of a pass. A panic becomes an error that names the pass.
    pub(super) fn guarded<T>(
        &mut self,
        pass: &dyn Pass,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        outcome.map_err(|payload| self.trail.panicked(pass, &*payload))?
    }

    /// The context.
    pub fn cx(&self) -> &'a Context {
        self.cx
    }

    /// The run's setting of a type.
    #[inline]
    pub fn setting<T: Any>(&self) -> Option<&'a T> {
        self.manager.settings.get()
    }

    /// State that the patterns of one pass share. It starts afresh for each run of the pass.
    #[inline]
    pub fn scratch<T: Any + Default>(&mut self) -> &mut T {
        let position = self.scratch.iter().position(|it| it.is::<T>()).unwrap_or_else(|| {
            self.scratch.push(Box::new(T::default()));
            self.scratch.len() - 1
        });
        self.scratch[position].downcast_mut().expect("it was found by its type")
    }

    /// For a local pass, a symbol of the module, and the IR that holds it. That IR is as it was before
    /// the current run of local passes, so read only what those leave alone, and no function's body.
    pub fn symbol(&self, name: Ident) -> Option<(&'a Ir<'a>, Op)> {
        self.outer.and_then(|(module, symbols)| Some((module, symbols.get(name)?)))
    }

    /// Asks the module for a symbol, such as a string or a support routine, whose name is made from
    /// its content. Unless the module has it, `build` makes it at the cursor, once for all who ask. It
    /// goes through this pass and the later ones, and is added at the module's end.
    pub fn request(&mut self, name: Ident, build: impl FnOnce(&mut Ir) -> Result + Send + 'static) {
        if self.requests.last().is_none_or(|(last, _)| *last != name) {
            self.requests.push((name, Box::new(build)));
        }
    }

    /// Adds the symbols that were asked for to the end of a module, and tells whether any were new.
    pub(crate) fn build_requests(&mut self, ir: &mut Ir) -> Result<bool> {
        let (symbols, mut built) = (SymbolTable::new(ir, ir.root())?, hashbrown::HashSet::new());
        ir.set_cursor(Cursor::End(ir.body()));
        for (name, build) in self.requests.drain(..) {
            if symbols.get(name).is_none() && built.insert(name) {
                build(ir)?;
            }
        }
        Ok(!built.is_empty())
    }

    /// Reports a remark or a warning. They reach the user in the order of the functions.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.reports.push(diagnostic);
    }
}
