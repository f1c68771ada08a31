//! Ops on `f16` and `bf16`, which are held as their bits and computed in `f32`.
//!
//! `f32` has over twice their precision, so rounding its sum, product, quotient or root a second time
//! gives what one rounding would. Anything wider is first rounded to odd, which has the same effect.

use ropt_dialects::arith::FloatPredicate::{Ogt, Olt, One, Uno};
use ropt_dialects::arith::IntPredicate::{Uge, Ugt, Ult};
use ropt_dialects::arith::*;
use ropt_dialects::math::{AbsF, CopySign, Fma, IsNormal};
use ropt_ir::prelude::*;

use super::conversions::to_float;
use crate::codegen::legalize::formula::{Num, formula};
use crate::codegen::legalize::library::outline;
use crate::codegen::legalize::types::{SCALE, is_half};
use crate::codegen::legalize::{custom_rule, expand, floats};

const BY_BITS: &str = "is done on its bits";

pub(super) fn legalize(ir: &mut Ir, env: &mut Env, op: Op, half: Type) -> Outcome<&'static str> {
    let def = ir.def(op);
    let is = |defs: &[&OpDef]| defs.contains(&def);
    if half == SCALE && !is(&[ExtF::DEF]) {
        return Err(ir
            .error(
                op,
                "cannot be compiled for f8E8M0FNU, which is only stored, widened and scaled by",
            )
            .into());
    } else if is(&[NegF::DEF, AbsF::DEF, CopySign::DEF, IsNormal::DEF])
        || floats::is_special_case(ir, op)
    {
        return expand(ir, env, op).map(|()| BY_BITS);
    } else if !ir.has(op, Traits::ELEMENTWISE) {
        return Err("no rule does it in f32".into());
    }
    let (input, ty) = (ir.operand(op, 0), ir.ty(ir.result(op)));
    let from = ir.ty(input);
    let result = if is(&[ExtF::DEF, TruncF::DEF]) && [from, ty].contains(&Type::F32) {
        return convert(ir, env, op, half);
    } else if is(&[ExtF::DEF]) {
        // A scale widens to a half too.
        let onward: Cast = if is_half(ty) { TruncF::build } else { ExtF::build };
        formula(ir, [input], |[x]| x.cast(ExtF::build, Type::F32).cast(onward, ty))
    } else if is(&[TruncF::DEF]) {
        formula(ir, [input], |[x]| single_rounded_to_odd(x).cast(TruncF::build, ty))
    } else if is(&[Fma::DEF]) {
        formula(ir, [0, 1, 2].map(|at| ir.operand(op, at)), |all| {
            fused(all).cast(TruncF::build, ty)
        })
    } else if ty == Type::BF16 && is(&[SIToFP::DEF, UIToFP::DEF]) && from.int_width() > Some(24) {
        // An integer that `f32` must round is infinite as an `f16`, but not as a `bf16`.
        formula(ir, [input], |[x]| {
            to_float(x, def == SIToFP::DEF, Type::F32, 24).cast(TruncF::build, ty)
        })
    } else {
        in_single(ir, op, half);
        return Ok("is done in f32");
    };
    ir.replace(op, &[result]);
    Ok("is done in a wider float")
}

/// Makes a cast.
type Cast = fn(&mut Ir, Type, Value) -> Value;

pub(in crate::codegen::legalize) fn in_single(ir: &mut Ir, op: Op, half: Type) {
    in_other_type(ir, op, [half, Type::F32], [ExtF::build, TruncF::build]);
}

/// Does an op with another type in place of a half, in scalars and in lanes, by casts to that and back.
pub(in crate::codegen::legalize) fn in_other_type(
    ir: &mut Ir,
    op: Op,
    [half, other]: [Type; 2],
    [there, back]: [Cast; 2],
) {
    let (cx, mut new) = (ir.cx(), ir.describe(op));
    let changed = |ty: Type| match ty {
        _ if ty == half => other,
        _ if ty.lane(cx) == half => ty.with_element(cx, other),
        _ => ty,
    };
    let cast = |ir: &mut Ir, cast: Cast, ty, value| match ir.ty(value) == ty {
        true => value,
        false => cast(ir, ty, value),
    };
    for operand in &mut new.operands {
        *operand = cast(ir, there, changed(ir.ty(*operand)), *operand);
    }
    let types = new.result_types.clone();
    new.result_types.iter_mut().for_each(|ty| *ty = changed(*ty));
    let made = ir.create(&new);
    let results: Values =
        (0..types.len()).map(|at| cast(ir, back, types[at], ir.results(made)[at])).collect();
    ir.replace(op, &results);
}

