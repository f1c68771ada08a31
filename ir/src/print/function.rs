//! The syntax that [function-like](FunctionLike) ops share.

use super::{Printer, RegionStyle};
use crate::def::FunctionLike;
use crate::{Attr, AttrSlot, Ir, Op, Type};

impl Printer<'_> {
    /// Writes what [`Parser::function`](crate::parse::Parser::function) reads, as a `print` hook.
    pub fn function(&mut self, ir: &Ir, op: Op) {
        let (cx, def) = (self.cx, ir.def(op));
        let slots = (
            def.interface::<FunctionLike>(),
            def.attr_slot(b"sym_name"),
            def.attr_slot(b"sym_visibility"),
        );
        let (Some(function), Some(name), Some(visibility)) = slots else { return };
        self.text(" ");
        if let Some(visibility) = ir.attr(op, visibility).and_then(Attr::as_string) {
            self.text(&visibility.text(cx));
            self.text(" ");
        }
        if let Some(name) = ir.symbol_name(op) {
            self.symbol_name(name);
        }
        let (signature, body) = (function.signature(ir, op), ir.regions(op)[0]);
        let attrs =
            |slot: AttrSlot, index: usize| ir.attr(op, slot)?.as_array(cx)?.get(index).copied();
        self.list("(", ")", signature.inputs.iter().enumerate(), |printer, (index, &ty)| match ir
            .entry_block(body)
        {
            Some(entry) => {
                printer.argument(ir, ir.args(entry)[index], attrs(function.arg_attrs, index))
            }
            None => printer.type_with_attrs(ty, attrs(function.arg_attrs, index)),
        });
        let has_attrs =
            attrs(function.result_attrs, 0).is_some_and(|it| it.as_dictionary(cx) != Some(&[]));
        if has_attrs || signature.results.len() > 1 {
            self.list(
                " -> (",
                ")",
                signature.results.iter().enumerate(),
                |printer, (index, &ty)| {
                    printer.type_with_attrs(ty, attrs(function.result_attrs, index));
                },
            );
        } else {
            self.arrow_types(&signature.results);
        }
        let written =
            [name, visibility, function.signature, function.arg_attrs, function.result_attrs];
        self.attr_dict_with_keyword(ir, op, &written);
        if ir.entry_block(body).is_some() {
            self.text(" ");
            self.region(ir, body, RegionStyle::body(true));
        }
    }

    pub(super) fn type_with_attrs(&mut self, ty: Type, attrs: Option<Attr>) {
        self.ty(ty);
        if let Some(attrs) = attrs.filter(|it| it.as_dictionary(self.cx) != Some(&[])) {
            self.text(" ");
            self.attribute(attrs);
        }
    }
}
