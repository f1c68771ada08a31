//! Unroll-and-jam: several trips of a loop run side by side, and share the loops inside it.

use hashbrown::{HashMap, HashSet};
use ropt_dialects::scf;
use ropt_ir::Mapping;
use ropt_ir::prelude::*;

use super::dependence::{ALL_LATER, Question};
use super::guard::Needs;
use super::model::{Nest, Reference};
use super::stages::{Stages, advanced};
use crate::analysis::alias::Access;

/// What it takes to run up to `copies` trips of a loop side by side, or why that cannot be done.
pub(super) fn legality(
    ir: &Ir,
    nest: &Nest,
    number: usize,
    copies: i64,
) -> Result<Needs, &'static str> {
    let (own, mut needs, mut hands_on) = (&nest.loops[number], Needs::default(), false);
    own.step.ok_or("its step is no constant")?;
    let question = Question::new(number, Some(copies));
    for (a, b) in nest.pairs(number) {
        let mut own_needs = Needs::default();
        if is_handed_on(ir, nest, number, a, b) {
            hands_on = true;
        } else if [(a, b), (b, a)]
            .iter()
            .all(|(a, b)| nest.are_independent(ir, a, b, question, &mut own_needs))
        {
            needs.add(own_needs);
        } else {
            return Err("one trip may touch what another writes");
        }
    }
    // What is loaded from a fixed place may be what the copy before has handed on.
    let is_direct = |value| {
        let op = ir.producer(value).filter(|&op| ir.is_speculatable(op));
        op.is_some_and(|op| ir.operands(op).iter().all(|&it| !nest.is_inside(it, number)))
    };
    let is_shared = |&value: &Value| {
        !nest.is_inside(value, number)
            || is_direct(value)
            || (!hands_on && nest.variance(value) & own.bit == 0)
    };
    let mut last_loop = None;
    for inner in own.loops.clone().skip(1).map(|it| nest.op(ir, it).op()) {
        for op in [inner]
            .into_iter()
            .chain(ir.ancestors(inner))
            .take_while(|&op| Some(op) != ir.block_owner(own.body))
        {
            let deciding = if ir.is::<scf::For>(op) { 3 } else { 1 };
            if !ir.operands(op)[..deciding].iter().all(is_shared) {
                return Err("the loops inside it differ from trip to trip");
            }
            last_loop = Some(op);
        }
    }
    let early = nest
        .ops_in(number)
        .iter()
        .map(|it| it.0)
        .take_while(|&op| Some(op) != last_loop.and_then(|it| ir.next_op(it)));
    if early.flat_map(|op| ir.operands(op)).any(|it| ir.args(own.body)[1..].contains(it)) {
        return Err("the loops inside it need a value from the trip before");
    }
    needs.are_few().then_some(needs).ok_or("it would take too many run-time tests")
}

/// Whether both are at one place, the same for all copies, and at another on each trip of the inner loops.
/// The copies then still reach each element in order, and hand it on in a register.
fn is_handed_on(ir: &Ir, nest: &Nest, number: usize, a: &Reference, b: &Reference) -> bool {
    let moves_on = |inner| {
        let (question, mut needs) = (
            Question { scope: number, mixes_outer_trips: true, ..Question::new(inner, ALL_LATER) },
            Needs::default(),
        );
        nest.are_independent(ir, a, a, question, &mut needs) && needs.is_empty()
    };
    a.access.is_same(ir, b.access)
        && a.stretch == b.stretch
        && !(a.is_conditional || b.is_conditional)
        && nest.variance_of(a.access.place(ir)) & nest.loops[number].bit == 0
        && nest.is_innermost(a.within)
        && nest.loops[a.within].parent == Some(number)
        && moves_on(a.within)
}

/// Runs `copies` trips at a time. With `shares`, [`legality`] has agreed, and the copies share the accesses
/// whose place is the same for all. Without, the loop has no loops inside, and is just unrolled.
pub(super) fn jam(ir: &mut Ir, op: scf::For, copies: i64, shares: bool) {
    let (body, step) = (ir.only_block(op.op(), 0), ir.constant_int(op.step(ir)).unwrap_or(1));
    let mut stages = Stages::new(op);
    let groups =
        stages.take(ir, copies, &Values::from_slice(op.inits(ir)), |ir, variable, carried| {
            let mut jammer = Jammer {
                copies: vec![Mapping::default(); copies as usize],
                differing: ir.args(body).iter().copied().collect(),
                shares,
                outermost: body,
                carried: carried.into(),
            };
            for (copy, mapping) in (0..).zip(&mut jammer.copies) {
                mapping.values.insert(ir.args(body)[0], advanced(ir, variable, copy * step));
            }
            jammer.block(ir, body);
            jammer.carried
        });
    ir.set_operand_group(op.op(), scf::For::INITS, &Values::from_slice(groups.results(ir)));
    stages.finish(ir);
}

struct Jammer {
    copies: Vec<Mapping>,
    /// The values of the original that are not the same for all copies.
    differing: HashSet<Value>,
    shares: bool,
    outermost: Block,
    /// What the last copy so far yields.
    carried: Values,
}

