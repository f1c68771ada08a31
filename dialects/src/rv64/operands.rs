//! The registers and keywords of RISC-V instructions.

use ropt_ir::prelude::*;

use crate::machine::{Register, RegisterClass};

/// The integer registers.
pub const GPR: RegisterClass = RegisterClass::Integer;
/// The floating-point registers.
pub const FPR: RegisterClass = RegisterClass::Float;

/// The return address.
pub const RA: Register = x(1);
/// The stack pointer.
pub const SP: Register = x(2);
/// The frame pointer, in a function that needs one.
pub const S0: Register = x(8);
/// The scratch register.
pub const T6: Register = x(31);

/// The integer register of a number.
pub const fn x(number: u8) -> Register {
    Register::new(GPR, number)
}

/// The floating-point register of a number.
pub const fn f(number: u8) -> Register {
    Register::new(FPR, number)
}

static INTEGER_NAMES: [&str; 32] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4",
    "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4",
    "t5", "t6",
];

static FLOAT_NAMES: [&str; 32] = [
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2",
    "fa3", "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9",
    "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

/// A register's name in the calling convention, which is the same at any width.
pub fn register_name(register: Register, _bits: u32) -> Option<&'static str> {
    let names = match register.class() {
        GPR => &INTEGER_NAMES,
        FPR => &FLOAT_NAMES,
        RegisterClass::Other => return None,
    };
    names.get(usize::from(register.number())).copied()
}

enum_attr! {
    /// How much is loaded, stored or moved, as a suffix. Its value is the number of bits.
    pub enum Size = "rv64.size", Bare { Byte = "b" = 8, Half = "h" = 16, Word = "w" = 32, Doubleword = "d" = 64 }
}

enum_attr! {
    /// The format of a float, as a suffix.
    pub enum Precision = "rv64.precision", Bare { Single = "s", Double = "d" }
}

enum_attr! {
    /// The integer that a float is converted to or from, as a suffix.
    pub enum IntegerFormat = "rv64.integer_format", Bare { Signed32 = "w", Unsigned32 = "wu", Signed64 = "l", Unsigned64 = "lu" }
}

enum_attr! {
    /// How a float is rounded to an integer.
    pub enum Rounding = "rv64.rounding", Bare { ToEven = "rne", ToZero = "rtz", Down = "rdn", Up = "rup", AwayAtTies = "rmm" }
}

enum_attr! {
    /// How a branch compares two whole registers. Each stands beside its opposite.
    pub enum Condition = "rv64.condition", Bare {
        Equal = "eq", NotEqual = "ne", Less = "lt", GreaterOrEqual = "ge", Greater = "gt", LessOrEqual = "le",
        Below = "ltu", AboveOrEqual = "geu", Above = "gtu", BelowOrEqual = "leu",
    }
}
