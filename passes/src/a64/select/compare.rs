//! Compares, and the selects and branches that absorb them.

use ropt_dialects::a64::Condition::{Equal, NotEqual};
use ropt_dialects::a64::Size::Word;
use ropt_dialects::a64::ZeroTest::{IsZero, NotZero};
use ropt_dialects::a64::*;
use ropt_dialects::arith::FloatPredicate::{One, Ueq};
use ropt_dialects::arith::IntPredicate::{Eq, Ne, Sge, Slt};
use ropt_dialects::arith::{AndI, CmpF, CmpI, Select};
use ropt_dialects::cf::CondBr;
use ropt_ir::prelude::*;

use crate::a64::operands::*;

rules! {
    pub(super) static RULES;

    CmpI(condition(c), a: register(w), addend(n)) => CmpImmSet(w, c, a, n);
    CmpI(condition(c), a: register(w), b) => CmpSet(w, c, a, b);
    CmpF(float_condition(c), a: float(p), b) => FloatSet(p, c, a, b);
    CmpF(One, a: float(p), b) => FloatSetNanEqual(p, NotEqual, a, b);
    CmpF(Ueq, a: float(p), b) => FloatSetNanEqual(p, Equal, a, b);

    Select(CmpI(equality(c), AndI(a: register(w), bitmask(n)), 0), yes, no): register(v) => TestSelect(w, c, a, n, v, yes, no);
    Select(CmpI(condition(c), a: register(w), addend(n)), yes, no): register(v) => CmpImmSelect(w, c, a, n, v, yes, no);
    Select(CmpI(condition(c), a: register(w), b), yes, no): register(v) => CmpSelect(w, c, a, b, v, yes, no);
    Select(CmpI(condition(c), a: register(w), b), yes, no): float(q) => CmpSelectFloat(w, c, a, b, q, yes, no);
    Select(CmpF(float_condition(c), a: float(p), b), yes, no): register(v) => FloatCmpSelect(p, c, a, b, v, yes, no);
    Select(CmpF(float_condition(c), a: float(p), b), yes, no): float(q) => FloatCmpSelectFloat(p, c, a, b, q, yes, no);
    Select(bit, yes, no): register(v) => TestSelect(Word, NotEqual, bit, 1, v, yes, no);
    Select(bit, yes, no): float(q) => BitSelectFloat(bit, q, yes, no);

    for (TEST, ZERO) in [(Eq, IsZero), (Ne, NotZero)] {
        CondBr(CmpI(TEST, AndI(a: register(w), power_of_two(n)), 0), yes, _, no, _) => BitJump(w, ZERO, a, n, yes, no);
        CondBr(CmpI(TEST, a: register(w), 0), yes, _, no, _) => ZeroJump(w, ZERO, a, yes, no);
    }
    for (TEST, ZERO) in [(Sge, IsZero), (Slt, NotZero)] {
        CondBr(CmpI(TEST, a: register(w), 0), yes, _, no, _) => BitJump(w, ZERO, a, { w as i64 - 1 }, yes, no);
    }
    CondBr(CmpI(equality(c), AndI(a: register(w), bitmask(n)), 0), yes, _, no, _) => TestJump(w, c, a, n, yes, no);
    CondBr(CmpI(condition(c), a: register(w), addend(n)), yes, _, no, _) => CmpImmJump(w, c, a, n, yes, no);
    CondBr(CmpI(condition(c), a: register(w), b), yes, _, no, _) => CmpJump(w, c, a, b, yes, no);
    CondBr(CmpF(float_condition(c), a: float(p), b), yes, _, no, _) => FloatJump(p, c, a, b, yes, no);
    CondBr(bit, yes, _, no, _) => BitJump(Word, NotZero, bit, 0, yes, no);
}
