//! The cheapest way to each constant and address.

use ropt_dialects::a64::*;
use ropt_dialects::arith::Constant;
use ropt_dialects::machine::{Address, FrameAddress};
use ropt_dialects::mem::AddressOf;
use ropt_ir::prelude::*;

use super::immediates::{Moves, short_float};
use super::operands::{float, register};
use crate::codegen::materialize::pool_entry;

pub(super) static RULES: &[&[Pattern]] = &[CONSTANTS];

rules! {
    static CONSTANTS;

    c @ Constant(integer(n)): register(w) => number({ ir.ty(c) }, { Moves::of(n, w) });

    Constant(bits(0)): float(_) => ZeroFloat();
    Constant(short(digits, exponent)): float(p) => MoveFloatImm(p, digits, exponent);
    Constant(one_move(w, n)): float(_) => BitsToFloat(w, number({ Type::int(w.bits()) }, { Moves::of(n, w) }));
    Constant(value): float(p) => LoadPool(p, { pool_entry(env, value) });

    AddressOf(name, external = true) => LoadGot(name);
    AddressOf(name) => SymbolAddress(name);
    FrameAddress(base, offset) => AddAddress({ Address::new(base, offset) });
}

fn integer(ir: &Ir, constant: Attr) -> Option<i64> {
    constant.as_int(ir.cx())
}

fn bits(ir: &Ir, constant: Attr) -> Option<i64> {
    constant.as_float_bits(ir.cx()).map(|bits| bits as i64)
}

/// A float that `fmov` takes.
pub(super) fn short(ir: &Ir, constant: Attr) -> Option<(i64, i64)> {
    let bits = bits(ir, constant)?;
    short_float(match constant.ty(ir.cx())? {
        Type::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    })
}

/// A float whose bits one `mov` makes.
fn one_move(ir: &Ir, constant: Attr) -> Option<(Size, i64)> {
    let (size, bits) = (Size::from_bits(constant.ty(ir.cx())?.bit_width()?)?, bits(ir, constant)?);
    Moves::of(bits, size).patches.is_empty().then_some((size, bits))
}

fn number(ir: &mut Ir, ty: Type, moves: Moves) -> Value {
    let make = |ir: &mut Ir, mut new: NewOp| {
        new.result_types.push(ty);
        let op = ir.create(&new);
        ir.result(op)
    };
    let first = make(ir, MoveImm::describe(ir.cx(), moves.size, moves.first));
    moves.patches.into_iter().fold(first, |value, (bits, at)| {
        make(ir, MoveKeep::describe(ir.cx(), moves.size, value, bits, at))
    })
}

/// Only an integer that one `mov` makes, and a float's zero, are cheap.
pub(super) fn is_costly(ir: &Ir, op: Op) -> bool {
    let Some(constant) = ir.constant(ir.result(op)) else { return true };
    match integer(ir, constant).zip(register(ir, ir.ty(ir.result(op)))) {
        Some((number, size)) => !Moves::of(number, size).patches.is_empty(),
        None => bits(ir, constant) != Some(0),
    }
}
