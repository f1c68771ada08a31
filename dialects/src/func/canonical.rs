//! The canonical forms of `func`.

use ropt_ir::prelude::*;

use super::*;

rules! {
    /// A call of a known function is direct.
    pub static RULES;

    CallIndirect => fn call_directly;
}

fn call_directly(ir: &mut Ir, _: &mut Env, op: CallIndirect) -> Outcome {
    let callee = ir.produced_by::<Constant>(op.callee(ir)).ok_or("the callee is not constant")?;
    let mut call = Call::describe(ir.cx(), callee.value(ir), op.operands(ir));
    for (from, to) in
        [(CallIndirect::ARG_ATTRS, Call::ARG_ATTRS), (CallIndirect::RES_ATTRS, Call::RES_ATTRS)]
    {
        ir.attr(op.op(), from).into_iter().for_each(|attr| call.set_attr(to, attr));
    }
    ir.rewrite(op.op(), &call);
    Ok(())
}
