//! Reductions, products and scans, a row at a time and in the order that their plans give.

use hashbrown::HashMap;
use ropt_dialects::arith;
use ropt_dialects::vector::plan::{Accumulation, loop_steps, row_major_strides, walk};
use ropt_dialects::vector::{self, CombiningKind};
use ropt_ir::prelude::*;

use super::moves::arrange;
use super::rows::{self, IS_CORE};

/// Each step on a row becomes ops of its own.
const MAX_STEPS: i64 = 1 << 20;

/// Fewer sums than this gain nothing from lying side by side.
const MIN_ROW: i64 = 4;
/// A row of this many products outweighs the reduction across its lanes.
const LONG_ROW: i64 = 16;

/// The loops of an [`Accumulation`], of which one runs along rows.
struct Nest {
    extents: Shape,
    along: usize,
    width: i64,
}

impl Nest {
    /// For each step of the other loops, the number of the part of a box that it touches. The
    /// dimensions of the box follow `loops`, which leave out the one along rows.
    fn parts(&self, loops: &[usize]) -> impl Iterator<Item = usize> + use<> {
        let sizes: Shape = loops.iter().map(|&at| self.extents[at]).collect();
        let mut extents = self.extents.clone();
        extents[self.along] = 1;
        walk(&extents, &loop_steps(extents.len(), loops, &sizes), 0).map(|part| part as usize)
    }

    fn others(&self, loops: &[usize]) -> Vec<usize> {
        loops.iter().copied().filter(|&at| at != self.along).collect()
    }
}

/// Gives a row of a factor or a mask for each step of a [`Nest`].
struct Feed<Parts> {
    rows: Values,
    parts: Parts,
    /// For a value that does not vary along rows, the rows that repeat its lanes. Each is made when
    /// it is first needed, so that few are live at once.
    repeated: Option<HashMap<usize, Value>>,
}

fn feed(
    ir: &mut Ir,
    nest: &Nest,
    from: Values,
    loops: &[usize],
) -> Feed<impl Iterator<Item = usize> + use<>> {
    let mut order = nest.others(loops);
    let parts = nest.parts(&order);
    if order.len() == loops.len() {
        return Feed { rows: from, parts, repeated: Some(HashMap::new()) };
    }
    order.push(nest.along);
    let sizes = |loops: &[usize]| loops.iter().map(|&at| nest.extents[at]).collect::<Shape>();
    let steps = loop_steps(nest.extents.len(), loops, &sizes(loops));
    let lanes = walk(&sizes(&order), &order.iter().map(|&at| steps[at]).collect::<Shape>(), 0);
    Feed { rows: arrange(ir, &from, lanes.collect(), nest.width), parts, repeated: None }
}

impl<Parts: Iterator<Item = usize>> Feed<Parts> {
    fn next(&mut self, ir: &mut Ir, width: i64) -> Value {
        let part = self.parts.next().expect("all feeds have the same steps");
        let Some(repeated) = &mut self.repeated else { return self.rows[part] };
        *repeated.entry(part).or_insert_with(|| {
            let columns = rows::width(ir, self.rows[0]) as usize;
            let scalar = rows::lane(ir, self.rows[part / columns], (part % columns) as i64);
            rows::repeat(ir, scalar, width)
        })
    }
}

fn extend(ir: &mut Ir, row: Value, lane: Type) -> Value {
    let ty = rows::with_lanes(ir, row, lane);
    match ty == ir.ty(row) {
        true => row,
        false if lane.is_float() => arith::ExtF::build(ir, ty, row),
        false => arith::ExtSI::build(ir, ty, row),
    }
}

/// Combines `acc`, and then each lane of a row that `mask` sets.
fn reduce(
    ir: &mut Ir,
    kind: CombiningKind,
    mut row: Value,
    mut acc: Option<Value>,
    mask: Option<Value>,
) -> Value {
    let (cx, lane) = (ir.cx(), rows::lane_type(ir, row));
    if let Some(mask) = mask {
        let neutral = arith::splat(ir, ir.ty(row), kind.neutral(cx, lane));
        row = arith::Select::build(ir, mask, row, neutral);
        if kind.start(cx, lane) != kind.neutral(cx, lane) {
            acc = acc.or_else(|| Some(arith::Constant::build(ir, kind.start(cx, lane))));
        }
    }
    vector::Reduction::build(ir, kind, row, acc)
}

