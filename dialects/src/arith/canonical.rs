//! The canonical forms of `arith`. None of them widens arithmetic.

use ropt_ir::interpret::{Int, decode_float};
use ropt_ir::prelude::*;

use super::*;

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
    AddI(SubI(x, y), y) => x;
    SubI(AddI(x, y), y) => x;
    SubI(x, SubI(x, y)) => y;
    XOrI(XOrI(x, y), y) => x;

    for Op in [AndI, OrI, XOrI] {
        Op(Op(x, a @ int(_)), b @ int(_)) => Op(x, Op(a, b));
    }
    AddI(AddI(x, a @ int(m), overflow_flags = f), b @ int(n), overflow_flags = g): T
        => AddI(x, AddI(a, b), overflow_flags = { still_holding(ir, T, f & g, Int::from(m) + n) });
    MulI(MulI(x, a @ int(m), overflow_flags = f), b @ int(n), overflow_flags = g): T
        => MulI(x, MulI(a, b), overflow_flags = { still_holding(ir, T, f & g, Int::from(m) * n) });
}

rules! {
    /// Comparisons and selections whose outcome is known.
    pub static CONDITIONS;

    CmpI(test, x, x) => { -i64::from(holds_for_equals(test)) };
    CmpI(test, a @ int(_), x) if ir.constant(x).is_none() => CmpI({ test.swapped() }, x, a);
    XOrI(holds @ CmpI(test, a, b), -1) if ir.has_one_use(holds) => CmpI({ test.negated() }, a, b);
    Select(-1, x, _) => x;
    Select(0, _, x) => x;
    Select(_, x, x) => x;
    Select(condition: T, -1, 0): T => condition;
    Select(XOrI(condition, -1), a, b) => Select(condition, b, a);
}

rules! {
    /// Casts that undo or continue each other.
    pub static CASTS;

    for Extend in [ExtSI, ExtUI] {
        Extend(Extend(x)) => Extend(x);
        TruncI(Extend(x: T)): T => x;
    }
    ExtSI(ExtUI(x)) => ExtUI(x);
    TruncI(TruncI(x)) => TruncI(x);
    Bitcast(x: T): T => x;
    Bitcast(Bitcast(x)) => Bitcast(x);
    for Cast in [IndexCast, IndexCastUI] {
        Cast(Cast(x: T): U): T if survives_round_trip(ir, T, U) => x;
    }
}

rules! {
    /// Identities of floats that hold for infinities, NaN and both zeros.
    pub static FLOATS;

    AddF(x, real(zero)) if zero == 0.0 && zero.is_sign_negative() => x;
    SubF(x, real(zero)) if zero == 0.0 && zero.is_sign_positive() => x;
    for Op in [MulF, DivF] { Op(x, real(one)) if one == 1.0 => x; }
    for Op in [MaximumF, MinimumF, MaxNumF, MinNumF] { Op(x, x) => x; }
    NegF(NegF(x)) => x;
}

/// Matches a float constant, or a vector with one such in every lane.
pub fn real(ir: &Ir, value: Value) -> Option<f64> {
    let (cx, constant) = (ir.cx(), ir.constant(value)?);
    let lane = constant.as_dense(cx).map_or(Some(constant), |dense| dense.splat(cx))?;
    decode_float(lane.ty(cx)?, lane.as_float_bits(cx)? as u64)
}

/// The flags of two steps that hold for the one that combines their constants. `nsw` needs the combined
/// constant to fit, even where `index` has 32 bits.
fn still_holding(ir: &Ir, ty: Type, flags: Overflow, combined: Int) -> Overflow {
    let fits = combined.fits_signed(ty.lane(ir.cx()).bit_width().unwrap_or(32));
    if fits { flags } else { flags & Overflow::NUW }
}

fn holds_for_equals(test: IntPredicate) -> bool {
    use IntPredicate::*;
    matches!(test, Eq | Sle | Sge | Ule | Uge)
}

/// Whether `middle` is at least as wide as `outer`, for an `index` of both 32 and 64 bits.
fn survives_round_trip(ir: &Ir, outer: Type, middle: Type) -> bool {
    outer.lane(ir.cx()).bit_width().unwrap_or(64) <= middle.lane(ir.cx()).bit_width().unwrap_or(32)
}
