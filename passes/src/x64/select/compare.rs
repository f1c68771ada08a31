//! Compares, and the selects and branches that absorb them.

use ropt_dialects::arith::IntPredicate::{Eq, Ne};
use ropt_dialects::arith::{AndI, CmpI, Select};
use ropt_dialects::cf::CondBr;
use ropt_dialects::x64::Condition::{Equal, NotEqual};
use ropt_dialects::x64::Size::Byte;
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

    CondBr(CmpI(condition(c), a: exact(w), immediate(n)), yes, _, no, _) => CmpImmJump(w, c, a, n, yes, no);
    CondBr(CmpI(condition(c), a: exact(w), load(m)), yes, _, no, _) => CmpLoadJump(w, c, a, m, yes, no);
    CondBr(CmpI(condition(c), a: exact(w), b), yes, _, no, _) => CmpJump(w, c, a, b, yes, no);
    for (TEST, FLAG) in [(Eq, Equal), (Ne, NotEqual)] {
        CondBr(CmpI(TEST, AndI(a: exact(w), immediate(n)), 0), yes, _, no, _) => TestJump(w, FLAG, a, n, yes, no);
    }
    CondBr(bit, yes, _, no, _) => TestJump(Byte, NotEqual, bit, 1, yes, no);
}
