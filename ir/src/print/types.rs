//! Writing types.

use super::Printer;
use crate::{Attr, DYNAMIC, Signedness, Type, TypeKind};

impl Printer<'_> {
    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        if ty.is_scalar() { self.scalar_type(ty) } else { self.remembered_type(ty) }
    }

    fn scalar_type(&mut self, ty: Type) {
        match ty {
            Type::INDEX => self.text("index"),
            Type::I32 => self.text("i32"),
            Type::I64 => self.text("i64"),
            Type::F32 => self.text("f32"),
            _ if let Some(format) = ty.as_float() => self.text(format.name()),
            _ if let Some((width, signedness)) = ty.as_integer() => {
                self.text(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer(width);
            }
            _ => self.text("none"),
        }
    }

    /// Writes a type, by copying its text if it was written before.
    fn remembered_type(&mut self, ty: Type) {
        if let Some(text) = self.type_texts.get(&ty) {
            return self.out.push_str(text);
        }
        self.aliases.visit(self.cx, Attr::of_type(ty), false);
        let (start, gaps) = (self.out.len(), self.gaps.len());
        if !self.alias(Attr::of_type(ty)) {
            crate::with_stack(|| self.compound_type(ty));
        }
        if self.options.width.is_none() && !self.aliases.is_paused && gaps == self.gaps.len() {
            self.type_texts.insert(ty, self.out[start..].into());
        }
    }

    pub(super) fn compound_type(&mut self, ty: Type) {
        match ty.kind(self.cx) {
            TypeKind::Scalar => self.scalar_type(ty),
            TypeKind::Complex(part) => self.list("complex<", ">", [*part], Self::ty),
            TypeKind::Tuple(parts) => self.list("tuple<", ">", parts.iter().copied(), Self::ty),
            TypeKind::Function(it) => self.function_type(&it.inputs, &it.results),
            TypeKind::Vector(vector) => {
                self.text("vector<");
                for (&size, &is_scalable) in vector.shape.iter().zip(&vector.scalable) {
                    self.text(if is_scalable { "[" } else { "" });
                    self.integer(size);
                    self.text(if is_scalable { "]x" } else { "x" });
                }
                self.ty(vector.element);
                self.text(">");
            }
            TypeKind::Tensor(tensor) => {
                self.shaped("tensor<", Some(&tensor.shape), tensor.element);
                if let Some(encoding) = tensor.encoding {
                    self.text(", ");
                    self.attribute(encoding);
                }
                self.text(">");
            }
            TypeKind::UnrankedTensor(element) => {
                self.shaped("tensor<", None, *element);
                self.text(">");
            }
            TypeKind::MemRef(it) => self.memref(Some(&it.shape), it.element, [it.layout, it.space]),
            TypeKind::UnrankedMemRef(element, space) => self.memref(None, *element, [None, *space]),
            TypeKind::Dialect(def, parameters) => {
                self.text("!");
                self.text(def.name);
                def.print_parameters(self, parameters);
            }
            TypeKind::Opaque(dialect, text) => self.opaque("!", *dialect, *text),
        }
    }

    fn shaped(&mut self, open: &str, shape: Option<&[i64]>, element: Type) {
        self.text(open);
        for &size in shape.unwrap_or(&[]) {
            self.size(size);
            self.text("x");
        }
        self.text(if shape.is_none() { "*x" } else { "" });
        self.ty(element);
    }

    fn memref(&mut self, shape: Option<&[i64]>, element: Type, attrs: [Option<Attr>; 2]) {
        self.shaped("memref<", shape, element);
        for attr in attrs.into_iter().flatten() {
            self.text(", ");
            self.attribute_without_default_type(attr);
        }
        self.text(">");
    }

    /// Writes a size, stride or offset: `?` if it is [`DYNAMIC`].
    pub fn size(&mut self, size: i64) {
        if size == DYNAMIC { self.text("?") } else { self.integer(size) }
    }

    /// Writes `(a, b) -> c`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.list("(", ")", inputs.iter().copied(), Self::ty);
        if results.is_empty() { self.text(" -> ()") } else { self.arrow_types(results) }
    }

    /// Writes ` -> a` or ` -> (a, b)`, or nothing for no types.
    pub fn arrow_types(&mut self, types: &[Type]) {
        match *types {
            [] => {}
            [ty] if ty.as_function(self.cx).is_none() => {
                self.text(" -> ");
                self.ty(ty);
            }
            _ => self.list(" -> (", ")", types.iter().copied(), Self::ty),
        }
    }
}