/// The loop that rows run along. That of the factors' rows needs no transposition, and that of the
/// result's no reduction across lanes, which is slow if its terms are combined in order.
fn direction(plan: &Accumulation, is_ordered: bool) -> usize {
    let mut own = plan.factors.iter().map(|(_, loops)| loops.last().copied());
    let shared = own.next().flatten().filter(|&first| own.all(|it| it == Some(first)));
    let Some(&of_result) = plan.result_loops.last() else { return plan.extents.len() - 1 };
    match shared {
        Some(shared) if plan.result_loops.contains(&shared) => of_result,
        Some(shared) if plan.extents[of_result] < MIN_ROW && plan.factors.len() == 1 => shared,
        Some(shared)
            if !is_ordered && (plan.factors.len() == 1 || plan.extents[shared] >= LONG_ROW) =>
        {
            shared
        }
        _ => of_result,
    }
}

/// The rows of the result of an op that an [`Accumulation`] describes.
pub(super) fn build(ir: &mut Ir, env: &mut Env, op: Op, mask: Option<Value>) -> Outcome<Values> {
    let (mut plan, result) = (Accumulation::of(ir, op)?, ir.result(op));
    let lane = rows::lane_type(ir, result);
    if plan.extents.is_empty() {
        plan.extents.push(1);
    }
    let last = plan.extents.len() - 1;
    let is_ordered =
        lane.is_float() && matches!(plan.kind, CombiningKind::Add | CombiningKind::Mul);
    let along = direction(&plan, is_ordered);
    let nest = Nest { along, width: plan.extents[along], extents: plan.extents.clone() };
    let steps = plan.extents.iter().try_fold(1_i64, |steps, &it| steps.checked_mul(it));
    let is_small = steps.is_some_and(|steps| steps / nest.width <= MAX_STEPS);
    ensure!(ir, op, is_small, "takes more steps on rows than the limit of {MAX_STEPS}");

    let mut factors = Vec::new();
    for (value, loops) in &plan.factors {
        let from = env.converted(ir, *value).into_iter().map(|row| extend(ir, row, lane)).collect();
        factors.push(feed(ir, &nest, from, loops));
    }
    let mut masks = mask.map(|mask| {
        let from = env.converted(ir, mask);
        feed(ir, &nest, from, &(0..=last).collect::<Vec<_>>())
    });
    let is_across = !plan.result_loops.contains(&along);
    let outer = nest.others(&plan.result_loops);
    let mut sums = vec![None; outer.iter().map(|&at| plan.extents[at] as usize).product()];
    if let Some(acc) = plan.acc {
        let (from, columns) = (env.converted(ir, acc), rows::width(ir, acc) as usize);
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum = Some(if is_across {
                rows::lane(ir, from[at / columns], (at % columns) as i64)
            } else {
                from[at]
            });
        }
    }

    // Where the order is free, the rows of one sum are combined first, and reduced once.
    let mut pending = vec![None; sums.len()];
    for part in nest.parts(&outer) {
        let (sum, mask) = (sums[part], masks.as_mut().map(|it| it.next(ir, nest.width)));
        let inputs: Values = factors.iter_mut().map(|it| it.next(ir, nest.width)).collect();
        let term = |ir: &mut Ir| {
            inputs[1..].iter().fold(inputs[0], |lhs, &rhs| CombiningKind::Mul.combine(ir, lhs, rhs))
        };
        let new = match sum {
            Some(sum) if plan.is_fused => vector::Fma::build(ir, inputs[0], inputs[1], sum),
            _ => match (term(ir), sum) {
                (term, _) if is_across && !is_ordered && mask.is_none() => {
                    let row = pending[part].map_or(term, |row| plan.kind.combine(ir, row, term));
                    pending[part] = Some(row);
                    continue;
                }
                (term, _) if is_across => reduce(ir, plan.kind, term, sum, mask),
                (term, Some(sum)) => plan.kind.combine(ir, sum, term),
                (term, None) => term,
            },
        };
        let kept = mask.zip(sum).filter(|_| !is_across);
        sums[part] = Some(kept.map_or(new, |(mask, old)| arith::Select::build(ir, mask, new, old)));
    }

    let finish = |(sum, row): (Option<Value>, Option<Value>)| {
        row.map(|row| reduce(ir, plan.kind, row, sum, None)).or(sum)
    };
    let mut parts: Values = sums.into_iter().zip(pending).filter_map(finish).collect();
    if is_across && !rows::is_scalar(ir, result) {
        parts = parts
            .chunks(rows::width(ir, result) as usize)
            .map(|it| rows::from_lanes(ir, it))
            .collect();
    }
    Ok(parts)
}

