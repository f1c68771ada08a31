//! Simplifications of conditions, made just before the instructions that test them absorb them.

use ropt_dialects::arith::IntPredicate::{self, *};
use ropt_dialects::arith::{AndI, CmpI, Select};
use ropt_ir::prelude::*;
use ropt_ir::rewrite::PatternSet;

rules! {
    /// The rules that `isel` applies first at `-O2`. Merging sorted lists asks such questions.
    pub static COMBINE;

    for (x, extreme) in [(left, right), (right, left)] {
        CmpI(test, left, right) if matches!(test, Eq | Ne) && wins(ir, x, extreme).is_some()
            => CmpI({ if test == Eq { how.0 } else { how.0.negated() } }, x, { how.1 })
            where how = { wins(ir, x, extreme).ok_or("it is no extreme")? };
    }
    AndI(CmpI(test, a, b), CmpI(test, b, a)) if allows_equal(test) == Some(test) => CmpI(Eq, a, b);
}

/// The ordering that also holds for equals.
fn allows_equal(test: IntPredicate) -> Option<IntPredicate> {
    Some(match test {
        Eq | Ne => return None,
        Slt | Sle => Sle,
        Sgt | Sge => Sge,
        Ult | Ule => Ule,
        Ugt | Uge => Uge,
    })
}

/// For the lesser or the greater of `x` and another integer: how `x` must compare to be it, and that other.
fn wins(ir: &Ir, x: Value, extreme: Value) -> Option<(IntPredicate, Value)> {
    let select = ir.produced_by::<Select>(extreme)?;
    let compare = ir.produced_by::<CmpI>(select.condition(ir))?;
    let (a, b, test) = (select.true_value(ir), select.false_value(ir), compare.predicate(ir));
    let test = match (compare.lhs(ir), compare.rhs(ir)) {
        operands if operands == (a, b) => test,
        operands if operands == (b, a) => test.swapped(),
        _ => return None,
    };
    Some((allows_equal(test)?, if x == a { b } else { (x == b).then_some(a)? }))
}

/// Tries the rules once on each op, in order.
pub(super) fn run(ir: &mut Ir, env: &mut Env, rules: &PatternSet, function: Op) -> Result {
    let is_condition =
        |&op: &Op| (ir.is::<CmpI>(op) || ir.is::<AndI>(op)) && ir.ty(ir.result(op)) == Type::I1;
    let conditions: Vec<Op> = ir.walk(function).filter(is_condition).collect();
    conditions.into_iter().try_for_each(|op| rules.apply(ir, env, op, |_, _| {}).map(drop))
}
