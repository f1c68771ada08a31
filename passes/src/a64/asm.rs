//! What inline assembly may say on AArch64.

use ropt_dialects::a64::*;
use ropt_dialects::machine::Register;

use super::immediates::{is_addend, is_bitmask};
use crate::codegen::asm::Letter::{Among, Class, Immediate, Memory};
use crate::codegen::asm::{InlineAssembly, Modifier};

/// The registers whose lanes of 16 bits an instruction can name.
#[rustfmt::skip]
const LOW_VECTORS: &[Register] =
    &[v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7), v(8), v(9), v(10), v(11), v(12), v(13), v(14), v(15)];

pub(super) static INLINE_ASSEMBLY: InlineAssembly = InlineAssembly {
    letters: &[
        ('w', Class(FPR)),
        ('x', Among(LOW_VECTORS)),
        ('Q', Memory),
        ('I', Immediate(|n| n >= 0 && is_addend(n), "a constant that `add` takes")),
        ('J', Immediate(|n| n <= 0 && is_addend(n), "a constant whose negative `add` takes")),
        (
            'K',
            Immediate(
                |n| u32::try_from(n).is_ok() && is_bitmask(n, Size::Word),
                "a mask that a 32-bit `and` takes",
            ),
        ),
        ('L', Immediate(|n| is_bitmask(n, Size::Full), "a mask that a 64-bit `and` takes")),
        ('Z', Immediate(|n| n == 0, "the constant 0")),
    ],
    modifiers: &[
        ('w', Modifier::Immediate(|n| (n == 0).then(|| "wzr".into()))),
        ('x', Modifier::Immediate(|n| (n == 0).then(|| "xzr".into()))),
        ('w', Modifier::Width(GPR, 32)),
        ('x', Modifier::Width(GPR, 64)),
        ('b', Modifier::Width(FPR, 8)),
        ('h', Modifier::Width(FPR, 16)),
        ('s', Modifier::Width(FPR, 32)),
        ('d', Modifier::Width(FPR, 64)),
        ('q', Modifier::Width(FPR, 128)),
    ],
    alias: |name| match name {
        "fp" => Some(FP),
        "lr" => Some(LR),
        _ => None,
    },
    spare: &[SCRATCH, x(18), LR],
    is_unused: |name| ["nzcv", "fpsr", "fpcr"].contains(&name),
    ..InlineAssembly::PLAIN
};
