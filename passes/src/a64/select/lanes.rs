//! Moving lanes: into and out of vectors, to other widths, and across a vector.

use ropt_dialects::a64::AcrossOp::{Addv, Smaxv, Sminv, Umaxv, Uminv};
use ropt_dialects::a64::Lanes::{Bytes, Doubles, Halves, LowWords, Words};
use ropt_dialects::a64::ResizeOp::*;
use ropt_dialects::a64::UnaryOp::{Cnt, Fcvtzs, Scvtf};
use ropt_dialects::a64::*;
use ropt_dialects::arith::{self, MulI};
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::math::CtPop;
use ropt_dialects::mem;
use ropt_dialects::simd::{self, DotPairs, ExtendF, ExtendS, ExtendSIToFP, ExtendU};
use ropt_dialects::vector::{
    BitCast, Broadcast, CombiningKind, Extract, Insert, Reduction, Shuffle,
};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use crate::a64::operands::*;
use crate::codegen::isel::foldable_load;

rules! {
    pub(super) static RULES;

    mem::Load(p): lanes(_) => LoadFloat(Format::Quad, address(p, 128));
    mem::Store(a: lanes(_), p) => StoreFloat(Format::Quad, a, address(p, 128));
    simd::LoadLow(p, low_bytes(f)) => LoadFloat(f, address(p, { f as i64 }));
    simd::StoreLow(a, p, low_bytes(f)) => StoreFloat(f, a, address(p, { f as i64 }));

    Broadcast(foldable_load(bare(m))): lanes(l) => LoadSplat(l, m);
    Broadcast(a: register(w)): lanes(l) => Splat(l, w, a);
    Broadcast(a: float(f)): lanes(l) => SplatLane(l, f, a, 0);
    simd::Scalar(a: register(w)) => BitsToFloat(w, a);
    simd::Scalar(a: float(_)) => Reinterpret(a);
    BitCast(a): lanes(_) => Reinterpret(a);
    Extract => fn extract;
    Insert => fn insert;
    Shuffle => fn super::shuffle::select;

    ExtendS(a, first): T => extend(T, a, first, { [Sxtl, Sxtl2] });
    ExtendU(a, first): T => extend(T, a, first, { [Uxtl, Uxtl2] });
    ExtendF(a, first): T => extend(T, a, first, { [Fcvtl, Fcvtl2] });
    ExtendSIToFP(a, first): T => Unary(Scvtf, Doubles, extend(T, a, first, { [Sxtl, Sxtl2] }));
    simd::ExtendHalf(a, first): T => extend(T, a, first, { [Fcvtl, Fcvtl2] });
    simd::NarrowHalf(a) => Resize(Fcvtn, { Lanes::Halves.low() }, Lanes::Words, a);
    simd::NarrowF(a) => Resize(Fcvtn, LowWords, Doubles, a);
    simd::NarrowFPToSI(a) => Resize(Xtn, LowWords, Doubles, Unary(Fcvtzs, Doubles, a));
    simd::Pack(low, high): lanes(l) => Binary(BinaryOp::Uzp1, l, low, high);
    for (Extension, LOW, HIGH) in [(ExtendS, LongOp::Smull, LongOp::Smull2), (ExtendU, LongOp::Umull, LongOp::Umull2)] {
        MulI(Extension(a: lanes(from), first), Extension(b: lanes(from), first)): lanes(to) if to.bits() == from.bits() + 1
            => MulLong({ if first == 0 { LOW } else { HIGH } }, to, { if first == 0 { from.low() } else { from } }, a, b);
    }
    DotPairs(a: lanes(from), b): lanes(to)
        => Binary(BinaryOp::Addp, to, MulLong(LongOp::Smull, to, { from.low() }, a, b), MulLong(LongOp::Smull2, to, from, a, b));

    CtPop(a): lanes(l) => count_ones(l, a);
    simd::ToBits(mask: lanes(l)): T => to_bits(T, l, mask);
    Reduction => fn reduce;
}

fn low_bytes(_: &Ir, bytes: i64) -> Option<Format> {
    Format::from_bits(u32::try_from(bytes).ok()?.checked_mul(8)?)
}

/// The register and the lane that a float in each lane of a vector is from.
pub(super) fn splat_lane(ir: &Ir, value: Value) -> Option<(Value, i64)> {
    if let Some(shuffle) = ir.produced_by::<Shuffle>(value) {
        let (mask, count) = (shuffle.mask(ir), simd::lanes(ir.cx(), ir.ty(value)) as i64);
        let lane = mask
            .iter()
            .copied()
            .max()
            .filter(|&lane| lane >= 0 && mask.iter().all(|&it| it == lane || it < 0))?;
        return Some((if lane < count { shuffle.lhs(ir) } else { shuffle.rhs(ir) }, lane % count));
    }
    let scalar = ir.produced_by::<Broadcast>(value)?.source(ir);
    ir.constant(scalar).is_none().then(|| Extract::origin_of(ir, scalar).unwrap_or((scalar, 0)))
}

/// A count in the low byte of each lane, which is all that a shift reads.
pub(super) fn splat_count(ir: &mut Ir, count: Value, ty: Type) -> Value {
    make(ir, ty, Splat::describe(ir.cx(), Bytes, Size::Word, count))
}

/// The format of a vector's lanes, and a constant position among them.
fn position(ir: &Ir, vector: Value, positions: &[i64]) -> Outcome<(Format, i64)> {
    let lane = lanes(ir, ir.ty(vector)).ok_or("its vector is no register")?.lane();
    match *positions {
        [at] if (0..128 / lane as i64).contains(&at) => Ok((lane, at)),
        _ => Err("its position is no constant lane".into()),
    }
}

