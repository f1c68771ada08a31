//! Instructions on floats.

use super::operands::*;

crate::instructions! {
    dialect "x64", register_name;

    MoveFloat(a: XMM) -> (d: XMM) "movaps {a}, {d}";
    ZeroFloat() -> (d: XMM) "xorps {d}, {d}";
    LoadFloat(p: Precision, m: address) -> (d: XMM) [reads] "movs{p} {m}, {d}";
    StoreFloat(p: Precision, a: XMM, m: address) [writes] "movs{p} {a}, {m}";
    BitsToSingle(a: GPR(32)) -> (d: XMM) "movd {a}, {d}";
    BitsToDouble(a: GPR) -> (d: XMM) "movq {a}, {d}";
    SingleToBits(a: XMM) -> (d: GPR(32)) "movd {a}, {d}";
    DoubleToBits(a: XMM) -> (d: GPR) "movq {a}, {d}";

    AddFloat(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "adds{p} {b}, {d}";
    AddFloatLoad(p: Precision, a: XMM, m: address) -> (d: XMM = a) [reads] "adds{p} {m}, {d}";
    SubFloat(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "subs{p} {b}, {d}";
    SubFloatLoad(p: Precision, a: XMM, m: address) -> (d: XMM = a) [reads] "subs{p} {m}, {d}";
    MulFloat(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "muls{p} {b}, {d}";
    MulFloatLoad(p: Precision, a: XMM, m: address) -> (d: XMM = a) [reads] "muls{p} {m}, {d}";
    DivFloat(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "divs{p} {b}, {d}";
    DivFloatLoad(p: Precision, a: XMM, m: address) -> (d: XMM = a) [reads] "divs{p} {m}, {d}";
    AndFloat(a: XMM, b: XMM) -> (d: XMM = a) "andps {b}, {d}";
    OrFloat(a: XMM, b: XMM) -> (d: XMM = a) "orps {b}, {d}";
    XorFloat(a: XMM, b: XMM) -> (d: XMM = a) "xorps {b}, {d}";
    /// `a` if it is greater, and otherwise `b`.
    GreaterFloat(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "maxs{p} {b}, {d}";
    /// `a` if it is less, and otherwise `b`.
    LesserFloat(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "mins{p} {b}, {d}";
    /// Comparing both ways round and merging the bits orders the two zeros. Adding passes a NaN on.
    Maximum(p: Precision, a: XMM, b: XMM) -> (d: XMM = a, t: temporary early XMM) [flags] "ucomis{p} {b}, {d}; jp 1f; movaps {b}, {t}; maxs{p} {d}, {t}; maxs{p} {b}, {d}; andps {t}, {d}; jmp 2f; 1: adds{p} {b}, {d}; 2:";
    Minimum(p: Precision, a: XMM, b: XMM) -> (d: XMM = a, t: temporary early XMM) [flags] "ucomis{p} {b}, {d}; jp 1f; movaps {b}, {t}; mins{p} {d}, {t}; mins{p} {b}, {d}; orps {t}, {d}; jmp 2f; 1: adds{p} {b}, {d}; 2:";
    MulAdd(p: Precision, a: XMM, b: XMM, c: XMM) -> (d: XMM = c) "vfmadd231s{p} {b}, {a}, {d}";

    // These write only the low lane, so they work in place or clear the register first. Otherwise they
    // would wait for whatever last wrote it.
    Sqrt(p: Precision, a: XMM) -> (d: XMM = a) "sqrts{p} {d}, {d}";
    Round(p: Precision, mode: immediate, a: XMM) -> (d: XMM = a) "rounds{p} ${mode}, {d}, {d}";
    ConvertFloat(from: Precision, to: Precision, a: XMM) -> (d: XMM = a) "cvts{from}2s{to} {d}, {d}";
    IntToFloat(w: Size, p: Precision, a: GPR(w)) -> (d: XMM) "xorps {d}, {d}; cvtsi2s{p}{w} {a}, {d}";
    FloatToInt(p: Precision, w: Size, a: XMM) -> (d: GPR(w)) "cvtts{p}2si {a}, {d}";

    FloatSet(p: Precision, c: Condition, a: XMM, b: XMM) -> (d: GPR(32)) [flags] "ucomis{p} {b}, {a}; set{c} {d:8}; movzbl {d:8}, {d}";
    /// All ones if the floats are equal, and otherwise zero.
    EqualMask(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "cmpeqs{p} {b}, {d}";
    NotEqualMask(p: Precision, a: XMM, b: XMM) -> (d: XMM = a) "cmpneqs{p} {b}, {d}";
    FloatCmpSelect(p: Precision, c: Condition, a: XMM, b: XMM, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) [flags] "ucomis{p} {b}, {a}; cmov{c} {yes}, {d}";
    BitSelectFloat(a: GPR(8), yes: XMM, no: XMM) -> (d: XMM = no) [flags] "testb $1, {a}; je 1f; movaps {yes}, {d}; 1:";
}
