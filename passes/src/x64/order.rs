//! Moving an instruction a short way within its block, where that saves a copy or a compare.

use std::iter::successors;

use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

/// How many instructions one may pass.
const REACH: usize = 16;

pub(super) fn improve(ir: &mut Ir, body: Region) {
    let ops = ir.blocks(body).flat_map(|block| ir.ops(block));
    let movable = [Lea::DEF, CmpCarry::DEF, CmpCarryImm::DEF];
    for op in ops.filter(|&op| movable.contains(&ir.def(op))).collect::<Vec<_>>() {
        let after =
            if ir.is::<Lea>(op) { last_use_of_counter(ir, op) } else { sum_that_carries(ir, op) };
        if let Some(after) = after.filter(|&after| ir.next_op(after) != Some(op)) {
            ir.move_op(op, ir.after(after));
        }
    }
}

/// For `i + n`, where `i` is a block's argument: the last user of `i` before the first of the sum. Once it is
/// below that, the two can share a register.
fn last_use_of_counter(ir: &Ir, step: Op) -> Option<Op> {
    let &[counter] = ir.operands(step) else { return None };
    let (uses, sum) = (|op: Op, value| ir.operands(op).contains(&value), ir.result(step));
    let later = successors(ir.next_op(step), |&op| ir.next_op(op))
        .take(if ir.producer(counter).is_none() { REACH } else { 0 });
    later
        .take_while(|&op| !uses(op, sum) && ir.next_op(op).is_some())
        .filter(|&op| uses(op, counter))
        .last()
}

/// The `add` whose carry an `adc` asks for, if all else that it needs is there by then. Right after that,
/// it finds the flag set.
fn sum_that_carries(ir: &Ir, carry: Op) -> Option<Op> {
    let is_needed =
        |op: &Op| ir.results(*op).iter().any(|result| ir.operands(carry).contains(result));
    let latest =
        successors(ir.previous_op(carry), |&op| ir.previous_op(op)).take(REACH).find(is_needed)?;
    (ir.is::<Add>(latest) && ir.result(latest) == ir.operand(carry, 0)).then_some(latest)
}
