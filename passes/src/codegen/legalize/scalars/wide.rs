//! Ops on integers of several words. What would take much code at each use becomes a call.

use std::iter::zip;

use ropt_dialects::arith::*;
use ropt_dialects::math::{CountLeadingZeros, CountTrailingZeros, CtPop};
use ropt_dialects::mem;
use ropt_ir::prelude::*;

use super::{conversions, parts, words};
use crate::codegen::Machine;
use crate::codegen::known::Significant;
use crate::codegen::legalize::formula::{Num, formulas};
use crate::codegen::legalize::library::{call, outline};
use crate::codegen::legalize::promote::promote;
use crate::codegen::legalize::{division, expand};
use crate::conversion::library::Routine;

/// Up to so many words, any op but a division is done in place.
const FEW: usize = 4;

const BY_WORDS: &str = "is done word by word";
const BY_ROUTINE: &str = "becomes a call of a support routine";

static LONG_PRODUCT: Routine =
    Routine { name: "multiply", text: include_str!("../routines/multiply.mlir") };

pub(super) fn legalize(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome<&'static str> {
    let def = ir.def(op);
    let is = |defs: &[&OpDef]| defs.contains(&def);
    if is(&[SIToFP::DEF, UIToFP::DEF, FPToSI::DEF, FPToUI::DEF]) {
        if outline(ir, env, op) {
            return Ok(BY_ROUTINE);
        }
        conversions::rewrite(ir, env, op);
        return Ok(BY_WORDS);
    }
    let operands = Values::from_slice(ir.operands(op));
    let mut all = operands.iter().map(|&operand| parts::of(ir, env, operand));
    let (a, b) = (all.next().unwrap_or_default(), all.next().unwrap_or_default());
    if division::divides(def) {
        return divide(ir, env, op, &a, &b);
    } else if is(&[MulI::DEF]) {
        return Ok(multiply(ir, env, op, &a, &b));
    } else if is(&[MulSIExtended::DEF, MulUIExtended::DEF]) {
        let bits = ir.ty(operands[0]).int_width().unwrap_or(0);
        return promote(ir, op, Type::int(2 * bits)).map(|()| "is done in twice its width");
    } else if is(&[mem::CompareExchange::DEF]) && b.len() == 2 && ir.ty(b[0]) == Type::I32 {
        call(ir, env, op, "__sync_val_compare_and_swap_8");
        return Ok("becomes a call of the C compiler's library");
    }
    let Some(compute) = by_words(def) else {
        return expand(ir, env, op).map(|()| "is expanded into other ops");
    };
    let is_barrel = is(&[ShLI::DEF, ShRSI::DEF, ShRUI::DEF]) && ir.constant_int(b[0]).is_none();
    if is_barrel && a.len() > FEW && outline(ir, env, op) {
        return Ok(BY_ROUTINE);
    }
    let test = ir.cast::<CmpI>(op).map(|compare| compare.predicate(ir));
    let result = formulas(ir, [&a, &b], |[a, b]| compute(&a, &b, test));
    parts::replace(ir, env, op, &result);
    Ok(BY_WORDS)
}

