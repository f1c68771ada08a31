//! The canonical forms of `arith`. None of them widens arithmetic, and a flag is kept only where the
//! flags of the matched ops imply it.

use std::ops::{Add, Mul, Sub};

use ropt_ir::interpret::{Int, decode_float};
use ropt_ir::prelude::*;

use super::*;
use crate::rewriting::{IndexWidth, exact, poison, replace_by, require, uniform};

rules! {
    /// Identities of integer arithmetic.
    pub static INTEGERS;

    for Op in [AddI, SubI, OrI, XOrI, ShLI, ShRSI, ShRUI, MaxUI] { Op(x, 0) => x; }
    for Op in [MulI, DivSI, DivUI, CeilDivSI, CeilDivUI, FloorDivSI] { Op(x, 1) => x; }
    for Op in [AndI, OrI, MaxSI, MaxUI, MinSI, MinUI] { Op(x, x) => x; }
    for Op in [MulI, AndI, MinUI] { Op(_, zero @ 0) => zero; }
    for Op in [OrI, MaxUI] { Op(_, ones @ -1) => ones; }
    for Op in [AndI, MinUI] { Op(x, -1) => x; }
    for Op in [SubI, XOrI] { Op(x, x) => 0; }
    for Op in [RemSI, RemUI] { Op(_, 1) => 0; }
    for Op in [MulI, DivUI, CeilDivUI] { Op(x, -1): i1 => x; }
    MaxSI(_, top @ greatest()) => top;
    MaxSI(x, least()) => x;
    MinSI(_, bottom @ least()) => bottom;
    MinSI(x, greatest()) => x;

    AddI(SubI(x, y), y) => x;
    AddI(x, MulI(y, -1)) => SubI(x, y);
    SubI(AddI(x, y), y) => x;
    SubI(x, SubI(x, y)) => y;
    SubI(SubI(x, y), x) => SubI(0, y);
    DivSI(MulI(x, y, overflow_flags = f), y) if f.contains(Overflow::NSW) => x;
    DivUI(MulI(x, y, overflow_flags = f), y) if f.contains(Overflow::NUW) => x;

    XOrI(XOrI(x, y), y) => x;
    AndI(x, XOrI(x, -1)) => 0;
    OrI(x, XOrI(x, -1)) => -1;
    for Op in [AndI, OrI] { Op(x, both @ Op(x, _)) => both; }
}

rules! {
    /// Two steps by constants are one.
    pub static REASSOCIATION;

    for Op in [AndI, OrI, XOrI] { Op(Op(x, a @ number()), b @ number()) => Op(x, Op(a, b)); }
    MulI(MulI(x, a @ number(), overflow_flags = f), b @ number(), overflow_flags = g)
        => MulI(x, MulI(a, b), overflow_flags = { kept(ir, f & g, a, Int::mul, b) });
    AddI(AddI(x, a @ number(), overflow_flags = f), b @ number(), overflow_flags = g)
        => AddI(x, AddI(a, b), overflow_flags = { kept(ir, f & g, a, Int::add, b) });
    AddI(SubI(x, a @ number(), overflow_flags = f), b @ number(), overflow_flags = g)
        => AddI(x, SubI(b, a), overflow_flags = { kept(ir, f & g, b, Int::sub, a) });
    AddI(SubI(a @ number(), x, overflow_flags = f), b @ number(), overflow_flags = g)
        => SubI(AddI(a, b), x, overflow_flags = { kept(ir, f & g, a, Int::add, b) });
    SubI(AddI(x, a @ number(), overflow_flags = f), b @ number(), overflow_flags = g)
        => AddI(x, SubI(a, b), overflow_flags = { kept(ir, f & g, a, Int::sub, b) });
    SubI(b @ number(), AddI(x, a @ number(), overflow_flags = f), overflow_flags = g)
        => SubI(SubI(b, a), x, overflow_flags = { kept(ir, f & g, b, Int::sub, a) });
    SubI(SubI(x, a @ number(), overflow_flags = f), b @ number(), overflow_flags = g)
        => SubI(x, AddI(a, b), overflow_flags = { kept(ir, f & g, a, Int::add, b) });
    SubI(SubI(a @ number(), x, overflow_flags = f), b @ number(), overflow_flags = g)
        => SubI(SubI(a, b), x, overflow_flags = { kept(ir, f & g, a, Int::sub, b) });
    SubI(b @ number(), SubI(x, a @ number(), overflow_flags = f), overflow_flags = g)
        => SubI(AddI(a, b), x, overflow_flags = { kept(ir, f & g, a, Int::add, b) });
    SubI(b @ number(), SubI(a @ number(), x, overflow_flags = f), overflow_flags = g)
        => AddI(x, SubI(b, a), overflow_flags = { kept(ir, f & g, b, Int::sub, a) });
}

