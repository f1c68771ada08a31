//! Integer ops in terms of simpler ones.

use ropt_dialects::arith::IntPredicate::*;
use ropt_dialects::arith::{self, *};
use ropt_dialects::math::{AbsI, CountLeadingZeros, CountTrailingZeros, CtPop};
use ropt_ir::prelude::*;

use super::formula::formula;

rules! {
    pub(super) static EXPAND;

    for (Pick, TEST) in [(MinSI, Slt), (MaxSI, Sgt), (MinUI, Ult), (MaxUI, Ugt)] {
        Pick(a, b) => Select(CmpI(TEST, a, b), a, b);
    }
    AbsI(a) => Select(CmpI(Slt, a, 0: { ir.ty(a) }), SubI(0, a), a);
    AddUIExtended(a, b) => (sum, CmpI(Ult, sum, a)) where sum = AddI(a, b);

    // A quotient that was rounded the wrong way is one off, in a direction that the signs tell.
    CeilDivUI(a, b) => Select(CmpI(Ne, MulI(q, b), a), AddI(q, 1), q) where q = DivUI(a, b);
    CeilDivSI(a, b): T => Select(AndI(CmpI(Ne, MulI(q, b), a), CmpI(Sge, XOrI(a, b), 0: T)), AddI(q, 1), q)
        where q = DivSI(a, b);
    FloorDivSI(a, b): T => Select(AndI(CmpI(Ne, MulI(q, b), a), CmpI(Slt, XOrI(a, b), 0: T)), SubI(q, 1), q)
        where q = DivSI(a, b);

    CountTrailingZeros(a) => CtPop(AndI(XOrI(a, -1), SubI(a, 1)));
    CountLeadingZeros(a) => CtPop(XOrI(fill_below_highest_bit(a), -1));
    CtPop(a): T if matches!(T.lane(ir.cx()).int_width(), Some(8 | 16 | 32 | 64)) => count_bits(a);

    // A negative factor reads as too large by 2^width, which adds the other factor to the high half.
    MulSIExtended(a, b): T if halves(T) => (MulI(a, b), SubI(high_half(a, b), AddI(if_negative(a, b), if_negative(b, a))));
    MulUIExtended(a, b): T if halves(T) => (MulI(a, b), high_half(a, b));
}

/// Whether a type is a scalar integer that has two halves.
fn halves(ty: Type) -> bool {
    ty.int_width().is_some_and(|bits| bits % 2 == 0 && (2..=64).contains(&bits))
}

fn if_negative(ir: &mut Ir, tested: Value, value: Value) -> Value {
    formula(ir, [tested, value], |[tested, value]| tested.sign() & value)
}

/// The high half of an unsigned product, from the products of the factors' halves.
fn high_half(ir: &mut Ir, a: Value, b: Value) -> Value {
    formula(ir, [a, b], |[a, b]| {
        let half = a.bits() / 2;
        let low = (1 << half) - 1;
        let ([a_low, a_high], [b_low, b_high]) = ([a & low, a >> half], [b & low, b >> half]);
        let first = a_high * b_low + ((a_low * b_low) >> half);
        let second = a_low * b_high + (first & low);
        a_high * b_high + (first >> half) + (second >> half)
    })
}

fn width(ir: &Ir, value: Value) -> i64 {
    ir.ty(value).lane(ir.cx()).int_width().unwrap_or(64).into()
}

fn shift_right(ir: &mut Ir, value: Value, count: i64) -> Value {
    let count = arith::integer(ir, ir.ty(value), count);
    ShRUI::build(ir, value, count)
}

fn fill_below_highest_bit(ir: &mut Ir, mut value: Value) -> Value {
    let width = width(ir, value);
    for count in (0..).map(|step| 1 << step).take_while(|&count| count < width) {
        let shifted = shift_right(ir, value, count);
        value = OrI::build(ir, value, shifted);
    }
    value
}

/// Adds neighbouring fields of 1, 2 and 4 bits, and then sums the bytes by a multiplication.
fn count_bits(ir: &mut Ir, mut value: Value) -> Value {
    let every_byte = |ir: &mut Ir, value, byte: i64| {
        arith::integer(ir, ir.ty(value), byte * 0x0101_0101_0101_0101)
    };
    for (count, low_halves) in [(1, 0x55), (2, 0x33), (4, 0x0f)] {
        let mask = every_byte(ir, value, low_halves);
        let [low, high] =
            [value, shift_right(ir, value, count)].map(|half| AndI::build(ir, half, mask));
        value = AddI::build(ir, low, high);
    }
    let ones = every_byte(ir, value, 1);
    let sums = MulI::build(ir, value, ones);
    shift_right(ir, sums, width(ir, value) - 8)
}
