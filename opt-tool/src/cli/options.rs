//! What the flags ask for.

use std::path::PathBuf;

use clap::ArgMatches;
use ropt_ir::Result;
use ropt_ir::diagnostic::suggestion;
use ropt_ir::pass::Pipeline;
use ropt_ir::print::PrintOptions;

use super::compiling::Compiling;
use super::dumps::{Dumps, Selection};
use super::expected::Agreement;
use super::failure;
use crate::Tool;

pub(super) struct Options {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub allow_unregistered: bool,
    pub print: PrintOptions,
    pub show_dialects: bool,
    pub list_passes: bool,
    pub reference: Option<String>,
    pub completions: Option<clap_complete::Shell>,
    pub pipeline: Pipeline,
    pub dump_pipeline: bool,
    pub verify_each: Option<bool>,
    pub single_threaded: bool,
    pub dumps: Dumps,
    pub timing: bool,
    pub compiling: Compiling,
    pub check_passes: bool,
    pub split_marker: Option<String>,
    pub output_marker: String,
    pub verify_diagnostics: Option<Agreement>,
}

impl Options {
    pub fn new(tool: &Tool, matches: &ArgMatches) -> Result<Self> {
        let is_on = |name| matches.get_one(name) == Some(&true);
        let path = |name| matches.get_one::<PathBuf>(name).filter(|path| *path != "-").cloned();
        let text = |name| matches.get_one::<String>(name).cloned();
        let print = PrintOptions {
            generic: is_on("mlir-print-op-generic"),
            debug_info: is_on("mlir-print-debuginfo"),
            local_scope: is_on("mlir-print-local-scope"),
            elide_elements_above: matches.get_one("mlir-elide-elementsattrs-if-larger").copied(),
            width: matches.get_one("print-width").copied(),
        };
        let pipeline = pipeline(tool, matches)?;
        Ok(Self {
            input: path("input"),
            output: path("output"),
            allow_unregistered: is_on("allow-unregistered-dialect"),
            print,
            show_dialects: is_on("show-dialects"),
            list_passes: is_on("list-passes"),
            reference: text("reference"),
            completions: matches.get_one("completions").copied(),
            compiling: Compiling::new(tool, matches, &pipeline)?,
            pipeline,
            dump_pipeline: is_on("dump-pass-pipeline"),
            verify_each: matches.get_one("verify-each").copied(),
            single_threaded: is_on("mlir-disable-threading"),
            dumps: dumps(tool, matches)?,
            timing: is_on("mlir-timing"),
            check_passes: is_on("check-passes"),
            split_marker: text("split-input-file"),
            output_marker: text("output-split-marker").unwrap_or_default(),
            verify_diagnostics: text("verify-diagnostics").map(|mode| match mode.as_str() {
                "only-expected" => Agreement::OnlyExpected,
                "ignore-wording" => Agreement::IgnoreWording,
                _ => Agreement::All,
            }),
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

fn dumps(tool: &Tool, matches: &ArgMatches) -> Result<Dumps> {
    let is_on = |name: &str| matches.get_one(name) == Some(&true);
    let known = || tool.passes().iter().map(|pass| pass.name);
    let chosen = |flag: &str| -> Result<Selection> {
        let names: Vec<String> = matches.get_many(flag).into_iter().flatten().cloned().collect();
        if let Some(name) = names.iter().find(|&name| !known().any(|it| it == name)) {
            return Err(failure(format!("there is no pass `{name}`{}", suggestion(name, known()))));
        }
        Ok(Selection { all: is_on(&format!("{flag}-all")), names })
    };
    let (before, mut after) = (chosen("mlir-print-ir-before")?, chosen("mlir-print-ir-after")?);
    let only_changes = is_on("mlir-print-ir-after-change");
    after.all |= only_changes && after.names.is_empty();
    Ok(Dumps { before, after, only_changes })
}
