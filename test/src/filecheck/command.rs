//! The matcher's command line.

use std::process::ExitCode;
use std::{fs, io};

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::FileCheck;

/// Does what the process's arguments ask. The status is 0 if the input matches.
pub fn main() -> ExitCode {
    let two_dashes = |argument: String| match argument.as_bytes() {
        [b'-', b'a'..=b'z', _, ..] => format!("-{argument}"),
        _ => argument,
    };
    match run(&command().get_matches_from(std::env::args().map(two_dashes))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(text) => {
            eprintln!("{text}");
            ExitCode::FAILURE
        }
    }
}

fn command() -> Command {
    let flag = |name, help| Arg::new(name).long(name).help(help);
    let list = |name, help| flag(name, help).action(ArgAction::Append);
    let switch = |name, help| flag(name, help).action(ArgAction::SetTrue);
    Command::new("FileCheck").about("Matches text against the CHECK lines of a file.").args([
        Arg::new("checks").required(true).help("The file with the CHECK lines"),
        flag("input-file", "The text to match, in place of standard input"),
        list("check-prefix", "What directives start with, in place of CHECK")
            .visible_alias("check-prefixes")
            .value_delimiter(','),
        list("implicit-check-not", "A pattern that may stand only where a directive matches"),
        list("define", "Give a variable a value: NAME=VALUE").short('D'),
        switch("match-full-lines", "A pattern must cover its whole line"),
        switch("strict-whitespace", "Runs of spaces and tabs differ from one space"),
        switch("enable-var-scope", "A -LABEL forgets variables that do not start with $"),
        switch("allow-empty", "The input may be empty"),
        switch("allow-unused-prefixes", "A prefix may have no directive"),
    ])
}

fn run(matches: &ArgMatches) -> Result<(), String> {
    let list = |name| matches.get_many::<String>(name).into_iter().flatten().cloned();
    let definition = |text: String| match text.split_once('=') {
        Some((name, value)) => Ok((name.trim_start_matches('#').into(), value.into())),
        None => Err(format!("error: -D{text} needs the form NAME=VALUE")),
    };
    let checker = FileCheck {
        prefixes: list("check-prefix").collect(),
        implicit_not: list("implicit-check-not").collect(),
        definitions: list("define").map(definition).collect::<Result<_, _>>()?,
        match_full_lines: matches.get_flag("match-full-lines"),
        strict_whitespace: matches.get_flag("strict-whitespace"),
        scope_variables: matches.get_flag("enable-var-scope"),
        allow_empty: matches.get_flag("allow-empty"),
        allow_unused_prefixes: matches.get_flag("allow-unused-prefixes"),
    };
    let name: String = list("checks").collect();
    checker.check(&name, &read(Some(&name))?, &read(matches.get_one("input-file"))?)
}

fn read(path: Option<&String>) -> Result<String, String> {
    let text = path.map_or_else(|| io::read_to_string(io::stdin()), fs::read_to_string);
    text.map_err(|cause| format!("error: cannot read {}: {cause}", path.map_or("<stdin>", |it| it)))
}
