//! The tests and builders that the rules for vectors share. A built value has the type of its first
//! operand: what matters of that type is its size.

use ropt_dialects::arith::Constant;
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::x64::*;
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use crate::x64::operands::{bytes_of, span};

/// A vector, with the size of a lane.
pub(in crate::x64) fn lanes(ir: &Ir, ty: Type) -> Option<LaneSize> {
    let bits = ty.as_vector(ir.cx())?.element.bit_width()?;
    LaneSize::ALL.into_iter().find(|lane| lane.width() == bits.into())
}

/// A vector, with how much of a register it fills.
pub(in crate::x64) fn vector(ir: &Ir, ty: Type) -> Option<Span> {
    (!ty.is_scalar() && ty.as_vector(ir.cx()).is_some())
        .then(|| Span::holding(bytes_of(ir.cx(), ty)))
}

/// A constant float or vector, none of whose bits is set.
pub(in crate::x64) fn zero(ir: &Ir, value: Value) -> bool {
    ir.constant(value).is_some_and(|constant| match constant.as_dense(ir.cx()) {
        Some(dense) => dense.bytes().iter().all(|&byte| byte == 0),
        None => constant.as_float_bits(ir.cx()) == Some(0),
    })
}

/// The vector of integers that fills a span.
pub(in crate::x64) fn integers(ir: &Ir, lane: LaneSize, span: Span) -> Type {
    Type::vector(ir.cx(), &[span.bytes() / lane.bytes()], Type::int(lane.width() as u32))
}

/// A constant with these lanes, or with one that all share.
pub(in crate::x64) fn constant(
    ir: &mut Ir,
    lane: LaneSize,
    span: Span,
    lanes: impl IntoIterator<Item = i64>,
) -> Value {
    let bytes =
        lanes.into_iter().flat_map(|it| it.to_le_bytes().into_iter().take(lane.bytes() as usize));
    let ty = integers(ir, lane, span);
    Constant::build(ir, DenseElements::from_bytes(ir.cx(), ty, bytes.collect()))
}

/// A constant that fills as much of a register as `like` does, with `bits` in each lane.
pub(in crate::x64) fn splat(ir: &mut Ir, lane: LaneSize, like: Value, bits: i64) -> Value {
    constant(ir, lane, span(ir, like), [bits])
}

/// Makes an instruction of one result.
pub(in crate::x64) fn make(ir: &mut Ir, ty: Type, mut new: NewOp) -> Value {
    new.result_types.push(ty);
    let op = ir.create(&new);
    ir.result(op)
}

/// The same register as a value of another type.
pub(in crate::x64) fn retype(ir: &mut Ir, ty: Type, value: Value) -> Value {
    if ir.ty(value) == ty { value } else { Reinterpret::build(ir, ty, value) }
}

pub(in crate::x64) fn binary(ir: &mut Ir, op: Operation, a: Value, b: Value) -> Value {
    let span = span(ir, a);
    make(ir, ir.ty(a), Binary::describe(ir.cx(), op.at(span), span, a, b))
}

pub(in crate::x64) fn binary_imm(ir: &mut Ir, op: Operation, n: i64, a: Value, b: Value) -> Value {
    make(ir, ir.ty(a), BinaryImm::describe(ir.cx(), op, span(ir, a), n, a, b))
}

pub(in crate::x64) fn unary(ir: &mut Ir, op: Operation, a: Value) -> Value {
    let span = span(ir, a);
    make(ir, ir.ty(a), Unary::describe(ir.cx(), op, span, span, a))
}

pub(in crate::x64) fn unary_imm(ir: &mut Ir, op: Operation, n: i64, a: Value) -> Value {
    let span = span(ir, a);
    make(ir, ir.ty(a), UnaryImm::describe(ir.cx(), op.at(span), span, span, n, a))
}

pub(in crate::x64) fn shift(ir: &mut Ir, op: Operation, a: Value, n: i64) -> Value {
    make(ir, ir.ty(a), ShiftByImm::describe(ir.cx(), op, span(ir, a), n, a))
}

/// Keeps `bits` of each lane.
pub(in crate::x64) fn keep(ir: &mut Ir, lane: LaneSize, a: Value, bits: i64) -> Value {
    let bits = splat(ir, lane, a, bits);
    binary(ir, Operation::Pand, a, bits)
}
