//! Dependence analysis: whether two references of a nest can touch the same element, and on which trips.
//!
//! It rests on subscripts being in bounds. What cannot be proved is asked of the running program.

use ropt_dialects::memref;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::guard::{Apart, Clause, Needs};
use super::model::{Nest, Reference};
use crate::analysis::alias;
use crate::analysis::polynomial::Polynomial;

/// Numbers beyond this in a subscript could hide a wrap.
const MAX_FACTOR: u64 = 1 << 31;

/// Sizes are taken to be this much or more.
const USUAL_SIZE: i64 = 32;

/// When the first reference must not touch what the second does.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// The loop whose trips are compared.
    pub along: usize,
    /// `None` for any two trips. Otherwise only when the first runs on a later trip, fewer than so many later.
    pub window: Option<i64>,
    /// The loop, at or around `along`, for all of whose trips the answer must hold.
    pub scope: usize,
    /// Whether the two may be on different trips of the loops from `scope` to `along`.
    pub mixes_outer_trips: bool,
}

/// A window that takes in every later trip.
pub(super) const ALL_LATER: Option<i64> = Some(i64::MAX);

impl Question {
    pub fn new(along: usize, window: Option<i64>) -> Self {
        Self { along, window, scope: along, mixes_outer_trips: false }
    }
}

/// A polynomial that is at least 0 if the answer is yes, and factors that were taken to be at least 0.
type Alternative = (Polynomial, SmallVec<[Polynomial; 1]>);

impl Nest {
    /// The pairs of references in a loop of which at least one writes, the earlier first. A store also pairs
    /// with itself.
    pub fn pairs(&self, number: usize) -> impl Iterator<Item = (&Reference, &Reference)> {
        let all = self.references_in(number);
        let pairs =
            (0..all.len()).flat_map(move |at| all[at..].iter().map(move |later| (&all[at], later)));
        pairs.filter(|(a, b)| a.access.stored.or(b.access.stored).is_some())
    }

    /// Whether the answer is yes, given what this adds to `needs`.
    pub fn are_independent(
        &self,
        ir: &Ir,
        a: &Reference,
        b: &Reference,
        question: Question,
        needs: &mut Needs,
    ) -> bool {
        if a.memref == b.memref && !self.is_inside(a.memref, question.along) {
            return self.have_other_subscripts(ir, a, b, question, needs);
        }
        if alias::are_apart(ir, alias::root(ir, a.memref), alias::root(ir, b.memref)) {
            return true;
        }
        // One memref is often passed twice, for an operation in place.
        let ty = memref::layout::ranked(ir, a.memref);
        let mut as_one = Needs::default();
        let may_be_same = ir.ty(a.memref) == ir.ty(b.memref)
            && memref::layout::is_identity(ir.cx(), ty)
            && !ty.shape.iter().skip(1).any(|&size| size == DYNAMIC)
            && [a, b].iter().all(|it| !self.is_inside(it.memref, 0))
            && self.have_other_subscripts(ir, a, b, question, &mut as_one)
            && as_one.is_empty();
        let overrun = a.lanes.max(b.lanes) - 1;
        let apart_before = |number| {
            let [a, b] = [a, b].map(|it| self.extent_before(ir, it.memref, number));
            Some(Apart { memrefs: [a?, b?], may_be_same, overrun }).filter(|_| a != b)
        };
        match (apart_before(0), apart_before(question.scope)) {
            (Some(apart), _) => needs.of_nest.add_apart(apart),
            (_, Some(apart)) => needs.of_scope.add_apart(apart),
            _ => return false,
        }
        true
    }

    /// A memref from outside a loop that covers `view`, and whose addresses can be compared.
    fn extent_before(&self, ir: &Ir, mut view: Value, number: usize) -> Option<Value> {
        use memref::*;
        while self.is_inside(view, number) {
            let narrows =
                [SubView::DEF, Cast::DEF, CollapseShape::DEF, ExpandShape::DEF, Transpose::DEF];
            view = ir.operand(ir.producer(view).filter(|&op| narrows.contains(&ir.def(op)))?, 0);
        }
        super::guard::has_extent(ir, view).then_some(view)
    }

