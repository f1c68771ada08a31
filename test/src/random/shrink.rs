//! Making a failing program small, by editing its text.
//!
//! It relies on how programs are written: an op per line, regions indented, and each value's type in
//! its name. An edit may leave the program invalid or undefined; the caller's test then rejects it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::literals::constant_op;

static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[%@][\w.]+").expect("it is valid"));
static EDGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\^\w+\([^)]*\)").expect("it is valid"));

type Lines = Vec<String>;

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    NAME.find_iter(text).map(|found| found.as_str())
}

/// `i32` for `%i32_7`.
fn type_in(name: &str) -> Option<&str> {
    name.strip_prefix('%')?.split_once('_').map(|(ty, _)| ty)
}

/// The part of a line that names its results, and the rest.
fn split_results(line: &str) -> (&str, &str) {
    line.split_once(" = ").filter(|_| line.trim_start().starts_with('%')).unwrap_or(("", line))
}

/// The lines of the op that starts at a line, unless that is a label, a brace or a terminator.
fn op_at(lines: &[String], start: usize) -> Option<Range<usize>> {
    const FIXED: [&str; 7] =
        ["}", "^", "cf.", "scf.yield", "scf.condition", "affine.yield", "func.return"];
    let line = lines.get(start)?;
    if FIXED.iter().any(|it| line.trim_start().starts_with(it)) {
        return None;
    }
    let closes = |other: &String| indent(other) == indent(line) && other.trim() == "}";
    let length = if line.ends_with('{') { lines[start..].iter().position(closes)? } else { 0 };
    Some(start..start + length + 1)
}

/// A line for each scalar or vector among `names` that makes it a constant.
fn constants<'a>(names: impl Iterator<Item = &'a str>, indent: usize) -> Lines {
    let constant = |name: &str| {
        let ty = type_in(name).filter(|ty| !ty.starts_with("view"))?;
        let literal = match ty {
            _ if ty.ends_with("i1") => "true",
            _ if ty.contains('f') => "1.0",
            _ => "1",
        };
        let ty = ty.strip_prefix("v.").map_or(ty.into(), |inner| format!("vector<{inner}>"));
        Some(format!("{:indent$}{name} = {}", "", constant_op(literal, &ty)))
    };
    names.filter_map(constant).collect()
}

fn renamed(lines: &[String], new_names: &HashMap<&str, &str>) -> Lines {
    let rename =
        |found: &regex::Captures| new_names.get(&found[0]).unwrap_or(&&found[0]).to_string();
    lines.iter().map(|line| NAME.replace_all(line, rename).into_owned()).collect()
}

/// Drops the functions, globals and ops without effects that nothing names.
fn sweep(mut lines: Lines) -> Lines {
    loop {
        let mut counts = HashMap::<&str, usize>::new();
        lines
            .iter()
            .flat_map(|line| names(line))
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let is_dead = |line: &str| {
            let (results, rest) = split_results(line);
            let is_unused = |name: &str| counts[name] == 1 && name != "@main";
            match indent(line) {
                0 => !line.starts_with('^') && names(line).next().is_some_and(is_unused),
                _ if results.is_empty() || rest.starts_with("func.call") || rest.ends_with('{') => {
                    false
                }
                _ => names(results).all(is_unused),
            }
        };
        let (mut kept, mut position) = (Lines::new(), 0);
        while let Some(line) = lines.get(position) {
            let dead = op_at(&lines, position).filter(|_| is_dead(line));
            kept.extend(dead.is_none().then(|| line.clone()));
            position = dead.map_or(position + 1, |op| op.end);
        }
        if kept.len() == lines.len() {
            return kept;
        }
        lines = kept;
    }
}

/// Puts constants in the place of the ops that start in a range of lines.
fn without_ops(lines: &[String], range: Range<usize>) -> Lines {
    let (mut edited, mut position) = (lines[..range.start].to_vec(), range.start);
    while position < range.end.min(lines.len()) {
        let (line, (results, rest)) = (&lines[position], split_results(&lines[position]));
        // What has no constant stays until it is unused.
        let is_replaceable = indent(line) > 0
            && !rest.starts_with("arith.constant")
            && (range.len() == 1 || constants(names(results), 0).len() == names(results).count());
        match op_at(lines, position).filter(|_| is_replaceable) {
            Some(op) => {
                edited.extend(constants(names(results), indent(line)));
                position = op.end;
            }
            None => {
                edited.push(line.clone());
                position += 1;
            }
        }
    }
    [&edited, &lines[position..]].concat()
}

