//! Putting vectors together.

use super::extraction::{REACH, fits, is_regular, offsets_of};
use super::*;
use crate::vector::plan::{part_lanes, point_at};

pub(super) fn insert(ir: &mut Ir, _: &mut Env, op: Insert) -> Outcome {
    let (value, dest, position) = (op.value(ir), op.dest(ir), op.position(ir));
    require(fits(ir, op), "its value does not fit")?;
    let count = lane_count(ir.cx(), ir.ty(dest));
    if ir.ty(value) == ir.ty(dest)
        || (count.is_some() && count == lane_count(ir.cx(), ir.ty(value)))
    {
        return replace_by_spread(ir, op, value);
    }
    let is_taken_from_there = |it: Extract| it.source(ir) == dest && it.position(ir) == position;
    if ir.produced_by::<Extract>(value).is_some_and(is_taken_from_there) {
        return replace_by(ir, op, dest);
    }
    let covered =
        ir.produced_by::<Insert>(dest).filter(|it| it.position(ir).starts_with(&position));
    ir.set_operand(op.op(), 1, covered.ok_or("it covers no earlier insertion")?.dest(ir));
    Ok(())
}

/// The last of a chain of insertions that set every lane needs nothing of the first destination.
pub(super) fn fill_by_chain(ir: &mut Ir, _: &mut Env, op: Insert) -> Outcome {
    let (result, sizes) = (op.result(ir), shape(ir, op.result(ir)));
    let goes_on =
        ir.has_one_use(result) && ir.uses(result).all(|it| ir.is::<Insert>(it.op) && it.index == 1);
    let count =
        lane_count(ir.cx(), ir.ty(result)).filter(|&it| !goes_on && it <= 16 * REACH as i64);
    let mut missing = count.ok_or("it does not end a short chain")? as usize;
    require(ir.produced_by::<Insert>(op.dest(ir)).is_some(), "it is alone")?;
    let (mut lanes, mut first) = (vec![None; missing], op);
    loop {
        let set = part_lanes(sizes, first.static_position(ir).iter().copied())
            .filter(|_| fits(ir, first));
        for (at, lane) in lanes[set.ok_or("a position is not known")?].iter_mut().enumerate() {
            missing -= usize::from(lane.is_none());
            lane.get_or_insert((first.value(ir), at));
        }
        if missing == 0 {
            break;
        }
        let earlier =
            ir.produced_by::<Insert>(first.dest(ir)).filter(|it| ir.has_one_use(it.result(ir)));
        first = earlier.ok_or("some lanes are not set")?;
    }
    // Whole rows are cheaper to move than their lanes.
    if lanes.iter().flatten().any(|&(part, _)| !is_vector(ir, part)) {
        let mut split = hashbrown::HashMap::new();
        let lane = |(part, at): (Value, usize)| {
            split.entry(part).or_insert_with(|| lanes_of(ir, part))[at]
        };
        let lanes: Values = lanes.into_iter().flatten().map(lane).collect();
        return update(ir, op, FromElements::describe(ir.cx(), &lanes));
    }
    let row = op.value(ir);
    if lanes.iter().flatten().all(|&(part, _)| part == row) {
        return replace_by_spread(ir, op, row);
    }
    let start = first.dest(ir);
    require(
        ir.producer(start).is_some() && ir.constant(start).is_none(),
        "its start costs nothing",
    )?;
    let nothing =
        ir.build_at(Cursor::Before(first.op()), |ir| crate::ub::Poison::build(ir, ir.ty(start)));
    ir.set_operand(first.op(), 1, nothing);
    Ok(())
}

pub(super) fn insert_slice(ir: &mut Ir, _: &mut Env, op: InsertStridedSlice) -> Outcome {
    let (value, dest) = (op.value(ir), op.dest(ir));
    if ir.ty(value) == ir.ty(dest) {
        return replace_by(ir, op, value);
    }
    let is_taken_from_there =
        |it: ExtractStridedSlice| it.source(ir) == dest && offsets_of(ir, it) == op.offsets(ir);
    require(ir.produced_by(value).is_some_and(is_taken_from_there), "it changes its destination")?;
    replace_by(ir, op, dest)
}

/// The vector that a scalar was taken from, and its row-major position there.
fn lane_origin(ir: &Ir, lane: Value) -> Option<(Value, usize)> {
    let Origin::Result(op, number) = ir.origin(lane) else { return None };
    if let Some(all) = ir.cast::<ToElements>(op) {
        return Some((all.source(ir), number as usize));
    }
    let one = ir.cast::<Extract>(op).filter(|&it| is_regular(ir, it))?;
    lane_count(ir.cx(), ir.ty(one.source(ir)))?;
    let lanes = part_lanes(shape(ir, one.source(ir)), one.static_position(ir).iter().copied())?;
    Some((one.source(ir), lanes.start))
}

pub(super) fn from_elements(ir: &mut Ir, _: &mut Env, op: FromElements) -> Outcome {
    let lanes = op.elements(ir);
    let (first, count) = (lanes[0], lanes.len());
    if lanes.iter().all(|&lane| lane == first) {
        return replace_by_spread(ir, op, first);
    }
    let (whole, start) = lane_origin(ir, first).ok_or("its first lane is from no vector")?;
    let is_run = (start..).zip(lanes).all(|(at, &lane)| lane_origin(ir, lane) == Some((whole, at)));
    require(
        is_run && start % count == 0 && lane_count(ir.cx(), ir.ty(whole)).is_some(),
        "its lanes are no run",
    )?;
    let sizes = shape(ir, whole);
    let depth =
        (0..sizes.len()).find(|&depth| sizes[depth..].iter().product::<i64>() == count as i64);
    let position =
        point_at(&sizes[..depth.ok_or("its lanes are no inner vector")?], (start / count) as i64);
    let part = part_at(ir, whole, &fixed_position(&position));
    replace_by_reshaped(ir, op, part)
}
