//! Floats of all widths up to 64 as `f64`, which holds each of them exactly.

pub use rustc_apfloat::Round;
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::{FloatFormat, Type};

fn convert<A: FloatConvert<B>, B: Float>(bits: u64, round: Round) -> u64 {
    A::from_bits(bits.into()).convert_r(round, &mut false).value.to_bits() as u64
}

/// The value of a float's bits; `None` for a type that the interpreter cannot compute in.
#[inline]
pub fn decode_float(ty: Type, bits: u64) -> Option<f64> {
    let widen = match ty {
        Type::F64 => return Some(f64::from_bits(bits)),
        Type::F32 => return Some(f32::from_bits(bits as u32).into()),
        _ => match ty.as_float()? {
            FloatFormat::F16 => convert::<Half, Double>,
            FloatFormat::BF16 => convert::<BFloat, Double>,
            FloatFormat::F8E5M2 => convert::<Float8E5M2, Double>,
            FloatFormat::F8E4M3FN => convert::<Float8E4M3FN, Double>,
            scale @ FloatFormat::F8E8M0FNU => return Some(scale.to_f64(bits.into())),
            _ => return None,
        },
    };
    Some(f64::from_bits(widen(bits, Round::NearestTiesToEven)))
}

/// The bits of `value` rounded to a float type; `None` as for [`decode_float`].
#[inline]
pub fn encode_float(ty: Type, value: f64, round: Round) -> Option<u64> {
    let narrow = match ty {
        Type::F64 => return Some(value.to_bits()),
        Type::F32 if round == Round::NearestTiesToEven => {
            return Some((value as f32).to_bits().into());
        }
        _ => match ty.as_float()? {
            FloatFormat::F32 => convert::<Double, Single>,
            FloatFormat::F16 => convert::<Double, Half>,
            FloatFormat::BF16 => convert::<Double, BFloat>,
            FloatFormat::F8E5M2 => convert::<Double, Float8E5M2>,
            FloatFormat::F8E4M3FN => convert::<Double, Float8E4M3FN>,
            _ => return None,
        },
    };
    Some(narrow(value.to_bits(), round))
}
