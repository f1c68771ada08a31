//! The System V calling convention.

use ropt_dialects::machine::Register;
use ropt_dialects::x64::*;
use ropt_ir::{Context, Type};
use smallvec::SmallVec;

use super::operands::bytes_of;
use crate::codegen::Registers;
use crate::codegen::abi::{InOrder, Placement, Results, Signature};

#[rustfmt::skip]
pub(super) static REGISTERS: Registers = Registers {
    volatile: &[
        RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11,
        xmm(0), xmm(1), xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7),
        xmm(8), xmm(9), xmm(10), xmm(11), xmm(12), xmm(13), xmm(14), xmm(15),
        // `k0` stands for no mask.
        mask(1), mask(2), mask(3), mask(4), mask(5), mask(6), mask(7),
    ],
    preserved: &[RBP, RBX, R12, R13, R14, R15],
    frame_pointer: RBP,
};

const INTEGERS: &[Register] = &[RDI, RSI, RDX, RCX, R8, R9];
const FLOATS: &[Register] = &[xmm(0), xmm(1), xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7)];

pub(super) fn place(cx: &Context, signature: &Signature) -> Placement {
    let mut next = InOrder { integers: INTEGERS, floats: FLOATS, stack_bytes: 0 };
    let results = if signature.results.len() <= 2 {
        let mut next = InOrder { integers: &[RAX, RDX], floats: FLOATS, stack_bytes: 0 };
        Results::Registers(signature.results.iter().filter_map(|&ty| next.register(ty)).collect())
    } else {
        next.integers = &INTEGERS[1..];
        Results::Memory { address: RDI, returned_in: Some(RAX) }
    };
    let mut arguments = SmallVec::new();
    while let Some(&ty) = signature.arguments.get(arguments.len()) {
        match signature.pairs.binary_search(&arguments.len()) {
            Ok(_) => arguments.extend(next.place_pair(ty, 8)),
            Err(_) => arguments.push(next.place(ty, bytes_of(cx, ty).max(8))),
        }
    }
    // A function of a variable number of arguments is told how many float registers to save.
    let implicit = signature.fixed.map(|_| (RAX, (FLOATS.len() - next.floats.len()) as i64));
    Placement {
        arguments,
        stack_bytes: next.stack_bytes,
        results,
        implicit,
        extended: Type::I32,
        always_signed: None,
    }
}
