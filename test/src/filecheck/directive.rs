//! Finding the directives in a file.

use super::pattern::Pattern;
use super::{Failure, FileCheck};

/// A directive after one of these on its line does not count.
const COMMENTS: [&str; 2] = ["COM", "RUN"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Matches this many times.
    Plain(usize),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

#[derive(Clone)]
pub(super) struct Directive {
    pub kind: Kind,
    pub line: usize,
    /// As it was written, from its prefix on.
    pub text: String,
    pub pattern: Pattern,
}

pub(super) fn read(options: &FileCheck, checks: &str) -> Result<Vec<Directive>, Failure> {
    let mut prefixes: Vec<&str> = options.prefixes.iter().map(String::as_str).collect();
    if prefixes.is_empty() {
        prefixes.push("CHECK");
    }
    let (mut directives, mut unused) = (Vec::<Directive>::new(), prefixes.clone());
    for (text, line) in checks.lines().zip(1..) {
        let Some((prefix, text)) = find(text, &prefixes) else { continue };
        unused.retain(|&it| it != prefix);
        let has_match = directives.iter().any(|it| !matches!(it.kind, Kind::Not | Kind::Dag));
        let (kind, pattern) = parse(options, &text[prefix.len()..], line, has_match)
            .map_err(|problem| Failure { line, text: format!("{problem}\n  {text}") })?;
        directives.push(Directive { kind, line, text: text.into(), pattern });
    }
    match unused.first() {
        Some(prefix) if directives.is_empty() || !options.allow_unused_prefixes => {
            Err(Failure { line: 0, text: format!("there is no `{prefix}:` line") })
        }
        _ => Ok(directives),
    }
}

/// The prefix of a line's first directive, and the line from there on.
fn find<'a>(line: &'a str, prefixes: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let places = prefixes.iter().chain(&COMMENTS).flat_map(|prefix| line.match_indices(prefix));
    let is_directive = |&(at, prefix): &(usize, &str)| {
        let suffix = line[at + prefix.len()..].split_once(':').map(|(suffix, _)| suffix);
        !line[..at].ends_with(in_word)
            && suffix
                .is_some_and(|it| it.is_empty() || prefixes.contains(&prefix) && kind(it).is_some())
    };
    let (at, prefix) = places.filter(is_directive).min()?;
    prefixes.contains(&prefix).then_some((prefix, &line[at..]))
}

/// `None` for what is just text, and an error for what can only be a mistake.
fn kind(suffix: &str) -> Option<Result<Kind, String>> {
    Some(Ok(match suffix.strip_suffix("{LITERAL}").unwrap_or(suffix) {
        "" => Kind::Plain(1),
        "-NEXT" => Kind::Next,
        "-SAME" => Kind::Same,
        "-EMPTY" => Kind::Empty,
        "-NOT" => Kind::Not,
        "-DAG" => Kind::Dag,
        "-LABEL" => Kind::Label,
        "-DAG-NOT" | "-NOT-DAG" | "-NEXT-NOT" | "-NOT-NEXT" | "-SAME-NOT" | "-NOT-SAME"
        | "-EMPTY-NOT" | "-NOT-EMPTY" => return Some(Err("-NOT combines with nothing".into())),
        other => match other.strip_prefix("-COUNT-")?.parse() {
            Ok(count @ 1..) => Kind::Plain(count),
            _ => return Some(Err("-COUNT- needs a number above 0".into())),
        },
    }))
}

fn parse(
    options: &FileCheck,
    after_prefix: &str,
    line: usize,
    follows_a_match: bool,
) -> Result<(Kind, Pattern), String> {
    let (suffix, mut text) = after_prefix.split_once(':').unwrap_or_default();
    let kind = kind(suffix).unwrap_or(Ok(Kind::Plain(1)))?;
    if !(options.strict_whitespace && options.match_full_lines) {
        text = text.trim_matches([' ', '\t']);
    }
    if matches!(kind, Kind::Next | Kind::Same | Kind::Empty) && !follows_a_match {
        return Err("no directive before this one matches a line".into());
    }
    let mut pattern = match (kind, text) {
        (Kind::Empty, "") => return Ok((kind, Pattern::empty_line())),
        (Kind::Empty, _) => return Err("-EMPTY takes no pattern".into()),
        (_, "") => return Err("the pattern is empty".into()),
        _ if suffix.ends_with("{LITERAL}") => Pattern::literal(text),
        _ => Pattern::parse(text, line)?,
    };
    if kind == Kind::Label && pattern.has_variables() {
        return Err("a -LABEL can neither define nor use a variable".into());
    }
    if options.match_full_lines && kind != Kind::Not {
        pattern.cover_line(options.strict_whitespace);
    }
    Ok((kind, pattern))
}
