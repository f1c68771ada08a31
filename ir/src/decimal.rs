//! The decimal digits of a float, rounded as MLIR rounds them. Those are not always the nearest, so
//! Rust's own formatting would give other bytes.

use std::fmt::Write;

use num_bigint::BigUint;
use num_traits::{Float, ToPrimitive};

/// The most zeros that are written to avoid an exponent.
const MOST_ZEROS: i32 = 3;

/// An integer, which is on the heap only if it has to be.
enum Whole {
    Small(u128),
    Large(BigUint),
}

/// A finite float, exactly: `whole` times ten to the power of `exponent`.
pub(crate) struct Decimal {
    sign: &'static str,
    whole: Whole,
    exponent: i32,
}

impl Decimal {
    pub(crate) fn new(value: f64) -> Self {
        let (significand, exponent, sign) = value.integer_decode();
        let zeros = significand.trailing_zeros();
        let (odd, twos) = match significand {
            0 => (0, 0),
            _ => (significand >> zeros, i32::from(exponent) + zeros as i32),
        };
        let (base, power) = (if twos < 0 { 5_u128 } else { 2 }, twos.unsigned_abs());
        let whole = match base.checked_pow(power).and_then(|it| it.checked_mul(odd.into())) {
            Some(small) => Whole::Small(small),
            None => Whole::Large(BigUint::from(base).pow(power) * odd),
        };
        Self { sign: if sign < 0 { "-" } else { "" }, whole, exponent: twos.min(0) }
    }

    /// At most `precision` digits (up to 36) with no zero at the end, and the last one's exponent.
    fn rounded(&self, precision: u32) -> (u128, i32) {
        // Digits that an estimate from the bits shows to be spare are cut off, not rounded.
        let spare = |bits: u32| bits.saturating_sub((precision * 196).div_ceil(59)) * 59 / 196;
        let (mut digits, mut dropped) = match &self.whole {
            Whole::Small(0) => return (0, 0),
            Whole::Small(whole) => {
                let cut = spare(whole.ilog2() + 1);
                (whole / 10_u128.pow(cut), cut)
            }
            Whole::Large(whole) => {
                let cut = spare(whole.bits() as u32);
                ((whole / BigUint::from(10_u8).pow(cut)).to_u128().unwrap_or(u128::MAX), cut)
            }
        };
        let extra = (digits.ilog10() + 1).saturating_sub(precision);
        if extra > 0 {
            (digits, dropped) = ((digits / 10_u128.pow(extra - 1) + 5) / 10, dropped + extra);
        }
        while digits % 10 == 0 {
            (digits, dropped) = (digits / 10, dropped + 1);
        }
        (digits, self.exponent + dropped as i32)
    }

    /// Writes six digits as in `1.250000e+02`.
    pub(crate) fn write_padded(&self, out: &mut String) {
        let ((digits, exponent), mut buffer) = (self.rounded(6), itoa::Buffer::new());
        let (first, rest) = buffer.format(digits as u32).split_at(1);
        let exponent = exponent + rest.len() as i32;
        out.extend([self.sign, first, ".", rest, &"000000"[rest.len()..]]);
        out.push_str(if exponent < 0 { "e-" } else { "e+" });
        out.push_str(if exponent.abs() < 10 { "0" } else { "" });
        out.push_str(buffer.format(exponent.abs()));
    }

    /// Writes up to `precision` digits as in `125`, `0.0125` or `1.25E-7`.
    pub(crate) fn write_shortest(&self, precision: u32, out: &mut String) {
        let ((digits, exponent), mut buffer) = (self.rounded(precision), itoa::Buffer::new());
        let digits = buffer.format(digits);
        let before_point = digits.len() as i32 + exponent;
        out.push_str(self.sign);
        if exponent > MOST_ZEROS || before_point > precision as i32 || before_point <= -MOST_ZEROS {
            let (first, rest) = digits.split_at(1);
            _ = write!(out, "{first}.{rest:0<1}E{:+}", before_point - 1);
        } else if exponent >= 0 {
            out.extend([digits, &"000"[..exponent as usize]]);
        } else if before_point > 0 {
            let (whole, fraction) = digits.split_at(before_point as usize);
            out.extend([whole, ".", fraction]);
        } else {
            out.extend([&"0.00"[..(2 - before_point) as usize], digits]);
        }
    }
}
