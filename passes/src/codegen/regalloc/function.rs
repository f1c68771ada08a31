//! A machine function in the terms of `regalloc2`.

use regalloc2::{
    Inst, InstRange, Operand, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, RegClass,
    VReg,
};
use ropt_dialects::machine::{
    Allowed, FieldKind, InlineAsm, MachineOp, Properties, Register, RegisterClass, RegisterField,
    Reinterpret, Reload, Spill,
};
use ropt_ir::SideTable;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use crate::codegen::Machine;
use crate::codegen::asm::{self, Demands};

/// The unit in which spill slots are counted, in bytes.
pub(super) const SLOT_BYTES: i64 = 4;

pub(super) fn class(class: RegisterClass) -> RegClass {
    [RegClass::Int, RegClass::Float, RegClass::Vector][class as usize]
}

pub(super) fn physical(register: Register) -> PReg {
    PReg::new(register.number().into(), class(register.class()))
}

pub(super) fn register(register: PReg) -> Register {
    let class = [RegisterClass::Integer, RegisterClass::Float, RegisterClass::Other]
        [register.class() as usize];
    Register::new(class, register.hw_enc() as u8)
}

/// Lists that are stored one after another.
struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: vec![0] }
    }
}

impl<T> Lists<T> {
    fn clear(&mut self) {
        self.items.clear();
        self.ends.truncate(1);
    }

    fn end_list(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    fn get(&self, list: usize) -> &[T] {
        &self.items[self.ends[list] as usize..self.ends[list + 1] as usize]
    }
}

#[derive(Default)]
pub(super) struct Function {
    /// The instructions, in a list per block.
    instructions: Lists<MachineOp>,
    /// Per instruction. They start with its fields, in the order in which registers are stored.
    operands: Lists<Operand>,
    successors: Lists<regalloc2::Block>,
    predecessors: Lists<regalloc2::Block>,
    parameters: Lists<VReg>,
    /// Per block, what its jump passes.
    passed: Lists<VReg>,
    registers: SideTable<Value, VReg>,
    register_count: usize,
    volatile: PRegSet,
    /// The number of each instruction that is inline assembly, and what it clobbers.
    clobbers: Vec<(usize, PRegSet)>,
    /// Per class, the bytes of its widest value.
    pub(super) widest: [i64; 3],
    pub(super) moves_stack: bool,
}

impl Function {
    /// Buffers for the functions of one `Ir`, one after another.
    pub(super) fn with_room(ir: &Ir) -> Self {
        let (mut function, ops) = (Self::default(), ir.op_count());
        function.registers = SideTable::with_capacity(2 * ir.value_count());
        function.instructions.items.reserve(ops);
        function.operands.items.reserve(3 * ops);
        function.operands.ends.reserve(ops);
        function
    }

    /// Takes a function in the place of the one before.
    pub(super) fn read(&mut self, ir: &Ir, machine: &Machine, cfg: &Cfg) -> Result {
        let word = i64::from(machine.target.layout().pointer_bits / 8);
        self.volatile = machine.target.registers().volatile.iter().copied().map(physical).collect();
        (self.register_count, self.widest, self.moves_stack) = (0, [word, SLOT_BYTES, word], false);
        self.instructions.clear();
        self.operands.clear();
        self.successors.clear();
        self.predecessors.clear();
        self.parameters.clear();
        self.passed.clear();
        self.clobbers.clear();
        let number = |number: u32| regalloc2::Block::new(number as usize);
        for (own, &block) in (0..).zip(cfg.blocks()) {
            for &arg in ir.args(block) {
                let parameter = self.define(ir, machine, arg)?;
                self.parameters.items.push(parameter);
            }
            for op in ir.ops(block) {
                self.add(ir, machine, op)?;
            }
            let successors = ir.block_successors(block).iter().filter_map(|&it| cfg.number(it));
            self.successors.items.extend(successors.map(number));
            self.predecessors.items.extend(cfg.predecessors(own).iter().copied().map(number));
            self.instructions.end_list();
            self.successors.end_list();
            self.predecessors.end_list();
            self.parameters.end_list();
            self.passed.end_list();
        }
        for &register in machine.target.registers().preserved {
            if self.widest[register.class() as usize] > machine.target.preserved_bytes() {
                self.volatile.add(physical(register));
            }
        }
        Ok(())
    }

