//! The syntax that [function-like](FunctionLike) ops share.

use super::{Argument, ParsedOp, Parser, TokenKind};
use crate::def::FunctionLike;
use crate::{Attr, AttrSlot, RegionSlot, Result, Type, Types};

impl Parser<'_> {
    /// Reads `private @name(%a: i32 {attrs}) -> f32 attributes {...} { body }`, as the `parse` hook of an
    /// op that is [`FunctionLike`] and declares `sym_name` and `sym_visibility`.
    pub fn function(&mut self, op: &mut ParsedOp) -> Result {
        let (cx, def) = (self.cx(), op.def);
        let slots = (
            def.interface::<FunctionLike>(),
            def.attr_slot(b"sym_name"),
            def.attr_slot(b"sym_visibility"),
        );
        let (Some(function), Some(name), Some(visibility)) = slots else {
            return Err(op.error("is not declared as a function"));
        };
        if matches!(self.text(), "public" | "private" | "nested") {
            op.set_attr(visibility, Attr::string(cx.ident(self.advance())));
        }
        op.set_attr(name, Attr::string(self.symbol_name()?));

        let (mut arguments, mut inputs, mut attrs) = (Vec::new(), Types::new(), Vec::new());
        self.list("(", ")", |parser| {
            let is_named = if inputs.is_empty() {
                parser.kind() == TokenKind::Value
            } else {
                !arguments.is_empty()
            };
            if is_named != (parser.kind() == TokenKind::Value) {
                return Err(
                    parser.error("either all of a function's arguments have names, or none")
                );
            }
            let name = is_named
                .then(|| parser.value_name().and_then(|it| parser.expect(":").map(|()| it)));
            let (name, ty) = (name.transpose()?, parser.type_with_attrs(&mut attrs)?);
            let loc = parser.trailing_location()?;
            arguments.extend(name.map(|name| Argument { name, ty, loc }));
            inputs.push(ty);
            Ok(())
        })?;
        self.set_dictionaries(op, function.arg_attrs, std::mem::take(&mut attrs));
        let mut results = Types::new();
        if self.eat("->") {
            if self.at("(") {
                self.list("(", ")", |parser| {
                    parser.type_with_attrs(&mut attrs).map(|ty| results.push(ty))
                })?;
            } else {
                results.push(self.ty()?);
            }
        }
        self.set_dictionaries(op, function.result_attrs, attrs);
        op.set_attr(function.signature, Attr::of_type(Type::function(cx, &inputs, &results)));
        self.attr_dict_with_keyword(op)?;
        if self.at("{") {
            let (loc, body) = (self.loc(), self.region(&arguments)?);
            if self.ir.entry_block(body).is_none() {
                return Err(crate::Diagnostic::error(loc, "a function's body cannot be empty"));
            }
            op.add_region(RegionSlot(0), body);
        }
        Ok(())
    }

    fn type_with_attrs(&mut self, dictionaries: &mut Vec<Vec<crate::NamedAttr>>) -> Result<Type> {
        let ty = self.ty()?;
        dictionaries.push(if self.at("{") { self.dictionary_entries()? } else { Vec::new() });
        Ok(ty)
    }

    fn set_dictionaries(&self, op: &mut ParsedOp, slot: AttrSlot, all: Vec<Vec<crate::NamedAttr>>) {
        if all.iter().any(|entries| !entries.is_empty()) {
            let dictionaries = all.into_iter().map(|entries| Attr::dictionary(self.cx(), entries));
            op.set_attr(slot, Attr::array(self.cx(), dictionaries));
        }
    }
}
