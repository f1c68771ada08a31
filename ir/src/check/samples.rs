//! The values that a rule is tried on.

use fastrand::Rng;

use crate::interpret::{Datum, Int, Round, encode_float};
use crate::{Context, Type};

/// Where floats change their behaviour: ties, the ends of integer types, and the ends of precision.
const FLOAT_EDGES: &[f64] = &[
    0.0,
    0.0,
    0.0,
    1.0,
    1.0,
    0.5,
    1.5,
    2.0,
    2.5,
    127.0,
    128.0,
    255.0,
    256.0,
    32768.0,
    65536.0,
    8388608.0,
    16777216.0,
    2147483648.0,
    4294967296.0,
    4503599627370496.0,
    9007199254740992.0,
    9223372036854775808.0,
    18446744073709551616.0,
    f64::INFINITY,
    f64::INFINITY,
    f64::NAN,
    f64::NAN,
];

/// Every value of a narrow integer type, and poison.
pub(super) fn all(ty: Type) -> Option<Vec<Datum>> {
    let width = ty.int_width().filter(|&width| width <= 8)?;
    Some((0..1 << width).map(Datum::Bits).chain([Datum::POISON]).collect())
}

/// An edge or a random value of a type. Each lane is poison one time in `poison_one_in`.
pub(super) fn any(
    cx: &Context,
    rng: &mut Rng,
    ty: Type,
    index_bits: u32,
    poison_one_in: u32,
) -> Datum {
    let mut lane = || match rng.u32(..poison_one_in) {
        0 => Datum::POISON,
        _ => scalar(rng, ty.lane(cx), index_bits),
    };
    match ty.element_count(cx) {
        Some(count) => Datum::vector((0..count).map(|_| lane())),
        None => lane(),
    }
}

fn scalar(rng: &mut Rng, ty: Type, index_bits: u32) -> Datum {
    let width = ty.bit_width().unwrap_or(index_bits);
    let random = (0..width.div_ceil(64)).fold(Int::from(0), |high, _| (high << 64) | rng.u64(..));
    let nudge = [0, 0, 0, -1, 1][rng.usize(..5)];
    if ty.is_float() {
        let magnitude = match rng.u8(..8) {
            0 => return Datum::int(random, width),
            1 => rng.f64() * 10.0,
            2 => f64::from(rng.u8(..)) / 2.0,
            _ => FLOAT_EDGES[rng.usize(..FLOAT_EDGES.len())],
        };
        let value = if rng.bool() { magnitude } else { -magnitude };
        let bits = encode_float(ty, value, Round::NearestTiesToEven).unwrap_or(0);
        return Datum::int(Int::from(bits) + nudge, width);
    }
    let power = |exponent: u32| Int::from(1) << exponent;
    let value = match rng.u8(..10) {
        0 | 1 => Int::from(rng.i32(-1..=1)),
        2 => Int::from(rng.i32(-12..=12)),
        3 => Int::from(rng.u32(0..=width)),
        4 | 5 => power(width - 1) + nudge,
        6 => (power(rng.u32(..width)) + nudge) * [1, 1, -1][rng.usize(..3)],
        // Two ones far apart make a tie when the integer is rounded to a float.
        7 => (power(width - 1 - rng.u32(..2).min(width - 1)) | power(rng.u32(..width))) + nudge,
        8 => random.wrap_signed(width) >> rng.u32(..width),
        _ => random,
    };
    Datum::int(value, width)
}
