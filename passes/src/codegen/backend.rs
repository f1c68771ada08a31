//! The stages from MLIR to assembly, put together for one target.

use ropt_ir::diagnostic::suggestion;
use ropt_ir::pass::PassManager;
use ropt_ir::prelude::*;

use super::frame::LayOutFrames;
use super::isel::Select;
use super::legalize::Legalize;
use super::materialize::Materialize;
use super::regalloc::Allocate;
use super::{Assembly, Machine, Target};
use crate::conversion::{Lower, Lowering};
use crate::optimize::Optimize;

/// A step on the way to assembly. Each is a pass, and the IR after each prints and parses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Stage {
    /// Cleans up while loops and memrefs are still visible.
    Optimize,
    /// Leaves only branches, arithmetic and pointers.
    Lower,
    /// Leaves only the types and ops that the target has.
    Legalize,
    /// Selects instructions.
    Isel,
    /// Puts the constants and addresses that are left into registers.
    Materialize,
    /// Gives values physical registers.
    Regalloc,
    /// Lays out stack frames and blocks.
    Frame,
}

impl Stage {
    /// All stages, in order.
    pub const ALL: [Stage; 7] = [
        Self::Optimize,
        Self::Lower,
        Self::Legalize,
        Self::Isel,
        Self::Materialize,
        Self::Regalloc,
        Self::Frame,
    ];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        ["optimize", "lower", "legalize", "isel", "materialize", "regalloc", "frame"][self as usize]
    }

    /// What it does, in a line.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Optimize => "Inlines, cleans up, and reshapes loops for the target",
            Self::Lower => "Rewrites all dialects into branches, arithmetic and pointers",
            Self::Legalize => "Promotes, expands or calls a library for what the target lacks",
            Self::Isel => "Selects the target's instructions",
            Self::Materialize => "Puts constants and addresses into registers",
            Self::Regalloc => "Allocates registers",
            Self::Frame => "Lays out stack frames and blocks",
        }
    }
}

/// The choices for a [`Backend`].
#[derive(Clone, Debug)]
pub struct Options {
    /// A name in [`Target::cpus`], or `native`; `None` for the portable CPU.
    pub cpu: Option<String>,
    /// `-O2` rather than `-O0`.
    pub optimize: bool,
    /// Whether passes report what they did, and why.
    pub explain: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { cpu: None, optimize: true, explain: false }
    }
}

/// A code generator for one target and CPU.
#[derive(Clone)]
pub struct Backend {
    machine: Machine,
    lowerings: Vec<&'static Lowering>,
}

impl Backend {
    /// A code generator that lowers dialects with `lowerings`. Fails if the target has no such CPU.
    pub fn new(
        target: &'static dyn Target,
        options: &Options,
        lowerings: &[&'static Lowering],
    ) -> Result<Self> {
        let cpus = target.cpus();
        let cpu = match options.cpu.as_deref() {
            None => 0,
            Some("native") => target.native_cpu(),
            Some(name) => cpus.iter().position(|&cpu| cpu == name).ok_or_else(|| {
                let (target, hint) = (target.names()[0], suggestion(name, cpus.iter().copied()));
                let message = format!(
                    "{target} has no CPU `{name}`, only {} and native{hint}",
                    cpus.join(", ")
                );
                Diagnostic::error(Loc::UNKNOWN, message)
            })?,
        };
        let machine = Machine {
            target,
            cpu,
            optimize: options.optimize,
            explain: options.explain,
            check: false,
        };
        Ok(Self { machine, lowerings: lowerings.to_vec() })
    }

    /// The target.
    pub fn target(&self) -> &'static dyn Target {
        self.machine.target
    }

    /// Tells a manager's passes about the target. With `verify_each` set by then, register allocation is
    /// checked as well.
    pub fn configure(&self, manager: &mut PassManager) {
        manager.settings.set(self.machine.target.layout());
        manager.settings.set(Machine { check: manager.verify_each, ..self.machine });
    }

    /// The pass of a stage.
    pub fn pass(&self, stage: Stage) -> Box<dyn Pass> {
        match stage {
            Stage::Optimize => Box::new(Optimize::default()),
            Stage::Lower => Box::new(Lower::new(self.lowerings.iter().copied())),
            Stage::Legalize => Box::new(Legalize::new(&self.machine)),
            Stage::Isel => Box::new(Select::new(self.machine.target)),
            Stage::Materialize => Box::new(Materialize::new(self.machine.target)),
            Stage::Regalloc => Box::new(Allocate),
            Stage::Frame => Box::new(LayOutFrames),
        }
    }

    /// Configures a manager, and adds the stages that follow `start_after`, up to and with `stop_after`.
    pub fn add_stages(
        &self,
        manager: &mut PassManager,
        start_after: Option<Stage>,
        stop_after: Option<Stage>,
    ) {
        self.configure(manager);
        let is_due = |&stage: &Stage| {
            Some(stage) > start_after
                && stop_after.is_none_or(|last| stage <= last)
                && (stage != Stage::Optimize || self.machine.optimize)
        };
        manager.passes.extend(Stage::ALL.into_iter().filter(is_due).map(|stage| self.pass(stage)));
    }

    /// The assembly of a module that has been through the last stage, each line with its op's location.
    pub fn listing(&self, ir: &Ir) -> Result<Vec<(Loc, String)>> {
        super::emit::listing(ir, self.machine.target)
    }

    /// Runs a manager whose passes end with the last stage, and prints each function as soon as it is done.
    pub fn emit(
        &self,
        manager: &PassManager,
        ir: &mut Ir,
        reports: &mut Vec<Diagnostic>,
    ) -> Result<Assembly> {
        let target = self.machine.target;
        let pieces =
            manager.run_and_finish(ir, reports, |piece| super::emit::module(&piece, target))?;
        Ok(Assembly::new(target.preamble(self.machine.cpu), pieces))
    }
}
