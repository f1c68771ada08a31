//! What inline assembly may say on RISC-V.

use ropt_dialects::rv64::*;

use super::operands::IMMEDIATES;
use crate::codegen::asm::Letter::{Class, Immediate, Memory};
use crate::codegen::asm::{InlineAssembly, Modifier, numbered};

pub(super) static INLINE_ASSEMBLY: InlineAssembly = InlineAssembly {
    letters: &[
        ('f', Class(FPR)),
        ('A', Memory),
        ('I', Immediate(|n| IMMEDIATES.contains(&n), "a constant from -2048 to 2047")),
        ('J', Immediate(|n| n == 0, "the constant 0")),
        ('K', Immediate(|n| (0..32).contains(&n), "a constant from 0 to 31")),
    ],
    modifiers: &[
        ('z', Modifier::Immediate(|n| Some(if n == 0 { "zero".into() } else { n.to_string() }))),
        ('z', Modifier::Width(GPR, 64)),
        ('i', Modifier::Immediate(|_| Some("i".into()))),
        ('i', Modifier::Register(|_| Some(""))),
    ],
    memory: ["0(", ")"],
    alias: |name| match name {
        "fp" => Some(S0),
        _ => numbered(name, "x", 32).map(x).or(numbered(name, "f", 32).map(f)),
    },
    spare: &[RA, T6],
    is_unused: |name| {
        ["fflags", "frm", "vl", "vtype"].contains(&name) || numbered(name, "v", 32).is_some()
    },
    ..InlineAssembly::PLAIN
};
