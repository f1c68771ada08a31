//! Arithmetic on vectors, lane by lane.

use ropt_dialects::a64::BinaryOp::*;
use ropt_dialects::a64::Lanes::Bytes;
use ropt_dialects::a64::ShiftOp::{Shl, Sshr, Ushr};
use ropt_dialects::a64::TernaryOp::*;
use ropt_dialects::a64::UnaryOp::*;
use ropt_dialects::a64::{
    Binary, BinaryOp, Format, Lanes, MulAddByLane, MulByLane, ShiftLanes, Ternary, Unary,
};
use ropt_dialects::arith::{
    AddF, AddI, AndI, DivF, FPToSI, FPToUI, FloatPredicate, IntPredicate, MaxNumF, MaxSI,
};
use ropt_dialects::arith::{
    MaxUI, MaximumF, MinNumF, MinSI, MinUI, MinimumF, MulF, MulI, NegF, OrI, SIToFP,
};
use ropt_dialects::arith::{ShLI, ShRSI, ShRUI, SubF, SubI, UIToFP, XOrI};
use ropt_dialects::math::{
    AbsF, AbsI, Ceil, CountLeadingZeros, Floor, Fma, Round, RoundEven, Sqrt, Trunc,
};
use ropt_dialects::simd::{self, Blend};
use ropt_ir::prelude::*;
use ropt_ir::rewrite::terms::int;

use super::float::quiet;
use super::lanes::{splat_count, splat_lane};
use crate::a64::operands::*;

rules! {
    pub(super) static RULES;

    for (Op, MNEMONIC) in [
        (AddI, Add), (SubI, Sub), (MulI, Mul), (MinSI, Smin), (MaxSI, Smax), (MinUI, Umin), (MaxUI, Umax), (ShLI, Ushl),
        (AddF, Fadd), (SubF, Fsub), (MulF, Fmul), (DivF, Fdiv), (MinimumF, Fmin), (MaximumF, Fmax),
    ] {
        Op(a, b): lanes(l) => Binary(MNEMONIC, l, a, b);
    }
    for (Op, MNEMONIC) in [
        (AbsI, Abs), (CountLeadingZeros, Clz), (NegF, Fneg), (AbsF, Fabs), (Sqrt, Fsqrt),
        (RoundEven, Frintn), (Round, Frinta), (Floor, Frintm), (Ceil, Frintp), (Trunc, Frintz),
        (SIToFP, Scvtf), (UIToFP, Ucvtf), (FPToSI, Fcvtzs), (FPToUI, Fcvtzu),
    ] {
        Op(a): lanes(l) => Unary(MNEMONIC, l, a);
    }
    for (Op, MNEMONIC) in [(AndI, And), (OrI, Orr), (XOrI, Eor)] {
        Op(a, b): lanes(_) => Binary(MNEMONIC, Bytes, a, b);
    }
    AndI(a, XOrI(b, -1)): lanes(_) => Binary(Bic, Bytes, a, b);
    XOrI(a, -1): lanes(_) => Unary(Mvn, Bytes, a);
    SubI(0, a): lanes(l) => Unary(Neg, l, a);
    for (Op, MNEMONIC) in [(MaxNumF, Fmaxnm), (MinNumF, Fminnm)] {
        Op(a, b): lanes(l) => Binary(MNEMONIC, l, quiet(a), quiet(b));
    }

    for (Op, MNEMONIC) in [(AddI, Mla), (SubI, Mls)] {
        Op(c, product(a, b)): lanes(l) if l != Lanes::Doubles => Ternary(MNEMONIC, l, a, b, c);
    }
    MulF(a, splat_lane(b, n)): lanes(l) => MulByLane(l, lane(l), a, b, n);
    Fma(a, b, c): lanes(l) => multiply_add(l, a, b, c);
    AddF(c, fusable(a, b), fastmath = may_contract()): lanes(l) => multiply_add(l, a, b, c);
    SubF(c, fusable(a, b), fastmath = may_contract()): lanes(l) => Ternary(Fmls, l, a, b, c);

    // A negative count shifts right.
    simd::ShL(a, count): lanes(l) => Binary(Ushl, l, a, splat_count(count, { ir.ty(a) }));
    for (ByLanes, ByOne, MNEMONIC) in [(ShRSI, simd::ShRS, Sshl), (ShRUI, simd::ShRU, Ushl)] {
        ByLanes(a, counts): lanes(l) => Binary(MNEMONIC, l, a, Unary(Neg, l, counts));
        ByOne(a, count): lanes(l) => Binary(MNEMONIC, l, a, Unary(Neg, l, splat_count(count, { ir.ty(a) })));
    }
    for (Op, MNEMONIC) in [(simd::ShL, Shl), (simd::ShRS, Sshr), (simd::ShRU, Ushr)] {
        Op(a, int(n)): lanes(l) if (1..l.lane() as i64).contains(&n) => ShiftLanes(MNEMONIC, l, a, n);
    }

    simd::CmpI(predicate, a: lanes(l), b): T => compare_integers(T, l, predicate, a, b);
    simd::CmpF(predicate, a: lanes(l), b): T => compare_floats(T, l, predicate, a, b);
    // Each overwrites another operand.
    Blend(mask, set, clear) if ir.has_one_use(mask) => Ternary(Bsl, Bytes, set, clear, mask);
    Blend(mask, set, clear) => Ternary(Bit, Bytes, set, mask, clear);
}

