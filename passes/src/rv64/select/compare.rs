//! Compares, and the selects and branches that absorb them. All compare whole registers.

use ropt_dialects::arith::FloatPredicate::{self, Oeq, Oge, Ogt, Ole, Olt, One, Ord};
use ropt_dialects::arith::{CmpF, CmpI, IntPredicate, Select, SubI};
use ropt_dialects::cf::CondBr;
use ropt_dialects::rv64::Condition::{Equal, NotEqual};
use ropt_dialects::rv64::*;
use ropt_ir::prelude::*;

use crate::rv64::operands::*;

rules! {
    pub(super) static RULES;

    for (TEST, Set) in [(IntPredicate::Eq, Seqz), (IntPredicate::Ne, Snez)] {
        CmpI(TEST, a, 0) => Set(whole(a));
        CmpI(TEST, a: T, b) => Set(whole(SubI(a, b): T));
    }
    for (LESS, GREATER, Set, SetImmediate) in [
        (IntPredicate::Slt, IntPredicate::Sgt, Slt, Slti),
        (IntPredicate::Ult, IntPredicate::Ugt, Sltu, Sltiu),
    ] {
        CmpI(LESS, a, immediate(n)) => SetImmediate(whole(a), n);
        CmpI(LESS, a, b) => Set(whole(a), whole(b));
        CmpI(GREATER, a, b) => Set(whole(b), whole(a));
    }
    CmpI(not_strictly(opposite), a, b) => Xori(CmpI(opposite, a, b), 1);

    for (TEST, Set, first, second) in [(Oeq, Feq, a, b), (Olt, Flt, a, b), (Ole, Fle, a, b), (Ogt, Flt, b, a), (Oge, Fle, b, a)] {
        CmpF(TEST, a: float(p), b) => Set(p, first, second);
    }
    CmpF(One, a: float(p), b) => Or(Flt(p, a, b), Flt(p, b, a));
    CmpF(Ord, a: float(p), a) => Feq(p, a, a);
    CmpF(Ord, a: float(p), b) => And(Feq(p, a, a), Feq(p, b, b));
    CmpF(unordered(opposite), a, b) => Xori(CmpF(opposite, a, b), 1);

    for (held, OnRegisters, OnZero) in [(size, Pick, PickZero), (float, PickFloat, PickFloatZero)] {
        Select(CmpI(condition(c), a, 0), yes, no): held(_) => OnZero(c, whole(a), yes, no);
        Select(CmpI(condition(c), a, b), yes, no): held(_) => OnRegisters(c, whole(a), whole(b), yes, no);
        Select(CmpF(unordered(opposite), a, b), yes, no): held(_) => OnZero(Equal, CmpF(opposite, a, b), yes, no);
        Select(bit, yes, no): held(_) => OnZero(NotEqual, Andi(bit, 1): i64, yes, no);
    }
    CondBr(CmpI(condition(c), a, 0), yes, _, no, _) => BranchZero(c, whole(a), yes, no);
    CondBr(CmpI(swapped_condition(c), 0, a), yes, _, no, _) => BranchZero(c, whole(a), yes, no);
    CondBr(CmpI(condition(c), a, b), yes, _, no, _) => Branch(c, whole(a), whole(b), yes, no);
    CondBr(CmpF(unordered(opposite), a, b), yes, _, no, _) => BranchZero(Equal, CmpF(opposite, a, b), yes, no);
    CondBr(bit, yes, _, no, _) => BranchZero(NotEqual, Andi(bit, 1): i64, yes, no);
}

/// An `i32` or an `i64` that fills its register. Extending with the sign keeps the unsigned order too.
pub(super) fn whole(ir: &mut Ir, value: Value) -> Value {
    if ir.ty(value) == Type::I64 || ir.constant(value).is_some() {
        return value;
    }
    let mut new = ExtendWord::describe(ir.cx(), value);
    new.result_types.push(Type::I64);
    let extension = ir.create(&new);
    ir.result(extension)
}

fn condition(_: &Ir, predicate: IntPredicate) -> Option<Condition> {
    use Condition::*;
    Some(match predicate {
        IntPredicate::Eq => Equal,
        IntPredicate::Ne => NotEqual,
        IntPredicate::Slt => Less,
        IntPredicate::Sle => LessOrEqual,
        IntPredicate::Sgt => Greater,
        IntPredicate::Sge => GreaterOrEqual,
        IntPredicate::Ult => Below,
        IntPredicate::Ule => BelowOrEqual,
        IntPredicate::Ugt => Above,
        IntPredicate::Uge => AboveOrEqual,
    })
}

/// The condition for the operands the other way round.
fn swapped_condition(ir: &Ir, predicate: IntPredicate) -> Option<Condition> {
    condition(ir, predicate.swapped())
}

/// An order that holds for equal numbers, with its opposite.
fn not_strictly(_: &Ir, predicate: IntPredicate) -> Option<IntPredicate> {
    use IntPredicate::*;
    let pairs = [(Sle, Sgt), (Sge, Slt), (Ule, Ugt), (Uge, Ult)];
    pairs.into_iter().find(|pair| pair.0 == predicate).map(|pair| pair.1)
}

/// A test that holds for a NaN, with its opposite.
fn unordered(_: &Ir, predicate: FloatPredicate) -> Option<FloatPredicate> {
    use FloatPredicate::*;
    let pairs =
        [(Une, Oeq), (Uge, Olt), (Ugt, Ole), (Ule, Ogt), (Ult, Oge), (Ueq, One), (Uno, Ord)];
    pairs.into_iter().find(|pair| pair.0 == predicate).map(|pair| pair.1)
}
