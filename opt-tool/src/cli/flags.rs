//! The flags, as `--help` lists them.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, NonEmptyStringValueParser, ValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use ropt_passes::codegen::Stage;

use crate::Tool;

const SPLIT_MARKER: &str = "// -----";
const SWITCH_VALUE: &str = "BOOL";
const FOOTER: &str = "\
Each pass is a flag too, as in --cse or --NAME='OPTION=VALUE ...'. They run in the order given.
A flag takes one dash or two, and =false turns a switch off.";

/// Reads the process's arguments. `--help` and `--version` come back as errors.
pub(super) fn read(tool: &Tool) -> Result<ArgMatches, clap::Error> {
    let arguments = with_two_dashes(std::env::args_os());
    let flags = command(tool);
    if let Some(name) = taken_name(tool, &flags) {
        let text =
            format!("the command line has another use for `{name}`, so no pass can be named so\n");
        return Err(clap::Error::raw(ErrorKind::ArgumentConflict, text));
    }
    flags.try_get_matches_from(&arguments).or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp => command(tool)
            .mut_args(without_switch_value)
            .try_get_matches_from([&program(tool), "--help"]),
        _ => Err(error),
    })
}

/// The name of a pass whose flag would clash with another.
fn taken_name(tool: &Tool, flags: &Command) -> Option<&'static str> {
    tool.passes().iter().map(|pass| pass.name).find(|&name| {
        matches!(name, "help" | "version" | "o" | "p")
            || flags.get_arguments().filter(|flag| flag.get_id() == name).count() > 1
    })
}

/// The name by which the process was started.
fn program(tool: &Tool) -> String {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_name().map_or(tool.name.into(), |name| name.to_string_lossy().into())
}

#[rustfmt::skip]
fn command(tool: &Tool) -> Command {
    let path = |name| Arg::new(name).value_name("FILE").value_parser(value_parser!(PathBuf));
    let passes = tool.passes().iter().map(|pass| {
        optional(pass.name, "OPTIONS", "", pass.summary).action(ArgAction::Append).hide(true)
    });
    Command::new(tool.name)
        .version(tool.version)
        .about("Reads MLIR, runs passes on it, and prints it or compiles it to assembly.")
        .after_help(FOOTER)
        .args_override_self(true)
        .args([
            path("input").help("The input; standard input if `-` or left out"),
            path("output").short('o').alias("o").help("Write here, and only on success"),
        ])
        .next_help_heading("Compiling")
        .args([
            switch("lower-to-target", "Compile to assembly"),
            switch("run", "Compile for this CPU, link with cc, and run @main"),
            value("target", "NAME", "An architecture or a triple; the host by default"),
            value("cpu", "NAME", "The CPU whose instructions may be used, or `native`"),
            Arg::new("level").short('O').value_name("0|2").value_parser(["0", "2"]).hide_possible_values(true)
                .help("Compile quickly, or make fast code (the default)"),
            value("stop-after", "STAGE", "optimize, lower, legalize, isel, materialize, regalloc or frame"),
            value("start-after", "STAGE", "Go on from the IR that --stop-after printed"),
            switch("explain", "Say what the stages did, and why"),
            switch("view-stages", "Write an HTML page of the source, each stage and the assembly"),
        ])
        .next_help_heading("Reading and printing")
        .args([
            switch("allow-unregistered-dialect", "Accept ops of unknown dialects"),
            switch("show-dialects", "List the dialects"),
            switch("mlir-print-op-generic", "Print each op in the generic form"),
            switch("mlir-print-debuginfo", "Print locations"),
            switch("mlir-print-local-scope", "Print no aliases"),
            value("mlir-elide-elementsattrs-if-larger", "N", "Leave out constants of over N elements")
                .value_parser(value_parser!(u64)),
            value("print-width", "N", "Break lists to fit N columns").value_parser(value_parser!(usize)),
        ])
        .next_help_heading("Passes")
        .args([
            switch("list-passes", "List the passes and their options"),
            value("pass-pipeline", "TEXT", "Run 'builtin.module(func.func(cse))'").short('p').alias("p").action(ArgAction::Append),
            switch("dump-pass-pipeline", "Print the pipeline first"),
            switch("verify-each", "Verify after each pass and stage"),
            list("mlir-print-ir-before", "PASSES", "Print the IR before these passes"),
            list("mlir-print-ir-after", "PASSES", "Print the IR after these passes"),
            switch("mlir-print-ir-before-all", "Print the IR before each pass"),
            switch("mlir-print-ir-after-all", "Print the IR after each pass"),
            switch("mlir-print-ir-after-change", "Only after a pass that changed it"),
            switch("mlir-timing", "Report the time of each step"),
            switch("mlir-disable-threading", "Use one thread"),
        ])
        .next_help_heading("Interpreting")
        .args([
            switch("interpret", "Run @main after the passes, and stop at undefined behaviour"),
            switch("check-passes", "Run @main after each pass, and name the first that changes it"),
        ])
        .next_help_heading("Testing")
        .args([
            optional("split-input-file", "MARKER", SPLIT_MARKER, "Take the parts between `// -----` one by one")
                .value_parser(NonEmptyStringValueParser::new()),
            value("output-split-marker", "MARKER", "What stands between their outputs")
                .default_value(SPLIT_MARKER).hide_default_value(true),
            optional("verify-diagnostics", "MODE", "all", "Check expected-*: all, only-expected, ignore-wording")
                .value_parser(["all", "only-expected", "ignore-wording"]),
        ])
        .next_help_heading("About this tool")
        .args([
            value("reference", "DIALECT", "Print the reference of a dialect, or of `passes`, in Markdown"),
            value("completions", "SHELL", "Print completions for bash, zsh, fish, elvish or powershell")
                .value_parser(value_parser!(Shell)),
        ])
        .args(passes)
}

