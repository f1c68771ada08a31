//! Bringing expressions and their operands to the canonical form: no operand is a constant, the result
//! of an `affine.apply`, unused or there twice, and what is a symbol is passed as one.

use num_integer::gcd;
use ropt_ir::AffineExpr::{Binary, Constant, Dim, Symbol};
use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineMap, AffineOperator};

use super::sums::{Fact, Facts, size};
use crate::affine::validity::{is_dimension, is_evident_symbol};
use crate::affine::{Apply, DelinearizeIndex, For};

/// No expression is composed, or simplified, beyond this many operators and leaves.
const MAX_SIZE: usize = 160;

/// The most operands, or results to choose among, that are compared with each other.
const MAX_LIST: usize = 64;

/// Expressions as an op holds them.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub(super) results: &'a [AffineExpr],
    pub(super) dims: u32,
    pub(super) operands: &'a [Value],
}

impl<'a> Held<'a> {
    pub(super) fn of(map: &'a AffineMap, operands: &'a [Value]) -> Self {
        Self { results: &map.results, dims: map.dims, operands }
    }

    /// The operand that an expression is, if it is a lone one.
    pub(super) fn operand(&self, expr: &AffineExpr) -> Option<Value> {
        self.position(expr).map(|position| self.operands[position])
    }

    fn position(&self, expr: &AffineExpr) -> Option<usize> {
        match *expr {
            Dim(position) => Some(position as usize),
            Symbol(position) => Some((self.dims + position) as usize),
            _ => None,
        }
    }

    /// Whether a glance shows that nothing can be gained. It allocates nothing.
    pub(super) fn is_settled(&self, ir: &Ir, user: Op) -> bool {
        if self.operands.len() >= MAX_LIST {
            return true;
        }
        let is_plain = |(position, &operand): (usize, &Value)| {
            let has_its_kind = match position < self.dims as usize {
                true => !is_evident_symbol(ir, operand),
                false => !is_dimension(ir, user, operand),
            };
            let is_absorbed = |op| {
                ir.has(op, Traits::CONSTANT) || ir.is::<Apply>(op) || ir.is::<DelinearizeIndex>(op)
            };
            has_its_kind
                && !ir.producer(operand).is_some_and(is_absorbed)
                && !self.operands[..position].contains(&operand)
        };
        let used =
            self.results.iter().try_fold(0, |all, expr| Some(all | self.distinct_terms(expr)?));
        used == Some((1 << self.operands.len()) - 1)
            && self.operands.iter().enumerate().all(is_plain)
    }

    /// The set of operands in a sum that has each once, with a number as its factor.
    fn distinct_terms(&self, expr: &AffineExpr) -> Option<u64> {
        if let Some((left, right)) = expr.sides(AffineOperator::Add) {
            let (left, right) = (self.distinct_terms(left)?, self.distinct_terms(right)?);
            return (left & right == 0).then_some(left | right);
        }
        match expr.by_constant(AffineOperator::Mul).map_or(expr, |(term, _)| term) {
            Constant(_) => Some(0),
            term => self.position(term).map(|position| 1 << position),
        }
    }
}

/// How much of its operands' definitions an expression takes in.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Constants,
    Applications,
    /// The last digit of an `affine.delinearize_index` is what the others leave of the number.
    Digits,
}

/// Expressions under construction, with their dimensions and their symbols.
#[derive(Default)]
pub(super) struct Composed {
    pub(super) results: Vec<AffineExpr>,
    inputs: [Values; 2],
}

impl Composed {
    /// The canonical form of what `user` holds. `None` if that is not affine, or is too large.
    pub(super) fn new(ir: &Ir, user: Op, parts: &[Held]) -> Option<Self> {
        let operands = || parts.iter().flat_map(|held| held.operands);
        let count_digits = |values: &mut dyn Iterator<Item = &Value>| {
            values.filter(|&&it| ir.produced_by::<DelinearizeIndex>(it).is_some()).count()
        };
        if operands().count() >= MAX_LIST {
            return None;
        }
        let (attempt, digits) =
            (|depth| Self::at_depth(ir, user, parts, depth), count_digits(&mut operands()));
        let is_undone = |it: &Self| count_digits(&mut it.inputs.iter().flatten()) + 2 <= digits;
        let undone = (digits > 1).then(|| attempt(Depth::Digits)).flatten().filter(is_undone);
        undone.or_else(|| attempt(Depth::Applications)).or_else(|| attempt(Depth::Constants))
    }

