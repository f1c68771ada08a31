//! Instructions on vector registers. Those that differ only in their mnemonic share a row.

use super::operands::*;
use super::operation::*;

crate::instructions! {
    dialect "x64", register_name, variant "vex";

    MoveVector(v: Span, a: XMM(v)) -> (d: XMM(v)) [copies] "<v>movaps {a}, {d}";
    /// Under VEX this clears all of the register.
    ZeroVector() -> (d: XMM) "<v>xorps {d}, <{d}, >{d}";
    OnesVector(v: Span) -> (d: XMM(v)) "<v>pcmpeqd {d}, <{d}, >{d}";
    LoadVector(v: Span, m: address) -> (d: XMM(v)) [reads] "<v>movups {m}, {d}";
    StoreVector(v: Span, a: XMM(v), m: address) [writes] "<v>movups {a}, {m}";
    BitSelectVector(a: GPR(8), v: Span, yes: XMM(v), no: XMM(v)) -> (d: XMM(v) = no) [flags] "testb $1, {a}; je 1f; <v>movaps {yes}, {d}; 1:";

    // Each `Load` row follows the row whose last operand it takes from memory.
    Binary(op: Operation, v: Span, a: XMM(v), b: XMM(v)) -> (d: XMM(v) ~ a) "<v>{op} {b}, <{a}, >{d}";
    BinaryLoad(op: Operation, v: Span, a: XMM(v), m: address) -> (d: XMM(v) ~ a) [reads] "<v>{op} {m}, <{a}, >{d}";
    BinaryImm(op: Operation, v: Span, n: immediate, a: XMM(v), b: XMM(v)) -> (d: XMM(v) ~ a) "<v>{op} ${n}, {b}, <{a}, >{d}";
    BinaryImmLoad(op: Operation, v: Span, n: immediate, a: XMM(v), m: address) -> (d: XMM(v) ~ a) [reads] "<v>{op} ${n}, {m}, <{a}, >{d}";
    Unary(op: Operation, v: Span, from: Span, a: XMM(from)) -> (d: XMM(v)) "<v>{op} {a}, {d}";
    UnaryLoad(op: Operation, v: Span, from: Span, m: address) -> (d: XMM(v)) [reads] "<v>{op} {m}, {d}";
    UnaryImm(op: Operation, v: Span, from: Span, n: immediate, a: XMM(from)) -> (d: XMM(v)) "<v>{op} ${n}, {a}, {d}";
    /// The digits of `order` are the two factors and the addend, among `x`, `y` and `z`.
    Fused(op: Fusion, order: immediate, t: Floats, v: Span, x: XMM(v), y: XMM(v), z: XMM(v)) -> (d: XMM(v) = x) "v{op}{order}{t} {z}, {y}, {d}";
    FusedLoad(op: Fusion, order: immediate, t: Floats, v: Span, x: XMM(v), y: XMM(v), m: address) -> (d: XMM(v) = x) [reads] "v{op}{order}{t} {m}, {y}, {d}";

    ShiftByImm(op: Operation, v: Span, n: immediate, a: XMM(v)) -> (d: XMM(v) ~ a) "<v>{op} ${n}, <{a}, >{d}";
    ShiftByCount(op: Operation, v: Span, a: XMM(v), count: XMM) -> (d: XMM(v) ~ a) "<v>{op} {count}, <{a}, >{d}";
    /// Goes by the sign of each lane of `k`.
    Blend(op: Operation, v: Span, k: XMM0, set: XMM(v), clear: XMM(v)) -> (d: XMM(v) = clear) "{op} {k}, {set}, {d}";
    BlendAny(op: Operation, v: Span, k: XMM(v), set: XMM(v), clear: XMM(v)) -> (d: XMM(v)) "v{op} {k}, {set}, {clear}, {d}";
    SignBits(op: Operation, v: Span, a: XMM(v)) -> (d: GPR(32)) "<v>{op} {a}, {d}";
    ExtractLane(l: LaneSize, w: Size, n: immediate, a: XMM) -> (d: GPR(w)) "<v>pextr{l} ${n}, {a}, {d}";
    InsertLane(l: LaneSize, w: Size, n: immediate, a: XMM, b: GPR(w)) -> (d: XMM ~ a) "<v>pinsr{l} ${n}, {b}, <{a}, >{d}";
    InsertHigh(op: Operation, v: Span, half: Span, a: XMM(v), b: XMM(half)) -> (d: XMM(v)) "v{op} $1, {b}, {a}, {d}";

    LoadSome(t: Floats, v: Span, k: XMM(v), m: address) -> (d: XMM(v)) [reads] "vmaskmov{t} {m}, {k}, {d}";
    StoreSome(t: Floats, v: Span, k: XMM(v), a: XMM(v), m: address) [writes] "vmaskmov{t} {a}, {k}, {m}";
    /// It clears the mask that it is given, and faults if two of its vectors share a register.
    Gather(i: LaneSize, t: Floats, iv: Span, v: Span, scale: immediate, index: late XMM(iv), k: late XMM(v), other: XMM(v), m: address)
        -> (d: early XMM(v), left: temporary early XMM(v)) [reads]
        "vmovaps {other}, {d}; vmovaps {k}, {left}; vgather{i}{t} {left}, {m..},{index},{scale}), {d}";
}
