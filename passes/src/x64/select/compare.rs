//! Integer compares, and the selects and branches that absorb them.

use ropt_dialects::arith::{CmpI, Select};
use ropt_dialects::cf::CondBr;
use ropt_dialects::x64::Condition::NotEqual;
use ropt_dialects::x64::Size::Byte;
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::x64::conditions::*;
use crate::x64::operands::register;

rules! {
    pub(super) static RULES;

    CondBr(load_compared_to_immediate(w, c, m, n), yes, _, no, _) => LoadCmpImmJump(w, c, m, n, yes, no);
    CondBr(compared_to_load(w, c, a, m), yes, _, no, _) => CmpLoadJump(w, c, a, m, yes, no);

    CondBr(tested(t, w, c, a, b), yes, _, no, _) => BitsJump(t, w, c, a, b, yes, no);
    Select(tested(t, w, c, a, b), yes, no): register(v) => BitsSelect(t, w, c, a, b, v, yes, no);
    holds @ CmpI(_, _, _) if tested(ir, holds).is_some() => BitsSet({ it.0 }, { it.1 }, { it.2 }, { it.3 }, { it.4 })
        where it = { tested(ir, holds).ok_or("it tests no bits")? };

    for (test, Jump, Pick, Set) in [
        (tested_by_immediate, TestJump, TestSelect, TestSet),
        (compared_to_immediate, CmpImmJump, CmpImmSelect, CmpImmSet),
        (compared, CmpJump, CmpSelect, CmpSet),
    ] {
        CondBr(test(w, c, a, b), yes, _, no, _) => Jump(w, c, a, b, yes, no);
        Select(test(w, c, a, b), yes, no): register(v) => Pick(w, c, a, b, v, yes, no);
        holds @ CmpI(_, _, _) if test(ir, holds).is_some() => Set({ it.0 }, { it.1 }, { it.2 }, { it.3 })
            where it = { test(ir, holds).ok_or("it is another kind of compare")? };
    }

    CondBr(bit, yes, _, no, _) => TestJump(Byte, NotEqual, bit, 1, yes, no);
    Select(bit, yes, no): register(v) => TestSelect(Byte, NotEqual, bit, 1, v, yes, no);
}
