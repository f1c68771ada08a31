//! What each instruction leaves in the upper bits of its result.

use ropt_dialects::arith::Constant;
use ropt_dialects::rv64::*;
use ropt_ir::prelude::*;

use super::operands::in_register;
use crate::codegen::isel::{Known, UpperBits};
use crate::codegen::queries::{immediate, keyword};
use crate::upper_bits;

const WORD: Known = Known::signed(32, 64);

pub(super) static TABLE: &[(&[&OpDef], UpperBits)] = upper_bits! {
    [ExtendWord] => Extend(|_, _| WORD);
    [ExtendSign] => Extend(|ir, op| Known::signed(64 - count(ir, op), 64));
    [ExtendZero] => Clear(|ir, op| u64::MAX >> count(ir, op));
    [Andi] => Clear(|ir, op| immediate(ir, op) as u64);

    [Addw, Addiw, Subw, Negw, Mulw, Divw, Divuw, Remw, Remuw, Sllw, Slliw, Srlw, Sraw, Sraiw] => Are(|_, _| WORD);
    [Slt, Slti, Sltu, Sltiu, Seqz, Snez, Feq, Flt, Fle] => Are(|_, _| Known::unsigned(1));
    [Srli] => Are(|ir, op| Known::unsigned(64 - count(ir, op)));
    [Srai] => Are(|ir, op| Known::signed(64 - count(ir, op), 64));
    [Srliw] => Are(|ir, op| match count(ir, op) {
        0 => WORD,
        count => Known::unsigned(32 - count),
    });
    [Load, ToBits] => Are(|ir, op| Known::signed(bits(ir, op), 64));
    [LoadUnsigned] => Are(|ir, op| Known::unsigned(bits(ir, op)));
    [FloatToInt] => Are(|ir, op| match keyword(ir, op) {
        Some(IntegerFormat::Signed32 | IntegerFormat::Unsigned32) => WORD,
        _ => Known::NOTHING,
    });
    [Constant] => Are(|ir, op| {
        in_register(ir.cx(), Constant::assume(op).value(ir)).map_or(Known::NOTHING, Known::constant)
    });

    [Or, Xor, Pick, PickZero] => AsLastTwo;
    [Ori, Xori] => Follow(|ir, op, operands| operands[0].common(Known::constant(immediate(ir, op))));
    [And] => Follow(|_, _, operands| operands[0].and(operands[1]));
};

fn count(ir: &Ir, op: Op) -> u32 {
    immediate(ir, op) as u32 & 63
}

fn bits(ir: &Ir, op: Op) -> u32 {
    keyword(ir, op).map_or(64, Size::bits)
}
