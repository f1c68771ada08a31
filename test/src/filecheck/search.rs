//! Finding one pattern in a text.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use super::pattern::{Pattern, Piece};

pub(super) type Variables = BTreeMap<String, String>;

/// A piece of a pattern, once the variables of earlier lines are filled in.
enum Part<'a> {
    Text(String),
    Regex(&'a str, Option<&'a str>),
    /// What the part at a position matches, again.
    Repeat(usize),
}

/// The first match in `text`. The variables that it defines are set.
pub(super) fn find(
    pattern: &Pattern,
    text: &str,
    variables: &mut Variables,
) -> Result<Option<Range<usize>>, String> {
    let parts = resolve(pattern, variables)?;
    if let [Part::Text(literal)] = &parts[..] {
        return Ok(text.find(literal).map(|at| at..at + literal.len()));
    }
    let Some(spans) = find_parts(&parts, text.as_bytes())? else { return Ok(None) };
    for (part, span) in parts.iter().zip(&spans) {
        if let Part::Regex(_, Some(name)) = part {
            let value = String::from_utf8_lossy(&text.as_bytes()[span.clone()]);
            variables.insert((*name).into(), value.into_owned());
        }
    }
    let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
    Ok(Some(text.floor_char_boundary(start)..text.ceil_char_boundary(end)))
}

/// The pattern's fixed text, by which the nearest line is chosen.
pub(super) fn fixed_text(pattern: &Pattern, variables: &Variables) -> String {
    let parts = resolve(pattern, variables).unwrap_or_default();
    parts.iter().map(|part| if let Part::Text(text) = part { text.as_str() } else { "" }).collect()
}

fn resolve<'a>(pattern: &'a Pattern, variables: &Variables) -> Result<Vec<Part<'a>>, String> {
    let value = |name: &String| variables.get(name).ok_or(format!("`{name}` has no value yet"));
    let mut parts: Vec<Part> = Vec::new();
    for piece in &pattern.0 {
        let part = match piece {
            Piece::Text(text) => Part::Text(text.clone()),
            Piece::Regex(regex) => Part::Regex(regex, None),
            Piece::Define { name, regex } => Part::Regex(regex, Some(name)),
            Piece::Use(name) => {
                let defines = |part: &Part| matches!(part, Part::Regex(_, Some(it)) if it == name);
                match parts.iter().rposition(defines) {
                    Some(position) => Part::Repeat(position),
                    None => Part::Text(value(name)?.clone()),
                }
            }
            Piece::Sum(constant, terms) => {
                let mut sum = *constant;
                for (sign, name) in terms {
                    let number: u64 =
                        value(name)?.parse().or(Err(format!("`{name}` is no number")))?;
                    sum += sign * i128::from(number);
                }
                Part::Text(sum.to_string())
            }
        };
        match (parts.last_mut(), part) {
            (Some(Part::Text(before)), Part::Text(text)) => *before += &text,
            (_, part) => parts.push(part),
        }
    }
    Ok(parts)
}

fn compile(source: &str) -> Result<Regex, String> {
    RegexBuilder::new(source).unicode(false).multi_line(true).build().map_err(|it| it.to_string())
}

/// A regex for a part. For a repeat it accepts too much, since `regex` has no back references.
fn source(parts: &[Part], position: usize) -> String {
    match &parts[position] {
        Part::Text(text) => regex::escape(text),
        Part::Regex(regex, _) => (*regex).into(),
        Part::Repeat(original) => source(parts, *original),
    }
}

fn find_parts(parts: &[Part], text: &[u8]) -> Result<Option<Vec<Range<usize>>>, String> {
    let sources = || (0..parts.len()).map(|position| source(parts, position));
    let whole = compile(&sources().map(|it| format!("({it})")).collect::<String>())?;
    if !parts.iter().any(|part| matches!(part, Part::Repeat(_))) {
        let groups = whole.captures(text);
        return Ok(groups.map(|it| it.iter().skip(1).flatten().map(|it| it.range()).collect()));
    }
    let exact: Result<Vec<_>, _> = sources().map(|it| compile(&format!(r"\A(?:{it})\z"))).collect();
    let (exact, mut from, mut spans) = (exact?, 0, Vec::new());
    while let Some(candidate) = (from <= text.len()).then(|| whole.find_at(text, from)).flatten() {
        let line_end = (candidate.end()..text.len()).find(|&at| text[at] == b'\n');
        let text = &text[..line_end.unwrap_or(text.len())];
        if backtrack(parts, &exact, text, candidate.start(), &mut spans) {
            return Ok(Some(spans));
        }
        from = candidate.start() + 1;
    }
    Ok(None)
}

/// Matches the parts that have no span yet, from `start` on, each as long as the rest allows.
fn backtrack(
    parts: &[Part],
    exact: &[Regex],
    text: &[u8],
    start: usize,
    spans: &mut Vec<Range<usize>>,
) -> bool {
    let position = spans.len();
    let Some(part) = parts.get(position) else { return true };
    (start..=text.len()).rev().any(|end| {
        let piece = &text[start..end];
        let fits = match part {
            Part::Text(literal) => piece == literal.as_bytes(),
            Part::Repeat(original) => *piece == text[spans[*original].clone()],
            Part::Regex(regex, _) => {
                let needs_line_end = regex.ends_with('$') && !regex.ends_with("\\$");
                let at_line_end = text.get(end).is_none_or(|&byte| byte == b'\n');
                (at_line_end || !needs_line_end) && exact[position].is_match(piece)
            }
        };
        spans.truncate(position);
        spans.push(start..end);
        let matched = fits && backtrack(parts, exact, text, end, spans);
        spans.truncate(if matched { parts.len() } else { position });
        matched
    })
}