    pub(super) fn instruction(&self, number: Inst) -> MachineOp {
        self.instructions.items[number.index()]
    }

    pub(super) fn block_of(&self, number: Inst) -> u32 {
        self.instructions.ends.partition_point(|&end| end as usize <= number.index()) as u32 - 1
    }

    fn fresh(&mut self, class: RegClass) -> VReg {
        self.register_count += 1;
        VReg::new(self.register_count - 1, class)
    }

    fn define(&mut self, ir: &Ir, machine: &Machine, value: Value) -> Result<VReg> {
        let (cx, ty) = (ir.cx(), ir.ty(value));
        let unfit =
            || Diagnostic::error(ir.value_loc(value), format!("no register holds {}", ty.show(cx)));
        let own = machine.register_class(cx, ty).ok_or_else(unfit)?;
        if own != RegisterClass::Integer {
            let widest = &mut self.widest[own as usize];
            *widest = machine.target.layout().size_of(cx, ty).unwrap_or(0).max(*widest);
        }
        let register = self.fresh(class(own));
        self.registers.insert(value, register);
        Ok(register)
    }

    fn add(&mut self, ir: &Ir, machine: &Machine, op: Op) -> Result {
        if let Some(cast) = ir.cast::<Reinterpret>(op) {
            self.registers.insert(cast.result(ir), self.registers[cast.input(ir)]);
            return Ok(());
        }
        let it =
            MachineOp::of(ir, op).filter(|it| it.register_fields() == 0 || !it.is_allocated(ir));
        let it = it.ok_or_else(|| {
            ir.error(op, "is no instruction on values, so it cannot be given registers")
        })?;
        self.instructions.items.push(it);
        self.moves_stack |= it.has(Properties::MOVES_STACK);
        if it.labels == 1 {
            self.passed.items.extend(ir.operands(op).iter().map(|&value| self.registers[value]));
        } else if let Some(spill) = ir.cast::<Spill>(op) {
            self.operands.items.push(Operand::reg_use(self.registers[spill.value(ir)]));
        } else if let Some(reload) = ir.cast::<Reload>(op) {
            let register = self.define(ir, machine, reload.result(ir))?;
            self.operands.items.push(Operand::reg_def(register));
        } else {
            self.add_operands(ir, machine, it)?;
        }
        self.operands.end_list();
        Ok(())
    }

