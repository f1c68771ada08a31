//! A mask that comes from a bound, as that of a transfer does, is full in all but the last iterations.
//! So its loop gets a copy without it, which runs for as long as that is sure. The original does the rest.

use hashbrown::HashMap;
use ropt_dialects::arith::IntPredicate::{Ne, Sge, Slt, Uge, Ult};
use ropt_dialects::arith::clear_overflow_flags;
use ropt_dialects::arith::{
    self, AddI, AndI, CmpI, DivUI, MaxSI, MinSI, MinUI, MulI, Select, SubI, TruncI,
};
use ropt_dialects::mem::lanes;
use ropt_dialects::{cf, vector};
use ropt_ir::prelude::*;
use ropt_ir::{Mapping, Severity};

use super::{Loop, find};
use crate::codegen::Machine;
use crate::codegen::legalize::formula::formula;

/// How many ops deep a mask or a bound is looked into.
const MAX_DEPTH: u32 = 16;
/// How many steps the search for the bounds of one mask may take.
const MAX_STEPS: u32 = 512;

/// That a signed integer is at least a number, which is above 0.
type Promise = (Value, i64);

pub(in super::super) fn run(ir: &mut Ir, env: &mut Env, root: Op) {
    for the_loop in find(ir, root, |ir, op| lanes::OPS.contains(&ir.def(op))) {
        let loc = ir.loc(the_loop.latch.op());
        if specialize(ir, &the_loop).is_some() && Machine::of(env).explain {
            let text = "the loop runs without masks for as long as all lanes are in bounds";
            env.report(Diagnostic::new(Severity::Remark, loc, text.to_string()));
        }
    }
}

/// Finds what makes a mask or a condition true throughout.
struct Search<'a, 'c> {
    ir: &'a Ir<'c>,
    promises: Vec<Promise>,
    steps: u32,
}

impl Search<'_, '_> {
    fn operands<V: OpView>(&mut self, value: Value) -> Option<Values> {
        self.steps += 1;
        let op =
            self.ir.producer(value).filter(|&op| self.steps < MAX_STEPS && self.ir.is::<V>(op))?;
        Some(self.ir.operands(op).into())
    }

    fn is_true(&mut self, mask: Value) -> Option<()> {
        let ir = self.ir;
        if let Some(all) =
            self.operands::<AndI>(mask).or_else(|| self.operands::<vector::Broadcast>(mask))
        {
            return all.into_iter().try_for_each(|it| self.is_true(it));
        } else if let Some(choice) = self.operands::<Select>(mask) {
            return choice[..2].iter().try_for_each(|&it| self.is_true(it));
        } else if int(ir, mask) == Some(-1) {
            return Some(());
        }
        let test = ir.produced_by::<CmpI>(mask)?;
        let (positions, bound) = match test.predicate(ir) {
            Slt => (test.lhs(ir), test.rhs(ir)),
            arith::IntPredicate::Sgt => (test.rhs(ir), test.lhs(ir)),
            _ => return None,
        };
        let lanes = 0..ropt_dialects::simd::lanes(ir.cx(), ir.ty(positions));
        let position =
            |at| super::super::builder::constant_lane(ir, positions, at)?.as_int(ir.cx());
        let highest = lanes.map(position).try_fold(0, |highest, it| Some(it?.max(highest)))?;
        let bound = self.operands::<vector::Broadcast>(bound).map_or(bound, |it| it[0]);
        self.reaches(bound, highest.checked_add(1)?)
    }

    fn reaches(&mut self, value: Value, least: i64) -> Option<()> {
        let ir = self.ir;
        let limit = |clamped: Value| ir.constant_int(ir.produced_by::<MinSI>(clamped)?.rhs(ir));
        let highest = ir
            .ty(value)
            .int_width()
            .filter(|bits| (2..=64).contains(bits))
            .map(|bits| i64::MAX >> (64 - bits));
        if let Some(number) = ir.constant_int(value) {
            (number >= least).then_some(())
        } else if let Some(both) = self.operands::<MinSI>(value) {
            both.into_iter().try_for_each(|it| self.reaches(it, least))
        } else if let Some(either) = self.operands::<MaxSI>(value) {
            self.reaches(either[usize::from(ir.constant(either[0]).is_some())], least)
        } else if let Some(wide) = self
            .operands::<TruncI>(value)
            .filter(|it| limit(it[0]).is_some_and(|it| Some(it) <= highest))
        {
            self.reaches(wide[0], least)
        } else {
            (Some(least) <= highest).then(|| self.promises.push((value, least)))
        }
    }
}

