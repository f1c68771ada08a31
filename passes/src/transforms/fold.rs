//! Constant folding: running an op's meaning on constant operands.

use std::cell::Cell;

use ropt_dialects::ub;
use ropt_ir::DenseElements;
use ropt_ir::interpret::{Datum, Interpreter, LaneOp, Meaning, Precision, TargetDependent};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::cse::is_flag;
use crate::layout::DataLayout;

/// An op that is not folded lane by lane may have at most this many lanes in each value.
const MAX_LANES: i64 = 4096;

type Constants = SmallVec<[Attr; 3]>;

/// Replaces an op without effects by its results. An op that would be undefined, or would make poison
/// out of ordinary operands other than by breaking a flag's promise, stays, so that the interpreter can
/// still point at it.
pub(super) fn fold(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (def, mut are_constant) = (ir.def(op), true);
    if !is_computation(def) {
        return Err("it is no computation".into());
    }
    for &operand in ir.operands(op) {
        match ir.producer(operand).filter(|&it| ir.has(it, Traits::CONSTANT)) {
            Some(it) if ir.is::<ub::Poison>(it) && ub::spreads(ir, op, operand) => {
                let types = ir.types(ir.results(op));
                let values: Values =
                    types.into_iter().map(|ty| ub::Poison::build(ir, ty)).collect();
                ir.replace(op, &values);
                return Ok(());
            }
            constant => are_constant &= constant.is_some(),
        }
    }
    if !are_constant {
        return Err("an operand is not constant".into());
    }
    let operands: Constants = ir.operands(op).iter().filter_map(|&it| ir.constant(it)).collect();
    let Some(constants) = folded(ir, env, op, &operands) else { return drop_flags(ir, op) };
    let mut values = Values::new();
    for (index, constant) in constants.into_iter().enumerate() {
        let made = ir.materialize_constant(def.dialect(), constant, ir.ty(ir.results(op)[index]));
        values.push(made.ok_or("no dialect has a constant of that type")?);
    }
    ir.replace(op, &values);
    Ok(())
}

/// A constant op that breaks the promise of a flag may have any value, so also the one without it.
fn drop_flags(ir: &mut Ir, op: Op) -> Outcome {
    let is_set = |&slot: &AttrSlot| {
        let flag = ir.attr(op, slot).filter(|&it| is_flag(ir.def(op), Some(it)));
        flag.is_some_and(|it| it.as_enum().is_none_or(|(_, bits)| bits != 0))
    };
    let slot = (0..ir.def(op).attrs.len() as u8).map(AttrSlot).find(is_set);
    let slot = slot.ok_or("it has no value that can be folded")?;
    let cleared = ir.attr(op, slot).and_then(Attr::as_enum).map(|(id, _)| Attr::enumerant(id, 0));
    ir.set_attr(op, slot, cleared);
    Ok(())
}

#[inline]
fn is_computation(def: &OpDef) -> bool {
    def.has(Traits::NO_EFFECTS) && !def.has(Traits::CONSTANT.with(Traits::TERMINATOR))
}

/// What an op gives for these operands, if that may take its place.
pub(super) fn folded(ir: &Ir, env: &Env, op: Op, operands: &[Attr]) -> Option<Constants> {
    let def = ir.def(op);
    if !is_computation(def) || ir.parent(op).is_some_and(|it| ir.has(it, Traits::GOVERNS_BODY)) {
        return None;
    }
    let constants = evaluate(ir, op, operands, DataLayout::of(env).pointer_bits)?;
    if def.interface::<TargetDependent>().is_none() || env.setting::<DataLayout>().is_some() {
        return Some(constants);
    }
    let narrowed = |&wide: &Attr| {
        IndexAttr::get(ir.cx(), wide)
            .map_or(wide, |it| IndexAttr::make(ir.cx(), (it as i32).into()))
    };
    (evaluate(ir, op, operands, 32) == Some(constants.iter().map(narrowed).collect()))
        .then_some(constants)
}

