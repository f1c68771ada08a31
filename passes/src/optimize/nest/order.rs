//! Changing the order of the trips of two loops, for the sake of the caches: interchange and tiling.

use ropt_dialects::arith::{self, AddI, DivUI, MaxSI, MinUI, MulI, SubI};
use ropt_dialects::{memref, scf};
use ropt_ir::prelude::*;

use super::Rewriter;
use super::dependence::{ALL_LATER, Question};
use super::guard::{Needs, version};
use super::lanes::lane_bytes;
use super::model::{Nest, Reference};

/// The bytes of a line of the cache.
const LINE: i64 = 64;

/// A tile is a multiple of this many trips, which leaves no vector half full.
const GRAIN: i64 = 64;

/// How many lines may be in use at once when each row gives only one.
const LINES_IN_USE: i64 = 256;

enum Change {
    Interchange,
    /// Each trip of the inner loop reads so many bytes that the outer loop reads again, times the trips of a
    /// loop further in, if those are not known.
    Tile(i64, Option<usize>),
}

impl Rewriter<'_, '_> {
    /// Makes at most one change for each innermost loop. Tells whether it made any.
    pub(super) fn reorder(&mut self, ir: &mut Ir, nest: &Nest) -> bool {
        let mut changes = Vec::<(usize, Change, Needs)>::new();
        for outer in (0..nest.loops.len()).rev() {
            let is_free = changes.iter().all(|it| !nest.loops[outer].loops.contains(&it.0));
            if is_free
                && is_perfect(ir, nest, outer)
                && let Some(change) = self.wanted(ir, nest, outer)
                && let Some(needs) = legality(ir, nest, outer)
            {
                changes.push((outer, change, needs));
            }
        }
        changes.iter().for_each(|it| self.guard.assume(ir, nest, &it.2.of_nest));
        for (number, change, needs) in &changes {
            let (outer, inner) = (nest.op(ir, *number), nest.op(ir, number + 1));
            ir.build_before(outer.op());
            if let Some(holds) = needs.of_scope.build(ir, nest) {
                version(ir, outer.op(), holds);
            }
            if let Change::Tile(bytes, times) = *change {
                self.remark(ir, inner.op(), || {
                    "this loop is cut into tiles that fit the cache".into()
                });
                self.tile(ir, outer, inner, bytes, times.map(|it| nest.op(ir, it)));
            } else {
                self.remark(ir, outer.op(), || {
                    "this loop is interchanged with the one inside it".into()
                });
                interchange(ir, outer, inner);
            }
        }
        !changes.is_empty()
    }

    fn wanted(&self, ir: &Ir, nest: &Nest, outer: usize) -> Option<Change> {
        let (inner, references) = (outer + 1, nest.references_in(outer));
        let size = |it: &Reference| {
            i64::from(lane_bytes(memref::layout::ranked(ir, it.memref).element).unwrap_or(8))
        };
        let bytes = |it: &Reference, number| {
            nest.stride(ir, it, number)
                .map_or(LINE, |own| own.saturating_abs().saturating_mul(size(it)).min(LINE))
        };
        let total = |number| references.iter().map(|it| bytes(it, number)).sum::<i64>();
        let is_long = |number: usize| nest.loops[number].trips.is_none_or(|it| it >= 8);
        let types = [outer, inner].map(|it| ir.ty(ir.args(nest.loops[it].body)[0]));
        // Inside, such a store would make each trip wait for the one before.
        let accumulates =
            references.iter().any(|it| it.access.stored.is_some() && bytes(it, outer) == 0);
        if nest.is_innermost(inner)
            && !accumulates
            && 2 * total(outer) <= total(inner)
            && is_long(outer)
            && types[0] == types[1]
        {
            return Some(Change::Interchange);
        }
        let (mut reused, mut times) = (0, None);
        for it in
            references.iter().filter(|it| bytes(it, outer) < bytes(it, inner) && is_long(outer))
        {
            let moving =
                || nest.chain(it.within, inner + 1).filter(|&deeper| bytes(it, deeper) > 0);
            let known =
                moving().filter_map(|deeper| nest.loops[deeper].trips).fold(1, i64::saturating_mul);
            let own = moving().map(|deeper| bytes(it, deeper)).fold(bytes(it, inner), i64::min);
            let is_sparse = own == LINE && moving().next().is_none();
            times = times.or(moving().find(|&deeper| nest.loops[deeper].trips.is_none()));
            reused += if is_sparse {
                i64::from(self.costs.cache_bytes) / LINES_IN_USE
            } else {
                own.saturating_mul(known).min(1 << 32)
            };
        }
        let is_outside = |it: usize| {
            ir.operands(nest.op(ir, it).op())[..2]
                .iter()
                .all(|&bound| !nest.is_inside(bound, outer))
        };
        // With one long row, the test would cost more than the tiles save.
        let overflows = match (nest.loops[inner].trips, times) {
            (Some(trips), None) => {
                trips > 2 * GRAIN
                    && trips.saturating_mul(reused) > 2 * i64::from(self.costs.cache_bytes)
            }
            (Some(trips), Some(_)) => trips > 2 * GRAIN,
            (None, _) => times.is_some() || reused >= 4 * LINE,
        };
        let is_indexed = types[1] == Type::INDEX
            && times.is_none_or(|it| {
                is_outside(it) && ir.ty(ir.args(nest.loops[it].body)[0]) == Type::INDEX
            });
        (overflows && is_indexed && nest.loops[inner].step == Some(1))
            .then_some(Change::Tile(reused, times))
    }

