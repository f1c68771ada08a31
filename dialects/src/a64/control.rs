//! Instructions that branch, call, and keep the stack.

use super::operands::*;

crate::instructions! {
    dialect "a64", register_name;

    Jump(to: label) "b {to}";
    CmpJump(w: Size, c: Condition, a: GPR(w), b: GPR(w), yes: label, no: label) [flags] "cmp {a}, {b}; b.{c} {yes}";
    CmpImmJump(w: Size, c: Condition, a: GPR(w), n: immediate, yes: label, no: label) [flags] "cmp {a}, #{n}; b.{c} {yes}";
    TestJump(w: Size, c: Condition, a: GPR(w), n: immediate, yes: label, no: label) [flags] "tst {a}, #{n}; b.{c} {yes}";
    FloatJump(p: Format, c: Condition, a: FPR(p), b: FPR(p), yes: label, no: label) [flags] "fcmp {a}, {b}; b.{c} {yes}";
    ZeroJump(w: Size, z: ZeroTest, a: GPR(w), yes: label, no: label) "cb{z} {a}, {yes}";
    BitJump(w: Size, z: ZeroTest, a: GPR(w), bit: immediate, yes: label, no: label) "tb{z} {a}, #{bit}, {yes}";
    TableJump(start: GPR, index: GPR, to: table) "ldrsw x16, [{start}, {index}, lsl #2]; add x16, x16, {start}; br x16";
    /// It raises `SIGILL`.
    Trap() [stops, writes] "udf #0";

    /// The function's arguments arrive.
    Entry() [abi] "";
    Call(f: symbol) [abi, calls, flags] "bl {f}";
    CallPointer(f: GPR) [abi, calls, flags] "blr {f}";
    TailCall(f: symbol) [abi, returns] "b {f}";
    TailCallPointer(f: GPR) [abi, returns] "br {f}";
    Return() [abi, returns] "ret";

    /// Takes a multiple of 16 bytes of the stack. It touches each page, so that none of the guard is skipped.
    GrowStack(bytes: GPR) [flags, moves_stack]
        "mov x16, {bytes}; 1: ldr xzr, [sp]; cmp x16, #4096; b.lo 2f; sub sp, sp, #4096; sub x16, x16, #4096; b 1b; 2: sub sp, sp, x16; ldr xzr, [sp]";
    /// An address that depends on where the stack pointer now is.
    StackAddress(m: address) -> (d: GPR) [reads] "add {d}, {m.base}, #{m.offset}";
    SaveStack() -> (d: GPR) [reads] "mov {d}, sp";
    RestoreStack(a: GPR) [moves_stack] "mov sp, {a}";
    TouchStack() [writes] "ldr xzr, [sp]";
    /// Lowers the stack pointer to `end`, a whole number of pages, and touches each.
    ProbeStack(end: GPR) [flags, writes] "1: sub sp, sp, #4096; ldr xzr, [sp]; cmp sp, {end}; b.ne 1b";
    /// Takes `n` bytes of the stack, and stores at their start.
    Push(a: GPR, n: immediate) [writes] "str {a}, [sp, #-{n}]!";
    PushPair(a: GPR, b: GPR, n: immediate) [writes] "stp {a}, {b}, [sp, #-{n}]!";
    Pop(n: immediate) -> (d: GPR) [writes] "ldr {d}, [sp], #{n}";
    PopPair(n: immediate) -> (d: GPR, e: GPR) [writes] "ldp {d}, {e}, [sp], #{n}";
    /// For unwinding: the caller's stack pointer is `n` bytes above `base`.
    FrameAt(base: GPR, n: immediate) [writes] ".cfi_def_cfa {base}, {n}";
    /// For unwinding: the caller's value of the register that DWARF numbers `r` is `n` bytes from its stack pointer.
    SavedAt(r: immediate, n: immediate) [writes] ".cfi_offset {r}, {n}";
    /// For unwinding: that register has the caller's value again.
    Restored(r: immediate) [writes] ".cfi_restore {r}";
}
