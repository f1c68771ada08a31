//! The parts of an op in custom syntax, collected in any order and then put together.

use super::{Parser, ValueName};
use crate::def::{Arity, ClassTypes, OpDef, Slot, TypeSource, ValueDef, infer_types};
use crate::{
    Attr, AttrSlot, Block, Context, Diagnostic, Loc, NamedAttr, NewOp, OperandSlot, Region,
    RegionSlot, Result, ResultSlot, Type,
};

/// What has been read of an op. Types that follow from its declaration need not be given.
pub struct ParsedOp {
    /// Which op it is.
    pub def: &'static OpDef,
    /// Where its name stands.
    pub loc: Loc,
    /// How many results the text names before the `=`.
    pub named_results: usize,
    operands: Vec<(OperandSlot, ValueName)>,
    /// The types that were given for operands and results.
    types: Vec<(Slot, Type)>,
    /// Attributes that it does not declare.
    pub extra_attrs: Vec<NamedAttr>,
    /// Its successors, in the order of their declaration.
    pub successors: Vec<Block>,
    regions: Vec<(RegionSlot, Region)>,
    /// Its declared attributes, and once it is finished, all of it.
    pub(super) new: NewOp,
}

impl ParsedOp {
    /// Adds an operand to a group.
    #[inline]
    pub fn add_operand(&mut self, slot: OperandSlot, name: ValueName) {
        self.operands.push((slot, name));
    }

    /// The operands that a group has so far.
    pub fn operands(&self, slot: OperandSlot) -> impl Iterator<Item = ValueName> {
        self.operands.iter().filter(move |(own, _)| *own == slot).map(|&(_, name)| name)
    }

    /// Gives the type of the next operand of a group.
    pub fn add_operand_type(&mut self, slot: OperandSlot, ty: Type) {
        self.add_type(Slot::Operand(slot.0), ty);
    }

    /// Gives the type of the next result of a group.
    pub fn add_result_type(&mut self, slot: ResultSlot, ty: Type) {
        self.add_type(Slot::Result(slot.0), ty);
    }

    /// Gives the type of the next operand or result of a group.
    #[inline]
    pub fn add_type(&mut self, slot: Slot, ty: Type) {
        self.types.push((slot, ty));
    }

    /// The types that were given for a group.
    #[inline]
    pub fn types(&self, slot: Slot) -> impl Iterator<Item = Type> {
        self.types.iter().filter(move |(own, _)| *own == slot).map(|&(_, ty)| ty)
    }

    /// Sets a declared attribute.
    pub fn set_attr(&mut self, slot: AttrSlot, value: Attr) {
        self.new.attrs[usize::from(slot.0)] = Some(value);
    }

    /// A declared attribute, if it has been read.
    pub fn attr(&self, slot: AttrSlot) -> Option<Attr> {
        self.new.attrs[usize::from(slot.0)]
    }

    /// Adds a region to a group.
    pub fn add_region(&mut self, slot: RegionSlot, region: Region) {
        self.regions.push((slot, region));
    }

    /// An error at the op. `message` continues the op's name.
    #[cold]
    pub fn error(&self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.loc, format!("`{}` {message}", self.def.name))
    }

    fn declared(&self, slot: Slot) -> Option<&'static ValueDef> {
        match slot {
            Slot::Operand(index) => self.def.operands.get(usize::from(index)),
            Slot::Result(index) => self.def.results.get(usize::from(index)),
            _ => None,
        }
    }

    /// Checks each written type that others follow from, so that a wrong one is not blamed on them.
    #[inline]
    fn check_sources(&self, cx: &Context, classes: &[Option<Type>]) -> Result {
        for class in self.def.types {
            if let TypeSource::Derived(_, from) = class.source
                && let Some(constraint) = self.def.types[usize::from(from)].constraint
                && let Some(ty) =
                    classes[usize::from(from)].filter(|&ty| !(constraint.test)(cx, ty))
            {
                return Err(self.error(format!(
                    "needs {}, not {}",
                    constraint.description,
                    ty.show(cx)
                )));
            }
        }
        Ok(())
    }

    #[inline]
    fn collect_result_types(&mut self, classes: &[Option<Type>]) -> Result {
        for (index, result) in (0..).zip(self.def.results) {
            let start = self.new.result_types.len();
            for &(_, ty) in self.types.iter().filter(|it| it.0 == Slot::Result(index)) {
                self.new.result_types.push(ty);
            }
            if self.new.result_types.len() == start && result.arity == Arity::One {
                let ty = classes[usize::from(result.class)].ok_or_else(|| self.untyped(result))?;
                self.new.result_types.push(ty);
            }
        }
        Ok(())
    }

    #[cold]
    fn miscount(&self, value: &ValueDef) -> Diagnostic {
        self.error(format!("needs as many types as values for `{}`", value.name))
    }

    #[cold]
    fn untyped(&self, value: &ValueDef) -> Diagnostic {
        self.error(format!("has types from which that of `{}` does not follow", value.name))
    }
}

