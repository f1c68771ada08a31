//! Arithmetic on vectors of integers.

use ropt_dialects::arith::{
    AddI, AndI, MaxSI, MaxUI, MinSI, MinUI, MulI, MulSIExtended, MulUIExtended, OrI, ShLI, ShRSI,
    ShRUI, SubI, XOrI,
};
use ropt_dialects::math::{AbsI, CountLeadingZeros, CtPop};
use ropt_dialects::simd;
use ropt_dialects::x64::LaneSize::{Byte, Dword, Qword, Word};
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::terms::int;

use super::build::*;
use super::shuffle::odd_and_even;
use crate::x64::has_v4;
use crate::x64::operands::span;

rules! {
    pub(in crate::x64::select) static RULES;

    for (Op, CHOICES) in [
        (AddI, [Paddb, Paddw, Paddd, Paddq]),
        (SubI, [Psubb, Psubw, Psubd, Psubq]),
        (MinSI, [Pminsb, Pminsw, Pminsd, Pminsq]),
        (MaxSI, [Pmaxsb, Pmaxsw, Pmaxsd, Pmaxsq]),
        (MinUI, [Pminub, Pminuw, Pminud, Pminuq]),
        (MaxUI, [Pmaxub, Pmaxuw, Pmaxud, Pmaxuq]),
        (AndI, [Pand]),
        (OrI, [Por]),
        (XOrI, [Pxor]),
        (ShLI, [Psllvw, Psllvd, Psllvq]),
        (ShRUI, [Psrlvw, Psrlvd, Psrlvq]),
        (ShRSI, [Psravw, Psravd, Psravq]),
    ] {
        Op(a, b): lanes(l) => binary({ l.pick(CHOICES) }, a, b);
    }
    AndI(XOrI(a, -1), b): lanes(_) => binary(Pandn, a, b);
    AbsI(a): lanes(l) => unary({ l.pick([Pabsb, Pabsw, Pabsd, Pabsq]) }, a);
    CountLeadingZeros(a): lanes(l) => unary({ l.pick([Plzcntd, Plzcntq]) }, a);
    CtPop(a): lanes(l) => count_ones(l, a);

    for (Op, CHOICES) in [
        (simd::ShL, [Psllw, Pslld, Psllq]),
        (simd::ShRU, [Psrlw, Psrld, Psrlq]),
        (simd::ShRS, [Psraw, Psrad, Psraq]),
    ] {
        Op(a, int(n)): lanes(l) => shift({ l.pick(CHOICES) }, a, { n & 255 });
        Op(a, n): lanes(l) => ShiftByCount({ l.pick(CHOICES) }, span(a), a, BitsToSingle(n): integers(Dword, Span::Xmm));
    }

    MulI(a, b): lanes(l) => multiply({ has_v4(env) }, l, a, b);
    simd::DotPairs(a, b) => Binary(Pmaddwd, span(a), a, b);
    for (Op, OnWords, OnDwords) in [(MulSIExtended, Pmulhw, Pmuldq), (MulUIExtended, Pmulhuw, Pmuludq)] {
        Op(a: lanes(LaneSize::Word), b) => (binary(Pmullw, a, b), binary(OnWords, a, b));
        Op(a: lanes(LaneSize::Dword), b) => (binary(Pmulld, a, b), high_product(OnDwords, a, b));
    }
}

/// How many bits each lane needs at most as a signed number, and as an unsigned one.
pub(super) fn significant_bits(ir: &Ir, lane: LaneSize, value: Value) -> (i64, i64) {
    let full = lane.width();
    let unsigned = |bits: i64| ((bits + 1).min(full), bits.min(full));
    let of_constant = |n: i64| match n {
        0.. => unsigned(64 - i64::from(n.leading_zeros())),
        _ => (65 - i64::from(n.leading_ones()), full),
    };
    let Some(op) = ir.producer(value) else { return (full, full) };
    let narrow = || lanes(ir, ir.ty(ir.operand(op, 0))).map_or(full, LaneSize::width);
    let second = ir.operands(op).get(1).and_then(|&it| int(ir, it));
    match (ir.def(op), second) {
        _ if let Some(n) = int(ir, value) => of_constant(n),
        (def, _) if def == simd::ExtendS::DEF => (narrow(), full),
        (def, _) if def == simd::ExtendU::DEF => unsigned(narrow()),
        (def, Some(n @ 0..)) if def == AndI::DEF => of_constant(n),
        (def, Some(n @ 0..)) if def == simd::ShRU::DEF => unsigned(full - n),
        (def, Some(n @ 0..)) if def == simd::ShRS::DEF => (full - n, full),
        _ => (full, full),
    }
}

