//! Floating-point arithmetic, on single floats and on vectors, and what only single floats have.

use ropt_dialects::arith::FloatPredicate::{Oeq, Ogt, Olt, Ugt, Une, Uno};
use ropt_dialects::arith::{
    AddF, Bitcast, CmpF, DivF, ExtF, FPToSI, FastMath, MaxNumF, MaximumF, MinNumF, MinimumF, MulF,
    NegF, SIToFP, Select, SubF, TruncF,
};
use ropt_dialects::cf::CondBr;
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::math::{self, AbsF, Ceil, CopySign, Floor, Fma, RoundEven, Trunc};
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::Size::{Long, Quad};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use super::vector::build::*;
use super::vector::masks::{blend, float_mask};
use crate::codegen::isel::{fusable, may_contract};
use crate::x64::has_v3;
use crate::x64::operands::*;

const ADD: [Operation; 4] = [Addss, Addsd, Addps, Addpd];
pub(super) const MAX: [Operation; 4] = [Maxss, Maxsd, Maxps, Maxpd];
pub(super) const MIN: [Operation; 4] = [Minss, Minsd, Minps, Minpd];

rules! {
    pub(super) static RULES;

    for (Op, CHOICES) in [
        (AddF, ADD),
        (SubF, [Subss, Subsd, Subps, Subpd]),
        (MulF, [Mulss, Mulsd, Mulps, Mulpd]),
        (DivF, [Divss, Divsd, Divps, Divpd]),
    ] {
        Op(a, b): floats(t) => Binary({ t.pick(CHOICES) }, span(a), a, b);
    }
    Fma(a, b, c): floats(t) => Fused(Fusion::Add, 231, t, span(a), c, a, b);
    for (Op, LEFT, RIGHT, KIND) in [
        (AddF, fusable(a, b), c, Fusion::Add),
        (SubF, fusable(a, b), c, Fusion::Sub),
        (SubF, c, fusable(a, b), Fusion::NegatedAdd),
    ] {
        Op(LEFT, RIGHT, fastmath = may_contract()): floats(t) if has_v3(env) => Fused(KIND, 231, t, span(a), c, a, b);
    }
    math::Sqrt(a): float(p) => Sqrt(p, a);
    math::Sqrt(a): packed(l) => unary({ l.pick([Sqrtps, Sqrtpd]) }, a);

    NegF(a): floats(t) => binary(Xorps, a, signs(t, a));
    AbsF(a): floats(t) => binary(Andps, a, magnitudes(t, a));
    CopySign(a, b): floats(t) => binary(Orps, binary(Andps, a, magnitudes(t, a)), binary(Andps, b, signs(t, a)));

    // The low two bits are the direction, and 8 keeps the inexact flag clear.
    for (Op, MODE) in [(RoundEven, 8), (Floor, 9), (Ceil, 10), (Trunc, 11)] {
        Op(a): float(p) => Round(p, MODE, a);
        Op(a): packed(l) => unary_imm({ l.pick([Roundps, Roundpd]) }, MODE, a);
    }

    // `max` and `min` give their second operand for a NaN, and for two zeros.
    for (Op, OpOfNumbers, PICK, Merge) in [(MaximumF, MaxNumF, MAX, Andps), (MinimumF, MinNumF, MIN, Orps)] {
        Op(a, c @ nonzero()): floats(t) => binary({ t.pick(PICK) }, c, a);
        OpOfNumbers(a, c @ nonzero()): floats(t) => binary({ t.pick(PICK) }, a, c);
        for Either in [Op, OpOfNumbers] {
            Either(a, b, fastmath = is_loose()): floats(t) => binary({ t.pick(PICK) }, a, b);
        }
        Op(a, b): floats(t) => blend({ t.lane() }, float_mask(t, Uno, a, b), binary({ t.pick(ADD) }, a, b), both_ways({ t.pick(PICK) }, Merge, a, b));
        OpOfNumbers(a, b): floats(t) => both_ways({ t.pick(PICK) }, Merge, unless_nan(t, a, b), unless_nan(t, b, a));
    }
    MaximumF(a, c @ zero()): floats(t) => binary(Andps, a, float_mask(t, Ugt, a, c));
    MaxNumF(a, c @ zero()): floats(t) => binary({ t.pick(MAX) }, a, c);

    for Op in [ExtF, TruncF] {
        Op(a: float(from)): float(to) => ConvertFloat(from, to, a);
    }
    SIToFP(a: register(w)): float(p) => IntToFloat(w, p, a);
    FPToSI(a: float(p)): register(w) => FloatToInt(p, w, a);
    Bitcast(a: i32): f32 => BitsToSingle(a);
    Bitcast(a: i64): f64 => BitsToDouble(a);
    Bitcast(a: f32): i32 => SingleToBits(a);
    Bitcast(a: f64): i64 => DoubleToBits(a);

    for (test, first, second) in [(float_condition, a, b), (swapped_float_condition, b, a)] {
        CmpF(test(c), a: float(p), b) => FloatSet(p, c, first, second);
        Select(CmpF(test(c), a: float(p), b), yes, no): register(v) => FloatCmpSelect(p, c, first, second, v, yes, no);
        CondBr(CmpF(test(c), a: float(p), b), yes, _, no, _) => FloatJump(p, c, first, second, yes, no);
    }
    for TEST in [Oeq, Une] {
        CmpF(TEST, a: floats(t), b) => SingleToBits(float_mask(t, TEST, a, b));
    }
    for (TEST, PICK) in [(Ogt, MAX), (Olt, MIN)] {
        Select(CmpF(TEST, a, b), a, b): floats(t) => binary({ t.pick(PICK) }, a, b);
    }
    Select(CmpF(test, a: floats(t), b), yes, no): floats(t) if ir.ty(yes).is_scalar()
        => blend({ t.lane() }, float_mask(t, test, a, b), yes, no);
    Select(bit, yes, no): f32 => Blend(Blendvps, Span::Xmm, BitsToSingle(ShlImm(Long, bit, 31): i32), yes, no);
    Select(bit, yes, no): f64 => Blend(Blendvpd, Span::Xmm, BitsToDouble(ShlImm(Quad, Reinterpret(bit): i64, 63): i64), yes, no);
}

