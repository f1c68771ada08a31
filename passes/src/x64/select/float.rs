//! Floating-point arithmetic and conversions.

use ropt_dialects::arith::{
    AddF, Bitcast, DivF, ExtF, FPToSI, MaximumF, MinimumF, MulF, NegF, SIToFP, SubF, TruncF,
};
use ropt_dialects::math::{self, AbsF, Ceil, CopySign, Floor, Fma, RoundEven, Trunc};
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::x64::operands::*;

rules! {
    pub(super) static RULES;

    for (Op, CHOICES) in [
        (AddF, [Addss, Addsd, Addps, Addpd]),
        (SubF, [Subss, Subsd, Subps, Subpd]),
        (MulF, [Mulss, Mulsd, Mulps, Mulpd]),
        (DivF, [Divss, Divsd, Divps, Divpd]),
    ] {
        Op(a, b): floats(t) => Binary({ CHOICES[t as usize] }, span(a), a, b);
    }
    MaximumF(a, b): float(p) => Maximum(p, a, b);
    MinimumF(a, b): float(p) => Minimum(p, a, b);
    Fma(a, b, c): floats(t) => Fused(Fusion::Add, 231, t, span(a), c, a, b);
    math::Sqrt(a): float(p) => Sqrt(p, a);

    NegF(a): T => Binary(Xorps, span(a), a, sign_mask(T, true));
    AbsF(a): T => Binary(Andps, span(a), a, sign_mask(T, false));
    CopySign(a, b): T => Binary(Orps, span(a), Binary(Andps, span(a), a, sign_mask(T, false)), Binary(Andps, span(a), b, sign_mask(T, true)));

    // The low two bits are the direction, and 8 keeps the inexact flag clear.
    for (Op, MODE) in [(RoundEven, 8), (Floor, 9), (Ceil, 10), (Trunc, 11)] {
        Op(a): float(p) => Round(p, MODE, a);
    }

    for Op in [ExtF, TruncF] {
        Op(a: float(from)): float(to) => ConvertFloat(from, to, a);
    }
    SIToFP(a: register(w)): float(p) => IntToFloat(w, p, a);
    FPToSI(a: float(p)): register(w) => FloatToInt(p, w, a);
    Bitcast(a: i32): f32 => BitsToSingle(a);
    Bitcast(a: i64): f64 => BitsToDouble(a);
    Bitcast(a: f32): i32 => SingleToBits(a);
    Bitcast(a: f64): i64 => DoubleToBits(a);
}