fn multiply(ir: &mut Ir, has_v4: bool, lane: LaneSize, a: Value, b: Value) -> Value {
    let [(a_signed, a_unsigned), (b_signed, b_unsigned)] =
        [a, b].map(|it| significant_bits(ir, lane, it));
    let signed = a_signed.max(b_signed);
    let op = match lane {
        Byte => return multiply_bytes(ir, a, b),
        Word => Pmullw,
        // The high halves add nothing if one of them is zero.
        Dword if signed <= 16 && a_unsigned.min(b_unsigned) < 16 => Pmaddwd,
        Dword => Pmulld,
        Qword if a_unsigned.max(b_unsigned) <= 32 => Pmuludq,
        Qword if signed <= 32 => Pmuldq,
        Qword if has_v4 => Pmullq,
        Qword => {
            let mut product = binary(ir, Pmuludq, a, b);
            for (wide, other, bits) in [(a, b, a_unsigned), (b, a, b_unsigned)] {
                if bits > 32 {
                    let high = shift(ir, Psrlq, wide, 32);
                    let cross = binary(ir, Pmuludq, high, other);
                    let cross = shift(ir, Psllq, cross, 32);
                    product = binary(ir, Paddq, product, cross);
                }
            }
            return product;
        }
    };
    binary(ir, op, a, b)
}

/// The even bytes and the odd ones are multiplied as words.
fn multiply_bytes(ir: &mut Ir, a: Value, b: Value) -> Value {
    let even = binary(ir, Pmullw, a, b);
    let (even, a_odd, b_odd) =
        (keep(ir, Word, even, 0xff), shift(ir, Psrlw, a, 8), keep(ir, Word, b, 0xff00));
    let odd = binary(ir, Pmullw, a_odd, b_odd);
    binary(ir, Por, even, odd)
}

/// The high halves of the products of 32-bit lanes, by an instruction that multiplies the even ones.
fn high_product(ir: &mut Ir, widening: Operation, a: Value, b: Value) -> Value {
    let [a_odd, b_odd] = [a, b].map(|it| shift(ir, Psrlq, it, 32));
    let (even, odd) = (binary(ir, widening, a, b), binary(ir, widening, a_odd, b_odd));
    let even = shift(ir, Psrlq, even, 32);
    odd_and_even(ir, odd, even)
}

/// Looks each half of a byte up in a table, and sums the bytes of a lane.
fn count_ones(ir: &mut Ir, lane: LaneSize, a: Value) -> Value {
    let span = span(ir, a);
    let table = constant(ir, Byte, span, (0..span.bytes()).map(|at| (at % 16).count_ones().into()));
    let [low, high] = [a, shift(ir, Psrlw, a, 4)].map(|half| {
        let half = keep(ir, Byte, half, 15);
        binary(ir, Pshufb, table, half)
    });
    let bytes = binary(ir, Paddb, low, high);
    let steps: &[_] = match lane {
        Byte => &[],
        Word => &[(Pmaddubsw, Byte, 1)],
        Dword => &[(Pmaddubsw, Byte, 1), (Pmaddwd, Word, 1)],
        Qword => &[(Psadbw, Byte, 0)],
    };
    let sum = steps.iter().fold(bytes, |sum, &(op, lane, other)| {
        let other = splat(ir, lane, a, other);
        binary(ir, op, sum, other)
    });
    retype(ir, ir.ty(a), sum)
}
