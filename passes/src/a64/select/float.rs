//! Floating-point arithmetic and conversions.

use ropt_dialects::a64::Direction::{Down, NearestAway, NearestEven, TowardZero, Up};
use ropt_dialects::a64::*;
use ropt_dialects::arith::{AddF, Bitcast, DivF, ExtF, FPToSI, FPToUI, MaxNumF, MaximumF, MinNumF};
use ropt_dialects::arith::{MinimumF, MulF, NegF, SIToFP, SubF, TruncF, UIToFP};
use ropt_dialects::math::{AbsF, Ceil, Floor, Fma, Round, RoundEven, Sqrt, Trunc};
use ropt_ir::prelude::*;

use crate::a64::operands::*;

rules! {
    pub(super) static RULES;

    for (Op, Instruction) in [
        (AddF, AddFloat), (SubF, SubFloat), (MulF, MulFloat), (DivF, DivFloat), (MaximumF, Maximum), (MinimumF, Minimum),
    ] {
        Op(a, b): float(p) => Instruction(p, a, b);
    }
    for (Op, Instruction) in [(NegF, NegFloat), (AbsF, AbsFloat), (Sqrt, SqrtFloat)] {
        Op(a): float(p) => Instruction(p, a);
    }
    for (Op, Instruction) in [(MaxNumF, MaxNumber), (MinNumF, MinNumber)] {
        Op(a, b): float(p) => Instruction(p, quiet(a), quiet(b));
    }
    AddF(c, fusable(a, b), fastmath = may_contract()): float(p) => MulAddFloat(p, a, b, c);
    SubF(c, fusable(a, b), fastmath = may_contract()): float(p) => MulSubFloat(p, a, b, c);
    Fma(NegF(a), b, c): float(p) => MulSubFloat(p, a, b, c);
    Fma(a, b, c): float(p) => MulAddFloat(p, a, b, c);
    for (Op, TO) in [(RoundEven, NearestEven), (Round, NearestAway), (Floor, Down), (Ceil, Up), (Trunc, TowardZero)] {
        Op(a): float(p) => RoundFloat(p, TO, a);
    }

    for Op in [ExtF, TruncF] {
        Op(a: float(from)): float(to) => ConvertFloat(from, to, a);
    }
    SIToFP(a: register(w)): float(p) => SignedToFloat(w, p, a);
    UIToFP(a: register(w)): float(p) => UnsignedToFloat(w, p, a);
    FPToSI(a: float(p)): register(w) => FloatToSigned(p, w, a);
    FPToUI(a: float(p)): register(w) => FloatToUnsigned(p, w, a);
    Bitcast(a: register(w)): float(_) => BitsToFloat(w, a);
    Bitcast(a: float(_)): register(w) => FloatToBits(w, a);
}

/// The ops whose result is never a signalling NaN.
static QUIET: &[&OpDef] =
    &[AddF::DEF, SubF::DEF, MulF::DEF, DivF::DEF, Fma::DEF, MaxNumF::DEF, MinNumF::DEF];

/// The value, with any signalling NaN made quiet. Its maximum with itself is that.
pub(super) fn quiet(ir: &mut Ir, value: Value) -> Value {
    let (cx, ty) = (ir.cx(), ir.ty(value));
    let is_zero = ir.constant(value).is_some_and(|it| crate::a64::materialize::is_zero(ir, it));
    let new = match (float(ir, ty), lanes(ir, ty)) {
        _ if is_zero || ir.producer(value).is_some_and(|op| QUIET.contains(&ir.def(op))) => {
            return value;
        }
        (Some(format), _) => Maximum::describe(cx, format, value, value),
        (_, Some(lanes)) => Binary::describe(cx, BinaryOp::Fmax, lanes, value, value),
        _ => return value,
    };
    make(ir, ty, new)
}
