//! Instructions on integers and pointers.
//!
//! The assembler picks the encoding of an immediate: it turns the sum with a negative one into a
//! difference, and shifts a multiple of 4096.

use super::operands::*;

crate::instructions! {
    dialect "a64", register_name;

    Move(w: Size, a: GPR(w)) -> (d: GPR(w)) [copies] "mov {d}, {a}";
    /// A number that `movz`, `movn` or a logical immediate makes.
    MoveImm(w: Size, n: immediate) -> (d: GPR(w)) "mov {d}, #{n}";
    /// Replaces the 16 bits from bit `at` on.
    MoveKeep(w: Size, a: GPR(w), n: immediate, at: immediate) -> (d: GPR(w) = a) "movk {d}, #{n}, lsl #{at}";
    SymbolAddress(s: symbol) -> (d: GPR) "adrp {d}, {s}; add {d}, {d}, :lo12:{s}";
    LoadGot(s: symbol) -> (d: GPR) "adrp {d}, :got:{s}; ldr {d}, [{d}, :got_lo12:{s}]";
    /// An address in the frame.
    AddAddress(m: address) -> (d: GPR) "add {d}, {m.base}, #{m.offset}";

    ExtendZero(from: Part, a: GPR(32)) -> (d: GPR(32)) "uxt{from} {d}, {a}";
    ExtendSign(from: Part, w: Size, a: GPR(32)) -> (d: GPR(w)) "sxt{from} {d}, {a}";
    /// `bits` bits from bit `at` on, moved down.
    ExtractZero(w: Size, a: GPR(w), at: immediate, bits: immediate) -> (d: GPR(w)) "ubfx {d}, {a}, #{at}, #{bits}";
    ExtractSign(w: Size, a: GPR(w), at: immediate, bits: immediate) -> (d: GPR(w)) "sbfx {d}, {a}, #{at}, #{bits}";

    Add(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "add {d}, {a}, {b}";
    AddImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w)) "add {d}, {a}, #{n}";
    AddShifted(w: Size, a: GPR(w), b: GPR(w), s: Shift, n: immediate) -> (d: GPR(w)) "add {d}, {a}, {b}, {s} #{n}";
    AddExtended(w: Size, a: GPR(w), b: GPR(32), e: Extend, from: Part, n: immediate) -> (d: GPR(w)) "add {d}, {a}, {b}, {e}{from} #{n}";
    Sub(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "sub {d}, {a}, {b}";
    SubImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w)) "sub {d}, {a}, #{n}";
    SubShifted(w: Size, a: GPR(w), b: GPR(w), s: Shift, n: immediate) -> (d: GPR(w)) "sub {d}, {a}, {b}, {s} #{n}";
    SubExtended(w: Size, a: GPR(w), b: GPR(32), e: Extend, from: Part, n: immediate) -> (d: GPR(w)) "sub {d}, {a}, {b}, {e}{from} #{n}";
    Neg(w: Size, a: GPR(w)) -> (d: GPR(w)) "neg {d}, {a}";
    Abs(w: Size, a: GPR(w)) -> (d: GPR(w)) [flags] "cmp {a}, #0; cneg {d}, {a}, mi";

    And(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "and {d}, {a}, {b}";
    AndImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w)) "and {d}, {a}, #{n}";
    AndShifted(w: Size, a: GPR(w), b: GPR(w), s: Shift, n: immediate) -> (d: GPR(w)) "and {d}, {a}, {b}, {s} #{n}";
    AndNot(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "bic {d}, {a}, {b}";
    Or(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "orr {d}, {a}, {b}";
    OrImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w)) "orr {d}, {a}, #{n}";
    OrShifted(w: Size, a: GPR(w), b: GPR(w), s: Shift, n: immediate) -> (d: GPR(w)) "orr {d}, {a}, {b}, {s} #{n}";
    OrNot(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "orn {d}, {a}, {b}";
    Xor(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "eor {d}, {a}, {b}";
    XorImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w)) "eor {d}, {a}, #{n}";
    XorShifted(w: Size, a: GPR(w), b: GPR(w), s: Shift, n: immediate) -> (d: GPR(w)) "eor {d}, {a}, {b}, {s} #{n}";
    XorNot(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "eon {d}, {a}, {b}";
    Not(w: Size, a: GPR(w)) -> (d: GPR(w)) "mvn {d}, {a}";

    ShiftBy(w: Size, s: Shift, a: GPR(w), count: GPR(w)) -> (d: GPR(w)) "{s} {d}, {a}, {count}";
    ShiftImm(w: Size, s: Shift, a: GPR(w), n: immediate) -> (d: GPR(w)) "{s} {d}, {a}, #{n}";
    /// The bits of the two registers side by side, from bit `n` of the low one on.
    ShiftPair(w: Size, high: GPR(w), low: GPR(w), n: immediate) -> (d: GPR(w)) "extr {d}, {high}, {low}, #{n}";

    Mul(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "mul {d}, {a}, {b}";
    MulAdd(w: Size, a: GPR(w), b: GPR(w), c: GPR(w)) -> (d: GPR(w)) "madd {d}, {a}, {b}, {c}";
    /// `c - a * b`.
    MulSub(w: Size, a: GPR(w), b: GPR(w), c: GPR(w)) -> (d: GPR(w)) "msub {d}, {a}, {b}, {c}";
    MulLongSigned(a: GPR(32), b: GPR(32)) -> (d: GPR) "smull {d}, {a}, {b}";
    MulLongUnsigned(a: GPR(32), b: GPR(32)) -> (d: GPR) "umull {d}, {a}, {b}";
    MulHighSigned(a: GPR, b: GPR) -> (d: GPR) "smulh {d}, {a}, {b}";
    MulHighUnsigned(a: GPR, b: GPR) -> (d: GPR) "umulh {d}, {a}, {b}";
    DivSigned(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "sdiv {d}, {a}, {b}";
    DivUnsigned(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) "udiv {d}, {a}, {b}";

    LeadingZeros(w: Size, a: GPR(w)) -> (d: GPR(w)) "clz {d}, {a}";
    ReverseBits(w: Size, a: GPR(w)) -> (d: GPR(w)) "rbit {d}, {a}";
    /// Only the vector unit counts bits.
    CountOnes(w: Size, a: GPR(w)) -> (d: GPR(32), t: temporary FPR(w)) "fmov {t}, {a}; cnt {t:0}.8b, {t:0}.8b; addv {t:8}, {t:0}.8b; fmov {d}, {t:32}";

    CmpSet(w: Size, c: Condition, a: GPR(w), b: GPR(w)) -> (d: GPR(32)) [flags] "cmp {a}, {b}; cset {d}, {c}";
    CmpImmSet(w: Size, c: Condition, a: GPR(w), n: immediate) -> (d: GPR(32)) [flags] "cmp {a}, #{n}; cset {d}, {c}";
    CmpSelect(w: Size, c: Condition, a: GPR(w), b: GPR(w), v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v)) [flags] "cmp {a}, {b}; csel {d}, {yes}, {no}, {c}";
    CmpImmSelect(w: Size, c: Condition, a: GPR(w), n: immediate, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v)) [flags] "cmp {a}, #{n}; csel {d}, {yes}, {no}, {c}";
    TestSelect(w: Size, c: Condition, a: GPR(w), n: immediate, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v)) [flags] "tst {a}, #{n}; csel {d}, {yes}, {no}, {c}";
}
