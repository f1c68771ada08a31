//! Cutting MLIR text into tokens, one at a time.

/// What a token is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TokenKind {
    /// The end of the input.
    End,
    /// A keyword or another bare name: `func.func`, `i32`.
    Word,
    /// `12`, `0xff`.
    Integer,
    /// `1.5e3`.
    Float,
    /// `"text"`.
    String,
    /// `%name`.
    Value,
    /// `^name`.
    Block,
    /// `@name`, `@"name"`.
    Symbol,
    /// `#name`.
    Hash,
    /// `!name`.
    Bang,
    /// One mark, or `->`, `...`, `{-#` or `#-}`.
    Punctuation,
    /// What starts no token, or a string that does not end on its line.
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    /// Its byte if it has just one, else 0.
    pub(super) single: u8,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Token {
    /// Whether it is this keyword or punctuation of `text`.
    pub(super) fn is(self, text: &str, expected: &str) -> bool {
        &text[self.start..self.end] == expected
    }
}

const DIGIT: u8 = 1;
const IN_WORD: u8 = 2;
const IN_NAME: u8 = 4;
const BLANK: u8 = 8;
const HEX: u8 = 16;
const LETTER: u8 = 32;
/// Punctuation that starts no longer token.
const MARK: u8 = 64;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT | HEX | IN_WORD | IN_NAME,
            b'a'..=b'f' | b'A'..=b'F' => LETTER | HEX | IN_WORD | IN_NAME,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' => LETTER | IN_WORD | IN_NAME,
            b'$' | b'.' => IN_WORD | IN_NAME,
            b'('..=b',' | b':' | b'<'..=b'?' | b'[' | b']' | b'|' | b'}' => MARK,
            b'-' => IN_NAME,
            b' ' | b'\t' | b'\n' | b'\r' | 0 => BLANK,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn skip(bytes: &[u8], mut at: usize, class: u8) -> usize {
    while bytes.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0) {
        at += 1;
    }
    at
}

/// How many spaces the bytes start with, counting up to 16 at once.
#[inline]
pub(super) fn leading_spaces(bytes: &[u8]) -> usize {
    let others = |&chunk| u128::from_le_bytes(chunk) ^ u128::from_le_bytes([b' '; 16]);
    bytes.first_chunk().map_or(0, |chunk| others(chunk).trailing_zeros() as usize / 8)
}

/// The first token at or after `start`.
pub(super) fn lex(text: &str, start: usize) -> Token {
    lex_in_line(text, start)
}

/// [`lex`] for the hot path, where the token should go straight to its place.
#[inline(always)]
pub(super) fn lex_in_line(text: &str, mut start: usize) -> Token {
    let bytes = text.as_bytes();
    let class_at = |at: usize| bytes.get(at).map_or((0, 0), |&it| (it, CLASSES[usize::from(it)]));
    let (mut first, mut class) = class_at(start);
    if class & BLANK != 0 {
        start += 1;
        (first, class) = class_at(start);
    }
    if class & BLANK != 0 {
        start = skip(bytes, start + leading_spaces(&bytes[start..]), BLANK);
        (first, class) = class_at(start);
    }
    if first == b'/' {
        start = skip_comments(bytes, start);
        (first, class) = class_at(start);
    }
    let (kind, end) = match first {
        _ if class & MARK != 0 => (TokenKind::Punctuation, start + 1),
        b'%' => name(bytes, start + 1, TokenKind::Value),
        _ if class & LETTER != 0 => (TokenKind::Word, skip(bytes, start + 1, IN_WORD)),
        _ => rarer_token(text, start),
    };
    Token { kind, single: if end == start + 1 { first } else { 0 }, start, end }
}

#[inline(never)]
fn skip_comments(bytes: &[u8], mut at: usize) -> usize {
    while bytes[at..].starts_with(b"//") {
        let line = memchr::memchr2(b'\n', b'\r', &bytes[at..]);
        at = skip(bytes, line.map_or(bytes.len(), |length| at + length), BLANK);
    }
    at
}

/// Its kind and its end. A whole token would come back through memory, and slow down all others too.
#[inline(never)]
fn rarer_token(text: &str, start: usize) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let next = start + 1;
    match bytes[start..] {
        [] => (TokenKind::End, start),
        [b'0'..=b'9', ..] => number(bytes, start),
        [b'-', b'>', ..] => (TokenKind::Punctuation, start + 2),
        [b'.', b'.', b'.', ..] | [b'{', b'-', b'#', ..] | [b'#', b'-', b'}', ..] => {
            (TokenKind::Punctuation, start + 3)
        }
        [b'^', ..] => name(bytes, next, TokenKind::Block),
        [b'#', ..] => name(bytes, next, TokenKind::Hash),
        [b'!', ..] => name(bytes, next, TokenKind::Bang),
        [b'"', ..] => string(bytes, next, TokenKind::String),
        [b'@', b'"', ..] => string(bytes, next + 1, TokenKind::Symbol),
        [b'@', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (TokenKind::Symbol, skip(bytes, next, IN_WORD))
        }
        [b'-' | b'/' | b'{', ..] => (TokenKind::Punctuation, next),
        _ => (TokenKind::Invalid, text.ceil_char_boundary(next)),
    }
}

#[inline]
fn name(bytes: &[u8], start: usize, kind: TokenKind) -> (TokenKind, usize) {
    let class = if bytes.get(start).is_some_and(u8::is_ascii_digit) { DIGIT } else { IN_NAME };
    let end = skip(bytes, start, class);
    (if end == start { TokenKind::Invalid } else { kind }, end)
}

#[inline(never)]
fn number(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    if matches!(bytes[start..], [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        return (TokenKind::Integer, skip(bytes, start + 2, HEX));
    }
    let end = skip(bytes, start, DIGIT);
    if bytes.get(end) != Some(&b'.') {
        return (TokenKind::Integer, end);
    }
    let end = skip(bytes, end + 1, DIGIT);
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            (TokenKind::Float, skip(bytes, end + 2, DIGIT))
        }
        _ => (TokenKind::Float, end),
    }
}

#[inline(never)]
fn string(bytes: &[u8], start: usize, kind: TokenKind) -> (TokenKind, usize) {
    let mut at = start;
    while let Some(found) =
        bytes.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest))
    {
        at += found;
        match bytes[at] {
            b'"' => return (kind, at + 1),
            b'\\' => at += 2,
            _ => break,
        }
    }
    (TokenKind::Invalid, start)
}
