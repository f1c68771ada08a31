//! Where only the sum of a vector's lanes is ever read, it does not matter which lane a term is added to.
//! So products of narrow integers can be added in pairs as they are made.

use ropt_dialects::arith::{self, AddI, ExtSI, ExtUI, MulI};
use ropt_dialects::simd::{self, DotPairs};
use ropt_dialects::vector::{CombiningKind, Reduction, Shuffle};
use ropt_ir::prelude::*;

use super::builder::Builder;
use super::{Unit, clear_overflow_flags};
use crate::codegen::known::Significant;
use crate::codegen::legalize::promote::resize;

/// How many values a term may flow into on its way to the reductions.
const MAX_SUMS: usize = 64;
/// Fewer lanes would not fill the smallest register as `i16`.
const MIN_LANES: usize = 8;

impl Unit {
    /// Rewrites the terms in `root` that `simd.dot_pairs` can make.
    pub(super) fn pair_terms(&self, ir: &mut Ir, root: Op) {
        let is_term = |&op: &Op| ir.is::<MulI>(op) || ir.is::<ExtSI>(op) || ir.is::<ExtUI>(op);
        let is_wide = |&op: &Op| {
            ir.ty(ir.result(op)) != Type::I32 && ir.ty(ir.result(op)).lane(ir.cx()) == Type::I32
        };
        for op in ir.walk(root).filter(is_term).filter(is_wide).collect::<Vec<_>>() {
            self.pair(ir, op);
        }
    }

    fn pair(&self, ir: &mut Ir, op: Op) -> Option<()> {
        let (cx, term) = (ir.cx(), ir.result(op));
        let count =
            Some(simd::lanes(cx, ir.ty(term))).filter(|&it| it >= MIN_LANES && it % 2 == 0)?;
        let factors =
            Values::from_slice(if ir.is::<MulI>(op) { ir.operands(op) } else { ir.results(op) });
        let is_narrow = |&it: &Value| {
            Significant::of(ir, it).fits(16, true) && Significant::of(ir, it).signed > 2
        };
        let part = self.registers.layout(Type::I32, count / 2);
        (self.has(cx, DotPairs::DEF, part.ty) && factors.iter().all(is_narrow)).then_some(())?;
        sums_of(ir, term)?.into_iter().for_each(|sum| clear_overflow_flags(ir, sum));

        ir.build_before(op);
        let (narrow, half) = (
            Type::vector(cx, &[count as i64], Type::I16),
            Type::vector(cx, &[count as i64 / 2], Type::I32),
        );
        let mut factors: Values = factors.iter().map(|&it| narrowed(ir, it, narrow)).collect();
        factors.resize_with(2, || arith::integer(ir, narrow, 1));
        let (pairs, zeros) =
            (DotPairs::build(ir, half, factors[0], factors[1]), arith::integer(ir, half, 0));
        let padded = Shuffle::of(ir, pairs, zeros, &(0..count as i64).collect::<Vec<_>>());
        ir.replace(op, &[padded]);
        Some(())
    }
}

/// An integer that fits a narrower type, in that type.
fn narrowed(ir: &mut Ir, value: Value, ty: Type) -> Value {
    match ir.producer(value) {
        Some(op) if ir.is::<ExtSI>(op) || ir.is::<ExtUI>(op) => {
            resize(ir, ir.operand(op, 0), ty, ir.is::<ExtSI>(op))
        }
        _ => resize(ir, value, ty, true),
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
