//! The AArch64 target: Armv8-A with NEON, and the AAPCS64 ABI.

mod abi;
mod asm;
mod frame;
mod immediates;
mod legality;
mod materialize;
mod operands;
mod pairs;
mod select;
mod syntax;
mod upper_bits;

use ropt_dialects::a64::{self, Condition, ZeroTest};
use ropt_dialects::machine::{Address, MachineOp, Register, RegisterClass};
use ropt_ir::prelude::*;

use crate::codegen::abi::{Placement, Signature};
use crate::codegen::asm::InlineAssembly;
use crate::codegen::frame::{Frame, Move};
use crate::codegen::isel::UpperBits;
use crate::codegen::legalize::Entry;
use crate::codegen::{Machine, Reach, Registers, Syntax, Target, Toolchain};
use crate::layout::DataLayout;
use crate::optimize::{Costs, Indexing};

/// The target.
pub struct A64;

static REACH: Reach = Reach {
    line_bytes: 4,
    branch: 1 << 20,
    jump: 1 << 27,
    shorter: &[(a64::BitJump::DEF, 1 << 15)],
    far_jump: None,
};

impl Target for A64 {
    fn names(&self) -> &'static [&'static str] {
        &["aarch64", "arm64"]
    }

    fn cpus(&self) -> &'static [&'static str] {
        &["armv8-a"]
    }

    fn toolchain(&self) -> Toolchain {
        Toolchain::debian("aarch64", "aarch64-linux-gnu", "arm64")
    }

    fn dialect(&self) -> &'static DialectDef {
        &a64::DIALECT
    }

    fn layout(&self) -> DataLayout {
        DataLayout::PLAIN_64
    }

    fn register_class(&self, cx: &Context, _: usize, ty: Type) -> Option<RegisterClass> {
        match ty {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 => Some(a64::GPR),
            Type::F32 | Type::F64 => Some(a64::FPR),
            _ => operands::arrangement(cx, ty).map(|_| a64::FPR),
        }
    }

    fn legality(&self, _: usize) -> Vec<Entry> {
        legality::table()
    }

    fn costs(&self, _: usize) -> Costs {
        Costs {
            vector_bytes: 16,
            float_registers: 32,
            integer_registers: 26,
            indexing: Indexing::BySize,
            ..Costs::SCALAR
        }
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

    fn refine(&self, ir: &mut Ir, machine: &Machine, body: Region) -> Result {
        if machine.optimize { pairs::run(ir, body) } else { Ok(()) }
    }

    fn place(&self, _: &Context, signature: &Signature) -> Placement {
        abi::place(signature)
    }

    fn entry(&self) -> &'static OpDef {
        a64::Entry::DEF
    }

    fn exit(&self) -> &'static OpDef {
        a64::Return::DEF
    }

    fn call(&self, cx: &Context, callee: Callee) -> NewOp {
        match callee {
            Callee::Symbol(name) => a64::Call::describe(cx, name),
            Callee::Value(address) => a64::CallPointer::describe(cx, address),
        }
    }

    fn tail_call(&self, call: &OpDef) -> Option<&'static OpDef> {
        Some(if call == a64::Call::DEF { a64::TailCall::DEF } else { a64::TailCallPointer::DEF })
    }

    fn jump(&self) -> &'static OpDef {
        a64::Jump::DEF
    }

    fn jump_table(&self) -> Option<&'static OpDef> {
        Some(a64::TableJump::DEF)
    }

    fn reach(&self) -> Option<&'static Reach> {
        Some(&REACH)
    }

    fn negate_branch(&self, ir: &mut Ir, branch: MachineOp) -> bool {
        branch.flip_keyword(ir, Condition::DEF) || branch.flip_keyword(ir, ZeroTest::DEF)
    }

    fn registers(&self) -> &'static Registers {
        &abi::REGISTERS
    }

    fn preserved_bytes(&self) -> i64 {
        8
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
