//! The sums that one `lea` computes.

use ropt_dialects::arith::{AddI, MulI, ShLI, SubI};
use ropt_dialects::machine::{Address, Base};
use ropt_ir::prelude::*;

use super::operands::{full_load, immediate};
use crate::codegen::queries::absorbable;

/// A value, and the constant that an op multiplies it by.
fn product(ir: &Ir, op: Op) -> Option<(Value, i64)> {
    let (&[a, b], def) = (ir.operands(op), ir.def(op)) else { return None };
    match ir.constant_int(b) {
        Some(count @ 1..=3) if def == ShLI::DEF => Some((a, 1 << count)),
        Some(factor) if def == MulI::DEF => Some((a, factor)),
        _ => None,
    }
}

/// A value, and the constant that an op adds to it.
fn displaced(ir: &Ir, op: Op) -> Option<(Value, i64)> {
    match *ir.operands(op) {
        [a, b] if ir.is::<AddI>(op) => {
            immediate(ir, b).map(|n| (a, n)).or_else(|| Some((b, immediate(ir, a)?)))
        }
        [a, b] if ir.is::<SubI>(op) => Some((a, -immediate(ir, b)?)),
        _ => None,
    }
}

fn two_terms(ir: &Ir, op: Op) -> Option<Address> {
    let with =
        |base, index| Some(Address { index: Some(index), ..Address::new(Base::Register(base), 0) });
    if let Some((a, factor @ (2 | 3 | 5 | 9))) = product(ir, op) {
        return with(a, (a, factor - 1));
    }
    let sum = ir.cast::<AddI>(op).filter(|_| displaced(ir, op).is_none())?;
    let (a, b) = (sum.lhs(ir), sum.rhs(ir));
    let scaled =
        |value| product(ir, absorbable(ir, value)?).filter(|(_, scale)| matches!(scale, 2 | 4 | 8));
    match (scaled(a), scaled(b)) {
        (_, Some(index)) => with(a, index),
        (Some(index), _) => with(b, index),
        // `add` does a load as well.
        _ if full_load(ir, a).or(full_load(ir, b)).is_some() => None,
        _ => with(a, (b, 1)),
    }
}

/// A sum or a product as `base + index * scale + offset`. `lea` leaves its operands alone, so the allocator
/// needs no copy, and it becomes an `add` again if the registers turn out that way.
pub(super) fn sum(ir: &Ir, value: Value) -> Option<Address> {
    let op = ir.producer(value)?;
    let Some((rest, offset)) = displaced(ir, op) else { return two_terms(ir, op) };
    let terms = absorbable(ir, rest).and_then(|op| two_terms(ir, op));
    i32::try_from(offset).ok()?;
    Some(Address { offset, ..terms.unwrap_or(Address::new(Base::Register(rest), 0)) })
}