rules! {
    /// Ops with two results, of which one is known or unused.
    pub static EXTENDED;

    AddUIExtended(x, 0) => (x, 0);
    for Op in [MulSIExtended, MulUIExtended] { Op(_, zero @ 0) => (zero, zero); }
    MulUIExtended(x, 1) => (x, 0);
    AddUIExtended => fn low_half_alone;
    MulSIExtended => fn low_half_alone;
    MulUIExtended => fn low_half_alone;
}

rules! {
    /// Comparisons and selections whose outcome is known.
    pub static CONDITIONS;

    CmpI(test, x, x) => { -i64::from(holds_for_equals(test)) };
    CmpI(test, a @ number(), x) if ir.constant(x).is_none() => CmpI({ test.swapped() }, x, a);
    CmpI(IntPredicate::Eq, x: T, -1): T => x;
    CmpI(IntPredicate::Ne, x: T, 0): T => x;
    for Extend in [ExtSI, ExtUI] {
        CmpI(IntPredicate::Ne, Extend(x: T), 0): T => x;
        CmpI(test, Extend(a: T), Extend(b: T)) if matches!(test, IntPredicate::Eq | IntPredicate::Ne)
            => CmpI(test, a, b);
    }
    XOrI(CmpI(test, a, b), -1) => CmpI({ test.negated() }, a, b);

    CmpF(FloatPredicate::False, _, _) => 0;
    CmpF(FloatPredicate::True, _, _) => -1;
    CmpF(test, _, real(nan)) if nan.is_nan() => { -i64::from(holds_for_nan(test)) };
    CmpF(test, real(nan), _) if nan.is_nan() => { -i64::from(holds_for_nan(test)) };
    CmpF => fn compare_as_integers;

    Select(-1, x, _) => x;
    Select(0, _, x) => x;
    Select(_, x, x) => x;
    Select(_, poison(), x) => x;
    Select(_, x, poison()) => x;
    Select(condition: T, -1, 0): T => condition;
    Select(condition: T, 0, -1): T => XOrI(condition, -1);
    Select(condition: i1, 1, 0): T if T.int_width().is_some() => ExtUI(condition);
    Select(condition: i1, 0, 1): T if T.int_width().is_some() => ExtUI(XOrI(condition, -1): i1);
    Select(XOrI(condition, -1), a, b) => Select(condition, b, a);
    Select(condition, Select(condition, a, _), b) => Select(condition, a, b);
    Select(condition, a, Select(condition, _, b)) => Select(condition, a, b);
    Select(CmpI(IntPredicate::Eq, a, b), a, b) => b;
    Select(CmpI(IntPredicate::Eq, a, b), b, a) => a;
    Select(CmpI(IntPredicate::Ne, a, b), a, b) => a;
    Select(CmpI(IntPredicate::Ne, a, b), b, a) => b;
}

rules! {
    /// Casts that undo or continue each other.
    pub static CASTS;

    for Extend in [ExtSI, ExtUI] {
        Extend(Extend(x)) => Extend(x);
        TruncI(Extend(x: T)): T => x;
        TruncI(Extend(x: T)): U if width(ir, T) < width(ir, U) => Extend(x);
        TruncI(Extend(x: T)): U if width(ir, T) > width(ir, U) => TruncI(x);
        AndI(Extend(a: T), Extend(b: T)) => Extend(AndI(a, b));
        OrI(Extend(a: T), Extend(b: T)) => Extend(OrI(a, b));
        XOrI(Extend(a: T), Extend(b: T)) => Extend(XOrI(a, b));
    }
    ExtSI(ExtUI(x)) => ExtUI(x);
    TruncI(TruncI(x)) => TruncI(x);
    TruncI(shifted @ ShRSI(x: T, count @ int(n))): U
        if n == i64::from(width(ir, T) - width(ir, U)) && ir.has_one_use(shifted)
        => TruncI(ShRUI(x, count));

    Bitcast(x: T): T => x;
    Bitcast(Bitcast(x)) => Bitcast(x);
    for (Cast, Extend) in [(IndexCast, ExtSI), (IndexCastUI, ExtUI)] {
        Cast(Cast(x: T): U): T if IndexWidth::range_of(env, T).1 <= IndexWidth::range_of(env, U).0 => x;
        Cast(Extend(x)) => Cast(x);
    }

    SIToFP(ExtSI(x)) => SIToFP(x);
    for Convert in [SIToFP, UIToFP] {
        Convert(ExtUI(x)) => UIToFP(x);
        TruncF(Convert(x: T): U, roundingmode = mode) if mode.is_none() && holds_integers(ir, U, T) => Convert(x);
    }
    TruncF(ExtF(x: T): U): T if holds_floats(ir, U, T) => x;
    TruncF(ExtF(x: T): U, roundingmode = mode): V if width(ir, T) > width(ir, V) && holds_floats(ir, U, T)
        => TruncF(x, roundingmode = mode);
    for Convert in [ExtF, TruncF] { Convert => fn convert_exactly; }
    ExtF(TruncF(x: T, fastmath = f), fastmath = g): T if may_contract(f) && may_contract(g) => x;
}

