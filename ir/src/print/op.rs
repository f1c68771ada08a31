//! Writing one op, in custom or generic form.

use smallvec::SmallVec;

use super::{Printer, RegionStyle};
use crate::builtin::Unregistered;
use crate::{Attr, AttrSlot, Ir, Op, Shape, Type, Value};

type Entries<'c> = SmallVec<[(&'c [u8], Attr); 4]>;

fn declared_attrs<'c>(ir: &Ir, op: Op) -> Entries<'c> {
    let declared = ir.def(op).attrs.iter().zip(ir.attr_slots(op));
    declared.filter_map(|(it, value)| Some((it.name.as_bytes(), (*value)?))).collect()
}

impl<'c> Printer<'c> {
    pub(super) fn op(&mut self, ir: &Ir, op: Op) {
        if let Some(starts) = &mut self.op_starts {
            starts.push((self.out.len(), op));
        }
        self.visit_location(ir.loc(op), true);
        self.result_list(ir.results(op));
        self.op_without_results(ir, op);
        self.trailing_location(ir.loc(op), true);
    }

    /// Writes an op from its name on and without its location, for an op whose syntax holds another in line.
    pub fn op_without_results(&mut self, ir: &Ir, op: Op) {
        let def = ir.def(op);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, def.default_dialect);
        if self.options.generic || (def.print.is_none() && def.format.is_none()) {
            self.generic_op(ir, op);
        } else {
            let short =
                Some(outer_dialect).filter(|it| it.bytes().next() == def.name.bytes().next());
            let short = short.and_then(|it| def.name.strip_prefix(it)?.strip_prefix('.'));
            self.text(short.filter(|short| !short.contains('.')).unwrap_or(def.name));
            match def.print {
                Some(print) => print(self, ir, op),
                None => self.format(ir, op, def.format.unwrap_or(&[])),
            }
        }
        self.default_dialect = outer_dialect;
    }

    fn generic_op(&mut self, ir: &Ir, op: Op) {
        self.string(ir.name(op).as_bytes());
        self.list("(", ")", ir.operands(op), |printer, &value| printer.value(value));
        if !ir.successors(op).is_empty() {
            self.list("[", "]", ir.successors(op), |printer, &block| printer.successor(block));
        }
        // MLIR numbers the aliases of the regions first, then of the types, then of the attributes.
        self.aliases.is_paused = true;
        self.properties(ir, op);
        self.aliases.is_paused = false;
        if !ir.regions(op).is_empty() {
            self.list(" (", ")", ir.regions(op), |printer, &it| {
                printer.region(ir, it, RegionStyle::FULL)
            });
        }
        let type_of =
            |&value: &Value| if ir.contains_value(value) { ir.ty(value) } else { Type::NONE };
        let inputs: crate::Types = ir.operands(op).iter().map(type_of).collect();
        let results = ir.types(ir.results(op));
        for &ty in inputs.iter().chain(&results) {
            self.aliases.visit(self.cx, Attr::of_type(ty), false);
        }
        self.visit_attrs(ir, op);
        if let Some(dictionary) = ir.extra_dictionary(op) {
            self.text(" ");
            self.attribute(dictionary);
        }
        self.text(" : ");
        self.function_type(&inputs, &results);
    }

    /// Gives aliases to all of an op's attributes, in the order of their names.
    fn visit_attrs(&mut self, ir: &Ir, op: Op) {
        if ir.is::<Unregistered>(op) {
            return;
        }
        let mut entries = declared_attrs(ir, op);
        entries.extend(ir.extra_attrs(op).iter().map(|&(name, it)| (name.bytes(self.cx), it)));
        entries.sort_unstable_by_key(|&(name, _)| name);
        for (_, value) in entries {
            self.aliases.visit(self.cx, value, false);
        }
    }

    fn properties(&mut self, ir: &Ir, op: Op) {
        if let Some(unknown) = ir.cast::<Unregistered>(op) {
            if let Some(properties) = unknown.properties(ir) {
                self.list(" <", ">", [properties], Self::attribute);
            }
            return;
        }
        let (def, slots) = (ir.def(op), ir.attr_slots(op));
        let mut entries = declared_attrs(ir, op);
        if def.segmented {
            let size = |size: &Option<Attr>| size.and_then(|it| it.as_int(self.cx)).unwrap_or(0);
            let sizes: Shape = slots[def.attrs.len()..].iter().map(size).collect();
            entries.push((b"operandSegmentSizes", Attr::dense_array(self.cx, Type::I32, &sizes)));
        }
        self.entries(" <{", "}>", &mut entries);
    }

    /// Writes ` {name = value}` for the attributes that are neither `written` nor at their default.
    pub fn attr_dict(&mut self, ir: &Ir, op: Op, written: &[AttrSlot]) {
        self.remaining_attrs(
            ir,
            op,
            false,
            written.iter().fold(0, |mask, slot| mask | 1 << slot.0),
        );
    }

    /// Writes ` attributes {name = value}` for the attributes that are neither `written` nor at their default.
    pub fn attr_dict_with_keyword(&mut self, ir: &Ir, op: Op, written: &[AttrSlot]) {
        self.remaining_attrs(ir, op, true, written.iter().fold(0, |mask, slot| mask | 1 << slot.0));
    }

    #[inline]
    pub(super) fn remaining_attrs(&mut self, ir: &Ir, op: Op, keyword: bool, written: u32) {
        let unwritten = !written & !u32::MAX.unbounded_shl(ir.def(op).attrs.len() as u32);
        if unwritten != 0 || ir.extra_dictionary(op).is_some() {
            self.some_attrs(ir, op, keyword, written);
        }
    }

    fn some_attrs(&mut self, ir: &Ir, op: Op, keyword: bool, written: u32) {
        let (cx, mut entries) = (self.cx, Entries::new());
        for (slot, attr) in (0..).zip(ir.def(op).attrs).filter(|(slot, _)| written >> slot & 1 == 0)
        {
            if let Some(value) = self.explicit_attr(ir, op, AttrSlot(slot)) {
                entries.push((attr.name.as_bytes(), value));
            }
        }
        for &(name, value) in ir.extra_attrs(op) {
            entries.push((name.bytes(cx), value));
        }
        self.entries(if keyword { " attributes {" } else { " {" }, "}", &mut entries);
    }

    /// A declared attribute, unless it is absent or at its default.
    pub(super) fn explicit_attr(&self, ir: &Ir, op: Op, slot: AttrSlot) -> Option<Attr> {
        let default = ir.def(op).attrs[usize::from(slot.0)].default;
        ir.attr(op, slot).filter(|&value| default.is_none_or(|default| default(self.cx) != value))
    }

    #[inline]
    fn entries(&mut self, open: &str, close: &str, entries: &mut [(&[u8], Attr)]) {
        if !entries.is_empty() {
            entries.sort_unstable_by_key(|&(name, _)| name);
            self.list(open, close, entries, |printer, &mut (name, value)| {
                printer.named_attr(name, value)
            });
        }
    }

    /// Writes the types of values, with commas between them.
    pub fn types_of(&mut self, ir: &Ir, values: &[Value]) {
        self.separated(values, |printer, &value| printer.ty(ir.ty(value)));
    }
}
