//! The AAPCS64 calling convention.

use ropt_dialects::a64::*;
use ropt_dialects::machine::Register;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::codegen::Registers;
use crate::codegen::abi::{InOrder, Placement, Results, Signature};

/// It leaves out `x16`, the scratch register, and `x18`, which a platform may claim.
#[rustfmt::skip]
pub(super) static REGISTERS: Registers = Registers {
    volatile: &[
        x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7),
        x(8), x(9), x(10), x(11), x(12), x(13), x(14), x(15), x(17),
        v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7),
        v(16), v(17), v(18), v(19), v(20), v(21), v(22), v(23),
        v(24), v(25), v(26), v(27), v(28), v(29), v(30), v(31),
    ],
    preserved: &[
        x(19), x(20), x(21), x(22), x(23), x(24), x(25), x(26), x(27), x(28), FP,
        v(8), v(9), v(10), v(11), v(12), v(13), v(14), v(15),
    ],
    frame_pointer: FP,
};

const INTEGERS: &[Register] = &[x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7)];
const FLOATS: &[Register] = &[v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7)];

/// Several results go as a C struct does whose fields have a word each: up to four floats or vectors of
/// one kind in float registers, any other two words in `x0` and `x1`, and the rest in memory.
fn place_results(results: &[Type]) -> Results {
    let first = results.first().filter(|ty| ty.int_width().is_none());
    let is_alike =
        |ty: &Type| first.is_some_and(|it| it == ty || !(it.is_scalar() || ty.is_scalar()));
    let registers = match results.len() {
        ..=4 if results.iter().all(is_alike) => FLOATS,
        ..=2 if results.iter().all(|ty| ty.is_scalar()) => INTEGERS,
        _ => return Results::Memory { address: x(8), returned_in: None },
    };
    Results::Registers(SmallVec::from_slice(&registers[..results.len()]))
}

pub(super) fn place(signature: &Signature) -> Placement {
    let mut next = InOrder { integers: INTEGERS, floats: FLOATS, stack_bytes: 0 };
    let mut arguments = SmallVec::new();
    while let Some(&ty) = signature.arguments.get(arguments.len()) {
        if signature.pairs.binary_search(&arguments.len()).is_ok() {
            // It starts at an even register, and the one that is passed over stays unused.
            next.integers = &next.integers[next.integers.len() % 2..];
            arguments.extend(next.place_pair(ty, 8));
        } else {
            arguments.push(next.place(ty, if ty.is_scalar() { 8 } else { 16 }));
        }
    }
    let (stack_bytes, results) = (next.stack_bytes, place_results(signature.results));
    Placement {
        arguments,
        stack_bytes,
        results,
        implicit: None,
        extended: Type::I32,
        always_signed: None,
    }
}