impl Jammer {
    /// Gives what the copies yield, one after another.
    fn block(&mut self, ir: &mut Ir, block: Block) -> Values {
        let has_loop =
            |ir: &Ir, op| [op].into_iter().chain(ir.walk(op)).any(|it| ir.is::<scf::For>(it));
        let (ops, mut start): (Vec<Op>, _) = (ir.ops(block).collect(), 0);
        let Some((&end, ops)) = ops.split_last() else { return Values::new() };
        for (at, &op) in ops.iter().enumerate() {
            if !ir.regions(op).is_empty() && has_loop(ir, op) {
                self.stretch(ir, &ops[start..at], None);
                self.shared(ir, op);
                start = at + 1;
            }
        }
        self.stretch(ir, &ops[start..], Some(end).filter(|_| block == self.outermost));
        self.of_all(ir.operands(end))
    }

    fn of_all(&self, values: &[Value]) -> Values {
        self.copies.iter().flat_map(|copy| values.iter().map(|&it| copy.get(it))).collect()
    }

    fn bind(&mut self, old: &[Value], new: &[Value]) {
        self.differing.extend(old);
        for (copy, own) in self.copies.iter_mut().zip(new.chunks(old.len().max(1))) {
            copy.values.extend(old.iter().copied().zip(own.iter().copied()));
        }
    }

    /// Makes one loop or conditional for all copies.
    fn shared(&mut self, ir: &mut Ir, op: Op) {
        ir.set_cursor_loc(ir.loc(op));
        let operand = |ir: &Ir, at| self.copies[0].get(ir.operand(op, at));
        let made = if let Some(inner) = ir.cast::<scf::For>(op) {
            let (bounds, body) = ([0, 1, 2].map(|at| operand(ir, at)), ir.only_block(op, 0));
            let made = scf::For::with_body(
                ir,
                bounds,
                &self.of_all(inner.inits(ir)),
                |ir, variable, carried| {
                    self.copies
                        .iter_mut()
                        .for_each(|copy| _ = copy.values.insert(ir.args(body)[0], variable));
                    self.bind(&ir.args(body)[1..], carried);
                    self.block(ir, body)
                },
            );
            made.op()
        } else {
            let (condition, types) =
                (operand(ir, 0), ir.types(ir.results(op)).repeat(self.copies.len()));
            let branch = |ir: &mut Ir, holds: bool| {
                let block = ir.entry_block(ir.regions(op)[usize::from(!holds)]);
                block.map(|block| self.block(ir, block)).unwrap_or_default()
            };
            scf::If::with_branches(ir, &types, condition, branch).op()
        };
        ir.set_extra_dictionary(made, ir.extra_dictionary(op));
        self.bind(ir.results(op), ir.results(made));
    }

    /// Makes each copy of some ops in turn. `end` is the yield that hands values from one copy to the next.
    fn stretch(&mut self, ir: &mut Ir, ops: &[Op], end: Option<Op>) {
        let shared: Vec<Option<Access>> =
            ops.iter().map(|&op| self.classify(ir, op, ops)).collect();
        let (mut held, last) = (HashMap::<(Values, Type), Value>::new(), self.copies.len() - 1);
        for copy in 0..=last {
            if end.is_some() {
                self.copies[copy]
                    .values
                    .extend(ir.args(self.outermost)[1..].iter().copied().zip(self.carried.clone()));
            }
            for (&op, &access) in ops.iter().zip(&shared) {
                if let Some(access) = access {
                    let (key, mapping) = (
                        (access.place(ir).into(), ir.ty(access.value(ir))),
                        &mut self.copies[copy],
                    );
                    match (access.stored, held.get(&key)) {
                        (None, Some(&value)) => _ = mapping.values.insert(ir.result(op), value),
                        (Some(_), _) if copy < last => {}
                        _ => _ = ir.clone_op(op, mapping),
                    }
                    held.insert(key, mapping.get(access.value(ir)));
                } else if copy > 0
                    && ir.has(op, Traits::NO_EFFECTS)
                    && !self.differs(ir.results(op))
                {
                    for &result in ir.results(op) {
                        let value = self.copies[0].get(result);
                        self.copies[copy].values.insert(result, value);
                    }
                } else {
                    ir.clone_op(op, &mut self.copies[copy]);
                }
            }
            if let Some(end) = end {
                self.carried =
                    ir.operands(end).iter().map(|&it| self.copies[copy].get(it)).collect();
            }
        }
    }

    fn differs(&self, values: &[Value]) -> bool {
        values.iter().any(|it| self.differing.contains(it))
    }

    /// Notes whether an op's results differ between the copies, and gives the access if they share it.
    fn classify(&mut self, ir: &Ir, op: Op, stretch: &[Op]) -> Option<Access> {
        let access = Access::of(ir, op).filter(|it| self.shares && !self.differs(it.place(ir)));
        let is_stored = |own: Access| {
            stretch
                .iter()
                .filter_map(|&it| Access::of(ir, it))
                .any(|it| it.stored.is_some() && it.is_same(ir, own))
        };
        let is_common = match access {
            Some(access) => !is_stored(access),
            None => {
                ir.has(op, Traits::NO_EFFECTS)
                    && ir.regions(op).is_empty()
                    && !self.differs(ir.operands(op))
            }
        };
        self.differing.extend(ir.results(op).iter().filter(|_| !is_common));
        access
    }
}
