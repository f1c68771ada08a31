//! `arm-opt`: ropt with one more target, the integer half of 32-bit ARMv7-A.

mod abi;
mod frame;
mod instructions;
mod neon;
mod select;

use ropt::dialects::machine::{Address, Base, MachineOp, Register, RegisterClass};
use ropt::passes::codegen::abi::{Placement, Signature};
use ropt::passes::codegen::frame::{Frame, Move};
use ropt::passes::codegen::legalize::Entry;
use ropt::passes::codegen::{Registers, Syntax, Target, Toolchain};
use ropt::passes::layout::DataLayout;
use ropt::prelude::*;

use crate::instructions as arm;

fn main() -> std::process::ExitCode {
    ropt::Tool::new().target(&Arm).main()
}

struct Arm;

static DIALECT: DialectDef = DialectDef {
    ops: &[arm::OPS, neon::OPS],
    enums: &[arm::Operation::DEF, arm::Access::DEF, arm::Condition::DEF],
    ..DialectDef::named("arm")
};

static SYNTAX: Syntax = Syntax {
    register_prefix: "",
    comment: "@",
    space_prefixes: &[],
    address: |out, address, _| {
        if let Base::Register(base) = address.base {
            *out += &format!("[{}, #{}]", arm::name(base, 0).unwrap_or("?"), address.offset);
        }
    },
    function_alignment: 2,
    loop_alignment: 0,
};

impl Target for Arm {
    fn names(&self) -> &'static [&'static str] {
        &["arm", "armv7"]
    }

    fn cpus(&self) -> &'static [&'static str] {
        &["armv7-a", "armv7-a+neon"]
    }

    fn toolchain(&self) -> Toolchain {
        Toolchain::debian("arm", "arm-linux-gnueabihf", "armhf")
    }

    fn dialect(&self) -> &'static DialectDef {
        &DIALECT
    }

    fn layout(&self) -> DataLayout {
        DataLayout { pointer_bits: 32, special_spaces: &[] }
    }

    fn register_class(&self, cx: &Context, cpu: usize, ty: Type) -> Option<RegisterClass> {
        match ty {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 => Some(arm::GPR),
            _ => (cpu == neon::CPU && neon::holds(cx, ty)).then_some(neon::QUAD),
        }
    }

    fn legality(&self, _cpu: usize) -> Vec<Entry> {
        select::legality().into_iter().chain(neon::legality()).collect()
    }

    fn selection(&self) -> &'static [&'static [Pattern]] {
        static ALL: &[&[Pattern]] = &[neon::RULES, select::RULES];
        ALL
    }

    fn materialization(&self) -> &'static [&'static [Pattern]] {
        std::slice::from_ref(&select::CONSTANTS)
    }

    fn place(&self, _: &Context, signature: &Signature) -> Placement {
        abi::place(signature)
    }

    fn entry(&self) -> &'static OpDef {
        arm::Entry::DEF
    }

    fn exit(&self) -> &'static OpDef {
        arm::Return::DEF
    }

    fn call(&self, cx: &Context, callee: Callee) -> NewOp {
        match callee {
            Callee::Symbol(name) => arm::Call::describe(cx, name),
            Callee::Value(address) => arm::CallPointer::describe(cx, address),
        }
    }

    fn jump(&self) -> &'static OpDef {
        arm::Jump::DEF
    }

    fn negate_branch(&self, ir: &mut Ir, branch: MachineOp) -> bool {
        branch.flip_keyword(ir, arm::Condition::DEF)
    }

    fn registers(&self) -> &'static Registers {
        &abi::REGISTERS
    }

    fn stack_alignment(&self) -> i64 {
        8
    }

    fn copy(&self, ir: &mut Ir, _cpu: usize, copy: Move) {
        if copy.class() == neon::QUAD {
            neon::copy(ir, copy)
        } else {
            frame::copy(ir, copy)
        };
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

    fn preamble(&self, cpu: usize) -> &'static str {
        if cpu == neon::CPU { ".syntax unified; .arm; .fpu neon" } else { ".syntax unified; .arm" }
    }

    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }
}
