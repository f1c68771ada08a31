//! The ranges of the integers that the ops of `arith` give. `index` shares these.

use num_integer::{div_ceil, div_floor};
use ropt_ir::analysis::IntRange;
use ropt_ir::def::{InferRange, KeepsOperand, RangeQuery};
use ropt_ir::prelude::*;

use super::{IntPredicate, Overflow};

/// The least and the greatest of some numbers.
type Bounds = (i128, i128);

const SIGNED: bool = true;
const UNSIGNED: bool = false;

macro_rules! ranges {
    ($($name:ident = $rule:expr;)*) => { $(pub(crate) const $name: InferRange = InferRange($rule);)* };
}

ranges! {
    ADD_I = |query| wrapping(query, |a, b| corners(a, b, i128::checked_add));
    SUB_I = |query| wrapping(query, |a, b| corners(a, b, i128::checked_sub));
    MUL_I = |query| wrapping(query, |a, b| corners(a, b, i128::checked_mul));
    SHL_I = |query| wrapping(query, |a, _| corners(a, counts(query)?, |a, count| a.checked_mul(1 << count)));
    SHR_SI = |query| shift_right(query, SIGNED);
    SHR_UI = |query| shift_right(query, UNSIGNED);
    TRUNC_I = |query| both_ways(query, |read| Some(query.first::<1>()?[0].bounds(read)));
    EXT_SI = |query| extension(query, SIGNED);
    EXT_UI = |query| extension(query, UNSIGNED);
    SELECT = select;
    CMP_I = |query| compare(query, super::CmpI::assume(query.op).predicate(query.ir));

    MIN_SI = |query| read_as(query, SIGNED, |a, b| Some((a.0.min(b.0), a.1.min(b.1))));
    MIN_UI = |query| read_as(query, UNSIGNED, |a, b| Some((a.0.min(b.0), a.1.min(b.1))));
    MAX_SI = |query| read_as(query, SIGNED, |a, b| Some((a.0.max(b.0), a.1.max(b.1))));
    MAX_UI = |query| read_as(query, UNSIGNED, |a, b| Some((a.0.max(b.0), a.1.max(b.1))));
    AND_I = |query| read_as(query, UNSIGNED, |a, b| Some((0, a.1.min(b.1))));
    OR_I = |query| read_as(query, UNSIGNED, |a, b| Some((a.0.max(b.0), ones_up_to(a.1 | b.1))));
    XOR_I = |query| read_as(query, UNSIGNED, |a, b| Some((0, ones_up_to(a.1 | b.1))));

    DIV_SI = |query| read_as(query, SIGNED, |a, b| quotients(a, b, |a, b| a / b));
    DIV_UI = |query| read_as(query, UNSIGNED, |a, b| quotients(a, b, |a, b| a / b));
    FLOOR_DIV_SI = |query| read_as(query, SIGNED, |a, b| quotients(a, b, div_floor));
    CEIL_DIV_SI = |query| read_as(query, SIGNED, |a, b| quotients(a, b, div_ceil));
    CEIL_DIV_UI = |query| read_as(query, UNSIGNED, |a, b| quotients(a, b, div_ceil));
    REM_SI = |query| read_as(query, SIGNED, remainders);
    REM_UI = |query| read_as(query, UNSIGNED, remainders);
}

pub(crate) const KEEP_MIN_SI: KeepsOperand = KeepsOperand(|a, b| lesser(a.signed(), b.signed()));
pub(crate) const KEEP_MIN_UI: KeepsOperand =
    KeepsOperand(|a, b| lesser(a.unsigned(), b.unsigned()));
pub(crate) const KEEP_MAX_SI: KeepsOperand = KeepsOperand(|a, b| lesser(b.signed(), a.signed()));
pub(crate) const KEEP_MAX_UI: KeepsOperand =
    KeepsOperand(|a, b| lesser(b.unsigned(), a.unsigned()));
pub(crate) const KEEP_REM_SI: KeepsOperand =
    KeepsOperand(|a, b| (a.signed().0.abs().max(a.signed().1) < b.signed().0).then_some(0));
pub(crate) const KEEP_REM_UI: KeepsOperand =
    KeepsOperand(|a, b| (a.unsigned().1 < b.unsigned().0).then_some(0));
pub(crate) const KEEP_AND_I: KeepsOperand = KeepsOperand(|a, b| {
    let ones = ones_up_to(a.unsigned().1);
    (i128::from(b.constant()?) & ones == ones).then_some(0)
});

fn lesser(a: Bounds, b: Bounds) -> Option<usize> {
    (a.1 <= b.0).then_some(0).or((b.1 <= a.0).then_some(1))
}

