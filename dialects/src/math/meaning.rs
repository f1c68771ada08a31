//! What the ops of `math` compute.

use std::cmp::Ordering;

use ropt_ir::interpret::{Datum, Int, Lane, LaneResult, Precision, Stop, decode_float};

use crate::arith::meaning::{extreme, fast_math, float, is_negative, lane_meanings, with_sign};

/// Functions for which Rust's standard library calls the host's C library.
macro_rules! from_host {
    ($($name:ident $function:ident,)*) => {
        lane_meanings! { $($name = |lane| library(lane, f32::$function, f64::$function);)* }
    };
}

from_host! {
    ACOS acos, ASIN asin, ATAN atan, COS cos, COSH cosh, EXP exp, EXP2 exp2, EXP_M1 exp_m1, LOG ln,
    LOG10 log10, LOG1P ln_1p, LOG2 log2, SIN sin, SINH sinh, TAN tan, TANH tanh,
}

lane_meanings! {
    // The `libm` crate gives a number for a large negative operand.
    ACOSH = |lane| estimate(lane, libm::acosh(Some(lane.real(0)?).filter(|&it| it >= 1.0).unwrap_or(f64::NAN)));
    ASINH = |lane| estimate(lane, libm::asinh(lane.real(0)?));
    ATANH = |lane| estimate(lane, libm::atanh(lane.real(0)?));
    CBRT = |lane| estimate(lane, libm::cbrt(lane.real(0)?));
    ERF = |lane| estimate(lane, libm::erf(lane.real(0)?));
    ERFC = |lane| estimate(lane, libm::erfc(lane.real(0)?));
    FPOW_I = float_power;
    SIN_COS = |lane| [SIN, COS][lane.result_index()].0(lane);
    RSQRT = |lane| library(lane, |x| 1.0 / x.sqrt(), |x| 1.0 / x.sqrt());
    ATAN2 = |lane| lane.real(1).and_then(|x| library(lane, |y| y.atan2(x as f32), |y| y.atan2(x)));
    POW_F = |lane| lane.real(1).and_then(|y| library(lane, |x| x.powf(y as f32), |x| x.powf(y)));

    SQRT = |lane| float(lane, lane.real(0)?.sqrt());
    CEIL = |lane| float(lane, lane.real(0)?.ceil());
    FLOOR = |lane| float(lane, lane.real(0)?.floor());
    ROUND = |lane| float(lane, lane.real(0)?.round());
    ROUND_EVEN = |lane| float(lane, lane.real(0)?.round_ties_even());
    TRUNC = |lane| float(lane, lane.real(0)?.trunc());
    ABS_F = |lane| with_sign(lane, false);
    COPY_SIGN = |lane| with_sign(lane, is_negative(lane, 1)?);
    FMA = fused_multiply_add;
    CLAMP_F = |lane| {
        let at_most_max = extreme(lane.real(0)?, lane.real(2)?, Ordering::Less);
        float(lane, extreme(at_most_max, lane.real(1)?, Ordering::Greater))
    };

    IS_FINITE = |lane| fast_math(lane, Datum::bool(lane.real(0)?.is_finite()));
    IS_INF = |lane| fast_math(lane, Datum::bool(lane.real(0)?.is_infinite()));
    IS_NAN = |lane| fast_math(lane, Datum::bool(lane.real(0)?.is_nan()));
    IS_NORMAL = is_normal;

    ABS_I = |lane| lane.int(lane.signed(0)?.abs());
    COUNT_LEADING_ZEROS = |lane| lane.int(lane.width(0) - lane.unsigned(0)?.significant_bits());
    COUNT_TRAILING_ZEROS = |lane| lane.int(lane.unsigned(0)?.trailing_zeros().unwrap_or(lane.width(0)));
    CT_POP = |lane| lane.int(lane.unsigned(0)?.count_ones());
    IPOW_I = integer_power;
}

/// Types below `f32` are computed in it, as compiled code does.
fn library(lane: &Lane, single: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> LaneResult {
    let value = lane.real(0)?;
    float(lane, if lane.width(0) > 32 { double(value) } else { single(value as f32).into() })
}

/// For the functions that safe Rust cannot reach in the host's C library. Every library agrees at the
/// special points, where the operand and the result are both whole or infinite.
fn estimate(lane: &Lane, value: f64) -> LaneResult {
    if !(lane.real(0)?.abs() <= 1.0 && lane.real(0)?.fract() == 0.0 && value.trunc() == value) {
        lane.loosen(Precision::Estimate);
    }
    float(lane, value)
}

fn float_power(lane: &Lane) -> LaneResult {
    let (base, power) = (lane.real(0)?, lane.signed(1)?);
    let exponent = power.clone().clamp(i64::MIN.into(), i64::MAX.into()).low_bits() as i64;
    let sign = if power & 1 == 0 { 1.0 } else { base };
    lane.loosen(Precision::Estimate);
    float(lane, base.abs().powf(exponent as f64).copysign(sign))
}

/// Below `f64` the product is exact. Rounding the sum to odd makes the final rounding the only one.
fn fused_multiply_add(lane: &Lane) -> LaneResult {
    let (a, b, c) = (lane.real(0)?, lane.real(1)?, lane.real(2)?);
    if lane.width(0) > 32 {
        return float(lane, a.mul_add(b, c));
    }
    let (product, sum) = (a * b, a * b + c);
    let error = (product - (sum - (sum - product))) + (c - (sum - product));
    let odd = match error.partial_cmp(&0.0) {
        Some(Ordering::Greater) if sum.to_bits() & 1 == 0 => sum.next_up(),
        Some(Ordering::Less) if sum.to_bits() & 1 == 0 => sum.next_down(),
        _ => sum,
    };
    float(lane, odd)
}

/// Moving a lone bit up doubles the value until it is two places above that of the least normal number.
fn is_normal(lane: &Lane) -> LaneResult {
    let at = |bit: u32| decode_float(lane.ty(0), 1 << bit).unwrap_or(f64::NAN);
    let value = lane.real(0)?;
    let first_wider =
        (1..lane.width(0)).find(|&bit| at(bit) != 2.0 * at(bit - 1)).ok_or(Stop::Unsupported)?;
    fast_math(lane, Datum::bool(value.is_finite() && value.abs() >= at(first_wider - 2)))
}

fn integer_power(lane: &Lane) -> LaneResult {
    let (mut base, mut power) = (lane.signed(0)?, lane.signed(1)?);
    if power < 0 && base == 0 {
        return Err(Stop::Undefined("raises zero to a negative power"));
    } else if power < 0 && base.clone().abs() != 1 {
        return lane.int(0);
    }
    let mut result = Int::from(1);
    power = power.abs();
    while power != 0 {
        if &power & 1 == 1 {
            result = (result * &base).wrap_signed(lane.width(0));
        }
        base = (&base * &base).wrap_signed(lane.width(0));
        power = power >> 1;
    }
    lane.int(result)
}
