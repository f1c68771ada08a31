//! Compares, and the selects and branches that absorb them.

use ropt_dialects::arith::FloatPredicate::{Oeq, Ogt, Olt, Une};
use ropt_dialects::arith::IntPredicate::{Eq, Ne};
use ropt_dialects::arith::{AndI, CmpF, CmpI, Select};
use ropt_dialects::cf::CondBr;
use ropt_dialects::x64::Condition::{Equal, NotEqual};
use ropt_dialects::x64::Operation::{Cmpsd, Cmpss, Maxsd, Maxss, Minsd, Minss};
use ropt_dialects::x64::Size::Byte;
use ropt_dialects::x64::Span::Xmm;
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::x64::operands::*;

rules! {
    pub(super) static RULES;

    CmpI(condition(c), a: exact(w), immediate(n)) => CmpImmSet(w, c, a, n);
    CmpI(swapped_condition(c), immediate(n), a: exact(w)) => CmpImmSet(w, c, a, n);
    CmpI(condition(c), a: exact(w), b) => CmpSet(w, c, a, b);

    Select(CmpI(condition(c), a: exact(w), immediate(n)), yes, no): register(v) => CmpImmSelect(w, c, a, n, v, yes, no);
    Select(CmpI(condition(c), a: exact(w), b), yes, no): register(v) => CmpSelect(w, c, a, b, v, yes, no);
    Select(bit, yes, no): register(v) => BitSelect(bit, v, yes, no);
    Select(bit, yes, no): float(_) => BitSelectVector(bit, span(yes), yes, no);

    CondBr(CmpI(condition(c), a: exact(w), immediate(n)), yes, _, no, _) => CmpImmJump(w, c, a, n, yes, no);
    CondBr(CmpI(condition(c), a: exact(w), load(m)), yes, _, no, _) => CmpLoadJump(w, c, a, m, yes, no);
    CondBr(CmpI(condition(c), a: exact(w), b), yes, _, no, _) => CmpJump(w, c, a, b, yes, no);
    for (TEST, FLAG) in [(Eq, Equal), (Ne, NotEqual)] {
        CondBr(CmpI(TEST, AndI(a: exact(w), immediate(n)), 0), yes, _, no, _) => TestJump(w, FLAG, a, n, yes, no);
    }
    CondBr(bit, yes, _, no, _) => TestJump(Byte, NotEqual, bit, 1, yes, no);

    for (test, first, second) in [(float_condition, a, b), (swapped_float_condition, b, a)] {
        CmpF(test(c), a: float(p), b) => FloatSet(p, c, first, second);
        Select(CmpF(test(c), a: float(p), b), yes, no): register(v) => FloatCmpSelect(p, c, first, second, v, yes, no);
        CondBr(CmpF(test(c), a: float(p), b), yes, _, no, _) => FloatJump(p, c, first, second, yes, no);
    }
    CmpF(Oeq, a: float(p), b) => SingleToBits(BinaryImm({ [Cmpss, Cmpsd][p as usize] }, Xmm, 0, a, b): { ir.ty(a) });
    CmpF(Une, a: float(p), b) => SingleToBits(BinaryImm({ [Cmpss, Cmpsd][p as usize] }, Xmm, 4, a, b): { ir.ty(a) });
    Select(CmpF(Ogt, a, b), a, b): float(p) => Binary({ [Maxss, Maxsd][p as usize] }, Xmm, a, b);
    Select(CmpF(Olt, a, b), a, b): float(p) => Binary({ [Minss, Minsd][p as usize] }, Xmm, a, b);
}