    fn at_depth(ir: &Ir, user: Op, parts: &[Held], depth: Depth) -> Option<Self> {
        let mut composed = Self::default();
        for &held in parts {
            let results = composed.absorb(ir, user, held, false, depth);
            composed.results.extend(results);
        }
        if composed.results.iter().any(|it| size(it) > MAX_SIZE && depth != Depth::Constants) {
            return None;
        }
        let facts = composed.facts(ir);
        for result in composed.results.iter_mut().filter(|it| size(it) <= MAX_SIZE) {
            *result = facts.simplify(result);
        }
        composed.drop_unused();
        composed.results.iter().all(is_affine).then_some(composed)
    }

    fn absorb(
        &mut self,
        ir: &Ir,
        user: Op,
        held: Held,
        is_fixed: bool,
        depth: Depth,
    ) -> Vec<AffineExpr> {
        let mut leaves = Vec::with_capacity(held.operands.len());
        for (position, &operand) in (0..).zip(held.operands) {
            leaves.push(self.leaf(ir, user, operand, is_fixed || position >= held.dims, depth));
        }
        let (dims, symbols) = leaves.split_at(held.dims as usize);
        held.results.iter().map(|result| result.substitute(dims, symbols)).collect()
    }

    /// What stands for an operand. `is_fixed` says that it was passed as a symbol.
    fn leaf(
        &mut self,
        ir: &Ir,
        user: Op,
        value: Value,
        is_fixed: bool,
        depth: Depth,
    ) -> AffineExpr {
        if let Some(number) = ir.constant_int(value).filter(|&it| it != i64::MIN) {
            return Constant(number);
        }
        if let Some(apply) = ir.produced_by::<Apply>(value).filter(|_| depth == Depth::Applications)
        {
            let held = Held::of(apply.map(ir), apply.operands(ir));
            if size(&held.results[0]) <= MAX_SIZE {
                return self.absorb(ir, user, held, is_fixed, Depth::Constants).swap_remove(0);
            }
        }
        if depth == Depth::Digits
            && let Some(digit) = self.last_digit(ir, user, value, is_fixed)
        {
            return digit;
        }
        let is_symbol = self.inputs[1].contains(&value)
            || is_evident_symbol(ir, value)
            || (is_fixed && !is_dimension(ir, user, value));
        let list = &mut self.inputs[usize::from(is_symbol)];
        let position = list.iter().position(|&it| it == value).unwrap_or_else(|| {
            list.push(value);
            list.len() - 1
        });
        if is_symbol { Symbol(position as u32) } else { Dim(position as u32) }
    }

    fn last_digit(
        &mut self,
        ir: &Ir,
        user: Op,
        value: Value,
        is_fixed: bool,
    ) -> Option<AffineExpr> {
        let op = ir
            .produced_by::<DelinearizeIndex>(value)
            .filter(|it| it.dynamic_basis(ir).is_empty())?;
        let (_, outer) = op.multi_index(ir).split_last().filter(|(last, _)| **last == value)?;
        let mut leaf = |value| self.leaf(ir, user, value, is_fixed, Depth::Constants);
        let (mut rest, mut stride) = (leaf(op.linear_index(ir)), 1_i64);
        for (&digit, &radix) in outer.iter().rev().zip(op.static_basis(ir).iter().rev()) {
            stride = stride.checked_mul(radix)?;
            rest = rest - leaf(digit) * stride;
        }
        Some(rest)
    }

    pub(super) fn facts(&self, ir: &Ir) -> Facts {
        Facts(self.inputs.each_ref().map(|list| list.iter().map(|&it| fact(ir, it)).collect()))
    }

