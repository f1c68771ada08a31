//! How the interpreter runs each op.

pub(super) mod access;
pub(super) mod accumulate;
pub(super) mod moves;
pub(super) mod print;

use ropt_ir::interpret::{Code, Datum, Fault, Meaning, Run};
use ropt_ir::prelude::*;

use super::types::is_vector;
use super::{Mask, Maskable, plan};

/// Refuses an op that has scalable or huge vectors.
fn check_sizes(ir: &Ir, op: Op) -> Run {
    let mut values = ir.operands(op).iter().chain(ir.results(op));
    match values.find_map(|&value| plan::refusal(ir.cx(), ir.ty(value))) {
        Some(reason) => Err(Fault::unsupported(format!("cannot run: {reason}"))),
        None => Ok(()),
    }
}

/// The fault for an op that has no plan.
fn meaningless(error: Diagnostic) -> Fault {
    let text = &error.message().text;
    Fault::unsupported(text.split_once("` ").map_or(&**text, |(_, reason)| reason).to_owned())
}

/// A vector of these lanes, or for a scalar type the one lane.
fn pack(is_vector: bool, lanes: impl IntoIterator<Item = Datum>) -> Datum {
    if is_vector { Datum::vector(lanes) } else { lanes.into_iter().next().unwrap_or(Datum::POISON) }
}

/// The op in a `vector.mask` reads the mask itself.
pub(super) const MASK: Meaning = Meaning(|code: &mut Code, ir, op| {
    let op = Mask::assume(op);
    code.region(op.body(ir), op.results(ir));
    Ok(())
});

/// The `vector.mask` around an op.
fn masking(ir: &Ir, op: Op) -> Option<Mask> {
    ir.def(op).interface::<Maskable>().and(ir.cast(ir.parent(op)?))
}
