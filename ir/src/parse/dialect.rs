//! Reading what starts with `!` or `#`: aliases, and the types and attributes of dialects.

use super::{Parser, TokenKind, lex};
use crate::def::DialectDef;
use crate::diagnostic::suggestion;
use crate::{Attr, AttrKind, Diagnostic, Ident, Loc, Result, Type, TypeKind};

/// The start of `#dialect.name` or `#dialect<name`.
enum Head<'c> {
    Alias(Attr),
    /// The dialect, the name, and whether a `<` came before the name.
    Known(&'static DialectDef, &'c str, bool),
    /// The name of an unknown dialect, and all the text that belongs to it.
    Opaque(Ident, Ident),
}

fn is_named(full_name: &str, name: &str) -> bool {
    full_name.split_once('.').is_some_and(|(_, own)| own == name)
}

#[cold]
fn unknown<'a>(
    loc: Loc,
    what: &str,
    (dialect, name): (&DialectDef, &str),
    known: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let name = format!("{}.{name}", dialect.name);
    Diagnostic::error(loc, format!("there is no {what} `{name}`{}", suggestion(&name, known)))
}

impl<'c> Parser<'c> {
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        let (cx, loc) = (self.cx(), self.loc());
        let (dialect, name, is_bracketed) = match self.head()? {
            Head::Alias(attr) => return Ok(attr.as_type().expect("`!` aliases hold types")),
            Head::Opaque(dialect, text) => {
                return Ok(Type::new(cx, TypeKind::Opaque(dialect, text)));
            }
            Head::Known(dialect, name, is_bracketed) => (dialect, name, is_bracketed),
        };
        let Some(def) = dialect.types.iter().find(|def| is_named(def.name, name)) else {
            let known = dialect.types.iter().map(|def| def.name);
            return Err(unknown(loc, "type", (dialect, name), known));
        };
        let parameters = self.nested(|parser| def.parse_parameters(parser))?;
        if is_bracketed {
            self.expect(">")?;
        }
        Ok(def.ty(cx, &parameters))
    }

    /// `ty` is the type that the context gives the attribute, if it gives one.
    pub(super) fn dialect_attribute(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (cx, loc) = (self.cx(), self.loc());
        let (dialect, name, is_bracketed) = match self.head()? {
            Head::Alias(attr) => return Ok(attr),
            Head::Opaque(dialect, text) => {
                let ty = self.trailing_type(ty)?.filter(|&ty| ty != Type::NONE);
                return Ok(Attr::new(cx, AttrKind::Opaque(dialect, text, ty)));
            }
            Head::Known(dialect, name, is_bracketed) => (dialect, name, is_bracketed),
        };
        let attr = if let Some(def) = dialect.enums.iter().find(|def| is_named(def.name, name)) {
            self.nested(|parser| def.parse(parser))?
        } else if let Some(def) = dialect.attrs.iter().find(|def| is_named(def.name, name)) {
            def.attr(cx, &self.nested(|parser| def.parse_parameters(parser))?)
        } else {
            let enums = dialect.enums.iter().map(|def| def.name);
            let known = enums.chain(dialect.attrs.iter().map(|def| def.name));
            return Err(unknown(loc, "attribute", (dialect, name), known));
        };
        if is_bracketed {
            self.expect(">")?;
        }
        Ok(attr)
    }

    fn head(&mut self) -> Result<Head<'c>> {
        let (cx, loc, end) = (self.cx(), self.loc(), self.token.end);
        let (token, has_body) = (self.advance(), self.text.as_bytes().get(end) == Some(&b'<'));
        let (dialect, name) = match token[1..].split_once('.') {
            Some((dialect, name)) => (dialect, Some(name)),
            None if has_body => (&token[1..], None),
            None => return self.aliased(token, loc).map(Head::Alias),
        };
        match (cx.dialect(dialect), name) {
            (Some(dialect), Some(name)) => return Ok(Head::Known(dialect, name, false)),
            (Some(dialect), None) => {
                self.advance();
                return Ok(Head::Known(
                    dialect,
                    self.expect_kind(TokenKind::Word, "a name")?,
                    true,
                ));
            }
            (None, _) => {}
        }
        let word = lex(dialect, 0);
        if word.kind != TokenKind::Word || word.end != dialect.len() {
            return Err(Diagnostic::error(loc, format!("`{dialect}` is no name for a dialect")));
        }
        let body_end = if has_body { self.balanced_end(end)? } else { end };
        if !cx.allow_unregistered {
            let message = format!("`{token}` is of the dialect `{dialect}`, which this tool lacks");
            let advice = "pass --allow-unregistered-dialect to keep it as it is written";
            return Err(Diagnostic::error(loc, message).note(Loc::UNKNOWN, advice));
        }
        self.resume_at(body_end);
        let text = match name {
            Some(name) => &self.text[end - name.len()..body_end],
            None => &self.text[end + 1..body_end - 1],
        };
        Ok(Head::Opaque(cx.ident(dialect), cx.ident(text.replace("\r\n", "\n"))))
    }

    /// The offset after the bracket that closes the one at `start`.
    fn balanced_end(&self, start: usize) -> Result<usize> {
        let (bytes, mut at, mut closers) = (self.text.as_bytes(), start, Vec::new());
        loop {
            match bytes[at..] {
                [b'<', ..] => closers.push(b'>'),
                [b'(', ..] => closers.push(b')'),
                [b'[', ..] => closers.push(b']'),
                [b'{', ..] => closers.push(b'}'),
                [b'-', b'>', ..] => at += 1,
                [b'"', ..] => match lex(self.text, at) {
                    string if string.kind == TokenKind::String => at = string.end - 1,
                    _ => {
                        return Err(Diagnostic::error(
                            self.loc_at(at),
                            "this string does not end on its line",
                        ));
                    }
                },
                [closer @ (b'>' | b')' | b']' | b'}'), ..] if closers.last() == Some(&closer) => {
                    closers.pop();
                }
                [] | [b'>' | b')' | b']' | b'}', ..] => {
                    let missing = char::from(closers.pop().unwrap_or(b'>'));
                    let message = format!("these brackets lack a `{missing}`");
                    return Err(Diagnostic::error(self.loc_at(start), message));
                }
                _ => {}
            }
            at += 1;
            if closers.is_empty() {
                return Ok(at);
            }
        }
    }
}
