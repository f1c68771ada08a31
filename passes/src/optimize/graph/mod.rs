//! The optimizations that need branches, pointers and legal types. They end the `legalize` stage, and make
//! only ops that every target has for its word.

mod conditions;
mod hoist;
mod induction;
mod rotate;
mod select;
mod shape;

use ropt_dialects::func;
use ropt_ir::prelude::*;

use self::shape::Shape;
use crate::codegen::Machine;
use crate::transforms::{erase_dead, forward_memory, merge_equal_ops, simplify_blocks};

pub(crate) fn tidy(ir: &mut Ir, machine: &Machine, function: func::Func) -> Result {
    let (op, body) = (function.op(), function.body(ir));
    if ir.entry_block(body).is_none() {
        return Ok(());
    }
    merge_equal_ops(ir, op)?;
    forward_memory(ir, op)?;
    if ir.single_block(body).is_some() {
        return Ok(());
    }
    select::convert_branches(ir, body)?;
    simplify_blocks(ir, op, true)?;
    let mut shape = Shape::new(ir, body);
    if conditions::decide_branches(ir, &shape) {
        simplify_blocks(ir, op, true)?;
        shape = Shape::new(ir, body);
    }
    if shape.headers().next().is_none() {
        return Ok(());
    }
    if rotate::rotate_loops(ir, body, &mut shape)? {
        simplify_blocks(ir, op, true)?;
        shape = Shape::new(ir, body);
    }
    if shape.add_preheaders(ir) {
        shape = Shape::new(ir, body);
    }
    hoist::hoist_invariants(ir, &shape);
    induction::reduce_strength(ir, machine, &shape)?;
    merge_equal_ops(ir, op)
}
