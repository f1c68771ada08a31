//! Running a list of passes.

use super::units::Units;
use super::{Env, FiredRules, Pass, Settings, local};
use crate::verify::{Extent, verify_with};
use crate::{Cursor, Diagnostic, Ir, Op, Result};

/// Looks at the IR around each pass.
pub trait Observer: Send + Sync {
    /// Whether it must see the whole module, rather than each function as a thread gets to it.
    fn needs_whole_module(&self) -> bool {
        true
    }

    /// Runs before a pass.
    fn before(&self, _pass: &dyn Pass, _ir: &Ir, _root: Op) -> Result {
        Ok(())
    }

    /// Runs after a pass.
    fn after(&self, _pass: &dyn Pass, _ir: &Ir, _root: Op) -> Result {
        Ok(())
    }
}

/// Passes, and how to run them.
///
/// Local passes that follow each other run together, on one function or a few at a time, in arenas of their own.
/// The result is the same for any number of threads.
#[derive(Default)]
pub struct PassManager {
    /// The passes, in order.
    pub passes: Vec<Box<dyn Pass>>,
    /// What the passes can read.
    pub settings: Settings,
    /// Whether the IR is verified after each pass.
    pub verify_each: bool,
    /// Whether all work stays on the calling thread.
    pub single_threaded: bool,
    /// Those that look at the IR around each pass.
    pub observers: Vec<Box<dyn Observer>>,
}

impl PassManager {
    /// Adds a pass at the end.
    pub fn add(&mut self, pass: impl Pass + 'static) -> &mut Self {
        self.passes.push(Box::new(pass));
        self
    }

    /// Runs the passes on a module that verifies. Remarks and warnings are added to `reports`. After an
    /// error, the IR is of no more use.
    pub fn run(&self, ir: &mut Ir, reports: &mut Vec<Diagnostic>) -> Result {
        self.run_passes(&self.with_preludes(), ir, reports)
    }

    fn with_preludes(&self) -> Vec<&dyn Pass> {
        self.passes.iter().flat_map(|pass| pass.prelude().into_iter().chain([&**pass])).collect()
    }

    /// Runs the passes, and hands each piece of the result to `finish` as soon as it is ready, as a
    /// small module. What `finish` gives comes back in the module's order. The IR is left half done.
    pub fn run_and_finish<T: Send>(
        &self,
        ir: &mut Ir,
        reports: &mut Vec<Diagnostic>,
        finish: impl Fn(Ir) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let passes = self.with_preludes();
        let fused =
            passes.iter().rev().take_while(|pass| pass.is_local() && self.can_fuse()).count();
        let (first, last) = passes.split_at(passes.len() - fused);
        self.run_passes(first, ir, reports)?;
        match Units::split(ir) {
            Some(units) => local::run(self, last, (ir, units), reports, finish),
            None => {
                self.run_passes(last, ir, reports)?;
                Ok(vec![finish(ir.duplicate())?])
            }
        }
    }

    /// Observers of the whole module see nested passes too, and in the module's order.
    pub(super) fn may_use_threads(&self) -> bool {
        !self.single_threaded && self.can_fuse()
    }

    fn observers_of(&self, pass: &dyn Pass) -> impl Iterator<Item = &dyn Observer> {
        let observers = if pass.is_group() { &[] } else { &self.observers[..] };
        observers.iter().map(|observer| &**observer)
    }

    fn can_fuse(&self) -> bool {
        !self.observers.iter().any(|observer| observer.needs_whole_module())
    }

    fn run_passes(
        &self,
        passes: &[&dyn Pass],
        ir: &mut Ir,
        reports: &mut Vec<Diagnostic>,
    ) -> Result {
        for group in passes.chunk_by(|a, b| a.is_local() && b.is_local() && self.can_fuse()) {
            if group[0].is_local()
                && self.can_fuse()
                && let Some(units) = Units::split(ir)
            {
                self.run_apart(units, group, ir, reports)?;
                continue;
            }
            for &pass in group {
                self.run_alone(pass, ir, reports)?;
            }
        }
        Ok(())
    }

