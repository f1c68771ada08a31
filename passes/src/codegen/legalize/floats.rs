//! Floating-point ops in terms of simpler ones.

use ropt_dialects::arith::FloatPredicate::*;
use ropt_dialects::arith::IntPredicate::Slt;
use ropt_dialects::arith::{self, *};
use ropt_dialects::math::*;
use ropt_ir::FloatFormat;
use ropt_ir::prelude::*;

use super::formula::formula;
use super::types::SCALE;

/// Whether an op has a form that is expanded whatever the table says of its type.
#[inline]
pub(super) fn is_special_case(ir: &Ir, op: Op) -> bool {
    let rounding = ir.cast::<TruncF>(op).and_then(|it| it.roundingmode(ir));
    rounding.is_some_and(|mode| mode != Rounding::ToNearestEven)
        || ir.cast::<CmpF>(op).is_some_and(|it| matches!(it.predicate(ir), False | True))
}

rules! {
    pub(super) static EXPAND;

    CmpF(False, _, _) => 0;
    CmpF(True, _, _) => -1;
    NegF(a): T => Bitcast(XOrI(bits(a), sign_bit(T)));
    AbsF(a): T => Bitcast(AndI(bits(a), all_but_sign(T)));
    CopySign(a, b): T => Bitcast(OrI(AndI(bits(a), all_but_sign(T)), AndI(bits(b), sign_bit(T))));

    // Floats that compare equal differ only if they are the two zeros. Adding passes a NaN on.
    for (Pick, BEATS, Merge) in [(MaximumF, Ogt, AndI), (MinimumF, Olt, OrI)] {
        Pick(a, b) => Select(CmpF(Uno, a, b), AddF(a, b), Select(CmpF(Oeq, a, b), tie, Select(CmpF(BEATS, a, b), a, b)))
            where tie = Bitcast(Merge(bits(a), bits(b)));
    }
    for (PickNumber, Pick) in [(MaxNumF, MaximumF), (MinNumF, MinimumF)] {
        PickNumber(a, b) => Pick(Select(CmpF(Uno, a, a), b, a), Select(CmpF(Uno, b, b), a, b));
    }
    ClampF(a, low, high) => MaximumF(MinimumF(a, high), low);
    Rsqrt(a): single_or_double(T) => DivF(number(T, { 1.0 }), Sqrt(a));
    SinCos(a) => (Sin(a), Cos(a));

    IsNaN(a) => CmpF(Uno, a, a);
    IsInf(a: single_or_double(T)) => CmpF(Oeq, AbsF(a), number(T, { f64::INFINITY }));
    IsFinite(a: usual(T)) => CmpF(Olt, AbsF(a), number(T, { f64::INFINITY }));
    IsNormal(a: usual(T)) => AndI(IsFinite(a), CmpF(Oge, AbsF(a), least_normal(T)));

    // Halving keeps the lowest bit, so that the one rounding still sees it.
    UIToFP(a: i64): single_or_double(T) => Select(CmpI(Slt, a, 0: i64), AddF(half, half), SIToFP(a))
        where half = SIToFP(OrI(ShRUI(a, 1: i64), AndI(a, 1: i64)));
    FPToUI(a: single_or_double(T)): i64 => Select(CmpF(Olt, a, top), FPToSI(a), XOrI(FPToSI(SubF(a, top)), { i64::MIN }))
        where top = number(T, { 2_f64.powi(63) });
    TruncF => fn round_as_asked;
    ScalingExtF => fn scale;
    ScalingTruncF => fn scale;
}

fn single_or_double(ir: &Ir, ty: Type) -> Option<Type> {
    [Type::F32, Type::F64].contains(&ty.lane(ir.cx())).then_some(ty)
}

fn usual(ir: &Ir, ty: Type) -> Option<Type> {
    let lane = ty.lane(ir.cx());
    (lane.is_float() && matches!(lane.bit_width(), Some(16 | 32 | 64))).then_some(ty)
}

/// The constant of a float type that is nearest to a value.
pub(super) fn number(ir: &mut Ir, ty: Type, value: f64) -> Value {
    with_bits(ir, ty, |format| format.round(value))
}

fn least_normal(ir: &mut Ir, ty: Type) -> Value {
    with_bits(ir, ty, |format| 1 << (format.precision() - 1))
}

