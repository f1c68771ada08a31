//! The ways in which an integer compare sets the flags. Each test takes the condition itself.

use ropt_dialects::arith::IntPredicate::{Uge, Ugt, Ule, Ult};
use ropt_dialects::arith::{AndI, CmpI, ExtUI, ShLI, ShRSI, ShRUI, TruncI};
use ropt_dialects::machine::Address;
use ropt_dialects::x64::Condition::{self, *};
use ropt_dialects::x64::{BitTest, Size};
use ropt_ir::prelude::*;

use super::operands::{condition, exact, immediate, load, register};

/// `cmp` of two registers. A constant comes second.
pub(super) fn compared(ir: &Ir, holds: Value) -> Option<(Size, Condition, Value, Value)> {
    let compare = ir.produced_by::<CmpI>(holds)?;
    let (test, a, b) = (compare.predicate(ir), compare.lhs(ir), compare.rhs(ir));
    let (test, a, b) = if ir.constant(a).is_some() { (test.swapped(), b, a) } else { (test, a, b) };
    Some((exact(ir, ir.ty(a))?, condition(ir, test)?, a, b))
}

pub(super) fn compared_to_immediate(
    ir: &Ir,
    holds: Value,
) -> Option<(Size, Condition, Value, i64)> {
    let (size, condition, a, b) = compared(ir, holds)?;
    Some((size, condition, a, immediate(ir, b)?))
}

pub(super) fn compared_to_load(ir: &Ir, holds: Value) -> Option<(Size, Condition, Value, Address)> {
    let (size, condition, a, b) = compared(ir, holds).filter(|_| ir.has_one_use(holds))?;
    let swapped = || Some((size, condition.swapped(), b, load(ir, a)?));
    load(ir, b).map(|address| (size, condition, a, address)).or_else(swapped)
}

pub(super) fn load_compared_to_immediate(
    ir: &Ir,
    holds: Value,
) -> Option<(Size, Condition, Address, i64)> {
    let (size, condition, a, n) =
        compared_to_immediate(ir, holds).filter(|_| ir.has_one_use(holds))?;
    Some((size, condition, load(ir, a)?, n))
}

/// The operands of an `and` that is only compared with zero, with the size and the test.
fn masked(ir: &Ir, holds: Value) -> Option<(Size, Condition, Value, Value)> {
    let (size, condition @ (Equal | NotEqual), both, 0) = compared_to_immediate(ir, holds)? else {
        return None;
    };
    let and = ir.produced_by::<AndI>(both).filter(|_| ir.has_one_use(both))?;
    Some((size, condition, and.lhs(ir), and.rhs(ir)))
}

/// The value and the variable count of a shift to the right that nothing else uses.
fn shifted_down(ir: &Ir, value: Value) -> Option<(Value, Value)> {
    let shift = ir.producer(value).filter(|&op| ir.is::<ShRUI>(op) || ir.is::<ShRSI>(op))?;
    let count = ir.operand(shift, 1);
    (ir.has_one_use(value) && ir.constant(count).is_none()).then(|| (ir.operand(shift, 0), count))
}

/// The variable position of the only bit that is set.
fn lone_bit(ir: &Ir, value: Value) -> Option<Value> {
    let shift = ir.produced_by::<ShLI>(value).filter(|_| ir.has_one_use(value))?;
    (ir.constant_int(shift.lhs(ir)) == Some(1)).then(|| shift.rhs(ir))
}

/// `test` or `bt` of two registers.
pub(super) fn tested(ir: &Ir, holds: Value) -> Option<(BitTest, Size, Condition, Value, Value)> {
    // `bt` puts the bit into the carry flag. It has no form for bytes, and needs none.
    let bit = |condition, (a, at): (Value, Value)| {
        let carry = if condition == Equal { AboveOrEqual } else { Below };
        Some((BitTest::One, register(ir, ir.ty(a))?, carry, a, at))
    };
    if let Some(lowest) = ir.produced_by::<TruncI>(holds) {
        return bit(NotEqual, shifted_down(ir, lowest.input(ir))?);
    }
    let Some((size, condition, a, b)) = masked(ir, holds) else {
        let (size, condition, a, 0) = compared_to_immediate(ir, holds)? else { return None };
        return Some((BitTest::Common, size, condition, a, a));
    };
    let of_shifted = shifted_down(ir, a).filter(|_| ir.constant_int(b) == Some(1));
    match of_shifted.or_else(|| Some((a, lone_bit(ir, b)?))).or_else(|| Some((b, lone_bit(ir, a)?)))
    {
        Some(found) => bit(condition, found),
        None => immediate(ir, b).is_none().then_some((BitTest::Common, size, condition, a, b)),
    }
}

/// `test` with a mask.
pub(super) fn tested_by_immediate(ir: &Ir, holds: Value) -> Option<(Size, Condition, Value, i64)> {
    let (size, condition, a, mask) = masked(ir, holds)?;
    Some((size, condition, a, immediate(ir, mask)?))
}

/// An unsigned compare that is widened to 0 or 1: its size, the operands that put it into the carry flag,
/// and whether it is that flag rather than its opposite.
pub(super) fn carry(ir: &Ir, value: Value) -> Option<(Size, Value, Value, bool)> {
    let holds = ir.produced_by::<ExtUI>(value).filter(|_| ir.has_one_use(value))?.input(ir);
    let compare = ir.produced_by::<CmpI>(holds).filter(|_| ir.has_one_use(holds))?;
    let (a, b, test) = (compare.lhs(ir), compare.rhs(ir), compare.predicate(ir));
    let (x, y) = match test {
        Ult | Uge => (a, b),
        Ugt | Ule => (b, a),
        _ => return None,
    };
    Some((exact(ir, ir.ty(a))?, x, y, matches!(test, Ult | Ugt)))
}
