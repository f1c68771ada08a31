//! Looking at and consuming tokens: keywords, punctuation, lists, integers and strings.

use std::borrow::Cow;

use super::lexer::lex_in_line;
use super::{Parser, TokenKind};
use crate::{Diagnostic, Ident, Loc, Result};

impl<'c> Parser<'c> {
    /// The kind of the next token.
    #[inline]
    pub fn kind(&self) -> TokenKind {
        self.token.kind
    }

    /// The text of the next token.
    #[inline]
    pub fn text(&self) -> &'c str {
        &self.text[self.token.start..self.token.end]
    }

    /// The location of the next token.
    #[inline]
    pub fn loc(&self) -> Loc {
        self.loc_at(self.token.start)
    }

    /// Consumes the next token, and gives its text.
    #[inline]
    pub fn advance(&mut self) -> &'c str {
        let text = self.text();
        self.resume_at(self.token.end);
        text
    }

    /// Goes on from a byte offset, which may be inside the next token, as in `4x8xf32`.
    #[inline(never)]
    pub(super) fn resume_at(&mut self, offset: usize) {
        self.previous_end = offset;
        self.token = lex_in_line(self.text, offset);
    }

    /// Whether the next token is this keyword or punctuation.
    #[inline]
    pub fn at(&self, text: &str) -> bool {
        match *text.as_bytes() {
            [mark] => self.token.single == mark,
            ref word => self.text.as_bytes().get(self.token.start..self.token.end) == Some(word),
        }
    }

    /// Consumes this keyword or punctuation if it is next.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.resume_at(self.token.end);
        }
        found
    }

    /// Consumes this keyword or punctuation.
    #[inline]
    pub fn expect(&mut self, text: &str) -> Result {
        if self.eat(text) { Ok(()) } else { Err(self.expected_text(text)) }
    }

    #[cold]
    fn expected_text(&self, text: &str) -> Diagnostic {
        self.expected(&format!("`{text}`"))
    }

    /// Consumes a token of this kind. `what` describes it for the error.
    #[inline]
    pub fn expect_kind(&mut self, kind: TokenKind, what: &str) -> Result<&'c str> {
        if self.kind() == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.loc(), message)
    }

    /// An error that says what should be next. If the line ends first, it points there.
    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.kind() {
            TokenKind::Invalid if self.text().ends_with('"') => {
                return self.error("this string does not end on its line");
            }
            TokenKind::Invalid => {
                return self.error(format!("`{}` cannot stand here", self.text().escape_debug()));
            }
            TokenKind::End => "the end of the input".into(),
            _ => format!("`{:.40}`", self.text()),
        };
        let is_late =
            self.previous_end > 0 && (self.starts_line() || self.kind() == TokenKind::End);
        let loc = if is_late { self.loc_at(self.previous_end) } else { self.loc() };
        Diagnostic::error(loc, format!("{what} should be next, not {found}"))
    }

    /// Whether a line break comes before the next token.
    pub(super) fn starts_line(&self) -> bool {
        self.text.as_bytes()[self.previous_end..self.token.start].contains(&b'\n')
    }

    /// Reads one item or more, with commas between them.
    #[inline]
    pub fn separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Reads any number of items between brackets, with commas between them.
    #[inline]
    pub fn list(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        self.expect(open)?;
        if !self.at(close) {
            self.separated(item)?;
        }
        self.expect(close)
    }

    /// Whether an integer is next.
    pub fn at_integer(&self) -> bool {
        self.kind() == TokenKind::Integer || self.at("-")
    }

    /// Reads an integer that fits `i64`.
    pub fn integer(&mut self) -> Result<i64> {
        let (loc, sign) = (self.loc(), if self.eat("-") { -1 } else { 1 });
        let digits = self.expect_kind(TokenKind::Integer, "an integer")?;
        let magnitude = match digits.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16),
            None => digits.parse(),
        };
        let value = magnitude.ok().and_then(|it| i64::try_from(sign * i128::from(it)).ok());
        value.ok_or_else(|| Diagnostic::error(loc, "this integer does not fit 64 bits"))
    }

    /// Reads a string.
    pub fn string(&mut self) -> Result<Ident> {
        let (loc, quoted) = (self.loc(), self.expect_kind(TokenKind::String, "a string")?);
        Ok(self.cx().ident(unescape(quoted, loc)?))
    }

    /// Reads `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Ident> {
        let (loc, name) =
            (self.loc(), &self.expect_kind(TokenKind::Symbol, "a name such as `@f`")?[1..]);
        Ok(if name.starts_with('"') {
            self.cx().ident(unescape(name, loc)?)
        } else {
            self.cx().ident(name)
        })
    }
}

/// The bytes that a string token stands for.
pub(super) fn unescape(quoted: &str, loc: Loc) -> Result<Cow<'_, [u8]>> {
    let mut rest = &quoted.as_bytes()[1..quoted.len() - 1];
    if memchr::memchr(b'\\', rest).is_none() {
        return Ok(rest.into());
    }
    let hex = |digit: u8| char::from(digit).to_digit(16).map(|value| value as u8);
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', mark @ (b'"' | b'\\'), ..] => (mark, 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                (high << 4 | low, 3)
            }
            [b'\\', ..] => {
                return Err(Diagnostic::error(
                    loc,
                    r#"a string's escapes are \n, \t, \", \\ and \XX"#,
                ));
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Ok(bytes.into())
}
