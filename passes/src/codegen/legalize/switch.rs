//! A switch as a binary search.

use ropt_dialects::arith::{CmpI, Constant, IntPredicate};
use ropt_dialects::cf::{Br, Case, CondBr, Switch};
use ropt_ir::prelude::*;

/// Up to this many cases are tested one after another.
const FEW: usize = 3;

rules! {
    pub(super) static EXPAND;

    Switch => fn search;
}

pub(super) fn search(ir: &mut Ir, _: &mut Env, op: Switch) -> Outcome {
    let (cx, mut cases) = (ir.cx(), op.cases(ir));
    // The sort is stable, so of two cases with one value the first stays.
    cases.sort_by_cached_key(|case| case.0.as_big_int(cx));
    cases.dedup_by_key(|case| case.0);
    let (flag, block) = (op.flag(ir), ir.block_of(op.op()).ok_or("it is in no block")?);
    let default = (op.default_dest(ir), Values::from_slice(op.default_operands(ir)));
    ir.erase(op.op())?;
    branch(ir, block, flag, &cases, &default);
    Ok(())
}

/// Ends `block` with the tests that pick among sorted cases.
fn branch(ir: &mut Ir, block: Block, flag: Value, cases: &[Case], default: &(Block, Values)) {
    ir.set_cursor(Cursor::End(block));
    let compare = |ir: &mut Ir, predicate, case: &Case| {
        let value = Constant::build(ir, case.0);
        CmpI::build(ir, predicate, flag, value)
    };
    match cases {
        [] => _ = Br::create(ir, default.0, &default.1),
        [first, rest @ ..] if cases.len() <= FEW => {
            let (is_it, next) =
                (compare(ir, IntPredicate::Eq, first), ir.insert_block_after(block, &[]));
            CondBr::create(ir, is_it, first.1, &first.2, next, &[]);
            branch(ir, next, flag, rest, default);
        }
        _ => {
            let (low, high) = cases.split_at(cases.len() / 2);
            let is_low = compare(ir, IntPredicate::Slt, &high[0]);
            let [above, below] = [(); 2].map(|()| ir.insert_block_after(block, &[]));
            CondBr::create(ir, is_low, below, &[], above, &[]);
            branch(ir, below, flag, low, default);
            branch(ir, above, flag, high, default);
        }
    }
}
