//! Reading one op: its results, its name, and its custom or generic form.

use smallvec::SmallVec;

use super::segment::UNSEEN_DIALECT;
use super::tokens::unescape;
use super::{ParsedOp, Parser, TokenKind, ValueName};
use crate::builtin::Unregistered;
use crate::def::{OpDef, OpView};
use crate::diagnostic::suggestion;
use crate::{Attr, Block, Cursor, Diagnostic, Loc, NamedAttr, NewOp, Result, Type};

impl Parser<'_> {
    /// Reads an op, and adds it to the end of a block.
    pub(super) fn op(&mut self, block: Block) -> Result {
        let start = self.loc();
        let mut names: SmallVec<[(ValueName, usize); 2]> = SmallVec::new();
        if self.kind() == TokenKind::Value {
            loop {
                let name = self.value_name()?;
                names.push((name, if self.eat(":") { self.group_size()? } else { 1 }));
                if !self.eat(",") {
                    break;
                }
            }
            self.expect("=")?;
        }
        let (loc, named) = (self.loc(), names.iter().map(|(_, count)| count).sum());
        match self.kind() {
            TokenKind::Word => {
                let mut op = self.custom_op(named)?;
                self.finish_op(&mut op)?;
                self.add_op(&op.new, (start, loc), &names, block)?;
                self.spare_ops.push(op);
                Ok(())
            }
            TokenKind::String => {
                let new = self.generic_op()?;
                self.add_op(&new, (start, loc), &names, block)
            }
            _ => Err(self.expected("an op")),
        }
    }

    /// Makes an op that has been read up to its location. `start` and `loc` are those of its first result
    /// and its name.
    #[inline(always)]
    fn add_op(
        &mut self,
        new: &NewOp,
        (start, loc): (Loc, Loc),
        names: &[(ValueName, usize)],
        block: Block,
    ) -> Result {
        let (named, results) = (names.iter().map(|it| it.1).sum::<usize>(), new.result_types.len());
        if named != 0 && named != results {
            let message = format!("the op has {results} results, but {named} are named");
            return Err(Diagnostic::error(start, message));
        }
        self.check_room(1 + results)?;
        let loc = self.trailing_location()?.unwrap_or(loc);
        self.ir.set_cursor(Cursor::End(block));
        self.ir.set_cursor_loc(loc);
        let (op, mut first) = (self.ir.create(new), 0);
        for &(name, count) in names {
            self.define(name, self.ir.results(op)[first], count as u32)?;
            first += count;
        }
        Ok(())
    }

    fn group_size(&mut self) -> Result<usize> {
        let loc = self.loc();
        match u32::try_from(self.integer()?) {
            Ok(count @ 1..) => Ok(count as usize),
            _ => Err(Diagnostic::error(loc, "a name stands for at least one result")),
        }
    }

    fn custom_op(&mut self, named_results: usize) -> Result<Box<ParsedOp>> {
        let (loc, name) = (self.loc(), self.advance());
        let def = self.cx().op_def(name).or_else(|| match self.default_dialect {
            UNSEEN_DIALECT => self.guess_op(name),
            dialect => self.op_in_dialect(dialect, name),
        });
        let def = def.ok_or_else(|| self.unknown_op(name, loc))?;
        let mut op = self.start_op(def, loc, named_results);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, def.default_dialect);
        match (def.parse, def.format) {
            (Some(parse), _) => parse(self, &mut op)?,
            (_, Some(format)) => self.format(format, &mut op)?,
            _ => return Err(op.error("has only the generic form: put its name in quotes")),
        }
        self.default_dialect = outer_dialect;
        Ok(op)
    }

    pub(super) fn op_in_dialect(&self, dialect: &str, name: &str) -> Option<&'static OpDef> {
        let mut full = SmallVec::<[u8; 64]>::from_slice(dialect.as_bytes());
        full.push(b'.');
        full.extend_from_slice(name.as_bytes());
        self.cx().op_def(str::from_utf8(&full).ok()?)
    }

    #[cold]
    fn unknown_op(&self, name: &str, loc: Loc) -> Diagnostic {
        if let Err(refusal) = self.refuse_as_scout() {
            return refusal;
        }
        let hint = suggestion(name, self.cx().op_defs().map(|def| def.name));
        match name.split_once('.') {
            Some((dialect, _)) if hint.is_empty() && self.cx().dialect(dialect).is_none() => {
                let message =
                    format!("`{name}` is of the dialect `{dialect}`, which this tool lacks");
                let advice = "lower it to the core dialects first, or write it in generic form and pass \
                    --allow-unregistered-dialect";
                Diagnostic::error(loc, message).note(Loc::UNKNOWN, advice)
            }
            _ => Diagnostic::error(loc, format!("there is no op `{name}`{hint}")),
        }
    }

    fn generic_name(&mut self) -> Result<NewOp> {
        let (cx, loc) = (self.cx(), self.loc());
        let bytes = unescape(self.advance(), loc)?;
        let name = String::from_utf8_lossy(&bytes);
        if let Some(def) = cx.op_def(&name) {
            return Ok(NewOp::new(def));
        }
        let is_of_known_dialect =
            name.split_once('.').is_some_and(|(it, _)| cx.dialect(it).is_some());
        if !cx.allow_unregistered || is_of_known_dialect || name.is_empty() || name.contains('\0') {
            return Err(self.unknown_op(&name, loc));
        }
        let mut new = NewOp::new(Unregistered::DEF);
        new.set_attr(Unregistered::NAME, Attr::string(cx.ident(&*bytes)));
        Ok(new)
    }

    #[inline(never)]
    fn generic_op(&mut self) -> Result<NewOp> {
        let (cx, loc) = (self.cx(), self.loc());
        let mut new = self.generic_name()?;
        let mut operands: SmallVec<[ValueName; 4]> = SmallVec::new();
        self.list("(", ")", |parser| parser.operand_name().map(|name| operands.push(name)))?;
        if self.eat("[") {
            self.separated(|parser| parser.successor().map(|block| new.successors.push(block)))?;
            self.expect("]")?;
        }
        let mut properties = None;
        if self.eat("<") {
            properties = Some(self.attribute()?);
            self.expect(">")?;
        }
        if self.eat("(") {
            self.separated(|parser| parser.region(&[]).map(|region| new.regions.push(region)))?;
            self.expect(")")?;
        }
        let mut extra = if self.at("{") { self.dictionary_entries()? } else { Vec::new() };
        self.expect(":")?;
        let type_loc = self.loc();
        let signature = self.ty()?.as_function(cx).filter(|it| it.inputs.len() == operands.len());
        let Some(signature) = signature else {
            let message = format!("this must be a function type with {} inputs", operands.len());
            return Err(Diagnostic::error(type_loc, message));
        };
        for (name, &ty) in operands.into_iter().zip(&signature.inputs) {
            new.operands.push(self.resolve(name, ty)?);
        }
        new.result_types.clone_from(&signature.results);
        if new.def == Unregistered::DEF {
            new.attrs[usize::from(Unregistered::PROPERTIES.0)] = properties;
        } else {
            self.take_declared_attrs(&mut new, properties, &mut extra).map_err(|problem| {
                Diagnostic::error(loc, format!("`{}` {problem}", new.def.name))
            })?;
        }
        new.fill_defaults(cx);
        new.extra_attrs = (!extra.is_empty()).then(|| Attr::dictionary(cx, extra));
        Ok(new)
    }

    /// Moves the declared attributes of a generic op to their slots, from either of its dictionaries.
    fn take_declared_attrs(
        &self,
        new: &mut NewOp,
        properties: Option<Attr>,
        extra: &mut Vec<NamedAttr>,
    ) -> Result<(), String> {
        let (cx, def): (_, &OpDef) = (self.cx(), new.def);
        let required = def.regions.iter().filter(|it| it.arity == crate::def::Arity::One).count();
        if new.regions.len() < required {
            return Err(format!("needs {required} regions, not {}", new.regions.len()));
        }
        let properties = properties.map_or(Some(&[][..]), |it| it.as_dictionary(cx));
        let properties = properties.ok_or("needs a dictionary between `<` and `>`")?;
        if !properties.is_empty() && def.attr_slot_count() == 0 {
            return Err("has no properties".into());
        }
        let mut has_bad_sizes = false;
        let mut take =
            |&(name, value): &NamedAttr| match (def.attr_slot(name.bytes(cx)), name.bytes(cx)) {
                (Some(slot), _) => {
                    new.set_attr(slot, value);
                    true
                }
                (_, b"operandSegmentSizes" | b"operand_segment_sizes") if def.segmented => {
                    let sizes = value
                        .as_dense_array(cx, Type::I32)
                        .filter(|it| it.len() == def.operands.len());
                    has_bad_sizes |= sizes.is_none();
                    for (slot, &size) in
                        new.attrs[def.attrs.len()..].iter_mut().zip(sizes.unwrap_or(&[]))
                    {
                        *slot = Some(Attr::small_i64(size as i32));
                    }
                    true
                }
                _ => false,
            };
        extra.retain(|entry| !take(entry));
        // MLIR ignores a property that an op does not declare.
        properties.iter().for_each(|entry| _ = take(entry));
        if has_bad_sizes {
            return Err(format!(
                "needs `operandSegmentSizes` to be {} numbers of type i32",
                def.operands.len()
            ));
        }
        Ok(())
    }
}
