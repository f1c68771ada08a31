//! Instructions on floats. A single has all ones in the upper half of its register.

use super::operands::*;

crate::instructions! {
    dialect "rv64", register_name;

    Fmv(a: FPR) -> (d: FPR) [copies] "fmv.d {d}, {a}";
    ZeroFloat(w: Size) -> (d: FPR) "fmv.{w}.x {d}, zero";
    FromBits(w: Size, a: GPR) -> (d: FPR) "fmv.{w}.x {d}, {a}";
    ToBits(w: Size, a: FPR) -> (d: GPR) "fmv.x.{w} {d}, {a}";
    LoadFloat(w: Size, m: address) -> (d: FPR) [reads] "fl{w} {d}, {m}";
    LoadFloatConstant(w: Size, s: symbol) -> (d: FPR) "fl{w} {d}, {s}, t6";
    StoreFloat(w: Size, a: FPR, m: address) [writes] "fs{w} {a}, {m}";

    Fadd(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fadd.{p} {d}, {a}, {b}";
    Fsub(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fsub.{p} {d}, {a}, {b}";
    Fmul(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fmul.{p} {d}, {a}, {b}";
    Fdiv(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fdiv.{p} {d}, {a}, {b}";
    Fmin(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fmin.{p} {d}, {a}, {b}";
    Fmax(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fmax.{p} {d}, {a}, {b}";
    Fsgnj(p: Precision, a: FPR, b: FPR) -> (d: FPR) "fsgnj.{p} {d}, {a}, {b}";
    Fmadd(p: Precision, a: FPR, b: FPR, c: FPR) -> (d: FPR) "fmadd.{p} {d}, {a}, {b}, {c}";
    Fmsub(p: Precision, a: FPR, b: FPR, c: FPR) -> (d: FPR) "fmsub.{p} {d}, {a}, {b}, {c}";
    Fnmsub(p: Precision, a: FPR, b: FPR, c: FPR) -> (d: FPR) "fnmsub.{p} {d}, {a}, {b}, {c}";
    Fneg(p: Precision, a: FPR) -> (d: FPR) "fneg.{p} {d}, {a}";
    Fabs(p: Precision, a: FPR) -> (d: FPR) "fabs.{p} {d}, {a}";
    Fsqrt(p: Precision, a: FPR) -> (d: FPR) "fsqrt.{p} {d}, {a}";

    ConvertFloat(from: Precision, to: Precision, a: FPR) -> (d: FPR) "fcvt.{to}.{from} {d}, {a}";
    IntToFloat(from: IntegerFormat, to: Precision, a: GPR) -> (d: FPR) "fcvt.{to}.{from} {d}, {a}";
    FloatToInt(from: Precision, to: IntegerFormat, mode: Rounding, a: FPR) -> (d: GPR) "fcvt.{to}.{from} {d}, {a}, {mode}";

    Feq(p: Precision, a: FPR, b: FPR) -> (d: GPR) "feq.{p} {d}, {a}, {b}";
    Flt(p: Precision, a: FPR, b: FPR) -> (d: GPR) "flt.{p} {d}, {a}, {b}";
    Fle(p: Precision, a: FPR, b: FPR) -> (d: GPR) "fle.{p} {d}, {a}, {b}";
    PickFloat(c: Condition, a: GPR, b: GPR, yes: FPR, no: FPR) -> (d: FPR = yes) "b{c} {a}, {b}, 1f; fmv.d {d}, {no}; 1:";
    PickFloatZero(c: Condition, a: GPR, yes: FPR, no: FPR) -> (d: FPR = yes) "b{c} {a}, zero, 1f; fmv.d {d}, {no}; 1:";
}
