//! Instructions on floats.

use super::operands::*;

crate::instructions! {
    dialect "a64", register_name;

    /// It copies the whole register, which most cores do by renaming it.
    MoveFloat(a: FPR) -> (d: FPR) [copies] "mov {d}.16b, {a}.16b";
    ZeroFloat() -> (d: FPR) "movi {d}.2d, #0";
    /// A float of four bits of fraction and three of exponent, written in decimal.
    MoveFloatImm(p: Format, digits: immediate, exponent: immediate) -> (d: FPR(p)) "fmov {d}, #{digits}e{exponent}";
    LoadPool(p: Format, s: symbol) -> (d: FPR(p)) "adrp x16, {s}; ldr {d}, [x16, :lo12:{s}]";
    BitsToFloat(w: Size, a: GPR(w)) -> (d: FPR(w)) "fmov {d}, {a}";
    FloatToBits(w: Size, a: FPR(w)) -> (d: GPR(w)) "fmov {d}, {a}";

    AddFloat(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fadd {d}, {a}, {b}";
    SubFloat(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fsub {d}, {a}, {b}";
    MulFloat(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fmul {d}, {a}, {b}";
    DivFloat(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fdiv {d}, {a}, {b}";
    MulAddFloat(p: Format, a: FPR(p), b: FPR(p), c: FPR(p)) -> (d: FPR(p)) "fmadd {d}, {a}, {b}, {c}";
    /// `c - a * b`.
    MulSubFloat(p: Format, a: FPR(p), b: FPR(p), c: FPR(p)) -> (d: FPR(p)) "fmsub {d}, {a}, {b}, {c}";
    Maximum(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fmax {d}, {a}, {b}";
    Minimum(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fmin {d}, {a}, {b}";
    /// It passes over a quiet NaN, but not over a signalling one.
    MaxNumber(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fmaxnm {d}, {a}, {b}";
    MinNumber(p: Format, a: FPR(p), b: FPR(p)) -> (d: FPR(p)) "fminnm {d}, {a}, {b}";
    NegFloat(p: Format, a: FPR(p)) -> (d: FPR(p)) "fneg {d}, {a}";
    AbsFloat(p: Format, a: FPR(p)) -> (d: FPR(p)) "fabs {d}, {a}";
    SqrtFloat(p: Format, a: FPR(p)) -> (d: FPR(p)) "fsqrt {d}, {a}";
    RoundFloat(p: Format, to: Direction, a: FPR(p)) -> (d: FPR(p)) "frint{to} {d}, {a}";

    /// The `f16` whose bits are in `a`, as an `f32`.
    HalfToSingle(a: GPR(32)) -> (d: FPR(32)) "fmov {d}, {a}; fcvt {d}, {d:16}";
    /// The bits of the nearest `f16`.
    SingleToHalf(a: FPR(32)) -> (d: GPR(32), t: temporary FPR(32)) "fcvt {t:16}, {a}; fmov {d}, {t}";
    ConvertFloat(from: Format, to: Format, a: FPR(from)) -> (d: FPR(to)) "fcvt {d}, {a}";
    SignedToFloat(w: Size, p: Format, a: GPR(w)) -> (d: FPR(p)) "scvtf {d}, {a}";
    UnsignedToFloat(w: Size, p: Format, a: GPR(w)) -> (d: FPR(p)) "ucvtf {d}, {a}";
    FloatToSigned(p: Format, w: Size, a: FPR(p)) -> (d: GPR(w)) "fcvtzs {d}, {a}";
    FloatToUnsigned(p: Format, w: Size, a: FPR(p)) -> (d: GPR(w)) "fcvtzu {d}, {a}";

    FloatSet(p: Format, c: Condition, a: FPR(p), b: FPR(p)) -> (d: GPR(32)) [flags] "fcmp {a}, {b}; cset {d}, {c}";
    /// The same, except that a NaN counts as equal to everything.
    FloatSetNanEqual(p: Format, c: Condition, a: FPR(p), b: FPR(p)) -> (d: GPR(32)) [flags] "fcmp {a}, {b}; fccmp {a}, {b}, #4, vc; cset {d}, {c}";
    FloatCmpSelect(p: Format, c: Condition, a: FPR(p), b: FPR(p), v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v)) [flags] "fcmp {a}, {b}; csel {d}, {yes}, {no}, {c}";
    FloatCmpSelectFloat(p: Format, c: Condition, a: FPR(p), b: FPR(p), q: Format, yes: FPR(q), no: FPR(q)) -> (d: FPR(q)) [flags] "fcmp {a}, {b}; fcsel {d}, {yes}, {no}, {c}";
    CmpSelectFloat(w: Size, c: Condition, a: GPR(w), b: GPR(w), q: Format, yes: FPR(q), no: FPR(q)) -> (d: FPR(q)) [flags] "cmp {a}, {b}; fcsel {d}, {yes}, {no}, {c}";
    BitSelectFloat(a: GPR(32), q: Format, yes: FPR(q), no: FPR(q)) -> (d: FPR(q)) [flags] "tst {a}, #1; fcsel {d}, {yes}, {no}, ne";
}