pub(super) fn lower(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let parts = build(ir, env, op, None)?;
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn reduction(ir: &mut Ir, env: &mut Env, op: vector::Reduction) -> Outcome {
    if rows::is_row(ir, op.source(ir)) { Err(IS_CORE.into()) } else { lower(ir, env, op.op()) }
}

/// Replaces each of a line of rows or lanes by its running combination, which `initial` starts if the
/// scan is exclusive.
fn scan_line(ir: &mut Ir, kind: CombiningKind, line: &mut Values, initial: Option<Value>) {
    if let Some(initial) = initial {
        line.pop();
        line.insert(0, initial);
    }
    for at in 1..line.len() {
        line[at] = kind.combine(ir, line[at - 1], line[at]);
    }
}

/// The scan of one row, and its last lane.
fn scan_row(
    ir: &mut Ir,
    kind: CombiningKind,
    mut row: Value,
    initial: Option<Value>,
) -> (Value, Value) {
    let width = rows::width(ir, row);
    if rows::lane_type(ir, row).is_float() {
        let mut line = (0..width).map(|at| rows::lane(ir, row, at)).collect();
        scan_line(ir, kind, &mut line, initial);
        return (rows::from_lanes(ir, &line), line[line.len() - 1]);
    }
    if let Some(initial) = initial {
        let fill = rows::repeat(ir, initial, width);
        row = rows::shifted(ir, row, 1, fill);
    }
    let row = rows::running(ir, kind, row);
    (row, rows::lane(ir, row, width - 1))
}

pub(super) fn scan(ir: &mut Ir, env: &mut Env, op: vector::Scan) -> Outcome {
    op.check_fit(ir)?;
    let (kind, along, source) = (op.kind(ir), op.reduction_dim(ir) as usize, op.source(ir));
    let (mut parts, mut ends) = (env.converted(ir, source), Values::new());
    let initial = (!op.inclusive(ir)).then(|| env.converted(ir, op.initial_value(ir)));
    let mut outer = Shape::from_slice(rows::sizes(ir, source));
    outer.pop();
    if along == outer.len() {
        let columns = rows::width(ir, op.initial_value(ir)) as usize;
        for (at, row) in parts.iter_mut().enumerate() {
            let initial =
                initial.as_ref().map(|it| rows::lane(ir, it[at / columns], (at % columns) as i64));
            let (scanned, end) = scan_row(ir, kind, *row, initial);
            *row = scanned;
            ends.push(end);
        }
        ends = ends.chunks(columns).map(|lanes| rows::from_lanes(ir, lanes)).collect();
    } else {
        let mut strides = row_major_strides(&outer);
        let (length, stride) = (outer.remove(along), strides.remove(along));
        for (at, first) in walk(&outer, &strides, 0).enumerate() {
            let places = || walk(&[length], &[stride], first).map(|it| it as usize);
            let mut line = places().map(|it| parts[it]).collect();
            scan_line(ir, kind, &mut line, initial.as_ref().map(|it| it[at]));
            ends.extend(line.last().copied());
            places().zip(line).for_each(|(place, row)| parts[place] = row);
        }
    }
    parts.extend(ends);
    env.replace_converted(ir, op, &parts);
    Ok(())
}
