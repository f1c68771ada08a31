//! Vectors of `i1`. Each keeps the lanes that it was made in, be those scalars or integers of 0 and -1,
//! until an op wants another width. So a comparison and the blend that uses it need nothing between.

use ropt_dialects::arith::{self, AndI, FloatPredicate, IntPredicate, XOrI};
use ropt_dialects::simd;
use ropt_dialects::vector::Shuffle;
use ropt_ir::prelude::*;

use super::builder::{Builder, Row};
use super::casts::Cut;
use super::registers::{Part, bits, integer};

impl Builder<'_, '_> {
    pub(super) fn constant_mask(&mut self, lane: Type, flags: &[Attr]) -> Row {
        let cx = self.cx();
        let [clear, set] = [0, -1].map(|number| Attr::int(cx, lane, number));
        let lanes = flags.iter().map(|flag| if flag.as_int(cx) == Some(0) { clear } else { set });
        self.constant_row(lane, &lanes.collect::<Vec<_>>())
    }

    /// Which lanes a constant mask sets.
    pub(super) fn flags(&self, mask: &Row) -> Option<Vec<bool>> {
        Some(self.constants(mask)?.iter().map(|it| it.as_int(self.cx()) != Some(0)).collect())
    }

    /// A mask in lanes of another integer type.
    pub(super) fn mask_in(&mut self, mask: &Row, lane: Type) -> Row {
        self.resize(mask, lane, true, Cut::Fitting)
    }

    /// The mask that fits the parts of a row: scalars, unless those have a register of integers.
    pub(super) fn mask_for(&mut self, mask: &Row, data: Part) -> Row {
        self.mask_in(mask, self.registers.integers(data).map_or(Type::I1, |part| part.lane))
    }

    /// Masks in one width: the widest of those that would cost something to change.
    pub(super) fn alike<const N: usize>(&mut self, masks: [Row; N]) -> [Row; N] {
        let is_fixed = |mask: &&Row| {
            let is_plain =
                |&it: &Value| self.ir.constant(it).is_some() || super::lanes::is_splat(self.ir, it);
            !mask.parts.iter().all(is_plain)
        };
        let lanes = masks.iter().filter(is_fixed).map(|mask| mask.part.lane);
        let lane = lanes.max_by_key(|&lane| bits(lane)).unwrap_or(masks[0].part.lane);
        masks.map(|mask| self.mask_in(&mask, lane))
    }

    pub(super) fn not(&mut self, value: Value) -> Value {
        self.negated(value).unwrap_or_else(|| {
            let ones = self.number(self.part_of(value), -1);
            XOrI::build(self.ir, value, ones)
        })
    }

    /// What a value is the complement of.
    fn negated(&self, value: Value) -> Option<Value> {
        let xor = self.ir.produced_by::<XOrI>(value)?;
        (int(self.ir, xor.rhs(self.ir)) == Some(-1)).then(|| xor.lhs(self.ir))
    }

    /// Whether the target compares the integers that have the shape of a part.
    pub(super) fn compares(&self, part: Part) -> bool {
        self.registers.integers(part).is_some_and(|part| {
            self.can::<simd::CmpI>(part)
                || (self.can::<simd::Equal>(part) && self.can::<simd::Greater>(part))
        })
    }

    /// Compares integers, on a target that [does](Self::compares).
    pub(super) fn compare(&mut self, test: IntPredicate, lhs: &Row, rhs: &Row) -> Row {
        self.zip([lhs, rhs], |this, [a, b]| this.compare_parts(test, lhs.part, a, b))
    }

    fn compare_parts(&mut self, test: IntPredicate, part: Part, a: Value, b: Value) -> Value {
        use IntPredicate::*;
        if self.can::<simd::CmpI>(part) {
            return simd::CmpI::build(self.ir, part.ty, test, a, b);
        }
        let (least, bound) = (-1 << (bits(part.lane) - 1), int(self.ir, b));
        match (test, bound) {
            (Eq, _) => simd::Equal::build(self.ir, part.ty, a, b),
            (Sgt, _) => simd::Greater::build(self.ir, part.ty, a, b),
            (Slt, _) => simd::Greater::build(self.ir, part.ty, b, a),
            (Sge | Sle, Some(bound)) if bound != least && bound != !least => {
                let (strict, step) = if test == Sge { (Sgt, -1) } else { (Slt, 1) };
                let bound = self.number(part, bound + step);
                self.compare_parts(strict, part, a, bound)
            }
            (Ne | Sge | Sle, _) => {
                let opposite = self.compare_parts(test.negated(), part, a, b);
                self.not(opposite)
            }
            (Uge | Ule, _) if self.can::<arith::MaxUI>(part) => {
                let greater = arith::MaxUI::build(self.ir, a, b);
                simd::Equal::build(self.ir, part.ty, greater, if test == Uge { a } else { b })
            }
            (Ult | Ule | Ugt | Uge, _) => {
                // Flipping the signs carries the unsigned order over to the signed one.
                let sign = self.number(part, least);
                let [a, b] = [a, b].map(|value| match int(self.ir, value) {
                    Some(number) => self.number(part, number ^ least),
                    None => XOrI::build(self.ir, value, sign),
                });
                self.compare_parts([Slt, Sle, Sgt, Sge][test as usize - Ult as usize], part, a, b)
            }
        }
    }

    /// Whether [`Self::blend`] takes a part.
    pub(super) fn blends(&self, part: Part) -> bool {
        self.registers.integers(part).is_some_and(|mask| {
            self.can::<simd::Blend>(part) || (self.can::<AndI>(mask) && self.can::<XOrI>(mask))
        })
    }

