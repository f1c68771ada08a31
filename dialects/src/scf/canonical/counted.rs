//! Loops that count, and the values that they carry.

use ropt_ir::interpret::Int;
use ropt_ir::prelude::*;

use crate::arith::{AddI, Overflow};
use crate::index_list::MixedIndex;
use crate::rewriting::*;
use crate::scf::For;

/// How far a search for the users of a carried value, or for its twin, goes.
const REACH: usize = 32;

/// What is known of how often a loop runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trips {
    None,
    One,
    AtLeastOne,
    Unknown,
}

impl Trips {
    /// From the distance between the bounds, and the step. A step below 1 is undefined.
    pub(crate) fn of(span: Option<Int>, step: Option<Int>) -> Self {
        match (span, step) {
            (Some(span), _) if span <= 0 => Self::None,
            (Some(_), Some(step)) if step <= 0 => Self::None,
            (Some(span), Some(step)) if span <= step => Self::One,
            (Some(_), _) => Self::AtLeastOne,
            (None, _) => Self::Unknown,
        }
    }

    /// From a lower bound, an upper bound and a step.
    pub(super) fn between(ir: &Ir, env: &mut Env, range: [MixedIndex; 3], is_signed: bool) -> Self {
        let [lower, upper, step] = range;
        let ty = if let MixedIndex::Dynamic(value) = lower { ir.ty(value) } else { Type::INDEX };
        let at_width = |width: u32| {
            let read = |index| match index {
                MixedIndex::Static(number) => Some(Int::from(number).wrap_signed(width)),
                MixedIndex::Dynamic(value) => exact(ir, value, width, is_signed),
            };
            let added = || {
                let MixedIndex::Dynamic(upper) = upper else { return None };
                let sum = ir.produced_by::<AddI>(upper).filter(|it| lower == it.lhs(ir).into())?;
                let flag = if is_signed { Overflow::NSW } else { Overflow::NUW };
                read(sum.rhs(ir).into()).filter(|_| sum.overflow_flags(ir).contains(flag))
            };
            let difference = || Some(read(upper)? - read(lower)?);
            let span = if lower == upper { Some(0.into()) } else { difference().or_else(added) };
            Self::of(span, read(step))
        };
        let (least, greatest) = IndexWidth::range_of(env, ty);
        let trips = at_width(least);
        if least == greatest || trips == at_width(greatest) { trips } else { Self::Unknown }
    }
}

pub(super) fn simplify_for(ir: &mut Ir, env: &mut Env, op: For) -> Outcome {
    let range = [op.lower_bound(ir), op.upper_bound(ir), op.step(ir)].map(MixedIndex::from);
    let trips = Trips::between(ir, env, range, !op.unsigned_cmp(ir));
    simplify(ir, op.op(), For::INITS, range[0], trips)
}

/// For a loop whose body takes a counter, which starts at `first`, and then the carried values.
pub(crate) fn simplify(
    ir: &mut Ir,
    op: Op,
    inits: OperandSlot,
    first: MixedIndex,
    trips: Trips,
) -> Outcome {
    match trips {
        Trips::None => {
            ir.replace(op, &Values::from_slice(ir.operand_group(op, inits)));
            Ok(())
        }
        Trips::One if require_bounded_stack(ir, op).is_ok() => {
            let first = first.value(ir);
            inline_region(ir, op, 0, &[&[first], ir.operand_group(op, inits)].concat())
        }
        _ => drop_needless_carried(ir, op, inits, trips != Trips::Unknown),
    }
}

fn drop_needless_carried(ir: &mut Ir, op: Op, slot: OperandSlot, runs: bool) -> Outcome {
    require(!ir.results(op).is_empty(), "it carries nothing")?;
    let (body, inits) = (ir.only_block(op, 0), Values::from_slice(ir.operand_group(op, slot)));
    let (end, mut doomed, mut changed) = (end_of(ir, body), Doomed::new(), false);
    for (index, &init) in inits.iter().enumerate() {
        let (arg, result, next) =
            (ir.args(body)[index + 1], ir.results(op)[index], ir.operand(end, index));
        if runs && ir.defining_block(next) != Some(body) && ir.is_used(result) {
            ir.replace_all_uses(result, next);
            changed = true;
        }
        let is_twin = |&at: &usize| !doomed[at] && inits[at] == init && ir.operand(end, at) == next;
        let stand_ins = match (index.saturating_sub(REACH)..index).find(is_twin) {
            _ if next == arg || next == init => Some((init, init)),
            _ if !ir.is_used(result) && feeds_only(ir, arg, end, index) => Some((init, init)),
            twin => twin.map(|at| (ir.args(body)[at + 1], ir.results(op)[at])),
        };
        doomed.push(stand_ins.is_some());
        if let Some((inside, outside)) = stand_ins {
            ir.replace_all_uses(arg, inside);
            ir.replace_all_uses(result, outside);
        }
    }
    if !doomed.contains(&true) {
        return require(changed, "it needs all that it carries");
    }
    drop_operands(ir, end, 0, &doomed);
    ir.erase_args(body, |index| index > 0 && doomed[index - 1])?;
    ir.set_operand_group(op, slot, &spared(&inits, &doomed));
    drop_results(ir, op, &doomed)
}

/// Whether all that is computed from a value ends in one operand of `end`.
fn feeds_only(ir: &Ir, value: Value, end: Op, index: usize) -> bool {
    let mut pending = Values::from_slice(&[value]);
    let mut budget = REACH;
    while let Some(value) = pending.pop() {
        for used in ir.uses(value).filter(|it| it.op != end || it.index != index) {
            let is_computation =
                ir.has(used.op, Traits::NO_EFFECTS) && !ir.has(used.op, Traits::TERMINATOR);
            if budget == 0 || !is_computation {
                return false;
            }
            budget -= 1;
            pending.extend_from_slice(ir.results(used.op));
        }
    }
    true
}