    fn have_other_subscripts(
        &self,
        ir: &Ir,
        a: &Reference,
        b: &Reference,
        question: Question,
        needs: &mut Needs,
    ) -> bool {
        let rank = a.subscripts.len();
        // A vector may run on into the next row, so it is compared only within one.
        let first = if a.lanes.max(b.lanes) > 1 { rank - 1 } else { 0 };
        let outermost = if question.mixes_outer_trips { question.scope } else { question.along };
        let is_same_row = |at: usize| {
            a.subscripts[at] == b.subscripts[at] && self.is_fixed(&a.subscripts[at], outermost)
        };
        if !(0..first).all(is_same_row)
            || self.is_inside(a.memref, outermost)
            || !alias::is_injective(ir, a.memref)
        {
            return false;
        }
        let mut open = Vec::new();
        for at in (first..rank).rev() {
            let is_last = i64::from(at + 1 == rank);
            let sides = [a, b].map(|it| (&it.subscripts[at], is_last * (it.lanes - 1)));
            if self.alternatives(sides, question, outermost, &mut open) {
                return true;
            }
        }
        self.settle(open, question.scope, needs)
    }

    /// Adds the ways in which one subscript can keep the two apart. Tells whether one is plainly so.
    fn alternatives(
        &self,
        sides: [(&Polynomial, i64); 2],
        question: Question,
        outermost: usize,
        open: &mut Vec<Alternative>,
    ) -> bool {
        let (along, mut signs) = (&self.loops[question.along], SmallVec::new());
        let mut ranges = |from: usize| {
            let mut end = |side: usize, high: usize| {
                let bound =
                    self.bound(sides[side].0, high == 1, from..along.loops.end, &mut signs)?;
                let bound = self.bound(&bound, high == 1, outermost..question.along, &mut signs)?;
                Some(bound.shifted(high as i64 * sides[side].1))
            };
            Some(([end(0, 0)?, end(0, 1)?, end(1, 0)?, end(1, 1)?], std::mem::take(&mut signs)))
        };
        let start = open.len();
        if let Some(window) = question.window
            && let Some((ends, signs)) = ranges(question.along + 1)
            && let Some((stride, low, high)) = self.distances(ends, question.along, outermost)
        {
            // They meet if the first is `k` trips later, and `k * stride` is from `low` to `high`.
            if let [Some(stride @ 1..), Some(low), Some(high)] =
                [&stride, &low, &high].map(|it| it.as_constant())
            {
                let nearest = (low.saturating_sub(1).div_euclid(stride) + 1).max(1);
                if signs.is_empty() && (nearest >= window || nearest.saturating_mul(stride) > high)
                {
                    return true;
                }
            }
            if stride.as_constant().is_some()
                || low.minus(&high).as_constant() != Some(0)
                || low.as_constant() == Some(0)
            {
                let mut signs = signs.clone();
                signs.extend(stride.as_constant().is_none().then(|| stride.clone()));
                open.push((stride.minus(&high).shifted(-1), signs.clone()));
                if Some(window) != ALL_LATER {
                    open.push((low.plus(1 - window, &stride).shifted(-1), signs));
                }
            }
        }
        if let Some(([a_low, a_high, b_low, b_high], signs)) = ranges(outermost)
            && [&a_low, &a_high, &b_low, &b_high].iter().all(|it| self.is_fixed(it, outermost))
        {
            open.push((b_low.minus(&a_high).shifted(-1), signs.clone()));
            open.push((a_low.minus(&b_high).shifted(-1), signs));
        }
        open[start..].iter().any(|(it, signs)| signs.is_empty() && it.as_constant() >= Some(0))
    }

