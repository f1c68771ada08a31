//! The ops that run one of their regions once.

use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::arith::Select;
use crate::cf::Br;
use crate::rewriting::*;
use crate::scf::{ExecuteRegion, If, IndexSwitch, Yield};

pub(super) fn known_condition(ir: &mut Ir, _: &mut Env, op: If) -> Outcome {
    let condition = ir.constant_int(op.condition(ir)).ok_or("the condition is not constant")?;
    inline_region(ir, op.op(), usize::from(condition == 0), &[])
}

pub(super) fn known_case(ir: &mut Ir, _: &mut Env, op: IndexSwitch) -> Outcome {
    let (flag, cases) = (ir.constant_int(op.arg(ir)), op.cases(ir));
    require(flag.is_some() || cases.is_empty(), "the argument is not constant")?;
    let position = cases.iter().position(|&case| Some(case) == flag);
    inline_region(ir, op.op(), position.map_or(0, |at| at + 1), &[])
}

/// `None` if two conditions are neither the same nor opposite.
fn are_opposite(ir: &Ir, a: Value, b: Value) -> Option<bool> {
    let is_opposite = negated(ir, a) == Some(b) || negated(ir, b) == Some(a);
    (is_opposite || a == b).then_some(is_opposite)
}

fn branch(ir: &Ir, op: impl Into<Op>, side: usize) -> Option<Block> {
    ir.entry_block(ir.regions(op.into())[side])
}

pub(super) fn negated_condition(ir: &mut Ir, _: &mut Env, op: If) -> Outcome {
    let condition = negated(ir, op.condition(ir)).ok_or("the condition is no negation")?;
    let (yes, no) = branch(ir, op, 0).zip(branch(ir, op, 1)).ok_or("it has no `else`")?;
    ir.move_block(no, op.then_region(ir), None);
    ir.move_block(yes, op.else_region(ir), None);
    ir.set_operand(op.op(), 0, condition);
    Ok(())
}

/// The terminators that give an op its results.
fn yields(ir: &Ir, op: Op) -> SmallVec<[Op; 2]> {
    let blocks = ir.blocks_in(op);
    blocks.map(|block| end_of(ir, block)).filter(|&end| ir.has(end, Traits::RETURN_LIKE)).collect()
}

/// Whether all that leaves an op's regions is a yield, and not an op of an unknown dialect.
fn has_known_exits(ir: &Ir, op: Op) -> bool {
    let mut blocks = ir.blocks_in(op);
    blocks.all(|block| ir.terminator(block).is_some())
}

pub(crate) fn unused_results(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let doomed: Doomed = ir.results(op).iter().map(|&result| !ir.is_used(result)).collect();
    require(doomed.contains(&true) && has_known_exits(ir, op), "every result is used")?;
    yields(ir, op).into_iter().for_each(|end| drop_operands(ir, end, 0, &doomed));
    drop_results(ir, op, &doomed)
}

/// Whether a value that a region of `op` yields comes from outside it.
fn is_outer(ir: &Ir, op: Op, value: Value) -> bool {
    ir.defining_block(value).and_then(|block| ir.block_owner(block)) != Some(op)
}

/// Of results for which every region yields the same, the first is used.
pub(super) fn twin_results(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    require(ir.results(op).len() > 1 && has_known_exits(ir, op), "it has no two results")?;
    let (ends, mut first_with, mut doomed) =
        (yields(ir, op), hashbrown::HashMap::new(), Doomed::new());
    for index in 0..ir.results(op).len() {
        let (result, yielded) =
            (ir.results(op)[index], ends.iter().map(|&end| ir.operand(end, index)));
        let first =
            *first_with.entry((ir.ty(result), yielded.collect::<Values>())).or_insert(result);
        ir.replace_all_uses(result, first);
        doomed.push(first != result);
    }
    require(doomed.contains(&true), "its results differ")?;
    ends.into_iter().for_each(|end| drop_operands(ir, end, 0, &doomed));
    drop_results(ir, op, &doomed)
}

pub(crate) fn same_outer_value(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    require(!ir.results(op).is_empty() && has_known_exits(ir, op), "it has no results")?;
    let (ends, mut changed) = (yields(ir, op), false);
    let &first = ends.first().ok_or("it never yields")?;
    for index in 0..ir.results(op).len() {
        let (value, result) = (ir.operand(first, index), ir.results(op)[index]);
        let is_same = ends.iter().all(|&end| ir.operand(end, index) == value);
        if is_same && is_outer(ir, op, value) && ir.is_used(result) {
            ir.replace_all_uses(result, value);
            changed = true;
        }
    }
    require(changed, "its regions decide each result")
}

pub(super) fn select_outer_values(ir: &mut Ir, _: &mut Env, op: If) -> Outcome {
    require(!op.results(ir).is_empty(), "it has no results")?;
    let ([yes, no], mut changed) = ([0, 1].map(|it| end_of(ir, ir.only_block(op.op(), it))), false);
    for index in 0..op.results(ir).len() {
        let (a, b, result) = (ir.operand(yes, index), ir.operand(no, index), op.results(ir)[index]);
        if is_outer(ir, op.op(), a) && is_outer(ir, op.op(), b) && ir.is_used(result) {
            let chosen = if a == b { a } else { Select::build(ir, op.condition(ir), a, b) };
            ir.replace_all_uses(result, chosen);
            changed = true;
        }
    }
    require(changed, "its regions compute each result")
}

pub(crate) fn hollow_else(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let is_needless =
        ir.results(op).is_empty() && branch(ir, op, 1).is_some_and(|it| is_hollow(ir, it));
    require(is_needless, "it needs its `else`, or has none")?;
    ir.clear_region(ir.regions(op)[1]);
    Ok(())
}

