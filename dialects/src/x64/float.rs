//! Instructions on single floats. Their arithmetic shares the rows of vectors.

use super::operands::*;

crate::instructions! {
    dialect "x64", register_name, variant "vex";

    LoadFloat(p: Precision, m: address) -> (d: XMM) [reads] "<v>movs{p} {m}, {d}";
    StoreFloat(p: Precision, a: XMM, m: address) [writes] "<v>movs{p} {a}, {m}";
    /// The `f16` whose bits are in `a`, as an `f32`.
    HalfToSingle(a: GPR(32)) -> (d: XMM) "vmovd {a}, {d}; vcvtph2ps {d}, {d}";
    /// The bits of the nearest `f16`.
    SingleToHalf(a: XMM) -> (d: GPR(32), t: temporary XMM) "vcvtps2ph $0, {a}, {t}; vmovd {t}, {d}";
    BitsToSingle(a: GPR(32)) -> (d: XMM) "<v>movd {a}, {d}";
    BitsToDouble(a: GPR) -> (d: XMM) "<v>movq {a}, {d}";
    SingleToBits(a: XMM) -> (d: GPR(32)) "<v>movd {a}, {d}";
    DoubleToBits(a: XMM) -> (d: GPR) "<v>movq {a}, {d}";

    // These write only the low lane, so they take the rest from their operand or clear the register first.
    // Otherwise they would wait for whatever last wrote it.
    Sqrt(p: Precision, a: XMM) -> (d: XMM ~ a) "<v>sqrts{p} {a}, <{a}, >{d}";
    Round(p: Precision, mode: immediate, a: XMM) -> (d: XMM ~ a) "<v>rounds{p} ${mode}, {a}, <{a}, >{d}";
    ConvertFloat(from: Precision, to: Precision, a: XMM) -> (d: XMM ~ a) "<v>cvts{from}2s{to} {a}, <{a}, >{d}";
    IntToFloat(w: Size, p: Precision, a: GPR(w)) -> (d: XMM) "<v>xorps {d}, <{d}, >{d}; <v>cvtsi2s{p}{w} {a}, <{d}, >{d}";
    FloatToInt(p: Precision, w: Size, a: XMM) -> (d: GPR(w)) "<v>cvtts{p}2si {a}, {d}";

    FloatJump(p: Precision, c: Condition, a: XMM, b: XMM, yes: label, no: label) [flags] "<v>ucomis{p} {b}, {a}; j{c} {yes}";
    FloatSet(p: Precision, c: Condition, a: XMM, b: XMM) -> (d: GPR(32)) [flags] "<v>ucomis{p} {b}, {a}; set{c} {d:8}; movzbl {d:8}, {d}";
    FloatCmpSelect(p: Precision, c: Condition, a: XMM, b: XMM, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) [flags]
        "<v>ucomis{p} {b}, {a}; cmov{c} {yes}, {d}";
}