/// Gives the words of a result from those of the operands, and the predicate if there is one.
type ByWords = for<'a> fn(&[Num<'a>], &[Num<'a>], Option<IntPredicate>) -> Vec<Num<'a>>;

fn by_words(def: &OpDef) -> Option<ByWords> {
    fn count<'a>(low: Num<'a>, like: &[Num<'a>]) -> Vec<Num<'a>> {
        let zero = low.with(0);
        (0..like.len()).map(|at| if at == 0 { low } else { zero }).collect()
    }
    static ALL: &[(&OpDef, ByWords)] = &[
        (AndI::DEF, |a, b, _| zip(a, b).map(|(&x, &y)| x & y).collect()),
        (OrI::DEF, |a, b, _| zip(a, b).map(|(&x, &y)| x | y).collect()),
        (XOrI::DEF, |a, b, _| zip(a, b).map(|(&x, &y)| x ^ y).collect()),
        (AddI::DEF, |a, b, _| words::add(a, b)),
        (SubI::DEF, |a, b, _| words::subtract(a, b)),
        (CmpI::DEF, |a, b, test| test.map(|test| words::compare(test, a, b)).into_iter().collect()),
        (ShLI::DEF, |a, b, _| words::shift_left(a, b[0])),
        (ShRUI::DEF, |a, b, _| words::shift_right(a, b[0], false)),
        (ShRSI::DEF, |a, b, _| words::shift_right(a, b[0], true)),
        (CtPop::DEF, |a, _, _| count(words::count_ones(a), a)),
        (CountLeadingZeros::DEF, |a, _, _| {
            count(words::count_zeros(a, CountLeadingZeros::build), a)
        }),
        (CountTrailingZeros::DEF, |a, _, _| {
            let from_top: Vec<_> = a.iter().rev().copied().collect();
            count(words::count_zeros(&from_top, CountTrailingZeros::build), a)
        }),
    ];
    ALL.iter().find(|(own, _)| *own == def).map(|&(_, compute)| compute)
}

/// Whether an integer is its lowest word, extended with its sign or with zeros.
fn is_one_word(ir: &Ir, words: &[Value], signed: bool) -> bool {
    let (low, bits) = (words[0], ir.ty(words[0]).int_width().unwrap_or(0));
    let is_sign = |word| match ir.constant_int(word) {
        Some(0) => !signed || Significant::of(ir, low).unsigned < bits,
        Some(-1) => signed && ir.constant_int(low).is_some_and(i64::is_negative),
        _ => ir.produced_by::<ShRSI>(word).is_some_and(|shift| {
            signed
                && shift.lhs(ir) == low
                && ir.constant_int(shift.rhs(ir)) == Some(i64::from(bits) - 1)
        }),
    };
    words[1..].iter().copied().all(is_sign)
}

fn multiply(ir: &mut Ir, env: &mut Env, op: Op, a: &[Value], b: &[Value]) -> &'static str {
    let used = |words: &[Value]| words.iter().filter(|&&it| ir.constant_int(it) != Some(0)).count();
    let product = if is_one_word(ir, a, true) && is_one_word(ir, b, true) {
        formulas(ir, [a, b], |[a, b]| {
            let mut product = a[0].times_wide(b[0], true).to_vec();
            product.resize(a.len(), product[1].sign());
            product
        })
    } else if used(a) * used(b) <= a.len().max(FEW * FEW) {
        formulas(ir, [a, b], |[a, b]| words::multiply(&a, &b))
    } else {
        let (ty, factors) = (ir.ty(ir.result(op)), Values::from_slice(ir.operands(op)));
        let product =
            LONG_PRODUCT.call(ir, env, &[("T", ty), ("WORD", ir.ty(a[0]))], &factors, &[ty]);
        ir.replace(op, &product);
        return BY_ROUTINE;
    };
    parts::replace(ir, env, op, &product);
    BY_WORDS
}

fn divide(ir: &mut Ir, env: &mut Env, op: Op, a: &[Value], b: &[Value]) -> Outcome<&'static str> {
    let (def, word) = (ir.def(op), ir.ty(a[0]));
    let divisor = small_constant(ir, b).filter(|_| Machine::of(env).optimize);
    if let Some(divisor) = divisor.filter(|&divisor| division::suits(ir, op, divisor)) {
        division::by_constant(ir, op, divisor, word);
        return Ok("becomes multiplications and shifts");
    }
    // Every C compiler's library divides integers of two words.
    let names = [
        (DivSI::DEF, ["__divdi3", "__divti3"]),
        (DivUI::DEF, ["__udivdi3", "__udivti3"]),
        (RemSI::DEF, ["__moddi3", "__modti3"]),
        (RemUI::DEF, ["__umoddi3", "__umodti3"]),
    ];
    match names.iter().find(|(own, _)| *own == def) {
        Some((_, names)) if a.len() == 2 => {
            call(ir, env, op, names[usize::from(word == Type::I64)]);
            Ok("becomes a call of the C compiler's library")
        }
        Some(_) => expand(ir, env, op).map(|()| BY_ROUTINE),
        None => expand(ir, env, op).map(|()| "is expanded into other ops"),
    }
}

/// The value of constant words, if it fits `i64`.
fn small_constant(ir: &Ir, words: &[Value]) -> Option<i64> {
    let (top, rest) = words.split_last()?;
    let bits = ir.ty(*top).int_width()?;
    rest.iter().rev().try_fold(ir.constant_int(*top)?, |high, &word| {
        let low = ropt_ir::zero_extend(ir.constant_int(word)?, bits);
        (i128::from(high) << bits | i128::from(low)).try_into().ok()
    })
}
