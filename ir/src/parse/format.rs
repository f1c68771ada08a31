//! Reading an op by its assembly format.

use super::{ParsedOp, Parser, TokenKind};
use crate::def::{Arity, Format, Slot};
use crate::{Attr, AttrSlot, OperandSlot, RegionSlot, Result, Type};

impl Parser<'_> {
    pub(super) fn format(&mut self, steps: &[Format], op: &mut ParsedOp) -> Result {
        for step in steps {
            match *step {
                Format::Space | Format::Newline => {}
                Format::Literal(text) => self.expect(text)?,
                Format::Variable(slot @ Slot::Operand(index)) if arity(op, slot) == Arity::One => {
                    self.operand(op, OperandSlot(index))?
                }
                Format::Variable(slot) => self.variable(slot, op)?,
                Format::Flag(slot) => op.set_attr(AttrSlot(slot), Attr::UNIT),
                Format::Types(&[slot]) if arity(op, slot) == Arity::One => {
                    self.type_of(op, slot)?
                }
                Format::Types(slots) => {
                    let types = if self.at_type() { self.types()? } else { Default::default() };
                    distribute(op, slots, &types)?;
                }
                Format::FunctionalType(inputs, results) => {
                    let signature = self.function_type()?;
                    distribute(op, inputs, &signature.inputs)?;
                    distribute(op, results, &signature.results)?;
                }
                Format::AttrDict(false, _) => self.attr_dict(op)?,
                Format::AttrDict(true, _) => self.attr_dict_with_keyword(op)?,
                Format::Optional(_, steps) if self.at_start_of(steps, op) => {
                    self.format(steps, op)?
                }
                Format::Optional(..) => {}
                Format::AnyOrder(groups) => {
                    let mut left: Vec<&Format> = groups.iter().collect();
                    while let Some(at) = left.iter().position(|&it| self.at_start_of([it], op)) {
                        self.format(std::slice::from_ref(left.remove(at)), op)?;
                    }
                }
                Format::Custom(directive, slots) => (directive.parse)(self, op, slots)?,
            }
        }
        Ok(())
    }

    fn at_start_of<'a>(&self, steps: impl IntoIterator<Item = &'a Format>, op: &ParsedOp) -> bool {
        match steps.into_iter().find(|step| !matches!(step, Format::Space | Format::Newline)) {
            Some(Format::Literal(text)) => self.at(text),
            Some(Format::Variable(Slot::Operand(_))) => self.at_operand(),
            Some(&Format::Variable(Slot::Attr(slot))) => {
                (op.def.attrs[usize::from(slot)].codec.is_next)(self)
            }
            Some(Format::Variable(Slot::Region(_))) => self.at("{"),
            Some(Format::Variable(Slot::Successor(_))) => self.kind() == TokenKind::Block,
            Some(Format::Types(_)) => self.at_type(),
            Some(Format::Optional(_, steps)) => self.at_start_of(*steps, op),
            _ => false,
        }
    }

    #[inline(never)]
    fn variable(&mut self, slot: Slot, op: &mut ParsedOp) -> Result {
        let arity = arity(op, slot);
        if arity != Arity::One && !self.at_start_of([&Format::Variable(slot)], op) {
            return Ok(());
        }
        loop {
            match slot {
                Slot::Operand(index) => self.operand(op, OperandSlot(index))?,
                Slot::Attr(index) => {
                    let (attr, loc) = (&op.def.attrs[usize::from(index)], self.loc());
                    let value = (attr.codec.parse)(self)?;
                    if !(attr.codec.test)(self.cx(), value) {
                        let message = format!("`{}` must be {}", attr.name, attr.codec.description);
                        return Err(crate::Diagnostic::error(loc, message));
                    }
                    op.set_attr(AttrSlot(index), value);
                }
                Slot::Region(index) => {
                    let region = self.region(&[])?;
                    let needs_block =
                        op.def.regions[usize::from(index)].blocks == crate::def::Blocks::One;
                    if needs_block && self.ir.entry_block(region).is_none() {
                        self.ir.append_block(region, &[]);
                    }
                    self.ensure_terminator(op, region);
                    op.add_region(RegionSlot(index), region);
                }
                Slot::Successor(_) => op.successors.push(self.successor()?),
                Slot::Result(_) => {}
            }
            if arity != Arity::Variadic || !self.eat(",") {
                return Ok(());
            }
        }
    }
}

#[inline(always)]
fn arity(op: &ParsedOp, slot: Slot) -> Arity {
    match slot {
        Slot::Operand(index) => op.def.operands[usize::from(index)].arity,
        Slot::Result(index) => op.def.results[usize::from(index)].arity,
        Slot::Region(index) => op.def.regions[usize::from(index)].arity,
        Slot::Successor(index) => op.def.successors[usize::from(index)].arity,
        Slot::Attr(_) => Arity::One,
    }
}

/// Divides one list of types among groups of operands or results.
fn distribute(op: &mut ParsedOp, slots: &[Slot], types: &[Type]) -> Result {
    let mut taken = 0;
    for (position, &slot) in slots.iter().enumerate() {
        let count = match slot {
            _ if slots.len() == 1 && arity(op, slot) != Arity::One => types.len(),
            Slot::Operand(index) => op.operands(OperandSlot(index)).count(),
            _ => {
                crate::def::even_group(slots.iter().map(|&it| arity(op, it)), types.len(), position)
                    .len()
            }
        };
        types.iter().skip(taken).take(count).for_each(|&ty| op.add_type(slot, ty));
        taken += count;
    }
    if taken == types.len() {
        Ok(())
    } else {
        Err(op.error(format!("needs {taken} types, not {}", types.len())))
    }
}
