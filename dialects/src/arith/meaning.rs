//! What the ops of `arith` compute. `index` and `math` share these.

use std::cmp::Ordering;

use ropt_ir::interpret::{
    Code, Datum, Int, Lane, LaneResult, Meaning, Precision, Round, Run, Stop, decode_float,
};
use ropt_ir::prelude::*;

use super::{FastMath, FloatPredicate, IntPredicate, Overflow, Rounding};

/// Declares a `LaneMeaning` for each name.
macro_rules! lane_meanings {
    ($($name:ident = $meaning:expr;)*) => {$(
        pub(crate) const $name: ropt_ir::interpret::LaneMeaning = ropt_ir::interpret::LaneMeaning($meaning);
    )*};
}

pub(crate) use lane_meanings;

pub(crate) const CONSTANT: Meaning = Meaning(constant);

fn constant(code: &mut Code, ir: &Ir, op: Op) -> Run {
    let value = ir.constant(ir.result(op)).unwrap_or(Attr::UNIT);
    code.constant(op, Datum::from_attr(ir.cx(), value, code.index_bits())?)
}

lane_meanings! {
    SELECT = |lane| Ok(lane.operands()[if lane.operands()[0].as_bool()? { 1 } else { 2 }].clone());
    CMP_I = |lane| compare(lane, lane.attr::<IntPredicate>().ok_or(Stop::Unsupported)?);
    AND_I = |lane| lane.int(lane.unsigned(0)? & lane.unsigned(1)?);
    OR_I = |lane| lane.int(lane.unsigned(0)? | lane.unsigned(1)?);
    XOR_I = |lane| lane.int(lane.unsigned(0)? ^ lane.unsigned(1)?);
    MAX_SI = |lane| lane.int(lane.signed(0)?.max(lane.signed(1)?));
    MAX_UI = |lane| lane.int(lane.unsigned(0)?.max(lane.unsigned(1)?));
    MIN_SI = |lane| lane.int(lane.signed(0)?.min(lane.signed(1)?));
    MIN_UI = |lane| lane.int(lane.unsigned(0)?.min(lane.unsigned(1)?));

    ADD_I = |lane| wrapping(lane, |read| Ok(read(lane, 0)? + read(lane, 1)?));
    SUB_I = |lane| wrapping(lane, |read| Ok(read(lane, 0)? - read(lane, 1)?));
    MUL_I = |lane| wrapping(lane, |read| Ok(read(lane, 0)? * read(lane, 1)?));
    SHL_I = |lane| wrapping(lane, |read| Ok(read(lane, 0)? << shift_count(lane)?));
    TRUNC_I = |lane| wrapping(lane, |read| read(lane, 0));
    SHR_SI = |lane| shift_right(lane, lane.signed(0)?);
    SHR_UI = |lane| shift_right(lane, lane.unsigned(0)?);

    DIV_SI = |lane| signed_division(lane).and_then(|(a, b)| quotient(lane, a, b));
    DIV_UI = |lane| division(lane, UNSIGNED).and_then(|(a, b)| quotient(lane, a, b));
    REM_SI = |lane| division(lane, SIGNED).and_then(|(a, b)| lane.int(a % b));
    REM_UI = |lane| division(lane, UNSIGNED).and_then(|(a, b)| lane.int(a % b));
    FLOOR_DIV_SI = |lane| signed_division(lane).and_then(|(a, b)| lane.int(floor_divide(a, b)));
    CEIL_DIV_SI = |lane| signed_division(lane).and_then(|(a, b)| lane.int(floor_divide(a * -1, b) * -1));
    CEIL_DIV_UI = |lane| division(lane, UNSIGNED).and_then(|(a, b)| lane.int((a + &b - 1) / b));

    ADD_UI_EXTENDED = |lane| half(lane, lane.unsigned(0)? + lane.unsigned(1)?);
    MUL_SI_EXTENDED = |lane| half(lane, lane.signed(0)? * lane.signed(1)?);
    MUL_UI_EXTENDED = |lane| half(lane, lane.unsigned(0)? * lane.unsigned(1)?);

    EXT_SI = |lane| lane.int(lane.signed(0)?);
    EXT_UI = |lane| lane.int(lane.unsigned(0)?);
    BITCAST = |lane| Ok(lane.operands()[0].clone());
    SI_TO_FP = |lane| to_float(lane, lane.signed(0)?);
    UI_TO_FP = |lane| to_float(lane, lane.unsigned(0)?);
    FP_TO_SI = |lane| from_float(lane, Int::fits_signed);
    FP_TO_UI = |lane| from_float(lane, Int::fits_unsigned);

    ADD_F = |lane| float(lane, lane.real(0)? + lane.real(1)?);
    SUB_F = |lane| float(lane, lane.real(0)? - lane.real(1)?);
    MUL_F = |lane| float(lane, lane.real(0)? * lane.real(1)?);
    DIV_F = |lane| float(lane, lane.real(0)? / lane.real(1)?);
    REM_F = |lane| float(lane, lane.real(0)? % lane.real(1)?);
    NEG_F = |lane| with_sign(lane, !is_negative(lane, 0)?);
    MAXIMUM_F = |lane| float(lane, extreme(lane.real(0)?, lane.real(1)?, Ordering::Greater));
    MINIMUM_F = |lane| float(lane, extreme(lane.real(0)?, lane.real(1)?, Ordering::Less));
    MAX_NUM_F = |lane| extreme_number(lane, Ordering::Greater);
    MIN_NUM_F = |lane| extreme_number(lane, Ordering::Less);
    CMP_F = compare_floats;
    EXT_F = |lane| round(lane, lane.real(0)?);
    SCALING_EXT_F = |lane| round(lane, lane.real(0)? * scale(lane)?);
    SCALING_TRUNC_F = |lane| round(lane, lane.real(0)? / scale(lane)?);
}