/// The integers of a loop that change by a constant from one iteration to the next, wrapping around.
struct Rates<'a> {
    the_loop: &'a Loop,
    known: HashMap<Value, Option<i64>>,
}

impl Rates<'_> {
    fn of(&mut self, ir: &Ir, value: Value, depth: u32) -> Option<i64> {
        if !self.the_loop.defines(ir, value) {
            return Some(0);
        } else if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let rate = self.compute(ir, value, depth.checked_sub(1)?);
        *self.known.entry(value).or_insert(rate)
    }

    fn compute(&mut self, ir: &Ir, value: Value, depth: u32) -> Option<i64> {
        if let Some(position) = self.the_loop.position(ir, value) {
            let step = ir.produced_by::<AddI>(self.the_loop.next(ir)[position])?;
            return ir.constant_int(step.rhs(ir)).filter(|_| step.lhs(ir) == value);
        }
        let op = ir.producer(value).filter(|&op| ir.has(op, Traits::PURE))?;
        let rates: Shape =
            ir.operands(op).iter().map(|&it| self.of(ir, it, depth)).collect::<Option<_>>()?;
        match *rates {
            _ if rates.iter().all(|&rate| rate == 0) => Some(0),
            [a, b] if ir.is::<AddI>(op) => a.checked_add(b),
            [a, b] if ir.is::<SubI>(op) => a.checked_sub(b),
            [a, 0] if ir.is::<MulI>(op) => a.checked_mul(ir.constant_int(ir.operand(op, 1))?),
            [a, 0] if ir.is::<arith::ShLI>(op) => a.checked_mul(
                2_i64.checked_pow(ir.constant_int(ir.operand(op, 1))?.try_into().ok()?)?,
            ),
            _ => None,
        }
    }
}

/// Computes, at the cursor, what a value with a rate is in the first iteration.
fn at_first(ir: &mut Ir, the_loop: &Loop, value: Value, first: &mut Mapping) -> Value {
    if let Some(op) =
        ir.producer(value).filter(|_| the_loop.defines(ir, value) && first.get(value) == value)
    {
        for operand in Values::from_slice(ir.operands(op)) {
            at_first(ir, the_loop, operand, first);
        }
        // The original may run only where its flags hold.
        let copy = ir.clone_op(op, first);
        clear_overflow_flags(ir, copy);
    }
    first.get(value)
}

