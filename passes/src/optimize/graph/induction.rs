//! Strength reduction: in an innermost loop, addresses that advance evenly are counted rather than computed,
//! in a form that the target's addressing modes take.

use ropt_dialects::arith::{self, AddI, CmpI, IntPredicate, MulI};
use ropt_dialects::{cf, mem};
use ropt_ir::Use;
use ropt_ir::prelude::*;

use super::erase_dead;
use super::shape::Shape;
use crate::analysis::polynomial::{Algebra, Atom, Polynomial, Sign};
use crate::codegen::Machine;
use crate::layout::DataLayout;
use crate::optimize::{Costs, Indexing};

/// A loop with more arguments, or more groups of addresses, is left alone.
const MAX_GROUPS: usize = 32;

/// An argument of the header that each trip adds the same to.
struct Counter {
    atom: Atom,
    position: usize,
    first: Polynomial,
    step: Polynomial,
}

/// Addresses that differ by constants.
struct Group {
    /// The address on the first trip, without its constant.
    first: Polynomial,
    step: Polynomial,
    /// Each with its constant.
    uses: Vec<(Use, i64)>,
}

struct Reducer<'a> {
    shape: &'a Shape,
    algebra: &'a mut Algebra,
    layout: DataLayout,
    header: u32,
    entrance: Op,
    back: Op,
    counters: Vec<Counter>,
    /// A counter that was added: its first value, its step, and its value for the next trip.
    added: Option<(Polynomial, i64, Value)>,
}

pub(super) fn reduce_strength(ir: &mut Ir, machine: &Machine, shape: &Shape) -> Result {
    let (layout, costs) = (machine.target.layout(), machine.target.costs(machine.cpu));
    let mut algebra = Algebra::new(layout.word(), layout.pointer_bits);
    let mut members: Vec<(u32, u32)> =
        shape.numbers().filter_map(|it| Some((shape.loops.innermost(it)?, it))).collect();
    members.sort_unstable();
    let mut is_outer = vec![false; shape.numbers().len()];
    shape
        .headers()
        .filter_map(|it| shape.loops.outer(it))
        .for_each(|it| is_outer[it as usize] = true);
    for blocks in members.chunk_by(|a, b| a.0 == b.0).filter(|it| !is_outer[it[0].0 as usize]) {
        let header = blocks[0].0;
        let (Some(entrance), &[latch]) =
            (shape.entrance(ir, header), shape.entries_and_latches(header).1)
        else {
            continue;
        };
        let Some(back) = ir.last_op(shape.block(latch)) else { continue };
        algebra.clear();
        let (algebra, entrance) = (&mut algebra, entrance.op());
        let mut reducer = Reducer {
            shape,
            algebra,
            layout,
            header,
            entrance,
            back,
            counters: Vec::new(),
            added: None,
        };
        reducer.find_counters(ir);
        // An address that is seldom needed is cheaper to compute there than to count on every trip.
        let regular =
            blocks.iter().map(|it| it.1).filter(|&it| shape.dominators.dominates(it, latch));
        let groups = reducer.find_groups(ir, regular);
        if groups.is_empty() || groups.len() > MAX_GROUPS {
            continue;
        }
        reducer.rewrite(ir, &costs, &groups)?;
        if blocks.len() == 1 {
            reducer.replace_test(ir)?;
        }
    }
    Ok(())
}