/// Reads an operand as signed or as unsigned.
type Read = fn(&Lane, usize) -> LaneResult<Int>;
const SIGNED: Read = |lane, operand| lane.signed(operand);
const UNSIGNED: Read = |lane, operand| lane.unsigned(operand);

pub(crate) fn compare(lane: &Lane, predicate: IntPredicate) -> LaneResult {
    use IntPredicate::*;
    let order = match predicate.is_signed() {
        true => lane.signed(0)?.cmp(&lane.signed(1)?),
        false => lane.unsigned(0)?.cmp(&lane.unsigned(1)?),
    };
    Ok(Datum::bool(match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Slt | Ult => order.is_lt(),
        Sle | Ule => order.is_le(),
        Sgt | Ugt => order.is_gt(),
        Sge | Uge => order.is_ge(),
    }))
}

/// A flag promises that the exact result, of operands read its way, fits.
#[inline(always)]
fn wrapping(lane: &Lane, exact: impl Fn(Read) -> LaneResult<Int>) -> LaneResult {
    let (flags, value) = (lane.attr::<Overflow>().unwrap_or_default(), exact(SIGNED)?);
    lane.poison_if(flags.contains(Overflow::NSW) && !value.fits_signed(lane.result_width()))?;
    lane.poison_if(
        flags.contains(Overflow::NUW) && !exact(UNSIGNED)?.fits_unsigned(lane.result_width()),
    )?;
    lane.int(value)
}

#[inline]
fn shift_count(lane: &Lane) -> LaneResult<u32> {
    let count = lane.unsigned(1)?;
    lane.poison_if(count >= i64::from(lane.width(0)))?;
    Ok(count.low_bits() as u32)
}

#[inline]
fn shift_right(lane: &Lane, value: Int) -> LaneResult {
    let count = shift_count(lane)?;
    lane.poison_if(
        lane.attr::<Flag>().is_some() && value.trailing_zeros().is_some_and(|it| it < count),
    )?;
    lane.int(value >> count)
}

/// The operands of a division. A poison divisor could be zero.
#[inline]
fn division(lane: &Lane, read: Read) -> LaneResult<(Int, Int)> {
    match read(lane, 1) {
        Ok(divisor) if divisor == 0 => Err(Stop::Undefined("divides by zero")),
        Ok(divisor) => Ok((read(lane, 0)?, divisor)),
        Err(_) => Err(Stop::Undefined("divides by poison")),
    }
}

#[inline]
fn signed_division(lane: &Lane) -> LaneResult<(Int, Int)> {
    let operands = division(lane, SIGNED);
    let negation_fits = |(dividend, _): &(Int, Int)| (dividend * -1).fits_signed(lane.width(0));
    if lane.signed(1).is_ok_and(|divisor| divisor == -1)
        && !operands.as_ref().is_ok_and(negation_fits)
    {
        return Err(Stop::Undefined("overflows: it divides the least integer, or poison, by -1"));
    }
    operands
}

#[inline]
fn quotient(lane: &Lane, dividend: Int, divisor: Int) -> LaneResult {
    lane.poison_if(lane.attr::<Flag>().is_some() && &dividend % &divisor != 0)?;
    lane.int(dividend / divisor)
}

fn floor_divide(dividend: Int, divisor: Int) -> Int {
    let remainder = &dividend % &divisor;
    let is_below_zero = remainder != 0 && (remainder < 0) != (divisor < 0);
    dividend / divisor - is_below_zero
}

/// The low half of a wide result, or for the second result the high half.
fn half(lane: &Lane, value: Int) -> LaneResult {
    lane.int(value >> (lane.result_index() as u32 * lane.width(0)))
}

/// Keeping a sticky bit for what is dropped lets a later rounding give what a single one would.
fn to_float(lane: &Lane, value: Int) -> LaneResult {
    let kept = if lane.result_width() == 64 { 64 } else { 53 };
    let (is_negative, magnitude) = (value < 0, value.abs());
    let dropped = magnitude.significant_bits().saturating_sub(kept);
    let sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let top = ((magnitude >> dropped).low_bits() | u64::from(sticky)) as f64;
    let magnitude = top * libm::scalbn(1.0, dropped as i32);
    lane.float(if is_negative { -magnitude } else { magnitude })
}

