//! Putting a machine op together, for the functions that an instruction table generates.

use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::{Address, Register, Table, attrs};

/// Takes an instruction's registers first, and then its other fields in order.
pub struct Builder<R> {
    new: NewOp,
    registers: SmallVec<[R; 8]>,
    next_attr: usize,
}

impl<R: Copy> Builder<R> {
    #[inline(always)]
    pub fn new(def: &'static OpDef, registers: &[R]) -> Self {
        let mut this = Self { new: NewOp::new(def), registers: SmallVec::new(), next_attr: 1 };
        registers.iter().for_each(|&register| this.registers.push(register));
        this
    }

    #[inline]
    pub fn attr(&mut self, value: Attr) {
        self.new.attrs[self.next_attr] = Some(value);
        self.next_attr += 1;
    }

    #[inline]
    pub fn label(&mut self, block: Block) {
        self.new.successors.push(block);
    }

    pub fn table(&mut self, cx: &Context, table: Table) {
        self.attr(Attr::symbol(table.name));
        self.attr(Attr::dense_array(cx, Type::I32, table.entries));
        self.new.successors.extend_from_slice(table.blocks);
    }

    #[inline]
    pub fn address(&mut self, cx: &Context, address: Address<R>) {
        address.registers().for_each(|register| self.registers.push(register));
        self.new.attrs[self.next_attr..][..4].copy_from_slice(&address.to_attrs(cx));
        self.next_attr += 5;
    }
}

impl Builder<Value> {
    #[inline]
    pub fn on_values(mut self) -> NewOp {
        self.registers.iter().for_each(|&value| self.new.operands.push(value));
        self.new
    }
}

impl Builder<Register> {
    #[inline]
    pub fn on_registers(mut self, cx: &Context) -> NewOp {
        self.new.attrs[0] = attrs::pack(cx, &self.registers);
        self.new
    }
}
