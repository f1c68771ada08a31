//! Inline assembly. Its text and its constraints grow more definite with each stage: `isel` writes
//! immediates into the text, and `regalloc` the registers.

mod constraints;
mod registers;
mod select;
mod text;

use ropt_dialects::machine::{Register, RegisterClass};

pub(super) use self::registers::{Demands, assign, demands, written};
pub(super) use self::select::select;
pub(super) use self::text::{finished, most_lines};

/// What a letter of a constraint allows.
#[derive(Clone, Copy)]
pub enum Letter {
    /// Any register of a class.
    Class(RegisterClass),
    /// One of these registers, which are of one class.
    Among(&'static [Register]),
    /// A constant that passes a test, and what that asks for, as it completes "must be ...".
    Immediate(fn(i64) -> bool, &'static str),
    /// Memory that a register points to.
    Memory,
}

/// How the letter in `${0:k}` changes the text of an operand.
#[derive(Clone, Copy)]
pub enum Modifier {
    /// A register of this class is named at this width.
    Width(RegisterClass, u32),
    /// A register has this name, if it has one.
    Register(fn(Register) -> Option<&'static str>),
    /// An immediate is written so, if it can be.
    Immediate(fn(i64) -> Option<String>),
}

/// What inline assembly may say on a target, beyond what it may on all: the constraints `r`, `m`, `i`,
/// `n` and `g`, the modifiers `a`, `c` and `n`, registers by name, and the clobbers `memory` and `cc`.
pub struct InlineAssembly {
    /// The letters of constraints.
    pub letters: &'static [(char, Letter)],
    /// The modifiers. A letter may have one meaning for registers, and another for immediates.
    pub modifiers: &'static [(char, Modifier)],
    /// Whether a register without a modifier is named at the width of its value.
    pub names_follow_types: bool,
    /// What comes before an immediate.
    pub immediate_prefix: &'static str,
    /// What comes before and after the register that points to a memory operand.
    pub memory: [&'static str; 2],
    /// The register of a name that its instructions do not print.
    pub alias: fn(&str) -> Option<Register>,
    /// The registers that are never allocated, and that assembly may still clobber.
    pub spare: &'static [Register],
    /// Whether a clobber names something in which compiled code keeps nothing.
    pub is_unused: fn(&str) -> bool,
}

impl InlineAssembly {
    /// Only what all targets have.
    pub const PLAIN: Self = Self {
        letters: &[],
        modifiers: &[],
        names_follow_types: false,
        immediate_prefix: "",
        memory: ["[", "]"],
        alias: |_| None,
        spare: &[],
        is_unused: |_| false,
    };
}

/// The number in a name such as `x10`, if it starts with `prefix` and is below `count`.
pub fn numbered(name: &str, prefix: &str, count: u8) -> Option<u8> {
    name.strip_prefix(prefix)?.parse().ok().filter(|&number| number < count)
}