    fn add_operands(&mut self, ir: &Ir, machine: &Machine, it: MachineOp) -> Result {
        let (mut results, mut operands) = (ir.results(it.op).iter(), ir.operands(it.op).iter());
        let mut push =
            |this: &mut Self, field: RegisterField, kind: OperandKind, is_temporary: bool| {
                let (wanted, constraint) = match (field.allowed, field.reuses) {
                    (Allowed::Only(only), _) => {
                        (only.class(), OperandConstraint::FixedReg(physical(only)))
                    }
                    (Allowed::Any(any), Some(operand)) => {
                        (any, OperandConstraint::Reuse(operand.into()))
                    }
                    (Allowed::Any(any), None) => (any, OperandConstraint::Reg),
                };
                let register = match kind {
                    OperandKind::Def if is_temporary => Some(this.fresh(class(wanted))),
                    OperandKind::Def => {
                        results.next().map(|&value| this.define(ir, machine, value)).transpose()?
                    }
                    OperandKind::Use => operands.next().map(|&value| this.registers[value]),
                };
                let register = register.filter(|register| register.class() == class(wanted));
                let register = register.ok_or_else(|| {
                    ir.error(it.op, "has a value of a type that its register cannot hold")
                })?;
                let position = if (kind == OperandKind::Use) == field.overlaps {
                    OperandPos::Late
                } else {
                    OperandPos::Early
                };
                this.operands.items.push(Operand::new(register, constraint, kind, position));
                Ok::<(), Diagnostic>(())
            };
        if let Some(assembly) = ir.cast::<InlineAsm>(it.op) {
            // The ops after it count too, so the first in a function looks at all.
            if self.clobbers.is_empty() {
                let moves =
                    |op| MachineOp::of(ir, op).is_some_and(|it| it.has(Properties::MOVES_STACK));
                self.moves_stack =
                    ir.parent(it.op).is_some_and(|function| ir.walk(function).any(moves));
            }
            let Demands { fields, clobbers } =
                asm::demands(ir, machine.target, assembly, self.moves_stack)?;
            self.clobbers.push((
                self.instructions.items.len() - 1,
                clobbers.into_iter().map(physical).collect(),
            ));
            for (number, field) in fields.into_iter().enumerate() {
                let is_result = number < ir.results(it.op).len();
                push(
                    self,
                    field,
                    if is_result { OperandKind::Def } else { OperandKind::Use },
                    false,
                )?;
            }
        }
        let (results_end, outputs_end) = (it.results, it.results + it.temporaries);
        for number in 0..outputs_end + it.operands {
            let field = it.fields.iter().find_map(|field| match field.kind {
                FieldKind::Register(register) if register.number == number => Some(register),
                _ => None,
            });
            let kind = if number < outputs_end { OperandKind::Def } else { OperandKind::Use };
            field.map_or(Ok(()), |field| push(self, field, kind, number >= results_end))?;
        }
        for _ in 0..it.address_registers(ir) {
            push(
                self,
                RegisterField::plain(RegisterClass::Integer.allowed()),
                OperandKind::Use,
                false,
            )?;
        }
        if it.has(Properties::ABI) {
            for (registers, kind) in
                it.abi_registers(ir).into_iter().zip([OperandKind::Use, OperandKind::Def])
            {
                for register in registers {
                    push(self, RegisterField::plain(register.allowed()), kind, false)?;
                }
            }
        }
        Ok(())
    }
}

impl regalloc2::Function for Function {
    fn num_insts(&self) -> usize {
        self.instructions.items.len()
    }

    fn num_blocks(&self) -> usize {
        self.instructions.ends.len() - 1
    }

    fn entry_block(&self) -> regalloc2::Block {
        regalloc2::Block::new(0)
    }

    fn block_insns(&self, block: regalloc2::Block) -> InstRange {
        let bound = |at: usize| Inst::new(self.instructions.ends[at] as usize);
        InstRange::new(bound(block.index()), bound(block.index() + 1))
    }

    fn block_succs(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        self.successors.get(block.index())
    }

    fn block_preds(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        self.predecessors.get(block.index())
    }

    fn block_params(&self, block: regalloc2::Block) -> &[VReg] {
        self.parameters.get(block.index())
    }

    fn is_ret(&self, number: Inst) -> bool {
        self.instruction(number).has(Properties::RETURNS.with(Properties::STOPS))
    }

    fn is_branch(&self, number: Inst) -> bool {
        self.instruction(number).labels > 0
    }

    fn branch_blockparams(&self, block: regalloc2::Block, _: Inst, _: usize) -> &[VReg] {
        self.passed.get(block.index())
    }

    fn inst_operands(&self, number: Inst) -> &[Operand] {
        self.operands.get(number.index())
    }

    fn inst_clobbers(&self, number: Inst) -> PRegSet {
        if let Ok(at) = self.clobbers.binary_search_by_key(&number.index(), |it| it.0) {
            return self.clobbers[at].1;
        }
        if !self.instruction(number).has(Properties::CALLS) {
            return PRegSet::empty();
        }
        let mut clobbers = self.volatile;
        for operand in self.inst_operands(number) {
            if let (OperandKind::Def, OperandConstraint::FixedReg(result)) =
                (operand.kind(), operand.constraint())
            {
                clobbers.remove(result);
            }
        }
        clobbers
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        (self.widest[class as usize] / SLOT_BYTES) as usize
    }
}
