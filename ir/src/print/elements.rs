//! Writing numbers, `dense<...>`, `sparse<...>` and resources.

use super::Printer;
use crate::{Attr, AttrKind, DenseElements, Ident, Ir, Type, TypeKind, sign_extend};

/// Above this many elements, numbers are written as one string of hex digits.
const MOST_IN_DECIMAL: i64 = 100;

impl Printer<'_> {
    /// Writes a float, or an integer of up to 64 bits.
    pub(super) fn scalar(&mut self, ty: Type, bits: u128) {
        match (ty.as_float(), ty.bit_width().unwrap_or(64)) {
            (Some(format), _) => format.write(bits, &mut self.out),
            (_, 1) => self.text(if bits & 1 == 1 { "true" } else { "false" }),
            _ if ty.is_unsigned() => self.integer(bits as u64),
            (_, width) => self.integer(sign_extend(bits as i64, width)),
        }
    }

    fn element(&mut self, ty: Type, bytes: &[u8]) {
        if let TypeKind::Complex(part) = *ty.kind(self.cx) {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            self.text("(");
            self.element(part, real);
            self.text(",");
            self.element(part, imaginary);
            self.text(")");
        } else if ty.is_float() || bytes.len() <= 8 {
            self.scalar(ty, bytes.iter().rev().fold(0, |bits, &it| bits << 8 | u128::from(it)));
        } else {
            self.attribute_without_type(DenseElements::scalar(self.cx, ty, bytes));
        }
    }

    fn element_count(&self, elements: Attr) -> i64 {
        elements.ty(self.cx).and_then(|ty| ty.element_count(self.cx)).unwrap_or(i64::MAX)
    }

    fn is_elided(&self, elements: Attr) -> bool {
        let is_splat = match elements.interned(self.cx) {
            Some(AttrKind::Dense(dense)) => dense.is_splat(self.cx),
            Some(AttrKind::DenseStrings(_, strings)) => strings.len() == 1,
            _ => false,
        };
        let is_larger = |most| self.element_count(elements) as u64 > most;
        !is_splat && self.options.elide_elements_above.is_some_and(is_larger)
    }

    pub(super) fn dense(&mut self, elements: Attr) {
        if self.is_elided(elements) {
            return self.text("dense_resource<__elided__>");
        }
        self.angled("dense", |printer| printer.elements(elements, true));
    }

    pub(super) fn sparse(&mut self, indices: Attr, values: Attr) {
        if self.is_elided(indices) || self.is_elided(values) {
            return self.text("dense_resource<__elided__>");
        }
        self.angled("sparse", |printer| {
            if printer.element_count(indices) > 0 {
                printer.elements(indices, false);
                printer.text(", ");
                printer.elements(values, true);
            }
        });
    }

    fn elements(&mut self, elements: Attr, may_be_hex: bool) {
        let (cx, count) = (self.cx, self.element_count(elements));
        match elements.interned(cx) {
            Some(AttrKind::DenseStrings(_, strings)) if strings.len() == 1 => {
                self.string(strings[0].bytes(cx))
            }
            Some(AttrKind::DenseStrings(ty, strings)) => {
                self.element_tree(*ty, |printer, at| printer.string(strings[at].bytes(cx)))
            }
            Some(AttrKind::Dense(dense)) => {
                let (element, bytes) = (dense.element_type(cx), dense.bytes());
                let size = DenseElements::element_bytes(cx, element);
                if bytes.len() == size {
                    self.element(element, bytes);
                } else if !may_be_hex || count <= MOST_IN_DECIMAL {
                    self.element_tree(dense.ty, |printer, at| {
                        printer.element(element, &bytes[at * size..][..size])
                    });
                } else if element.bit_width() == Some(1) {
                    let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
                    self.hex_string(&bytes.chunks(8).map(pack).collect::<Vec<u8>>());
                } else {
                    self.hex_string(bytes);
                }
            }
            _ => {}
        }
    }

    /// Writes each element of a shaped type, in a bracket per dimension.
    fn element_tree(&mut self, ty: Type, mut element: impl FnMut(&mut Self, usize)) {
        let shape = ty.shape(self.cx).unwrap_or(&[]);
        if !shape.contains(&0) {
            self.element_rows(shape, 0, &mut element);
        }
    }

    fn element_rows(&mut self, shape: &[i64], row: usize, each: &mut dyn FnMut(&mut Self, usize)) {
        let [size, ref inner @ ..] = *shape else { return each(self, row) };
        crate::with_stack(|| {
            self.list("[", "]", 0..size as usize, |printer, index| {
                printer.element_rows(inner, row * size as usize + index, each)
            })
        });
    }

    fn hex_string(&mut self, bytes: &[u8]) {
        // The rest of the line must fit too, or else all of it would be moved.
        self.out.reserve(2 * bytes.len() + 256);
        self.text("\"0x");
        for chunk in bytes.chunks(4096) {
            self.text(&const_hex::encode_upper(chunk));
        }
        self.text("\"");
    }

    pub(super) fn dense_resource(&mut self, name: Ident, blob: Option<Ident>) {
        self.angled("dense_resource", |printer| printer.word_or_string(name.bytes(printer.cx)));
        if let Some(blob) = blob {
            self.blobs.insert(name, blob);
        }
    }

    /// Writes `{-# ... #-}` with the data of the resources that were printed, and those of other tools.
    pub(super) fn resource_section(&mut self, ir: &Ir) {
        let (cx, mut groups) = (self.cx, indexmap::IndexMap::<Ident, Vec<_>>::new());
        for (&(group, name), &value) in &ir.external_resources {
            groups.entry(group).or_default().push((name, value));
        }
        let blobs = std::mem::take(&mut self.blobs);
        if blobs.is_empty() && groups.is_empty() {
            return;
        }
        self.text("\n{-#");
        self.indent += 2;
        if !blobs.is_empty() {
            self.resource_group(b"dialect_resources", [()], |printer, ()| {
                printer.resource_group(b"builtin", &blobs, |printer, (name, blob)| {
                    printer.resource_key(name.bytes(cx));
                    printer.hex_string(blob.bytes(cx));
                });
            });
            self.text(if groups.is_empty() { "" } else { "," });
        }
        if !groups.is_empty() {
            self.resource_group(b"external_resources", groups, |printer, (group, entries)| {
                printer.resource_group(group.bytes(cx), entries, |printer, (name, value)| {
                    printer.resource_key(name.bytes(cx));
                    printer.attribute(value);
                });
            });
        }
        self.indent -= 2;
        self.text("\n#-}\n");
    }

    fn resource_key(&mut self, name: &[u8]) {
        self.newline();
        self.word_or_string(name);
        self.text(": ");
    }

    fn resource_group<T>(
        &mut self,
        name: &[u8],
        entries: impl IntoIterator<Item = T>,
        mut entry: impl FnMut(&mut Self, T),
    ) {
        self.resource_key(name);
        self.text("{");
        self.indent += 2;
        for (index, each) in entries.into_iter().enumerate() {
            self.text(if index > 0 { "," } else { "" });
            entry(self, each);
        }
        self.indent -= 2;
        self.newline();
        self.text("}");
    }
}
