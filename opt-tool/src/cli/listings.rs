//! What the tool prints about itself: `--list-passes`, `--show-dialects`, `--reference` and `--completions`.

use std::fmt::Write;

use ropt_ir::diagnostic::suggestion;
use ropt_ir::{Context, Result};

use super::options::Options;
use super::{failure, flags};
use crate::{Tool, reference};

pub(super) fn asked_for(tool: &Tool, options: &Options, cx: &Context) -> Result<Option<String>> {
    Ok(Some(match options {
        Options { show_dialects: true, .. } => dialects(cx),
        Options { list_passes: true, .. } => passes(tool),
        Options { reference: Some(name), .. } => reference_of(tool, cx, name)?,
        Options { completions: Some(shell), .. } => flags::completions(tool, *shell),
        _ => return Ok(None),
    }))
}

fn reference_of(tool: &Tool, cx: &Context, name: &str) -> Result<String> {
    match cx.dialect(name) {
        Some(dialect) => Ok(reference::dialect(cx, dialect)),
        None if name == "passes" => Ok(reference::passes(tool.passes())),
        None => {
            let hint = suggestion(name, cx.dialects().map(|it| it.name).chain(["passes"]));
            Err(failure(format!("there is no dialect `{name}`{hint}")))
        }
    }
}

fn dialects(cx: &Context) -> String {
    let mut names: Vec<_> = cx.dialects().map(|dialect| dialect.name).collect();
    names.sort_unstable();
    format!("Available Dialects: {}\n", names.join(","))
}

fn passes(tool: &Tool) -> String {
    let mut passes = tool.passes().to_vec();
    passes.sort_by_key(|pass| pass.name);
    let mut text = String::new();
    for pass in passes {
        _ = writeln!(text, "--{:<32} {}", pass.name, pass.summary);
        for (name, summary) in pass.options {
            _ = writeln!(text, "    {name:<30} {summary}");
        }
    }
    text
}
