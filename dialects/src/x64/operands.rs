//! The registers and keywords of x86-64 instructions.

use ropt_ir::prelude::*;

use crate::machine::{Register, RegisterClass};

/// The general-purpose registers.
pub const GPR: RegisterClass = RegisterClass::Integer;
/// The registers of floats and vectors.
pub const XMM: RegisterClass = RegisterClass::Float;
/// The mask registers of AVX-512.
pub const MASK: RegisterClass = RegisterClass::Other;
/// The register in which an SSE blend takes its mask.
pub const XMM0: Register = xmm(0);

macro_rules! general_registers {
    ($($name:ident $number:literal $names:expr,)*) => {
        $(#[doc = concat!("`", stringify!($name), "`.")]
        pub const $name: Register = Register::new(GPR, $number);)*
        /// Each register's name at 8, 16, 32 and 64 bits.
        static GENERAL_NAMES: [[&str; 4]; 16] = [$($names),*];
    };
}

general_registers! {
    RAX 0 ["al", "ax", "eax", "rax"],
    RCX 1 ["cl", "cx", "ecx", "rcx"],
    RDX 2 ["dl", "dx", "edx", "rdx"],
    RBX 3 ["bl", "bx", "ebx", "rbx"],
    RSP 4 ["spl", "sp", "esp", "rsp"],
    RBP 5 ["bpl", "bp", "ebp", "rbp"],
    RSI 6 ["sil", "si", "esi", "rsi"],
    RDI 7 ["dil", "di", "edi", "rdi"],
    R8 8 ["r8b", "r8w", "r8d", "r8"],
    R9 9 ["r9b", "r9w", "r9d", "r9"],
    R10 10 ["r10b", "r10w", "r10d", "r10"],
    R11 11 ["r11b", "r11w", "r11d", "r11"],
    R12 12 ["r12b", "r12w", "r12d", "r12"],
    R13 13 ["r13b", "r13w", "r13d", "r13"],
    R14 14 ["r14b", "r14w", "r14d", "r14"],
    R15 15 ["r15b", "r15w", "r15d", "r15"],
}

macro_rules! vector_names {
    ($($number:literal)*) => { [$([concat!("xmm", $number), concat!("ymm", $number), concat!("zmm", $number)]),*] };
}

/// Each register's name at 128, 256 and 512 bits.
static VECTOR_NAMES: [[&str; 3]; 16] = vector_names!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
static MASK_NAMES: [&str; 8] = ["k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7"];

/// The mask register of a number.
pub const fn mask(number: u8) -> Register {
    Register::new(MASK, number)
}

/// The SSE register of a number.
pub const fn xmm(number: u8) -> Register {
    Register::new(XMM, number)
}

/// A register's name at a width in bits, where 0 is 64 bits or `xmm`.
pub fn register_name(register: Register, bits: u32) -> Option<&'static str> {
    let number = usize::from(register.number());
    match register.class() {
        GPR => GENERAL_NAMES
            .get(number)?
            .get(if bits == 0 { 3 } else { (bits / 8).ilog2() as usize })
            .copied(),
        XMM => VECTOR_NAMES.get(number)?.get(bits as usize / 256).copied(),
        MASK => MASK_NAMES.get(number).copied(),
    }
}

enum_attr! {
    /// The size of an integer operand, as a suffix. Its value is the number of bits.
    pub enum Size = "x64.size", Bare { Byte = "b" = 8, Word = "w" = 16, Long = "l" = 32, Quad = "q" = 64 }
}

enum_attr! {
    /// The size of a float operand, as a suffix.
    pub enum Precision = "x64.precision", Bare { Single = "s", Double = "d" }
}

enum_attr! {
    /// How much of a vector register is used. Its value is the number of bits.
    pub enum Span = "x64.span", Bare { Xmm = "xmm" = 128, Ymm = "ymm" = 256, Zmm = "zmm" = 512 }
}

impl Span {
    /// The least that holds so many bytes.
    pub const fn holding(bytes: i64) -> Self {
        match bytes {
            ..=16 => Self::Xmm,
            17..=32 => Self::Ymm,
            _ => Self::Zmm,
        }
    }

    /// Its bytes.
    pub const fn bytes(self) -> i64 {
        self as i64 / 8
    }
}

enum_attr! {
    /// A test of the condition flags, in the order of their encoding.
    pub enum Condition = "x64.condition", Bare {
        Overflow = "o", NoOverflow = "no", Below = "b", AboveOrEqual = "ae",
        Equal = "e", NotEqual = "ne", BelowOrEqual = "be", Above = "a",
        Sign = "s", NoSign = "ns", Parity = "p", NoParity = "np",
        Less = "l", GreaterOrEqual = "ge", LessOrEqual = "le", Greater = "g",
    }
}

enum_attr! {
    /// An operation that can be done on memory in place.
    pub enum Alu = "x64.alu", Bare { Add = "add", Sub = "sub", And = "and", Or = "or", Xor = "xor" }
}

enum_attr! {
    /// An operation that takes the carry flag in.
    pub enum Carry = "x64.carry", Bare { Add = "adc", Sub = "sbb" }
}

enum_attr! {
    /// A test of the bits that two integers have in common, or of one bit by its position.
    pub enum BitTest = "x64.bit_test", Bare { Common = "test", One = "bt" }
}

enum_attr! {
    /// What is made of the lowest bit that is set.
    pub enum Lowest = "x64.lowest", Bare { Cleared = "blsr", Alone = "blsi", AndBelow = "blsmsk" }
}

impl Condition {
    /// The test that gives the same answer for a compare of swapped integers.
    pub fn swapped(self) -> Self {
        use Condition::*;
        let pairs = [
            (Below, Above),
            (BelowOrEqual, AboveOrEqual),
            (Less, Greater),
            (LessOrEqual, GreaterOrEqual),
        ];
        let other = |(a, b)| if self == a { Some(b) } else { (self == b).then_some(a) };
        pairs.into_iter().find_map(other).unwrap_or(self)
    }

    /// The test that gives the opposite answer.
    pub fn negated(self) -> Self {
        Self::from_bits(self.bits() ^ 1).expect("conditions come in pairs")
    }
}
