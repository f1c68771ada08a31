//! Rules that only the `optimize` stage adds to the canonical ones. They shorten chains of dependent ops,
//! and let loops be seen as reductions.

use ropt_dialects::arith::IntPredicate::*;
use ropt_dialects::arith::*;
use ropt_ir::prelude::*;

rules! {
    /// The rules.
    pub static RULES;

    for (Least, Greatest, BELOW, AT_MOST, ABOVE, AT_LEAST) in [(MinSI, MaxSI, Slt, Sle, Sgt, Sge), (MinUI, MaxUI, Ult, Ule, Ugt, Uge)] {
        Select(CmpI(BELOW, a, b), a, b) => Least(a, b);
        Select(CmpI(AT_MOST, a, b), a, b) => Least(a, b);
        Select(CmpI(ABOVE, a, b), b, a) => Least(a, b);
        Select(CmpI(AT_LEAST, a, b), b, a) => Least(a, b);
        Select(CmpI(BELOW, a, b), b, a) => Greatest(a, b);
        Select(CmpI(AT_MOST, a, b), b, a) => Greatest(a, b);
        Select(CmpI(ABOVE, a, b), a, b) => Greatest(a, b);
        Select(CmpI(AT_LEAST, a, b), a, b) => Greatest(a, b);
        CmpI(Eq, a, Least(a, b)) => CmpI(AT_MOST, a, b);
        CmpI(Eq, Least(a, b), a) => CmpI(AT_MOST, a, b);
        CmpI(Eq, a, Greatest(a, b)) => CmpI(AT_MOST, b, a);
        CmpI(Eq, Greatest(a, b), a) => CmpI(AT_MOST, b, a);
        AndI(CmpI(AT_MOST, a, b), CmpI(AT_MOST, b, a)) => CmpI(Eq, a, b);
    }
    Select(bit: i1, AddI(x, 1), x): index => AddI(x, IndexCastUI(bit));
    Select(bit: i1, AddI(x, 1), x): T if T.int_width() > Some(1) => AddI(x, ExtUI(bit));
}
