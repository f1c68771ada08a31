//! Reductions: trees where the order is free, and otherwise lane after lane.

use ropt_dialects::arith::{self, FastMath, IntPredicate};
use ropt_dialects::math;
use ropt_dialects::vector::{CombiningKind, Reduction, Shuffle};
use ropt_ir::prelude::*;
use smallvec::smallvec;

use super::builder::{Builder, Row};

/// Whether a target that has `vector.reduction` for integers has it for this kind.
pub(super) fn is_basic(kind: CombiningKind) -> bool {
    use CombiningKind::*;
    matches!(kind, Add | MinSI | MinUI | MaxSI | MaxUI)
}

impl Builder<'_, '_> {
    /// Combines values of one type in a balanced tree.
    fn tree(&mut self, kind: CombiningKind, values: &[Value]) -> Value {
        if let [one] = *values {
            return one;
        }
        let (early, late) = values.split_at(values.len() / 2);
        let [early, late] = [early, late].map(|half| self.tree(kind, half));
        kind.combine(self.ir, early, late)
    }

    /// Combines the lanes of a row in any order.
    fn fold(&mut self, kind: CombiningKind, row: &Row) -> Value {
        let mut part = row.part;
        let has_op = self.can_do(kind.arith_op(part.lane), part) || self.compares(part);
        if !has_op || !self.can::<Shuffle>(part) {
            let lanes = self.scalars(row);
            return self.tree(kind, &lanes.parts);
        }
        let reduces = |this: &Self, part| is_basic(kind) && this.can::<Reduction>(part);
        let mut used = if reduces(self, part) {
            part.lanes
        } else {
            row.count.next_power_of_two().min(part.lanes)
        };
        let neutral = arith::splat(self.ir, part.ty, kind.neutral(self.cx(), part.lane));
        let padded = self.padded(row, neutral, used);
        let mut value = self.tree(kind, &padded.parts);
        while used > 1 {
            if used == part.lanes && !part.lane.is_float() && reduces(self, part) {
                return Reduction::build(self.ir, kind, value, None);
            }
            used /= 2;
            part = self.registers.exact(part.lane, used).unwrap_or(part);
            let [low, high] = [0, used].map(|first| {
                self.pick(
                    part,
                    &(first..first + used).map(|at| Some((value, at))).collect::<Vec<_>>(),
                )
            });
            value = kind.combine(self.ir, low, high);
        }
        self.lane((value, 0))
    }

    /// Whether all lanes of a mask are set, or any, or an odd number: `kind` is `And`, `Or` or `Xor`.
    pub(super) fn fold_mask(&mut self, kind: CombiningKind, mask: &Row) -> Value {
        let mut mask = mask.clone();
        if mask.count.is_multiple_of(mask.part.lanes) {
            let parts = Values::from_slice(&[self.tree(kind, &mask.parts)]);
            mask = Row { count: mask.part.lanes, parts, ..mask };
        }
        let (words, width) = self.mask_words(&mask);
        if width == 1 {
            return self.tree(kind, &words);
        }
        let test = |(at, &word): (usize, &Value)| {
            let used = width.min(mask.count - at * width);
            let (test, bits) = match kind {
                CombiningKind::And => {
                    (IntPredicate::Eq, ropt_ir::zero_extend(-1, used as u32) as i64)
                }
                CombiningKind::Or => (IntPredicate::Ne, 0),
                _ => {
                    let count = math::CtPop::build(self.ir, word);
                    return arith::TruncI::build(self.ir, Type::I1, count);
                }
            };
            let bits = arith::integer(self.ir, self.ir.ty(word), bits);
            arith::CmpI::build(self.ir, test, word, bits)
        };
        let truths: Values = words.iter().enumerate().map(test).collect();
        self.tree(kind, &truths)
    }

    pub(super) fn legalize_reduction(&mut self) -> Outcome {
        use CombiningKind::*;
        let (op, row, lane) = (Reduction::assume(self.op), self.operand(0), self.wanted().0);
        let (kind, acc) = (op.kind(self.ir), op.acc(self.ir));
        let is_free = op.fastmath(self.ir).contains(FastMath::REASSOC);
        let terms = match kind {
            Add | Mul if lane.is_float() && !is_free => self.scalars(&row).parts,
            And | Mul | MinUI | MaxSI if lane == Type::I1 => {
                smallvec![self.fold_mask(And, &row)]
            }
            Or | MaxUI | MinSI if lane == Type::I1 => {
                smallvec![self.fold_mask(Or, &row)]
            }
            _ if lane == Type::I1 => smallvec![self.fold_mask(Xor, &row)],
            _ => smallvec![self.fold(kind, &row)],
        };
        let all = acc.into_iter().chain(terms).reduce(|sum, term| kind.combine(self.ir, sum, term));
        self.replace(all.as_slice())
    }
}
