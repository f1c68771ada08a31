//! The tokens of a pipeline.

/// How deep the parentheses of a pipeline may nest.
pub(super) const MAX_DEPTH: usize = 256;

#[derive(Clone, Debug)]
pub enum Token<'a> {
    Word(&'a str),
    /// What follows `=`, without the quotes or braces around it.
    Value(&'a str),
    Punctuation(char),
}

/// Each token between its offsets. An error is the offset of a quote or brace that is never closed.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Result<(usize, Token<'_>, usize), usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let (token, length) = match rest.chars().next()? {
            '=' => match value(&rest[1..]) {
                Some((value, length)) => (Token::Value(value), 1 + length),
                None => return Some(Err(start + 1)),
            },
            c if "(){},".contains(c) => (Token::Punctuation(c), 1),
            _ => {
                let length = length_until(rest, "(){},=");
                (Token::Word(&rest[..length]), length)
            }
        };
        end = start + length;
        Some(Ok((start, token, end)))
    })
}

fn length_until(text: &str, stops: &str) -> usize {
    text.find(|c: char| c.is_whitespace() || stops.contains(c)).unwrap_or(text.len())
}

/// The value at the start of a text, and the length of its spelling.
fn value(text: &str) -> Option<(&str, usize)> {
    let close = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => 1 + text[1..].find(quote)?,
        Some('{') => {
            let mut depth = 0;
            text.find(|c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth == 0
            })?
        }
        _ => {
            let length = length_until(text, "}");
            return Some((&text[..length], length));
        }
    };
    Some((&text[1..close], close + 1))
}
