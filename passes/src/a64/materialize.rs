//! The cheapest way to each constant and address.

use ropt_dialects::a64::*;
use ropt_dialects::arith::Constant;
use ropt_dialects::machine::{Address, FrameAddress};
use ropt_dialects::mem::AddressOf;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::immediates::{Moves, short_float};
use super::operands::{float, lanes, make, register};
use crate::codegen::materialize::pool_entry;

pub(super) static RULES: &[&[Pattern]] = &[CONSTANTS];

rules! {
    static CONSTANTS;

    c @ Constant(integer(n)): register(w) => number({ ir.ty(c) }, { Moves::of(n, w) });

    Constant(bits(0)): float(_) => ZeroFloat();
    Constant(short(digits, exponent)): float(p) => MoveFloatImm(p, digits, exponent);
    Constant(one_move(w, n)): float(_) => BitsToFloat(w, number({ Type::int(w.bits()) }, { Moves::of(n, w) }));
    Constant(value): float(p) => LoadPool(p, { pool_entry(env, value) });

    Constant(splat(byte_mask(n))) => SplatImm(Lanes::Doubles, n);
    Constant(splat(one_byte(n))) => SplatImm(Lanes::Bytes, n);
    Constant(splat(shifted_byte(l, n, at))) => SplatShifted(l, n, at);
    Constant(splat(inverted_byte(l, n, at))) => SplatInverted(l, n, at);
    Constant(splat(short_lanes(l, digits, exponent))) => SplatFloatImm(l, digits, exponent);
    Constant(value): lanes(_) => LoadPool(Format::Quad, { pool_entry(env, value) });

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

/// A vector whose two halves are the same, with the bits of one.
fn splat(ir: &Ir, constant: Attr) -> Option<i64> {
    let (cx, mut bytes) = (ir.cx(), SmallVec::<[u8; 16]>::new());
    let dense = constant.as_dense(cx)?;
    let count = 128 / lanes(ir, dense.ty)?.lane() as usize;
    (0..count).for_each(|at| bytes.extend_from_slice(dense.bytes_at(cx, at)));
    let ([low, high], []) = bytes.as_chunks() else { return None };
    (low == high).then(|| i64::from_le_bytes(*low))
}

fn byte_mask(_: &Ir, bits: i64) -> Option<i64> {
    bits.to_le_bytes().iter().all(|&byte| byte == 0 || byte == u8::MAX).then_some(bits)
}

fn one_byte(_: &Ir, bits: i64) -> Option<i64> {
    (bits.rotate_left(8) == bits).then_some(bits & 0xff)
}

/// Lanes of 16 or 32 bits that each hold one byte, with its position.
fn shifted_byte(_: &Ir, bits: i64) -> Option<(Lanes, i64, i64)> {
    let lanes = [Lanes::Halves, Lanes::Words]
        .into_iter()
        .find(|it| bits.rotate_left(it.lane().bits()) == bits)?;
    let lane = ropt_ir::zero_extend(bits, lanes.lane().bits()) as i64;
    let at = i64::from(lane.trailing_zeros() / 8 * 8).min(24);
    (lane >> at < 256).then_some((lanes, lane >> at, at))
}

fn inverted_byte(ir: &Ir, bits: i64) -> Option<(Lanes, i64, i64)> {
    shifted_byte(ir, !bits)
}

/// Lanes that each hold a float that `fmov` takes.
fn short_lanes(_: &Ir, bits: i64) -> Option<(Lanes, i64, i64)> {
    let (lanes, value) = match bits.rotate_left(32) == bits {
        true => (Lanes::Words, f32::from_bits(bits as u32).into()),
        false => (Lanes::Doubles, f64::from_bits(bits as u64)),
    };
    short_float(value).map(|(digits, exponent)| (lanes, digits, exponent))
}

/// Whether a float or a vector has no bit set.
pub(super) fn is_zero(ir: &Ir, constant: Attr) -> bool {
    bits(ir, constant).or_else(|| splat(ir, constant)) == Some(0)
}

fn number(ir: &mut Ir, ty: Type, moves: Moves) -> Value {
    let first = make(ir, ty, MoveImm::describe(ir.cx(), moves.size, moves.first));
    moves.patches.into_iter().fold(first, |value, (bits, at)| {
        make(ir, ty, MoveKeep::describe(ir.cx(), moves.size, value, bits, at))
    })
}

/// Only an integer that one `mov` makes, and any zero, are cheap.
pub(super) fn is_costly(ir: &Ir, op: Op) -> bool {
    let Some(constant) = ir.constant(ir.result(op)) else { return true };
    match integer(ir, constant).zip(register(ir, ir.ty(ir.result(op)))) {
        Some((number, size)) => !Moves::of(number, size).patches.is_empty(),
        None => !is_zero(ir, constant),
    }
}
