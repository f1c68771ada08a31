//! Loops that count: a `while` becomes a `for`, and a carried counter a function of the loop's variable.

use ropt_dialects::arith::{
    self, AddI, CmpI, IndexCast, IntPredicate, MaxSI, MulI, Overflow, SubI, TruncI,
};
use ropt_dialects::scf;
use ropt_ir::prelude::*;

/// Tells whether anything changed.
pub(super) fn expose_counters(ir: &mut Ir, root: Op) -> Result<bool> {
    let carries =
        |&op: &Op| (ir.is::<scf::While>(op) || ir.is::<scf::For>(op)) && !ir.results(op).is_empty();
    let mut changed = false;
    for op in
        ir.walk(root).filter(|&op| ir.is::<scf::While>(op) || carries(&op)).collect::<Vec<_>>()
    {
        let counted = match ir.cast::<scf::While>(op).map(|it| (it, Count::of(ir, it))) {
            Some((op, Some(count))) => Some(count.rewrite(ir, op)?),
            _ => ir.cast::<scf::For>(op),
        };
        changed |= counted.is_some_and(|it| replace_counters(ir, it) || it.op() != op);
    }
    Ok(changed)
}

/// The constant that `next` adds to `value`, and whether it promises not to wrap.
fn increment(ir: &Ir, value: Value, next: Value) -> Option<(i64, bool)> {
    let op = ir.producer(next)?;
    let (sign, flags) = match (ir.cast::<AddI>(op), ir.cast::<SubI>(op)) {
        (Some(sum), _) => (1, sum.overflow_flags(ir)),
        (_, difference) => (-1, difference?.overflow_flags(ir)),
    };
    let step = ir
        .constant_int(ir.operand(op, 1))
        .filter(|_| ir.operand(op, 0) == value)?
        .checked_mul(sign)?;
    [Type::INDEX, Type::I64, Type::I32]
        .contains(&ir.ty(value))
        .then_some((step, flags.contains(Overflow::NSW)))
}

/// A `while` loop whose test compares a counter with a fixed bound, and passes its arguments on.
struct Count {
    /// For each argument of the body, the position of the carried value that it is.
    sources: Vec<usize>,
    counter: usize,
    bound: Value,
    /// Whether the counter falls to the bound, rather than rising to it.
    falls: bool,
}

impl Count {
    fn of(ir: &Ir, op: scf::While) -> Option<Self> {
        let (before, after) = (ir.single_block(op.before(ir))?, ir.single_block(op.after(ir))?);
        let (end, yielded) = (ir.last_op(before)?, ir.operands(ir.last_op(after)?));
        let test = ir.produced_by::<CmpI>(ir.operand(end, 0)).filter(|it| {
            ir.first_op(before) == Some(it.op()) && ir.next_op(it.op()) == Some(end)
        })?;
        let position = |value| ir.args(before).iter().position(|&it| it == value);
        let sources = ir.operands(end)[1..]
            .iter()
            .map(|&it| position(it))
            .collect::<Option<Vec<_>>>()
            .filter(|it| it.len() < 32)?;
        let (counter, bound, predicate) = match [test.lhs(ir), test.rhs(ir)].map(position) {
            [Some(counter), None] => (counter, test.rhs(ir), test.predicate(ir)),
            [None, Some(counter)] => (counter, test.lhs(ir), test.predicate(ir).swapped()),
            _ => return None,
        };
        let own = ir.args(after)[sources.iter().position(|&it| it == counter)?];
        let falls = match (increment(ir, own, yielded[counter])?.0, predicate) {
            (1, IntPredicate::Slt) => false,
            (-1, IntPredicate::Sgt) => true,
            _ => return None,
        };
        // The body of a `for` is a scope for stack memory, which that of a `while` is not.
        let is_plain =
            ir.walk(op.op()).take(200).all(|it| !ropt_dialects::rewriting::takes_stack(ir, it));
        (is_plain && ir.walk(op.op()).nth(200).is_none()).then_some(Self {
            sources,
            counter,
            bound,
            falls,
        })
    }

    /// The counter is still carried, so the new variable only counts the trips.
    fn rewrite(&self, ir: &mut Ir, op: scf::While) -> Result<scf::For> {
        let (inits, after) = (Values::from_slice(op.inits(ir)), ir.only_block(op.op(), 1));
        ir.build_before(op.op());
        let (first, one) = (inits[self.counter], arith::integer(ir, ir.ty(self.bound), 1));
        let bounds = if self.falls { [self.bound, first, one] } else { [first, self.bound, one] };
        let counted = scf::For::with_body(ir, bounds, &inits, |_, _, carried| carried.into());
        let body = ir.only_block(counted.op(), 0);
        let pick =
            |values: &[Value]| -> Values { self.sources.iter().map(|&it| values[it]).collect() };
        ir.last_op(body).into_iter().try_for_each(|end| ir.erase(end))?;
        ir.inline_block(after, Cursor::End(body), &pick(&ir.args(body)[1..]))?;
        ir.replace(op.op(), &pick(counted.results(ir)));
        Ok(counted)
    }
}

/// The carried values are left unused, for the canonical rules to remove.
fn replace_counters(ir: &mut Ir, op: scf::For) -> bool {
    let (body, mut changed) = (ir.only_block(op.op(), 0), false);
    let is_usual = ir.constant_int(op.step(ir)) == Some(1)
        && !op.unsigned_cmp(ir)
        && [Type::INDEX, Type::I32].contains(&ir.ty(op.step(ir)));
    let Some(end) = ir.last_op(body).filter(|_| is_usual) else { return false };
    for at in 0..op.inits(ir).len() {
        let (arg, init, lower) = (ir.args(body)[1 + at], op.inits(ir)[at], op.lower_bound(ir));
        let Some((step, is_exact)) = increment(ir, arg, ir.operand(end, at)) else { continue };
        ir.build_before(op.op());
        let [first, start] = [init, lower].map(|it| as_index(ir, it));
        let value_at = |ir: &mut Ir, variable| {
            let (variable, step) = (as_index(ir, variable), arith::integer(ir, Type::INDEX, step));
            let trips = SubI::build(ir, variable, start);
            let gained = MulI::build(ir, trips, step);
            let sum = AddI::build(ir, first, gained);
            from_index(ir, sum, ir.ty(arg), is_exact)
        };
        let top = MaxSI::build(ir, op.upper_bound(ir), lower);
        let last = value_at(ir, top);
        ir.set_cursor(ir.start_of(body));
        let variable = ir.args(body)[0];
        let current = if (init, step) == (lower, 1) { variable } else { value_at(ir, variable) };
        ir.replace_all_uses(arg, current);
        ir.replace_all_uses(op.results(ir)[at], last);
        ir.set_operand(end, at, arg);
        changed = true;
    }
    changed
}

fn as_index(ir: &mut Ir, value: Value) -> Value {
    if ir.ty(value) == Type::INDEX { value } else { IndexCast::build(ir, Type::INDEX, value) }
}

fn from_index(ir: &mut Ir, index: Value, ty: Type, fits: bool) -> Value {
    let wide = if ty == Type::INDEX { index } else { IndexCast::build(ir, Type::I64, index) };
    if ir.ty(wide) == ty {
        return wide;
    }
    let narrow = TruncI::create(ir, ty, wide);
    narrow.set_overflow_flags(ir, if fits { Overflow::NSW } else { Overflow::NONE });
    narrow.result(ir)
}
