//! All that a compiler built on ropt knows.

use std::process::ExitCode;

use ropt_ir::def::DialectDef;
use ropt_ir::diagnostic::suggestion;
use ropt_ir::pass::{Pass, PassArgs, PassDef, PassManager, Pipeline};
use ropt_ir::{Context, Diagnostic, Ir, Loc, Result, verify};
use ropt_passes::codegen::{Assembly, Backend, Options, Stage, Target};
use ropt_passes::conversion::{LOWERINGS, Lowering};

use crate::view;

/// A compiler: ropt's dialects, passes and targets, and any that are added.
#[derive(Clone)]
pub struct Tool {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    dialects: Vec<&'static DialectDef>,
    passes: Vec<PassDef>,
    lowerings: Vec<&'static Lowering>,
    targets: Vec<&'static dyn Target>,
}

/// The stages that depend on the target, as passes. They find the [`Backend`] among the settings.
pub(crate) const STAGE_PASSES: [PassDef; 6] = [
    stage_pass::<{ Stage::Lower as usize }>(),
    stage_pass::<{ Stage::Legalize as usize }>(),
    stage_pass::<{ Stage::Isel as usize }>(),
    stage_pass::<{ Stage::Materialize as usize }>(),
    stage_pass::<{ Stage::Regalloc as usize }>(),
    stage_pass::<{ Stage::Frame as usize }>(),
];

const fn stage_pass<const STAGE: usize>() -> PassDef {
    fn create<const STAGE: usize>(args: &PassArgs) -> Result<Box<dyn Pass>> {
        let missing = || Diagnostic::error(Loc::UNKNOWN, "a stage needs a `Backend` as a setting");
        Ok(args.setting::<Backend>().ok_or_else(missing)?.pass(Stage::ALL[STAGE]))
    }
    PassDef::new(Stage::ALL[STAGE].name(), Stage::ALL[STAGE].summary(), create::<STAGE>)
}

impl Default for Tool {
    fn default() -> Self {
        Self::new()
    }
}

impl Tool {
    /// What the `ropt` command has.
    pub fn new() -> Self {
        Self {
            name: "ropt",
            version: env!("CARGO_PKG_VERSION"),
            dialects: ropt_dialects::ALL.to_vec(),
            passes: [ropt_passes::ALL, &STAGE_PASSES, &[view::OP_GRAPH, view::CONTROL_FLOW_GRAPH]]
                .concat(),
            lowerings: LOWERINGS.to_vec(),
            targets: ropt_passes::TARGETS.to_vec(),
        }
    }

    /// Sets the name and the version that `--version` prints.
    pub fn named(self, name: &'static str, version: &'static str) -> Self {
        Self { name, version, ..self }
    }

    /// Adds a dialect.
    pub fn dialect(mut self, dialect: &'static DialectDef) -> Self {
        self.dialects.push(dialect);
        self
    }

    /// Adds a pass, in place of any other of its name. It gets a flag, so [`Tool::main`] fails if there is one
    /// of that name already.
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

    /// Adds a target and its dialect. It wins over any other of its name.
    pub fn target(mut self, target: &'static dyn Target) -> Self {
        self.targets.insert(0, target);
        self
    }

    /// The passes that can be asked for by name.
    pub fn passes(&self) -> &[PassDef] {
        &self.passes
    }

    /// The targets.
    pub fn targets(&self) -> &[&'static dyn Target] {
        &self.targets
    }

    /// A new context that knows the dialects.
    ///
    /// # Panics
    /// If two of them have one name.
    pub fn context(&self) -> Context {
        let mut cx = Context::new();
        let machines = self.targets.iter().map(|target| target.dialect());
        self.dialects.iter().copied().chain(machines).for_each(|dialect| cx.register(dialect));
        cx
    }

    /// The target of a name or a triple; with `None`, that of the host.
    pub fn find_target(&self, name: Option<&str>) -> Result<&'static dyn Target> {
        let name = name.unwrap_or(std::env::consts::ARCH);
        let is_named = |known: &&str| match name.strip_prefix(known) {
            Some(system) => system.is_empty() || is_elf_system(system),
            None => false,
        };
        let found = self.targets.iter().find(|target| target.names().iter().any(is_named));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = self.targets.iter().map(|target| target.names()[0]).collect();
            let (all, hint) = (names.join(", "), suggestion(name, names.iter().copied()));
            let text = format!("there is no target `{name}`, only {all}, for Linux{hint}");
            Diagnostic::error(Loc::UNKNOWN, text)
        })
    }

    /// The code generator for a target, as [`Tool::find_target`] finds it.
    pub fn backend(&self, target: Option<&str>, options: &Options) -> Result<Backend> {
        Backend::new(self.find_target(target)?, options, &self.lowerings)
    }

    /// Verifies a module and runs passes on it, as `--pass-pipeline` names them: `"cse, func.func(dce)"`.
    /// It is verified again after each. Stages work for the host; for another target, or with other
    /// settings, fill in a [`PassManager`]. Remarks and warnings are added to `reports`.
    pub fn run_passes(&self, ir: &mut Ir, pipeline: &str, reports: &mut Vec<Diagnostic>) -> Result {
        let pipeline = Pipeline::parse(pipeline)?;
        let mut manager = PassManager { verify_each: true, ..Default::default() };
        if STAGE_PASSES.iter().any(|stage| pipeline.has(stage.name)) {
            let backend = self.backend(None, &Options::default())?;
            backend.configure(&mut manager);
            manager.settings.set(backend);
        }
        manager.passes = pipeline.create(ir.cx(), &self.passes, &manager.settings)?;
        verify(ir, ir.root())?;
        manager.run(ir, reports)
    }

    /// Verifies a module and compiles it, which leaves it half converted. Remarks and warnings are
    /// added to `reports`.
    ///
    /// ```
    /// let tool = ropt::Tool::new();
    /// let mut cx = tool.context();
    /// let source = cx.add_source("input", "func.func @same(%x: i32) -> i32 { return %x : i32 }")?;
    /// let mut ir = ropt::parse::parse(&cx, source)?;
    /// let assembly = tool.compile(&mut ir, Some("x86_64"), &Default::default(), &mut Vec::new())?;
    /// assert!(assembly.to_string().contains("same:"));
    /// # Ok::<(), ropt::Diagnostic>(())
    /// ```
    pub fn compile(
        &self,
        ir: &mut Ir,
        target: Option<&str>,
        options: &Options,
        reports: &mut Vec<Diagnostic>,
    ) -> Result<Assembly> {
        let backend = self.backend(target, options)?;
        verify(ir, ir.root())?;
        let mut manager = PassManager { verify_each: cfg!(debug_assertions), ..Default::default() };
        backend.add_stages(&mut manager, None, None);
        backend.emit(&manager, ir, reports)
    }

    /// Does what the process's arguments ask. It leaves its memory to the process's end to free.
    pub fn main(&self) -> ExitCode {
        crate::cli::main(self)
    }
}

/// Whether the rest of a triple names a system with ELF and the architecture's usual ABI.
fn is_elf_system(system: &str) -> bool {
    system.starts_with('-')
        && system.split('-').any(|part| ["linux", "none", "elf"].contains(&part))
        && !system.ends_with("32")
}