fn lane(_: &Ir, lanes: Lanes) -> Format {
    lanes.lane()
}

fn multiply_add(ir: &mut Ir, lanes: Lanes, a: Value, b: Value, sum: Value) -> Value {
    let by_lane =
        splat_lane(ir, b).map(|it| (a, it)).or_else(|| splat_lane(ir, a).map(|it| (b, it)));
    let new = match by_lane {
        Some((a, (b, number))) => {
            MulAddByLane::describe(ir.cx(), lanes, lanes.lane(), a, b, number, sum)
        }
        None => Ternary::describe(ir.cx(), Fmla, lanes, a, b, sum),
    };
    make(ir, ir.ty(sum), new)
}

fn binary(ir: &mut Ir, ty: Type, op: BinaryOp, lanes: Lanes, a: Value, b: Value) -> Value {
    make(ir, ty, Binary::describe(ir.cx(), op, lanes, a, b))
}

fn invert(ir: &mut Ir, mask: Value) -> Value {
    make(ir, ir.ty(mask), Unary::describe(ir.cx(), Mvn, Bytes, mask))
}

fn compare_integers(
    ir: &mut Ir,
    mask: Type,
    lanes: Lanes,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Value {
    let op = match predicate {
        IntPredicate::Eq => Cmeq,
        IntPredicate::Sgt => Cmgt,
        IntPredicate::Sge => Cmge,
        IntPredicate::Ugt => Cmhi,
        IntPredicate::Uge => Cmhs,
        IntPredicate::Ne => {
            let equal = binary(ir, mask, Cmeq, lanes, a, b);
            return invert(ir, equal);
        }
        less => return compare_integers(ir, mask, lanes, less.swapped(), b, a),
    };
    binary(ir, mask, op, lanes, a, b)
}

/// The instructions are all false for a NaN, so an unordered test is the opposite of an ordered one.
fn compare_floats(
    ir: &mut Ir,
    mask: Type,
    lanes: Lanes,
    predicate: FloatPredicate,
    a: Value,
    b: Value,
) -> Value {
    use FloatPredicate::*;
    let mut test = |op, a, b| binary(ir, mask, op, lanes, a, b);
    let ordered = match predicate {
        Oeq | Une => test(Fcmeq, a, b),
        Ogt | Ule => test(Fcmgt, a, b),
        Oge | Ult => test(Fcmge, a, b),
        Olt | Uge => test(Fcmgt, b, a),
        Ole | Ugt => test(Fcmge, b, a),
        _ => {
            let above = test(if matches!(predicate, One | Ueq) { Fcmgt } else { Fcmge }, a, b);
            let below = test(Fcmgt, b, a);
            binary(ir, mask, Orr, Bytes, above, below)
        }
    };
    if matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno) {
        invert(ir, ordered)
    } else {
        ordered
    }
}
