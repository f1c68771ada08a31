//! Where only the sum of a vector's lanes is ever read, it does not matter which lane a term is added to.
//! So products of narrow integers can be added in pairs as they are made.

use ropt_dialects::arith::clear_overflow_flags;
use ropt_dialects::arith::{self, AddI, ExtSI, ExtUI, MulI};
use ropt_dialects::math::AbsI;
use ropt_dialects::simd::DotPairs;
use ropt_dialects::vector::{CombiningKind, Reduction, Shuffle};
use ropt_ir::prelude::*;

use super::Unit;
use super::builder::Builder;
use super::narrow::{Widths, narrowed};
use super::registers::Part;

/// How many values a term may flow into on its way to the reductions.
const MAX_SUMS: usize = 64;
/// Fewer lanes would not fill the smallest register as `i16`.
const MIN_LANES: usize = 8;

impl Unit {
    /// Rewrites the terms that `simd.dot_pairs` can make.
    pub(super) fn pair_terms(&self, ir: &mut Ir, widths: &Widths) {
        let is_term =
            |&op: &Op| [MulI::DEF, ExtSI::DEF, ExtUI::DEF, AbsI::DEF].contains(&ir.def(op));
        for op in ir.walk(widths.root).filter(is_term).collect::<Vec<_>>() {
            self.pair(ir, widths, op);
        }
    }

    fn pair(&self, ir: &mut Ir, widths: &Widths, op: Op) -> Option<()> {
        let (cx, term) = (ir.cx(), ir.result(op));
        let Part { lane, lanes, .. } = Part::of(cx, ir.ty(term));
        let has_shape = lane == Type::I32 && lanes >= MIN_LANES && lanes % 2 == 0;
        (has_shape && self.has(cx, DotPairs::DEF, self.registers.layout(lane, lanes / 2).ty))
            .then_some(())?;
        let sums = sums_of(ir, term)?;
        let factors =
            Values::from_slice(if ir.is::<MulI>(op) { ir.operands(op) } else { ir.results(op) });
        // A mask is counted faster as it is.
        let is_narrow = |&it: &Value| {
            widths.narrows(ir, it, 16, 0)
                && widths.fits(ir, it, 16, true)
                && !widths.fits(ir, it, 2, true)
        };
        factors.iter().all(is_narrow).then_some(())?;
        sums.into_iter().for_each(|sum| clear_overflow_flags(ir, sum));

        ir.build_before(op);
        let lhs = narrowed(ir, factors[0], Type::I16);
        let rhs = match factors.get(1) {
            Some(&other) if other != factors[0] => narrowed(ir, other, Type::I16),
            Some(_) => lhs,
            None => arith::integer(ir, ir.ty(lhs), 1),
        };
        let half = Type::vector(cx, &[lanes as i64 / 2], lane);
        let (pairs, zeros) = (DotPairs::build(ir, half, lhs, rhs), arith::integer(ir, half, 0));
        let padded = Shuffle::of(ir, pairs, zeros, &(0..lanes as i64).collect::<Vec<_>>());
        ir.replace(op, &[padded]);
        Some(())
    }
}

/// The additions that a vector goes through, if it reaches nothing but reductions by addition.
fn sums_of(ir: &Ir, term: Value) -> Option<Vec<Op>> {
    let (mut values, mut done) = (vec![term], 0);
    while let Some(&value) = values.get(done) {
        for user in ir.users(value) {
            let mut reached = Values::new();
            if ir.is::<AddI>(user) {
                reached.push(ir.result(user));
            } else if ir.successors(user).is_empty() {
                ir.cast::<Reduction>(user).filter(|it| it.kind(ir) == CombiningKind::Add)?;
            }
            for (block, passed) in ir.edges(user) {
                reached.extend(
                    passed.iter().zip(ir.args(block)).filter(|it| *it.0 == value).map(|it| *it.1),
                );
            }
            reached.retain(|it| !values.contains(it));
            values.extend(reached);
        }
        done = Some(done + 1).filter(|_| values.len() <= MAX_SUMS)?;
    }
    Some(values[1..].iter().filter_map(|&it| ir.producer(it)).collect())
}

impl Builder<'_, '_> {
    pub(super) fn legalize_dot_pairs(&mut self) -> Outcome {
        let ([lhs, rhs], (lane, count)) = ([0, 1].map(|at| self.operand(at)), self.wanted());
        let part = self.registers.viewed_as(lhs.part, lane).filter(|&it| self.can::<DotPairs>(it));
        let part = part.ok_or("the target's table does not have it")?;
        let mut sums =
            self.zip([&lhs, &rhs], |this, [a, b]| DotPairs::build(this.ir, part.ty, a, b));
        sums.count = count;
        let sums = self.settled(&sums);
        self.finish(&[sums])
    }
}