    /// Runs one pass over the whole module, with the observers around it.
    fn run_alone(&self, pass: &dyn Pass, ir: &mut Ir, reports: &mut Vec<Diagnostic>) -> Result {
        let root = ir.root();
        let whole = || self.observers_of(pass).filter(|observer| observer.needs_whole_module());
        whole().try_for_each(|observer| observer.before(pass, ir, root))?;
        if let Some(units) = pass.is_local().then(|| Units::split(ir)).flatten() {
            self.run_apart(units, &[pass], ir, reports)?;
        } else {
            let mut env = Env::new(ir.cx(), self);
            env.is_verified = true;
            let outcome = self.run_in_place(pass, ir, &mut env);
            reports.append(&mut env.reports);
            outcome?;
        }
        whole().try_for_each(|observer| observer.after(pass, ir, root))
    }

    /// Runs local passes on each unit, and puts the results together under the same root.
    fn run_apart(
        &self,
        units: Units,
        passes: &[&dyn Pass],
        ir: &mut Ir,
        reports: &mut Vec<Diagnostic>,
    ) -> Result {
        let mut pieces = local::run(self, passes, (ir, units), reports, Ok)?;
        let giant = pieces.iter().position(|piece| !piece.is_unit);
        if let Some(at) = giant {
            *ir = pieces.remove(at);
        } else {
            ir.clear_body();
        }
        let start = ir.start_of(ir.body());
        for (at, piece) in pieces.into_iter().enumerate() {
            ir.set_cursor(if Some(at) < giant { start } else { Cursor::End(ir.body()) });
            ir.import_all(&piece, piece.ops(piece.body()));
        }
        ir.set_cursor(Cursor::End(ir.body()));
        Ok(())
    }

    fn run_in_place(&self, pass: &dyn Pass, ir: &mut Ir, env: &mut Env) -> Result {
        loop {
            self.run_one(pass, ir, env, ir.root())?;
            if !env.build_requests(ir)? {
                return Ok(());
            }
            env.is_verified = false;
        }
    }

    pub(super) fn run_one(&self, pass: &dyn Pass, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let is_nested = root != ir.root();
        let piecewise = || {
            self.observers_of(pass).filter(|observer| is_nested || !observer.needs_whole_module())
        };
        piecewise().try_for_each(|observer| observer.before(pass, ir, root))?;
        env.scratch.clear();
        let fired = self.settings.get::<FiredRules>();
        env.trail.is_kept = self.verify_each || fired.is_some();
        if self.verify_each && env.is_verified && !pass.is_group() {
            ir.journal.note_edits();
        }
        let outcome = env.guarded(pass, |env| pass.run(ir, env, root));
        let edits = ir.journal.take_edits();
        outcome?;
        fired.inspect(|fired| fired.add(&env.trail));
        piecewise().try_for_each(|observer| observer.after(pass, ir, root))?;
        let has_symbols = !is_nested && env.outer.is_none() && env.requests.is_empty();
        // The passes of a group have each been verified, apart from their use of symbols.
        if self.verify_each && (has_symbols || !pass.is_group() || !env.is_verified) {
            let extent =
                Extent { has_symbols, may_use_threads: !self.single_threaded, edits: &edits };
            let verdict = verify_with(ir, root, extent);
            verdict.map_err(|error| env.trail.blame(error, pass, ir, root))?;
            env.is_verified |= !is_nested;
        }
        if root == ir.root() {
            env.trail.fired.clear();
        }
        Ok(())
    }
}

/// Runs passes on each op of one kind that is directly in the root: `func.func(cse)` in a pipeline.
pub struct Nested {
    /// The name of the ops, or `any`.
    pub anchor: String,
    /// The passes.
    pub passes: Vec<Box<dyn Pass>>,
}

impl Pass for Nested {
    fn name(&self) -> &str {
        &self.anchor
    }

    fn is_group(&self) -> bool {
        true
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let is_anchor = |&op: &Op| {
            ir.has(op, crate::def::Traits::ISOLATED)
                && (self.anchor == "any" || ir.name(op) == self.anchor)
        };
        for op in ir.ops_in(root).filter(is_anchor).collect::<Vec<_>>() {
            self.passes.iter().try_for_each(|pass| env.manager.run_one(&**pass, ir, env, op))?;
        }
        Ok(())
    }
}