rules! {
    /// Identities of floats. Unless a flag says otherwise, they hold for infinities, NaN and both zeros.
    pub static FLOATS;

    AddF(x, real(zero)) if zero == 0.0 && zero.is_sign_negative() => x;
    SubF(x, real(zero)) if zero == 0.0 && zero.is_sign_positive() => x;
    MulF(_, zero @ real(value), fastmath = f) if value == 0.0 && f.contains(FastMath::NNAN | FastMath::NSZ) => zero;
    for Op in [MulF, DivF] {
        Op(x, real(one)) if one == 1.0 => x;
        Op(NegF(a), NegF(b), fastmath = f) => Op(a, b, fastmath = f);
    }
    for Op in [MaximumF, MinimumF, MaxNumF, MinNumF] { Op(x, x) => x; }
    for Op in [MaxNumF, MinNumF] { Op(x, real(nan)) if nan.is_nan() => x; }
    MaximumF(x, real(bottom)) if bottom == f64::NEG_INFINITY => x;
    MinimumF(x, real(top)) if top == f64::INFINITY => x;
    NegF(NegF(x)) => x;
}

/// Matches a float constant, or a vector with one such in every lane.
#[inline]
pub fn real(ir: &Ir, value: Value) -> Option<f64> {
    let (cx, lane) = (ir.cx(), uniform(ir, value)?);
    decode_float(lane.ty(cx)?, lane.as_float_bits(cx)? as u64)
}

/// Matches a constant that is sure to fold with another of its kind.
#[inline]
fn number(ir: &Ir, value: Value) -> bool {
    let Some(constant) = ir.constant(value) else { return false };
    let is_short = || ir.ty(value).element_count(ir.cx()).is_some_and(|it| (1..=256).contains(&it));
    uniform(ir, value).is_some() || (constant.as_dense(ir.cx()).is_some() && is_short())
}

/// A signed constant of a fixed width, and the first number that is too great for that width.
#[inline]
fn with_limit(ir: &Ir, value: Value) -> Option<(Int, Int)> {
    let width = uniform(ir, value)?.ty(ir.cx())?.int_width()?;
    Some((exact(ir, value, width, true)?, Int::from(1) << width.checked_sub(1)?))
}

fn greatest(ir: &Ir, value: Value) -> bool {
    with_limit(ir, value).is_some_and(|(number, limit)| number + 1 == limit)
}

fn least(ir: &Ir, value: Value) -> bool {
    with_limit(ir, value).is_some_and(|(number, limit)| number + limit == 0)
}

/// The flags of two steps that hold for the one whose constant combines theirs: those for which the
/// combined constant does not wrap, at any width that `index` may have.
fn kept(ir: &Ir, flags: Overflow, a: Value, combine: fn(Int, Int) -> Int, b: Value) -> Overflow {
    let widths = ir.ty(a).lane(ir.cx()).bit_width().map_or([32, 64], |width| [width; 2]);
    let holds = |flag: Overflow, width: u32| {
        let is_signed = flag == Overflow::NSW;
        let combined = combine(exact(ir, a, width, is_signed)?, exact(ir, b, width, is_signed)?);
        Some(if is_signed { combined.fits_signed(width) } else { combined.fits_unsigned(width) })
    };
    [Overflow::NSW, Overflow::NUW]
        .into_iter()
        .filter(|&flag| {
            flags.contains(flag) && widths.iter().all(|&it| holds(flag, it) == Some(true))
        })
        .fold(Overflow::NONE, |all, flag| all | flag)
}

fn low_half_alone(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    require(!ir.is_used(ir.results(op)[1]), "the high half is used")?;
    let build = if ir.is::<AddUIExtended>(op) { AddI::build } else { MulI::build };
    let low = build(ir, ir.operand(op, 0), ir.operand(op, 1));
    ir.replace_all_uses(ir.result(op), low);
    Ok(ir.erase(op)?)
}

