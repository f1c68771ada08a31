//! How constants are written, and which are interesting.

use fastrand::Rng;
use num_bigint::BigInt;
use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use super::types::{BOOL, Scalar, commas};

fn narrowed<F: Float>(number: f64) -> u128
where
    Double: FloatConvert<F>,
{
    Double::from_bits(number.to_bits().into()).convert(&mut false).value.to_bits()
}

impl Scalar {
    /// The lowest signed integer, or that of `i64` if the type is wider.
    pub fn lowest(self) -> i64 {
        i64::MIN >> 64_u32.saturating_sub(self.width())
    }

    /// How a number is written, once it has wrapped or been rounded to the type.
    pub fn literal(self, number: i64) -> String {
        if self.is_float() {
            self.float_literal(number as f64)
        } else {
            self.wrapped(number.into())
        }
    }

    pub fn power_of_two(self, exponent: u32) -> String {
        self.wrapped(BigInt::from(1) << exponent)
    }

    fn wrapped(self, number: BigInt) -> String {
        let half = BigInt::from(1) << (self.width() - 1);
        match self {
            BOOL => number.bit(0).to_string(),
            _ => (((number + &half) & (&half * 2_u8 - 1_u8)) - half).to_string(),
        }
    }

    pub fn float_literal(self, number: f64) -> String {
        match self {
            Self::F16 => format!("0x{:04X}", narrowed::<Half>(number)),
            Self::BF16 => format!("0x{:04X}", narrowed::<BFloat>(number)),
            Self::F32 => format!("0x{:08X}", (number as f32).to_bits()),
            _ => format!("0x{:016X}", number.to_bits()),
        }
    }

    /// A constant that is small, near a limit, or anything.
    pub fn random_literal(self, rng: &mut Rng) -> String {
        const EDGES: [f64; 10] =
            [0.0, 0.5, 2.5, 1e-7, 1e-40, 5e-324, 65504.0, 3e38, f64::MAX, f64::INFINITY];
        let (width, sign) = (self.width(), if rng.bool() { 1.0 } else { -1.0 });
        if self.is_float() {
            return self.float_literal(match rng.u8(..12) {
                0 => f64::NAN,
                1..=2 => sign * EDGES[rng.usize(..EDGES.len())],
                3..=4 => rng.i32(-2..=10).into(),
                5..=6 => sign * (f64::from(rng.u32(..=width)).exp2() + f64::from(rng.i32(-1..=1))),
                _ => sign * rng.f64() * 300.0,
            });
        }
        let power = |exponent: u32| BigInt::from(1) << exponent;
        self.wrapped(match rng.u8(..8) {
            0..=1 => rng.i64(-2..=10).into(),
            2 => power(width - 1) + rng.i64(-2..=1),
            3 => power(rng.u32(..width)) + rng.i64(-1..=1),
            4 => rng.i64(-1..=0) - power(rng.u32(..width)),
            5 => power([7, 8, 15, 16, 31, 32, 63, 64][rng.usize(..8)]) + rng.i64(-1..=0),
            _ => {
                let words = (1..width.div_ceil(64))
                    .fold(BigInt::from(rng.i64(..)), |high, _| (high << 64_u8) + rng.u64(..));
                words >> rng.u32(..width.next_multiple_of(64))
            }
        })
    }
}

/// Lists within lists, as `dense` takes them.
pub(super) fn nested_list(sizes: &[usize], element: &mut impl FnMut() -> String) -> String {
    let Some((&size, inner)) = sizes.split_first() else { return element() };
    format!("[{}]", commas((0..size).map(|_| nested_list(inner, element))))
}

/// `arith.constant` with a literal, which a vector has in every lane unless it is a list.
pub(super) fn constant_op(literal: &str, ty: &str) -> String {
    match ty {
        "i1" => format!("arith.constant {literal}"),
        _ if ty.starts_with("vector") => format!("arith.constant dense<{literal}> : {ty}"),
        _ => format!("arith.constant {literal} : {ty}"),
    }
}
