//! The canonical forms of `math`.

use ropt_ir::prelude::*;

use super::*;
use crate::arith::NegF;

rules! {
    /// Ops that change nothing the second time.
    pub static RULES;

    for Op in [AbsF, AbsI, Ceil, Floor, Round, RoundEven, Trunc] { Op(once @ Op(_)) => once; }
    AbsF(NegF(x)) => AbsF(x);
}
