//! The ops that choose among regions.

use ropt_dialects::{arith, cf, scf};
use ropt_ir::prelude::*;

use super::splice::{Gap, block_of, take_terminator};

/// Moves a region into the gap, and makes its yields go to the exit.
fn splice(ir: &mut Ir, gap: &Gap, region: Region) {
    let mut next = ir.entry_block(region);
    while let Some(block) = next {
        if let Some(last) = ir.last_op(block).filter(|&last| ir.is::<scf::Yield>(last)) {
            ir.rewrite(last, &cf::Br::describe(ir.cx(), gap.exit, ir.operands(last)));
        }
        next = ir.next_block(block);
    }
    gap.take(ir, region);
}

/// The edge that runs a region. One that does nothing is skipped.
fn edge_into(ir: &mut Ir, gap: &Gap, region: Region) -> (Block, Values) {
    let Some(entry) = ir.entry_block(region) else { return (gap.exit, Values::new()) };
    if let Some(only) = ir.first_op(entry).and_then(|first| ir.cast::<scf::Yield>(first)) {
        return (gap.exit, only.operands(ir).into());
    }
    splice(ir, gap, region);
    (entry, Values::new())
}

pub(super) fn lower_if(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (view, gap) = (scf::If::assume(op), Gap::open(ir, op, true)?);
    let (yes, no) =
        (edge_into(ir, &gap, view.then_region(ir)), edge_into(ir, &gap, view.else_region(ir)));
    cf::CondBr::create(ir, view.condition(ir), yes.0, &yes.1, no.0, &no.1);
    gap.close(ir)
}

pub(super) fn lower_index_switch(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (view, gap) = (scf::IndexSwitch::assume(op), Gap::open(ir, op, true)?);
    let mut cases = Vec::new();
    for (index, &value) in view.cases(ir).iter().enumerate() {
        let (block, passed) = edge_into(ir, &gap, view.case_regions(ir)[index]);
        cases.push((Attr::int(ir.cx(), Type::I64, value), block, passed));
    }
    let (default, passed) = edge_into(ir, &gap, view.default_region(ir));
    let flag = arith::IndexCast::build(ir, Type::I64, view.arg(ir));
    cf::Switch::with_cases(ir, flag, default, &passed, &cases);
    gap.close(ir)
}

pub(super) fn lower_execute_region(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let body = scf::ExecuteRegion::assume(op).body(ir);
    let entry = block_of(ir, body);
    let yields = |block| ir.last_op(block).is_some_and(|last| ir.is::<scf::Yield>(last));
    if ir.single_block(body).is_some_and(yields) {
        let results = ir.inline_region(body, &[])?;
        ir.replace(op, &results);
        return Ok(());
    }
    if !ir.blocks(body).any(yields) {
        // Nothing after it runs, but it is due to be converted, so it needs an edge that leads to it.
        let (end, types) = (ir.append_block(body, &[]), ir.types(ir.results(op)));
        let start = ir.append_block(body, &[]);
        ir.move_block(start, body, Some(entry));
        ir.build_at(Cursor::End(end), |ir| {
            let poison: Values =
                types.iter().map(|&ty| ropt_dialects::ub::Poison::build(ir, ty)).collect();
            scf::Yield::create(ir, &poison);
            ir.set_cursor(Cursor::End(start));
            let always = arith::integer(ir, Type::I1, 1);
            cf::CondBr::create(ir, always, entry, &[], end, &[]);
        });
    }
    let (entry, gap) = (block_of(ir, body), Gap::open(ir, op, true)?);
    splice(ir, &gap, body);
    ir.inline_block(entry, Cursor::End(gap.head), &[])?;
    gap.close(ir)
}

pub(super) fn lower_while(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let (view, gap) = (scf::While::assume(op), Gap::open(ir, op, false)?);
    let (before, after) = (view.before(ir), view.after(ir));
    let (test, body) = (block_of(ir, before), block_of(ir, after));
    cf::Br::create(ir, test, &Values::from_slice(view.inits(ir)));

    let test_end = ir.last_block(before).unwrap_or(test);
    let condition = take_terminator(ir, test_end)?;
    gap.take(ir, before);
    // The body is entered from the test alone, so it can use the test's values as they are.
    for (index, &value) in condition[1..].iter().enumerate() {
        ir.replace_all_uses(ir.args(body)[index], value);
    }
    ir.erase_args(body, |_| true)?;
    let body_end = ir.last_block(after).unwrap_or(body);
    let yielded = take_terminator(ir, body_end)?;
    let (again, passed) = if ir.first_op(body).is_none() {
        (test, &yielded[..])
    } else {
        ir.build_at(Cursor::End(body_end), |ir| cf::Br::create(ir, test, &yielded));
        gap.take(ir, after);
        (body, &[][..])
    };
    let results = gap.leave(ir, &condition[1..]);
    ir.set_cursor(Cursor::End(test_end));
    cf::CondBr::create(ir, condition[0], again, passed, gap.exit, results);
    gap.close(ir)
}
