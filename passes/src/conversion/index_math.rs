//! Arithmetic on indices that makes no op for what is known at compile time.

use ropt_dialects::index_list::MixedIndex::{self, Dynamic, Static};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

/// A value of type `index`, as a number if it is a constant.
#[inline]
pub fn known(ir: &Ir, index: impl Into<MixedIndex>) -> MixedIndex {
    let index = index.into();
    index.constant(ir).map_or(index, Static)
}

/// `a + b`.
pub fn add(ir: &mut Ir, a: impl Into<MixedIndex>, b: impl Into<MixedIndex>) -> MixedIndex {
    match (known(ir, a), known(ir, b)) {
        (Static(a), Static(b)) => Static(a.wrapping_add(b)),
        (Static(0), other) | (other, Static(0)) => other,
        (Dynamic(value), other) | (other, Dynamic(value)) => {
            let other = other.value(ir);
            Dynamic(arith::AddI::build(ir, value, other))
        }
    }
}

/// `a * b`.
pub fn mul(ir: &mut Ir, a: impl Into<MixedIndex>, b: impl Into<MixedIndex>) -> MixedIndex {
    match (known(ir, a), known(ir, b)) {
        (Static(a), Static(b)) => Static(a.wrapping_mul(b)),
        (Static(0), _) | (_, Static(0)) => Static(0),
        (Static(1), other) | (other, Static(1)) => other,
        (Dynamic(value), other) | (other, Dynamic(value)) => {
            let other = other.value(ir);
            Dynamic(arith::MulI::build(ir, value, other))
        }
    }
}

/// `factor` times all of `numbers`.
pub fn product(ir: &mut Ir, factor: i64, numbers: &[MixedIndex]) -> MixedIndex {
    let (mut fixed, mut rest) = (factor, Static(1));
    for &number in numbers {
        match known(ir, number) {
            Static(number) => fixed = fixed.wrapping_mul(number),
            number => rest = mul(ir, rest, number),
        }
    }
    mul(ir, rest, fixed)
}

/// The greater of `number` and 0.
pub fn at_least_zero(ir: &mut Ir, number: MixedIndex) -> MixedIndex {
    match known(ir, number) {
        Static(number) => Static(number.max(0)),
        Dynamic(value) => {
            let zero = Static(0).value(ir);
            Dynamic(arith::MaxSI::build(ir, value, zero))
        }
    }
}

/// `if value == number { then } else { otherwise }`.
pub fn if_equal(
    ir: &mut Ir,
    value: MixedIndex,
    number: i64,
    then: MixedIndex,
    otherwise: MixedIndex,
) -> MixedIndex {
    match known(ir, value) {
        Static(own) if own == number => then,
        Dynamic(value) if then != otherwise => {
            let [number, then, otherwise] =
                [Static(number), then, otherwise].map(|it| it.value(ir));
            let is_equal = arith::CmpI::build(ir, arith::IntPredicate::Eq, value, number);
            Dynamic(arith::Select::build(ir, is_equal, then, otherwise))
        }
        _ => otherwise,
    }
}

/// The address `bytes` after `base`.
pub fn advance(ir: &mut Ir, base: Value, bytes: impl Into<MixedIndex>) -> Value {
    match known(ir, bytes) {
        Static(0) => base,
        bytes => {
            let bytes = bytes.value(ir);
            mem::Offset::build(ir, base, bytes)
        }
    }
}

/// The address `count` items of `size` bytes after `base`.
pub fn advance_by(
    ir: &mut Ir,
    base: Value,
    count: impl Into<MixedIndex>,
    size: impl Into<MixedIndex>,
) -> Value {
    let bytes = mul(ir, count, size);
    advance(ir, base, bytes)
}
