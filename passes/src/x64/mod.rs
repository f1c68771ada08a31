//! The x86-64 target, with the System V ABI.

mod abi;
mod asm;
mod conditions;
mod copies;
mod frame;
mod legality;
mod materialize;
mod operands;
mod order;
mod overwriting;
mod peephole;
mod refine;
mod select;
mod sums;
mod syntax;
mod upper_bits;
mod upper_halves;
mod vector_legality;

use ropt_dialects::machine::{Address, MachineOp, Register, RegisterClass};
use ropt_dialects::x64::{self, Condition};
use ropt_ir::prelude::*;

use crate::codegen::abi::{Placement, Signature};
use crate::codegen::asm::InlineAssembly;
use crate::codegen::frame::{Frame, Move};
use crate::codegen::isel::UpperBits;
use crate::codegen::legalize::Entry;
use crate::codegen::{Machine, Registers, Syntax, Target, Toolchain};
use crate::layout::DataLayout;
use crate::optimize::{Costs, Indexing};

/// The target.
pub struct X64;

/// The position of `x86-64-v3` among the CPUs. It adds AVX2, FMA, F16C, LZCNT, BMI1 and BMI2.
const V3: usize = 1;
/// The position of `x86-64-v4`. It adds AVX-512 F, BW, CD, DQ and VL.
const V4: usize = 2;

fn has_v3(env: &Env) -> bool {
    Machine::of(env).cpu >= V3
}

fn has_v4(env: &Env) -> bool {
    Machine::of(env).cpu >= V4
}

impl Target for X64 {
    fn names(&self) -> &'static [&'static str] {
        &["x86_64", "x86-64", "amd64"]
    }

    fn cpus(&self) -> &'static [&'static str] {
        &["x86-64-v2", "x86-64-v3", "x86-64-v4"]
    }

    #[cfg(target_arch = "x86_64")]
    fn native_cpu(&self) -> usize {
        macro_rules! has {
            ($($feature:tt)*) => { $(std::is_x86_feature_detected!($feature))&&* };
        }
        let v3 = has!("avx2" "bmi1" "bmi2" "f16c" "fma" "lzcnt" "movbe");
        usize::from(v3)
            + usize::from(v3 && has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl"))
    }

    fn toolchain(&self) -> Toolchain {
        Toolchain::debian("x86_64", "x86_64-linux-gnu", "amd64")
    }

    fn dialect(&self) -> &'static DialectDef {
        &x64::DIALECT
    }

    fn layout(&self) -> DataLayout {
        DataLayout { pointer_bits: 64, special_spaces: &[syntax::GS, syntax::FS] }
    }

    fn register_class(&self, cx: &Context, cpu: usize, ty: Type) -> Option<RegisterClass> {
        match ty {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 => Some(x64::GPR),
            Type::F32 | Type::F64 => Some(x64::XMM),
            _ => operands::vector_register(cx, cpu, ty),
        }
    }

    fn legality(&self, cpu: usize) -> Vec<Entry> {
        legality::table(cpu)
    }

    fn costs(&self, cpu: usize) -> Costs {
        Costs {
            vector_bytes: if cpu >= V3 { 32 } else { 16 },
            integer_registers: 15,
            masked_load: (cpu >= V3).then_some(2),
            // `vmaskmov` to memory is microcode on AMD's cores.
            masked_store: (cpu >= V3).then_some(if cpu > V3 { 1 } else { 12 }),
            indexing: Indexing::Scaled,
            ..Costs::SCALAR
        }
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

    fn refine(&self, ir: &mut Ir, machine: &Machine, body: Region) -> Result {
        if machine.optimize {
            order::improve(ir, body);
            overwriting::choose_operands(ir, body);
        }
        refine::run(ir, machine, body)
    }

    fn upper_bits(&self) -> &'static [(&'static [&'static OpDef], UpperBits)] {
        upper_bits::TABLE
    }

    fn peephole(&self, ir: &mut Ir, body: Region) -> Result {
        upper_halves::drop_needless(ir, body);
        peephole::run(ir, body)
    }

    fn place(&self, cx: &Context, signature: &Signature) -> Placement {
        abi::place(cx, signature)
    }

    fn entry(&self) -> &'static OpDef {
        x64::Entry::DEF
    }

    fn exit(&self) -> &'static OpDef {
        x64::Return::DEF
    }

    fn call(&self, cx: &Context, callee: Callee) -> NewOp {
        match callee {
            Callee::Symbol(name) => x64::Call::describe(cx, name),
            Callee::Value(address) => x64::CallPointer::describe(cx, address),
        }
    }

    fn tail_call(&self, call: &OpDef) -> Option<&'static OpDef> {
        let pairs = [
            (x64::Call::DEF, x64::TailCall::DEF),
            (x64::CallPointer::DEF, x64::TailCallPointer::DEF),
        ];
        pairs.into_iter().find(|pair| pair.0 == call).map(|pair| pair.1)
    }

    fn jump(&self) -> &'static OpDef {
        x64::Jump::DEF
    }

    fn jump_table(&self) -> Option<&'static OpDef> {
        Some(x64::TableJump::DEF)
    }

    fn negate_branch(&self, ir: &mut Ir, branch: MachineOp) -> bool {
        branch.flip_keyword(ir, Condition::DEF)
    }

    fn registers(&self) -> &'static Registers {
        &abi::REGISTERS
    }

    fn copy(&self, ir: &mut Ir, cpu: usize, copy: Move) {
        copies::make(ir, cpu, copy);
    }

    fn prologue(&self, ir: &mut Ir, frame: &Frame) {
        frame::prologue(ir, frame);
    }

    fn epilogue(&self, ir: &mut Ir, frame: &Frame) {
        frame::epilogue(ir, frame);
    }

    fn frame_address(
        &self,
        _: &mut Ir,
        frame: &Frame,
        place: Address<Register>,
    ) -> Address<Register> {
        frame::address(frame, place)
    }

    fn inline_assembly(&self) -> &'static InlineAssembly {
        &asm::INLINE_ASSEMBLY
    }

    fn syntax(&self) -> &'static Syntax {
        &syntax::SYNTAX
    }
}
