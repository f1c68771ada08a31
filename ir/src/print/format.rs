//! Writing an op by its assembly format.

use super::{Printer, RegionStyle};
use crate::def::{Format, Slot};
use crate::{
    AttrSlot, Ir, Op, OperandSlot, Region, RegionSlot, ResultSlot, SuccessorSlot, Types, Value,
};

fn values<'a>(ir: &'a Ir, op: Op, slot: Slot) -> &'a [Value] {
    match slot {
        Slot::Operand(index) => ir.operand_group(op, OperandSlot(index)),
        Slot::Result(index) => ir.result_group(op, ResultSlot(index)),
        _ => &[],
    }
}

fn types(ir: &Ir, op: Op, slots: &[Slot]) -> Types {
    slots.iter().flat_map(|&slot| values(ir, op, slot)).map(|&value| ir.ty(value)).collect()
}

impl Printer<'_> {
    pub(super) fn format(&mut self, ir: &Ir, op: Op, steps: &[Format]) {
        for step in steps {
            match *step {
                Format::Literal(text) if let &[mark] = text.as_bytes() => {
                    self.out.push(char::from(mark & 0x7f))
                }
                Format::Literal(text) => self.text(text),
                Format::Space => self.out.push(' '),
                Format::Newline => self.newline(),
                Format::Variable(slot) => self.variable(ir, op, slot),
                Format::Flag(_) => {}
                Format::Types(&[slot]) => self.types_of(ir, values(ir, op, slot)),
                Format::Types(slots) => self.separated(types(ir, op, slots), Self::ty),
                Format::FunctionalType(inputs, results) => {
                    self.function_type(&types(ir, op, inputs), &types(ir, op, results));
                }
                Format::AttrDict(keyword, written) => {
                    self.remaining_attrs(ir, op, keyword, written)
                }
                Format::Optional(anchor, steps) if self.is_present(ir, op, anchor) => {
                    self.format(ir, op, steps)
                }
                Format::Optional(..) => {}
                Format::AnyOrder(groups) => self.format(ir, op, groups),
                Format::Custom(directive, slots) => (directive.print)(self, ir, op, slots),
            }
        }
    }

    fn is_present(&self, ir: &Ir, op: Op, slot: Slot) -> bool {
        match slot {
            Slot::Attr(index) => self.explicit_attr(ir, op, AttrSlot(index)).is_some(),
            Slot::Region(index) => ir
                .region_group(op, RegionSlot(index))
                .iter()
                .any(|&it| ir.entry_block(it).is_some()),
            Slot::Successor(index) => !ir.successor_group(op, SuccessorSlot(index)).is_empty(),
            Slot::Operand(_) | Slot::Result(_) => !values(ir, op, slot).is_empty(),
        }
    }

    fn variable(&mut self, ir: &Ir, op: Op, slot: Slot) {
        match slot {
            Slot::Operand(_) | Slot::Result(_) => self.values(values(ir, op, slot)),
            Slot::Attr(index) => {
                let def = &ir.def(op).attrs[usize::from(index)];
                if let Some(value) =
                    ir.attr(op, AttrSlot(index)).or(def.default.map(|it| it(self.cx)))
                {
                    (def.codec.print)(self, value);
                }
            }
            Slot::Region(index) => {
                self.separated(ir.region_group(op, RegionSlot(index)), |printer, &region| {
                    let terminator = !has_implied_terminator(ir, op, region);
                    printer.region(
                        ir,
                        region,
                        RegionStyle { entry_args: true, terminator, empty_entry: false },
                    );
                })
            }
            Slot::Successor(index) => {
                self.separated(
                    ir.successor_group(op, SuccessorSlot(index)).iter().copied(),
                    Self::successor,
                );
            }
        }
    }
}

/// Whether the region ends in just the op that the parser would add.
fn has_implied_terminator(ir: &Ir, op: Op, region: Region) -> bool {
    ir.single_block(region).and_then(|block| ir.last_op(block)).is_some_and(|last| {
        ir.def(op).terminator.is_some_and(|get| get() == ir.def(last))
            && ir.operands(last).is_empty()
            && ir.extra_dictionary(last).is_none()
    })
}
