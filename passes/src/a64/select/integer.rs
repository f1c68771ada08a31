//! Integer arithmetic and extensions.

use ropt_dialects::a64::Shift::{Arithmetic, Left, Logical};
use ropt_dialects::a64::Size::{Full, Word};
use ropt_dialects::a64::*;
use ropt_dialects::arith::{
    AddI, AndI, DivSI, DivUI, ExtSI, ExtUI, MulI, MulSIExtended, MulUIExtended,
};
use ropt_dialects::arith::{OrI, RemSI, RemUI, ShLI, ShRSI, ShRUI, SubI, XOrI};
use ropt_dialects::math::{AbsI, CountLeadingZeros, CountTrailingZeros, CtPop};
use ropt_dialects::mem::Offset;
use ropt_ir::prelude::*;

use crate::a64::operands::*;

rules! {
    pub(super) static RULES;

    for (Op, OnImmediate, OnExtended, OnShifted, OnProduct, OnRegister) in [
        (AddI, AddImm, AddExtended, AddShifted, MulAdd, Add),
        (Offset, AddImm, AddExtended, AddShifted, MulAdd, Add),
        (SubI, SubImm, SubExtended, SubShifted, MulSub, Sub),
    ] {
        Op(a, addend(n)): register(w) => OnImmediate(w, a, n);
        Op(a, extended(b, e, from, n)): register(w) => OnExtended(w, a, b, e, from, n);
        Op(a, shifted(b, s, n)): register(w) => OnShifted(w, a, b, s, n);
        Op(a, product(b, c)): register(w) => OnProduct(w, b, c, a);
        Op(a, b): register(w) => OnRegister(w, a, b);
    }
    SubI(0, a): register(w) => Neg(w, a);
    AbsI(a): register(w) => Abs(w, a);

    for (Op, OnImmediate, OnShifted, OnInverted, OnRegister) in [
        (AndI, AndImm, AndShifted, AndNot, And),
        (OrI, OrImm, OrShifted, OrNot, Or),
        (XOrI, XorImm, XorShifted, XorNot, Xor),
    ] {
        Op(a, bitmask(n)): register(w) => OnImmediate(w, a, n);
        Op(a, shifted(b, s, n)): register(w) => OnShifted(w, a, b, s, n);
        Op(a, XOrI(b, -1)): register(w) => OnInverted(w, a, b);
        Op(a, b): register(w) => OnRegister(w, a, b);
    }
    XOrI(a, -1): i1 => XorImm(Word, a, 1);
    XOrI(a, -1): register(w) => Not(w, a);
    AndI(shifted(a, Logical, at), low_ones(bits)): register(w) if at + bits <= w as i64 => ExtractZero(w, a, at, bits);
    OrI(shifted(high, Left, up), shifted(low, Logical, down)): register(w) if up + down == w as i64
        => ShiftPair(w, high, low, down);

    for (Op, SHIFT) in [(ShLI, Left), (ShRUI, Logical), (ShRSI, Arithmetic)] {
        Op(a, shift_count(n)): register(w) => ShiftImm(w, SHIFT, a, n);
        Op(a, count): register(w) => ShiftBy(w, SHIFT, a, count);
    }

    MulI(a, power_of_two(n)): register(w) => ShiftImm(w, Left, a, n);
    MulI(a, above_power_of_two(n)): register(w) => AddShifted(w, a, a, Left, n);
    MulI(ExtSI(a: i32), ExtSI(b: i32)) => MulLongSigned(a, b);
    MulI(ExtUI(a: i32), ExtUI(b: i32)) => MulLongUnsigned(a, b);
    MulI(a, b): register(w) => Mul(w, a, b);
    MulSIExtended(a, b): i64 => (Mul(Full, a, b), MulHighSigned(a, b));
    MulUIExtended(a, b): i64 => (Mul(Full, a, b), MulHighUnsigned(a, b));
    for (Quotient, Remainder, Divide) in [(DivSI, RemSI, DivSigned), (DivUI, RemUI, DivUnsigned)] {
        Quotient(a, b): register(w) => Divide(w, a, b);
        Remainder(a, b): register(w) => MulSub(w, Divide(w, a, b), b, a);
    }

    CtPop(a): register(w) => CountOnes(w, a);
    CountLeadingZeros(a): register(w) => LeadingZeros(w, a);
    CountTrailingZeros(a): register(w) => LeadingZeros(w, ReverseBits(w, a));

    ExtUI(a: i1): register(_) => AndImm(Word, a, 1);
    ExtSI(a: i1): register(w) => ExtractSign(w, a, 0, 1);
    ExtUI(a: narrow(from)) => ExtendZero(from, a);
    ExtUI(a: i32) => Move(Word, a);
    ExtSI(a: part(from)): register(w) => ExtendSign(from, w, a);
}

/// A constant whose set bits are all the lowest ones, with their number.
fn low_ones(ir: &Ir, value: Value) -> Option<i64> {
    let mask = ir.constant_int(value).filter(|&mask| mask > 0)?;
    (mask.count_ones() == mask.trailing_ones()).then(|| mask.count_ones().into())
}

/// A constant that is one more than a power of two, with the exponent.
fn above_power_of_two(ir: &Ir, value: Value) -> Option<i64> {
    let power = ir.constant_int(value).filter(|&it| it > 2)? - 1;
    (power.count_ones() == 1).then(|| power.ilog2().into())
}
