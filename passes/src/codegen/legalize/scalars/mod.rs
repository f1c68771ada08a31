//! Ops on scalars that no register holds.

mod conversions;
pub(super) mod halves;
mod parts;
mod wide;
mod words;

use ropt_dialects::arith::*;
use ropt_dialects::rewriting::build_plain;
use ropt_dialects::{math, mem};
use ropt_ir::prelude::*;

pub(super) use self::parts::extended;
use super::promote::{self, promote};
use super::types::Step;
use super::{expand, types_of};
use crate::codegen::Machine;

/// The low bits of these results do not depend on the bits above the operands.
static LOW_BITS_ONLY: &[&OpDef] =
    &[AddI::DEF, SubI::DEF, MulI::DEF, AndI::DEF, OrI::DEF, XOrI::DEF];

/// The type that decides what becomes of an op, with its step: floats go first, and words last.
fn first_step(ir: &Ir, env: &Env, op: Op) -> Option<(Type, Step)> {
    let with_step = |ty| Some((ty, Step::of(Machine::of(env), ir.cx(), ty)?));
    types_of(ir, op).filter_map(with_step).min_by_key(|(_, step)| match step {
        Step::AsBits => 0,
        Step::Promote(_) => 1,
        Step::Expand(..) => 2,
    })
}

/// Takes an op one step towards types that registers hold, and says how: "is done ...".
pub(super) fn legalize(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome<&'static str> {
    let (ty, step) = first_step(ir, env, op).ok_or("it has a type that no step leads from")?;
    let is = |defs: &[&OpDef]| defs.contains(&ir.def(op));
    if is(&[Constant::DEF]) {
        parts::constant(ir, env, op)?;
    } else if is(&[mem::Load::DEF]) {
        parts::load(ir, env, mem::Load::assume(op))?;
    } else if is(&[mem::Store::DEF]) {
        parts::store(ir, env, mem::Store::assume(op))?;
    } else if is(&[Bitcast::DEF]) {
        parts::bitcast(ir, env, op)?;
    } else if is(&[ExtSI::DEF, ExtUI::DEF, TruncI::DEF]) {
        parts::resize(ir, env, op);
    } else if is(&[ScalingExtF::DEF, ScalingTruncF::DEF]) {
        return expand(ir, env, op).map(|()| "is expanded into other ops");
    } else {
        return match step {
            Step::AsBits => halves::legalize(ir, env, op, ty),
            Step::Promote(wide) => {
                in_wider(ir, env, op, ty, wide).map(|()| "is done in a wider type")
            }
            Step::Expand(..) => wide::legalize(ir, env, op),
        };
    }
    Ok("is done on the parts that hold it")
}

fn in_wider(ir: &mut Ir, env: &mut Env, op: Op, narrow: Type, wide: Type) -> Outcome {
    let def = ir.def(op);
    if LOW_BITS_ONLY.contains(&def) || def == ShLI::DEF {
        // It loses its flags, since the bits above may now overflow.
        let mut operands = env.converted_all(ir, &Values::from_slice(ir.operands(op)));
        if def == ShLI::DEF {
            operands[1] = extended(ir, env, ir.operand(op, 1), false);
        }
        let result = build_plain(ir, def, &operands, wide);
        env.replace_converted(ir, op, &[result]);
        Ok(())
    } else if def == AddUIExtended::DEF || def == math::FPowI::DEF {
        expand(ir, env, op)
    } else if promote::takes(def) {
        let least = narrow.int_width().map(|bits| promote::least_width(def, bits));
        promote(ir, op, least.max(wide.int_width()).map_or(wide, Type::int))
    } else {
        Err("no rule does it in a wider type".into())
    }
}