pub(super) fn condition_in_branches(ir: &mut Ir, _: &mut Env, op: If) -> Outcome {
    let (condition, mut changed) = (op.condition(ir), false);
    require(!ir.has_one_use(condition), "nothing else uses the condition")?;
    // Otherwise a long row of conditionals would be searched once for each that joins it.
    let next = ir.next_op(op.op()).and_then(|it| ir.cast::<If>(it));
    let will_grow = next.is_some_and(|it| are_opposite(ir, condition, it.condition(ir)).is_some());
    require(!will_grow, "the next conditional will join it first")?;
    for side in 0..2 {
        changed |=
            branch(ir, op, side).is_some_and(|it| assume_within(ir, it, condition, side == 0));
    }
    require(changed, "its regions do not use the condition")
}

/// Two conditionals in a row that test the same, or the opposite, are one.
pub(super) fn join_with_previous(ir: &mut Ir, _: &mut Env, second: If) -> Outcome {
    let first = ir.previous_op(second.op()).and_then(|it| ir.cast::<If>(it));
    let first = first.ok_or("no conditional comes just before it")?;
    let condition = first.condition(ir);
    let is_opposite = are_opposite(ir, condition, second.condition(ir));
    let is_opposite = is_opposite.ok_or("the one before it tests something else")?;
    let old_results = [first.results(ir), second.results(ir)].concat();
    let joined = If::create(ir, &ir.types(&old_results), condition);
    for side in 0..2 {
        let (region, later) =
            (ir.regions(joined.op())[side], branch(ir, second, side ^ usize::from(is_opposite)));
        ir.move_blocks(ir.regions(first.op())[side], region, None);
        let Some(later) = later else { continue };
        let Some(block) = ir.entry_block(region) else {
            ir.move_block(later, region, None);
            continue;
        };
        let end = end_of(ir, block);
        for user in ops_within(ir, later).collect::<Vec<_>>() {
            for index in 0..ir.operands(user).len() {
                match ir.origin(ir.operand(user, index)) {
                    Origin::Result(op, number) if op == first.op() => {
                        ir.set_operand(user, index, ir.operand(end, number as usize));
                    }
                    _ => {}
                }
            }
        }
        let more = splice(ir, later, Cursor::Before(end), &[])?;
        ir.set_operands(end, &[ir.operands(end), &more].concat());
    }
    for (index, old) in old_results.into_iter().enumerate() {
        ir.replace_all_uses(old, joined.results(ir)[index]);
    }
    ir.erase(second.op())?;
    Ok(ir.erase(first.op())?)
}

/// A conditional that holds only another tests both conditions at once.
pub(super) fn join_with_nested(ir: &mut Ir, _: &mut Env, outer: If) -> Outcome {
    let body = ir.only_block(outer.op(), 0);
    let end = end_of(ir, body);
    let inner = ir.first_op(body).filter(|&it| ir.next_op(it) == Some(end));
    let inner = inner.and_then(|it| ir.cast::<If>(it)).ok_or("it holds more than a conditional")?;
    let elses = [outer, inner].map(|it| branch(ir, it, 1));
    require(elses.iter().flatten().all(|&it| is_hollow(ir, it)), "an `else` does something")?;
    let otherwise =
        |side: usize, index: usize| elses[side].map(|it| ir.operand(end_of(ir, it), index));
    let source = |(index, &value): (usize, &Value)| match ir.origin(value) {
        Origin::Result(op, number) if op == inner.op() => {
            Some(number as usize).filter(|&number| otherwise(0, index) == otherwise(1, number))
        }
        _ => None,
    };
    let sources: Option<Vec<usize>> = ir.operands(end).iter().enumerate().map(source).collect();
    let sources = sources.ok_or("the two give different results when they fail")?;
    // Unlike `arith.andi`, this is not poison if the inner condition is and the outer one fails.
    let (first, second) = (outer.condition(ir), inner.condition(ir));
    let both = Select::build(ir, first, second, first);
    let yielded = splice(ir, ir.only_block(inner.op(), 0), Cursor::Before(end), &[])?;
    ir.set_operands(end, &sources.into_iter().map(|at| yielded[at]).collect::<Values>());
    ir.erase(inner.op())?;
    ir.set_operand(outer.op(), 0, both);
    Ok(())
}

/// The blocks of a `scf.execute_region` join the region around it, if that may have them.
pub(super) fn dissolve(ir: &mut Ir, _: &mut Env, op: ExecuteRegion) -> Outcome {
    require(!op.no_inline(ir) && has_known_exits(ir, op.op()), "it must stay")?;
    let entry = ir.only_block(op.op(), 0);
    if ir.next_block(entry).is_none() && ir.is::<Yield>(end_of(ir, entry)) {
        return inline_region(ir, op.op(), 0, &[]);
    }
    let takes_blocks =
        |&it: &Op| ir.is::<ExecuteRegion>(it) || ir.def(it).interface::<FunctionLike>().is_some();
    let parent = ir.parent(op.op()).filter(takes_blocks).ok_or("the op around it has one block")?;
    let head = ir.block_of(op.op()).ok_or("it is in no block")?;
    let tail = ir.split_block(op.op());
    for end in yields(ir, op.op()) {
        ir.rewrite(end, &Br::describe(ir.cx(), tail, ir.operands(end)));
    }
    ir.build_at(Cursor::End(head), |ir| Br::create(ir, entry, &[]));
    ir.move_blocks(op.body(ir), ir.regions(parent)[0], Some(tail));
    let (types, loc) = (ir.types(op.results(ir)), ir.loc(op.op()));
    let args: Values = types.into_iter().map(|ty| ir.add_arg(tail, ty, loc)).collect();
    ir.replace(op.op(), &args);
    Ok(())
}