fn with_bits(ir: &mut Ir, ty: Type, bits: impl FnOnce(FloatFormat) -> u128) -> Value {
    let lane = ty.lane(ir.cx());
    arith::splat(ir, ty, Attr::float_bits(ir.cx(), lane, lane.as_float().map_or(0, bits)))
}

/// In `f64` the scaling is exact, or as near as any narrower result needs.
fn scale(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (ty, mode) =
        (ir.ty(ir.result(op)), ir.cast::<ScalingTruncF>(op).map(|it| it.roundingmode(ir)));
    usual(ir, ty).filter(|ty| ty.is_scalar()).ok_or("it gives no scalar")?;
    let mut result = formula(ir, [ir.operand(op, 0), ir.operand(op, 1)], |[x, scale]| {
        let exponent = match scale.ty {
            SCALE => scale,
            _ => {
                let single = scale
                    .cast(if scale.bits() > 32 { TruncF::build } else { ExtF::build }, Type::F32);
                (single.to_bits() >> 23).resize(Type::I8, false).cast(Bitcast::build, SCALE)
            }
        };
        let [x, power] = [x, exponent].map(|it| it.cast(ExtF::build, Type::F64));
        x.binary(if mode.is_some() { DivF::build } else { MulF::build }, power)
    });
    if ty != Type::F64 {
        let rounding = TruncF::create(ir, ty, result);
        rounding.set_roundingmode(ir, mode.flatten());
        result = rounding.result(ir);
    }
    ir.replace(op, &[result]);
    Ok(())
}

fn width(ir: &Ir, float: Type) -> u32 {
    float.lane(ir.cx()).bit_width().unwrap_or(1)
}

fn integer_type(ir: &Ir, float: Type) -> Type {
    float.with_element(ir.cx(), Type::int(width(ir, float)))
}

fn bits(ir: &mut Ir, value: Value) -> Value {
    Bitcast::build(ir, integer_type(ir, ir.ty(value)), value)
}

fn sign_bit(ir: &mut Ir, float: Type) -> Value {
    arith::integer(ir, integer_type(ir, float), -1 << (width(ir, float) - 1))
}

fn all_but_sign(ir: &mut Ir, float: Type) -> Value {
    arith::integer(ir, integer_type(ir, float), !(-1 << (width(ir, float) - 1)))
}

/// Rounds to the nearest float, and steps to its neighbour if the mode wants that one.
fn round_as_asked(ir: &mut Ir, _: &mut Env, op: TruncF) -> Outcome {
    let (exact, narrow) = (op.input(ir), ir.ty(op.result(ir)));
    let (wide, mode) =
        (ir.ty(exact), op.roundingmode(ir).filter(|&mode| mode != Rounding::ToNearestEven));
    let mode = mode.ok_or("it rounds to the nearest")?;
    let nearest = TruncF::build(ir, narrow, exact);
    let back = ExtF::build(ir, wide, nearest);
    let [size, back_size] = [exact, back].map(|value| AbsF::build(ir, value));
    let is_too_large = CmpF::build(ir, Ogt, back_size, size);
    let [down, up] = [-1, 1].map(|step| arith::integer(ir, integer_type(ir, narrow), step));
    let (own_bits, step) = (bits(ir, nearest), Select::build(ir, is_too_large, down, up));
    let other_bits = AddI::build(ir, own_bits, step);
    let other = Bitcast::build(ir, narrow, other_bits);
    let wants_other = match mode {
        Rounding::Downward => CmpF::build(ir, Ogt, back, exact),
        Rounding::Upward => CmpF::build(ir, Olt, back, exact),
        Rounding::TowardZero => is_too_large,
        Rounding::ToNearestAway | Rounding::ToNearestEven => {
            let far = ExtF::build(ir, wide, other);
            let (to_nearest, to_other) =
                (SubF::build(ir, exact, back), SubF::build(ir, far, exact));
            let (is_tie, is_small) =
                (CmpF::build(ir, Oeq, to_nearest, to_other), CmpF::build(ir, Olt, back_size, size));
            AndI::build(ir, is_tie, is_small)
        }
    };
    let result = Select::build(ir, wants_other, other, nearest);
    ir.replace(op.op(), &[result]);
    Ok(())
}
