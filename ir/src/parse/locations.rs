//! Reading `loc(...)`.

use hashbrown::HashMap;

use super::{Parser, TokenKind};
use crate::{Attr, Diagnostic, Ident, Loc, Location, Result};

impl<'c> Parser<'c> {
    /// Reads `loc(...)` if it is next. It may name an alias that is defined further down.
    #[inline]
    pub fn trailing_location(&mut self) -> Result<Option<Loc>> {
        if self.at("loc") { self.deferrable_location().map(Some) } else { Ok(None) }
    }

    fn deferrable_location(&mut self) -> Result<Loc> {
        // Locations are printed through aliases, so what they expand to costs nothing.
        let expanded = self.expanded;
        self.advance();
        self.expect("(")?;
        let (loc, name) = (self.loc(), self.text());
        let is_alias = self.kind() == TokenKind::Hash && !name.contains('.');
        let location = if is_alias && !self.aliases.contains_key(name) {
            self.advance();
            // No op or argument has the place of the alias, so that can stand in for it.
            let stand_in = match loc {
                Loc::UNKNOWN => {
                    let marked = self.cx().ident(format!("\0{name}"));
                    Loc::new(self.cx(), Location::Name(marked, Loc::UNKNOWN))
                }
                place => place,
            };
            self.deferred_locations.push((name, loc, stand_in));
            stand_in
        } else {
            self.location()?
        };
        self.expanded = expanded;
        self.expect(")").map(|()| location)
    }

    /// Gives ops and arguments the locations whose aliases were defined after them.
    pub(super) fn resolve_deferred_locations(&mut self) -> Result {
        let mut resolved = HashMap::with_capacity(self.deferred_locations.len());
        for &(name, loc, stand_in) in &self.deferred_locations {
            let undefined = || Diagnostic::error(loc, format!("`{name}` is never defined"));
            let &(attr, _) = self.aliases.get(name).ok_or_else(undefined)?;
            resolved.insert(stand_in, self.as_location(attr, loc)?);
        }
        if !resolved.is_empty() {
            self.ir.map_locs(|loc| resolved.get(&loc).copied().unwrap_or(loc));
        }
        Ok(())
    }

    fn as_location(&self, attr: Attr, loc: Loc) -> Result<Loc> {
        let wrong = || Diagnostic::error(loc, format!("`{}` is no location", attr.show(self.cx())));
        Loc::of_attr(self.cx(), attr).ok_or_else(wrong)
    }

    pub(super) fn parenthesized_location(&mut self) -> Result<Loc> {
        self.advance();
        self.expect("(")?;
        let location = self.location()?;
        self.expect(")").map(|()| location)
    }

    fn location(&mut self) -> Result<Loc> {
        if self.kind() == TokenKind::Hash {
            let (loc, attr) = (self.loc(), self.attribute()?);
            return self.as_location(attr, loc);
        }
        self.nested(|parser| match parser.kind() {
            TokenKind::String => parser.named_location(),
            _ if parser.eat("unknown") => Ok(Loc::UNKNOWN),
            _ if parser.eat("callsite") => parser.call_site(),
            _ if parser.eat("fused") => parser.fused_location(),
            _ => Err(parser.expected("a location")),
        })
    }

    fn call_site(&mut self) -> Result<Loc> {
        self.expect("(")?;
        let callee = self.location()?;
        self.expect("at")?;
        let caller = self.location()?;
        self.expect(")")?;
        Ok(Loc::new(self.cx(), Location::CallSite(callee, caller)))
    }

    fn fused_location(&mut self) -> Result<Loc> {
        let (mut metadata, mut parts) = (None, Vec::new());
        if self.eat("<") {
            metadata = Some(self.attribute()?);
            self.expect(">")?;
        }
        self.list("[", "]", |parser| parser.location().map(|part| parts.push(part)))?;
        Ok(Loc::fused(self.cx(), parts, metadata))
    }

    fn named_location(&mut self) -> Result<Loc> {
        let (name, mut child) = (self.string()?, Loc::UNKNOWN);
        if self.eat(":") {
            return self.file_location(name);
        } else if self.eat("(") {
            child = self.location()?;
            self.expect(")")?;
        }
        Ok(Loc::new(self.cx(), Location::Name(name, child)))
    }

    fn file_location(&mut self, name: Ident) -> Result<Loc> {
        let line = self.line_or_column()?;
        let start = (line, if self.eat(":") { self.line_or_column()? } else { 0 });
        let mut end = start;
        if self.eat("to") {
            if !self.at(":") {
                end.0 = self.line_or_column()?;
            }
            self.expect(":")?;
            end.1 = self.line_or_column()?;
        }
        Ok(Loc::new(self.cx(), Location::File { name, start, end }))
    }

    fn line_or_column(&mut self) -> Result<u32> {
        let loc = self.loc();
        let problem = |_| Diagnostic::error(loc, "a line or column is a number of up to 32 bits");
        u32::try_from(self.integer()?).map_err(problem)
    }
}