fn ones_up_to(number: i128) -> i128 {
    (1 << (128 - number.leading_zeros())) - 1
}

/// The bounds of a function that only rises or only falls with each operand.
pub(crate) fn corners(
    a: Bounds,
    b: Bounds,
    apply: impl Fn(i128, i128) -> Option<i128>,
) -> Option<Bounds> {
    let all = [apply(a.0, b.0)?, apply(a.0, b.1)?, apply(a.1, b.0)?, apply(a.1, b.1)?];
    all.iter().min().copied().zip(all.iter().max().copied())
}

fn read_as(
    query: &RangeQuery,
    read: bool,
    exact: impl Fn(Bounds, Bounds) -> Option<Bounds>,
) -> Option<IntRange> {
    let [a, b] = query.first()?;
    exact(a.bounds(read), b.bounds(read))
        .map(|(low, high)| IntRange::wrapping(query.width, low, high))
}

/// For an op whose bits do not depend on how its operands are read. A result that breaks a flag is poison.
fn both_ways(query: &RangeQuery, exact: impl Fn(bool) -> Option<Bounds>) -> Option<IntRange> {
    let mut attrs = query.ir.attr_slots(query.op).iter().flatten();
    let (flags, full) = (
        attrs.find_map(|&it| Overflow::get(query.ir.cx(), it)).unwrap_or_default(),
        IntRange::full(query.width),
    );
    let one_way = |(read, flag): (bool, Overflow)| {
        let (least, most) =
            if flags.contains(flag) { full.bounds(read) } else { (i128::MIN, i128::MAX) };
        exact(read).map(|(low, high)| {
            IntRange::wrapping(query.width, low.clamp(least, most), high.clamp(least, most))
        })
    };
    [(SIGNED, Overflow::NSW), (UNSIGNED, Overflow::NUW)]
        .into_iter()
        .filter_map(one_way)
        .reduce(IntRange::intersection)
}

fn wrapping(
    query: &RangeQuery,
    exact: impl Fn(Bounds, Bounds) -> Option<Bounds>,
) -> Option<IntRange> {
    let [a, b] = query.first()?;
    both_ways(query, |read| exact(a.bounds(read), b.bounds(read)))
}

/// The shift counts that give no poison.
fn counts(query: &RangeQuery) -> Option<Bounds> {
    let ((low, high), last) = (query.first::<2>()?[1].unsigned(), i128::from(query.width) - 1);
    Some((low.min(last), high.min(last)))
}

fn shift_right(query: &RangeQuery, read: bool) -> Option<IntRange> {
    read_as(query, read, |a, _| corners(a, counts(query)?, |a, count| Some(a >> count)))
}

fn extension(query: &RangeQuery, read: bool) -> Option<IntRange> {
    let (low, high) = query.first::<1>()?[0].bounds(read);
    Some(IntRange::wrapping(query.width, low, high))
}

fn select(query: &RangeQuery) -> Option<IntRange> {
    let [condition, yes, no] = query.first()?;
    Some(condition.constant().map_or(yes.union(no), |it| if it == 0 { no } else { yes }))
}

/// The divisors below 0 and those above it each have their corners.
fn quotients(a: Bounds, b: Bounds, divide: fn(i128, i128) -> i128) -> Option<Bounds> {
    let sides =
        [(b.0, b.1.min(-1)), (b.0.max(1), b.1)].into_iter().filter(|(low, high)| low <= high);
    sides
        .filter_map(|b| corners(a, b, |a, b| Some(divide(a, b))))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn remainders(a: Bounds, b: Bounds) -> Option<Bounds> {
    let most = (b.0.abs().max(b.1) - 1).max(0);
    Some((a.0.clamp(-most, 0), a.1.clamp(0, most)))
}

pub(crate) fn compare(query: &RangeQuery, predicate: IntPredicate) -> Option<IntRange> {
    use IntPredicate::*;
    let [left, right] = query.first()?;
    let (a, b) = (left.bounds(predicate.is_signed()), right.bounds(predicate.is_signed()));
    let are_apart = |read| {
        left.bounds(read).1 < right.bounds(read).0 || right.bounds(read).1 < left.bounds(read).0
    };
    let less = |a: Bounds, b: Bounds| (a.1 < b.0 || a.0 >= b.1).then_some(a.1 < b.0);
    let holds = match predicate {
        Eq | Ne => (are_apart(SIGNED) || are_apart(UNSIGNED)).then_some(predicate == Ne)?,
        Slt | Ult => less(a, b)?,
        Sgt | Ugt => less(b, a)?,
        Sle | Ule => !less(b, a)?,
        Sge | Uge => !less(a, b)?,
    };
    Some(IntRange::spanning(1, [holds.into()]))
}
