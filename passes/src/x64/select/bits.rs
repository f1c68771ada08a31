//! Shifts, rotations, masks and counts of bits.

use ropt_dialects::arith::{AddI, AndI, ExtUI, OrI, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI};
use ropt_dialects::math::{CountLeadingZeros, CountTrailingZeros, CtPop};
use ropt_dialects::x64::Size::{Byte, Long, Word};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::x64::has_v3;
use crate::x64::operands::*;

rules! {
    pub(super) static RULES;

    for (Op, ByCl, ByImmediate, ByAny) in [(ShLI, Shl, ShlImm, Shlx), (ShRUI, Shr, ShrImm, Shrx), (ShRSI, Sar, SarImm, Sarx)] {
        Op(a, shift_count(n)): register(w) => ByImmediate(w, a, n);
        Op(a, n): register(w) if has_v3(env) => ByAny(w, a, count(n, w));
        Op(a, n): register(w) => ByCl(w, a, count(n, w));
    }

    OrI(ShLI(a, int(n)), ShRUI(a, int(m))): register(w) if n > 0 && m > 0 && w as i64 - n == m => RotateImm(w, a, n);
    OrI(ShLI(a, n), ShRUI(a, m)): register(w) if is_rest(ir, m, n, w) => RotateLeft(w, a, count(n, w));
    OrI(ShLI(a, n), ShRUI(a, m)): register(w) if is_rest(ir, n, m, w) => RotateRight(w, a, count(m, w));

    // These leave their operand alone.
    AndI(a, 0xff): register(_) => ExtendZero(Byte, a);
    AndI(a, 0xffff): register(_) => ExtendZero(Word, a);
    AndI(a, 0xffffffff): i64 => Move(Long, a);
    AndI(a, int(n)): i64 if (1 << 31..1 << 32).contains(&n) => AndImm(Long, a, { n - (1_i64 << 32) });

    AndI(XOrI(a, -1), b): register(w) if has_v3(env) && ir.constant(b).is_none() => AndNot(w, a, b);
    AndI(a, decremented(a)): register(w) if has_v3(env) => LowestSet(Lowest::Cleared, w, a);
    AndI(a, SubI(0, a)): register(w) if has_v3(env) => LowestSet(Lowest::Alone, w, a);
    XOrI(a, decremented(a)): register(w) if has_v3(env) => LowestSet(Lowest::AndBelow, w, a);
    AndI(a, decremented(ShLI(1, n))): register(w) if has_v3(env) => KeepLow(w, a, n);
    AndI(a, XOrI(ShLI(-1, n), -1)): register(w) if has_v3(env) => KeepLow(w, a, n);

    CtPop(a): register(w) => Popcnt(w, a);
    CountLeadingZeros(a): register(w) if has_v3(env) => Lzcnt(w, a);
    CountTrailingZeros(a): register(w) if has_v3(env) => Tzcnt(w, a);
    CountLeadingZeros(a): register(w) => XorImm(w, HighestBit(w, a, { 2 * w as i64 - 1 }), { w as i64 - 1 });
    CountTrailingZeros(a): register(w) => LowestBit(w, a, { w as i64 });
}

/// The value that another is one less than.
fn decremented(ir: &Ir, value: Value) -> Option<Value> {
    let op = ir.producer(value).filter(|&op| ir.is::<AddI>(op) || ir.is::<SubI>(op))?;
    let step = if ir.is::<AddI>(op) { -1 } else { 1 };
    (ir.constant_int(ir.operand(op, 1)) == Some(step)).then(|| ir.operand(op, 0))
}

/// A count without the ops that change only bits which a shift of this size ignores.
fn count(ir: &Ir, value: Value, size: Size) -> Value {
    let inner = |&value: &Value| {
        let (op, read) = (ir.producer(value)?, size as i64 - 1);
        let keeps_them = match *ir.operands(op) {
            [input] => (ir.is::<ExtUI>(op) || ir.is::<TruncI>(op)) && ir.ty(input) != Type::I1,
            [_, mask] => {
                ir.is::<AndI>(op) && ir.constant_int(mask).is_some_and(|mask| mask & read == read)
            }
            _ => false,
        };
        keeps_them.then(|| ir.operand(op, 0))
    };
    std::iter::successors(Some(value), inner).take(4).last().unwrap_or(value)
}

/// Whether two counts add up to the width, as far as a shift reads them.
fn is_rest(ir: &Ir, rest: Value, first: Value, size: Size) -> bool {
    ir.produced_by::<SubI>(count(ir, rest, size)).is_some_and(|difference| {
        ir.constant_int(difference.lhs(ir)).is_some_and(|whole| whole % size as i64 == 0)
            && count(ir, difference.rhs(ir), size) == count(ir, first, size)
    })
}