/// A vector of floats, with the size of a lane.
pub(super) fn packed(ir: &Ir, ty: Type) -> Option<LaneSize> {
    floats(ir, ty).filter(|_| !ty.is_scalar()).map(Floats::lane)
}

/// Whether neither NaNs nor the signs of zeros matter.
fn is_loose(_: &Ir, flags: FastMath) -> bool {
    flags.contains(FastMath::NNAN | FastMath::NSZ)
}

/// A constant that is the same in each lane, and neither a zero nor a NaN.
fn nonzero(ir: &Ir, value: Value) -> bool {
    let cx = ir.cx();
    let lane =
        ir.constant(value).and_then(|it| it.as_dense(cx).map_or(Some(it), |it| it.splat(cx)));
    lane.and_then(|it| it.as_float_bits(cx)).is_some_and(|bits| match ir.ty(value).lane(cx) {
        Type::F32 => f32::from_bits(bits as u32).abs() > 0.0,
        _ => f64::from_bits(bits as u64).abs() > 0.0,
    })
}

fn signs(ir: &mut Ir, floats: Floats, like: Value) -> Value {
    splat(ir, floats.lane(), like, -1 << (floats.lane().width() - 1))
}

fn magnitudes(ir: &mut Ir, floats: Floats, like: Value) -> Value {
    splat(ir, floats.lane(), like, !(-1 << (floats.lane().width() - 1)))
}

/// Picking both ways round and merging the bits orders the two zeros.
fn both_ways(ir: &mut Ir, pick: Operation, merge: Operation, a: Value, b: Value) -> Value {
    let [first, second] = [(a, b), (b, a)].map(|(a, b)| binary(ir, pick, a, b));
    binary(ir, merge, first, second)
}

fn unless_nan(ir: &mut Ir, floats: Floats, value: Value, other: Value) -> Value {
    let is_nan = float_mask(ir, floats, Uno, value, value);
    blend(ir, floats.lane(), is_nan, other, value)
}
