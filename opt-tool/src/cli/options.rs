//! What the flags ask for.

use std::path::PathBuf;

use clap::ArgMatches;
use ropt_ir::Result;
use ropt_ir::pass::Pipeline;
use ropt_ir::print::PrintOptions;

use crate::Tool;

pub(super) struct Options {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub allow_unregistered: bool,
    pub print: PrintOptions,
    pub show_dialects: bool,
    pub list_passes: bool,
    pub pipeline: Pipeline,
    pub dump_pipeline: bool,
    pub verify_each: Option<bool>,
    pub single_threaded: bool,
}

impl Options {
    pub fn new(tool: &Tool, matches: &ArgMatches) -> Result<Self> {
        let is_on = |name| matches.get_one(name) == Some(&true);
        let path = |name| matches.get_one::<PathBuf>(name).filter(|path| *path != "-").cloned();
        let print = PrintOptions {
            generic: is_on("mlir-print-op-generic"),
            debug_info: is_on("mlir-print-debuginfo"),
            local_scope: is_on("mlir-print-local-scope"),
            elide_elements_above: matches.get_one("mlir-elide-elementsattrs-if-larger").copied(),
            width: matches.get_one("print-width").copied(),
        };
        Ok(Self {
            input: path("input"),
            output: path("output"),
            allow_unregistered: is_on("allow-unregistered-dialect"),
            print,
            show_dialects: is_on("show-dialects"),
            list_passes: is_on("list-passes"),
            pipeline: pipeline(tool, matches)?,
            dump_pipeline: is_on("dump-pass-pipeline"),
            verify_each: matches.get_one("verify-each").copied(),
            single_threaded: is_on("mlir-disable-threading"),
        })
    }
}

/// The passes' flags and `--pass-pipeline`, in the order given.
fn pipeline(tool: &Tool, matches: &ArgMatches) -> Result<Pipeline> {
    const WHOLE: &str = "pass-pipeline";
    let mut given = Vec::new();
    for flag in tool.passes().iter().map(|pass| pass.name).chain([WHOLE]) {
        let texts = matches.get_many::<String>(flag).into_iter().flatten();
        let positions = matches.indices_of(flag).into_iter().flatten();
        given.extend(positions.zip(texts).map(|(position, text)| (position, flag, text)));
    }
    given.sort();
    let mut pipeline = Pipeline::default();
    for (_, flag, text) in given {
        match flag {
            WHOLE => pipeline.append(Pipeline::parse(text)?),
            _ => pipeline.push(flag, text)?,
        }
    }
    Ok(pipeline)
}
