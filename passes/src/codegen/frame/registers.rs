//! Which registers allocated instructions read and write.

use ropt_dialects::machine::{MachineOp, Properties, Register};
use ropt_ir::prelude::*;

/// A set of physical registers.
#[derive(Clone, Copy, Default)]
pub(super) struct RegisterSet([u64; 3]);

impl RegisterSet {
    pub(super) fn contains(self, register: Register) -> bool {
        self.0[register.class() as usize] >> register.number() & 1 != 0
    }

    pub(super) fn meets(self, other: Self) -> bool {
        (0..3).any(|class| self.0[class] & other.0[class] != 0)
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class] | other.0[class]))
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class] & !other.0[class]))
    }

    pub(super) fn of(registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::default();
        for register in registers {
            set.0[register.class() as usize] |= 1 << register.number();
        }
        set
    }

    pub(super) fn read_by(ir: &Ir, it: MachineOp) -> Self {
        let inputs = usize::from(it.results + it.temporaries)
            ..it.register_fields() + it.address_registers(ir);
        let [uses, _] = it.abi_registers(ir);
        Self::of(it.registers(ir)[inputs].iter().copied().chain(uses))
    }

    /// It leaves out what a called function overwrites.
    #[inline]
    pub(super) fn written_by(ir: &Ir, it: MachineOp) -> Self {
        let fields =
            Self::of(it.registers(ir)[..usize::from(it.results + it.temporaries)].iter().copied());
        if !it.has(Properties::ABI) {
            return fields;
        }
        let [_, defs] = it.abi_registers(ir);
        fields.with(Self::of(defs))
    }

    /// Whether one of them may be read from the start of a block on, before it is written. The search
    /// is short, and says yes if it is cut off.
    pub(super) fn may_be_read_from(self, ir: &Ir, block: Block) -> bool {
        let (mut pending, mut budget) =
            (smallvec::SmallVec::<[_; 8]>::from_elem((block, self), 1), 64);
        while let Some((block, mut left)) = pending.pop() {
            for op in ir.ops(block) {
                budget -= 1;
                match MachineOp::of(ir, op).filter(|it| !it.has(Properties::INLINE)) {
                    Some(it) if budget > 0 && !left.meets(Self::read_by(ir, it)) => {
                        left = left.without(Self::written_by(ir, it))
                    }
                    _ => return true,
                }
                if left.0 == [0; 3] {
                    break;
                }
            }
            if left.0 != [0; 3] {
                pending.extend(ir.block_successors(block).iter().map(|&next| (next, left)));
            }
        }
        false
    }
}
