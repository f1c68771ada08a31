//! The AArch64 target: Armv8-A, with the AAPCS64 ABI.

mod abi;
mod asm;
mod frame;
mod immediates;
mod legality;
mod materialize;
mod operands;
mod peephole;
mod select;
mod syntax;

use ropt_dialects::a64::{self, Condition, ZeroTest};
use ropt_dialects::machine::{Address, MachineOp, Register, RegisterClass};
use ropt_ir::prelude::*;

use crate::codegen::abi::{Placement, Signature};
use crate::codegen::asm::InlineAssembly;
use crate::codegen::frame::{Frame, Move};
use crate::codegen::legalize::Entry;
use crate::codegen::{Registers, Syntax, Target, Toolchain};
use crate::layout::DataLayout;

/// The target.
pub struct A64;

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
        DataLayout { pointer_bits: 64, special_spaces: &[] }
    }

    fn register_class(&self, _: &Context, _: usize, ty: Type) -> Option<RegisterClass> {
        match ty {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 => Some(a64::GPR),
            Type::F32 | Type::F64 => Some(a64::FPR),
            _ => None,
        }
    }

    fn legality(&self, _: usize) -> Vec<Entry> {
        legality::table()
    }

    fn selection(&self) -> &'static [&'static [Pattern]] {
        select::RULES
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

    fn jump(&self) -> &'static OpDef {
        a64::Jump::DEF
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

    fn peephole(&self, ir: &mut Ir, body: Region) -> Result {
        peephole::run(ir, body)
    }

    fn inline_assembly(&self) -> &'static InlineAssembly {
        &asm::INLINE_ASSEMBLY
    }

    fn syntax(&self) -> &'static Syntax {
        &syntax::SYNTAX
    }
}
