//! The canonical forms of `index`, which hold at every width.

use ropt_ir::prelude::*;

use super::Predicate::*;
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
    for Op in [MaxS, MaxU, MinS, MinU] {
        Op(Op(x, a @ int(m)), b @ int(n)) if is_small(m) && is_small(n) => Op(x, Op(a, b));
    }
    for Op in [RemS, RemU] { Op(_, 1) => 0; }

    Cmp(test, x, x) => { -i64::from(matches!(test, Eq | Sle | Sge | Ule | Uge)) };
    Cmp(test, Sub(x, y), 0) if matches!(test, Eq | Ne) => Cmp(test, x, y);
    Cmp(test, 0, Sub(x, y)) if matches!(test, Eq | Ne) => Cmp(test, y, x);
    for (Limit, KNOWN) in [(MaxS, Predicate::Sge), (MaxU, Predicate::Uge), (MinS, Predicate::Sle), (MinU, Predicate::Ule)] {
        Cmp(test, Limit(_, int(limit)), int(other)) if decide(test, KNOWN, limit, other).is_some()
            => { -i64::from(decide(test, KNOWN, limit, other) == Some(true)) };
    }
}

/// Whether it is the same number at every width.
fn is_small(number: i64) -> bool {
    i32::try_from(number).is_ok()
}

/// How a number compares with `other`, if it is `known` to be at least, or at most, `limit`.
fn decide(test: Predicate, known: Predicate, limit: i64, other: i64) -> Option<bool> {
    let (is_signed, at_least) = (matches!(known, Sge | Sle), matches!(known, Sge | Uge));
    let reads_alike = matches!(test, Eq | Ne) || IntPredicate::from(test).is_signed() == is_signed;
    if !(reads_alike && is_small(limit) && is_small(other)) {
        return None;
    }
    let order = if is_signed { limit.cmp(&other) } else { (limit as u64).cmp(&(other as u64)) };
    let is_apart = if at_least { order.is_gt() } else { order.is_lt() };
    if matches!(test, Eq | Ne) {
        return is_apart.then_some(test == Ne);
    }
    let holds = matches!(test, Sgt | Sge | Ugt | Uge) == at_least;
    (is_apart || (order.is_eq() && matches!(test, Sge | Sle | Uge | Ule) == holds)).then_some(holds)
}