fn from_float(lane: &Lane, fits: fn(&Int, u32) -> bool) -> LaneResult {
    let whole = Int::from_float(lane.real(0)?).filter(|whole| fits(whole, lane.result_width()));
    lane.poison_if(whole.is_none())?;
    lane.int(whole.unwrap_or(Int::from(0)))
}

/// A float result, under the op's fast-math flags.
#[inline]
pub(crate) fn float(lane: &Lane, value: f64) -> LaneResult {
    fast_math(lane, lane.float(value)?)
}

#[inline]
pub(crate) fn fast_math(lane: &Lane, result: Datum) -> LaneResult {
    match lane.attr::<FastMath>() {
        Some(flags) if flags != FastMath::NONE => {
            take_liberties(lane, flags, &result).map(|()| result)
        }
        _ => Ok(result),
    }
}

fn take_liberties(lane: &Lane, flags: FastMath, result: &Datum) -> LaneResult<()> {
    let operands = (0..lane.operands().len()).filter_map(|operand| lane.real(operand).ok());
    for value in operands.chain(decode_float(lane.result_type(), result.bits()?)) {
        lane.poison_if(flags.contains(FastMath::NNAN) && value.is_nan())?;
        lane.poison_if(flags.contains(FastMath::NINF) && value.is_infinite())?;
        if flags.contains(FastMath::NSZ) && value == 0.0 {
            lane.loosen(Precision::OneOfSeveral);
        }
    }
    if flags & (FastMath::REASSOC | FastMath::ARCP | FastMath::CONTRACT | FastMath::AFN)
        != FastMath::NONE
    {
        lane.loosen(Precision::OneOfSeveral);
    }
    Ok(())
}

pub(crate) fn is_negative(lane: &Lane, operand: usize) -> LaneResult<bool> {
    Ok(lane.signed(operand)? < 0)
}

/// The first operand with another sign. Only that bit changes, even in a NaN.
pub(crate) fn with_sign(lane: &Lane, is_negative: bool) -> LaneResult {
    lane.real(0)?;
    let top = lane.width(0) - 1;
    fast_math(
        lane,
        lane.int(lane.unsigned(0)?.wrap_unsigned(top) | (Int::from(is_negative) << top))?,
    )
}

/// The greater or the lesser, where -0 is below +0. A NaN wins.
pub(crate) fn extreme(a: f64, b: f64, wanted: Ordering) -> f64 {
    if a.is_nan() || (!b.is_nan() && a.total_cmp(&b) == wanted) { a } else { b }
}

fn extreme_number(lane: &Lane, wanted: Ordering) -> LaneResult {
    let (a, b) = (lane.real(0)?, lane.real(1)?);
    if a == b && a.to_bits() != b.to_bits() {
        lane.loosen(Precision::OneOfSeveral);
    }
    float(
        lane,
        if a.is_nan() {
            b
        } else if b.is_nan() {
            a
        } else {
            extreme(a, b, wanted)
        },
    )
}

fn compare_floats(lane: &Lane) -> LaneResult {
    use FloatPredicate::*;
    let predicate = lane.attr::<FloatPredicate>().ok_or(Stop::Unsupported)?;
    let holds = match (lane.real(0)?.partial_cmp(&lane.real(1)?), predicate) {
        (_, False) => false,
        (None, _) => matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
        (Some(order), Oeq | Ueq) => order.is_eq(),
        (Some(order), Ogt | Ugt) => order.is_gt(),
        (Some(order), Oge | Uge) => order.is_ge(),
        (Some(order), Olt | Ult) => order.is_lt(),
        (Some(order), Ole | Ule) => order.is_le(),
        (Some(order), One | Une) => order.is_ne(),
        (Some(_), Ord | Uno | True) => predicate != Uno,
    };
    fast_math(lane, Datum::bool(holds))
}

fn round(lane: &Lane, value: f64) -> LaneResult {
    let round = match lane.attr::<Rounding>() {
        None | Some(Rounding::ToNearestEven) => Round::NearestTiesToEven,
        Some(Rounding::Downward) => Round::TowardNegative,
        Some(Rounding::Upward) => Round::TowardPositive,
        Some(Rounding::TowardZero) => Round::TowardZero,
        Some(Rounding::ToNearestAway) => Round::NearestTiesToAway,
    };
    fast_math(lane, lane.rounded(value, round)?)
}

/// The second operand as `f8E8M0FNU`, which keeps only an exponent.
fn scale(lane: &Lane) -> LaneResult<f64> {
    let exponent = match lane.ty(1).as_float() {
        Some(ropt_ir::FloatFormat::F8E8M0FNU) => lane.operands()[1].bits()? as u32,
        _ => (lane.real(1)? as f32).to_bits() >> 23 & 0xff,
    };
    Ok(if exponent == 0xff { f64::NAN } else { libm::scalbn(1.0, exponent as i32 - 127) })
}
