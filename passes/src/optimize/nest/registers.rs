//! Keeping elements in registers: those that a loop always loads or stores at one place, and those that one
//! trip stores for the next.

use ropt_dialects::arith::{AndI, CmpI, IntPredicate};
use ropt_dialects::{memref, scf};
use ropt_ir::prelude::*;

use super::Rewriter;
use super::dependence::Question;
use super::guard::{Needs, Tests};
use super::model::{Nest, Reference, loop_of};
use crate::analysis::alias::Access;
use crate::analysis::polynomial::Polynomial;
use crate::transforms::Cells;

/// The most elements that one loop keeps.
const MAX_KEPT: usize = 12;

/// An element that a loop keeps in a register.
struct Kept {
    number: usize,
    accesses: Vec<Access>,
    /// The bodies of the loops that must run for the element to be touched at all.
    guards: Vec<Block>,
    /// For an element that moves on with the loop, where the first trip loads it.
    first: Option<Vec<Polynomial>>,
}

impl Rewriter<'_, '_> {
    /// Takes the elements that are written, or else the others. Tells whether anything changed.
    pub(super) fn keep_in_registers(
        &mut self,
        ir: &mut Ir,
        nest: &Nest,
        written: bool,
    ) -> Result<bool> {
        let (mut kept, mut tests, mut is_taken) =
            (Vec::new(), Tests::default(), vec![false; nest.references.len()]);
        for number in 0..nest.loops.len() {
            let count = kept.len();
            for at in nest.loops[number].references.clone() {
                let mut needs = Needs::default();
                let own = &nest.references[at];
                let found = match (
                    is_taken[at] || kept.len() == count + MAX_KEPT,
                    written,
                    own.access.stored,
                ) {
                    (false, true, Some(_)) | (false, false, None) => {
                        fixed(ir, nest, number, own, &mut needs)
                    }
                    (false, false, Some(_)) | (true, ..) | (_, true, None) => None,
                };
                // A load alone is not worth a test that may well fail.
                let found = found.filter(|_| written || needs.of_scope.count() == 0);
                let is_open = found.is_none() && !written && !is_taken[at];
                let found = found.or_else(|| {
                    needs = Needs::default();
                    is_open.then(|| handed_on(ir, nest, number, own, &mut needs))?
                });
                let is_free = |it: &Kept| {
                    (0..is_taken.len()).all(|at| !is_taken[at] || !it.has(&nest.references[at]))
                };
                if let Some(found) = found.filter(|it| is_free(it) && needs.are_few()) {
                    is_taken
                        .iter_mut()
                        .zip(&nest.references)
                        .for_each(|(is_taken, it)| *is_taken |= found.has(it));
                    tests.add(needs.of_nest);
                    tests.add(needs.of_scope);
                    kept.push(found);
                }
            }
        }
        self.guard.assume(ir, nest, &tests);
        let places: Vec<Option<Values>> = kept.iter().map(|it| it.first_place(ir, nest)).collect();
        // A place is held by a load while other rewrites replace the values that it names.
        let loads: Vec<Op> =
            kept.iter().zip(places).map(|(it, place)| it.load_before(ir, nest, place)).collect();
        for same in kept.chunk_by_mut(|a, b| a.number == b.number) {
            let own = [nest.loops[same[0].number].body];
            if same.iter().any(|it| it.guards == own) {
                only_if_it_runs(ir, loop_of(ir, own[0]));
                same.iter_mut().for_each(|it| it.guards.retain(|&body| body != own[0]));
            }
        }
        for (it, load) in kept.iter().zip(loads) {
            self.remark(ir, it.accesses[0].op, || {
                "this element stays in a register during the loop".into()
            });
            it.rewrite(ir, nest, load)?;
        }
        Ok(!kept.is_empty())
    }
}

