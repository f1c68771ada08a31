//! Integer arithmetic and extensions.

use ropt_dialects::arith::{
    AddI, AndI, DivSI, DivUI, ExtSI, ExtUI, MulI, MulSIExtended, MulUIExtended,
};
use ropt_dialects::arith::{CmpI, OrI, RemSI, RemUI, Select, ShLI, SubI, XOrI};
use ropt_dialects::x64::Size::{Long, Quad};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use crate::codegen::known::Significant;
use crate::x64::conditions::carry;
use crate::x64::has_v3;
use crate::x64::operands::*;
use crate::x64::sums::sum;

rules! {
    pub(super) static RULES;

    AddI(both @ AddI(a, b), carry(u, x, y, is_set)): register(w)
        if is_set && ir.has_one_use(both) && carry(ir, a).or(carry(ir, b)).is_none() => CmpCarry(u, x, y, w, a, b);
    // One minus the flag is its opposite.
    for (Op, SAME, OPPOSITE) in [(AddI, Carry::Add, Carry::Sub), (SubI, Carry::Sub, Carry::Add)] {
        Op(a, carry(u, x, y, is_set)): register(w)
            => CmpCarryImm(u, x, y, { if is_set { SAME } else { OPPOSITE } }, w, a, { i64::from(is_set) - 1 });
    }
    // Counting takes fewer registers and instructions than a conditional move.
    Select(holds @ CmpI(_, _, _), next @ AddI(a, 1), a): register(_) if ir.has_one_use(next) => AddI(a, ExtUI(holds));
    it @ AddI(a, b): register(w) if is_compared_with(ir, it, b) => Add(w, a, b);
    for Op in [AddI, SubI, MulI, ShLI] {
        it @ Op(_, _): register(w) if sum(ir, it).is_some() => Lea(w, { sum(ir, it).ok_or("it is no address")? });
    }
    MulI(a, power_of_two(n)): register(w) if n > 0 => ShlImm(w, a, n);
    MulI(a, -1): register(w) => Neg(w, a);
    SubI(0, a): register(w) => Neg(w, a);
    XOrI(a, -1): register(w) => Not(w, a);

    for (Op, OnImmediate) in [(MulI, MulImm), (AndI, AndImm), (OrI, OrImm), (XOrI, XorImm)] {
        Op(a, immediate(n)): register(w) => OnImmediate(w, a, n);
    }
    for (Op, OnMemory) in [(AddI, AddLoad), (SubI, SubLoad), (MulI, MulLoad), (AndI, AndLoad), (OrI, OrLoad), (XOrI, XorLoad)] {
        Op(a, full_load(m)): register(w) => OnMemory(w, a, m);
    }
    for (Op, OnRegister) in [(SubI, Sub), (MulI, Mul), (AndI, And), (OrI, Or), (XOrI, Xor)] {
        Op(a, b): register(w) => OnRegister(w, a, b);
    }

    MulUIExtended(a, load(m)): i64 if has_v3(env) => MulxLoad(a, m);
    MulUIExtended(a, b): i64 if has_v3(env) => Mulx(b, a);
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

    ExtUI(a: i1) => AndImm(Long, a, 1);
    ExtSI(a: i1): register(w) => Neg(w, AndImm(Long, a, 1));
    ExtUI(a: narrow(from)) => ExtendZero(from, a);
    ExtSI(a: narrow(from)): register(w) => ExtendSign(from, w, a);
    ExtUI(a: i32) => Move(Long, a);
    // Extending with zeros is nearly always done already.
    ExtSI(a: i32) if Significant::of(ir, a).unsigned < 32 => Move(Long, a);
    ExtSI(a: i32) => ExtendSign(Long, Quad, a);
}

/// Whether a sum is compared with one of its terms, which asks for its carry. `add` sets that, and `lea` does not.
fn is_compared_with(ir: &Ir, sum: Value, term: Value) -> bool {
    let compares = [CmpCarry::DEF, CmpCarryImm::DEF, CmpSet::DEF, CmpSelect::DEF, CmpJump::DEF];
    ir.users(sum)
        .take(8)
        .any(|user| compares.contains(&ir.def(user)) && ir.operands(user)[..2] == [sum, term])
}