fn extract(ir: &mut Ir, _: &mut Env, op: Extract) -> Outcome {
    let (cx, source) = (ir.cx(), op.source(ir));
    let (lane, at) = position(ir, source, op.static_position(ir))?;
    let new = match register(ir, ir.ty(op.result(ir))) {
        Some(size) => GetLane::describe(cx, lane, size, source, at),
        None if at == 0 => Reinterpret::describe(cx, source),
        None => GetFloatLane::describe(cx, lane, source, at),
    };
    ir.rewrite(op.op(), &new);
    Ok(())
}

fn insert(ir: &mut Ir, _: &mut Env, op: Insert) -> Outcome {
    let (cx, value, dest) = (ir.cx(), op.value(ir), op.dest(ir));
    let (lane, at) = position(ir, dest, op.static_position(ir))?;
    let new = match (Extract::origin_of(ir, value), register(ir, ir.ty(value))) {
        (Some((source, from)), _) => CopyLane::describe(cx, lane, dest, at, source, from),
        (None, Some(size)) => SetLane::describe(cx, lane, size, dest, at, value),
        (None, None) => CopyLane::describe(cx, lane, dest, at, value, 0),
    };
    ir.rewrite(op.op(), &new);
    Ok(())
}

/// Each arrangement with the next wider one, from that of `from` up to that of `to`.
fn widenings(from: Option<Lanes>, to: Option<Lanes>) -> impl Iterator<Item = (Lanes, Lanes)> {
    let steps = [(Bytes, Halves), (Halves, Words), (Words, Doubles)].into_iter();
    steps.skip_while(move |step| Some(step.0) != from).take_while(move |step| Some(step.0) != to)
}

/// Doubles the width of the half that holds lane `first`, as often as it takes.
fn extend(
    ir: &mut Ir,
    ty: Type,
    mut value: Value,
    mut first: i64,
    [low, high]: [ResizeOp; 2],
) -> Value {
    for (from, to) in widenings(lanes(ir, ir.ty(value)), lanes(ir, ty)) {
        let half = 64 / from.lane() as i64;
        let (op, from) = if first < half { (low, from.low()) } else { (high, from) };
        value = make(ir, ty, Resize::describe(ir.cx(), op, to, from, value));
        first %= half;
    }
    value
}

fn count_ones(ir: &mut Ir, lanes: Lanes, value: Value) -> Value {
    let (cx, ty) = (ir.cx(), ir.ty(value));
    let of_bytes = make(ir, ty, Unary::describe(cx, Cnt, Bytes, value));
    widenings(Some(Bytes), Some(lanes)).fold(of_bytes, |counts, (from, to)| {
        make(ir, ty, Resize::describe(cx, Uaddlp, to, from, counts))
    })
}

/// Combines all lanes into an integer of type `ty`.
fn across(ir: &mut Ir, ty: Type, op: AcrossOp, lanes: Lanes, value: Value) -> Value {
    let (op, size) = if lanes == Doubles { (AcrossOp::Addp, Size::Full) } else { (op, Size::Word) };
    let combined =
        make(ir, ir.ty(value), Across::describe(ir.cx(), op, lanes, lanes.lane(), value));
    make(ir, ty, FloatToBits::describe(ir.cx(), size, combined))
}

fn reduce(ir: &mut Ir, _: &mut Env, op: Reduction) -> Outcome {
    let (source, ty) = (op.source(ir), ir.ty(op.result(ir)));
    let lanes = lanes(ir, ir.ty(source)).ok_or("its vector is no register")?;
    let mnemonic = match op.kind(ir) {
        CombiningKind::Add => Addv,
        CombiningKind::MinSI => Sminv,
        CombiningKind::MaxSI => Smaxv,
        CombiningKind::MinUI => Uminv,
        CombiningKind::MaxUI => Umaxv,
        _ => return Err("no instruction combines lanes in that way".into()),
    };
    let result = across(ir, ty, mnemonic, lanes, source);
    ir.replace(op.op(), &[result]);
    Ok(())
}

/// A constant vector of these bytes.
pub(super) fn byte_constant(ir: &mut Ir, bytes: [u8; 16]) -> Value {
    let ty = Type::vector(ir.cx(), &[16], Type::I8);
    arith::Constant::build(ir, DenseElements::from_bytes(ir.cx(), ty, bytes.to_vec()))
}

/// Keeps a different bit of each lane, and adds the lanes. Bytes have too few bits, so their two halves
/// are first interleaved to lanes of 16 bits.
fn to_bits(ir: &mut Ir, ty: Type, lanes: Lanes, mask: Value) -> Value {
    let (cx, vector, step) = (ir.cx(), ir.ty(mask), lanes.lane() as usize / 8);
    let weights =
        byte_constant(ir, std::array::from_fn(|at| u8::from(at % step == 0) << (at / step % 8)));
    let bits = make(ir, vector, Binary::describe(cx, BinaryOp::And, Bytes, mask, weights));
    if lanes != Bytes {
        return across(ir, ty, Addv, lanes, bits);
    }
    let high = make(ir, vector, ShiftBytes::describe(cx, bits, bits, 8));
    let pairs = make(ir, vector, Binary::describe(cx, BinaryOp::Zip1, Bytes, bits, high));
    across(ir, ty, Addv, Halves, pairs)
}