/// No other reference in the loop writes the element, nor reads it if it is written.
fn is_alone(
    ir: &Ir,
    nest: &Nest,
    number: usize,
    own: &Reference,
    kept: &Kept,
    is_exposed: bool,
    needs: &mut Needs,
) -> bool {
    let question = Question { scope: 0, ..Question::new(number, None) };
    let mut others = nest
        .references_in(number)
        .iter()
        .filter(|it| !kept.has(it) && (is_exposed || it.access.stored.is_some()));
    others.all(|other| nest.are_independent(ir, own, other, question, needs))
}

fn fixed(ir: &Ir, nest: &Nest, number: usize, own: &Reference, needs: &mut Needs) -> Option<Kept> {
    let ty = ir.ty(own.access.value(ir)).lane(ir.cx());
    if own.is_conditional
        || own.access.place(ir).iter().any(|&it| nest.is_inside(it, number))
        || !(ty.is_float() || ty.is_int_or_index())
    {
        return None;
    }
    let same = nest
        .references_in(number)
        .iter()
        .map(|it| it.access)
        .filter(|it| it.is_same(ir, own.access));
    let mut kept = Kept { number, accesses: same.collect(), guards: Vec::new(), first: None };
    let is_written = kept.accesses.iter().any(|it| it.stored.is_some());
    // An element is stored after the loop only if the loop would have stored it. One that is only loaded is
    // not worth a register throughout other loops.
    if if is_written { own.access.stored.is_none() } else { own.within != number } {
        return None;
    }
    for inner in nest.chain(own.within, number) {
        let (op, it) = (nest.op(ir, inner).op(), &nest.loops[inner]);
        let is_regular =
            inner == number || ir.block_of(op) == it.parent.map(|parent| nest.loops[parent].body);
        if !is_regular
            || it.trips == Some(0)
            || ir.operands(op)[..2].iter().any(|&bound| nest.is_inside(bound, number))
        {
            return None;
        }
        kept.guards.extend(it.trips.is_none().then_some(it.body));
    }
    let block = ir.block_of(nest.op(ir, number).op());
    let is_twin = |it: &Access| {
        ir.block_of(it.op) == block
            && it.is_same(ir, own.access)
            && (it.stored.is_some() || !is_written)
    };
    if nest.references.iter().any(|it| is_twin(&it.access)) {
        kept.guards.clear();
    }
    // Where a guard fails, the register holds nothing and is not stored, so no access may happen then.
    let is_guarded = |it: &Reference| {
        kept.guards
            .iter()
            .all(|&body| nest.chain(it.within, number).any(|at| nest.loops[at].body == body))
    };
    if !nest.references_in(number).iter().filter(|it| kept.has(it)).all(is_guarded) {
        return None;
    }
    is_alone(ir, nest, number, own, &kept, is_written, needs).then_some(kept)
}

/// A load of what a later store of the trip before has stored.
fn handed_on(
    ir: &Ir,
    nest: &Nest,
    number: usize,
    load: &Reference,
    needs: &mut Needs,
) -> Option<Kept> {
    let (own, ty) = (&nest.loops[number], ir.ty(load.access.value(ir)));
    let is_plain = |it: &Reference| it.within == number && !it.is_conditional && it.lanes == 1;
    if !nest.is_innermost(number)
        || !is_plain(load)
        || load.access.stored.is_some()
        || own.trips == Some(0)
        || nest.is_inside(load.memref, number)
        || !(ty.is_float() || ty.is_int_or_index())
    {
        return None;
    }
    let mut later =
        nest.references_in(number).iter().skip_while(|it| it.access.op != load.access.op);
    let store = later
        .find(|it| it.memref == load.memref && it.access.stored.is_some())
        .filter(|it| is_plain(it) && ir.ty(it.access.value(ir)) == ty)?;
    let mut first = Vec::new();
    for (loaded, stored) in load.subscripts.iter().zip(&store.subscripts) {
        let (factor, rest) = loaded
            .split(own.variable)
            .filter(|it| nest.is_fixed(&it.0, number) && nest.is_fixed(&it.1, number))?;
        (loaded.clone().plus(own.step?, &factor) == *stored).then_some(())?;
        first.push(rest.plus(1, &factor.times(&own.range[0])?));
    }
    let guards = Vec::from_iter(own.trips.is_none().then_some(own.body));
    let kept =
        Kept { number, accesses: vec![load.access, store.access], guards, first: Some(first) };
    is_alone(ir, nest, number, load, &kept, false, needs).then_some(kept)
}

