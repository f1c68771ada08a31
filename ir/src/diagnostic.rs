//! Errors, warnings and remarks, as values and as text.

use std::fmt::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Context, Loc, Location};

/// The result of anything that can reject its input.
pub type Result<T = (), E = Diagnostic> = std::result::Result<T, E>;

/// How many characters of a message are shown. A type in one can be as long as the input.
const LONGEST_MESSAGE: usize = 2000;
/// How many bytes of a source line are looked at on each side of a mark.
const SOURCE_AROUND: usize = 400;

/// How serious a [`Message`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    /// The input is rejected.
    Error,
    /// The input is accepted, but probably wrong.
    Warning,
    /// An explanation of what was done.
    Remark,
    /// Detail for the message before it.
    Note,
}

/// One located statement of a [`Diagnostic`].
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Message {
    /// How serious it is.
    pub severity: Severity,
    /// What it points at.
    pub loc: Loc,
    /// What it says.
    pub text: String,
}

/// A message and its notes. It is one pointer wide, which keeps [`Result`] cheap to return.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic(Box<(Message, Vec<Message>)>);

impl Diagnostic {
    /// A diagnostic without notes.
    #[cold]
    pub fn new(severity: Severity, loc: Loc, text: impl Into<String>) -> Self {
        Self(Box::new((Message { severity, loc, text: text.into() }, Vec::new())))
    }

    /// An error.
    pub fn error(loc: Loc, text: impl Into<String>) -> Self {
        Self::new(Severity::Error, loc, text)
    }

    /// Adds a note. With [`Loc::UNKNOWN`] it shows no source.
    pub fn note(mut self, loc: Loc, text: impl Into<String>) -> Self {
        self.0.1.push(Message { severity: Severity::Note, loc, text: text.into() });
        self
    }

    /// Adds to the end of the main message.
    pub fn append(&mut self, text: &str) {
        self.0.0.text.push_str(text);
    }

    /// The main message.
    pub fn message(&self) -> &Message {
        &self.0.0
    }

    /// The notes.
    pub fn notes(&self) -> &[Message] {
        &self.0.1
    }

    /// The text for a user: per message, `FILE:LINE:COL: error: ...` and the marked source line.
    pub fn render(&self, cx: &Context, color: bool) -> String {
        let mut out = String::new();
        for message in std::iter::once(self.message()).chain(self.notes()) {
            message.render(cx, color, &mut out);
        }
        out
    }
}

impl Message {
    fn render(&self, cx: &Context, color: bool, out: &mut String) {
        if let Some((file, line, column)) = file_position(cx, self.loc) {
            _ = write!(out, "{file}:{line}:{column}: ");
        }
        let cut = if self.text.chars().nth(LONGEST_MESSAGE).is_some() { "..." } else { "" };
        _ = writeln!(out, "{}: {:.LONGEST_MESSAGE$}{cut}", self.severity, self.text);
        let Some((file, offset)) = self.loc.position(cx) else { return };
        let (line, column) = file.line_and_column(offset);
        let text = file.line(line).unwrap_or("");
        let start = text.floor_char_boundary(column as usize - 1);
        let from = text.floor_char_boundary(start.saturating_sub(SOURCE_AROUND));
        let (text, start) =
            (&text[from..text.floor_char_boundary(start + SOURCE_AROUND)], start - from);
        let in_word = |c: char| c.is_alphanumeric() || "_.$%@#!^\"".contains(c);
        let end = text[start..].find(|c| !in_word(c)).map_or(text.len(), |length| start + length);
        let mark = AnnotationKind::Primary.span(start..end);
        let snippet = Snippet::source(text).line_start(line as usize).annotation(mark);
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::NOTE };
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        _ = writeln!(out, "{}", renderer.render(&[Group::with_level(level).element(snippet)]));
    }
}

/// The first file, line and column that a location names.
pub fn file_position(cx: &Context, loc: Loc) -> Option<(String, u32, u32)> {
    match loc.location(cx) {
        Location::Unknown => None,
        Location::File { name, start, .. } => Some((name.text(cx).into_owned(), start.0, start.1)),
        Location::Name(_, inner) | Location::CallSite(inner, _) => file_position(cx, inner),
        Location::Fused(parts, _) => parts.iter().find_map(|&part| file_position(cx, part)),
    }
}

/// `"; did you mean `x`?"` for the candidate nearest to a misspelt name, or nothing.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let near = candidates
        .into_iter()
        .filter(|known| known.len().abs_diff(name.len()) <= 3 && name.len() < 100);
    let scored = near.map(|known| (strsim::osa_distance(name, known), known));
    match scored.min() {
        Some((distance, known)) if distance <= (name.len() / 4).clamp(1, 3) => {
            format!("; did you mean `{known}`?")
        }
        _ => String::new(),
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
            Severity::Note => "note",
        })
    }
}

/// The main message alone. [`Diagnostic::render`] adds the location and the notes.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.message().severity, self.message().text)
    }
}

impl std::error::Error for Diagnostic {}

/// Returns an error at an op unless a condition holds. The message continues the op's name.
///
/// `ensure!(ir, op, rank == 2, "needs a matrix, not rank {rank}")`
#[macro_export]
macro_rules! ensure {
    ($ir:expr, $op:expr, $condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($ir.error($op, format!($($message)+)).into());
        }
    };
}