/// Converts from or to `f32`.
fn convert(ir: &mut Ir, env: &mut Env, op: Op, half: Type) -> Outcome<&'static str> {
    let (input, widens) = (ir.operand(op, 0), ir.is::<ExtF>(op));
    let held = env.converted(ir, input)[0];
    let is_constant = widens && ir.constant(held).is_some();
    if !is_constant && custom_rule(ir, env, op, half)? {
        return Ok("is rewritten by a rule of the target");
    } else if !is_constant && half == Type::F16 && outline(ir, env, op) {
        return Ok("becomes a call of a support routine");
    }
    let result = formula(ir, [held], |[x]| match (widens, half) {
        (false, Type::F16) => narrow_f16(x).resize(Type::I16, false),
        (false, _) => narrow_bf16(x).resize(Type::I16, false),
        (true, _) => {
            let bits = x.resize(Type::I32, false);
            match (half.as_float().zip(bits.constant), half) {
                (Some((format, bits)), _) => {
                    x.make(|ir| floats::number(ir, Type::F32, format.to_f64(bits as u128)))
                }
                (_, Type::F16) => widen_f16(bits),
                (_, Type::BF16) => single(bits << 16),
                _ => widen_scale(bits),
            }
        }
    });
    env.replace_converted(ir, op, &[result]);
    Ok(BY_BITS)
}

fn single(bits: Num) -> Num {
    bits.cast(Bitcast::build, Type::F32)
}

/// How much greater the exponent's bias is in `f32` than in `f16`, at its place in an `f32`.
const REBIAS: i64 = (127 - 15) << 23;
/// The bits of an infinite `f32`.
const INFINITE: i64 = 0xff << 23;

fn widen_f16(bits: Num) -> Num {
    let size = bits & 0x7fff;
    let steps = size.cast(SIToFP::build, Type::F32);
    let subnormal = (steps * steps.real(2_f64.powi(-24))).to_bits();
    let other = size.is(Uge, 0x7c00).pick((size << 13) | INFINITE, (size << 13) + REBIAS);
    single(size.is(Ult, 0x400).pick(subnormal, other) | ((bits ^ size) << 16))
}

/// Drops low bits, rounding to the nearest, and a tie to even.
fn round_off(bits: Num, dropped: i64) -> Num {
    (bits + ((1 << (dropped - 1)) - 1) + ((bits >> dropped) & 1)) >> dropped
}

fn narrow_f16(x: Num) -> Num {
    let bits = x.to_bits();
    let size = bits & 0x7fff_ffff;
    // From 0.5 on an `f32` has the steps of a subnormal `f16`, so the addition rounds.
    let subnormal = (single(size) + x.real(0.5)).to_bits() - i64::from(0.5_f32.to_bits());
    let normal = round_off(size - REBIAS, 13).binary(MinUI::build, size.with(0x7c00));
    let number = size.is(Ult, REBIAS + (1 << 23)).pick(subnormal, normal);
    size.is(Ugt, INFINITE).pick(((size >> 13) & 0x3ff) | 0x7e00, number) | ((bits ^ size) >> 16)
}

fn narrow_bf16(x: Num) -> Num {
    let bits = x.to_bits();
    x.compares(Uno, x).pick((bits >> 16) | 0x40, round_off(bits, 16))
}

/// The least scale is subnormal in `f32`, and the greatest is NaN. Both have the fraction's top bit.
fn widen_scale(exponent: Num) -> Num {
    single((exponent << 23) | (exponent - 1).is(Uge, 254).pick(exponent.with(1 << 22), 0))
}

/// Of the two floats around a value that `nearest` misses, the one whose last bit is set.
fn odd_neighbour<'a>(nearest: Num<'a>, misses: Num<'a>, is_too_large: Num<'a>) -> Num<'a> {
    let bits = nearest.to_bits();
    let odd = (bits - is_too_large.resize(bits.ty, false)) | misses.resize(bits.ty, false);
    odd.cast(Bitcast::build, nearest.ty)
}

fn single_rounded_to_odd(x: Num) -> Num {
    let nearest = x.cast(TruncF::build, Type::F32);
    let back = nearest.cast(ExtF::build, x.ty);
    let is_too_large = back.unary(AbsF::build).compares(Ogt, x.unary(AbsF::build));
    odd_neighbour(nearest, back.compares(One, x), is_too_large)
}

/// In `f64` the product is exact, and so is the error of the sum.
fn fused(operands: [Num; 3]) -> Num {
    let [a, b, c] = operands.map(|it| it.cast(ExtF::build, Type::F64));
    let product = a * b;
    let sum = product + c;
    let from_c = sum - product;
    let (error, zero) = ((product - (sum - from_c)) + (c - from_c), sum.with(0));
    odd_neighbour(sum, error.compares(One, zero), (error * sum).compares(Olt, zero))
}
