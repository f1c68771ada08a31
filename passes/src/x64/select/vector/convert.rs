//! Conversions of vectors: extensions, packs, and between integers and floats.

use ropt_dialects::arith::{FPToSI, FPToUI, SIToFP, UIToFP};
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::x64::LaneSize::{Byte, Dword, Qword, Word};
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::*;
use ropt_dialects::{simd, vector};
use ropt_ir::prelude::*;

use super::build::*;
use super::integer::significant_bits;
use super::lanes::bytes_from;
use super::memory::loaded_at;
use super::shuffle::join_blocks;
use crate::x64::has_v4;
use crate::x64::operands::span;

const SIGNED: [Operation; 6] = [Pmovsxbw, Pmovsxbd, Pmovsxbq, Pmovsxwd, Pmovsxwq, Pmovsxdq];
const UNSIGNED: [Operation; 6] = [Pmovzxbw, Pmovzxbd, Pmovzxbq, Pmovzxwd, Pmovzxwq, Pmovzxdq];

rules! {
    pub(in crate::x64::select) static RULES;

    vector::BitCast(a) => Reinterpret(a);

    for (Op, OPS) in [(simd::ExtendS, SIGNED), (simd::ExtendU, UNSIGNED)] {
        wide @ Op(a: lanes(from), first): lanes(to) => extend({ OPS[pair(from, to)] }, wide, a, { first * from.bytes() });
    }
    for (Op, Widen) in [(simd::ExtendF, Cvtps2pd), (simd::ExtendSIToFP, Cvtdq2pd)] {
        wide @ Op(a, first) => extend(Widen, wide, a, { first * 4 });
    }
    wide @ simd::ExtendHalf(a, first) => extend(Cvtph2ps, wide, a, { first * 2 });
    simd::NarrowHalf(a): vector(v) => UnaryImm(Cvtps2ph, v, span(a), 0, a);
    simd::NarrowF(a): vector(v) => Unary(Cvtpd2ps, v, span(a), a);
    simd::NarrowFPToSI(a): vector(v) => Unary(Cvttpd2dq, v, span(a), a);
    simd::Pack(a: lanes(l), b, fits = fits) => Reinterpret(join_blocks(pack(l, fits, a, b)));

    for (Op, CHOICES) in [(SIToFP, [Cvtdq2ps, Cvtqq2pd]), (UIToFP, [Cvtudq2ps, Cvtuqq2pd]), (FPToSI, [Cvttps2dq, Cvttpd2qq]), (FPToUI, [Cvttps2udq, Cvttpd2uqq])] {
        Op(a): lanes(l) => Unary({ l.pick(CHOICES) }, span(a), span(a), a);
    }
    SIToFP(a): lanes(LaneSize::Qword) if !has_v4(env) => Reinterpret(to_doubles({ i64::MIN }, a));
    UIToFP(a): lanes(LaneSize::Qword) if !has_v4(env) => Reinterpret(to_doubles(0, a));
    // Each half is exact as a float, so only the sum is rounded.
    UIToFP(a): lanes(LaneSize::Dword) if !has_v4(env) => Binary(Addps, span(a), high, unary(Cvtdq2ps, keep(Dword, a, 0xffff)))
        where high = binary(Mulps, unary(Cvtdq2ps, shift(Psrld, a, 16)), splat(Dword, a, { 65536_f32.to_bits().into() }));
    // What is too large for a signed conversion comes out as the sign bit alone.
    FPToUI(a): lanes(LaneSize::Dword) if !has_v4(env) => Binary(Por, span(a), small, binary(Pand, large, shift(Psrad, small, 31)))
        where small = unary(Cvttps2dq, a),
            large = unary(Cvttps2dq, binary(Subps, a, splat(Dword, a, { 2_f32.powi(31).to_bits().into() })));
}

/// The position of two lane sizes in the lists of extensions.
fn pair(from: LaneSize, to: LaneSize) -> usize {
    match (from, to) {
        (Byte, Word) => 0,
        (Byte, Dword) => 1,
        (Byte, _) => 2,
        (Word, Dword) => 3,
        (Word, _) => 4,
        _ => 5,
    }
}

/// Converts the lanes from a byte on to a value like `wide`, straight from memory if they were loaded.
fn extend(ir: &mut Ir, op: Operation, wide: Value, narrow: Value, offset: i64) -> Value {
    let (cx, span) = (ir.cx(), span(ir, wide));
    let bytes = op.bytes_read(span).unwrap_or(span.bytes());
    let new = match loaded_at(ir, narrow, offset, bytes) {
        Some(address) => UnaryLoad::describe(cx, op, span, Span::holding(bytes), address),
        None => Unary::describe(cx, op, span, Span::holding(bytes), bytes_from(ir, narrow, offset)),
    };
    make(ir, ir.ty(wide), new)
}

/// In each block of 16 bytes, the halved lanes of `a` and then of `b`. The packs saturate, so lanes that
/// may not fit are cut first.
fn pack(ir: &mut Ir, lane: LaneSize, fits: bool, a: Value, b: Value) -> Value {
    let half = lane.width() / 2;
    if lane == Qword {
        return binary_imm(ir, Shufps, 0b10_00_10_00, a, b);
    }
    if fits || [a, b].iter().all(|&it| significant_bits(ir, lane, it).0 <= half) {
        return binary(ir, if lane == Word { Packsswb } else { Packssdw }, a, b);
    }
    let [a, b] = [a, b].map(|it| match significant_bits(ir, lane, it).1 <= half {
        true => it,
        false => keep(ir, lane, it, (1 << half) - 1),
    });
    binary(ir, if lane == Word { Packuswb } else { Packusdw }, a, b)
}

/// Makes the halves of each lane the mantissas of 2^84 and 2^52, and takes those away again. `bias` is
/// the sign bit if the lanes are signed, which flipping it makes them no longer.
fn to_doubles(ir: &mut Ir, bias: i64, a: Value) -> Value {
    let (high_unit, low_unit) = (2_f64.powi(84), 2_f64.powi(52));
    let bits = |number: f64| number.to_bits() as i64;
    let (high, low) = (shift(ir, Psrlq, a, 32), keep(ir, Qword, a, 0xffff_ffff));
    let with = |ir: &mut Ir, op, value, constant| {
        let constant = splat(ir, Qword, a, constant);
        binary(ir, op, value, constant)
    };
    let high = with(ir, Pxor, high, bits(high_unit) | (bias as u64 >> 32) as i64);
    let high = with(ir, Subpd, high, bits(high_unit + low_unit - bias as f64));
    let low = with(ir, Por, low, bits(low_unit));
    binary(ir, Addpd, high, low)
}
