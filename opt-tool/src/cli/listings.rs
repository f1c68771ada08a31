//! What `--list-passes` and `--show-dialects` print.

use std::fmt::Write;

use ropt_ir::Context;

use super::options::Options;
use crate::Tool;

pub(super) fn asked_for(tool: &Tool, options: &Options, cx: &Context) -> Option<String> {
    options
        .show_dialects
        .then(|| dialects(cx))
        .or_else(|| options.list_passes.then(|| passes(tool)))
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
