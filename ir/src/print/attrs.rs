//! Writing attributes.

use super::Printer;
use crate::{Attr, AttrKind};

impl Printer<'_> {
    /// Writes an attribute.
    pub fn attribute(&mut self, attr: Attr) {
        self.attribute_without_type(attr);
        if let AttrKind::Integer(ty, _) = *attr.kind(self.cx)
            && attr.as_bool().is_none()
        {
            self.text(" : ");
            self.ty(ty);
        }
    }

    /// Writes an attribute without the `: type` that ends it.
    pub fn attribute_without_type(&mut self, attr: Attr) {
        let cx = self.cx;
        match &*attr.kind(cx) {
            _ if let Some(value) = attr.as_bool() => {
                self.text(if value { "true" } else { "false" })
            }
            AttrKind::Integer(_, value) => self.integer(*value),
            AttrKind::String(text) => self.string(text.bytes(cx)),
            AttrKind::Symbol(name) => self.symbol_name(*name),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Dictionary(entries) => {
                self.list("{", "}", entries, |printer, &(name, value)| {
                    printer.named_attr(name.bytes(cx), value)
                });
            }
            kind => self.text(&format!("{kind:?}")),
        }
    }

    /// Writes `name = value`, or only the name of a unit attribute.
    pub fn named_attr(&mut self, name: &[u8], value: Attr) {
        self.word_or_string(name);
        if value != Attr::UNIT {
            self.text(" = ");
            self.attribute(value);
        }
    }
}
