//! Floating-point arithmetic and conversions.

use ropt_dialects::arith::FloatPredicate::{Olt, Ord};
use ropt_dialects::arith::{self, AddF, Bitcast, CmpF, DivF, ExtF, FPToSI, FPToUI, MulF, NegF};
use ropt_dialects::arith::{
    MaxNumF, MaximumF, MinNumF, MinimumF, SIToFP, Select, SubF, TruncF, UIToFP,
};
use ropt_dialects::math::{AbsF, Ceil, CopySign, Floor, Fma, Round, RoundEven, Sqrt, Trunc};
use ropt_dialects::rv64::IntegerFormat::*;
use ropt_dialects::rv64::Rounding::*;
use ropt_dialects::rv64::*;
use ropt_ir::prelude::*;

use crate::codegen::isel::{fusable, may_contract};
use crate::rv64::operands::*;

rules! {
    pub(super) static RULES;

    for (Op, Instruction) in [
        (AddF, Fadd), (SubF, Fsub), (MulF, Fmul), (DivF, Fdiv), (MinNumF, Fmin), (MaxNumF, Fmax), (CopySign, Fsgnj),
    ] {
        Op(a, b): float(p) => Instruction(p, a, b);
    }
    for (Op, Instruction) in [(NegF, Fneg), (AbsF, Fabs), (Sqrt, Fsqrt)] {
        Op(a): float(p) => Instruction(p, a);
    }
    Fma(a, b, c): float(p) => Fmadd(p, a, b, c);
    AddF(fusable(a, b), c, fastmath = may_contract()): float(p) => Fmadd(p, a, b, c);
    SubF(fusable(a, b), c, fastmath = may_contract()): float(p) => Fmsub(p, a, b, c);
    SubF(c, fusable(a, b), fastmath = may_contract()): float(p) => Fnmsub(p, a, b, c);
    // Adding passes a NaN on.
    for (Op, Instruction) in [(MinimumF, Fmin), (MaximumF, Fmax)] {
        Op(a, b): float(p) => Select(CmpF(Ord, a, b), Instruction(p, a, b), AddF(a, b));
    }
    // A float that may have a fraction fits an integer. The sign is kept for the sake of -0.
    for (Op, MODE) in [(RoundEven, ToEven), (Floor, Down), (Ceil, Up), (Trunc, ToZero), (Round, AwayAtTies)] {
        Op(a): float(p) => Select(CmpF(Olt, AbsF(a), least_without_fraction(p)), Fsgnj(p, whole, a), a)
            where whole = IntToFloat(Signed64, p, FloatToInt(p, Signed64, MODE, a): i64);
    }

    for Op in [ExtF, TruncF] {
        Op(a: float(from)): float(to) => ConvertFloat(from, to, a);
    }
    for (ToFloat, ToInteger, format) in [(SIToFP, FPToSI, signed), (UIToFP, FPToUI, unsigned)] {
        ToFloat(a: format(from)): float(to) => IntToFloat(from, to, a);
        ToInteger(a: float(from)): format(to) => FloatToInt(from, to, ToZero, a);
    }
    Bitcast(a: size(_)): float_size(w) => FromBits(w, a);
    Bitcast(a: float_size(w)): size(_) => ToBits(w, a);
}

fn signed(_: &Ir, ty: Type) -> Option<IntegerFormat> {
    Some(if ty == Type::I64 { Signed64 } else { Signed32 })
}

fn unsigned(_: &Ir, ty: Type) -> Option<IntegerFormat> {
    Some(if ty == Type::I64 { Unsigned64 } else { Unsigned32 })
}

/// The float from which on all are whole numbers.
fn least_without_fraction(ir: &mut Ir, precision: Precision) -> Value {
    let (ty, bits) = match precision {
        Precision::Single => (Type::F32, f32::EPSILON.recip().to_bits().into()),
        Precision::Double => (Type::F64, f64::EPSILON.recip().to_bits().into()),
    };
    arith::Constant::build(ir, Attr::float_bits(ir.cx(), ty, bits))
}
