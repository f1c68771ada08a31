//! Moving ops out of the loops in which their operands do not change.

use ropt_dialects::mem;
use ropt_ir::prelude::*;

use super::shape::Shape;

pub(super) fn hoist_invariants(ir: &mut Ir, shape: &Shape) {
    let mut writes = vec![false; shape.numbers().len()];
    for number in shape.numbers().filter(|&it| shape.loops.innermost(it).is_some()) {
        if ir.ops(shape.block(number)).any(|op| ir.may_write(op)) {
            let mut around = shape.around(number);
            while around.next().is_some_and(|it| !std::mem::replace(&mut writes[it as usize], true))
            {
            }
        }
    }
    for number in shape.numbers() {
        let Some(header) = shape.loops.innermost(number) else { continue };
        // Such an op runs whenever the loop is entered, and sees the same memory each time.
        let is_certain = number == header && !writes[header as usize];
        let mut next = ir.first_op(shape.block(number));
        while let Some(op) = next {
            next = ir.next_op(op);
            if ir.is_speculatable(op) {
                hoist(ir, shape, op, number, usize::MAX);
            } else if is_certain
                && next.is_some()
                && (ir.is::<mem::Load>(op) || ir.has(op, Traits::NO_EFFECTS))
            {
                hoist(ir, shape, op, number, 1);
            }
        }
    }
}

/// Moves an op of block `number` out of at most that many loops.
fn hoist(ir: &mut Ir, shape: &Shape, op: Op, number: u32, loops: usize) {
    // Each operand's block dominates the op, so those before a loop's header are outside that loop.
    let latest = ir.operands(op).iter().map(|&operand| shape.home(ir, operand)).max().unwrap_or(0);
    let left = shape.around(number).take(loops).take_while(|&header| latest < header);
    if let Some(entrance) = left.filter_map(|header| shape.entrance(ir, header)).last() {
        ir.move_op(op, Cursor::Before(entrance.op()));
    }
}
