//! `scf.while`. It carries values into its first region, and forwards values from there.

use hashbrown::HashMap;
use ropt_ir::prelude::*;

use crate::arith::{self, CmpI};
use crate::rewriting::*;
use crate::scf::{Condition, If, While};

fn parts(ir: &Ir, op: While) -> (Block, Condition, Block) {
    let before = ir.only_block(op.op(), 0);
    (before, Condition::assume(end_of(ir, before)), ir.only_block(op.op(), 1))
}

pub(super) fn never_repeats(ir: &mut Ir, _: &mut Env, op: While) -> Outcome {
    let (before, test, _) = parts(ir, op);
    require(ir.constant_int(test.condition(ir)) == Some(0), "it may repeat")?;
    let passed = splice(ir, before, Cursor::Before(op.op()), &Values::from_slice(op.inits(ir)))?;
    ir.replace(op.op(), &passed[1..]);
    Ok(())
}

/// The second region runs only if the condition holds.
pub(super) fn condition_in_body(ir: &mut Ir, _: &mut Env, op: While) -> Outcome {
    let (_, test, after) = parts(ir, op);
    let (condition, mut known) = (test.condition(ir), Vec::new());
    let source = |value| match ir.origin(value) {
        Origin::Argument(block, index) if block == after => test.args(ir)[index as usize],
        _ => value,
    };
    let comparison = ir.produced_by::<CmpI>(condition);
    for &arg in ir.args(after).iter().filter(|&&arg| ir.is_used(arg)) {
        if source(arg) == condition {
            known.push((arg, true));
        }
        let Some(first) = comparison else { continue };
        for again in ir.users(arg).filter_map(|user| ir.cast::<CmpI>(user)) {
            let (own, other) = (again.predicate(ir), first.predicate(ir));
            let is_same =
                (source(again.lhs(ir)), source(again.rhs(ir))) == (first.lhs(ir), first.rhs(ir));
            if is_same && (own == other || own == other.negated()) {
                known.push((again.result(ir), own == other));
            }
        }
    }
    require(!known.is_empty(), "its body does not ask the condition again")?;
    for (value, truth) in known {
        // A comparison of two arguments is listed twice.
        if !ir.contains_value(value) {
            continue;
        }
        let constant = arith::Constant::build(ir, Attr::bool(truth));
        ir.replace_all_uses(value, constant);
        if let Some(again) = ir.producer(value) {
            ir.erase(again)?;
        }
    }
    Ok(())
}

/// A carried value is unused, never changes, or is always the same as another.
pub(super) fn needless_carried(ir: &mut Ir, _: &mut Env, op: While) -> Outcome {
    let (before, test, after) = parts(ir, op);
    let end = end_of(ir, after);
    let (mut doomed, mut first_with) = (Doomed::new(), HashMap::new());
    for index in 0..op.inits(ir).len() {
        let (arg, init, yielded) =
            (ir.args(before)[index], op.inits(ir)[index], ir.operand(end, index));
        let next = match ir.origin(yielded) {
            Origin::Argument(block, number) if block == after => test.args(ir)[number as usize],
            _ => yielded,
        };
        let is_fixed = !ir.is_used(arg) || next == arg || next == init;
        let stand_in =
            if is_fixed { init } else { *first_with.entry((init, yielded)).or_insert(arg) };
        ir.replace_all_uses(arg, stand_in);
        doomed.push(stand_in != arg);
    }
    require(doomed.contains(&true), "it needs all that it carries")?;
    ir.erase_args(before, |index| doomed[index])?;
    drop_operands(ir, end, 0, &doomed);
    drop_operands(ir, op.op(), 0, &doomed);
    Ok(())
}

/// A forwarded value is unused, comes from outside the loop, or is forwarded twice.
pub(super) fn needless_forwarded(ir: &mut Ir, _: &mut Env, op: While) -> Outcome {
    let (before, test, after) = parts(ir, op);
    let (mut doomed, mut first_of) = (Doomed::new(), HashMap::new());
    for index in 0..op.results(ir).len() {
        let (value, own) = (test.args(ir)[index], (ir.args(after)[index], op.results(ir)[index]));
        let is_used = ir.is_used(own.0) || ir.is_used(own.1);
        let stand_ins = match ir.defining_block(value) {
            Some(block) if block == before && is_used => *first_of.entry(value).or_insert(own),
            _ => (value, value),
        };
        ir.replace_all_uses(own.0, stand_ins.0);
        ir.replace_all_uses(own.1, stand_ins.1);
        doomed.push(stand_ins != own);
    }
    require(doomed.contains(&true), "it needs all that it forwards")?;
    ir.erase_args(after, |index| doomed[index])?;
    drop_operands(ir, test.op(), 1, &doomed);
    drop_results(ir, op.op(), &doomed)
}

/// Work that the first region ends with, and does only if the loop goes on, belongs to the second.
pub(super) fn sink_guarded_work(ir: &mut Ir, _: &mut Env, op: While) -> Outcome {
    let (before, test, after) = parts(ir, op);
    let guard = ir.previous_op(test.op()).and_then(|it| ir.cast::<If>(it));
    let guard = guard.filter(|it| it.condition(ir) == test.condition(ir));
    let guard = guard.ok_or("no conditional comes just before the test")?;
    let (work, otherwise) = (ir.only_block(guard.op(), 0), ir.entry_block(guard.else_region(ir)));
    require(otherwise.is_none_or(|it| is_hollow(ir, it)), "the `else` does something")?;
    require(!may_take_stack(ir, before, &|op| takes_stack(ir, op)), "it takes stack memory")?;
    for index in 0..op.results(ir).len() {
        if let Origin::Result(source, number) = ir.origin(test.args(ir)[index])
            && let Some(otherwise) = otherwise.filter(|_| source == guard.op())
        {
            let [yes, no] = [work, otherwise].map(|it| ir.operand(end_of(ir, it), number as usize));
            ir.replace_all_uses(ir.args(after)[index], yes);
            ir.set_operand(test.op(), index + 1, no);
        }
    }
    splice(ir, work, ir.start_of(after), &[])?;
    ir.erase(guard.op())?;
    // What the moved work takes from the first region is now forwarded to it.
    let (mut forwarded, mut args) = (Values::from_slice(ir.operands(test.op())), HashMap::new());
    for user in ops_within(ir, after).collect::<Vec<_>>() {
        for index in 0..ir.operands(user).len() {
            let value = ir.operand(user, index);
            if ir.defining_block(value) == Some(before) {
                let arg = *args.entry(value).or_insert_with(|| {
                    forwarded.push(value);
                    ir.add_arg(after, ir.ty(value), ir.value_loc(value))
                });
                ir.set_operand(user, index, arg);
            }
        }
    }
    ir.set_operands(test.op(), &forwarded);
    let wider = While::create(ir, &ir.types(&forwarded[1..]), &Values::from_slice(op.inits(ir)));
    ir.move_block(before, wider.before(ir), None);
    ir.move_block(after, wider.after(ir), None);
    ir.replace(op.op(), &Values::from_slice(&wider.results(ir)[..op.results(ir).len()]));
    Ok(())
}
