//! Loop rotation: a loop that tests at its top gets a copy of the test before it, and tests at its bottom.

use ropt_dialects::{cf, machine};
use ropt_ir::prelude::*;
use ropt_ir::{Mapping, Use};

use super::shape::{Shape, split_edge};

/// The most ops of a test that is copied, constants aside.
const LIMIT: usize = 16;

/// Tells whether anything changed, which makes the shape stale.
pub(super) fn rotate_loops(ir: &mut Ir, body: Region, shape: &mut Shape) -> Result<bool> {
    let due: Vec<Block> = shape
        .headers()
        .filter(|&it| tests_at_top(ir, shape, it))
        .map(|it| shape.block(it))
        .collect();
    let mut has_split = false;
    for &header in &due {
        for index in 0..2 {
            let next = ir.block_successors(header)[index];
            if ir.predecessor_count(next) > 1 {
                split_edge(ir, header, next);
                has_split = true;
            }
        }
    }
    if has_split {
        *shape = Shape::new(ir, body);
    }
    if !due.is_empty() && shape.add_preheaders(ir) {
        *shape = Shape::new(ir, body);
    }
    due.iter().try_for_each(|&header| rotate(ir, shape, header))?;
    Ok(!due.is_empty())
}

fn tests_at_top(ir: &Ir, shape: &Shape, header: u32) -> bool {
    let leaves = |number| {
        let mut next =
            ir.block_successors(shape.block(number)).iter().filter_map(|&it| shape.cfg.number(it));
        next.any(|it| !shape.contains(header, it))
    };
    let block = shape.block(header);
    let mut ops = ir.ops(block).filter(|&op| !ir.has(op, Traits::CONSTANT));
    // The range check of a jump table belongs with its jump: `frame` copies the two together.
    let dispatches = |&to: &Block| ir.last_op(to).is_some_and(|it| ir.is::<machine::Dispatch>(it));
    ir.last_op(block).is_some_and(|end| ir.is::<cf::CondBr>(end))
        && !ir.block_successors(block).iter().any(dispatches)
        && leaves(header)
        && !shape.entries_and_latches(header).1.iter().any(|&latch| leaves(latch))
        && ops.nth(LIMIT).is_none()
}

/// Each successor has no other predecessor. It gets an argument for each value of the header that is used
/// in the blocks that it dominates. A use anywhere else stops the rotation.
fn rotate(ir: &mut Ir, shape: &Shape, header: Block) -> Result {
    let Some(number) = shape.cfg.number(header) else { return Ok(()) };
    let (Some(entrance), Some(test)) = (shape.entrance(ir, number), ir.last_op(header)) else {
        return Ok(());
    };
    let sides = [0, 1].map(|index| ir.block_successors(header)[index]);
    let side_of = |ir: &Ir, it: Use| {
        let user = shape.cfg.number(ir.block_of(it.op)?)?;
        sides.iter().position(|&side| {
            shape.cfg.number(side).is_some_and(|it| shape.dominators.dominates(it, user))
        })
    };
    let values: Vec<Value> = ir
        .args(header)
        .iter()
        .chain(ir.ops(header).flat_map(|op| ir.results(op)))
        .copied()
        .collect();
    let mut uses = values.iter().flat_map(|&value| ir.uses(value));
    if uses.any(|it| ir.block_of(it.op) != Some(header) && side_of(ir, it).is_none()) {
        return Ok(());
    }
    drop(uses);
    let mut added = [Values::new(), Values::new()];
    for value in values {
        let constant = ir.producer(value).filter(|&op| ir.has(op, Traits::CONSTANT));
        constant.into_iter().for_each(|op| ir.move_op(op, Cursor::Before(entrance.op())));
        for side in (0..2).filter(|_| constant.is_none()) {
            if ir.uses(value).any(|it| side_of(ir, it) == Some(side)) {
                let arg = ir.add_arg(sides[side], ir.ty(value), ir.value_loc(value));
                ir.replace_uses_if(value, arg, |ir, it| side_of(ir, it) == Some(side));
                added[side].push(value);
            }
        }
    }
    ir.update_edges(test, |_, side, _, passed| passed.extend_from_slice(&added[side]));
    let mut mapping = Mapping::default();
    mapping
        .values
        .extend(ir.args(header).iter().copied().zip(entrance.dest_operands(ir).iter().copied()));
    ir.build_before(entrance.op());
    for op in ir.ops(header).collect::<Vec<_>>() {
        ir.clone_op(op, &mut mapping);
    }
    if let (Some(&latch), Some(region)) =
        (shape.cfg.predecessors(number).last(), ir.region_of(header))
    {
        ir.move_block(header, region, ir.next_block(shape.block(latch)).filter(|&it| it != header));
    }
    ir.erase(entrance.op())
}
