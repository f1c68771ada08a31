//! The cheapest way to each constant and address.

use ropt_dialects::arith::Constant;
use ropt_dialects::machine::{Address, FrameAddress};
use ropt_dialects::mem;
use ropt_dialects::rv64::*;
use ropt_ir::prelude::*;

use super::operands::{IMMEDIATES, float_size, in_register, split};
use crate::codegen::materialize::pool_entry;

pub(super) static RULES: &[&[Pattern]] = &[CONSTANTS];

rules! {
    static CONSTANTS;

    Constant(integer(n)) if IMMEDIATES.contains(&n) => Li(n);
    Constant(integer(n)) if is_word(n) && split(n).1 == 0 => Lui({ split(n).0 });
    // Just below 2^31 the upper part is negative, and the 32-bit sum wraps back.
    Constant(integer(n)) if is_word(n) => Addiw(Lui({ split(n).0 }), { split(n).1 });
    Constant(integer(n)) if is_word(n >> n.trailing_zeros())
        => Slli(word({ n >> n.trailing_zeros() }), { i64::from(n.trailing_zeros()) });
    Constant(integer(n)) if is_word(at_the_top(n)) => Srli(word({ at_the_top(n) }), { i64::from(n.leading_zeros()) });
    Constant(value @ integer(_)) => LoadConstant({ pool_entry(env, value) });

    Constant(bits(n)): float_size(w) if n == 0 => ZeroFloat(w);
    Constant(bits(n)): float_size(w) if w == Size::Word && split(n).1 == 0 => FromBits(w, word(n));
    Constant(value @ bits(_)): float_size(w) => LoadFloatConstant(w, { pool_entry(env, value) });

    mem::AddressOf(name, external = true) => LoadGot(name);
    mem::AddressOf(name) => LocalAddress(name);
    FrameAddress(base, offset) => AddressOf({ Address::new(base, offset) });
}

fn integer(ir: &Ir, constant: Attr) -> Option<i64> {
    in_register(ir.cx(), constant)
}

/// The bits of a float, as an integer of its width.
fn bits(ir: &Ir, constant: Attr) -> Option<i64> {
    let (bits, ty) = (constant.as_float_bits(ir.cx())?, constant.ty(ir.cx())?);
    Some(ropt_ir::sign_extend(bits as i64, ty.bit_width()?))
}

fn is_word(number: i64) -> bool {
    i32::try_from(number).is_ok()
}

/// A number without its leading zeros, and with ones shifted in below. That turns a mask into -1.
fn at_the_top(number: i64) -> i64 {
    !(!number << number.leading_zeros())
}

/// A constant of 32 bits, which the first three rules then make.
fn word(ir: &mut Ir, number: i64) -> Value {
    Constant::build(ir, Attr::int(ir.cx(), Type::I64, number))
}

/// Few instructions take an immediate and registers are plentiful, so a loop keeps all but the constants
/// that start its variables.
pub(super) fn is_costly(ir: &Ir, op: Op) -> bool {
    let value = ir.result(op);
    ir.constant_int(value).is_none_or(|number| !(-1..=1).contains(&number))
}
