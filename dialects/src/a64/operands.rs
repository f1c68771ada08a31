//! The registers and keywords of AArch64 instructions.

use ropt_ir::prelude::*;

use crate::machine::{Register, RegisterClass};

/// The general-purpose registers.
pub const GPR: RegisterClass = RegisterClass::Integer;
/// The registers of floats and vectors.
pub const FPR: RegisterClass = RegisterClass::Float;

/// The general-purpose register of a number.
pub const fn x(number: u8) -> Register {
    Register::new(GPR, number)
}

/// The float and vector register of a number.
pub const fn v(number: u8) -> Register {
    Register::new(FPR, number)
}

/// The register that is kept free for use within a row, and for reaching far into a frame.
pub const SCRATCH: Register = x(16);
/// The frame pointer.
pub const FP: Register = x(29);
/// The register in which a call leaves the return address.
pub const LR: Register = x(30);
/// The stack pointer.
pub const SP: Register = x(31);

macro_rules! numbered {
    ($letter:literal, $last:literal) => {
        numbered!($letter, $last: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30)
    };
    ($letter:literal, $last:literal: $($number:literal)*) => {
        &[$(concat!($letter, $number),)* $last]
    };
}

/// A register's name at a width in bits, where 0 is its full width.
pub fn register_name(register: Register, bits: u32) -> Option<&'static str> {
    let names: &[&str; 32] = match (register.class(), bits) {
        (GPR, 0 | 64) => numbered!("x", "sp"),
        (GPR, ..=32) => numbered!("w", "wsp"),
        (FPR, 0) => numbered!("v", "v31"),
        (FPR, 8) => numbered!("b", "b31"),
        (FPR, 16) => numbered!("h", "h31"),
        (FPR, 32) => numbered!("s", "s31"),
        (FPR, 64) => numbered!("d", "d31"),
        (FPR, 128) => numbered!("q", "q31"),
        _ => return None,
    };
    names.get(usize::from(register.number())).copied()
}

enum_attr! {
    /// The size at which an integer is computed. Its value is the number of bits.
    pub enum Size = "a64.size", Bare { Word = "w" = 32, Full = "x" = 64 }
}

enum_attr! {
    /// The low part of a general-purpose register, as a suffix. Its value is the number of bits.
    pub enum Part = "a64.part", Bare { Byte = "b" = 8, Half = "h" = 16, Word = "w" = 32 }
}

enum_attr! {
    /// The size of a float, of a lane or of a whole vector. Its value is the number of bits.
    pub enum Format = "a64.format", Bare {
        Byte = "b" = 8, Half = "h" = 16, Single = "s" = 32, Double = "d" = 64, Quad = "q" = 128,
    }
}

enum_attr! {
    /// How an operand is shifted before it is used.
    pub enum Shift = "a64.shift", Bare { Left = "lsl", Logical = "lsr", Arithmetic = "asr" }
}

enum_attr! {
    /// How an operand is extended before it is used, as the start of a word that a [`Part`] ends.
    pub enum Extend = "a64.extend", Bare { Signed = "sxt", Unsigned = "uxt" }
}

enum_attr! {
    /// A test of the condition flags, in the order of their encoding.
    pub enum Condition = "a64.condition", Bare {
        Equal = "eq", NotEqual = "ne", HigherOrSame = "hs", Lower = "lo",
        Minus = "mi", Plus = "pl", Overflow = "vs", NoOverflow = "vc",
        Higher = "hi", LowerOrSame = "ls", GreaterOrEqual = "ge", Less = "lt",
        Greater = "gt", LessOrEqual = "le",
    }
}

enum_attr! {
    /// What a branch that needs no flags asks of a register or a bit.
    pub enum ZeroTest = "a64.zero_test", Bare { IsZero = "z", NotZero = "nz" }
}

enum_attr! {
    /// Where a float is rounded to, as the end of `frint`.
    pub enum Direction = "a64.direction", Bare {
        NearestEven = "n", NearestAway = "a", Down = "m", Up = "p", TowardZero = "z",
    }
}

enum_attr! {
    /// What a prefetch prepares for, as the start of its operation's name.
    pub enum Hint = "a64.hint", Bare { ForLoad = "pld", ForStore = "pst" }
}
