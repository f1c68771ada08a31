//! What the ops that compute an integer tell about its high bits.

use ropt_dialects::arith::*;
use ropt_dialects::math::{CountLeadingZeros, CountTrailingZeros, CtPop};
use ropt_ir::prelude::*;

/// How many ops deep a question goes, which bounds its cost.
const DEPTH: u32 = 5;

/// How few of an integer's low bits determine it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Significant {
    /// It equals so many bits, extended with zeros.
    pub unsigned: u32,
    /// It equals so many bits, extended with their sign.
    pub signed: u32,
}

impl Significant {
    /// What is known of an integer, or of each lane of a vector.
    pub fn of(ir: &Ir, value: Value) -> Self {
        Self::within(ir, value, DEPTH)
    }

    /// Whether extending the low `bits` would give the integer back.
    pub fn fits(self, bits: u32, signed: bool) -> bool {
        (if signed { self.signed } else { self.unsigned }) <= bits
    }

    fn within(ir: &Ir, value: Value, depth: u32) -> Self {
        let width = ir.ty(value).lane(ir.cx()).int_width().unwrap_or(u32::MAX);
        let found = match (int(ir, value), ir.producer(value)) {
            (Some(number @ 0..), _) => Some(Self::natural(64 - number.leading_zeros())),
            (Some(number), _) => Some(Self::whole(65 - number.leading_ones())),
            (None, Some(op)) if depth > 0 => Self::computed(ir, op, width, depth - 1),
            _ => None,
        };
        let Self { unsigned, signed } = found.unwrap_or(Self::whole(width));
        let signed = signed.min(unsigned.saturating_add(1));
        Self { unsigned: unsigned.min(width), signed: signed.min(width) }
    }

    fn natural(bits: u32) -> Self {
        Self { unsigned: bits, signed: u32::MAX }
    }

    fn whole(bits: u32) -> Self {
        Self { unsigned: u32::MAX, signed: bits }
    }

    fn merge(self, other: Self, merge: impl Fn(u32, u32) -> u32) -> Self {
        Self {
            unsigned: merge(self.unsigned, other.unsigned),
            signed: merge(self.signed, other.signed),
        }
    }

    fn computed(ir: &Ir, op: Op, width: u32, depth: u32) -> Option<Self> {
        let of = |operand| Self::within(ir, ir.operand(op, operand), depth);
        let is = |defs: &[&OpDef]| defs.contains(&ir.def(op));
        let count = || u32::try_from(int(ir, ir.operand(op, 1))?).ok().filter(|&it| it < width);
        Some(if is(&[ExtUI::DEF, DivUI::DEF]) {
            Self::natural(of(0).unsigned)
        } else if is(&[ExtSI::DEF]) {
            let narrow = of(0);
            let is_natural =
                Some(narrow.unsigned) < ir.ty(ir.operand(op, 0)).lane(ir.cx()).int_width();
            if is_natural { narrow } else { Self::whole(narrow.signed) }
        } else if is(&[TruncI::DEF, ropt_dialects::vector::Broadcast::DEF]) {
            of(0)
        } else if is(&[AndI::DEF, MinUI::DEF]) {
            let (a, b) = (of(0), of(1));
            Self { unsigned: a.unsigned.min(b.unsigned), signed: a.signed.max(b.signed) }
        } else if is(&[OrI::DEF, XOrI::DEF, MaxUI::DEF, MinSI::DEF, MaxSI::DEF]) {
            of(0).merge(of(1), u32::max)
        } else if is(&[Select::DEF]) {
            of(1).merge(of(2), u32::max)
        } else if is(&[AddI::DEF]) {
            of(0).merge(of(1), |a, b| a.max(b).saturating_add(1))
        } else if is(&[MulI::DEF]) {
            of(0).merge(of(1), u32::saturating_add)
        } else if is(&[ShLI::DEF]) {
            let count = count()?;
            of(0).merge(Self { unsigned: count, signed: count }, u32::saturating_add)
        } else if is(&[ShRUI::DEF]) {
            Self::natural(of(0).unsigned.saturating_sub(count().unwrap_or(0)))
        } else if is(&[ShRSI::DEF]) {
            Self::whole(of(0).signed.saturating_sub(count().unwrap_or(0)).max(1))
        } else if is(&[RemUI::DEF]) {
            Self::natural(of(0).unsigned.min(of(1).unsigned))
        } else if is(&[RemSI::DEF]) {
            Self::whole(of(0).signed.min(of(1).signed))
        } else if is(&[CountLeadingZeros::DEF, CountTrailingZeros::DEF, CtPop::DEF]) {
            Self::natural(32 - width.leading_zeros())
        } else {
            return None;
        })
    }
}
