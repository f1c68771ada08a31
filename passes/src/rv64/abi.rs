//! The LP64D calling convention.

use ropt_dialects::machine::Register;
use ropt_dialects::rv64::*;
use ropt_ir::Type;

use crate::codegen::Registers;
use crate::codegen::abi::{InOrder, Placement, Results, Signature, align_up};

#[rustfmt::skip]
pub(super) static REGISTERS: Registers = Registers {
    volatile: &[
        x(10), x(11), x(12), x(13), x(14), x(15), x(16), x(17), x(5), x(6), x(7), x(28), x(29), x(30),
        f(10), f(11), f(12), f(13), f(14), f(15), f(16), f(17),
        f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(28), f(29), f(30), f(31),
    ],
    preserved: &[
        S0, x(9), x(18), x(19), x(20), x(21), x(22), x(23), x(24), x(25), x(26), x(27),
        f(8), f(9), f(18), f(19), f(20), f(21), f(22), f(23), f(24), f(25), f(26), f(27),
    ],
    frame_pointer: S0,
};

const INTEGERS: &[Register] = &[x(10), x(11), x(12), x(13), x(14), x(15), x(16), x(17)];
const FLOATS: &[Register] = &[f(10), f(11), f(12), f(13), f(14), f(15), f(16), f(17)];

pub(super) fn place(signature: &Signature) -> Placement {
    let all = || InOrder { integers: INTEGERS, floats: FLOATS, stack_bytes: 0 };
    let mut next = all();
    let results = if signature.results.len() <= 2 {
        let mut next = all();
        Results::Registers(signature.results.iter().filter_map(|&ty| next.register(ty)).collect())
    } else {
        next.integers = &INTEGERS[1..];
        Results::Memory { address: INTEGERS[0], returned_in: None }
    };
    let place = |(position, &ty): (usize, &Type)| {
        // A pair may be split between the last register and the stack. All on the stack, it is aligned.
        if next.integers.is_empty() && signature.pairs.binary_search(&position).is_ok() {
            next.stack_bytes = align_up(next.stack_bytes, 16);
        }
        let is_variable = signature.fixed.is_some_and(|fixed| position >= fixed);
        next.place(if is_variable || next.floats.is_empty() { Type::I64 } else { ty }, 8)
    };
    Placement {
        arguments: signature.arguments.iter().enumerate().map(place).collect(),
        stack_bytes: next.stack_bytes,
        results,
        implicit: None,
        extended: Type::I64,
        always_signed: Some(Type::I32),
    }
}
