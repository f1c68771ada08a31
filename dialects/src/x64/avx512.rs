//! Instructions that only AVX-512 has, most of them on mask registers.

use ropt_ir::def::ParametricDef;

use super::operands::*;
use super::operation::*;

/// `!x64.mask`, what a mask register holds: a bit for each lane, and zeros above.
pub static MASK_TYPE: ParametricDef = ParametricDef::new("x64.mask", &[]);

crate::instructions! {
    dialect "x64", register_name;

    MoveMask(k: MASK) -> (d: MASK) "kmovq {k}, {d}";
    LoadMask(m: address) -> (d: MASK) [reads] "kmovq {m}, {d}";
    StoreMask(k: MASK, m: address) [writes] "kmovq {k}, {m}";
    MaskToBits(k: MASK) -> (d: GPR) "kmovq {k}, {d}";
    LanesToMask(l: LaneSize, v: Span, a: XMM(v)) -> (d: MASK) "vpmov{l}2m {a}, {d}";
    MaskToLanes(l: LaneSize, v: Span, k: MASK) -> (d: XMM(v)) "vpmovm2{l} {k}, {d}";
    CompareToMask(op: Operation, v: Span, n: immediate, a: XMM(v), b: XMM(v)) -> (d: MASK) "v{op} ${n}, {b}, {a}, {d}";
    CombineMasks(op: Logic, a: MASK, b: MASK) -> (d: MASK) "k{op}q {b}, {a}, {d}";

    BlendByMask(l: LaneSize, v: Span, k: MASK, set: XMM(v), clear: XMM(v)) -> (d: XMM(v)) "vpblendm{l} {set}, {clear}, {d}{{{k}}}";
    LoadByMask(bits: immediate, v: Span, k: MASK, m: address) -> (d: XMM(v)) [reads] "vmovdqu{bits} {m}, {d}{{{k}}}{{z}}";
    StoreByMask(bits: immediate, v: Span, k: MASK, a: XMM(v), m: address) [writes] "vmovdqu{bits} {a}, {m}{{{k}}}";
    // These clear the mask that they are given.
    GatherByMask(i: LaneSize, t: Floats, iv: Span, v: Span, scale: immediate, index: late XMM(iv), k: MASK, other: XMM(v), m: address)
        -> (d: early XMM(v), left: temporary early MASK) [reads]
        "vmovaps {other}, {d}; kmovq {k}, {left}; vgather{i}{t} {m..},{index},{scale}), {d}{{{left}}}";
    ScatterByMask(i: LaneSize, t: Floats, iv: Span, v: Span, scale: immediate, index: XMM(iv), k: MASK, a: XMM(v), m: address)
        -> (left: temporary early MASK) [writes]
        "kmovq {k}, {left}; vscatter{i}{t} {a}, {m..},{index},{scale}){{{left}}}";

    AllOnes() -> (d: XMM(512)) "vpternlogd $255, {d}, {d}, {d}";
    /// Each lane of `index` picks among those of `a` and then of `b`.
    PermuteTwo(l: LaneSize, v: Span, a: XMM(v), index: XMM(v), b: XMM(v)) -> (d: XMM(v) = a) "vpermt2{l} {b}, {index}, {d}";
}
