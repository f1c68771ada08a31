//! What the flags ask of the code generator.

use clap::ArgMatches;
use ropt_ir::Result;
use ropt_ir::diagnostic::suggestion;
use ropt_ir::pass::Pipeline;
use ropt_passes::codegen::{self, Backend, Stage};

use super::failure;
use crate::Tool;
use crate::tool::STAGE_PASSES;

/// What becomes of the IR after the passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Print,
    Interpret,
    Assembly,
    Run,
    /// A page that shows the stages.
    Page,
}

pub(super) struct Compiling {
    pub goal: Goal,
    /// `None` if nothing needs a target, so that passes see none.
    pub backend: Option<Backend>,
    /// If stages follow the passes: those to start after and to stop after.
    pub stages: Option<(Option<Stage>, Option<Stage>)>,
}

impl Compiling {
    pub fn new(tool: &Tool, matches: &ArgMatches, pipeline: &Pipeline) -> Result<Self> {
        let is_on = |name| matches.get_one(name) == Some(&true);
        let text = |name| matches.get_one::<String>(name).map(String::as_str);
        let stage = |flag| text(flag).map(stage_named).transpose();
        let (start, stop) = (stage("start-after")?, stage("stop-after")?);
        if stop.is_some() && stop < start {
            return Err(failure("the stage of --stop-after comes before that of --start-after"));
        }
        let is_page = is_on("view-stages");
        if is_page
            && (is_on("run") || is_on("interpret") || matches.contains_id("split-input-file"))
        {
            return Err(failure(
                "--view-stages goes with none of --run, --interpret and --split-input-file",
            ));
        }
        let has_stages =
            is_on("lower-to-target") || is_on("run") || is_page || start.or(stop).is_some();
        let goal = match (is_on("run"), is_on("interpret"), has_stages && stop.is_none()) {
            _ if is_page => Goal::Page,
            (true, false, true) => Goal::Run,
            (true, ..) => {
                return Err(failure("--run goes with neither --stop-after nor --interpret"));
            }
            (_, true, true) => return Err(failure("to interpret a stage's IR, give --stop-after")),
            (_, true, false) => Goal::Interpret,
            (_, false, true) => Goal::Assembly,
            (_, false, false) => Goal::Print,
        };
        if matches!(goal, Goal::Run | Goal::Interpret) && matches.contains_id("output") {
            return Err(failure("a program that runs prints to standard output, so leave out -o"));
        }
        let target = text("target");
        let runs_natively =
            goal == Goal::Run && tool.find_target(target)?.toolchain().emulator.is_empty();
        let options = codegen::Options {
            cpu: text("cpu").or(runs_natively.then_some("native")).map(String::from),
            optimize: text("level") != Some("0"),
            explain: is_on("explain"),
        };
        let needs_target = has_stages
            || target.or(text("cpu")).is_some()
            || STAGE_PASSES.iter().any(|stage| pipeline.has(stage.name));
        let backend = needs_target.then(|| tool.backend(target, &options)).transpose()?;
        Ok(Self { goal, backend, stages: has_stages.then_some((start, stop)) })
    }
}

fn stage_named(name: &str) -> Result<Stage> {
    Stage::ALL.into_iter().find(|stage| stage.name() == name).ok_or_else(|| {
        let names = Stage::ALL.map(Stage::name);
        let (all, hint) = (names.join(", "), suggestion(name, names));
        failure(format!("there is no stage `{name}`, only {all}{hint}"))
    })
}
