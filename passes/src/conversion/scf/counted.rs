//! `scf.for` as a loop that tests at its bottom, behind a guard.
//!
//! A loop runs for each `lower + n * step` below `upper`, even if the one after the last would wrap.
//! The usual test, `next < upper`, is used only where constants show that it cannot.

use ropt_dialects::arith::{self, AddI, AndI, CmpI, IntPredicate, Overflow, SubI};
use ropt_dialects::{cf, scf};
use ropt_ir::prelude::*;
use ropt_ir::{sign_extend, zero_extend};

use super::splice::{Gap, block_of, take_terminator};
use crate::layout::DataLayout;

/// What constants tell of a loop, as the numbers that its comparison sees.
struct Known {
    lower: Option<i128>,
    upper: Option<i128>,
    step: Option<i128>,
    /// The highest number of its type, or less.
    highest: i128,
}

impl Known {
    fn of(ir: &Ir, env: &Env, op: scf::For) -> Self {
        let index_width = || DataLayout::of(env).pointer_bits;
        let width = ir.ty(op.step(ir)).int_width().unwrap_or_else(index_width).max(1);
        let number = |value, is_unsigned| match (ir.constant_int(value)?, is_unsigned) {
            (number, _) if width > 64 => (number >= 0).then_some(number.into()),
            (number, true) => Some(zero_extend(number, width).into()),
            (number, false) => Some(sign_extend(number, width).into()),
        };
        let is_unsigned = op.unsigned_cmp(ir);
        Known {
            lower: number(op.lower_bound(ir), is_unsigned),
            upper: number(op.upper_bound(ir), is_unsigned),
            step: number(op.step(ir), true).filter(|&step| step > 0),
            highest: (1 << (width.min(100) - u32::from(!is_unsigned))) - 1,
        }
    }

    fn span(&self) -> Option<i128> {
        Some(self.upper? - self.lower?)
    }

    /// Whether adding the step to the last value stays in range.
    fn never_wraps(&self) -> bool {
        let Some(step) = self.step.filter(|&step| step <= self.highest) else { return false };
        let slack = self.span().map_or(0, |span| (span - 1) % step);
        self.upper.unwrap_or(self.highest) - 1 - slack + step <= self.highest
    }
}

/// How a loop decides to go on.
enum Test {
    /// The next value is below the bound.
    Below,
    /// The next value is not the bound, which is a whole number of steps away.
    Exact,
    /// The next value is not this one, which comes after the last.
    Reaches(Value),
    /// The next value is a step or more away from the bound, counted upward and modulo the type's range.
    Distance,
}

/// The first value past the end, for a step that is a power of two. It may wrap.
fn end_of(ir: &mut Ir, op: scf::For, known: &Known, step: i128) -> Value {
    let (lower, upper) = (op.lower_bound(ir), op.upper_bound(ir));
    let ty = ir.ty(lower);
    let round_up = |ir: &mut Ir, value| {
        let [padding, mask] = [step - 1, -step].map(|it| arith::integer(ir, ty, it as i64));
        let padded = AddI::build(ir, value, padding);
        AndI::build(ir, padded, mask)
    };
    if known.lower.is_some_and(|lower| lower % step == 0) {
        return round_up(ir, upper);
    }
    let span = SubI::build(ir, upper, lower);
    let rounded = round_up(ir, span);
    AddI::build(ir, lower, rounded)
}

pub(super) fn lower_for(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let view = scf::For::assume(op);
    let (lower, upper, step) = (view.lower_bound(ir), view.upper_bound(ir), view.step(ir));
    let (known, region) = (Known::of(ir, env, view), view.body(ir));
    let mut first = Values::from_slice(view.inits(ir));
    first.insert(0, lower);
    if known.span().is_some_and(|span| span <= 0) {
        ir.replace(op, &first[1..]);
        return Ok(());
    }
    if known.span().is_some_and(|span| span <= known.step.unwrap_or(1))
        && ir.single_block(region).is_some()
    {
        let results = ir.inline_region(region, &first)?;
        ir.replace(op, &results);
        return Ok(());
    }

    let needs_guard = known.span().is_none();
    let gap = Gap::open(ir, op, needs_guard)?;
    let test = match known.step {
        _ if known.never_wraps() => Test::Below,
        _ if ir.extra_dictionary(op).is_some() && ir.attr_named(op, scf::EXACT_STEP).is_some() => {
            Test::Exact
        }
        Some(step) if step.count_ones() == 1 => Test::Reaches(end_of(ir, view, &known, step)),
        _ => Test::Distance,
    };
    let (below, flags) = match known.lower {
        _ if view.unsigned_cmp(ir) => (IntPredicate::Ult, Overflow::NUW),
        Some(0..) => (IntPredicate::Slt, Overflow::NSW | Overflow::NUW),
        _ => (IntPredicate::Slt, Overflow::NSW),
    };
    let body = block_of(ir, region);
    if needs_guard {
        let runs = CmpI::build(ir, below, lower, upper);
        cf::CondBr::create(ir, runs, body, &first, gap.exit, &first[1..]);
    } else {
        cf::Br::create(ir, body, &first);
    }

    let latch = ir.last_block(region).unwrap_or(body);
    let mut carried = take_terminator(ir, latch)?;
    ir.set_cursor(Cursor::End(latch));
    let increment = AddI::create(ir, ir.args(body)[0], step);
    let next = increment.result(ir);
    let goes_on = match test {
        Test::Below => {
            increment.set_overflow_flags(ir, flags);
            CmpI::build(ir, below, next, upper)
        }
        Test::Exact => {
            increment.set_overflow_flags(ir, flags);
            CmpI::build(ir, IntPredicate::Ne, next, upper)
        }
        Test::Reaches(end) => CmpI::build(ir, IntPredicate::Ne, next, end),
        Test::Distance => {
            let distance = SubI::build(ir, next, upper);
            CmpI::build(ir, IntPredicate::Uge, distance, step)
        }
    };
    carried.insert(0, next);
    let results = gap.leave(ir, &carried[1..]);
    cf::CondBr::create(ir, goes_on, body, &carried, gap.exit, results);
    gap.take(ir, region);
    gap.close(ir)
}
