//! A loop that stores along a row and keeps loading one element of it is cut at the trip that stores there.

use ropt_dialects::arith::{self, AddI, CmpI, IntPredicate, MaxSI, MinSI, Select};
use ropt_dialects::scf;
use ropt_ir::prelude::*;

use super::Rewriter;
use super::dependence::Question;
use super::guard::Needs;
use super::lanes::{Lanes, Layout};
use super::model::Nest;
use crate::analysis::polynomial::Polynomial;

impl Rewriter<'_, '_> {
    /// Tells whether anything changed.
    pub(super) fn split_at_conflicts(&mut self, ir: &mut Ir, nest: &Nest) -> bool {
        let loops = (0..nest.loops.len())
            .filter(|&it| nest.is_innermost(it) && self.costs.vector_bytes > 0);
        let cuts: Vec<_> =
            loops.filter_map(|it| Some((it, only_conflict(ir, nest, it)?))).collect();
        for (number, trip) in &cuts {
            let op = nest.op(ir, *number);
            self.remark(ir, op.op(), || {
                "this loop is cut around the one trip that stores what all trips load".into()
            });
            ir.build_before(op.op());
            let trip = nest.build(ir, trip);
            split(ir, op, trip);
        }
        !cuts.is_empty()
    }
}

/// The value of the variable on that trip, if nothing else keeps the loop from being vectorized.
fn only_conflict(ir: &Ir, nest: &Nest, number: usize) -> Option<Polynomial> {
    let (own, references) = (&nest.loops[number], nest.references_in(number));
    let is_fixed =
        |it: &&super::model::Reference| nest.variance_of(it.access.place(ir)) & own.bit == 0;
    let is_written =
        |memref| references.iter().any(|it| it.memref == memref && it.access.stored.is_some());
    references.iter().filter(is_fixed).find(|it| is_written(it.memref))?;
    if own.step != Some(1)
        || own.trips.is_some_and(|it| it < 32)
        || ir.types(ir.args(own.body))[..] != [Type::INDEX]
    {
        return None;
    }
    let (lanes, question) = (Lanes::of(ir, nest, number).ok()?, Question::new(number, Some(32)));
    // A test would fail whenever the element is in the row, as it usually is.
    let is_plain = |pair| {
        let mut needs = Needs::default();
        lanes.keeps_order(ir, nest, pair, question, &mut needs) && needs.of_scope.count() == 0
    };
    let mut conflicts = nest.pairs(number).filter(|&pair| !is_plain(pair));
    let (load, store) = conflicts.next().filter(|_| conflicts.next().is_none())?;
    let layouts = [load, store].map(|it| lanes.accesses[&it.access.op].0);
    let (factor, rest) = store.subscripts.last()?.split(own.variable)?;
    let trip = load.subscripts.last()?.minus(&rest);
    let fits = layouts == [Layout::Same, Layout::Rising]
        && load.access.stored.is_none()
        && load.memref == store.memref;
    (fits && factor.as_constant() == Some(1) && nest.is_fixed(&trip, number)).then_some(trip)
}

/// The loop runs three times: up to that trip, for it, and after it. Each part has its own run-time test.
fn split(ir: &mut Ir, op: scf::For, trip: Value) {
    let ([zero, one, two, three], upper) =
        ([0, 1, 2, 3].map(|it| arith::integer(ir, Type::INDEX, it)), op.upper_bound(ir));
    let parts =
        scf::For::with_body(ir, [zero, three, one], &[op.lower_bound(ir)], |ir, part, carried| {
            let (cut, is_last) =
                (AddI::build(ir, trip, part), CmpI::build(ir, IntPredicate::Eq, part, two));
            let cut = MinSI::build(ir, cut, upper);
            let cut = Select::build(ir, is_last, upper, cut);
            let end = MaxSI::build(ir, cut, carried[0]);
            ir.set_operand(op.op(), 0, carried[0]);
            ir.set_operand(op.op(), 1, end);
            Values::from_slice(&[end])
        });
    if let Some(end) = ir.last_op(ir.only_block(parts.op(), 0)) {
        ir.move_op(op.op(), Cursor::Before(end));
    }
}
