//! Reading attributes.

use super::{Parser, TokenKind};
use crate::{Attr, Loc, NamedAttr, Result, Type};

impl Parser<'_> {
    /// Whether an attribute is next.
    pub fn at_attribute(&self) -> bool {
        use TokenKind::{Float, Hash, Integer, String, Symbol};
        matches!(self.kind(), Float | Hash | Integer | String | Symbol)
            || matches!(self.text(), "-" | "[" | "{" | "true" | "false" | "unit")
            || self.at_type()
    }

    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<Attr> {
        let cx = self.cx();
        Ok(match self.kind() {
            TokenKind::String => Attr::string(self.string()?),
            TokenKind::Symbol => Attr::symbol(self.symbol_name()?),
            _ if self.at_integer() => {
                let value = self.integer()?;
                Attr::int(cx, if self.eat(":") { self.ty()? } else { Type::I64 }, value)
            }
            _ if self.at("{") => Attr::dictionary(cx, self.dictionary_entries()?),
            _ if self.eat("true") => Attr::bool(true),
            _ if self.eat("false") => Attr::bool(false),
            _ if self.eat("unit") => Attr::UNIT,
            _ => Attr::of_type(self.ty()?),
        })
    }

    /// Reads an attribute whose type is known, and so not written.
    pub fn attribute_of_type(&mut self, ty: Type) -> Result<Attr> {
        Ok(Attr::int(self.cx(), ty, self.integer_of_type(ty)?))
    }

    /// Reads an integer that fits a type of at most 64 bits, signed or unsigned, and sign-extends it.
    pub fn integer_of_type(&mut self, ty: Type) -> Result<i64> {
        Ok(crate::sign_extend(self.integer()?, ty.bit_width().unwrap_or(64)))
    }

    /// Reads `{name = value, flag}`.
    pub fn dictionary_entries(&mut self) -> Result<Vec<NamedAttr>> {
        let mut entries = Vec::new();
        self.list("{", "}", |parser| {
            let name = parser.cx().ident(parser.expect_kind(TokenKind::Word, "a name")?);
            entries.push((
                name,
                if parser.eat("=") { parser.nested(Self::attribute)? } else { Attr::UNIT },
            ));
            Ok(())
        })?;
        Ok(entries)
    }

    /// Reads `loc(...)` if it is next.
    pub fn trailing_location(&mut self) -> Result<Option<Loc>> {
        if self.at("loc") { Err(self.error("locations cannot be read")) } else { Ok(None) }
    }
}
