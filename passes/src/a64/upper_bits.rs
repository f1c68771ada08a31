//! What each instruction leaves in the upper bits of its result.

use ropt_dialects::a64::*;
use ropt_dialects::arith::Constant;
use ropt_dialects::machine::MachineOp;
use ropt_ir::prelude::*;

use crate::codegen::isel::{Known, UpperBits};
use crate::codegen::queries::{immediate, keyword};
use crate::upper_bits;

pub(super) static TABLE: &[(&[&OpDef], UpperBits)] = upper_bits! {
    [ExtendSign] => Extend(|ir, op| Known::signed(part(ir, op), size(ir, op)));
    [ExtendZero] => Clear(|ir, op| ones(part(ir, op)));
    [Move] => Clear(|ir, op| ones(size(ir, op)));
    [AndImm] => Clear(|ir, op| immediate(ir, op) as u64 & ones(size(ir, op)));

    [
        Load, Add, AddImm, AddShifted, AddExtended, Sub, SubImm, SubShifted, SubExtended, Neg, Abs, Not,
        AndShifted, AndNot, OrShifted, OrNot, XorShifted, XorNot, ShiftBy, ShiftPair, Mul, MulAdd, MulSub,
        DivSigned, DivUnsigned, FloatToBits, FloatToSigned, FloatToUnsigned,
    ] => Are(written);
    [CmpSet, CmpImmSet, FloatSet, FloatSetNanEqual] => Are(|_, _| Known::unsigned(1));
    [LeadingZeros, CountOnes] => Are(|_, _| Known::unsigned(7));
    [LoadZero] => Are(|ir, op| Known::unsigned(part(ir, op)));
    [LoadSign] => Are(|ir, op| Known::signed(part(ir, op), size(ir, op)));
    [ExtractZero] => Are(|ir, op| {
        let bits = ir.attr_named(op, "bits").and_then(|it| it.as_int(ir.cx()));
        Known::unsigned(bits.unwrap_or(64) as u32)
    });
    [ShiftImm] => Are(|ir, op| {
        let left = size(ir, op).saturating_sub(immediate(ir, op) as u32);
        match keyword(ir, op) {
            Some(Shift::Logical) => Known::unsigned(left),
            _ => written(ir, op),
        }
    });
    [Constant] => Are(|ir, op| match ir.constant_int(ir.result(op)) {
        Some(number) if ir.ty(ir.result(op)) == Type::I64 => Known::constant(number),
        Some(number) => Known::constant(i64::from(number as u32)),
        None => Known::NOTHING,
    });

    [Or, Xor, CmpSelect, CmpImmSelect, TestSelect, FloatCmpSelect] => Follow(|ir, op, operands| match operands {
        [.., a, b] => within(ir, op, a.common(*b)),
        _ => Known::NOTHING,
    });
    [OrImm, XorImm] => Follow(|ir, op, operands| within(ir, op, operands[0].common(Known::constant(immediate(ir, op)))));
    [And] => Follow(|ir, op, operands| within(ir, op, operands[0].and(operands[1])));
};

/// The bits of the register that an instruction computes. It clears the others.
fn size(ir: &Ir, op: Op) -> u32 {
    MachineOp::of(ir, op).and_then(|it| it.result_bits(ir)).unwrap_or(64)
}

fn written(ir: &Ir, op: Op) -> Known {
    Known::unsigned(size(ir, op))
}

/// What is left of `known` in the bits that are computed, with zeros above those.
fn within(ir: &Ir, op: Op, known: Known) -> Known {
    match size(ir, op) {
        64 => known,
        bits => known.and(Known::constant(ones(bits) as i64)),
    }
}

fn ones(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

fn part(ir: &Ir, op: Op) -> u32 {
    keyword(ir, op).map_or(64, Part::bits)
}
