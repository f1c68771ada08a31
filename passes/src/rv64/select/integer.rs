//! Integer arithmetic and extensions. An extension is always selected, and goes again if its operand
//! turns out to be extended.

use ropt_dialects::arith::{
    AddI, AndI, DivSI, DivUI, ExtSI, ExtUI, MulI, MulSIExtended, MulUIExtended,
};
use ropt_dialects::arith::{OrI, RemSI, RemUI, ShLI, ShRSI, ShRUI, SubI, TruncI, XOrI};
use ropt_dialects::rv64::*;
use ropt_ir::prelude::*;

use crate::codegen::isel::{power_of_two, shift_count};
use crate::rv64::operands::*;

rules! {
    pub(super) static RULES;

    for (width, Plus, PlusImmediate, Minus, Negate, Times, Left, Right) in [
        (word, Addw, Addiw, Subw, Negw, Mulw, Slliw, Srliw),
        (doubleword, Add, Addi, Sub, Neg, Mul, Slli, Srli),
    ] {
        AddI(a, immediate(n)): width() => PlusImmediate(a, n);
        AddI(a, b): width() => Plus(a, b);
        SubI(0, a): width() => Negate(a);
        SubI(a, negative(n)): width() => PlusImmediate(a, n);
        SubI(a, b): width() => Minus(a, b);
        MulI(a, power_of_two(n)): width() => Left(a, n);
        MulI(a, b): width() => Times(a, b);
        DivUI(a, power_of_two(n)): width() => Right(a, n);
    }
    RemUI(a, power_of_two(n)) => AndI(a, { (1 << n) - 1_i64 });
    for (Op, OnWords, OnDoublewords) in [
        (DivSI, Divw, Div), (DivUI, Divuw, Divu), (RemSI, Remw, Rem), (RemUI, Remuw, Remu),
        (ShLI, Sllw, Sll), (ShRUI, Srlw, Srl), (ShRSI, Sraw, Sra),
    ] {
        Op(a, b) if ir.ty(a) == Type::I64 => OnDoublewords(a, b);
        Op(a, b) => OnWords(a, b);
    }
    for (Op, OnWord, OnDoubleword) in [(ShLI, Slliw, Slli), (ShRUI, Srliw, Srli), (ShRSI, Sraiw, Srai)] {
        Op(a, shift_count(n)): word() => OnWord(a, n);
        Op(a, shift_count(n)): doubleword() => OnDoubleword(a, n);
    }
    MulUIExtended(a, b) => (Mul(a, b), Mulhu(a, b));
    MulSIExtended(a, b) => (Mul(a, b), Mulh(a, b));

    for (Op, OnRegister, OnImmediate) in [(AndI, And, Andi), (OrI, Or, Ori), (XOrI, Xor, Xori)] {
        Op(a, immediate(n)) => OnImmediate(a, n);
        Op(a, b) => OnRegister(a, b);
    }
    AndI(a, low_mask(n)): doubleword() if n >= 32 => ExtendZero(a, { 64 - n });

    ExtUI(a: bits(n)) if n <= 8 => Andi(a, { (1 << n) - 1_i64 });
    ExtUI(a: bits(n)) => ExtendZero(a, { 64 - n });
    ExtSI(a: i1) => Negw(Andi(a, 1));
    ExtSI(a: i32) => ExtendWord(a);
    ExtSI(a: bits(n)) => ExtendSign(a, { 64 - n });
    // Done here, one extension serves all that follow, and those in a loop.
    narrow @ TruncI(a): i32 if is_extended_later(ir, narrow) => ExtendWord(a);
}

fn bits(_: &Ir, ty: Type) -> Option<i64> {
    ty.int_width().map(i64::from)
}

/// A constant whose low bits are ones and the others zeros, with the number of ones.
fn low_mask(ir: &Ir, value: Value) -> Option<i64> {
    let mask = ir.constant_int(value).filter(|&mask| mask > 0 && mask & mask.wrapping_add(1) == 0);
    mask.map(|mask| mask.count_ones().into())
}

fn is_extended_later(ir: &Ir, value: Value) -> bool {
    ir.users(value).any(|user| ir.is::<ExtendWord>(user) || ir.is::<Jump>(user))
}
