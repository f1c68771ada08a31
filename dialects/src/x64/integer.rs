//! Instructions on integers and pointers.

use super::operands::*;

crate::instructions! {
    dialect "x64", register_name;

    Move(w: Size, a: GPR(w)) -> (d: GPR(w)) [copies] "mov{w} {a}, {d}";
    MoveImm(w: Size, n: immediate) -> (d: GPR(w)) "mov{w} ${n}, {d}";
    MoveImm64(n: immediate) -> (d: GPR) "movabsq ${n}, {d}";
    Zero() -> (d: GPR(32)) [flags] "xorl {d}, {d}";
    Lea(w: Size, m: address) -> (d: GPR(w)) "lea{w} {m}, {d}";
    LoadGot(s: symbol) -> (d: GPR) "movq {s}@GOTPCREL(%rip), {d}";

    Load(w: Size, m: address) -> (d: GPR(w)) [reads] "mov{w} {m}, {d}";
    LoadZero(from: Size, m: address) -> (d: GPR(32)) [reads] "movz{from}l {m}, {d}";
    LoadSign(from: Size, w: Size, m: address) -> (d: GPR(w)) [reads] "movs{from}{w} {m}, {d}";
    Store(w: Size, a: GPR(w), m: address) [writes] "mov{w} {a}, {m}";
    StoreImm(w: Size, n: immediate, m: address) [writes] "mov{w} ${n}, {m}";
    Update(how: Alu, w: Size, a: GPR(w), m: address) [flags, reads, writes] "{how}{w} {a}, {m}";
    UpdateImm(how: Alu, w: Size, n: immediate, m: address) [flags, reads, writes] "{how}{w} ${n}, {m}";
    CompareExchange(w: Size, old: RAX, new: GPR(w), m: address) -> (d: RAX) [flags, reads, writes] "lock cmpxchg{w} {new}, {m}";
    PrefetchOnce(m: address) [writes] "prefetchnta {m}";
    Prefetch(level: immediate, m: address) [writes] "prefetcht{level} {m}";

    ExtendZero(from: Size, a: GPR(from)) -> (d: GPR(32)) "movz{from}l {a}, {d}";
    ExtendSign(from: Size, w: Size, a: GPR(from)) -> (d: GPR(w)) "movs{from}{w} {a}, {d}";

    Add(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "add{w} {b}, {d}";
    AddImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "add{w} ${n}, {d}";
    AddLoad(w: Size, a: GPR(w), m: address) -> (d: GPR(w) = a) [flags, reads] "add{w} {m}, {d}";
    Sub(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "sub{w} {b}, {d}";
    SubImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "sub{w} ${n}, {d}";
    SubLoad(w: Size, a: GPR(w), m: address) -> (d: GPR(w) = a) [flags, reads] "sub{w} {m}, {d}";
    And(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "and{w} {b}, {d}";
    AndImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "and{w} ${n}, {d}";
    AndLoad(w: Size, a: GPR(w), m: address) -> (d: GPR(w) = a) [flags, reads] "and{w} {m}, {d}";
    Or(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "or{w} {b}, {d}";
    OrImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "or{w} ${n}, {d}";
    OrLoad(w: Size, a: GPR(w), m: address) -> (d: GPR(w) = a) [flags, reads] "or{w} {m}, {d}";
    Xor(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "xor{w} {b}, {d}";
    XorImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "xor{w} ${n}, {d}";
    XorLoad(w: Size, a: GPR(w), m: address) -> (d: GPR(w) = a) [flags, reads] "xor{w} {m}, {d}";
    Mul(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "imul{w} {b}, {d}";
    MulImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w)) [flags] "imul{w} ${n}, {a}, {d}";
    MulLoad(w: Size, a: GPR(w), m: address) -> (d: GPR(w) = a) [flags, reads] "imul{w} {m}, {d}";
    Neg(w: Size, a: GPR(w)) -> (d: GPR(w) = a) [flags] "neg{w} {d}";
    Not(w: Size, a: GPR(w)) -> (d: GPR(w) = a) "not{w} {d}";
    /// Adds or subtracts `n`, and one more if `x` is below `y`.
    CmpCarryImm(u: Size, x: GPR(u), y: GPR(u), how: Carry, w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "cmp{u} {y}, {x}; {how}{w} ${n}, {d}";
    CmpCarry(u: Size, x: GPR(u), y: GPR(u), w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "cmp{u} {y}, {x}; adc{w} {b}, {d}";
    AndNot(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w)) [flags] "andn{w} {b}, {a}, {d}";
    LowestSet(how: Lowest, w: Size, a: GPR(w)) -> (d: GPR(w)) [flags] "{how}{w} {a}, {d}";
    KeepLow(w: Size, a: GPR(w), count: GPR(w)) -> (d: GPR(w)) [flags] "bzhi{w} {count}, {a}, {d}";

    RotateImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "rol{w} ${n}, {d}";
    RotateLeft(w: Size, a: GPR(w), count: RCX) -> (d: GPR(w) = a) [flags] "rol{w} %cl, {d}";
    RotateRight(w: Size, a: GPR(w), count: RCX) -> (d: GPR(w) = a) [flags] "ror{w} %cl, {d}";
    Shl(w: Size, a: GPR(w), count: RCX) -> (d: GPR(w) = a) [flags] "shl{w} %cl, {d}";
    ShlImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "shl{w} ${n}, {d}";
    Shlx(w: Size, a: GPR(w), count: GPR(w)) -> (d: GPR(w)) "shlx{w} {count}, {a}, {d}";
    Shr(w: Size, a: GPR(w), count: RCX) -> (d: GPR(w) = a) [flags] "shr{w} %cl, {d}";
    ShrImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "shr{w} ${n}, {d}";
    Shrx(w: Size, a: GPR(w), count: GPR(w)) -> (d: GPR(w)) "shrx{w} {count}, {a}, {d}";
    Sar(w: Size, a: GPR(w), count: RCX) -> (d: GPR(w) = a) [flags] "sar{w} %cl, {d}";
    SarImm(w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "sar{w} ${n}, {d}";
    Sarx(w: Size, a: GPR(w), count: GPR(w)) -> (d: GPR(w)) "sarx{w} {count}, {a}, {d}";

    MulWideUnsigned(a: RAX, b: GPR) -> (low: RAX, high: RDX) [flags] "mulq {b}";
    Mulx(a: RDX, b: GPR) -> (low: GPR, high: GPR) "mulxq {b}, {low}, {high}";
    MulxLoad(a: RDX, m: address) -> (low: GPR, high: GPR) [reads] "mulxq {m}, {low}, {high}";
    MulWideSigned(a: RAX, b: GPR) -> (low: RAX, high: RDX) [flags] "imulq {b}";
    DivUnsigned(w: Size, a: RAX, b: late GPR(w)) -> (d: RAX, t: temporary early RDX) [flags] "xorl %edx, %edx; div{w} {b}";
    RemUnsigned(w: Size, a: RAX, b: late GPR(w)) -> (d: early RDX, t: temporary RAX) [flags] "xorl %edx, %edx; div{w} {b}";
    DivSigned32(a: RAX, b: late GPR(32)) -> (d: RAX, t: temporary early RDX) [flags] "cltd; idivl {b}";
    DivSigned64(a: RAX, b: late GPR) -> (d: RAX, t: temporary early RDX) [flags] "cqto; idivq {b}";
    /// The remainder by -1 is 0, also where the quotient would overflow and trap.
    RemSigned32(a: RAX, b: late GPR(32)) -> (d: early RDX, t: temporary RAX) [flags] "xorl %edx, %edx; cmpl $-1, {b}; je 1f; cltd; idivl {b}; 1:";
    RemSigned64(a: RAX, b: late GPR) -> (d: early RDX, t: temporary RAX) [flags] "xorl %edx, %edx; cmpq $-1, {b}; je 1f; cqto; idivq {b}; 1:";

    Popcnt(w: Size, a: GPR(w)) -> (d: GPR(w)) [flags] "popcnt{w} {a}, {d}";
    Lzcnt(w: Size, a: GPR(w)) -> (d: GPR(w)) [flags] "lzcnt{w} {a}, {d}";
    Tzcnt(w: Size, a: GPR(w)) -> (d: GPR(w)) [flags] "tzcnt{w} {a}, {d}";
    /// The position of the highest bit that is set, or `none`.
    HighestBit(w: Size, a: GPR(w), none: late GPR(w)) -> (d: GPR(w)) [flags] "bsr{w} {a}, {d}; cmove{w} {none}, {d}";
    /// The position of the lowest bit that is set, or `none`.
    LowestBit(w: Size, a: GPR(w), none: late GPR(w)) -> (d: GPR(w)) [flags] "bsf{w} {a}, {d}; cmove{w} {none}, {d}";

    // Clearing the result first keeps `set` from waiting for what the register held.
    CmpSet(w: Size, c: Condition, a: GPR(w), b: GPR(w)) -> (d: early GPR(32)) [flags] "xorl {d}, {d}; cmp{w} {b}, {a}; set{c} {d:8}";
    CmpImmSet(w: Size, c: Condition, a: GPR(w), n: immediate) -> (d: early GPR(32)) [flags] "xorl {d}, {d}; cmp{w} ${n}, {a}; set{c} {d:8}";
    CmpSelect(w: Size, c: Condition, a: GPR(w), b: GPR(w), v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) [flags] "cmp{w} {b}, {a}; cmov{c} {yes}, {d}";
    CmpImmSelect(w: Size, c: Condition, a: GPR(w), n: immediate, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) [flags] "cmp{w} ${n}, {a}; cmov{c} {yes}, {d}";
    BitsSet(t: BitTest, w: Size, c: Condition, a: GPR(w), b: GPR(w)) -> (d: early GPR(32)) [flags] "xorl {d}, {d}; {t}{w} {b}, {a}; set{c} {d:8}";
    BitsSelect(t: BitTest, w: Size, c: Condition, a: GPR(w), b: GPR(w), v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) [flags] "{t}{w} {b}, {a}; cmov{c} {yes}, {d}";
    TestSet(w: Size, c: Condition, a: GPR(w), n: immediate) -> (d: early GPR(32)) [flags] "xorl {d}, {d}; test{w} ${n}, {a}; set{c} {d:8}";
    TestSelect(w: Size, c: Condition, a: GPR(w), n: immediate, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) [flags] "test{w} ${n}, {a}; cmov{c} {yes}, {d}";
    // These test the flags that an earlier instruction left. Only the last stage makes them.
    FlagSet(c: Condition) -> (d: GPR(32)) "set{c} {d:8}; movzbl {d:8}, {d}";
    FlagCarryImm(how: Carry, w: Size, a: GPR(w), n: immediate) -> (d: GPR(w) = a) [flags] "{how}{w} ${n}, {d}";
    FlagCarry(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "adc{w} {b}, {d}";
    FlagSelect(c: Condition, v: Size, yes: GPR(v), no: GPR(v)) -> (d: GPR(v) = no) "cmov{c} {yes}, {d}";
}
