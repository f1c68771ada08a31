//! The canonical forms of `scf`.

use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

use super::*;

rules! {
    /// Control flow whose path is known.
    pub static RULES;

    If => fn known_condition;
    IndexSwitch => fn known_case;
    ExecuteRegion => fn lone_block;
    For => fn no_trips;
}

fn known_condition(ir: &mut Ir, _: &mut Env, op: If) -> Outcome {
    let condition = ir.constant_int(op.condition(ir)).ok_or("the condition is not constant")?;
    inline_region(ir, op.op(), usize::from(condition == 0))
}

fn known_case(ir: &mut Ir, _: &mut Env, op: IndexSwitch) -> Outcome {
    let flag = ir.constant_int(op.arg(ir)).ok_or("the argument is not constant")?;
    inline_region(
        ir,
        op.op(),
        op.cases(ir).iter().position(|&case| case == flag).map_or(0, |at| at + 1),
    )
}

fn lone_block(ir: &mut Ir, _: &mut Env, op: ExecuteRegion) -> Outcome {
    let end = ir.single_block(op.body(ir)).and_then(|block| ir.terminator(block));
    if op.no_inline(ir) || !end.is_some_and(|end| ir.is::<Yield>(end)) {
        return Err("it is not one block that yields, or it must stay".into());
    }
    inline_region(ir, op.op(), 0)
}

/// Replaces an op by the block of one of its regions, which may be empty.
fn inline_region(ir: &mut Ir, op: Op, region: usize) -> Outcome {
    let Some(block) = ir.entry_block(ir.regions(op)[region]) else { return Ok(ir.erase(op)?) };
    let end = ir.terminator(block).ok_or("the block has no terminator")?;
    let yielded = Values::from_slice(ir.operands(end));
    ir.erase(end)?;
    ir.inline_block(block, Cursor::Before(op), &[])?;
    ir.replace(op, &yielded);
    Ok(())
}

fn no_trips(ir: &mut Ir, _: &mut Env, op: For) -> Outcome {
    let (lower, upper) = (op.lower_bound(ir), op.upper_bound(ir));
    let width = ir.ty(lower).bit_width().unwrap_or(64);
    let is_empty = match (ir.constant_int(lower), ir.constant_int(upper)) {
        (Some(lower), Some(upper)) if op.unsigned_cmp(ir) => {
            zero_extend(lower, width) >= zero_extend(upper, width)
        }
        (Some(lower), Some(upper)) => lower >= upper,
        _ => lower == upper,
    };
    if !is_empty {
        return Err("the loop may run".into());
    }
    ir.replace(op.op(), &Values::from_slice(op.inits(ir)));
    Ok(())
}
