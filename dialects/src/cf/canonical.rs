//! The canonical forms of `cf`. What needs no knowledge of its ops, such as joining blocks, is left to
//! the pass.

use ropt_ir::prelude::*;

use super::*;
use crate::arith::Select;
use crate::rewriting::{assume_within, negated, require, update};

rules! {
    /// Branches and assertions whose outcome is known.
    pub static RULES;

    Assert(-1, _) => ();
    CondBr => fn known_condition;
    CondBr => fn one_destination;
    CondBr => fn negated_condition;
    CondBr => fn condition_in_successors;
    Switch => fn known_flag;
    Switch => fn cases_like_default;
    Switch => fn flag_in_successors;
}

fn take_edge(ir: &mut Ir, branch: Op, position: usize) -> Outcome {
    let (block, passed) = ir.edges(branch).nth(position).ok_or("it has no such successor")?;
    let jump = Br::describe(ir.cx(), block, passed);
    ir.rewrite(branch, &jump);
    Ok(())
}

fn known_condition(ir: &mut Ir, _: &mut Env, op: CondBr) -> Outcome {
    let is_dead_end = |block| ir.first_op(block).is_some_and(|it| ir.has(it, Traits::UNREACHABLE));
    let position = match ir.constant_int(op.condition(ir)) {
        Some(condition) => usize::from(condition == 0),
        None if is_dead_end(op.true_dest(ir)) => 1,
        None if is_dead_end(op.false_dest(ir)) => 0,
        None => return Err("either edge may be taken".into()),
    };
    take_edge(ir, op.op(), position)
}

/// Both edges lead to one block, so only what it is passed is chosen.
fn one_destination(ir: &mut Ir, _: &mut Env, op: CondBr) -> Outcome {
    let block = op.true_dest(ir);
    require(block == op.false_dest(ir), "it has two destinations")?;
    let [yes, no] = [op.true_operands(ir), op.false_operands(ir)].map(Values::from_slice);
    require(yes == no || ir.predecessor_count(block) == 2, "other edges lead there too")?;
    let choose = |(a, b)| if a == b { a } else { Select::build(ir, op.condition(ir), a, b) };
    let passed: Values = yes.into_iter().zip(no).map(choose).collect();
    ir.rewrite(op.op(), &Br::describe(ir.cx(), block, &passed));
    Ok(())
}

fn negated_condition(ir: &mut Ir, _: &mut Env, op: CondBr) -> Outcome {
    let condition = negated(ir, op.condition(ir)).ok_or("the condition is no negation")?;
    require(op.branch_weights(ir).is_none(), "it has weights")?;
    let (yes, no) = (op.true_operands(ir), op.false_operands(ir));
    let swapped =
        CondBr::describe(ir.cx(), condition, op.false_dest(ir), no, op.true_dest(ir), yes);
    update(ir, op, swapped)
}

/// A block that only one edge leads to knows the condition.
fn condition_in_successors(ir: &mut Ir, _: &mut Env, op: CondBr) -> Outcome {
    let (condition, mut changed) = (op.condition(ir), false);
    require(!ir.has_one_use(condition), "nothing else uses the condition")?;
    for (block, holds) in [(op.true_dest(ir), true), (op.false_dest(ir), false)] {
        let is_own =
            ir.predecessor_count(block) == 1 && ir.defining_block(condition) != Some(block);
        changed |= is_own && assume_within(ir, block, condition, holds);
    }
    require(changed, "no block of its own uses the condition")
}

fn position_of(ir: &Ir, op: Switch, flag: Attr) -> usize {
    op.cases(ir).iter().position(|case| case.0 == flag).map_or(0, |case| case + 1)
}

fn known_flag(ir: &mut Ir, _: &mut Env, op: Switch) -> Outcome {
    if op.case_dests(ir).is_empty() {
        return take_edge(ir, op.op(), 0);
    }
    let flag = ir.constant(op.flag(ir)).ok_or("the flag is not constant")?;
    take_edge(ir, op.op(), position_of(ir, op, flag))
}

/// Drops the cases that `is_needless` accepts, and those whose value an earlier one has.
fn drop_cases(ir: &mut Ir, op: Switch, is_needless: impl Fn(&Case) -> bool) -> Outcome {
    let (mut cases, mut seen) = (op.cases(ir), hashbrown::HashSet::new());
    cases.retain(|case| seen.insert(case.0) && !is_needless(case));
    require(cases.len() < op.case_dests(ir).len(), "it needs every case")?;
    let passed = Values::from_slice(op.default_operands(ir));
    ir.build_before(op.op());
    Switch::with_cases(ir, op.flag(ir), op.default_dest(ir), &passed, &cases);
    Ok(ir.erase(op.op())?)
}

fn cases_like_default(ir: &mut Ir, _: &mut Env, op: Switch) -> Outcome {
    let (block, passed) = (op.default_dest(ir), Values::from_slice(op.default_operands(ir)));
    require(op.case_dests(ir).contains(&block), "no case leads to the default block")?;
    drop_cases(ir, op, |case| case.1 == block && case.2 == passed)
}

/// A second switch on the flag, in a block that only this one leads to, knows which edge was taken.
fn flag_in_successors(ir: &mut Ir, _: &mut Env, op: Switch) -> Outcome {
    let (flag, mut changed) = (op.flag(ir), false);
    require(!ir.has_one_use(flag), "nothing else uses the flag")?;
    let second_switch = |ir: &Ir, block: Block| {
        let second = ir.cast::<Switch>(ir.last_op(block)?)?;
        let is_own = ir.predecessor_count(block) == 1 && second.op() != op.op();
        (is_own && second.flag(ir) == flag).then_some(second)
    };
    let cases = op.cases(ir);
    for (value, block, _) in &cases {
        if let Some(second) = second_switch(ir, *block) {
            changed |= take_edge(ir, second.op(), position_of(ir, second, *value)).is_ok();
        }
    }
    if let Some(second) = second_switch(ir, op.default_dest(ir)) {
        let excluded: hashbrown::HashSet<Attr> = cases.iter().map(|case| case.0).collect();
        changed |= drop_cases(ir, second, |case| excluded.contains(&case.0)).is_ok();
    }
    require(changed, "no block of its own switches on the flag")
}