impl Reducer<'_> {
    fn polynomial(&mut self, ir: &Ir, value: Value, sign: Sign) -> Polynomial {
        self.algebra.of(ir, value, sign, &|it| self.shape.home(ir, it) < self.header)
    }

    fn is_fixed(&self, ir: &Ir, polynomial: &Polynomial) -> bool {
        polynomial.atoms().all(|atom| self.shape.home(ir, self.algebra.value(atom).0) < self.header)
    }

    fn passed<'a>(&self, ir: &'a Ir, branch: Op) -> &'a [Value] {
        ir.edges(branch)
            .find(|edge| edge.0 == self.shape.block(self.header))
            .map_or(&[], |edge| edge.1)
    }

    fn find_counters(&mut self, ir: &Ir) {
        let args = ir.args(self.shape.block(self.header));
        for (position, &arg) in args.iter().enumerate().filter(|_| args.len() <= MAX_GROUPS) {
            let signs: &[Sign] = match ir.ty(arg).int_width() {
                Some(width) if width < self.layout.pointer_bits => &[Sign::Signed, Sign::Unsigned],
                None if mem::space_of(ir.cx(), ir.ty(arg)).is_none() => &[],
                _ => &[Sign::Signed],
            };
            for &sign in signs {
                let own = self.polynomial(ir, arg, sign);
                let step =
                    self.polynomial(ir, self.passed(ir, self.back)[position], sign).minus(&own);
                if let Some(atom) = own.atoms().next().filter(|_| self.is_fixed(ir, &step)) {
                    let first = self.polynomial(ir, self.passed(ir, self.entrance)[position], sign);
                    self.counters.push(Counter { atom, position, first, step });
                }
            }
        }
    }

    /// The value on the first trip, and what each trip adds.
    fn progression(&self, ir: &Ir, mut first: Polynomial) -> Option<(Polynomial, Polynomial)> {
        let mut step = Polynomial::default();
        for counter in &self.counters {
            let (factor, rest) = first.split(counter.atom).filter(|it| self.is_fixed(ir, &it.0))?;
            step = step.plus(1, &factor.times(&counter.step)?);
            first = rest.plus(1, &factor.times(&counter.first)?);
        }
        (self.is_fixed(ir, &first) && step.as_constant() != Some(0)).then_some((first, step))
    }

    fn find_groups(&mut self, ir: &Ir, blocks: impl Iterator<Item = u32>) -> Vec<Group> {
        let (mut groups, shape) = (Vec::<Group>::new(), self.shape);
        for op in blocks
            .filter(|_| !self.counters.is_empty())
            .collect::<Vec<_>>()
            .into_iter()
            .flat_map(|it| ir.ops(shape.block(it)))
        {
            let Some(address) = ir.def(op).effects.first().and_then(|effect| effect.value(ir, op))
            else {
                continue;
            };
            let Some(index) = ir.operands(op).iter().rposition(|&it| it == address) else {
                continue;
            };
            let whole = self.polynomial(ir, address, Sign::Signed);
            let Some((mut first, step)) = self.progression(ir, whole) else { continue };
            let own = (Use { op, index }, std::mem::take(&mut first.constant));
            match groups.iter().position(|it| it.first == first && it.step == step) {
                Some(known) => groups[known].uses.push(own),
                None if groups.len() > MAX_GROUPS => break,
                None => groups.push(Group { first, step, uses: vec![own] }),
            }
        }
        groups
    }

    fn build_before_loop(&self, ir: &mut Ir, polynomial: &Polynomial) -> Value {
        ir.build_before(self.entrance);
        self.algebra.build(ir, polynomial, &|ir, it| self.shape.home(ir, it))
    }

    fn add_counter(&mut self, ir: &mut Ir, first: Polynomial, step: &Polynomial) -> Value {
        let (start, stride) =
            (self.build_before_loop(ir, &first), self.build_before_loop(ir, step));
        let header = self.shape.block(self.header);
        let arg = ir.add_arg(header, ir.ty(start), ir.loc(self.back));
        ir.build_before(self.back);
        let next = match ir.ty(arg).int_width() {
            Some(_) => AddI::build(ir, arg, stride),
            None => mem::Offset::build(ir, arg, stride),
        };
        for (branch, value) in [(self.entrance, start), (self.back, next)] {
            ir.update_edges(branch, |_, _, to, passed| {
                passed.extend((*to == header).then_some(value))
            });
        }
        self.added = self.added.take().or(step.as_constant().map(|step| (first, step, next)));
        arg
    }

    /// Whether each address of a group can add an index times `scale`.
    fn takes_index(&self, ir: &Ir, costs: &Costs, group: &Group, scale: i64) -> bool {
        let fits = |&(it, constant): &(Use, i64)| {
            let access = crate::analysis::alias::Access::of(ir, it.op);
            let size =
                access.and_then(|access| self.layout.size_of(ir.cx(), ir.ty(access.value(ir))));
            constant == group.uses[0].1 && (scale == 1 || Some(scale) == size)
        };
        match costs.indexing {
            Indexing::None => false,
            Indexing::BySize => group.uses.iter().all(fits),
            Indexing::Scaled => matches!(scale, 1 | 2 | 4 | 8),
        }
    }

    /// A counter of the loop that can index a group as it is, with the scale.
    fn own_index(&self, ir: &Ir, costs: &Costs, group: &Group) -> Option<(&Counter, i64)> {
        let stride = group.step.as_constant()?;
        self.counters.iter().find_map(|counter| {
            let step =
                counter.step.as_constant().filter(|&step| stride.checked_rem(step) == Some(0))?;
            let is_word = ir.ty(self.algebra.value(counter.atom).0) == self.layout.word();
            (is_word && self.takes_index(ir, costs, group, stride / step))
                .then_some((counter, stride / step))
        })
    }

    fn rewrite(&mut self, ir: &mut Ir, costs: &Costs, groups: &[Group]) -> Result {
        let (mut indices, mut old) = (Vec::<(&Polynomial, Value)>::new(), Vec::new());
        let word = self.layout.word();
        for group in groups {
            let origin = if costs.indexing == Indexing::Scaled {
                self.scaled_origin(group)
            } else {
                group.uses[0].1
            };
            let first = group.first.clone().shifted(origin);
            let shares = |it: &&Group| it.step == group.step && self.takes_index(ir, costs, it, 1);
            let (base, index) = if let Some((counter, scale)) = self.own_index(ir, costs, group) {
                let (index, mut base) =
                    (self.algebra.value(counter.atom).0, first.plus(-scale, &counter.first));
                let folded = if costs.indexing == Indexing::Scaled
                    && base.constant.unsigned_abs() < 1 << 28
                {
                    std::mem::take(&mut base.constant)
                } else {
                    0
                };
                ((self.build_before_loop(ir, &base), folded), Some((index, scale)))
            } else if shares(&group) && groups.iter().filter(shares).count() > 1 {
                let known = indices.iter().find(|it| *it.0 == group.step).map(|it| it.1);
                let index = known.unwrap_or_else(|| self.add_counter(ir, 0.into(), &group.step));
                indices.push((&group.step, index));
                ((self.build_before_loop(ir, &first), 0), Some((index, 1)))
            } else {
                ((self.add_counter(ir, first, &group.step), 0), None)
            };
            for &(Use { op, index: position }, constant) in &group.uses {
                ir.build_before(op);
                let mut address = base.0;
                if let Some((index, scale)) = index {
                    let factor = (scale != 1).then(|| arith::integer(ir, word, scale));
                    let bytes = factor.map_or(index, |factor| MulI::build(ir, index, factor));
                    address = mem::Offset::build(ir, address, bytes);
                }
                let displacement = constant.wrapping_sub(origin).wrapping_add(base.1);
                if displacement != 0 {
                    let bytes = arith::integer(ir, word, displacement);
                    address = mem::Offset::build(ir, address, bytes);
                }
                old.extend(ir.producer(ir.operand(op, position)));
                ir.set_operand(op, position, address);
            }
        }
        erase_dead(ir, old)
    }

    /// With long displacements, a base needs no constant of its own, and so can be shared.
    fn scaled_origin(&self, group: &Group) -> i64 {
        let constant = group.uses[0].1;
        if constant.unsigned_abs() < 1 << 28 { 0 } else { constant }
    }

    /// If a counter is left with no job but to end the loop, a new one does that too.
    fn replace_test(&mut self, ir: &mut Ir) -> Result {
        let Some((test, position, next, end)) = self.new_test(ir) else { return Ok(()) };
        let end = self.build_before_loop(ir, &end);
        let header = self.shape.block(self.header);
        let predicate =
            if ir.successors(self.back)[0] == header { IntPredicate::Ne } else { IntPredicate::Eq };
        ir.build_before(self.back);
        let [next, end] = [next, end].map(|it| match ir.ty(it).int_width() {
            Some(_) => it,
            None => mem::ToInteger::build(ir, self.layout.word(), it),
        });
        let goes_on = CmpI::build(ir, predicate, next, end);
        ir.set_operand(self.back, 0, goes_on);
        let old = Vec::from_iter(
            ir.producer(self.passed(ir, self.back)[position]).into_iter().chain([test]),
        );
        for branch in [self.entrance, self.back] {
            ir.update_edges(branch, |_, _, to, passed| {
                _ = (*to == header).then(|| passed.remove(position))
            });
        }
        erase_dead(ir, old)?;
        ir.erase_args(header, |it| it == position)
    }

    /// The old test, the position of its counter, and what the new test compares.
    fn new_test(&mut self, ir: &mut Ir) -> Option<(Op, usize, Value, Polynomial)> {
        let (start, stride, new_next) = self.added.take()?;
        let condition = ir.cast::<cf::CondBr>(self.back)?.condition(ir);
        let test = ir.produced_by::<CmpI>(condition).filter(|_| ir.has_one_use(condition))?;
        let (next, bound, header) = (test.lhs(ir), test.rhs(ir), self.shape.block(self.header));
        let stays = if ir.successors(self.back)[0] == header {
            test.predicate(ir)
        } else {
            test.predicate(ir).negated()
        };
        let counter =
            self.counters.iter().find(|it| self.passed(ir, self.back)[it.position] == next)?;
        let (position, first, (arg, sign)) =
            (counter.position, counter.first.clone(), self.algebra.value(counter.atom));
        let step =
            counter.step.as_constant().filter(|&step| stride.checked_rem(step) == Some(0))?;
        let is_idle = ir.has_one_use(arg)
            && ir.produced_by::<AddI>(next)?.lhs(ir) == arg
            && ir.uses(next).count() == 2;
        if !is_idle || sign != Sign::Signed || self.shape.home(ir, bound) >= self.header {
            return None;
        }
        let init = self.passed(ir, self.entrance)[position];
        let last = match (stays, ir.constant_int(init).zip(ir.constant_int(bound))) {
            (IntPredicate::Ne, _) => bound,
            (IntPredicate::Slt, Some((from, to)))
                if step > 0 && from < to && to.checked_sub(from)? % step == 0 =>
            {
                bound
            }
            (IntPredicate::Slt, None) if step == 1 && self.is_guarded(ir, init, bound) => bound,
            _ => return None,
        };
        let span = self.polynomial(ir, last, Sign::Signed).minus(&first);
        Some((test.op(), position, new_next, start.plus(stride / step, &span)))
    }

    /// Whether the loop is entered only if `init < bound`.
    fn is_guarded(&self, ir: &Ir, init: Value, bound: Value) -> bool {
        let is_guard = |block: u32| {
            let &[from] = self.shape.cfg.predecessors(block) else { return None };
            let branch = ir.cast::<cf::CondBr>(ir.last_op(self.shape.block(from))?)?;
            let test = ir.produced_by::<CmpI>(branch.condition(ir))?;
            let (predicate, sides) = (test.predicate(ir), (test.lhs(ir), test.rhs(ir)));
            let is_below = [(IntPredicate::Slt, (init, bound)), (IntPredicate::Sgt, (bound, init))]
                .contains(&(predicate, sides));
            Some(is_below && ir.successors(branch.op())[0] == self.shape.block(block))
        };
        let above =
            std::iter::successors(Some(self.header), |&it| self.shape.dominators.parent(it));
        above.take(8).any(|block| is_guard(block) == Some(true))
    }
}
