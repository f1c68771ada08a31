//! Arithmetic on integers that are lists of words, lowest first.

use std::iter::zip;

use ropt_dialects::arith::IntPredicate::{self, *};
use ropt_dialects::math::CtPop;
use ropt_ir::prelude::*;

use crate::codegen::legalize::formula::Num;

type Words<'a> = Vec<Num<'a>>;

/// Each word but the last passes a carry on. `step` gives a word, and the two operands of the test for one.
fn ripple<'a>(
    a: &[Num<'a>],
    b: &[Num<'a>],
    step: fn(Num<'a>, Num<'a>) -> [Num<'a>; 3],
) -> Words<'a> {
    let mut carry = a[0].with(0);
    let word = |(at, (&x, &y)): (usize, (&Num<'a>, &Num<'a>))| {
        let first = step(x, y);
        let second = step(first[0], carry);
        if at + 1 < a.len() {
            carry = (first[1].is(Ult, first[2]) | second[1].is(Ult, second[2])).resize(x.ty, false);
        }
        second[0]
    };
    zip(a, b).enumerate().map(word).collect()
}

pub(super) fn add<'a>(a: &[Num<'a>], b: &[Num<'a>]) -> Words<'a> {
    ripple(a, b, |x, y| {
        let sum = x + y;
        [sum, sum, x]
    })
}

pub(super) fn subtract<'a>(a: &[Num<'a>], b: &[Num<'a>]) -> Words<'a> {
    ripple(a, b, |x, y| [x - y, x, y])
}

/// The low half of the product, by long multiplication.
pub(super) fn multiply<'a>(a: &[Num<'a>], b: &[Num<'a>]) -> Words<'a> {
    let (zero, top) = (a[0].with(0), a.len() - 1);
    let mut product = vec![zero; a.len()];
    for (row, &y) in b.iter().enumerate().filter(|(_, y)| y.constant != Some(0)) {
        let mut carry = zero;
        for (&x, word) in zip(a, &mut product[row..top]) {
            let halves = add(&x.times_wide(y, false), &[*word, zero]);
            let halves = add(&halves, &[carry, zero]);
            (*word, carry) = (halves[0], halves[1]);
        }
        product[top] = product[top] + a[top - row] * y + carry;
    }
    product
}

pub(super) fn compare<'a>(test: IntPredicate, a: &[Num<'a>], b: &[Num<'a>]) -> Num<'a> {
    let top = a.len() - 1;
    match test {
        Eq | Ne => zip(a, b).fold(a[0].with(0), |any, (&x, &y)| any | (x ^ y)).is(test, 0),
        Sgt | Sle | Ugt | Ule => compare(test.swapped(), b, a),
        // Low words that are compared with zero cannot break a tie.
        _ if top == 0 || b[..top].iter().all(|y| y.constant == Some(0)) => a[top].is(test, b[top]),
        _ => {
            let below =
                compare(if matches!(test, Slt | Ult) { Ult } else { Uge }, &a[..top], &b[..top]);
            a[top].is(Eq, b[top]).pick(below, a[top].is(test, b[top]))
        }
    }
}

/// Moves all words towards the start by the number of whole words in `count`, with a stage for each of its bits.
fn move_words<'a>(mut words: Words<'a>, count: Num<'a>, fill: Num<'a>) -> Words<'a> {
    for step in (0..words.len().next_power_of_two().ilog2()).map(|bit| 1 << bit) {
        let moves = (count & (step as i64 * count.bits())).is(Ne, 0);
        for at in 0..words.len() {
            words[at] = moves.pick(words.get(at + step).copied().unwrap_or(fill), words[at]);
        }
    }
    words
}

/// The bits that leave a word when it is shifted by `count`. `back` is the shift the other way.
fn spill<'a>(word: Num<'a>, count: Num<'a>, back: fn(Num<'a>, Num<'a>) -> Num<'a>) -> Num<'a> {
    match count.constant {
        Some(0) => word.with(0),
        Some(count) => back(word, word.with(word.bits() - count)),
        // In two steps, since a shift by the whole width would be poison.
        None => back(back(word, word.with(1)), count ^ (word.bits() - 1)),
    }
}

pub(super) fn shift_left<'a>(a: &[Num<'a>], count: Num<'a>) -> Words<'a> {
    let (zero, within) = (count.with(0), count & (count.bits() - 1));
    let moved = move_words(a.iter().rev().copied().collect(), count, zero);
    let from_below = |at| moved.get(at + 1).map_or(zero, |&it| spill(it, within, |x, n| x >> n));
    (0..a.len()).rev().map(|at| (moved[at] << within) | from_below(at)).collect()
}

pub(super) fn shift_right<'a>(a: &[Num<'a>], count: Num<'a>, signed: bool) -> Words<'a> {
    let (top, within) = (a.len() - 1, count & (count.bits() - 1));
    let fill = if signed { a[top].sign() } else { count.with(0) };
    let moved = move_words(a.to_vec(), count, fill);
    let word = |at: usize| {
        let above = moved.get(at + 1).copied().unwrap_or(fill);
        let is_top = at == top || (moved[at].value, above.value) == (a[top].value, fill.value);
        match signed && is_top {
            _ if (moved[at].value, above.value) == (fill.value, fill.value) => fill,
            true => moved[at].shift_signed(within),
            false => (moved[at] >> within) | spill(above, within, |x, n| x << n),
        }
    };
    (0..a.len()).map(word).collect()
}

/// The zeros at one end. The words come from the other end, and `count` counts within one.
pub(super) fn count_zeros<'a>(words: &[Num<'a>], count: fn(&mut Ir, Value) -> Value) -> Num<'a> {
    let own = |at: usize| words[at].unary(count) + (words.len() - 1 - at) as i64 * words[0].bits();
    (1..words.len()).fold(own(0), |further, at| words[at].is(Eq, 0).pick(further, own(at)))
}

pub(super) fn count_ones<'a>(words: &[Num<'a>]) -> Num<'a> {
    words.iter().fold(words[0].with(0), |sum, word| sum + word.unary(CtPop::build))
}