    fn drop_unused(&mut self) {
        let mut renamed = [Vec::new(), Vec::new()];
        for (kind, leaf) in [Dim, Symbol].into_iter().enumerate() {
            for (position, value) in (0..).zip(std::mem::take(&mut self.inputs[kind])) {
                renamed[kind].push(leaf(self.inputs[kind].len() as u32));
                if self.results.iter().any(|result| result.any_leaf(&|it| *it == leaf(position))) {
                    self.inputs[kind].push(value);
                }
            }
        }
        if renamed[0].len() + renamed[1].len() > self.inputs[0].len() + self.inputs[1].len() {
            self.results.iter_mut().for_each(|it| *it = it.substitute(&renamed[0], &renamed[1]));
        }
    }

    /// Drops the results that cannot be the least, or else the greatest.
    pub(super) fn keep_extremes(&mut self, ir: &Ir, wants_least: bool) {
        let (facts, mut kept) = (self.facts(ir), Vec::<AffineExpr>::new());
        let beats = |a: &_, b: &_| {
            if wants_least { facts.is_at_most(a, b) } else { facts.is_at_most(b, a) }
        };
        for result in std::mem::take(&mut self.results) {
            if kept.len() >= MAX_LIST {
                kept.push(result);
            } else if !kept.iter().any(|it| beats(it, &result)) {
                kept.retain(|it| !beats(&result, it));
                kept.push(result);
            }
        }
        self.results = kept;
        self.drop_unused();
    }

    /// Whether it is plainer than what it was made from, which keeps rewriting from going in circles.
    pub(super) fn improves(&self, old: Held) -> bool {
        let total = |results: &[AffineExpr]| results.iter().map(size).sum::<usize>();
        self.inputs[0].len() != old.dims as usize
            || !self.inputs.iter().flatten().eq(old.operands)
            || total(&self.results) < total(old.results)
    }

    /// Whether every division in it has a result.
    pub(super) fn is_defined(&self) -> bool {
        self.results.iter().all(is_defined)
    }

    /// Its map, and the operands for that.
    pub(super) fn finish(self) -> (AffineMap, Values) {
        let [dims, symbols] = self.inputs.each_ref().map(|list| list.len() as u32);
        (
            AffineMap { dims, symbols, results: self.results },
            self.inputs.into_iter().flatten().collect(),
        )
    }
}

/// What the bounds and the step of its loop tell of an induction variable.
fn fact(ir: &Ir, value: Value) -> Fact {
    let Origin::Argument(block, 0) = ir.origin(value) else { return Fact::NOTHING };
    let Some(op) = ir.block_owner(block).and_then(|it| ir.cast::<For>(it)) else {
        return Fact::NOTHING;
    };
    let (lower, upper) = (&op.lower_bound_map(ir).results, &op.upper_bound_map(ir).results);
    let low = lower.iter().filter_map(AffineExpr::as_constant).max();
    let high =
        upper.iter().filter_map(AffineExpr::as_constant).min().and_then(|it| it.checked_sub(1));
    let divisor =
        lower.iter().fold(op.step(ir).unsigned_abs(), |all, it| gcd(all, it.known_divisor()));
    Fact { range: [low, high], divisor: divisor.max(1) }
}

fn is_affine(expr: &AffineExpr) -> bool {
    let Binary(operator, sides) = expr else { return true };
    let is_allowed = match operator {
        AffineOperator::Add => true,
        AffineOperator::Mul => sides.1.is_symbolic() || sides.0.is_symbolic(),
        _ => sides.1.is_symbolic(),
    };
    is_allowed && is_affine(&sides.0) && is_affine(&sides.1)
}

fn is_defined(expr: &AffineExpr) -> bool {
    let Binary(operator, sides) = expr else { return true };
    sides.1.as_constant().is_none_or(|right| operator.evaluate(0, right).is_some())
        && is_defined(&sides.0)
        && is_defined(&sides.1)
}
