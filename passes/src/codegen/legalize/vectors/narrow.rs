//! Computing in narrower lanes than were written, where that gives the same bits: a register has more of them.

use std::cell::OnceCell;

use ropt_dialects::arith::clear_overflow_flags;
use ropt_dialects::arith::*;
use ropt_dialects::math::AbsI;
use ropt_dialects::mem::lanes::{Gather, Scatter};
use ropt_dialects::vector::Broadcast;
use ropt_ir::analysis::{IntRanges, Scope};
use ropt_ir::prelude::*;

use super::registers::bits;
use crate::codegen::legalize::promote::resize;

/// How many ops deep an expression may be.
const MAX_DEPTH: u32 = 32;

/// The low bits of these ops' results depend on only the low bits of their operands.
static BY_LOW_BITS: &[&OpDef] =
    &[AddI::DEF, SubI::DEF, MulI::DEF, AndI::DEF, OrI::DEF, XOrI::DEF, ShLI::DEF, Select::DEF];
static SIGNED: &[&OpDef] = &[ShRSI::DEF, MinSI::DEF, MaxSI::DEF, AbsI::DEF];
static UNSIGNED: &[&OpDef] = &[ShRUI::DEF, MinUI::DEF, MaxUI::DEF, DivUI::DEF, RemUI::DEF];

/// The ranges of the integers in an op, which are found when the first is asked for.
pub(super) struct Widths {
    pub(super) root: Op,
    pub(super) ranges: OnceCell<IntRanges>,
}

fn lane_bits(ir: &Ir, value: Value) -> usize {
    bits(ir.ty(value).lane(ir.cx()))
}

fn is_extension(ir: &Ir, op: Op) -> bool {
    ir.is::<ExtSI>(op) || ir.is::<ExtUI>(op)
}

impl Widths {
    /// Whether each lane of a value is a number of so many bits.
    pub(super) fn fits(&self, ir: &Ir, value: Value, bits: usize, signed: bool) -> bool {
        let ranges =
            self.ranges.get_or_init(|| IntRanges::new(ir, self.root, Scope::Functions, None));
        let (least, limit) =
            if signed { (-1 << (bits - 1), 1 << (bits - 1)) } else { (0, 1 << bits) };
        let range = ranges.get(value).map(|it| if signed { it.signed() } else { it.unsigned() });
        range.is_some_and(|(low, high)| least <= low && high < limit)
    }

    /// Whether the low `bits` of a vector can be had without any vector of its own width.
    pub(super) fn narrows(&self, ir: &Ir, value: Value, bits: usize, depth: u32) -> bool {
        let Some(op) = ir.producer(value).filter(|_| depth < MAX_DEPTH) else { return false };
        if ir.constant(value).is_some() || ir.is::<Broadcast>(op) {
            return true;
        } else if is_extension(ir, op) {
            return lane_bits(ir, ir.operand(op, 0)) <= bits;
        }
        let (def, data) = (ir.def(op), &ir.operands(op)[usize::from(ir.is::<Select>(op))..]);
        let is_shift = ir.is::<ShLI>(op) || ir.is::<ShRSI>(op) || ir.is::<ShRUI>(op);
        let signed = SIGNED.contains(&def);
        // A square uses its factor twice.
        let is_single = ir.users(value).nth(2).is_none()
            && ir.users(value).all(|it| Some(it) == ir.users(value).next());
        (BY_LOW_BITS.contains(&def) || signed || UNSIGNED.contains(&def))
            && is_single
            && (!is_shift
                || int(ir, data[1]).is_some_and(|count| (0..bits as i64).contains(&count)))
            && data
                .iter()
                .enumerate()
                .all(|(at, &it)| data[..at].contains(&it) || self.narrows(ir, it, bits, depth + 1))
            && (BY_LOW_BITS.contains(&def)
                || data.iter().all(|&it| self.fits(ir, it, bits, signed)))
    }

    /// Computes what is truncated, and the offsets of gathers and scatters, in narrower lanes.
    pub(super) fn narrow_all(&self, ir: &mut Ir) {
        let is_wanted =
            |&op: &Op| ir.is::<TruncI>(op) || ir.is::<Gather>(op) || ir.is::<Scatter>(op);
        for op in ir.walk(self.root).filter(is_wanted).collect::<Vec<_>>() {
            let at = usize::from(ir.is::<Gather>(op)) + 2 * usize::from(ir.is::<Scatter>(op));
            let wide = ir.operand(op, at);
            let bits =
                if at == 0 { lane_bits(ir, ir.result(op)).max(16).next_power_of_two() } else { 32 };
            let is_work = !ir.ty(wide).is_scalar()
                && lane_bits(ir, wide) > bits
                && ir.constant(wide).is_none();
            if is_work
                && self.narrows(ir, wide, bits, 0)
                && (at == 0 || self.fits(ir, wide, bits, true))
            {
                ir.build_before(op);
                let narrow = narrowed(ir, wide, Type::int(bits as u32));
                if at == 0 {
                    let result = resize(ir, narrow, ir.ty(ir.result(op)), true);
                    ir.replace(op, &[result]);
                } else {
                    ir.set_operand(op, at, narrow);
                }
            }
        }
    }
}

/// Builds the low bits of a vector that [narrows](Widths::narrows).
pub(super) fn narrowed(ir: &mut Ir, value: Value, lane: Type) -> Value {
    let ty = ir.ty(value).with_element(ir.cx(), lane);
    let Some(op) = ir.producer(value).filter(|_| ir.constant(value).is_none()) else {
        return resize(ir, value, ty, true);
    };
    if ir.is::<Broadcast>(op) {
        let scalar = resize(ir, ir.operand(op, 0), lane, true);
        return Broadcast::build(ir, ty, scalar);
    } else if is_extension(ir, op) {
        return resize(ir, ir.operand(op, 0), ty, ir.is::<ExtSI>(op));
    }
    let (mut new, old) = (ir.describe(op), Values::from_slice(ir.operands(op)));
    for at in usize::from(ir.is::<Select>(op))..old.len() {
        let earlier = old[..at].iter().position(|&it| it == old[at]);
        new.operands[at] =
            earlier.map_or_else(|| narrowed(ir, old[at], lane), |it| new.operands[it]);
    }
    new.result_types[0] = ty;
    let copy = ir.create(&new);
    clear_overflow_flags(ir, copy);
    ir.result(copy)
}
