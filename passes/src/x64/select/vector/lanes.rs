//! Moving lanes: between vectors and scalars, between halves, and within vectors.

use ropt_dialects::machine::{Address, Reinterpret};
use ropt_dialects::x64::LaneSize::{Dword, Qword};
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::Size::{Long, Quad};
use ropt_dialects::x64::Span::Xmm;
use ropt_dialects::x64::*;
use ropt_dialects::{simd, vector};
use ropt_ir::prelude::*;

use super::build::*;
use super::memory::loaded_at;
use super::picks::Picks;
use super::shuffle::{Shuffler, broadcast_of};
use crate::codegen::Machine;
use crate::x64::has_v3;
use crate::x64::operands::{bytes_of, span};

rules! {
    pub(in crate::x64::select) static RULES;

    simd::Low(a) => Reinterpret(a);
    simd::Widen(a) => Reinterpret(a);
    half @ simd::High(_): vector(v) if loaded(ir, half).is_some() => LoadVector(v, { loaded(ir, half).ok_or("it is not loaded")? });
    simd::High(a): vector(v) => UnaryImm({ Extractf128.at(span(ir, a)) }, v, span(a), 1, a);
    simd::Concat(low, high): vector(v) => InsertHigh({ Insertf128.at(v) }, v, span(low), low, high);

    simd::Scalar(a) => Reinterpret(in_first_lane(a));
    all @ vector::Broadcast(loaded(m)): lanes(l) if has_v3(env) || l == Qword => UnaryLoad({ broadcast_of(l, span(ir, all)) }, span(all), Xmm, m);
    vector::Broadcast => fn broadcast;
    vector::Extract => fn extract;
    vector::Insert => fn insert;
    vector::Shuffle => fn shuffle;
}

/// Where all of a value can be read again.
fn loaded(ir: &Ir, value: Value) -> Option<Address> {
    loaded_at(ir, value, 0, bytes_of(ir.cx(), ir.ty(value)))
}

fn only_lane(position: &[i64]) -> Outcome<i64> {
    match *position {
        [lane] if lane >= 0 => Ok(lane),
        _ => Err("its position is not one constant lane".into()),
    }
}

fn lane_size(ir: &Ir, value: Value) -> Outcome<LaneSize> {
    Ok(lanes(ir, ir.ty(value)).ok_or("no register has such lanes")?)
}

/// A vector register whose first bytes are those of `value` from `offset` on, as far as their half goes.
pub(super) fn bytes_from(ir: &mut Ir, value: Value, offset: i64) -> Value {
    let (cx, span) = (ir.cx(), span(ir, value));
    let half = Span::holding(span.bytes() / 2);
    match offset {
        0 => value,
        _ if span != Xmm => {
            let ty = integers(ir, Dword, half);
            let part = match offset >= half.bytes() {
                true => {
                    make(ir, ty, UnaryImm::describe(cx, Extractf128.at(span), half, span, 1, value))
                }
                false => retype(ir, ty, value),
            };
            bytes_from(ir, part, offset % half.bytes())
        }
        4 | 8 | 12 => unary_imm(ir, Pshufd, 0b11_10_01_00 >> (offset / 2), value),
        _ => shift(ir, Psrldq, value, offset),
    }
}

/// A vector register of 16 bytes whose first lane is a scalar.
fn in_first_lane(ir: &mut Ir, scalar: Value) -> Value {
    let (cx, ty) = (ir.cx(), integers(ir, Dword, Xmm));
    let new = match (ir.ty(scalar), loaded(ir, scalar)) {
        (Type::F32 | Type::F64, _) => return retype(ir, ty, scalar),
        (Type::I32, Some(address)) => LoadFloat::describe(cx, Precision::Single, address),
        (Type::I64, Some(address)) => LoadFloat::describe(cx, Precision::Double, address),
        (Type::I64, None) => BitsToDouble::describe(cx, scalar),
        _ => BitsToSingle::describe(cx, scalar),
    };
    make(ir, ty, new)
}

fn replace_by_shuffle(ir: &mut Ir, env: &Env, op: Op, sources: [Value; 2], picks: Picks) {
    let ty = ir.ty(ir.result(op));
    let shuffled = Shuffler { cpu: Machine::of(env).cpu }.shuffle(ir, sources, picks);
    let result = retype(ir, ty, shuffled);
    ir.replace(op, &[result]);
}

fn broadcast(ir: &mut Ir, env: &mut Env, op: vector::Broadcast) -> Outcome {
    let (scalar, result) = (op.source(ir), op.result(ir));
    let (ty, size) = (ir.ty(result), lane_size(ir, result)?);
    let (source, lane) =
        vector::Extract::origin_of(ir, scalar).unwrap_or_else(|| (in_first_lane(ir, scalar), 0));
    let source = retype(ir, ty, source);
    let picks = Picks::of_lanes(size, std::iter::repeat_n(lane, simd::lanes(ir.cx(), ty)));
    replace_by_shuffle(ir, env, op.op(), [source; 2], picks);
    Ok(())
}

fn shuffle(ir: &mut Ir, env: &mut Env, op: vector::Shuffle) -> Outcome {
    let picks = Picks::of_lanes(lane_size(ir, op.lhs(ir))?, op.mask(ir).iter().copied());
    replace_by_shuffle(ir, env, op.op(), [op.lhs(ir), op.rhs(ir)], picks);
    Ok(())
}

fn extract(ir: &mut Ir, _: &mut Env, op: vector::Extract) -> Outcome {
    let (cx, source, result) = (ir.cx(), op.source(ir), op.result(ir));
    let (lane, size) = (only_lane(op.static_position(ir))?, lane_size(ir, source)?);
    let is_float = ir.ty(result).is_float();
    let new = match (loaded(ir, result), size) {
        (Some(address), _) if is_float => {
            LoadFloat::describe(cx, size.pick([Precision::Single, Precision::Double]), address)
        }
        (Some(address), Dword | Qword) => Load::describe(cx, size.pick([Long, Quad]), address),
        _ if is_float => Reinterpret::describe(cx, bytes_from(ir, source, lane * size.bytes())),
        (_, Qword) if lane == 0 => DoubleToBits::describe(cx, source),
        _ if lane == 0 => SingleToBits::describe(cx, source),
        _ => ExtractLane::describe(cx, size, size.pick([Long, Quad]), lane, source),
    };
    ir.rewrite(op.op(), &new);
    Ok(())
}

fn insert(ir: &mut Ir, env: &mut Env, op: vector::Insert) -> Outcome {
    let (scalar, into) = (op.value(ir), op.dest(ir));
    let (lane, size) = (only_lane(op.static_position(ir))?, lane_size(ir, into)?);
    let (source, from) = match vector::Extract::origin_of(ir, scalar)
        .filter(|it| size.bytes() >= 4 && loaded(ir, it.0).is_none())
    {
        Some(found) => found,
        None if ir.ty(scalar).is_float() => (in_first_lane(ir, scalar), 0),
        None => {
            let width = size.pick([Long, Quad]);
            ir.rewrite(op.op(), &InsertLane::describe(ir.cx(), size, width, lane, into, scalar));
            return Ok(());
        }
    };
    let count = 16 / size.bytes();
    let picks =
        Picks::of_lanes(size, (0..count).map(|at| if at == lane { count + from } else { at }));
    replace_by_shuffle(ir, env, op.op(), [into, source], picks);
    Ok(())
}
