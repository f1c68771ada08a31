//! The canonical forms of `cf`.

use ropt_ir::prelude::*;

use super::*;

rules! {
    /// Branches and assertions whose outcome is known.
    pub static RULES;

    CondBr => fn known_condition;
    Switch => fn known_flag;
    Assert(-1, _) => ();
}

fn known_condition(ir: &mut Ir, _: &mut Env, op: CondBr) -> Outcome {
    let position = match ir.constant_int(op.condition(ir)) {
        Some(condition) => usize::from(condition == 0),
        None if ir.edges(op.op()).next() == ir.edges(op.op()).nth(1) => 0,
        None => return Err("the condition is not constant".into()),
    };
    take_edge(ir, op.op(), position)
}

fn known_flag(ir: &mut Ir, _: &mut Env, op: Switch) -> Outcome {
    let flag = ir.constant(op.flag(ir)).ok_or("the flag is not constant")?;
    let position = op.cases(ir).iter().position(|case| case.0 == flag);
    take_edge(ir, op.op(), position.map_or(0, |case| case + 1))
}

fn take_edge(ir: &mut Ir, branch: Op, position: usize) -> Outcome {
    let (block, passed) = ir.edges(branch).nth(position).ok_or("it has no such successor")?;
    Br::create(ir, block, &Values::from_slice(passed));
    Ok(ir.erase(branch)?)
}