impl Kept {
    fn has(&self, reference: &Reference) -> bool {
        self.accesses.iter().any(|it| it.op == reference.access.op)
    }

    fn first_place(&self, ir: &mut Ir, nest: &Nest) -> Option<Values> {
        ir.build_before(nest.op(ir, self.number).op());
        Some(self.first.as_ref()?.iter().map(|subscript| nest.build(ir, subscript)).collect())
    }

    fn load_before(&self, ir: &mut Ir, nest: &Nest, indices: Option<Values>) -> Op {
        let own = self.accesses[0];
        let (place, ty) = (Values::from_slice(own.place(ir)), ir.ty(own.value(ir)));
        ir.build_before(nest.op(ir, self.number).op());
        ir.set_cursor_loc(ir.loc(own.op));
        let indices = indices.unwrap_or_else(|| place[1..].into());
        match ir.is::<memref::Load>(own.op) || ir.is::<memref::Store>(own.op) {
            true => memref::Load::create(ir, place[0], &indices).op(),
            false => ropt_dialects::vector::Load::create(ir, ty, place[0], &indices).op(),
        }
    }

    fn rewrite(&self, ir: &mut Ir, nest: &Nest, load: Op) -> Result {
        let op = nest.op(ir, self.number).op();
        ir.move_op(load, Cursor::Before(op));
        ir.build_before(load);
        let runs = |&body: &Block| {
            let inner = loop_of(ir, body);
            CmpI::build(ir, IntPredicate::Slt, inner.lower_bound(ir), inner.upper_bound(ir))
        };
        let runs: Values = self.guards.iter().map(runs).collect();
        let guard = runs.into_iter().reduce(|a, b| AndI::build(ir, a, b));
        let first = only_if(ir, guard, load)[0];
        let store =
            self.accesses.iter().find(|it| it.stored.is_some()).map(|it| ir.describe(it.op));
        if let (Some(store), Some(_)) = (&store, &self.first) {
            ir.build_before(self.accesses[1].op);
            ir.create(store);
        }
        let (mut cells, home) = (Cells::default(), ir.block_of(op).and_then(|it| ir.region_of(it)));
        let accesses: Vec<Access> =
            self.accesses.iter().filter_map(|it| Access::of(ir, it.op)).collect();
        let cell = cells.add(ir, home.expect("a loop is in a region"), &accesses, Some(first));
        let op = cells.rewrite(ir, op)?;
        if let (Some(mut store), None) = (store, &self.first) {
            ir.set_cursor(ir.after(op));
            store.operands[0] = cells.get(ir, cell);
            let store = ir.create(&store);
            only_if(ir, guard, store);
        }
        Ok(())
    }
}

fn only_if_it_runs(ir: &mut Ir, op: scf::For) {
    ir.build_before(op.op());
    let runs = CmpI::build(ir, IntPredicate::Slt, op.lower_bound(ir), op.upper_bound(ir));
    super::guard::wrap(ir, op.op(), runs, |ir| op.inits(ir).into());
}

/// Puts an op under a condition. Without it, the result is 0.
fn only_if(ir: &mut Ir, condition: Option<Value>, op: Op) -> Values {
    let Some(condition) = condition else { return ir.results(op).into() };
    let zeros = |ir: &mut Ir| {
        ir.types(ir.results(op)).iter().map(|&ty| ropt_dialects::arith::zero(ir, ty)).collect()
    };
    let wrapper = super::guard::wrap(ir, op, condition, zeros);
    Values::from_slice(wrapper.results(ir))
}
