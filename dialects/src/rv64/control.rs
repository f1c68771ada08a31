//! Instructions that branch, call, and keep the stack.

use super::operands::*;

crate::instructions! {
    dialect "rv64", register_name;

    Jump(to: label) "j {to}";
    FarJump(to: label) "jump {to}, t6";
    Branch(c: Condition, a: GPR, b: GPR, yes: label, no: label) "b{c} {a}, {b}, {yes}";
    BranchZero(c: Condition, a: GPR, yes: label, no: label) "b{c} {a}, zero, {yes}";
    TableJump(start: GPR, index: GPR, to: table) "slli t6, {index}, 2; add t6, t6, {start}; lw t6, 0(t6); add t6, t6, {start}; jr t6";
    Trap() [stops, writes] "unimp";

    /// The function's arguments arrive.
    Entry() [abi] "";
    Call(f: symbol) [abi, calls] "call {f}@plt";
    CallPointer(f: GPR) [abi, calls] "jalr {f}";
    TailCall(f: symbol) [abi, returns] "tail {f}@plt";
    TailCallPointer(f: GPR) [abi, returns] "jr {f}";
    Return() [abi, returns] "ret";

    /// Takes a multiple of 16 bytes of the stack. It touches each half page, so that none of the guard is skipped.
    GrowStack(bytes: GPR) -> (t: temporary GPR = bytes) [moves_stack] "li t6, 2048; 1: bltu {t}, t6, 2f; sub sp, sp, t6; ld zero, 0(sp); sub {t}, {t}, t6; j 1b; 2: sub sp, sp, {t}; ld zero, 0(sp)";
    /// An address that depends on where the stack pointer is now.
    StackAddress(m: address) -> (d: GPR) [reads] "addi {d}, {m.base}, {m.offset}";
    SaveStack() -> (d: GPR) [reads] "mv {d}, sp";
    RestoreStack(a: GPR) [moves_stack] "mv sp, {a}";
    /// Lowers the stack pointer to `end`, a whole number of half pages, and touches each.
    ProbeStack(end: GPR) [writes] "1: addi sp, sp, -2048; ld zero, 0(sp); bne sp, {end}, 1b";
    /// For unwinding: the caller's stack pointer is `n` bytes above `base`.
    FrameAt(base: GPR, n: immediate) [writes] ".cfi_def_cfa {base}, {n}";
    /// For unwinding: the register of this DWARF number is `n` bytes from the caller's stack pointer.
    SavedAt(number: immediate, n: immediate) [writes] ".cfi_offset {number}, {n}";
    /// For unwinding: the register of this DWARF number has the caller's value again.
    Restored(number: immediate) [writes] ".cfi_restore {number}";
}