fn specialize(ir: &mut Ir, the_loop: &Loop) -> Option<()> {
    let mut rates = Rates { the_loop, known: HashMap::new() };
    let test = ir.produced_by::<CmpI>(the_loop.latch.condition(ir))?;
    let (counter, limit, predicate) = (test.lhs(ir), test.rhs(ir), test.predicate(ir));
    let most =
        i64::MAX >> (64 - ir.ty(counter).int_width().filter(|bits| (8..=64).contains(bits))?);
    let step = rates.of(ir, counter, MAX_DEPTH).filter(|step| (1..=most).contains(step))?;
    rates
        .of(ir, limit, MAX_DEPTH)
        .filter(|&rate| rate == 0 && matches!(predicate, Ne | Slt | Ult | Uge))?;

    let (mut masks, mut promises, mut spares_access) = (Values::new(), Vec::new(), false);
    for op in the_loop.ops(ir) {
        let is_mask =
            |it: &&Value| ir.ty(**it) != Type::I1 && ir.ty(**it).lane(ir.cx()) == Type::I1;
        for &mask in ir.operands(op).iter().filter(is_mask).filter(|&&it| ir.constant(it).is_none())
        {
            let mut search = Search { ir, promises: Vec::new(), steps: 0 };
            let found = search.is_true(mask).map(|()| search.promises);
            let with_rate = |(value, least): Promise| {
                let rate = rates.of(ir, value, MAX_DEPTH)?;
                (rate == 0 || (-most..0).contains(&rate) && ir.ty(value) == ir.ty(counter))
                    .then_some((value, least, -rate))
            };
            let Some(found) =
                found.and_then(|it| it.into_iter().map(with_rate).collect::<Option<Vec<_>>>())
            else {
                continue;
            };
            spares_access |= lanes::OPS.contains(&ir.def(op));
            masks.push(mask);
            for (value, least, fall) in found {
                match promises.iter_mut().find(|it: &&mut (Value, i64, i64)| it.0 == value) {
                    Some(known) => known.1 = known.1.max(least),
                    None => promises.push((value, least, fall)),
                }
            }
        }
    }
    spares_access.then_some(())?;

    let (header, initial) = (the_loop.header(), Values::from_slice(the_loop.initial(ir)));
    let (gate, lasting) = the_loop.close(ir);
    ir.build_before(the_loop.entrance.op());
    let mut first = Mapping::default();
    first.values.extend(ir.args(header).iter().copied().zip(initial.iter().copied()));
    let [start, limit] = [counter, limit].map(|it| at_first(ir, the_loop, it, &mut first));
    // How often the loop goes round again at least, and then how often with all promises kept.
    let mut rounds = formula(ir, [start, limit], |[start, limit]| {
        let spare = if predicate == Uge { start ^ -1 } else { limit - start - 1 };
        start.is(predicate, limit).pick(spare.binary(DivUI::build, spare.with(step)) + 1, 0)
    });
    let mut holds = arith::integer(ir, Type::I1, -1);
    for (value, least, fall) in promises {
        let value = at_first(ir, the_loop, value, &mut first);
        holds = formula(ir, [holds, value], |[holds, value]| holds & value.is(Sge, least));
        if fall > 0 {
            rounds = formula(ir, [rounds, value], |[rounds, value]| {
                rounds.binary(MinUI::build, (value - least).binary(DivUI::build, value.with(fall)))
            });
        }
    }
    let end = formula(ir, [start, rounds], |[start, rounds]| start + rounds * step);

    let full: Vec<_> =
        masks.iter().map(|&mask| (mask, arith::integer(ir, ir.ty(mask), -1))).collect();
    let copy = copy_without_latch(ir, the_loop, &full);
    let [next, lasting] = [the_loop.next(ir), &lasting]
        .map(|all| all.iter().map(|&it| copy.get(it)).collect::<Values>());
    let (fast, last) = (copy.blocks[&header], copy.blocks[&ir.block_of(the_loop.latch.op())?]);
    let after = ir.insert_block_after(last, &[]);
    ir.set_cursor(Cursor::End(last));
    let goes_on = CmpI::build(ir, Ne, copy.get(counter), end);
    cf::CondBr::create(ir, goes_on, fast, &next, after, &[]);
    ir.set_cursor(Cursor::End(after));
    let has_more = CmpI::build(ir, predicate, end, limit);
    cf::CondBr::create(ir, has_more, header, &next, gate, &lasting);
    ir.build_before(the_loop.entrance.op());
    cf::CondBr::create(ir, holds, fast, &initial, header, &initial);
    ir.replace(the_loop.entrance.op(), &[]);
    Some(())
}

/// Copies a loop to just before it, with other values for some.
fn copy_without_latch(ir: &mut Ir, the_loop: &Loop, changed: &[(Value, Value)]) -> Mapping {
    let (mut copy, changed) =
        (Mapping::default(), changed.iter().copied().collect::<HashMap<_, _>>());
    let mut previous = ir.block_of(the_loop.entrance.op()).expect("the entrance is in a block");
    for &block in &the_loop.blocks {
        previous = ir.insert_block_after(previous, &ir.types(ir.args(block)));
        copy.blocks.insert(block, previous);
        copy.values.extend(ir.args(block).iter().copied().zip(ir.args(previous).iter().copied()));
    }
    copy.values.extend(&changed);
    for op in the_loop.ops(ir).filter(|&op| op != the_loop.latch.op()).collect::<Vec<_>>() {
        if !matches!(ir.results(op), [one] if changed.contains_key(one)) {
            ir.set_cursor(Cursor::End(copy.blocks[&ir.block_of(op).expect("it is in the loop")]));
            ir.clone_op(op, &mut copy);
        }
    }
    copy
}
