//! The canonical forms of `index`, which hold at every width.

use ropt_ir::prelude::*;

use super::*;

rules! {
    /// Identities of `index`.
    pub static RULES;

    for Op in [Add, Sub, Or, XOr, Shl, ShrS, ShrU] { Op(x, 0) => x; }
    for Op in [Mul, DivS, DivU, CeilDivS, CeilDivU, FloorDivS] { Op(x, 1) => x; }
    for Op in [And, Or, MaxS, MaxU, MinS, MinU] { Op(x, x) => x; }
    for Op in [Mul, And] { Op(_, zero @ 0) => zero; }
    for Op in [Sub, XOr] { Op(x, x) => 0; }
    for Op in [Add, Mul, And, Or, XOr] {
        Op(Op(x, a @ int(_)), b @ int(_)) => Op(x, Op(a, b));
    }
}
