//! Division without a divide instruction: by a constant as a multiplication, and otherwise bit by bit.

use ropt_dialects::arith::IntPredicate::Uge;
use ropt_dialects::arith::*;
use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

use super::formula::{Num, formula};
use crate::conversion::library::Routine;

rules! {
    pub(super) static EXPAND;

    for Op in [DivSI, DivUI, RemSI, RemUI] { Op => fn bit_by_bit; }
}

static SUBTRACTIONS: Routine =
    Routine { name: "divide", text: include_str!("routines/divide.mlir") };

fn is_signed(ir: &Ir, op: Op) -> bool {
    !ir.is::<DivUI>(op) && !ir.is::<RemUI>(op)
}

fn is_remainder(ir: &Ir, op: Op) -> bool {
    ir.is::<RemSI>(op) || ir.is::<RemUI>(op)
}

fn bit_by_bit(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (a, b, ty) = (ir.operand(op, 0), ir.operand(op, 1), ir.ty(ir.result(op)));
    ty.int_width().filter(|&bits| bits > 1).ok_or("it divides no scalar of several bits")?;
    let (signed, remainder) = (is_signed(ir, op), is_remainder(ir, op));
    let signs =
        [a, b].map(|it| formula(ir, [it], |[it]| if signed { it.sign() } else { it.with(0) }));
    let sizes =
        [[a, signs[0]], [b, signs[1]]].map(|it| formula(ir, it, |[it, sign]| it.with_sign(sign)));
    let both = SUBTRACTIONS.call(ir, env, &[("T", ty)], &sizes, &[ty, ty]);
    let result = formula(ir, [both[usize::from(remainder)], signs[0], signs[1]], |[size, a, b]| {
        size.with_sign(if remainder { a } else { a ^ b })
    });
    ir.replace(op, &[result]);
    Ok(())
}

/// Whether an op is of a kind that [`by_constant`] takes.
#[inline]
pub(super) fn divides(def: &OpDef) -> bool {
    [DivSI::DEF, DivUI::DEF, RemSI::DEF, RemUI::DEF, FloorDivSI::DEF].contains(&def)
}

/// Whether [`by_constant`] knows a way for a divisor.
pub(super) fn suits(ir: &Ir, op: Op, divisor: i64) -> bool {
    let is_power_of_two = divisor > 0 && divisor.count_ones() == 1;
    match ir.ty(ir.result(op)).lane(ir.cx()).int_width() {
        _ if ir.is::<FloorDivSI>(op) && divisor < 0 => false,
        Some(8..=64) => divisor != 0,
        Some(65..) => is_power_of_two,
        _ => false,
    }
}

/// Rewrites a division or a remainder into shifts and multiplications in at most a `word`.
pub(super) fn by_constant(ir: &mut Ir, op: Op, divisor: i64, word: Type) {
    let (signed, remainder) = (is_signed(ir, op), is_remainder(ir, op));
    let (rounds_down, is_exact) = (ir.is::<FloorDivSI>(op), ir.attr_named(op, "isExact").is_some());
    let result = formula(ir, [ir.operand(op, 0)], |[x]| {
        let (known, width) = (x.significant(), x.bits() as u32);
        let as_unsigned = !signed || (known.unsigned < width && divisor > 0);
        let size = if signed { divisor.unsigned_abs() } else { zero_extend(divisor, width) };
        let shift = i64::from(size.trailing_zeros());
        let quotient = match size.is_power_of_two() {
            true if as_unsigned && remainder => return x & (size - 1) as i64,
            _ if as_unsigned => unsigned(x, known.unsigned, size, word),
            true if rounds_down || is_exact || size == 1 => x.shift_signed(shift),
            // Below zero, adding all but the divisor makes the shift round up.
            true => (x + (x.sign() >> (x.bits() - shift))).shift_signed(shift),
            // Complementing mirrors the integers about -1/2, which turns down into up.
            false if rounds_down => {
                let sign = x.sign();
                unsigned(x ^ sign, known.signed - 1, size, word) ^ sign
            }
            false => toward_zero(x, known.signed, size, word),
        };
        match remainder {
            true => x - quotient * size as i64,
            false if signed && divisor < 0 => -quotient,
            false => quotient,
        }
    });
    ir.replace(op, &[result]);
}

