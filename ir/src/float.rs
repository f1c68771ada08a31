//! The float formats that MLIR has types for.

use std::fmt::Write;

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::decimal::Decimal;

macro_rules! float_formats {
    ($($variant:ident $name:literal $width:literal,)*) => {
        /// The encoding of a float type.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum FloatFormat {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl FloatFormat {
            /// Every format.
            pub const ALL: &[FloatFormat] = &[$(Self::$variant),*];

            /// The name of its type.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The format whose type has that name.
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            /// Its size in bits.
            pub const fn width(self) -> u32 {
                match self { $(Self::$variant => $width,)* }
            }
        }
    };
}

float_formats! {
    F4E2M1FN "f4E2M1FN" 4,
    F6E2M3FN "f6E2M3FN" 6,
    F6E3M2FN "f6E3M2FN" 6,
    F8E3M4 "f8E3M4" 8,
    F8E4M3 "f8E4M3" 8,
    F8E4M3FN "f8E4M3FN" 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8,
    F8E5M2 "f8E5M2" 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 8,
    F8E8M0FNU "f8E8M0FNU" 8,
    BF16 "bf16" 16,
    F16 "f16" 16,
    TF32 "tf32" 19,
    F32 "f32" 32,
    F64 "f64" 64,
    F80 "f80" 80,
    F128 "f128" 128,
}

/// What a narrow format does with the largest values of its exponent.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    /// The top exponent is for infinities and NaNs.
    Ieee,
    /// No infinities, and all ones is NaN.
    OneNan,
    /// No infinities, and what would be negative zero is NaN.
    NanForNegativeZero,
    /// Only finite values.
    None,
}

/// The fields of a format whose values `f64` holds exactly.
struct Layout {
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

impl FloatFormat {
    const fn layout(self) -> Layout {
        let (fraction_bits, bias, specials) = match self {
            Self::F4E2M1FN => (1, 1, Specials::None),
            Self::F6E2M3FN => (3, 1, Specials::None),
            Self::F6E3M2FN => (2, 3, Specials::None),
            Self::F8E3M4 => (4, 3, Specials::Ieee),
            Self::F8E4M3 => (3, 7, Specials::Ieee),
            Self::F8E4M3FN => (3, 7, Specials::OneNan),
            Self::F8E4M3FNUZ => (3, 8, Specials::NanForNegativeZero),
            Self::F8E4M3B11FNUZ => (3, 11, Specials::NanForNegativeZero),
            Self::F8E5M2 => (2, 15, Specials::Ieee),
            Self::F8E5M2FNUZ => (2, 16, Specials::NanForNegativeZero),
            Self::F8E8M0FNU => (0, 127, Specials::OneNan),
            Self::BF16 => (7, 127, Specials::Ieee),
            Self::F16 => (10, 15, Specials::Ieee),
            Self::TF32 => (10, 127, Specials::Ieee),
            Self::F32 => (23, 127, Specials::Ieee),
            Self::F64 => (52, 1023, Specials::Ieee),
            Self::F80 => (63, 16383, Specials::Ieee),
            Self::F128 => (112, 16383, Specials::Ieee),
        };
        Layout { fraction_bits, bias, specials }
    }

    /// The bits of its significand, with the leading one.
    pub const fn precision(self) -> u32 {
        self.layout().fraction_bits + 1
    }

    /// The value of some bits. It is exact, except that `f80` and `f128` are rounded.
    pub fn to_f64(self, bits: u128) -> f64 {
        let double = |value: Double| f64::from_bits(value.to_bits() as u64);
        match self {
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits as u64),
            Self::F80 => double(X87DoubleExtended::from_bits(bits).convert(&mut false).value),
            Self::F128 => double(Quad::from_bits(bits).convert(&mut false).value),
            Self::F8E8M0FNU if bits == 0xff => f64::NAN,
            Self::F8E8M0FNU => power_of_two(bits as i32 - 127),
            _ => self.narrow_to_f64(bits as u32),
        }
    }

    fn narrow_to_f64(self, bits: u32) -> f64 {
        let Layout { fraction_bits, bias, specials } = self.layout();
        let (sign, one) = (1 << (self.width() - 1), 1 << fraction_bits);
        let (magnitude, infinity) = (bits & (sign - 1), sign - one);
        let (exponent, fraction) = ((magnitude >> fraction_bits) as i32, magnitude & (one - 1));
        let value = match specials {
            Specials::Ieee if magnitude == infinity => f64::INFINITY,
            Specials::Ieee if magnitude > infinity => f64::NAN,
            Specials::OneNan if magnitude == sign - 1 => f64::NAN,
            Specials::NanForNegativeZero if bits == sign => f64::NAN,
            _ => {
                let significand = if exponent == 0 { fraction } else { one | fraction };
                f64::from(significand) * power_of_two(exponent.max(1) - bias - fraction_bits as i32)
            }
        };
        if bits & sign == 0 { value } else { -value }
    }

    /// The bits of the value nearest to `value`, with ties to even.
    pub fn round(self, value: f64) -> u128 {
        let double = || Double::from_bits(value.to_bits().into());
        match self {
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits().into(),
            Self::F80 => X87DoubleExtended::to_bits(double().convert(&mut false).value),
            Self::F128 => Quad::to_bits(double().convert(&mut false).value),
            Self::F8E8M0FNU => {
                let rounded = (value.abs().to_bits() + (1 << 51)) >> 52;
                (rounded as i32 - 1023 + 127).clamp(0, 0xff) as u128
            }
            _ => self.round_narrow(value).into(),
        }
    }

    fn round_narrow(self, value: f64) -> u32 {
        let Layout { fraction_bits, bias, specials } = self.layout();
        let (sign, one) = (1_u32 << (self.width() - 1), 1 << fraction_bits);
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(1 - bias, bias + 2);
        let steps = (value.abs() * power_of_two(fraction_bits as i32 - exponent)).round_ties_even();
        let base = ((exponent + bias - 1) as u32) << fraction_bits;
        let magnitude = if value.is_nan() { u32::MAX } else { base.saturating_add(steps as u32) };
        let magnitude = match specials {
            Specials::Ieee if value.is_nan() => sign - one / 2,
            Specials::Ieee => magnitude.min(sign - one),
            Specials::NanForNegativeZero if magnitude == 0 => return 0,
            Specials::NanForNegativeZero if magnitude >= sign => return sign,
            _ => magnitude.min(sign - 1),
        };
        if value.is_sign_negative() { sign | magnitude } else { magnitude }
    }

    /// Writes a value as MLIR does: with six digits if they give it back, else with all that it
    /// needs, and as its bits if that has no point.
    pub(crate) fn write(self, bits: u128, out: &mut String) {
        let (value, start) = (self.to_f64(bits), out.len());
        // A decimal is read through `f64`, so what that cannot hold stays in hexadecimal.
        if value.is_finite() && self.round(value) == bits {
            let decimal = Decimal::new(value);
            decimal.write_padded(out);
            let is_exact = match self {
                Self::F80 => out[start..].parse().map(X87DoubleExtended::to_bits).ok(),
                Self::F128 => out[start..].parse().map(Quad::to_bits).ok(),
                _ => out[start..].parse().map(|it| self.round(it)).ok(),
            } == Some(bits);
            if is_exact {
                return;
            }
            out.truncate(start);
            decimal.write_shortest(2 + self.precision() * 59 / 196, out);
            if out[start..].contains('.') {
                return;
            }
            out.truncate(start);
        }
        _ = write!(out, "0x{bits:X}");
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
