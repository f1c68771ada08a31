//! Integer arithmetic and extensions.

use ropt_dialects::arith::{
    AddI, AndI, CmpI, DivSI, DivUI, ExtSI, ExtUI, MulI, MulSIExtended, MulUIExtended,
};
use ropt_dialects::arith::{OrI, RemSI, RemUI, ShLI, ShRSI, ShRUI, SubI, XOrI};
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::math::{CountLeadingZeros, CountTrailingZeros, CtPop};
use ropt_dialects::x64::Size::{Long, Quad};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::x64::has_v3;
use crate::x64::operands::*;

rules! {
    pub(super) static RULES;

    // `lea` leaves its operands alone, which saves a copy when they are still needed.
    AddI(a, immediate(n)): register(w) if !ir.has_one_use(a) => Lea(w, sum(a, None, n));
    AddI(a, b): register(w) if !ir.has_one_use(a) && !ir.has_one_use(b) && immediate(ir, a).or(immediate(ir, b)).is_none()
        => Lea(w, sum(a, { Some((b, 1)) }, 0));
    AddI(a, scaled(b, scale)): register(w) if immediate(ir, a).is_none() => Lea(w, sum(a, { Some((b, scale)) }, 0));
    MulI(a, power_of_two(n)): register(w) if n > 0 => ShlImm(w, a, n);
    SubI(0, a): register(w) => Neg(w, a);
    XOrI(a, -1): register(w) => Not(w, a);

    for (Op, OnRegister, OnImmediate, OnMemory) in [
        (AddI, Add, AddImm, AddLoad),
        (SubI, Sub, SubImm, SubLoad),
        (MulI, Mul, MulImm, MulLoad),
        (AndI, And, AndImm, AndLoad),
        (OrI, Or, OrImm, OrLoad),
        (XOrI, Xor, XorImm, XorLoad),
    ] {
        Op(a, immediate(n)): register(w) => OnImmediate(w, a, n);
        Op(a, full_load(m)): register(w) => OnMemory(w, a, m);
        Op(a, b): register(w) => OnRegister(w, a, b);
    }

    for (Op, ByCl, ByImmediate, ByAny) in [(ShLI, Shl, ShlImm, Shlx), (ShRUI, Shr, ShrImm, Shrx), (ShRSI, Sar, SarImm, Sarx)] {
        Op(a, shift_count(n)): register(w) => ByImmediate(w, a, n);
        Op(a, n): register(w) if has_v3(env) => ByAny(w, a, n);
        Op(a, n): register(w) => ByCl(w, a, n);
    }

    MulUIExtended(a, b): i64 => MulWideUnsigned(a, b);
    MulSIExtended(a, b): i64 => MulWideSigned(a, b);
    DivUI(a, power_of_two(n)): register(w) => ShrImm(w, a, n);
    RemUI(a, power_of_two(n)): register(w) if n < 32 => AndImm(w, a, { (1 << n) - 1_i64 });
    DivUI(a, b): register(w) => DivUnsigned(w, a, b);
    RemUI(a, b): register(w) => RemUnsigned(w, a, b);
    DivSI(a, b): i32 => DivSigned32(a, b);
    DivSI(a, b): i64 => DivSigned64(a, b);
    RemSI(a, b): i32 => RemSigned32(a, b);
    RemSI(a, b): i64 => RemSigned64(a, b);

    CtPop(a): register(w) => Popcnt(w, a);
    CountLeadingZeros(a): register(w) if has_v3(env) => Lzcnt(w, a);
    CountTrailingZeros(a): register(w) if has_v3(env) => Tzcnt(w, a);
    CountLeadingZeros(a): register(w) => XorImm(w, HighestBit(w, a, { 2 * w as i64 - 1 }), { w as i64 - 1 });
    CountTrailingZeros(a): register(w) => LowestBit(w, a, { w as i64 });

    // The rules for a compare leave 0 or 1 in the whole register.
    ExtUI(a @ CmpI(_, _, _): i1) => Reinterpret(a);
    ExtUI(a: i1) => AndImm(Long, a, 1);
    ExtSI(a: i1): register(w) => Neg(w, AndImm(Long, a, 1));
    ExtUI(a: narrow(from)) => ExtendZero(from, a);
    ExtSI(a: narrow(from)): register(w) => ExtendSign(from, w, a);
    ExtUI(a: i32) => Move(Long, a);
    ExtSI(a: i32) => ExtendSign(Long, Quad, a);
}

/// A value times 2, 4 or 8 that nothing else uses.
fn scaled(ir: &Ir, value: Value) -> Option<(Value, i64)> {
    let op = ir.producer(value).filter(|_| ir.has_one_use(value))?;
    let exponent = match ir.def(op) {
        def if def == MulI::DEF => power_of_two(ir, ir.operand(op, 1))?,
        def if def == ShLI::DEF => ir.constant_int(ir.operand(op, 1))?,
        _ => return None,
    };
    (1..=3).contains(&exponent).then(|| (ir.operand(op, 0), 1 << exponent))
}