/// The least shift from `least` on, with its factor, for which `n * factor >> shift` is `n / divisor` for
/// all `n` up to `2^bits`. The factor is too large by `excess / divisor`, which must not add up to a step.
fn reciprocal(divisor: u64, bits: u32, least: u32) -> (u128, i64) {
    let divisor = u128::from(divisor);
    let with = |shift: u32| {
        let factor = (1_u128 << shift).div_ceil(divisor);
        let excess = factor * divisor - (1 << shift);
        (excess << bits < 1 << shift).then_some((factor, shift.into()))
    };
    (least..128).find_map(with).expect("the bits of both operands are shift enough")
}

/// The narrowest type that is worth computing in, and that holds the product of so many bits and a factor.
fn product_type(x: Num, bits: u32, factor: u128, word: Type) -> Option<Type> {
    let needed = (bits + 128 - factor.leading_zeros()).max(x.bits() as u32);
    [Type::I32, word]
        .into_iter()
        .find(|ty| (Some(needed)..=word.int_width()).contains(&ty.int_width()))
}

/// `x` in a whole word, if it is narrower.
fn at_least(x: Num, word: Type, signed: bool) -> Num {
    if x.ty.int_width() < word.int_width() { x.resize(word, signed) } else { x }
}

/// The quotient of an `x` that is below `2^bits`.
fn unsigned(x: Num, bits: u32, divisor: u64, word: Type) -> Num {
    let twos = divisor.trailing_zeros();
    if divisor.is_power_of_two() {
        return x >> i64::from(twos);
    } else if divisor.ilog2() + 1 >= bits {
        return x.is(Uge, divisor as i64).resize(x.ty, false);
    }
    let (factor, shift) = reciprocal(divisor, bits, 0);
    if let Some(ty) = product_type(x, bits, factor, word) {
        return ((x.resize(ty, false) * factor as i64) >> shift).resize(x.ty, false);
    }
    let wide = at_least(x, word, false);
    let (factor, shift) = reciprocal(divisor, bits, wide.bits() as u32);
    let (high, rest) =
        (|| wide.times_wide(wide.with(factor as i64), false)[1], shift - wide.bits());
    let quotient = if factor >> wide.bits() == 0 {
        high() >> rest
    } else if twos > 0 {
        return unsigned(x >> i64::from(twos), bits - twos, divisor >> twos, word);
    } else {
        // The factor has one bit too many, which adds `x`. Halving first keeps that sum in range.
        let high = high();
        (((wide - high) >> 1) + high) >> (rest - 1)
    };
    quotient.resize(x.ty, false)
}

/// The quotient of an `x` of so many bits with its sign. The product rounds down, so one is added below zero.
fn toward_zero(x: Num, bits: u32, divisor: u64, word: Type) -> Num {
    let (factor, shift) = reciprocal(divisor, bits - 1, 0);
    let fitting =
        product_type(x, bits, factor, word).filter(|ty| Some(shift as u32) < ty.int_width());
    let down = if let Some(ty) = fitting {
        (x.resize(ty, true) * factor as i64).shift_signed(shift)
    } else {
        let wide = at_least(x, word, true);
        let (factor, shift) = reciprocal(divisor, bits - 1, wide.bits() as u32);
        let high = wide.times_wide(wide.with(factor as i64), true)[1];
        let reads_as_negative = factor >> (wide.bits() - 1) != 0;
        (if reads_as_negative { high + wide } else { high }).shift_signed(shift - wide.bits())
    };
    down.resize(x.ty, true) - x.sign()
}
