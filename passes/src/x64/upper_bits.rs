//! What each instruction leaves in the upper bits of its result. Writing 32 bits clears the rest.

use ropt_dialects::arith::Constant;
use ropt_dialects::machine::{FieldKind, MachineOp};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::codegen::isel::{Known, UpperBits};
use crate::codegen::queries::{immediate, keyword};
use crate::upper_bits;

pub(super) static TABLE: &[(&[&OpDef], UpperBits)] = upper_bits! {
    [ExtendZero, Move] => Clear(|ir, op| low_bits(first_size(ir, op)));
    [AndImm] => Clear(|ir, op| immediate(ir, op) as u64 & low_bits(first_size(ir, op)));
    [ExtendSign] => Extend(|ir, op| Known::signed(first_size(ir, op), last_size(ir, op)));

    [Lea, AddLoad, Sub, SubLoad, OrLoad, XorLoad, Mul, MulImm, MulLoad, Neg, Not, Shl, ShlImm, Shlx, Shr, Shrx, Sar, Sarx,
        RotateImm, RotateLeft, RotateRight, AndNot, LowestSet, KeepLow, CmpCarry, CmpCarryImm, DivUnsigned, RemUnsigned]
        => Are(|ir, op| Known::unsigned(last_size(ir, op)));
    [Load, LoadZero] => Are(|ir, op| Known::unsigned(first_size(ir, op)));
    [LoadSign] => Are(|ir, op| written(ir, op, Known::signed(first_size(ir, op), 64)));
    [ShrImm] => Are(|ir, op| Known::unsigned(shifted_size(ir, op)));
    [SarImm] => Are(|ir, op| written(ir, op, Known::signed(shifted_size(ir, op), 64)));
    [DivSigned32, RemSigned32, SingleToBits] => Are(|_, _| Known::unsigned(32));
    [Popcnt, Lzcnt, Tzcnt] => Are(|_, _| Known::unsigned(7));
    [CmpSet, CmpImmSet, BitsSet, TestSet, FloatSet] => Are(|_, _| Known::unsigned(1));
    [Constant] => Are(|ir, op| match ir.constant_int(ir.result(op)) {
        Some(number) if number >= 0 || ir.ty(ir.result(op)) == Type::I64 => Known::constant(number),
        _ => Known::NOTHING,
    });

    [Or, Xor, CmpSelect, CmpImmSelect, BitsSelect, TestSelect, FloatCmpSelect] => Follow(|ir, op, all| {
        written(ir, op, all[all.len() - 2].common(all[all.len() - 1]))
    });
    [OrImm, XorImm] => Follow(|ir, op, all| written(ir, op, all[0].common(Known::constant(immediate(ir, op)))));
    [And] => Follow(|ir, op, all| written(ir, op, all[0].and(all[1])));
    [AndLoad] => Follow(|ir, op, all| written(ir, op, all[0].and(Known::NOTHING)));
};

fn low_bits(count: u32) -> u64 {
    u64::MAX >> (64 - count)
}

fn first_size(ir: &Ir, op: Op) -> u32 {
    keyword(ir, op).map_or(64, Size::bits)
}

/// The size at which an instruction writes its result, which is the last that it names.
pub(super) fn result_size(ir: &Ir, op: Op) -> Option<Size> {
    MachineOp::of(ir, op)?.fields.iter().rev().find_map(|field| match field.kind {
        FieldKind::Keyword { slot, .. } => Size::get(ir.cx(), ir.attr(op, slot)?),
        _ => None,
    })
}

fn last_size(ir: &Ir, op: Op) -> u32 {
    result_size(ir, op).map_or(64, Size::bits)
}

/// The bits that a shift to the right leaves.
fn shifted_size(ir: &Ir, op: Op) -> u32 {
    let size = first_size(ir, op);
    size - (immediate(ir, op) as u32 & (size - 1))
}

fn written(ir: &Ir, op: Op, known: Known) -> Known {
    known.cleared_from(last_size(ir, op))
}