/// A converted integer compares with a constant as the integer does, if the conversion is exact.
fn compare_as_integers(ir: &mut Ir, _: &mut Env, op: CmpF) -> Outcome {
    use FloatPredicate as F;
    use IntPredicate::*;
    let conversion =
        ir.producer(op.lhs(ir)).filter(|&it| ir.is::<SIToFP>(it) || ir.is::<UIToFP>(it));
    let conversion = conversion.ok_or("it compares no converted integer")?;
    let bound = real(ir, op.rhs(ir)).filter(|it| !it.is_nan()).ok_or("it has no constant bound")?;
    let (x, is_signed) = (ir.operand(conversion, 0), ir.is::<SIToFP>(conversion));
    let (ty, float) = (ir.ty(x), ir.ty(op.lhs(ir)));
    // Rounding cannot carry an integer across a bound below which all are exact.
    let is_small =
        bound.abs() < libm::scalbn(1.0, precision(ir, float) as i32 - 1) && width(ir, float) >= 16;
    require(is_small || holds_integers(ir, float, ty), "the conversion may round")?;
    let pick = |signed, unsigned| if is_signed { signed } else { unsigned };
    let (test, whole) = match op.predicate(ir) {
        F::Oeq | F::Ueq => (Eq, bound),
        F::One | F::Une => (Ne, bound),
        F::Ogt | F::Ugt => (pick(Sgt, Ugt), bound.floor()),
        F::Ole | F::Ule => (pick(Sle, Ule), bound.floor()),
        F::Oge | F::Uge => (pick(Sge, Uge), bound.ceil()),
        F::Olt | F::Ult => (pick(Slt, Ult), bound.ceil()),
        other => return replace_by_truth(ir, op, matches!(other, F::Ord | F::True)),
    };
    let fits = if is_signed { Int::fits_signed } else { Int::fits_unsigned };
    match Int::from_float(whole).filter(|it| whole.fract() == 0.0 && fits(it, width(ir, ty))) {
        Some(whole) => {
            let whole = splat(ir, ty, Attr::big_int(ir.cx(), ty.lane(ir.cx()), &whole.to_big()));
            let compared = CmpI::build(ir, test, x, whole);
            replace_by(ir, op, compared)
        }
        None if matches!(test, Eq | Ne) => replace_by_truth(ir, op, test == Ne),
        None => replace_by_truth(ir, op, matches!(test, Slt | Sle | Ult | Ule) == (whole > 0.0)),
    }
}

/// Folds a conversion that loses nothing, also between formats in which the interpreter cannot compute.
fn convert_exactly(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (cx, ty) = (ir.cx(), ir.ty(ir.result(op)));
    let constant = ir.constant(ir.operand(op, 0)).ok_or("its operand is not constant")?;
    let convert = |lane: Option<Attr>| {
        let (from, to) = (lane?.ty(cx)?.as_float()?, ty.lane(cx).as_float()?);
        let (bits, value) = lane?.as_float_bits(cx).map(|bits| (bits, from.to_f64(bits)))?;
        let is_exact =
            from.round(value) == bits && to.to_f64(to.round(value)).to_bits() == value.to_bits();
        (is_exact && !value.is_nan()).then(|| Attr::float_bits(cx, ty.lane(cx), to.round(value)))
    };
    let converted = match constant.as_dense(cx) {
        None => convert(Some(constant)),
        Some(dense) => {
            let count =
                if dense.is_splat(cx) { 1 } else { dense.ty.element_count(cx).unwrap_or(0) };
            let lanes: Option<Vec<Attr>> =
                (0..count as usize).map(|at| convert(dense.get(cx, at))).collect();
            lanes.map(|lanes| DenseElements::from_scalars(cx, ty, lanes))
        }
    };
    let converted = Constant::build(ir, converted.ok_or("it would round")?);
    replace_by(ir, op, converted)
}

fn replace_by_truth(ir: &mut Ir, op: CmpF, truth: bool) -> Outcome {
    let truth = integer(ir, ir.ty(op.result(ir)), truth.into());
    replace_by(ir, op, truth)
}

fn holds_for_equals(test: IntPredicate) -> bool {
    use IntPredicate::*;
    matches!(test, Eq | Sle | Sge | Ule | Uge)
}

fn holds_for_nan(test: FloatPredicate) -> bool {
    use FloatPredicate::*;
    matches!(test, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True)
}

fn width(ir: &Ir, ty: Type) -> u32 {
    ty.lane(ir.cx()).bit_width().unwrap_or(0)
}

fn precision(ir: &Ir, ty: Type) -> u32 {
    ty.lane(ir.cx()).as_float().map_or(0, |format| format.precision())
}

/// Whether a float type has every value of an integer type.
fn holds_integers(ir: &Ir, float: Type, integer: Type) -> bool {
    width(ir, float) >= 16 && width(ir, integer) <= precision(ir, float)
}

/// Whether a float type has every value of a narrower one.
fn holds_floats(ir: &Ir, wide: Type, narrow: Type) -> bool {
    let exponent_bits = |ty| width(ir, ty) - precision(ir, ty);
    width(ir, wide) >= 16
        && precision(ir, wide) >= precision(ir, narrow)
        && exponent_bits(wide) >= exponent_bits(narrow)
}

fn may_contract(flags: Option<FastMath>) -> bool {
    flags.is_some_and(|flags| flags.contains(FastMath::CONTRACT))
}