    /// Puts a loop over the tiles of the inner loop around both.
    fn tile(
        &self,
        ir: &mut Ir,
        outer: scf::For,
        inner: scf::For,
        bytes: i64,
        times: Option<scf::For>,
    ) {
        ir.build_before(outer.op());
        let index = |ir: &mut Ir, number| arith::integer(ir, Type::INDEX, number);
        let grains = i64::from(self.costs.cache_bytes) / bytes.max(1) / GRAIN;
        let mut trips = index(ir, grains.max(1) * GRAIN);
        if let Some(times) = times {
            let (span, one) =
                (SubI::build(ir, times.upper_bound(ir), times.lower_bound(ir)), index(ir, 1));
            let (span, grains, grain) =
                (MaxSI::build(ir, span, one), index(ir, grains), index(ir, GRAIN));
            let fitting = DivUI::build(ir, grains, span);
            let some = MaxSI::build(ir, fitting, one);
            trips = MulI::build(ir, some, grain);
        }
        let upper = inner.upper_bound(ir);
        let tiles =
            scf::For::with_body(ir, [inner.lower_bound(ir), upper, trips], &[], |ir, start, _| {
                let left = SubI::build(ir, upper, start);
                let length = MinUI::build(ir, left, trips);
                let end = AddI::build(ir, start, length);
                ir.set_operand(inner.op(), 0, start);
                ir.set_operand(inner.op(), 1, end);
                Values::new()
            });
        if let Some(end) = ir.last_op(ir.only_block(tiles.op(), 0)) {
            ir.move_op(outer.op(), Cursor::Before(end));
        }
    }
}

/// Whether a loop holds just one other, with fixed bounds, and ops that may run any number of times.
fn is_perfect(ir: &Ir, nest: &Nest, outer: usize) -> bool {
    let (own, Some(inner)) = (&nest.loops[outer], nest.children(outer).next()) else {
        return false;
    };
    let op = nest.op(ir, inner).op();
    [outer, inner].iter().all(|&it| ir.args(nest.loops[it].body).len() == 1)
        && ir.operands(op).iter().all(|&bound| !nest.is_inside(bound, outer))
        && ir.block_of(op) == Some(own.body)
        && ir.next_op(op) == ir.last_op(own.body)
        && ir.ops(own.body).take_while(|&it| it != op).all(|it| ir.is_speculatable(it))
}

/// No dependence goes to a later trip of the outer loop and an earlier one of the inner.
fn legality(ir: &Ir, nest: &Nest, outer: usize) -> Option<Needs> {
    let mut needs = Needs::default();
    let along_inner =
        Question { scope: outer, mixes_outer_trips: true, ..Question::new(outer + 1, ALL_LATER) };
    for (a, b) in nest.pairs(outer).flat_map(|(a, b)| [(a, b), (b, a)]) {
        let answer = |(first, second, question)| {
            let mut own = Needs::default();
            nest.are_independent(ir, first, second, question, &mut own).then_some(own)
        };
        let answers = [(a, b, Question::new(outer, ALL_LATER)), (b, a, along_inner)]
            .into_iter()
            .filter_map(answer);
        needs.add(answers.min_by_key(|it| it.of_scope.count())?);
    }
    needs.are_few().then_some(needs)
}

fn interchange(ir: &mut Ir, outer: scf::For, inner: scf::For) {
    let [outer, inner] = [outer.op(), inner.op()];
    let (outer_body, inner_body) = (ir.only_block(outer, 0), ir.only_block(inner, 0));
    while let Some(op) = ir.previous_op(inner) {
        ir.move_op(op, ir.start_of(inner_body));
    }
    let variables = [outer_body, inner_body].map(|it| ir.args(it)[0]);
    for (uses, other) in
        [0, 1].map(|at| (ir.uses(variables[at]).collect::<Vec<_>>(), variables[1 - at]))
    {
        uses.into_iter().for_each(|it| ir.set_operand(it.op, it.index, other));
    }
    let parts = |op| (Values::from_slice(ir.operands(op)), ir.loc(op), ir.extra_dictionary(op));
    for (op, (bounds, loc, attrs)) in [(outer, parts(inner)), (inner, parts(outer))] {
        ir.set_operands(op, &bounds);
        ir.set_loc(op, loc);
        ir.set_extra_dictionary(op, attrs);
    }
    crate::transforms::hoist_invariants(ir, outer);
}
