//! The flags, as `--help` lists them.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command, value_parser};

use crate::Tool;

pub(super) fn command(tool: &Tool) -> Command {
    let passes = tool.passes().iter().map(|pass| {
        optional_value(pass.name, "OPTIONS", "", pass.summary).action(ArgAction::Append).hide(true)
    });
    Command::new("ropt")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Reads MLIR, runs passes on it, and prints it or compiles it to assembly.")
        .after_help("Each pass is a flag too: --cse, or --NAME='OPTION=VALUE ...'. They run in the order given.\nFlags take one dash or two, and a switch can be turned off with =false.")
        .args_override_self(true)
        .arg(Arg::new("input").value_name("FILE").value_parser(value_parser!(PathBuf)).help("The input; standard input if `-` or left out"))
        .arg(Arg::new("output").short('o').alias("o").value_name("FILE").value_parser(value_parser!(PathBuf)).help("Write here, and only on success"))
        .next_help_heading("Reading and printing")
        .args([
            switch("allow-unregistered-dialect", "Accept ops, types and attributes of unknown dialects"),
            switch("mlir-print-op-generic", "Print every op in the generic form"),
            switch("mlir-print-debuginfo", "Print locations"),
            switch("mlir-print-local-scope", "Print maps and locations in place, with no aliases"),
            value("mlir-elide-elementsattrs-if-larger", "N", "Leave out constants of more than N elements").value_parser(value_parser!(u64)),
            value("print-width", "N", "Break lists so that lines fit N columns").value_parser(value_parser!(usize)),
            switch("show-dialects", "List the dialects"),
        ])
        .next_help_heading("Passes")
        .args([
            switch("list-passes", "List the passes and their options"),
            value("pass-pipeline", "TEXT", "Run passes: 'builtin.module(func.func(cse))'").alias("p").short('p').action(ArgAction::Append),
            switch("dump-pass-pipeline", "Print the pipeline before it runs"),
            switch("verify-each", "Verify the IR after each pass and stage"),
            switch("mlir-disable-threading", "Use one thread"),
        ])
        .args(passes)
}

fn value(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn optional_value(
    name: &'static str,
    value_name: &'static str,
    default: &'static str,
    help: &'static str,
) -> Arg {
    value(name, value_name, help)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value(default)
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    optional_value(name, "BOOL", "true", help)
        .value_parser(BoolishValueParser::new())
        .hide_possible_values(true)
}

/// Spells `-flag` as `--flag`.
pub(super) fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut past_flags = false;
    let mut is_value = true;
    let respell = |argument: OsString| {
        let text = argument.to_str().unwrap_or("");
        let name = text.strip_prefix('-').and_then(|rest| rest.split('=').next()).unwrap_or("");
        let is_long = name.len() > 1 && name.starts_with(|c: char| c.is_ascii_lowercase());
        let needs_dash = is_long && !past_flags && !is_value;
        past_flags |= text == "--";
        is_value = text == "-o";
        if needs_dash { format!("-{text}").into() } else { argument }
    };
    arguments.map(respell).collect()
}