    /// The lanes of `set` where a mask of any width is set, and those of `clear` elsewhere.
    pub(super) fn blend(&mut self, mask: &Row, set: &Row, clear: &Row) -> Row {
        let part = set.part;
        if let Some(flags) =
            self.flags(mask).filter(|_| part.is_scalar() || self.can::<Shuffle>(part))
        {
            return self.arrange(part, set.count, |at| {
                Some(if flags[at] { set } else { clear }.locate(at))
            });
        }
        let Some(integers) = self.registers.integers(part).filter(|_| self.blends(part)) else {
            if !part.is_scalar() {
                self.take_detour("is done lane by lane");
            }
            let (flags, [set, clear]) =
                (self.mask_in(mask, Type::I1), [set, clear].map(|it| self.scalars(it)));
            let lanes = self.zip([&flags, &set, &clear], |this, [flag, set, clear]| {
                arith::Select::build(this.ir, flag, set, clear)
            });
            return self.regroup(&lanes, part);
        };
        let mask = self.mask_for(mask, part);
        self.zip([&mask, set, clear], |this, [mask, set, clear]| {
            let (mask, set, clear) = match this.negated(mask) {
                Some(opposite) if !this.is_zero(set) && !this.is_zero(clear) => {
                    (opposite, clear, set)
                }
                _ => (mask, set, clear),
            };
            if this.can::<simd::Blend>(part) {
                return simd::Blend::build(this.ir, mask, set, clear);
            }
            let [set, clear] = [set, clear].map(|value| this.view(value, integers));
            let difference = XOrI::build(this.ir, set, clear);
            let wanted = AndI::build(this.ir, difference, mask);
            let blended = XOrI::build(this.ir, wanted, clear);
            this.view(blended, part)
        })
    }

    /// Whether a part is a constant with no bit set.
    pub(super) fn is_zero(&self, value: Value) -> bool {
        let dense = self.ir.constant(value).and_then(|it| it.as_dense(self.cx()));
        dense.is_some_and(|it| it.bytes().iter().all(|&byte| byte == 0))
    }

    /// A mask as integers that each have a bit for so many of its lanes, and zeros above those.
    pub(super) fn mask_words(&mut self, mask: &Row) -> (Values, usize) {
        let has_bits =
            |&lane: &Type| self.can::<simd::ToBits>(self.registers.layout(lane, mask.count));
        let Some(lane) = [mask.part.lane, Type::I8, Type::I32].into_iter().find(has_bits) else {
            return (self.mask_in(mask, Type::I1).parts, 1);
        };
        let mask = self.mask_in(mask, lane);
        let word = if mask.part.lanes > 32 { Type::I64 } else { Type::I32 };
        let each = |(at, &part): (usize, &Value)| {
            let flags = simd::ToBits::build(self.ir, word, part);
            if mask.used(at) == mask.part.lanes {
                return flags;
            }
            let used = arith::integer(self.ir, word, !(-1 << mask.used(at)));
            AndI::build(self.ir, flags, used)
        };
        (mask.parts.iter().enumerate().map(each).collect(), mask.part.lanes)
    }

    pub(super) fn legalize_cmpi(&mut self) -> Outcome {
        let test = arith::CmpI::assume(self.op).predicate(self.ir);
        let [lhs, rhs] = [0, 1].map(|at| self.operand(at));
        let of_masks = self.part_of(self.ir.operand(self.op, 0)).lane == Type::I1;
        let [lhs, rhs] = if of_masks { self.alike([lhs, rhs]) } else { [lhs, rhs] };
        if !self.compares(lhs.part) {
            return self.by_lanes();
        }
        let mask = self.compare(test, &lhs, &rhs);
        self.finish(&[mask])
    }

    pub(super) fn legalize_cmpf(&mut self) -> Outcome {
        let test = arith::CmpF::assume(self.op).predicate(self.ir);
        let [lhs, rhs] = [0, 1].map(|at| self.operand(at));
        if matches!(test, FloatPredicate::True | FloatPredicate::False) {
            let truth = -i64::from(test == FloatPredicate::True);
            let constant = arith::integer(self.ir, self.ir.ty(self.ir.result(self.op)), truth);
            return self.replace(&[constant]);
        }
        let integers = self.registers.integers(lhs.part);
        let Some(part) = integers.filter(|_| self.can::<simd::CmpF>(lhs.part)) else {
            return self.by_lanes();
        };
        let mask =
            self.zip([&lhs, &rhs], |this, [a, b]| simd::CmpF::build(this.ir, part.ty, test, a, b));
        self.finish(&[mask])
    }

    pub(super) fn legalize_select(&mut self) -> Outcome {
        let [set, clear] = [1, 2].map(|at| self.operand(at));
        let [set, clear] =
            if self.wanted().0 == Type::I1 { self.alike([set, clear]) } else { [set, clear] };
        let (condition, part) = (self.ir.operand(self.op, 0), set.part);
        let row = if self.ir.ty(condition) != Type::I1 {
            let mask = self.row(condition);
            self.blend(&mask, &set, &clear)
        } else if let Some(truth) = self.ir.constant_int(condition) {
            if truth == 0 { clear } else { set }
        } else if part.is_scalar() || self.can::<arith::Select>(part) {
            self.zip([&set, &clear], |this, [set, clear]| {
                arith::Select::build(this.ir, condition, set, clear)
            })
        } else {
            let lane = if self.blends(part) { integer(part.lane) } else { Type::I1 };
            let flag = self.resize_scalar(condition, lane, true);
            let mask = self.splat(flag, set.count);
            self.blend(&mask, &set, &clear)
        };
        self.finish(&[row])
    }
}
