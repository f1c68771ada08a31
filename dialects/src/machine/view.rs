//! Reading and changing any machine op.

use std::ops::Deref;

use ropt_ir::def::EnumDef;
use ropt_ir::prelude::*;

use super::attrs::{REGISTERS_SLOT, abi_slots, pack};
use super::{Address, FieldKind, Instruction, Properties, Register, RegisterField, Table, Width};

/// An op of any machine dialect, with its row of the table.
#[derive(Clone, Copy)]
pub struct MachineOp {
    /// The op.
    pub op: Op,
    instruction: &'static Instruction,
}

impl Deref for MachineOp {
    type Target = Instruction;

    fn deref(&self) -> &Instruction {
        self.instruction
    }
}

impl Instruction {
    /// The first attribute of its address, if it has one.
    #[inline]
    pub(super) fn address_slot(&self) -> Option<usize> {
        self.fields.iter().find_map(|field| match field.kind {
            FieldKind::Address(slot) => Some(usize::from(slot.0)),
            _ => None,
        })
    }

    /// The attribute for the [`AliasFacts`](crate::mem::AliasFacts) of its address, if it has one.
    pub fn alias_slot(&self) -> Option<AttrSlot> {
        self.address_slot().map(|first| AttrSlot(first as u8 + 4))
    }

    /// How many of its fields are registers.
    pub fn register_fields(&self) -> usize {
        usize::from(self.results + self.temporaries + self.operands)
    }
}

