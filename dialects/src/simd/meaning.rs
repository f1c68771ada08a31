//! What the ops of `simd` do.

use std::iter::repeat;

use ropt_ir::interpret::{
    Code, Datum, Encoding, Int, Lane, LaneMeaning, LaneOp, LaneResult, Meaning, Run,
};
use ropt_ir::prelude::*;

use super::{ExtendHalf, LoadLow, NarrowHalf, StoreLow, first_lane, lanes};
use crate::arith::{IntPredicate, meaning as arith};

arith::lane_meanings! {
    EQUAL = |lane| mask(lane, arith::compare(lane, IntPredicate::Eq)?);
    GREATER = |lane| mask(lane, arith::compare(lane, IntPredicate::Sgt)?);
    CMP_I = |lane| mask(lane, arith::CMP_I.0(lane)?);
    CMP_F = |lane| mask(lane, arith::CMP_F.0(lane)?);
    BLEND = arith::SELECT.0;
}

fn mask(lane: &Lane, truth: Datum) -> LaneResult {
    lane.int(-i64::from(truth.as_bool()?))
}

fn result_lanes(ir: &Ir, op: Op) -> usize {
    lanes(ir.cx(), ir.ty(ir.result(op)))
}

fn width(ir: &Ir, value: Value) -> u32 {
    ir.ty(value).lane(ir.cx()).bit_width().unwrap_or(64)
}

pub(super) const TO_BITS: Meaning = Meaning(|code, ir, op| {
    let width = width(ir, ir.result(op));
    code.compute(op, move |_, operands| {
        let push = |bits: u64, lane: &Datum| bits << 1 | u64::from(lane.as_bool() == Ok(true));
        Ok(Datum::int(operands[0].lanes().iter().rfold(0, push), width))
    })
});

/// The result has the operands' lanes from `first` on, converted, and poison where those end.
fn convert(code: &mut Code, ir: &Ir, op: Op, first: usize, meaning: LaneMeaning) -> Run {
    let [from, to] = [ir.operand(op, 0), ir.result(op)].map(|it| ir.ty(it).lane(ir.cx()));
    let [from, to] = match ir.def(op) {
        def if def == ExtendHalf::DEF => [Type::F16, to],
        def if def == NarrowHalf::DEF => [from, Type::F16],
        _ => [from, to],
    };
    let (each, count) = (LaneOp::with(meaning, &[from], to, &[]), result_lanes(ir, op));
    let poison = Datum::poison(ir.loc(op));
    code.compute(op, move |machine, operands| {
        let lanes = operands.iter().flat_map(|it| it.lanes()).skip(first).chain(repeat(&poison));
        let converted = lanes.take(count).map(|lane| each.apply(machine, &[lane]));
        converted.collect::<Run<_>>().map(Datum::Lanes)
    })
}

macro_rules! conversions {
    ($($name:ident = $meaning:ident;)*) => {$(
        pub(super) const $name: Meaning =
            Meaning(|code, ir, op| convert(code, ir, op, first_lane(ir, op) as usize, arith::$meaning));
    )*};
}

conversions! {
    JOIN = BITCAST;
    EXT_SI = EXT_SI;
    EXT_UI = EXT_UI;
    TRUNC_I = TRUNC_I;
    CONVERT_F = EXT_F;
    SI_TO_FP = SI_TO_FP;
    FP_TO_SI = FP_TO_SI;
}

pub(super) const HIGH: Meaning =
    Meaning(|code, ir, op| convert(code, ir, op, result_lanes(ir, op), arith::BITCAST));

pub(super) const DOT_PAIRS: Meaning = Meaning(|code, ir, op| {
    let [from, to] = [ir.operand(op, 0), ir.result(op)].map(|it| width(ir, it));
    code.compute(op, move |_, operands| {
        let [lhs, rhs] = [0, 1].map(|at| operands[at].lanes());
        let product = |at: usize| Ok::<Int, _>(lhs[at].signed(from)? * rhs[at].signed(from)?);
        let sum = |at: usize| Ok(Datum::int(product(2 * at)? + product(2 * at + 1)?, to));
        Ok(Datum::vector((0..lhs.len() / 2).map(|at| sum(at).unwrap_or_else(Datum::Poison))))
    })
});

/// Reads the lanes that `other` gives no value for.
fn load(
    code: &mut Code,
    ir: &Ir,
    op: Op,
    other: impl Fn(&[&Datum], usize, usize) -> Run<Option<Datum>> + 'static,
) -> Run {
    let encoding = Encoding::of(ir.cx(), ir.ty(ir.result(op)).lane(ir.cx()))?;
    let (count, loc) = (result_lanes(ir, op), ir.loc(op));
    code.compute(op, move |machine, operands| {
        let lane = |at: usize| {
            let offset = at * encoding.size();
            match other(operands, at, offset)? {
                Some(lane) => Ok(lane),
                None => {
                    let address = operands[0].bits()?.wrapping_add(offset as u64);
                    machine.memory.load(address, encoding, loc)
                }
            }
        };
        (0..count).map(lane).collect::<Run<_>>().map(Datum::Lanes)
    })
}

pub(super) const LOAD_LOW: Meaning = Meaning(|code, ir, op| {
    let (bytes, poison) = (LoadLow::assume(op).bytes(ir) as usize, Datum::poison(ir.loc(op)));
    load(code, ir, op, move |_, _, offset| Ok((offset >= bytes).then(|| poison.clone())))
});

pub(super) const MASKED_LOAD: Meaning = Meaning(|code, ir, op| {
    let zero = Datum::int(0_i64, width(ir, ir.result(op)));
    load(code, ir, op, move |operands, at, _| {
        Ok((!operands[1].lanes()[at].as_bool()?).then(|| zero.clone()))
    })
});

pub(super) const STORE_LOW: Meaning = Meaning(|code, ir, op| {
    let encoding = Encoding::of(ir.cx(), ir.ty(ir.operand(op, 0)).lane(ir.cx()))?;
    let [value, address] = [0, 1].map(|at| code.reg(ir.operand(op, at)));
    let offsets = (0..StoreLow::assume(op).bytes(ir) as u64).step_by(encoding.size());
    code.step(move |machine| {
        let (address, value) = (machine[address].bits()?, machine[value].clone());
        offsets.clone().zip(value.lanes()).try_for_each(|(offset, lane)| {
            machine.memory.store(address.wrapping_add(offset), encoding, lane)
        })
    });
    Ok(())
});
