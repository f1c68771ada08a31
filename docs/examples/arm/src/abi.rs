//! The AAPCS calling convention.

use ropt::dialects::machine::Register;
use ropt::passes::codegen::Registers;
use ropt::passes::codegen::abi::{InOrder, Placement, Results, Signature, align_up};
use ropt::prelude::*;

use crate::instructions::{FP, r};
use crate::neon::q;

pub static REGISTERS: Registers = Registers {
    volatile: &[r(0), r(1), r(2), r(3), q(0), q(1), q(2), q(3), q(8), q(9), q(10), q(11)],
    preserved: &[r(4), r(5), r(6), r(7), r(8), r(9), r(10)],
    frame_pointer: FP,
};

const INTEGERS: &[Register] = &[r(0), r(1), r(2), r(3)];
const VECTORS: &[Register] = &[q(0), q(1), q(2), q(3)];

pub fn place(signature: &Signature) -> Placement {
    let all = || InOrder { integers: INTEGERS, floats: VECTORS, stack_bytes: 0 };
    let (mut next, mut next_result) = (all(), all());
    let results = match signature.results {
        few @ ([] | [_] | [_, _]) => {
            Results::Registers(few.iter().filter_map(|&ty| next_result.register(ty)).collect())
        }
        _ => {
            next.integers = &INTEGERS[1..];
            Results::Memory { address: r(0), returned_in: None }
        }
    };
    let place = |(position, &ty): (usize, &Type)| {
        // The two words of an `i64` start at an even register, or at a multiple of 8 bytes.
        if signature.pairs.contains(&position) {
            next.integers = &next.integers[next.integers.len() % 2..];
            next.stack_bytes = align_up(next.stack_bytes, 8);
        }
        next.place(ty, if ty.is_scalar() { 4 } else { 16 })
    };
    Placement {
        arguments: signature.arguments.iter().enumerate().map(place).collect(),
        stack_bytes: next.stack_bytes,
        results,
        implicit: None,
        extended: Type::I32,
        always_signed: None,
    }
}