/// The script that completes the flags, passes, stages and targets in a shell.
pub(super) fn completions(tool: &Tool, shell: Shell) -> String {
    let stages = Stage::ALL.map(Stage::name);
    let cpus = tool.targets().iter().flat_map(|target| target.cpus()).copied().chain(["native"]);
    let mut command =
        command(tool)
            .mut_args(|flag| {
                if flag.is_hide_set() { flag.hide(false).value_name(SWITCH_VALUE) } else { flag }
            })
            .mut_args(without_switch_value)
            .mut_arg("stop-after", |flag| flag.value_parser(stages))
            .mut_arg("start-after", |flag| flag.value_parser(stages))
            .mut_arg("cpu", |flag| flag.value_parser(Vec::from_iter(cpus)))
            .mut_arg("target", |flag| {
                flag.value_parser(Vec::from_iter(tool.targets().iter().map(|it| it.names()[0])))
            });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, program(tool), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn value(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help).hide_possible_values(true)
}

fn list(name: &'static str, items: &'static str, help: &'static str) -> Arg {
    value(name, items, help).action(ArgAction::Append).value_delimiter(',')
}

fn optional(name: &'static str, what: &'static str, bare: &'static str, help: &'static str) -> Arg {
    value(name, what, help).num_args(0..=1).require_equals(true).default_missing_value(bare)
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    optional(name, SWITCH_VALUE, "true", help).value_parser(BoolishValueParser::new())
}

/// The footer of the help tells of `=false` once for all switches.
fn without_switch_value(flag: Arg) -> Arg {
    if flag.get_value_names().is_none_or(|names| names != [SWITCH_VALUE]) {
        return flag;
    }
    let flag = flag.value_name(None).num_args(0).require_equals(false).hide_possible_values(false);
    flag.action(ArgAction::SetTrue).value_parser(ValueParser::bool())
}

/// Spells `-flag` as `--flag`.
fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut past_flags = false;
    let respell = |argument: OsString| {
        let text = argument.to_str().unwrap_or("");
        let name = text.strip_prefix('-').and_then(|rest| rest.split('=').next()).unwrap_or("");
        let is_long = name.len() > 1 && name.starts_with(|c: char| c.is_ascii_lowercase());
        past_flags |= text == "--";
        if is_long && !past_flags { format!("-{text}").into() } else { argument }
    };
    arguments.map(respell).collect()
}

#[cfg(test)]
mod tests {
    use ropt_ir::pass::PassDef;

    use super::*;

    #[test]
    fn a_pass_cannot_take_the_name_of_a_flag() {
        let taken = |name| {
            let tool = Tool::new().pass(PassDef::new(name, "", |_| unreachable!()));
            taken_name(&tool, &command(&tool))
        };
        assert_eq!(
            ["explain", "help", "cse", "mine"].map(taken),
            [Some("explain"), Some("help"), None, None]
        );
    }
}
