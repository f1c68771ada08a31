//! Reading attributes.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Parser, TokenKind};
use crate::{
    Attr, AttrKind, DYNAMIC, Diagnostic, NamedAttr, Result, Shape, StridedLayout, Type, sign_extend,
};

/// The words and marks that start an attribute other than a type.
const STARTS: [&str; 15] = [
    "-",
    "[",
    "{",
    "true",
    "false",
    "unit",
    "dense",
    "array",
    "affine_map",
    "affine_set",
    "strided",
    "sparse",
    "dense_resource",
    "distinct",
    "loc",
];

impl Parser<'_> {
    /// Whether an attribute is next. A location does not count, since one may follow any op.
    pub fn at_attribute(&self) -> bool {
        use TokenKind::{Float, Hash, Integer, String, Symbol};
        matches!(self.kind(), Float | Hash | Integer | String | Symbol)
            || (STARTS.contains(&self.text()) && !self.at("loc"))
            || self.at_type()
    }

    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<Attr> {
        self.attribute_with(None)
    }

    /// Reads an attribute whose type is known, and so not written.
    pub fn attribute_of_type(&mut self, ty: Type) -> Result<Attr> {
        self.attribute_with(Some(ty))
    }

    /// The type that is `known`, or else the one after a `:`, if a `:` is next.
    #[inline]
    pub(super) fn trailing_type(&mut self, known: Option<Type>) -> Result<Option<Type>> {
        if known.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(known) }
    }

    fn attribute_with(&mut self, ty: Option<Type>) -> Result<Attr> {
        match self.kind() {
            TokenKind::Integer | TokenKind::Float => self.number(ty),
            TokenKind::Hash => self.dialect_attribute(ty),
            TokenKind::Symbol => self.symbol_reference(),
            TokenKind::String => {
                let text = self.string()?;
                Ok(match self.trailing_type(ty)? {
                    None | Some(Type::NONE) => Attr::string(text),
                    Some(ty) => Attr::new(self.cx(), AttrKind::TypedString(text, ty)),
                })
            }
            _ if self.at("-") => self.number(ty),
            _ if self.eat("true") => Ok(Attr::bool(true)),
            _ if self.eat("false") => Ok(Attr::bool(false)),
            _ if self.eat("unit") => Ok(Attr::UNIT),
            _ if self.at_type() => self.ty().map(Attr::of_type),
            _ => self.nested(|parser| parser.compound_attribute(ty)),
        }
    }

    fn compound_attribute(&mut self, ty: Option<Type>) -> Result<Attr> {
        let kind = match self.text() {
            "[" => {
                let mut items = Vec::new();
                self.list("[", "]", |parser| parser.attribute().map(|item| items.push(item)))?;
                AttrKind::Array(items)
            }
            "{" => AttrKind::Dictionary(self.dictionary_entries()?),
            "dense" => return self.dense(ty),
            "sparse" => self.sparse(ty)?,
            "dense_resource" => self.dense_resource(ty)?,
            "loc" => return Ok(self.parenthesized_location()?.attr(self.cx())),
            "distinct" => return self.distinct(ty),
            "array" => self.in_angles(Self::dense_array)?,
            "strided" => AttrKind::Strided(self.in_angles(Self::strided)?),
            "affine_map" => AttrKind::AffineMap(self.in_angles(Self::affine_map)?),
            "affine_set" => AttrKind::IntegerSet(self.in_angles(Self::integer_set)?),
            word => {
                let mut error = self.expected("an attribute");
                if self.kind() == TokenKind::Word {
                    error.append(&crate::diagnostic::suggestion(word, STARTS[3..].iter().copied()));
                }
                return Err(error);
            }
        };
        Ok(Attr::new(self.cx(), kind))
    }

    /// Reads a keyword, and then `<...>`.
    pub(super) fn in_angles<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.advance();
        self.expect("<")?;
        let parsed = parse(self)?;
        self.expect(">").map(|()| parsed)
    }

    fn symbol_reference(&mut self) -> Result<Attr> {
        let (first, mut names) = (self.symbol_name()?, Vec::new());
        while self.at(":") && super::lex(self.text, self.token.end).is(self.text, ":") {
            self.advance();
            self.advance();
            names.push(self.symbol_name()?);
        }
        if names.is_empty() {
            return Ok(Attr::symbol(first));
        }
        names.insert(0, first);
        Ok(Attr::new(self.cx(), AttrKind::NestedSymbol(names)))
    }

    fn dense_array(&mut self) -> Result<AttrKind> {
        let (loc, element) = (self.loc(), self.ty()?);
        let Some(width) = element.bit_width().filter(|width| *width == 1 || width % 8 == 0) else {
            let message = "an `array` holds `i1`, or integers or floats of whole bytes";
            return Err(Diagnostic::error(loc, message));
        };
        if width > 64 {
            let mut values = Vec::new();
            if self.eat(":") {
                self.separated(|parser| parser.number(Some(element)).map(|it| values.push(it)))?;
            }
            return Ok(AttrKind::WideArray(element, values));
        }
        let (mut values, is_signed) = (Shape::new(), !element.is_float() && !element.is_unsigned());
        if self.eat(":") {
            self.separated(|parser| {
                if width == 1 && !parser.at("true") && !parser.at("false") {
                    return Err(parser.expected("`true` or `false`"));
                }
                let literal = parser.literal()?;
                let bits = parser.scalar_bits(literal, element)?.unwrap_or(0) as i64;
                values.push(if is_signed { sign_extend(bits, width) } else { bits });
                Ok(())
            })?;
        }
        Ok(AttrKind::DenseArray(element, values))
    }

    fn stride(&mut self) -> Result<i64> {
        let loc = self.loc();
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let problem = || Diagnostic::error(loc, "this integer does not fit 64 bits");
        Some(self.integer()?).filter(|&value| value != DYNAMIC).ok_or_else(problem)
    }

    fn strided(&mut self) -> Result<StridedLayout> {
        let mut layout = StridedLayout { strides: Shape::new(), offset: 0 };
        self.list("[", "]", |parser| parser.stride().map(|it| layout.strides.push(it)))?;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            layout.offset = self.stride()?;
        }
        Ok(layout)
    }

    fn distinct(&mut self, ty: Option<Type>) -> Result<Attr> {
        static IDENTITIES: AtomicU64 = AtomicU64::new(0);
        self.refuse_as_scout()?;
        let (cx, loc) = (self.cx(), self.loc());
        self.advance();
        self.expect("[")?;
        let digits = self.expect_kind(TokenKind::Integer, "a number")?;
        let number = digits.parse().map_err(|_| self.error("this number does not fit 64 bits"))?;
        self.expect("]")?;
        self.expect("<")?;
        let inner = if self.at(">") { Attr::UNIT } else { self.attribute_with(ty)? };
        self.expect(">")?;
        let fresh = || (IDENTITIES.fetch_add(1, Ordering::Relaxed), inner);
        let (identity, first) = *self.distinct.entry(number).or_insert_with(fresh);
        if first != inner {
            let message = format!("`distinct[{number}]` already holds `{}`", first.show(cx));
            return Err(Diagnostic::error(loc, message));
        }
        Ok(Attr::new(cx, AttrKind::Distinct(identity, inner)))
    }

    /// Reads `{name = value, flag}`.
    pub fn dictionary_entries(&mut self) -> Result<Vec<NamedAttr>> {
        /// Up to this many names, a search for a repeated one is quicker than a set.
        const FEW: usize = 16;
        let (mut entries, mut later_names) = (Vec::<NamedAttr>::new(), hashbrown::HashSet::new());
        self.list("{", "}", |parser| {
            let (cx, loc) = (parser.cx(), parser.loc());
            let name = match parser.kind() {
                TokenKind::String if parser.at("\"\"") => {
                    return Err(parser.error("an attribute's name cannot be empty"));
                }
                TokenKind::String => parser.string()?,
                _ => cx.ident(parser.expect_kind(TokenKind::Word, "an attribute's name")?),
            };
            if entries.iter().take(FEW).any(|&(known, _)| known == name)
                || (entries.len() >= FEW && !later_names.insert(name))
            {
                return Err(Diagnostic::error(loc, format!("`{}` is given twice", name.text(cx))));
            }
            entries.push((name, if parser.eat("=") { parser.attribute()? } else { Attr::UNIT }));
            Ok(())
        })?;
        Ok(entries)
    }
}
