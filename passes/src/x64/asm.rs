//! What inline assembly may say on x86-64.

use ropt_dialects::x64::*;

use crate::codegen::asm::Letter::{Among, Class, Immediate};
use crate::codegen::asm::{InlineAssembly, Modifier, numbered};

pub(super) static INLINE_ASSEMBLY: InlineAssembly = InlineAssembly {
    letters: &[
        ('q', Class(GPR)),
        ('Q', Among(&[RAX, RCX, RDX, RBX])),
        ('R', Among(&[RAX, RCX, RDX, RSI, RDI, RBX, RBP])),
        ('a', Among(&[RAX])),
        ('b', Among(&[RBX])),
        ('c', Among(&[RCX])),
        ('d', Among(&[RDX])),
        ('S', Among(&[RSI])),
        ('D', Among(&[RDI])),
        ('x', Class(XMM)),
        ('v', Class(XMM)),
        ('I', Immediate(|n| (0..32).contains(&n), "a constant from 0 to 31")),
        ('J', Immediate(|n| (0..64).contains(&n), "a constant from 0 to 63")),
        ('K', Immediate(|n| i8::try_from(n).is_ok(), "a constant from -128 to 127")),
        ('M', Immediate(|n| (0..4).contains(&n), "a constant from 0 to 3")),
        ('N', Immediate(|n| u8::try_from(n).is_ok(), "a constant from 0 to 255")),
        ('e', Immediate(|n| i32::try_from(n).is_ok(), "a constant of 32 signed bits")),
        ('Z', Immediate(|n| u32::try_from(n).is_ok(), "a constant of 32 unsigned bits")),
    ],
    modifiers: &[
        ('b', Modifier::Width(GPR, 8)),
        ('w', Modifier::Width(GPR, 16)),
        ('k', Modifier::Width(GPR, 32)),
        ('q', Modifier::Width(GPR, 64)),
        (
            'h',
            Modifier::Register(|it| {
                let names = [(RAX, "ah"), (RBX, "bh"), (RCX, "ch"), (RDX, "dh")];
                names.into_iter().find(|pair| pair.0 == it).map(|pair| pair.1)
            }),
        ),
        ('x', Modifier::Width(XMM, 128)),
        ('t', Modifier::Width(XMM, 256)),
        ('g', Modifier::Width(XMM, 512)),
    ],
    names_follow_types: true,
    immediate_prefix: "$",
    memory: ["(", ")"],
    is_unused: |name| {
        let is_high = |prefix| numbered(name, prefix, 32).is_some_and(|number| number >= 16);
        ["flags", "eflags", "dirflag", "fpsr", "fpcr", "mxcsr", "st", "k0"].contains(&name)
            || numbered(name.trim_end_matches(')'), "st(", 8).or(numbered(name, "mm", 8)).is_some()
            || ["xmm", "ymm", "zmm"].into_iter().any(is_high)
    },
    ..InlineAssembly::PLAIN
};