fn evaluate(ir: &Ir, op: Op, constants: &[Attr], index_bits: u32) -> Option<Constants> {
    let cx = ir.cx();
    let types = || ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value));
    let is_number = |ty: Type| ty.lane(cx).is_int_or_index() || ty.lane(cx).is_float();
    if ir.results(op).is_empty()
        || !types().all(|ty| is_number(ty) && (ty.is_scalar() || ty.element_count(cx) > Some(0)))
    {
        return None;
    }
    let has_steps = ir.def(op).interface::<Meaning>().is_some();
    let is_poison = |constant: Attr| ub::PoisonAttr::get(cx, constant).is_some();
    let lane = |&constant: &Attr| match constant.as_dense(cx) {
        _ if is_poison(constant) => Some(Datum::POISON),
        Some(dense) => Datum::from_attr(cx, dense.splat(cx)?, index_bits).ok(),
        None => Datum::from_attr(cx, constant, index_bits).ok(),
    };
    let results = match constants.iter().map(lane).collect::<Option<SmallVec<[Datum; 3]>>>() {
        Some(lanes) if !has_steps => evaluate_one_lane(ir, op, &lanes, index_bits)?,
        _ if constants.is_empty() || types().any(|ty| ty.element_count(cx) > Some(MAX_LANES)) => {
            return None;
        }
        _ => {
            let whole = |(&constant, ty)| match is_poison(constant) {
                true => Datum::splat(cx, ty, Datum::POISON).ok(),
                false => Datum::from_attr(cx, constant, index_bits).ok(),
            };
            let operands = constants.iter().zip(types()).map(whole).collect::<Option<Vec<_>>>()?;
            let mut interpreter = Interpreter::new(ir, std::io::sink()).with_index_bits(index_bits);
            let fragment = interpreter.prepare(ir.operands(op), &[op], ir.results(op));
            let results = interpreter.run(&fragment, &operands).ok();
            results.filter(|_| interpreter.precision() != Precision::Estimate)?.into()
        }
    };
    let constant = |(result, &value): (&Datum, &Value)| match (result, ir.ty(value)) {
        _ if result.lanes().iter().all(|lane| matches!(lane, Datum::Poison(_))) => {
            constants.iter().copied().find(|&it| is_poison(it))
        }
        (Datum::Bits(_) | Datum::Wide(_), ty) if !ty.is_scalar() => Some(
            DenseElements::from_scalars(cx, ty, [result.to_attr(cx, ty.lane(cx), index_bits)?]),
        ),
        // A poison lane may be any number, such as that of another lane.
        (Datum::Lanes(lanes), ty) => {
            let is_defined = |lane: &&Datum| !matches!(lane, Datum::Poison(_));
            let filler = lanes.iter().find(is_defined).filter(|_| has_steps);
            let lanes = lanes.iter().map(|lane| Some(lane).filter(is_defined).or(filler).cloned());
            Datum::Lanes(lanes.collect::<Option<_>>()?).to_attr(cx, ty, index_bits)
        }
        (_, ty) => result.to_attr(cx, ty, index_bits),
    };
    results.iter().zip(ir.results(op)).map(constant).collect()
}

/// For scalars, and for vectors that are the same in every lane.
fn evaluate_one_lane(
    ir: &Ir,
    op: Op,
    lanes: &[Datum],
    index_bits: u32,
) -> Option<SmallVec<[Datum; 2]>> {
    let (precision, lanes) = (Cell::default(), lanes.iter().collect::<SmallVec<[&Datum; 3]>>());
    let result =
        |index| LaneOp::of(ir, op, index, index_bits)?.evaluate(ir.cx(), &precision, &lanes).ok();
    let results = (0..ir.results(op).len()).map(result).collect::<Option<_>>();
    results.filter(|_| precision.get() != Precision::Estimate)
}