    /// For two ranges that move alike along a loop: the stride, and the least and greatest distance from the
    /// first range to the second, in the direction of the stride.
    fn distances(
        &self,
        ends: [Polynomial; 4],
        along: usize,
        outermost: usize,
    ) -> Option<(Polynomial, Polynomial, Polynomial)> {
        let [a_low, a_high, b_low, b_high] = ends.map(|it| it.split(self.loops[along].variable));
        let ends = [a_low?, a_high?, b_low?, b_high?];
        let stride = ends[0].0.scaled(self.loops[along].step?);
        let is_alike = |(factor, rest): &(Polynomial, Polynomial)| {
            *factor == ends[0].0 && self.is_fixed(rest, outermost)
        };
        if !ends.iter().all(is_alike)
            || !self.is_fixed(&stride, outermost)
            || stride.constant.unsigned_abs() > MAX_FACTOR
        {
            return None;
        }
        let (low, high) = (ends[2].1.minus(&ends[1].1), ends[3].1.minus(&ends[0].1));
        match stride.as_constant() {
            Some(0) => None,
            number if number.map_or(stride.only_falls(), |it| it < 0) => {
                Some((stride.scaled(-1), high.scaled(-1), low.scaled(-1)))
            }
            _ => Some((stride, low, high)),
        }
    }

    /// A bound that is free of the variables of some loops. A factor that is no constant is taken to have
    /// the sign that it shows, which is added to `signs`.
    pub fn bound(
        &self,
        polynomial: &Polynomial,
        is_upper: bool,
        loops: std::ops::Range<usize>,
        signs: &mut SmallVec<[Polynomial; 1]>,
    ) -> Option<Polynomial> {
        let mut bound = polynomial.clone();
        for own in self.loops[loops].iter().rev() {
            if bound.atoms().all(|atom| atom != own.variable) {
                continue;
            }
            let (factor, rest) = bound
                .split(own.variable)
                .filter(|it| it.0.constant.unsigned_abs() <= MAX_FACTOR)?;
            let rises = factor.as_constant().map_or(!factor.only_falls(), |it| it > 0);
            bound = rest.plus(1, &factor.times(&own.range[usize::from(rises == is_upper)])?);
            let assumed = factor.scaled(if rises { 1 } else { -1 });
            if factor.as_constant().is_none() && !signs.contains(&assumed) {
                signs.push(self.is_fixed(&assumed, 0).then_some(assumed)?);
            }
        }
        Some(bound)
    }

    /// Proves one of the alternatives, or else asks for a test of those that may hold.
    fn settle(&self, open: Vec<Alternative>, scope: usize, needs: &mut Needs) -> bool {
        let (mut clause, mut assumed) = (Clause::new(), Vec::new());
        for (polynomial, mut signs) in open {
            let all = 0..self.loops.len();
            let greatest = self.bound(&polynomial, true, all.clone(), &mut SmallVec::new());
            if greatest.and_then(|it| it.as_constant()).is_some_and(|it| it < 0) {
                continue;
            }
            let mut more = signs.clone();
            let least =
                self.bound(&polynomial, false, all, &mut more).and_then(|it| it.as_constant());
            if least >= Some(0) && more.iter().all(|it| self.is_fixed(it, 0)) {
                more.into_iter()
                    .for_each(|sign| needs.of_nest.add_clause([sign].into_iter().collect()));
                return true;
            }
            let lifted =
                self.bound(&polynomial, false, self.loops[scope].loops.clone(), &mut signs);
            let can_hold = |it: &Polynomial| self.is_fixed(it, scope) && it.as_constant().is_none();
            if let Some(lifted) =
                lifted.filter(|it| can_hold(it) && signs.iter().all(|it| self.is_fixed(it, 0)))
            {
                clause.extend((!clause.contains(&lifted)).then_some(lifted));
                assumed.extend(signs);
            }
        }
        // A test that only a tiny size passes is not worth making.
        if clause.iter().all(|it| it.only_falls() && it.constant < USUAL_SIZE) {
            return false;
        }
        assumed.into_iter().for_each(|sign| needs.of_nest.add_clause([sign].into_iter().collect()));
        needs.of_scope.add_clause(clause);
        true
    }
}
