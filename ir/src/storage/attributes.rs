//! An op's attributes: those that it declares, in slots, and any others, in a dictionary.

use super::{Ir, Op};
use crate::{Attr, AttrSlot, NamedAttr};

impl<'c> Ir<'c> {
    /// A declared attribute.
    #[inline]
    pub fn attr(&self, op: Op, slot: AttrSlot) -> Option<Attr> {
        self.attr_slots(op)[usize::from(slot.0)]
    }

    /// The declared attributes, then the sizes of the operand groups of a segmented op.
    #[inline]
    pub fn attr_slots(&self, op: Op) -> &[Option<Attr>] {
        self.attrs.get(self.ops[op].attrs())
    }

    /// What [`Ir::attr_slots`] gives, to change several at once.
    #[inline]
    pub fn attr_slots_mut(&mut self, op: Op) -> &mut [Option<Attr>] {
        self.journal.changed(op);
        self.attrs.get_mut(self.ops[op].attrs())
    }

    /// Sets or removes a declared attribute.
    #[inline]
    pub fn set_attr(&mut self, op: Op, slot: AttrSlot, value: Option<Attr>) {
        self.attr_slots_mut(op)[usize::from(slot.0)] = value;
    }

    /// The dictionary of attributes that the op does not declare, unless it is empty.
    #[inline]
    pub fn extra_dictionary(&self, op: Op) -> Option<Attr> {
        self.rare(op).extra_attrs
    }

    /// Replaces the dictionary of attributes that the op does not declare.
    pub fn set_extra_dictionary(&mut self, op: Op, dictionary: Option<Attr>) {
        let cx = self.cx;
        let extra_attrs = dictionary.filter(|it| it.as_dictionary(cx) != Some(&[]));
        self.set_rare(op, super::Rare { extra_attrs, ..*self.rare(op) });
    }

    /// The attributes that the op does not declare, sorted by name.
    #[inline]
    pub fn extra_attrs(&self, op: Op) -> &'c [NamedAttr] {
        self.extra_dictionary(op).and_then(|it| it.as_dictionary(self.cx)).unwrap_or(&[])
    }

    /// The attribute of that name, declared or not.
    pub fn attr_named(&self, op: Op, name: &str) -> Option<Attr> {
        match self.def(op).attr_slot(name.as_bytes()) {
            Some(slot) => self.attr(op, slot),
            None => self.extra_dictionary(op)?.entry(self.cx, name),
        }
    }

    /// Sets or removes the attribute of that name, declared or not.
    pub fn set_attr_named(&mut self, op: Op, name: &str, value: Option<Attr>) {
        if let Some(slot) = self.def(op).attr_slot(name.as_bytes()) {
            return self.set_attr(op, slot, value);
        }
        let name = self.cx.ident(name);
        let others = self.extra_attrs(op).iter().copied().filter(|&(key, _)| key != name);
        let dictionary = Attr::dictionary(self.cx, others.chain(value.map(|value| (name, value))));
        self.set_extra_dictionary(op, Some(dictionary));
    }
}
