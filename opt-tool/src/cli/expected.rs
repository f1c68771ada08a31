//! `--verify-diagnostics`: comparing diagnostics with the `expected-*` comments of the input.

use std::collections::BTreeMap;
use std::ops::Range;

use regex_lite::{Regex, escape};
use ropt_ir::diagnostic::{Message, file_position};
use ropt_ir::{Context, Diagnostic, Loc, Result, Severity, SourceFile};

/// How closely diagnostics must agree with the comments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Agreement {
    /// Each is expected, and each expectation is met.
    All,
    /// There may be others too.
    OnlyExpected,
    /// As `All`, by line and severity alone. Notes are wording, and do not count.
    IgnoreWording,
}

struct Expectation<'a> {
    severity: Severity,
    text: &'a str,
    regex: Option<Regex>,
    comment: Loc,
    is_met: bool,
}

/// By the line that they are about; `None` is `@unknown`.
type Expectations<'a> = BTreeMap<Option<i64>, Vec<Expectation<'a>>>;

/// An error for each way in which the diagnostics of a part of a file differ from its comments.
pub(super) fn mismatches(
    cx: &Context,
    file: &SourceFile,
    part: Range<usize>,
    emitted: &[Diagnostic],
    agreement: Agreement,
) -> Vec<Diagnostic> {
    let mut expectations = match read(file, part) {
        Ok(expectations) => expectations,
        Err(error) => return vec![error],
    };
    let ignores_wording = agreement == Agreement::IgnoreWording;
    let counts = |severity| !(ignores_wording && severity == Severity::Note);
    let mut errors = Vec::new();
    let messages = emitted.iter().flat_map(|it| std::iter::once(it.message()).chain(it.notes()));
    for message in messages.filter(|message| counts(message.severity)) {
        let place = file_position(cx, message.loc).filter(|(name, ..)| *name == file.name);
        let candidates =
            expectations.entry(place.as_ref().map(|place| place.1.into())).or_default();
        let fits = |it: &&mut Expectation| {
            it.severity == message.severity && (ignores_wording || it.accepts(message))
        };
        let is_detail = message.severity == Severity::Note && place.is_none();
        match candidates.iter_mut().filter(fits).min_by_key(|it| it.is_met) {
            Some(expectation) => expectation.is_met = true,
            None if is_detail || agreement == Agreement::OnlyExpected => {}
            None => {
                let Message { severity, loc, text } = message;
                errors.push(Diagnostic::error(*loc, format!("unexpected {severity}: {text}")));
            }
        }
    }
    let unmet = expectations.values().flatten().filter(|it| !it.is_met && counts(it.severity));
    errors.extend(unmet.map(|Expectation { severity, text, comment, .. }| {
        Diagnostic::error(*comment, format!("the expected {severity} `{text}` did not come"))
    }));
    errors
}

impl Expectation<'_> {
    fn accepts(&self, message: &Message) -> bool {
        match &self.regex {
            Some(regex) => regex.is_match(&message.text),
            None => message.text.contains(self.text),
        }
    }
}

fn read(file: &SourceFile, part: Range<usize>) -> Result<Expectations<'_>> {
    let mut expectations = Expectations::new();
    let first_line = i64::from(file.line_and_column(part.start).0);
    let (mut offset, mut above, mut waiting) = (part.start, 0, Vec::new());
    for (text, line) in file.text[part].split_inclusive('\n').zip(first_line..) {
        let start = offset;
        offset += text.len();
        let mut places = text.match_indices("expected-");
        let Some((at, comment)) =
            places.find_map(|(at, _)| Some((at, Comment::split(&text[at..])?)))
        else {
            above = line;
            if !waiting.is_empty() {
                expectations.entry(Some(line)).or_default().append(&mut waiting);
            }
            continue;
        };
        let loc = file.loc(start + at);
        let list = match comment.place {
            "" => expectations.entry(Some(line)).or_default(),
            "@above" => expectations.entry(Some(above)).or_default(),
            "@below" => &mut waiting,
            "@unknown" => expectations.entry(None).or_default(),
            other => {
                let distance = other.strip_prefix('@').filter(|it| it.starts_with(['+', '-']));
                let distance: i32 = distance.and_then(|it| it.parse().ok()).ok_or_else(|| {
                    let places = "@+N, @-N, @above, @below or @unknown";
                    Diagnostic::error(loc, format!("`{other}` is none of {places}"))
                })?;
                expectations.entry(Some(line + i64::from(distance))).or_default()
            }
        };
        list.push(comment.expectation(loc)?);
    }
    expectations.entry(Some(0)).or_default().append(&mut waiting);
    Ok(expectations)
}

/// `expected-SEVERITY[-re] [@PLACE] {{TEXT}}`.
struct Comment<'a> {
    severity: Severity,
    is_regex: bool,
    place: &'a str,
    text: &'a str,
}

impl<'a> Comment<'a> {
    fn split(comment: &'a str) -> Option<Self> {
        let (head, tail) = comment.strip_prefix("expected-")?.split_once("{{")?;
        let (kind, place) = head.split_at(head.find('@').unwrap_or(head.len()));
        let regex_kind = kind.trim_end().strip_suffix("-re");
        let severity = match regex_kind.unwrap_or(kind.trim_end()) {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            "remark" => Severity::Remark,
            "note" => Severity::Note,
            _ => return None,
        };
        let text = tail.rsplit_once("}}")?.0;
        Some(Self { severity, is_regex: regex_kind.is_some(), place: place.trim_end(), text })
    }

    fn expectation(&self, comment: Loc) -> Result<Expectation<'a>> {
        let regex = self.is_regex.then(|| regex(self.text)).transpose();
        let regex =
            regex.map_err(|cause| Diagnostic::error(comment, format!("bad regex: {cause}")))?;
        Ok(Expectation { severity: self.severity, text: self.text, regex, comment, is_met: false })
    }
}

/// Text in which each `{{...}}` is a regex.
fn regex(mut text: &str) -> Result<Regex, String> {
    let mut source = String::new();
    while let Some((literal, rest)) = text.split_once("{{") {
        let (regex, rest) = rest.split_once("}}").ok_or("`{{` is never closed")?;
        source += &format!("{}(?:{regex})", escape(literal));
        text = rest;
    }
    Regex::new(&(source + &escape(text))).map_err(|cause| cause.to_string())
}
