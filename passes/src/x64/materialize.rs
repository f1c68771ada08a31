//! The cheapest way to each constant and address.

use ropt_dialects::arith::Constant;
use ropt_dialects::machine::{Address, Base, FrameAddress};
use ropt_dialects::mem::AddressOf;
use ropt_dialects::x64::Size::{Long, Quad};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use super::operands::float;
use super::select::vector::build::{vector, zero};
use super::select::vector::shuffle::broadcast_of;
use crate::codegen::materialize::{is_short_of_registers, pool_entry};

pub(super) static RULES: &[&[Pattern]] = &[CONSTANTS];

rules! {
    static CONSTANTS;

    Constant(integer(0)) => Zero();
    // Writing the low half of a register clears the high half.
    Constant(integer(n)): T if T != Type::I64 || u32::try_from(n).is_ok() => MoveImm(Long, n);
    Constant(integer(n)) if i32::try_from(n).is_ok() => MoveImm(Quad, n);
    Constant(integer(n)) => MoveImm64(n);

    bits @ Constant(_) if zero(ir, bits) => ZeroVector();
    Constant(value): float(p) => LoadFloat(p, { pooled(env, value) });
    Constant(ones()): vector(v) if v != Span::Zmm => OnesVector(v);
    Constant(ones()): vector(Span::Zmm) => AllOnes();
    // A whole register's worth in memory can be an operand, which takes no register.
    bits @ Constant(repeated(l, part)): vector(v) if v != Span::Xmm && !is_short_of_registers(env, bits)
        => UnaryLoad({ broadcast_of(l, v) }, v, Span::Xmm, { pooled(env, part) });
    Constant(value): vector(v) => LoadVector(v, { pooled(env, value) });

    AddressOf(name, external = true) => LoadGot(name);
    AddressOf(name) => Lea(Quad, { Address::new(Base::Symbol(name), 0) });
    FrameAddress(base, offset) => Lea(Quad, { Address::new(base, offset) });
}

fn integer(ir: &Ir, constant: Attr) -> Option<i64> {
    constant.as_int(ir.cx())
}

fn pooled(env: &mut Env, constant: Attr) -> Address {
    Address::new(Base::Symbol(pool_entry(env, constant)), 0)
}

/// A vector, all of whose bits are set.
fn ones(ir: &Ir, constant: Attr) -> bool {
    constant.as_dense(ir.cx()).is_some_and(|dense| dense.bytes().iter().all(|&byte| byte == 255))
}

/// A vector other than zero that repeats 4 or 8 bytes, with those as an integer.
/// Loading fewer would take a shuffle too.
fn repeated(ir: &Ir, constant: Attr) -> Option<(LaneSize, Attr)> {
    let bytes = constant.as_dense(ir.cx())?.bytes();
    bytes.iter().find(|&&byte| byte != 0)?;
    let byte = |at: usize| bytes[at % bytes.len()];
    [LaneSize::Dword, LaneSize::Qword].into_iter().find_map(|lane| {
        let bits = i64::from_le_bytes(std::array::from_fn(byte));
        let repeats = (0..bytes.len()).all(|at| bytes[at] == byte(at % lane.bytes() as usize));
        repeats.then(|| (lane, Attr::int(ir.cx(), Type::int(lane.width() as u32), bits)))
    })
}

/// Only what fits a short `mov` or an idiom is cheap.
pub(super) fn is_costly(ir: &Ir, op: Op) -> bool {
    let Some(constant) = ir.constant(ir.result(op)) else { return true };
    match constant.as_int(ir.cx()) {
        Some(integer) => i32::try_from(integer).is_err(),
        None => !zero(ir, ir.result(op)) && !ones(ir, constant),
    }
}
