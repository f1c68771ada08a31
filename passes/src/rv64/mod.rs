//! The RISC-V target: RV64GC, with the LP64D ABI.

mod abi;
mod asm;
mod frame;
mod legality;
mod materialize;
mod operands;
mod select;
mod syntax;
mod upper_bits;

use ropt_dialects::machine::{Address, MachineOp, Register, RegisterClass};
use ropt_dialects::rv64::{self, Condition};
use ropt_ir::prelude::*;

use crate::codegen::abi::{Placement, Signature};
use crate::codegen::asm::InlineAssembly;
use crate::codegen::frame::{Frame, Move};
use crate::codegen::isel::UpperBits;
use crate::codegen::legalize::Entry;
use crate::codegen::{Reach, Registers, Syntax, Target};
use crate::layout::DataLayout;
use crate::optimize::Costs;

/// The target.
pub struct Rv64;

/// A line may stand for two instructions. That is so of a branch beyond 4 KiB, which the assembler
/// turns into a branch over a jump, so both reach equally far.
static REACH: Reach = Reach {
    line_bytes: 8,
    branch: 1 << 20,
    jump: 1 << 20,
    shorter: &[],
    far_jump: Some(rv64::FarJump::DEF),
};

impl Target for Rv64 {
    fn names(&self) -> &'static [&'static str] {
        &["riscv64", "riscv64gc"]
    }

    fn cpus(&self) -> &'static [&'static str] {
        &["rv64gc"]
    }

    fn dialect(&self) -> &'static DialectDef {
        &rv64::DIALECT
    }

    fn layout(&self) -> DataLayout {
        DataLayout::PLAIN_64
    }

    fn register_class(&self, _: &Context, _: usize, ty: Type) -> Option<RegisterClass> {
        match ty {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 => Some(rv64::GPR),
            Type::F32 | Type::F64 => Some(rv64::FPR),
            _ => None,
        }
    }

    fn legality(&self, _: usize) -> Vec<Entry> {
        legality::table()
    }

    fn costs(&self, _: usize) -> Costs {
        Costs { float_registers: 32, integer_registers: 25, ..Costs::SCALAR }
    }

    fn selection(&self) -> &'static [&'static [Pattern]] {
        select::RULES
    }

    fn upper_bits(&self) -> &'static [(&'static [&'static OpDef], UpperBits)] {
        upper_bits::TABLE
    }

    fn materialization(&self) -> &'static [&'static [Pattern]] {
        materialize::RULES
    }

    fn is_costly(&self, ir: &Ir, constant: Op) -> bool {
        materialize::is_costly(ir, constant)
    }

    fn place(&self, _: &Context, signature: &Signature) -> Placement {
        abi::place(signature)
    }

    fn entry(&self) -> &'static OpDef {
        rv64::Entry::DEF
    }

    fn exit(&self) -> &'static OpDef {
        rv64::Return::DEF
    }

    fn call(&self, cx: &Context, callee: Callee) -> NewOp {
        match callee {
            Callee::Symbol(name) => rv64::Call::describe(cx, name),
            Callee::Value(address) => rv64::CallPointer::describe(cx, address),
        }
    }

    fn tail_call(&self, call: &OpDef) -> Option<&'static OpDef> {
        Some(if call == rv64::Call::DEF { rv64::TailCall::DEF } else { rv64::TailCallPointer::DEF })
    }

    fn jump(&self) -> &'static OpDef {
        rv64::Jump::DEF
    }

    fn jump_table(&self) -> Option<&'static OpDef> {
        Some(rv64::TableJump::DEF)
    }

    fn reach(&self) -> Option<&'static Reach> {
        Some(&REACH)
    }

    fn negate_branch(&self, ir: &mut Ir, branch: MachineOp) -> bool {
        branch.flip_keyword(ir, Condition::DEF)
    }

    fn registers(&self) -> &'static Registers {
        &abi::REGISTERS
    }

    fn copy(&self, ir: &mut Ir, _: usize, copy: Move) {
        frame::copy(ir, copy);
    }

    fn prologue(&self, ir: &mut Ir, frame: &Frame) {
        frame::prologue(ir, frame);
    }

    fn epilogue(&self, ir: &mut Ir, frame: &Frame) {
        frame::epilogue(ir, frame);
    }

    fn frame_address(
        &self,
        ir: &mut Ir,
        frame: &Frame,
        place: Address<Register>,
    ) -> Address<Register> {
        frame::address(ir, frame, place)
    }

    fn inline_assembly(&self) -> &'static InlineAssembly {
        &asm::INLINE_ASSEMBLY
    }

    fn syntax(&self) -> &'static Syntax {
        &syntax::SYNTAX
    }
}