/// Puts an op's region in its place, for each of its regions that is one block.
fn unwrapped(lines: &[String], start: usize) -> Vec<Lines> {
    let Some(op) = op_at(lines, start).filter(|op| op.len() > 1 && indent(&lines[start]) > 0)
    else {
        return Vec::new();
    };
    let (depth, (results, rest)) = (indent(&lines[start]), split_results(&lines[start]));
    let own = names(rest).filter(|name| rest.contains(&format!("{name} = ")));
    let arguments = constants(own, depth);
    let regions = lines[op.start + 1..op.end - 1].split(|line| indent(line) == depth);
    let unwrap = |region: &[String]| {
        let (body, yielded) = match region.split_last() {
            Some((last, body)) if last.contains(".yield") => (body, &last[..]),
            _ => (region, ""),
        };
        let body: Lines = body.iter().map(|line| line[2..].into()).collect();
        let new_names = names(results).zip(names(yielded)).collect();
        renamed(&[&lines[..op.start], &arguments, &body, &lines[op.end..]].concat(), &new_names)
    };
    regions.map(unwrap).collect()
}

/// The edits of one line other than its removal: an operand in the place of its result, one edge in
/// the place of a branch, and the removal of the block that it starts.
fn simplified(lines: &[String], position: usize) -> Vec<Lines> {
    let (line, (results, rest)) = (&lines[position], split_results(&lines[position]));
    let replaced = |range: Range<usize>, new: &[String]| {
        [&lines[..range.start], new, &lines[range.end..]].concat()
    };
    if line.trim_start().starts_with("cf.") {
        let jump = |edge: regex::Match| format!("{:1$}cf.br {2}", "", indent(line), edge.as_str());
        return EDGE
            .find_iter(line)
            .map(|edge| replaced(position..position + 1, &[jump(edge)]))
            .collect();
    }
    if line.trim_start().starts_with('^') {
        let inside = lines[position + 1..].iter().take_while(|other| indent(other) > indent(line));
        return vec![replaced(position..position + 1 + inside.count(), &[])];
    }
    let (Some(result), Some(op)) = (names(results).next(), op_at(lines, position)) else {
        return Vec::new();
    };
    let operands = names(rest).filter(|&operand| type_in(operand) == type_in(result)).take(3);
    let without = replaced(op, &[]);
    operands.map(|operand| renamed(&without, &HashMap::from([(result, operand)]))).collect()
}

/// The smallest program that it finds for which `fails` still holds.
pub(super) fn shrink(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let join = |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    // A constant counts for less than another op, so that every accepted edit is progress.
    let size = |lines: &[String]| -> usize {
        lines
            .iter()
            .map(|line| if line.contains("arith.constant") { 1 } else { 2 * line.len() })
            .sum()
    };
    let mut improve = |lines: &mut Lines, edits: Vec<Lines>| {
        let found =
            edits.into_iter().map(sweep).find(|it| size(it) < size(lines) && fails(&join(it)));
        found.map(|smaller| *lines = smaller).is_some()
    };
    let mut lines: Lines = text.lines().map(String::from).collect();
    let mut length = lines.len().next_power_of_two() / 2;
    loop {
        // From the end, since an op that goes takes with it what only it used.
        let (before, mut end) = (size(&lines), lines.len());
        while end > 0 {
            let start = end.saturating_sub(length);
            let mut edits = vec![without_ops(&lines, start..end)];
            if length == 1 {
                edits.extend(unwrapped(&lines, start).into_iter().chain(simplified(&lines, start)));
            }
            let after = lines.len() - end;
            end = match improve(&mut lines, edits) {
                true => start.min(lines.len().saturating_sub(after)),
                false => start,
            };
        }
        if length == 1 && size(&lines) == before {
            return join(&lines);
        }
        length = (length / 2).max(1);
    }
}