impl MachineOp {
    /// The op as a machine op, if it is one.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        Some(Self { op, instruction: ir.def(op).interface()? })
    }

    /// Turns it into its [`Instruction::variant`], if it has one.
    pub fn use_variant(self, ir: &mut Ir) {
        if let Some(def) = self.variant {
            ir.rewrite(self.op, &NewOp { def, ..ir.describe(self.op) });
        }
    }

    /// Flips the lowest bit of its keyword of an enum whose cases come in opposite pairs, such as
    /// conditions. Tells whether it has such a keyword.
    pub fn flip_keyword(self, ir: &mut Ir, wanted: &'static EnumDef) -> bool {
        let found = self.fields.iter().find_map(|field| match field.kind {
            FieldKind::Keyword { slot, def, id } if def.name == wanted.name => {
                Some((slot, Attr::enumerant(id, ir.attr(self.op, slot)?.as_enumerant(id)? ^ 1)))
            }
            _ => None,
        });
        found.map(|(slot, flipped)| ir.set_attr(self.op, slot, Some(flipped))).is_some()
    }

    /// The width at which it names its first result, unless that is the whole register.
    pub fn result_bits(self, ir: &Ir) -> Option<u32> {
        let first =
            self.fields.get(self.fields.len() - usize::from(self.results + self.temporaries))?;
        match first.kind {
            FieldKind::Register(RegisterField { width: Width::Bits(bits), .. }) => {
                Some(bits.into())
            }
            FieldKind::Register(RegisterField { width: Width::Field(position), .. }) => {
                let FieldKind::Keyword { slot, id, .. } = self.fields[usize::from(position)].kind
                else {
                    return None;
                };
                ir.attr(self.op, slot)?.as_enumerant(id)
            }
            _ => None,
        }
    }

    /// Its first immediate.
    pub fn immediate(self, ir: &Ir) -> Option<i64> {
        self.fields.iter().find_map(|field| match field.kind {
            FieldKind::Immediate(slot) => ir.attr(self.op, slot)?.as_int(ir.cx()),
            _ => None,
        })
    }

    /// Its first keyword of a kind.
    pub fn keyword<K: for<'c> AttrType<Value<'c> = K>>(self, ir: &Ir) -> Option<K> {
        self.fields.iter().find_map(|field| match field.kind {
            FieldKind::Keyword { slot, .. } => K::get(ir.cx(), ir.attr(self.op, slot)?),
            _ => None,
        })
    }

    /// Its jump table.
    pub fn table<'a>(self, ir: &'a Ir) -> Option<Table<'a>> {
        self.fields.iter().find_map(|field| {
            let FieldKind::Table(slot) = field.kind else { return None };
            let entries =
                ir.attr(self.op, AttrSlot(slot.0 + 1))?.as_dense_array(ir.cx(), Type::I32)?;
            let name = ir.attr(self.op, slot)?.as_symbol()?;
            Some(Table { name, blocks: ir.successors(self.op), entries })
        })
    }

    /// How many registers its address has.
    #[inline]
    pub fn address_registers(self, ir: &Ir) -> usize {
        self.address_slot().map_or(0, |slot| {
            let attrs = ir.attr_slots(self.op);
            usize::from(attrs[slot].is_none()) + usize::from(attrs[slot + 1].is_some())
        })
    }

    /// Whether it names registers, and has no values.
    #[inline(always)]
    pub fn is_allocated(self, ir: &Ir) -> bool {
        (ir.attr(self.op, REGISTERS_SLOT).is_some() && !self.has(Properties::INLINE))
            || (ir.operands(self.op).is_empty()
                && ir.results(self.op).is_empty()
                && self.register_fields() + self.address_registers(ir) == 0)
    }

    /// After allocation, its registers by their [number](super::RegisterField::number), padded to eight.
    #[inline(always)]
    pub fn registers(self, ir: &Ir) -> [Register; 8] {
        let packed = ir.attr(self.op, REGISTERS_SLOT).and_then(|attr| attr.as_int(ir.cx()));
        packed.unwrap_or(0).to_le_bytes().map(Register)
    }

    /// Gives it registers in place of its values. Fails if a result is still used.
    #[inline]
    pub fn allocate(self, ir: &mut Ir, registers: &[Register]) -> Result {
        ir.set_operands(self.op, &[]);
        ir.set_attr(self.op, REGISTERS_SLOT, pack(ir.cx(), registers));
        ir.erase_results(self.op)
    }

    /// Before allocation, its address.
    pub fn address(self, ir: &Ir) -> Option<Address> {
        let values = ir.operands(self.op).iter().copied().skip(self.operands.into());
        Address::from_attrs(ir.cx(), &ir.attr_slots(self.op)[self.address_slot()?..], values)
    }

    /// After allocation, its address.
    #[inline(always)]
    pub fn allocated_address(self, ir: &Ir) -> Option<Address<Register>> {
        let attrs = &ir.attr_slots(self.op)[self.address_slot()?..];
        Address::from_attrs(
            ir.cx(),
            attrs,
            self.registers(ir).into_iter().skip(self.register_fields()),
        )
    }

    /// After allocation, changes its address.
    pub fn set_allocated_address(self, ir: &mut Ir, address: Address<Register>) {
        let Some(slot) = self.address_slot() else { return };
        let (mut registers, mut count) = (self.registers(ir), self.register_fields());
        for register in address.registers() {
            registers[count] = register;
            count += 1;
        }
        let (cx, attrs) = (ir.cx(), ir.attr_slots_mut(self.op));
        attrs[usize::from(REGISTERS_SLOT.0)] = pack(cx, &registers[..count]);
        attrs[slot..slot + 4].copy_from_slice(&address.to_attrs(cx));
    }

    /// The registers of the operands, and those of the results, that the calling convention adds.
    pub fn abi_registers<'c>(
        self,
        ir: &Ir<'c>,
    ) -> [impl ExactSizeIterator<Item = Register> + use<'c>; 2] {
        let list = |which: usize| {
            let slot = self.has(Properties::ABI).then(|| abi_slots(ir.def(self.op))[which])?;
            ir.attr(self.op, slot)?.as_dense_array(ir.cx(), Type::I32)
        };
        [0, 1].map(|which| {
            list(which).unwrap_or(&[]).iter().map(|&register| Register(register as u8))
        })
    }

    /// Adds the address of an instruction whose last input that is.
    pub fn add_address(cx: &Context, new: &mut NewOp, address: Address) {
        new.operands.extend(address.registers());
        new.attrs.extend(address.to_attrs(cx));
        new.attrs.push(None);
    }

    /// Adds operands and results in fixed registers to an instruction that has [`Properties::ABI`].
    pub fn add_abi_values(
        cx: &Context,
        new: &mut NewOp,
        uses: &[(Register, Value)],
        defs: &[(Register, Type)],
    ) {
        new.operands.extend(uses.iter().map(|&(_, value)| value));
        new.result_types.extend(defs.iter().map(|&(_, ty)| ty));
        let lists: [Shape; 2] = [
            uses.iter().map(|it| it.0.0.into()).collect(),
            defs.iter().map(|it| it.0.0.into()).collect(),
        ];
        for (slot, list) in
            abi_slots(new.def).into_iter().zip(lists).filter(|(_, list)| !list.is_empty())
        {
            new.set_attr(slot, Attr::dense_array(cx, Type::I32, &list));
        }
    }
}
