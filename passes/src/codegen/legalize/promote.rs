//! Doing an integer op in a wider type.

use ropt_dialects::arith::{self, *};
use ropt_dialects::math;
use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

/// An integer at another width, extended with its sign or with zeros.
pub(super) fn resize(ir: &mut Ir, value: Value, ty: Type, signed: bool) -> Value {
    let from = ir.ty(value).int_width().unwrap_or(0);
    match (ir.constant_int(value), ty.int_width().unwrap_or(0)) {
        (_, to) if to == from => value,
        (Some(constant), ..=64) => arith::integer(
            ir,
            ty,
            if signed { constant } else { zero_extend(constant, from) as i64 },
        ),
        (_, to) if to < from => TruncI::build(ir, ty, value),
        _ if signed => ExtSI::build(ir, ty, value),
        _ => ExtUI::build(ir, ty, value),
    }
}

static READ_AS_SIGNED: &[&OpDef] = &[
    DivSI::DEF,
    RemSI::DEF,
    CeilDivSI::DEF,
    FloorDivSI::DEF,
    ShRSI::DEF,
    MinSI::DEF,
    MaxSI::DEF,
    MulSIExtended::DEF,
    SIToFP::DEF,
    math::AbsI::DEF,
    math::IPowI::DEF,
];

pub(super) fn promote(ir: &mut Ir, op: Op, wide: Type) -> Outcome {
    let narrow = super::deciding_type(ir, op).ok_or("it has no type")?;
    let widths = narrow.int_width().zip(wide.int_width()).filter(|(narrow, wide)| narrow < wide);
    let (narrow_bits, wide_bits) = widths.ok_or("only an integer is promoted, to a wider one")?;
    let signed = READ_AS_SIGNED.contains(&ir.def(op))
        || ir.cast::<CmpI>(op).is_some_and(|compare| compare.predicate(ir).is_signed());
    let mut new = ir.describe(op);
    for operand in &mut new.operands {
        if ir.ty(*operand) == narrow {
            *operand = resize(ir, *operand, wide, signed);
        }
    }
    let constant = |ir: &mut Ir, value: u32| arith::integer(ir, wide, value.into());
    if ir.is::<MulSIExtended>(op) || ir.is::<MulUIExtended>(op) {
        if wide_bits < 2 * narrow_bits {
            return Err(ir.error(op, "must be promoted to at least twice its width").into());
        }
        let (product, shift) =
            (MulI::build(ir, new.operands[0], new.operands[1]), constant(ir, narrow_bits));
        let halves =
            [product, ShRUI::build(ir, product, shift)].map(|half| TruncI::build(ir, narrow, half));
        ir.replace(op, &halves);
        return Ok(());
    }
    if ir.is::<math::CountTrailingZeros>(op) {
        let (one, shift) = (constant(ir, 1), constant(ir, narrow_bits));
        let stop = ShLI::build(ir, one, shift);
        new.operands[0] = OrI::build(ir, new.operands[0], stop);
    }
    // An unsigned integer has room to spare in the wider signed type, which more targets convert.
    if ir.is::<UIToFP>(op) {
        new.def = SIToFP::DEF;
    } else if ir.is::<FPToUI>(op) {
        new.def = FPToSI::DEF;
    }
    // What did not wrap in the narrow type may do so between extended operands.
    if let Some(flags) = new.def.attr_slot(b"overflowFlags") {
        new.set_attr(flags, Overflow::make(ir.cx(), Overflow::NONE));
    }
    let widens_result = new.result_types[..] == [narrow] && !ir.is::<CmpI>(op);
    if widens_result {
        new.result_types[0] = wide;
    }
    let promoted = ir.create(&new);
    let mut result = ir.result(promoted);
    if ir.is::<math::CountLeadingZeros>(op) {
        let added = constant(ir, wide_bits - narrow_bits);
        result = SubI::build(ir, result, added);
    }
    if widens_result {
        result = TruncI::build(ir, narrow, result);
    }
    ir.replace(op, &[result]);
    Ok(())
}
