//! The registers and the instructions.

use ropt::dialects::machine::{Register, RegisterClass};
use ropt::prelude::*;

pub const GPR: RegisterClass = RegisterClass::Integer;

pub const fn r(number: u8) -> Register {
    Register::new(GPR, number)
}

pub const FP: Register = r(11);
/// It is never allocated, so any row may overwrite it.
pub const IP: Register = r(12);
pub const SP: Register = r(13);

#[rustfmt::skip]
pub fn name(register: Register, _bits: u32) -> Option<&'static str> {
    let names = [
        ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "fp", "ip", "sp", "lr", "pc"],
        ["q0", "q1", "q2", "q3", "q4", "q5", "q6", "q7", "q8", "q9", "q10", "q11", "q12", "q13", "q14", "q15"],
    ];
    names.get(register.class() as usize)?.get(usize::from(register.number())).copied()
}

enum_attr! {
    pub enum Operation = "arm.operation", Bare {
        Add = "add", Sub = "sub", And = "and", Or = "orr", Xor = "eor",
        Mul = "mul", Left = "lsl", Right = "lsr", RightSigned = "asr",
    }
}

enum_attr! {
    pub enum Access = "arm.access", Bare {
        LoadByte = "ldrb", LoadHalf = "ldrh", LoadWord = "ldr",
        StoreByte = "strb", StoreHalf = "strh", StoreWord = "str",
    }
}

enum_attr! {
    /// Each stands beside its opposite, which is what `flip_keyword` needs.
    pub enum Condition = "arm.condition", Bare {
        Eq = "eq", Ne = "ne", Lt = "lt", Ge = "ge", Gt = "gt", Le = "le", Lo = "lo", Hs = "hs", Hi = "hi", Ls = "ls",
    }
}

ropt::dialects::instructions! {
    dialect "arm", name;

    Mov(a: GPR) -> (d: GPR) [copies] "mov {d}, {a}";
    Binary(op: Operation, a: GPR, b: GPR) -> (d: GPR) "{op} {d}, {a}, {b}";
    BinaryImm(op: Operation, a: GPR, n: immediate) -> (d: GPR) "{op} {d}, {a}, #{n}";
    Umull(a: GPR, b: GPR) -> (low: GPR, high: GPR) "umull {low}, {high}, {a}, {b}";
    Smull(a: GPR, b: GPR) -> (low: GPR, high: GPR) "smull {low}, {high}, {a}, {b}";
    Clz(a: GPR) -> (d: GPR) "clz {d}, {a}";
    ExtendZero(a: GPR, bits: immediate) -> (d: GPR) "ubfx {d}, {a}, #0, #{bits}";
    ExtendSign(a: GPR, bits: immediate) -> (d: GPR) "sbfx {d}, {a}, #0, #{bits}";
    Load(op: Access, m: address) -> (d: GPR) [reads] "{op} {d}, {m}";
    Store(op: Access, a: GPR, m: address) [writes] "{op} {a}, {m}";

    // No flag lives from one op to the next, so a compare is in the row of what tests it.
    Set(c: Condition, a: GPR, b: GPR) -> (d: GPR) [flags] "cmp {a}, {b}; mov {d}, #0; mov{c} {d}, #1";
    Pick(bit: GPR, yes: GPR, no: GPR) -> (d: GPR = no) [flags] "tst {bit}, #1; movne {d}, {yes}";
    Branch(c: Condition, a: GPR, b: GPR, yes: label, no: label) [flags] "cmp {a}, {b}; b{c} {yes}";
    BranchBit(c: Condition, bit: GPR, yes: label, no: label) [flags] "tst {bit}, #1; b{c} {yes}";
    Jump(to: label) "b {to}";
    Trap() [stops, writes] "udf #0";

    Short(n: immediate) -> (d: GPR) "movw {d}, #{n}";
    Long(n: immediate) -> (d: GPR) "movw {d}, #:lower16:{n}; movt {d}, #:upper16:{n}";
    AddressOf(m: address) -> (d: GPR) "add {d}, {m.base}, #{m.offset}";
    // Reading `pc` gives the address of the instruction, plus 8.
    Local(s: symbol) -> (d: GPR) "ldr {d}, 2f; 1: add {d}, pc, {d}; b 3f; 2: .word {s}-(1b+8); 3:";
    External(s: symbol) -> (d: GPR) "ldr {d}, 2f; 1: ldr {d}, [pc, {d}]; b 3f; 2: .word {s}(GOT_PREL)+(2b-(1b+8)); 3:";

    Entry() [abi] "";
    Call(f: symbol) [abi, calls, flags] "bl {f}";
    CallPointer(f: GPR) [abi, calls, flags] "blx {f}";
    Return() [abi, returns] "bx lr";

    Enter() [writes] "push {{fp, lr}}; mov fp, sp";
    Leave() [writes] "mov sp, fp; pop {{fp, lr}}";
    /// Takes bytes of the stack. It touches each page, so that none of the guard is skipped.
    Grow(bytes: GPR) [flags, moves_stack]
        "sub ip, sp, {bytes}; 1: sub sp, sp, #2048; cmp sp, ip; movlo sp, ip; strhi ip, [sp]; bhi 1b";
    /// An address that depends on where the stack pointer now is.
    StackAddress(m: address) -> (d: GPR) [reads] "add {d}, {m.base}, #{m.offset}";
    SaveStack() -> (d: GPR) [reads] "mov {d}, sp";
    RestoreStack(a: GPR) [moves_stack] "mov sp, {a}";
}
