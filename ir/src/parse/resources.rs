//! Reading `dense_resource<...>`, and the `{-# ... #-}` section that holds its data.

use hashbrown::HashMap;

use super::{Parser, TokenKind};
use crate::{AttrKind, Diagnostic, Ident, Result, Type};

/// What the `{-# ... #-}` sections of a file hold.
#[derive(Default)]
pub(super) struct Resources {
    /// The alignment, in four bytes, and the data of each name.
    blobs: HashMap<Ident, Ident>,
    /// Whether the sections further down were read ahead.
    is_complete: bool,
}

impl Parser<'_> {
    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> Result<AttrKind> {
        self.refuse_as_scout()?;
        let (loc, name) = (self.loc(), self.in_angles(Self::resource_name)?);
        let ty = self.trailing_type(ty)?.ok_or_else(|| self.expected("`:` and a type"))?;
        if ty.element(self.cx()).is_none() {
            return Err(Diagnostic::error(loc, "`dense_resource` needs a shaped type"));
        }
        if !std::mem::replace(&mut self.resources.is_complete, true) {
            self.read_resources_ahead()?;
        }
        Ok(AttrKind::Resource(ty, name, self.resources.blobs.get(&name).copied()))
    }

    /// An attribute never changes, so it needs its data when it is made.
    fn read_resources_ahead(&mut self) -> Result {
        let start = self.previous_end;
        while self.kind() != TokenKind::End {
            if self.at("{-#") {
                self.resource_section()?;
            } else {
                self.advance();
            }
        }
        self.resume_at(start);
        Ok(())
    }

    fn resource_name(&mut self) -> Result<Ident> {
        match self.kind() {
            TokenKind::String => self.string(),
            TokenKind::Word => Ok(self.cx().ident(self.advance())),
            _ => Err(self.error("a resource's name should be here")),
        }
    }

    /// Reads `name: {` entries `}`.
    fn resource_group(&mut self, mut entry: impl FnMut(&mut Self, Ident) -> Result) -> Result {
        self.expect(":")?;
        self.list("{", "}", |parser| parser.resource_name().and_then(|name| entry(parser, name)))
    }

    pub(super) fn resource_section(&mut self) -> Result {
        self.list("{-#", "#-}", |parser| {
            if parser.eat("dialect_resources") {
                parser.resource_group(Self::dialect_resources)
            } else if parser.eat("external_resources") {
                parser.resource_group(Self::external_resources)
            } else if parser.kind() != TokenKind::Word {
                Err(parser.expected("`dialect_resources` or `external_resources`"))
            } else {
                Err(parser.error("`dialect_resources` or `external_resources` should be here"))
            }
        })
    }

    fn dialect_resources(&mut self, dialect: Ident) -> Result {
        let cx = self.cx();
        self.resource_group(|parser, name| {
            if dialect.bytes(cx) != b"builtin" {
                return Err(
                    parser.error(format!("the dialect `{}` has no resources", dialect.text(cx)))
                );
            }
            parser.expect(":")?;
            let (loc, blob) = (parser.loc(), parser.hex_string()?);
            if blob.first_chunk().is_none_or(|&it| u32::from_le_bytes(it).count_ones() > 1) {
                let message = "a resource starts with its alignment: a power of two in four bytes";
                return Err(Diagnostic::error(loc, message));
            }
            parser.resources.blobs.insert(name, cx.ident(blob));
            Ok(())
        })
    }

    /// Keeps the values that belong to other tools, to print them again.
    fn external_resources(&mut self, group: Ident) -> Result {
        self.resource_group(|parser, name| {
            parser.expect(":")?;
            let value = match parser.text() {
                "true" | "false" => parser.attribute()?,
                _ => crate::Attr::string(parser.string()?),
            };
            parser.ir.external_resources.insert((group, name), value);
            Ok(())
        })
    }
}
