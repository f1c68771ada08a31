//! The cheapest way to each constant and address.

use ropt_dialects::arith::Constant;
use ropt_dialects::machine::{Address, Base, FrameAddress};
use ropt_dialects::mem::AddressOf;
use ropt_dialects::x64::Size::{Long, Quad};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use super::operands::float;
use crate::codegen::materialize::pool_entry;

pub(super) static RULES: &[&[Pattern]] = &[CONSTANTS];

rules! {
    static CONSTANTS;

    Constant(integer(0)) => Zero();
    // Writing the low half of a register clears the high half.
    Constant(integer(n)): T if T != Type::I64 || u32::try_from(n).is_ok() => MoveImm(Long, n);
    Constant(integer(n)) if i32::try_from(n).is_ok() => MoveImm(Quad, n);
    Constant(integer(n)) => MoveImm64(n);

    Constant(value): float(_) if value.as_float_bits(ir.cx()) == Some(0) => ZeroVector();
    Constant(value): float(p) => LoadFloat(p, { Address::new(Base::Symbol(pool_entry(env, value)), 0) });

    AddressOf(name, external = true) => LoadGot(name);
    AddressOf(name) => Lea(Quad, { Address::new(Base::Symbol(name), 0) });
    FrameAddress(base, offset) => Lea(Quad, { Address::new(base, offset) });
}

fn integer(ir: &Ir, constant: Attr) -> Option<i64> {
    constant.as_int(ir.cx())
}

/// Only what fits a short `mov` or an idiom is cheap.
pub(super) fn is_costly(ir: &Ir, op: Op) -> bool {
    let Some(constant) = ir.constant(ir.result(op)) else { return true };
    match constant.as_int(ir.cx()) {
        Some(integer) => i32::try_from(integer).is_err(),
        None => constant.as_float_bits(ir.cx()) != Some(0),
    }
}
