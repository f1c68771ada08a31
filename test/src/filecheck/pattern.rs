//! Patterns: text with `{{regexes}}`, `[[VARIABLES]]` and `[[#NUMBERS]]`.

use super::posix::translate;

#[derive(Clone)]
pub(super) enum Piece {
    Text(String),
    Regex(String),
    Define {
        name: String,
        regex: String,
    },
    Use(String),
    /// The sum of a number and some variables, each with its sign.
    Sum(i128, Vec<(i128, String)>),
}

#[derive(Clone)]
pub(super) struct Pattern(pub Vec<Piece>);

impl Pattern {
    pub fn literal(text: &str) -> Self {
        Self(vec![Piece::Text(text.into())])
    }

    /// The line break before an empty line.
    pub fn empty_line() -> Self {
        Self(vec![Piece::Regex("\n$".into())])
    }

    pub fn parse(text: &str, line: usize) -> Result<Self, String> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while !rest.is_empty() {
            let (piece, after) = if let Some(inner) = rest.strip_prefix("{{") {
                let (regex, after) = inner.split_once("}}").ok_or("`{{` is never closed")?;
                (Piece::Regex(translate(regex)), after)
            } else if let Some(inner) = rest.strip_prefix("[[").filter(|it| !it.starts_with('[')) {
                let end = closing_brackets(inner).ok_or("`[[` is never closed")?;
                (substitution(&inner[..end], line)?, &inner[end + 2..])
            } else {
                let opens = |&at: &usize| matches!(rest.get(at..at + 2), Some("{{" | "[["));
                let (text, after) =
                    rest.split_at((1..rest.len()).find(opens).unwrap_or(rest.len()));
                (Piece::Text(text.into()), after)
            };
            pieces.push(piece);
            rest = after;
        }
        Ok(Self(pieces))
    }

    pub fn has_variables(&self) -> bool {
        self.0.iter().any(|piece| !matches!(piece, Piece::Text(_) | Piece::Regex(_)))
    }

    pub fn cover_line(&mut self, strict_whitespace: bool) {
        let margin = if strict_whitespace { "" } else { " *" };
        self.0.insert(0, Piece::Regex(format!("^{margin}")));
        self.0.push(Piece::Regex(format!("{margin}$")));
    }
}

/// The first `]]` outside the brackets of a regex.
fn closing_brackets(text: &str) -> Option<usize> {
    let (mut depth, mut bytes) = (0usize, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b']' if depth == 0 => return text[at..].starts_with("]]").then_some(at),
            b']' => depth -= 1,
            b'[' => depth += 1,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
    None
}

fn substitution(text: &str, line: usize) -> Result<Piece, String> {
    const NUMBER: &str = "[0-9]+";
    if let Some(numeric) = text.strip_prefix('#').or(text.starts_with('@').then_some(text)) {
        let numeric = numeric.replace(' ', "");
        return match numeric.strip_suffix(':') {
            _ if numeric.is_empty() => Ok(Piece::Regex(NUMBER.into())),
            Some(name) => Ok(Piece::Define { name: variable(name)?, regex: NUMBER.into() }),
            None => sum(&numeric, line),
        };
    }
    match text.split_once(':') {
        Some((name, regex)) => Ok(Piece::Define { name: variable(name)?, regex: translate(regex) }),
        None => variable(text).map(Piece::Use),
    }
}

fn sum(text: &str, line: usize) -> Result<Piece, String> {
    let (mut constant, mut variables) = (0, Vec::new());
    for term in text.replace('-', "+-").split('+') {
        let (sign, term) = term.strip_prefix('-').map_or((1, term), |term| (-1, term));
        match term.parse::<u64>() {
            Ok(number) => constant += sign * i128::from(number),
            _ if term == "@LINE" => constant += sign * line as i128,
            _ => variables.push((sign, variable(term)?)),
        }
    }
    Ok(Piece::Sum(constant, variables))
}

fn variable(name: &str) -> Result<String, String> {
    let bare = name.strip_prefix('$').unwrap_or(name);
    let is_valid = bare.starts_with(|c: char| !c.is_ascii_digit())
        && bare.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_valid { Ok(name.into()) } else { Err(format!("`{name}` cannot name a variable")) }
}
