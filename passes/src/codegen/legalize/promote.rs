//! Doing an integer op in a wider type.

use ropt_dialects::arith::{self, *};
use ropt_dialects::math;
use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

use crate::codegen::known::Significant;

/// An integer at another width, extended with its sign or with zeros.
pub(in crate::codegen) fn resize(ir: &mut Ir, value: Value, ty: Type, signed: bool) -> Value {
    let [from, to] = [ir.ty(value), ty].map(|it| it.lane(ir.cx()).int_width().unwrap_or(0));
    let whole = ir.produced_by::<TruncI>(value).map(|narrowing| narrowing.input(ir));
    match int(ir, value) {
        _ if to == from => value,
        Some(number) if signed || number >= 0 || to < from => arith::integer(ir, ty, number),
        Some(number) if from < 64 => arith::integer(ir, ty, zero_extend(number, from) as i64),
        _ if to < from => TruncI::build(ir, ty, value),
        _ => match whole.filter(|&whole| Significant::of(ir, whole).fits(from, signed)) {
            Some(whole) => resize(ir, whole, ty, signed),
            None if signed => ExtSI::build(ir, ty, value),
            None => ExtUI::build(ir, ty, value),
        },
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

/// Whether doing an op in a wider type can help.
pub(super) fn takes(def: &OpDef) -> bool {
    let others = [ExtSI::DEF, ExtUI::DEF, TruncI::DEF, Bitcast::DEF, AddUIExtended::DEF];
    def.has(Traits::ELEMENTWISE) && !others.contains(&def)
}

/// The least width in which an op on so many bits can be done.
pub(super) fn least_width(def: &OpDef, bits: u32) -> u32 {
    if def == MulSIExtended::DEF || def == MulUIExtended::DEF { 2 * bits } else { bits + 1 }
}

pub(super) fn promote(ir: &mut Ir, op: Op, wide: Type) -> Outcome {
    let narrow = super::deciding_type(ir, op).ok_or("it has no type")?;
    let widths = narrow.int_width().zip(wide.int_width()).filter(|(narrow, wide)| narrow < wide);
    let (narrow_bits, wide_bits) = widths.ok_or("only an integer is promoted, to a wider one")?;
    let slot = ir.def(op).attr_slot(b"overflowFlags");
    let flags =
        slot.and_then(|slot| Overflow::get(ir.cx(), ir.attr(op, slot)?)).unwrap_or_default();
    let signed = READ_AS_SIGNED.contains(&ir.def(op))
        || flags.contains(Overflow::NSW)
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
    // Only the flag that reads the operands as they were extended still holds.
    let kept = flags & if signed { Overflow::NSW } else { Overflow::NUW };
    slot.into_iter().for_each(|slot| new.set_attr(slot, Overflow::make(ir.cx(), kept)));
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
        let narrowing = TruncI::create(ir, narrow, result);
        narrowing.set_overflow_flags(ir, kept);
        result = narrowing.result(ir);
    }
    ir.replace(op, &[result]);
    Ok(())
}
