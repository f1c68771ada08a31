//! Instructions that branch, call, and keep the stack.

use super::operands::*;

crate::instructions! {
    dialect "x64", register_name;

    Jump(to: label) "jmp {to}";
    CmpJump(w: Size, c: Condition, a: GPR(w), b: GPR(w), yes: label, no: label) [flags] "cmp{w} {b}, {a}; j{c} {yes}";
    CmpImmJump(w: Size, c: Condition, a: GPR(w), n: immediate, yes: label, no: label) [flags] "cmp{w} ${n}, {a}; j{c} {yes}";
    CmpLoadJump(w: Size, c: Condition, a: GPR(w), m: address, yes: label, no: label) [flags, reads] "cmp{w} {m}, {a}; j{c} {yes}";
    TestJump(w: Size, c: Condition, a: GPR(w), n: immediate, yes: label, no: label) [flags] "test{w} ${n}, {a}; j{c} {yes}";
    LoadCmpImmJump(w: Size, c: Condition, m: address, n: immediate, yes: label, no: label) [flags, reads] "cmp{w} ${n}, {m}; j{c} {yes}";
    BitsJump(t: BitTest, w: Size, c: Condition, a: GPR(w), b: GPR(w), yes: label, no: label) [flags] "{t}{w} {b}, {a}; j{c} {yes}";
    /// Tests the flags that an earlier instruction left. Only the last stage makes it.
    FlagJump(c: Condition, yes: label, no: label) "j{c} {yes}";
    TableJump(start: GPR, index: GPR, to: table) -> (t: temporary early GPR) [flags] "movslq ({start},{index},4), {t}; addq {start}, {t}; jmp *{t}";
    Trap() [stops, writes] "ud2";

    /// The function's arguments arrive.
    Entry() [abi] "";
    Call(f: symbol) [abi, calls, flags] "call {f}@PLT";
    CallPointer(f: GPR) [abi, calls, flags] "call *{f}";
    TailCall(f: symbol) [abi, returns] "jmp {f}@PLT";
    TailCallPointer(f: GPR) [abi, returns] "jmp *{f}";
    Return() [abi, returns] "ret";
    // Code that was compiled for SSE is slow while the upper halves of the vector registers are in use.
    CleanCall(f: symbol) [abi, calls, flags] "vzeroupper; call {f}@PLT";
    CleanCallPointer(f: GPR) [abi, calls, flags] "vzeroupper; call *{f}";
    CleanReturn() [abi, returns] "vzeroupper; ret";

    /// Takes a multiple of 16 bytes of the stack. It touches each page, so that none of the guard is skipped.
    GrowStack(bytes: GPR, m: address) -> (d: GPR = bytes) [flags, moves_stack] "1: cmpq $4096, {d}; jb 2f; subq $4096, %rsp; orq $0, (%rsp); subq $4096, {d}; jmp 1b; 2: subq {d}, %rsp; orq $0, (%rsp); leaq {m}, {d}";
    SaveStack() -> (d: GPR) [reads] "movq %rsp, {d}";
    RestoreStack(a: GPR) [moves_stack] "movq {a}, %rsp";
    /// Lowers the stack pointer to `end`, a whole number of pages, and touches each.
    ProbeStack(end: GPR) [flags, writes] "1: subq $4096, %rsp; orq $0, (%rsp); cmpq {end}, %rsp; jne 1b";
    Push(a: GPR) [writes] "pushq {a}";
    Pop() -> (d: GPR) [writes] "popq {d}";
    /// For unwinding: the caller's stack pointer is `n` bytes above `base`.
    FrameAt(base: GPR, n: immediate) [writes] ".cfi_def_cfa {base}, {n}";
    /// For unwinding: the caller's `a` is `n` bytes from the caller's stack pointer.
    SavedAt(a: GPR, n: immediate) [writes] ".cfi_offset {a}, {n}";
}
