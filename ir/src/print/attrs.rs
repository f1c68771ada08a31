//! Writing attributes.

use super::Printer;
use crate::def::EnumStorage;
use crate::{Attr, AttrKind, Ident, Loc, Location, Type};

impl Printer<'_> {
    /// Writes an attribute.
    pub fn attribute(&mut self, attr: Attr) {
        self.attribute_with(attr, |_| true);
    }

    /// Writes an attribute without the `: type` that ends it.
    pub fn attribute_without_type(&mut self, attr: Attr) {
        self.attribute_with(attr, |_| false);
    }

    /// Writes an attribute as an array does: a number has no `: i64` or `: f64`.
    pub fn attribute_without_default_type(&mut self, attr: Attr) {
        let cx = self.cx;
        self.attribute_with(attr, |text| match *attr.kind(cx) {
            AttrKind::Integer(Type::I64, _) => false,
            AttrKind::Float(Type::F64, _) => text.starts_with("0x"),
            _ => true,
        });
    }

    /// `needs_type` decides from the text that was written.
    #[inline]
    fn attribute_with(&mut self, attr: Attr, needs_type: impl Fn(&str) -> bool) {
        if let Some(value) = attr.as_bool() {
            return self.text(if value { "true" } else { "false" });
        }
        let start = self.out.len();
        if attr.interned(self.cx).is_none() {
            self.attribute_body(attr);
        } else {
            self.aliases.visit(self.cx, attr, false);
            if self.alias(attr) {
                return;
            }
            crate::with_stack(|| self.attribute_body(attr));
        }
        if let Some(ty) = attr.ty(self.cx).filter(|&ty| ty != Type::NONE)
            && needs_type(&self.out[start..])
        {
            self.text(" : ");
            self.ty(ty);
        }
    }

    pub(super) fn attribute_body(&mut self, attr: Attr) {
        let cx = self.cx;
        match &*attr.kind(cx) {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer(_, value) => self.integer(*value),
            AttrKind::WideInteger(_, value) => self.text(&value.to_string()),
            AttrKind::Float(ty, bits) => self.scalar(*ty, *bits),
            AttrKind::String(text) | AttrKind::TypedString(text, _) => self.string(text.bytes(cx)),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Symbol(name) => self.symbol_name(*name),
            AttrKind::NestedSymbol(names) => {
                for (index, &name) in names.iter().enumerate() {
                    self.text(if index > 0 { "::" } else { "" });
                    self.symbol_name(name);
                }
            }
            AttrKind::Array(items) => {
                self.list("[", "]", items.iter().copied(), Self::attribute_without_default_type)
            }
            AttrKind::Dictionary(entries) => {
                self.list("{", "}", entries, |printer, &(name, value)| {
                    printer.named_attr(name.bytes(cx), value)
                });
            }
            AttrKind::DenseArray(element, values) => {
                self.text("array<");
                self.ty(*element);
                self.text(if values.is_empty() { "" } else { ": " });
                self.separated(values, |printer, &it| printer.scalar(*element, (it as u64).into()));
                self.text(">");
            }
            AttrKind::WideArray(element, values) => self.angled("array", |printer| {
                printer.ty(*element);
                printer.text(if values.is_empty() { "" } else { ": " });
                printer.separated(values.iter().copied(), Self::attribute_without_type);
            }),
            AttrKind::Dense(_) | AttrKind::DenseStrings(..) => self.dense(attr),
            AttrKind::Sparse(_, indices, values) => self.sparse(*indices, *values),
            AttrKind::Resource(_, name, blob) => self.dense_resource(*name, *blob),
            AttrKind::AffineMap(map) => self.angled("affine_map", |it| it.affine_map(map)),
            AttrKind::IntegerSet(set) => self.angled("affine_set", |it| it.integer_set(set)),
            AttrKind::Strided(layout) => self.angled("strided", |printer| {
                printer.list("[", "]", layout.strides.iter().copied(), Self::size);
                if layout.offset != 0 {
                    printer.text(", offset: ");
                    printer.size(layout.offset);
                }
            }),
            AttrKind::Distinct(identity, inner) => self.distinct(*identity, *inner),
            AttrKind::Location(location) => {
                self.text("loc(");
                self.location(location);
                self.text(")");
            }
            AttrKind::Enum(id, value) => self.enumerant(*id, *value),
            AttrKind::Dialect(def, parameters) => {
                self.text("#");
                self.text(def.name);
                def.print_parameters(self, parameters);
            }
            AttrKind::Opaque(dialect, text, _) => self.opaque("#", *dialect, *text),
        }
    }

    /// Writes `keyword<...>`.
    pub(super) fn angled(&mut self, keyword: &str, body: impl FnOnce(&mut Self)) {
        self.text(keyword);
        self.text("<");
        body(self);
        self.text(">");
    }

    fn enumerant(&mut self, id: u32, value: u32) {
        let def = self.cx.enum_def(id).expect("an enum is listed in its dialect's `enums`");
        self.text("#");
        match def.name.split_once('.') {
            Some((dialect, name)) if def.storage == EnumStorage::Bare => {
                self.angled(dialect, |printer| {
                    printer.text(name);
                    printer.text(" ");
                    def.print(printer, value);
                })
            }
            _ => {
                self.text(def.name);
                def.print(self, value);
            }
        }
    }

    fn distinct(&mut self, identity: u64, inner: Attr) {
        let next = self.distinct.len();
        let number = *self.distinct.entry(identity).or_insert(next);
        self.text("distinct[");
        self.integer(number);
        self.angled("]", |printer| {
            if inner != Attr::UNIT {
                printer.attribute(inner);
            }
        });
    }

    /// Writes a type or attribute of an unknown dialect.
    pub(super) fn opaque(&mut self, sigil: &str, dialect: Ident, text: Ident) {
        let text = text.text(self.cx);
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c));
        let is_named = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && (rest.is_empty() || (rest.starts_with('<') && rest.ends_with('>')));
        let (open, close) = if is_named { (".", "") } else { ("<", ">") };
        for part in [sigil, &dialect.text(self.cx), open, &text, close] {
            self.text(part);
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

    /// Gives a location its alias ahead of what is printed before it.
    #[inline]
    pub(super) fn visit_location(&mut self, loc: Loc, is_of_op: bool) {
        if self.options.debug_info {
            let attr = self.location_attr(loc);
            self.aliases.visit(self.cx, attr, is_of_op);
        }
    }

    /// Writes ` loc(...)` if locations are printed. An argument's is never just an alias.
    #[inline]
    pub(super) fn trailing_location(&mut self, loc: Loc, is_of_op: bool) {
        if self.options.debug_info {
            self.text(" loc(");
            let attr = self.location_attr(loc);
            if !(is_of_op && self.alias(attr)) {
                self.location(&loc.location(self.cx));
            }
            self.text(")");
        }
    }

    /// An op asks for its own twice in a row.
    fn location_attr(&mut self, loc: Loc) -> Attr {
        self.last_location.take_if(|last| last.0 != loc);
        self.last_location.get_or_insert_with(|| (loc, loc.attr(self.cx))).1
    }

    fn inner_location(&mut self, loc: Loc) {
        if !self.alias(loc.attr(self.cx)) {
            crate::with_stack(|| self.location(&loc.location(self.cx)));
        }
    }

    fn location(&mut self, location: &Location) {
        match *location {
            Location::Unknown => self.text("unknown"),
            Location::File { name, start, end } => {
                self.string(name.bytes(self.cx));
                for number in [start.0, start.1] {
                    self.text(":");
                    self.integer(number);
                }
                if end.0 != start.0 {
                    self.text(&format!(" to {}:{}", end.0, end.1));
                } else if end != start {
                    self.text(&format!(" to :{}", end.1));
                }
            }
            Location::Name(name, child) => {
                self.string(name.bytes(self.cx));
                if child != Loc::UNKNOWN {
                    self.list("(", ")", [child], Self::inner_location);
                }
            }
            Location::CallSite(callee, caller) => {
                self.text("callsite(");
                self.inner_location(callee);
                self.text(" at ");
                self.inner_location(caller);
                self.text(")");
            }
            Location::Fused(ref parts, metadata) => {
                self.text("fused");
                if let Some(metadata) = metadata {
                    self.angled("", |printer| printer.attribute(metadata));
                }
                self.list("[", "]", parts.iter().copied(), Self::inner_location);
            }
        }
    }
}
