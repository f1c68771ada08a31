//! Writing types.

use super::Printer;
use crate::{Type, TypeKind};

impl Printer<'_> {
    /// Writes a type.
    pub fn ty(&mut self, ty: Type) {
        match ty.kind(self.cx) {
            TypeKind::Function(signature) => {
                self.function_type(&signature.inputs, &signature.results)
            }
            TypeKind::Dialect(def, parameters) => {
                self.text("!");
                self.text(def.name);
                def.print_parameters(self, parameters);
            }
            _ if let Some(format) = ty.as_float() => self.text(format.name()),
            _ if let Some(width) = ty.int_width() => {
                self.text("i");
                self.integer(width);
            }
            _ if ty == Type::INDEX => self.text("index"),
            kind => self.text(&format!("{kind:?}")),
        }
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