impl Parser<'_> {
    pub(super) fn start_op(
        &mut self,
        def: &'static OpDef,
        loc: Loc,
        named_results: usize,
    ) -> Box<ParsedOp> {
        let mut op = self.spare_ops.pop().unwrap_or_else(|| {
            Box::new(ParsedOp {
                def,
                loc,
                named_results,
                operands: Vec::new(),
                types: Vec::new(),
                extra_attrs: Vec::new(),
                successors: Vec::new(),
                regions: Vec::new(),
                new: NewOp::new(def),
            })
        });
        (op.def, op.loc, op.named_results) = (def, loc, named_results);
        op.operands.clear();
        op.types.clear();
        op.new.reset(def);
        op
    }

    /// Fills in `op.new`.
    #[inline]
    pub(super) fn finish_op(&mut self, op: &mut ParsedOp) -> Result {
        let (cx, def) = (self.cx(), op.def);
        op.new.fill_defaults(cx);
        let mut classes = ClassTypes::default();
        let classes = classes.of(def);
        for &(slot, ty) in &op.types {
            if let Some(value) = op.declared(slot) {
                classes[usize::from(value.class)].get_or_insert(ty);
            }
        }
        op.check_sources(cx, classes)?;
        infer_types(cx, def, &op.new.attrs, classes);
        self.resolve_operands(op, classes)?;
        let has_result_types = || op.types.iter().any(|it| matches!(it.0, Slot::Result(_)));
        if let Some(infer) = def.infer.filter(|_| !has_result_types()) {
            let operands = self.ir.types(&op.new.operands);
            let inferred = def.infer_with(infer, cx, &operands, &op.new.attrs);
            op.new.result_types = inferred.map_err(|problem| op.error(problem))?;
        } else {
            op.collect_result_types(classes)?;
        }
        if !op.extra_attrs.is_empty() {
            op.new.extra_attrs = Some(Attr::dictionary(cx, op.extra_attrs.drain(..)));
        }
        if !op.successors.is_empty() || !op.regions.is_empty() {
            op.new.successors.extend(op.successors.drain(..));
            op.regions.sort_by_key(|(slot, _)| slot.0);
            op.new.regions.extend(op.regions.drain(..).map(|(_, region)| region));
        }
        Ok(())
    }

    #[inline]
    fn resolve_operands(&mut self, op: &mut ParsedOp, classes: &[Option<Type>]) -> Result {
        for (index, operand) in (0..).zip(op.def.operands) {
            let is_own = |it: &&(Slot, Type)| it.0 == Slot::Operand(index);
            let mut given = op.types.iter().filter(is_own).map(|it| it.1);
            let (mut next, mut size) = (given.next(), 0);
            let implied = classes[usize::from(operand.class)].filter(|_| next.is_none());
            for &(_, name) in op.operands.iter().filter(|it| it.0 == OperandSlot(index)) {
                let ty = match next.or(implied) {
                    Some(ty) => ty,
                    None if operand.arity == Arity::One => return Err(op.untyped(operand)),
                    None => return Err(op.miscount(operand)),
                };
                op.new.operands.push(self.resolve(name, ty)?);
                (next, size) = (given.next(), size + 1);
            }
            if next.is_some() {
                return Err(op.miscount(operand));
            }
            if op.def.segmented {
                op.new.attrs[op.def.attrs.len() + usize::from(index)] = Some(Attr::small_i64(size));
            }
        }
        Ok(())
    }

    /// Reads the type of an operand or a result.
    #[inline]
    pub fn type_of(&mut self, op: &mut ParsedOp, slot: Slot) -> Result {
        let (start, ty) = (self.token.start, self.ty()?);
        if let Some(value) = op.declared(slot)
            && let Some(wanted) =
                op.def.types[usize::from(value.class)].gross_mismatch(self.cx(), ty)
        {
            let message = format!(
                "`{}` needs `{}` to be {wanted}, not {}",
                op.def.name,
                value.name,
                ty.show(self.cx())
            );
            return Err(Diagnostic::error(self.loc_at(start), message));
        }
        op.add_type(slot, ty);
        Ok(())
    }

    /// Checks the operands whose types are known so far. An op does so before it reads a region, in which a
    /// wrong type would cause other errors.
    pub fn check_operands(&mut self, op: &ParsedOp) -> Result {
        for (index, operand) in (0..).zip(op.def.operands) {
            let exact = match op.def.types[usize::from(operand.class)].source {
                TypeSource::Exact(ty) => Some(ty),
                _ => None,
            };
            let types = op.types(Slot::Operand(index)).chain(exact.into_iter().cycle());
            for (name, ty) in op.operands(OperandSlot(index)).zip(types) {
                self.resolve(name, ty)?;
            }
        }
        Ok(())
    }

    /// Reads one operand into a group.
    #[inline]
    pub fn operand(&mut self, op: &mut ParsedOp, slot: OperandSlot) -> Result {
        self.operand_name().map(|name| op.add_operand(slot, name))
    }

    /// Reads any number of operands, with commas between them, into a group.
    pub fn operands(&mut self, op: &mut ParsedOp, slot: OperandSlot) -> Result {
        if self.at_operand() { self.separated(|parser| parser.operand(op, slot)) } else { Ok(()) }
    }

    /// Reads `{name = value}` if it is next. Declared attributes go to their slots.
    #[inline]
    pub fn attr_dict(&mut self, op: &mut ParsedOp) -> Result {
        if !self.at("{") {
            return Ok(());
        }
        for (name, value) in self.dictionary_entries()? {
            let text = name.bytes(self.cx());
            let is_repeat = match op.def.attr_slot(text) {
                Some(slot) => op.new.attrs[usize::from(slot.0)].replace(value).is_some(),
                None if op.def.segmented && text == b"operandSegmentSizes" => false,
                None => {
                    op.extra_attrs.push((name, value));
                    false
                }
            };
            if is_repeat {
                return Err(op.error(format!("is given `{}` twice", name.text(self.cx()))));
            }
        }
        Ok(())
    }

    /// Reads `attributes {name = value}` if it is next.
    pub fn attr_dict_with_keyword(&mut self, op: &mut ParsedOp) -> Result {
        match self.eat("attributes") {
            true if !self.at("{") => Err(self.expected("`{`")),
            true => self.attr_dict(op),
            false => Ok(()),
        }
    }
}
