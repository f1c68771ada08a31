//! Which registers allocated instructions read and write.

use ropt_dialects::machine::{MachineOp, Properties, Register};
use ropt_ir::SideTable;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

/// A set of physical registers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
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

    pub(super) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| self.0[class] & !other.0[class]))
    }

    #[inline(always)]
    pub(super) fn of(registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::default();
        for register in registers {
            // An index that varies would keep the set in memory.
            let bit = |class| u64::from(register.class() as usize == class) << register.number();
            set = set.with(Self(std::array::from_fn(bit)));
        }
        set
    }

    #[inline(always)]
    pub(super) fn read_by(ir: &Ir, it: MachineOp) -> Self {
        if it.has(Properties::INLINE) {
            return Self([u64::MAX; 3]);
        }
        let inputs = usize::from(it.results + it.temporaries)
            ..it.register_fields() + it.address_registers(ir);
        let [uses, _] = it.abi_registers(ir);
        Self::of(it.registers(ir)[inputs].iter().copied().chain(uses))
    }

    /// It leaves out what a called function or inline assembly overwrites.
    #[inline(always)]
    pub(super) fn written_by(ir: &Ir, it: MachineOp) -> Self {
        let fields =
            Self::of(it.registers(ir)[..usize::from(it.results + it.temporaries)].iter().copied());
        if !it.has(Properties::ABI) {
            return fields;
        }
        let [_, defs] = it.abi_registers(ir);
        fields.with(Self::of(defs))
    }
}

/// What a block does to registers.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// Those that may be read from its start on, before they are written.
    live_in: RegisterSet,
    written: RegisterSet,
    has_copies: bool,
}

/// Which registers hold a value that may still be read.
pub(super) struct Liveness(SideTable<Block, Summary>);

impl Liveness {
    pub(super) fn new(ir: &Ir, cfg: &Cfg) -> Self {
        let mut this = Self(SideTable::default());
        for &block in cfg.blocks() {
            let mut summary = Summary::default();
            for it in ir.ops(block).filter_map(|op| MachineOp::of(ir, op)) {
                summary.live_in =
                    summary.live_in.with(RegisterSet::read_by(ir, it).without(summary.written));
                summary.written = summary.written.with(RegisterSet::written_by(ir, it));
                summary.has_copies |= it.has(Properties::COPIES);
            }
            this.0.insert(block, summary);
        }
        // A block is looked at again only when a set grows, which each can do once for each register.
        let mut pending: Vec<u32> = (0..cfg.blocks().len() as u32).collect();
        let mut is_pending = vec![true; pending.len()];
        while let Some(number) = pending.pop() {
            is_pending[number as usize] = false;
            let block = cfg.blocks()[number as usize];
            let old = this.0[block];
            let live_in = old.live_in.with(this.live_out(ir, block).without(old.written));
            if live_in != old.live_in {
                this.0.insert(block, Summary { live_in, ..old });
                let predecessors = cfg.predecessors(number).iter().copied();
                pending.extend(
                    predecessors
                        .filter(|&it| !std::mem::replace(&mut is_pending[it as usize], true)),
                );
            }
        }
        this
    }

    pub(super) fn live_in(&self, block: Block) -> RegisterSet {
        self.0[block].live_in
    }

    pub(super) fn live_out(&self, ir: &Ir, block: Block) -> RegisterSet {
        ir.block_successors(block)
            .iter()
            .fold(RegisterSet::default(), |live, &next| live.with(self.live_in(next)))
    }

    pub(super) fn has_copies(&self, block: Block) -> bool {
        self.0[block].has_copies
    }
}
