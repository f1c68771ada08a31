//! Instructions that access memory. The first keyword of each is the size of the access.
//!
//! The assembler picks `ldur` or `stur` for an offset that is negative or no multiple of that size.

use super::operands::*;

crate::instructions! {
    dialect "a64", register_name;

    Load(w: Size, m: address) -> (d: GPR(w)) [reads] "ldr {d}, [{m}]";
    LoadZero(from: Part, m: address) -> (d: GPR(32)) [reads] "ldr{from} {d}, [{m}]";
    LoadSign(from: Part, w: Size, m: address) -> (d: GPR(w)) [reads] "ldrs{from} {d}, [{m}]";
    LoadFloat(p: Format, m: address) -> (d: FPR(p)) [reads] "ldr {d}, [{m}]";
    LoadPair(w: Size, m: address) -> (d: GPR(w), e: GPR(w)) [reads] "ldp {d}, {e}, [{m}]";
    LoadFloatPair(p: Format, m: address) -> (d: FPR(p), e: FPR(p)) [reads] "ldp {d}, {e}, [{m}]";

    Store(w: Size, a: GPR(w), m: address) [writes] "str {a}, [{m}]";
    StoreZero(w: Size, m: address) [writes] "str {w}zr, [{m}]";
    StorePart(to: Part, a: GPR(32), m: address) [writes] "str{to} {a}, [{m}]";
    StorePartZero(to: Part, m: address) [writes] "str{to} wzr, [{m}]";
    StoreFloat(p: Format, a: FPR(p), m: address) [writes] "str {a}, [{m}]";
    StorePair(w: Size, a: GPR(w), b: GPR(w), m: address) [writes] "stp {a}, {b}, [{m}]";
    StoreZeroPair(w: Size, m: address) [writes] "stp {w}zr, {w}zr, [{m}]";
    StoreFloatPair(p: Format, a: FPR(p), b: FPR(p), m: address) [writes] "stp {a}, {b}, [{m}]";

    // The addresses of these are bare registers.
    CompareExchange(w: Size, old: GPR(w), new: GPR(w), m: address) -> (d: early GPR(w)) [flags, reads, writes]
        "1: ldaxr {d}, [{m}]; cmp {d}, {old}; b.ne 2f; stlxr w16, {new}, [{m}]; cbnz w16, 1b; 2:";
    CompareExchangePart(s: Part, old: GPR(32), new: GPR(32), m: address) -> (d: early GPR(32)) [flags, reads, writes]
        "1: ldaxr{s} {d}, [{m}]; cmp {d}, {old}, uxt{s}; b.ne 2f; stlxr{s} w16, {new}, [{m}]; cbnz w16, 1b; 2:";
    Prefetch(hint: Hint, level: immediate, m: address) [writes] "prfm {hint}l{level}keep, [{m}]";
    PrefetchOnce(hint: Hint, m: address) [writes] "prfm {hint}l1strm, [{m}]";
}
