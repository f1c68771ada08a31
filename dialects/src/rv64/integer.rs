//! Instructions on integers and pointers. One whose name ends in `w` reads the low 32 bits of its
//! operands, and extends its result with the sign.

use super::operands::*;

crate::instructions! {
    dialect "rv64", register_name;

    Mv(a: GPR) -> (d: GPR) [copies] "mv {d}, {a}";
    Li(n: immediate) -> (d: GPR) "li {d}, {n}";
    Lui(n: immediate) -> (d: GPR) "lui {d}, {n}";
    AddressOf(m: address) -> (d: GPR) "addi {d}, {m.base}, {m.offset}";
    LocalAddress(s: symbol) -> (d: GPR) "lla {d}, {s}";
    LoadGot(s: symbol) -> (d: GPR) "1: auipc {d}, %got_pcrel_hi({s}); ld {d}, %pcrel_lo(1b)({d})";
    LoadConstant(s: symbol) -> (d: GPR) "ld {d}, {s}";

    Load(w: Size, m: address) -> (d: GPR) [reads] "l{w} {d}, {m}";
    LoadUnsigned(w: Size, m: address) -> (d: GPR) [reads] "l{w}u {d}, {m}";
    Store(w: Size, a: GPR, m: address) [writes] "s{w} {a}, {m}";
    StoreZero(w: Size, m: address) [writes] "s{w} zero, {m}";
    CompareExchange(w: Size, old: GPR, new: GPR, m: address) -> (d: early GPR) [reads, writes] "1: lr.{w}.aqrl {d}, {m}; bne {d}, {old}, 2f; sc.{w}.rl t6, {new}, {m}; bnez t6, 1b; 2:";
    /// Compares and exchanges the bits of a word that `mask` has. `old` has no others.
    CompareExchangeBits(old: GPR, new: GPR, mask: GPR, m: address) -> (d: early GPR) [reads, writes] "1: lr.w.aqrl {d}, {m}; and t6, {d}, {mask}; bne t6, {old}, 2f; xor t6, {d}, {new}; and t6, t6, {mask}; xor t6, t6, {d}; sc.w.rl t6, t6, {m}; bnez t6, 1b; 2:";

    ExtendWord(a: GPR) -> (d: GPR) "sext.w {d}, {a}";
    /// Copies the sign into the top `n` bits.
    ExtendSign(a: GPR, n: immediate) -> (d: GPR) "slli {d}, {a}, {n}; srai {d}, {d}, {n}";
    /// Clears the top `n` bits.
    ExtendZero(a: GPR, n: immediate) -> (d: GPR) "slli {d}, {a}, {n}; srli {d}, {d}, {n}";

    Add(a: GPR, b: GPR) -> (d: GPR) "add {d}, {a}, {b}";
    Addw(a: GPR, b: GPR) -> (d: GPR) "addw {d}, {a}, {b}";
    Addi(a: GPR, n: immediate) -> (d: GPR) "addi {d}, {a}, {n}";
    Addiw(a: GPR, n: immediate) -> (d: GPR) "addiw {d}, {a}, {n}";
    Sub(a: GPR, b: GPR) -> (d: GPR) "sub {d}, {a}, {b}";
    Subw(a: GPR, b: GPR) -> (d: GPR) "subw {d}, {a}, {b}";
    Neg(a: GPR) -> (d: GPR) "neg {d}, {a}";
    Negw(a: GPR) -> (d: GPR) "negw {d}, {a}";
    And(a: GPR, b: GPR) -> (d: GPR) "and {d}, {a}, {b}";
    Andi(a: GPR, n: immediate) -> (d: GPR) "andi {d}, {a}, {n}";
    Or(a: GPR, b: GPR) -> (d: GPR) "or {d}, {a}, {b}";
    Ori(a: GPR, n: immediate) -> (d: GPR) "ori {d}, {a}, {n}";
    Xor(a: GPR, b: GPR) -> (d: GPR) "xor {d}, {a}, {b}";
    Xori(a: GPR, n: immediate) -> (d: GPR) "xori {d}, {a}, {n}";

    Sll(a: GPR, b: GPR) -> (d: GPR) "sll {d}, {a}, {b}";
    Sllw(a: GPR, b: GPR) -> (d: GPR) "sllw {d}, {a}, {b}";
    Slli(a: GPR, n: immediate) -> (d: GPR) "slli {d}, {a}, {n}";
    Slliw(a: GPR, n: immediate) -> (d: GPR) "slliw {d}, {a}, {n}";
    Srl(a: GPR, b: GPR) -> (d: GPR) "srl {d}, {a}, {b}";
    Srlw(a: GPR, b: GPR) -> (d: GPR) "srlw {d}, {a}, {b}";
    Srli(a: GPR, n: immediate) -> (d: GPR) "srli {d}, {a}, {n}";
    Srliw(a: GPR, n: immediate) -> (d: GPR) "srliw {d}, {a}, {n}";
    Sra(a: GPR, b: GPR) -> (d: GPR) "sra {d}, {a}, {b}";
    Sraw(a: GPR, b: GPR) -> (d: GPR) "sraw {d}, {a}, {b}";
    Srai(a: GPR, n: immediate) -> (d: GPR) "srai {d}, {a}, {n}";
    Sraiw(a: GPR, n: immediate) -> (d: GPR) "sraiw {d}, {a}, {n}";

    Mul(a: GPR, b: GPR) -> (d: GPR) "mul {d}, {a}, {b}";
    Mulw(a: GPR, b: GPR) -> (d: GPR) "mulw {d}, {a}, {b}";
    Mulh(a: GPR, b: GPR) -> (d: GPR) "mulh {d}, {a}, {b}";
    Mulhu(a: GPR, b: GPR) -> (d: GPR) "mulhu {d}, {a}, {b}";
    Div(a: GPR, b: GPR) -> (d: GPR) "div {d}, {a}, {b}";
    Divw(a: GPR, b: GPR) -> (d: GPR) "divw {d}, {a}, {b}";
    Divu(a: GPR, b: GPR) -> (d: GPR) "divu {d}, {a}, {b}";
    Divuw(a: GPR, b: GPR) -> (d: GPR) "divuw {d}, {a}, {b}";
    Rem(a: GPR, b: GPR) -> (d: GPR) "rem {d}, {a}, {b}";
    Remw(a: GPR, b: GPR) -> (d: GPR) "remw {d}, {a}, {b}";
    Remu(a: GPR, b: GPR) -> (d: GPR) "remu {d}, {a}, {b}";
    Remuw(a: GPR, b: GPR) -> (d: GPR) "remuw {d}, {a}, {b}";

    Slt(a: GPR, b: GPR) -> (d: GPR) "slt {d}, {a}, {b}";
    Slti(a: GPR, n: immediate) -> (d: GPR) "slti {d}, {a}, {n}";
    Sltu(a: GPR, b: GPR) -> (d: GPR) "sltu {d}, {a}, {b}";
    Sltiu(a: GPR, n: immediate) -> (d: GPR) "sltiu {d}, {a}, {n}";
    Seqz(a: GPR) -> (d: GPR) "seqz {d}, {a}";
    Snez(a: GPR) -> (d: GPR) "snez {d}, {a}";

    // There is no conditional move, so these branch over a move.
    Pick(c: Condition, a: GPR, b: GPR, yes: GPR, no: GPR) -> (d: GPR = yes) "b{c} {a}, {b}, 1f; mv {d}, {no}; 1:";
    PickZero(c: Condition, a: GPR, yes: GPR, no: GPR) -> (d: GPR = yes) "b{c} {a}, zero, 1f; mv {d}, {no}; 1:";
}
