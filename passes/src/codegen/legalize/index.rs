//! Giving `index` the target's width, and refusing the types that no register holds.

use ropt_dialects::{arith, func};
use ropt_ir::prelude::*;

use crate::codegen::Machine;

/// Every op on `index` is also an op on integers, so the values change type where they are.
pub(super) fn retype(ir: &mut Ir, machine: &Machine, root: Op) -> Result {
    let (cx, word) = (ir.cx(), machine.target.layout().word());
    let fixed = |ty: Type| if ty == Type::INDEX { word } else { ty };
    let retype = |ir: &mut Ir, value: Value| {
        let ty = fixed(ir.ty(value));
        ir.set_type(value, ty);
        if machine.register_class(cx, ty).is_some() {
            return Ok(());
        }
        let message = format!(
            "{} has no register for a value of type {}",
            machine.target.names()[0],
            ty.show(cx)
        );
        Err(Diagnostic::error(ir.value_loc(value), message))
    };
    let mut casts = Vec::new();
    for op in ir.walk(root).collect::<Vec<_>>() {
        for index in 0..ir.results(op).len() {
            retype(ir, ir.results(op)[index])?;
        }
        if let Some(constant) = ir.cast::<arith::Constant>(op) {
            let value = constant.value(ir);
            if let Some(integer) = value.as_int(cx).filter(|_| value.ty(cx) == Some(Type::INDEX)) {
                constant.set_value(ir, Attr::int(cx, word, integer));
            }
        } else if ir.is::<arith::IndexCast>(op) || ir.is::<arith::IndexCastUI>(op) {
            casts.push(op);
        } else if let Some(function) = ir.cast::<func::Func>(op) {
            let signature = function.signature(ir);
            let [inputs, results] = [&signature.inputs, &signature.results]
                .map(|all| all.iter().copied().map(fixed).collect::<Types>());
            function.set_function_type(ir, Type::function(cx, &inputs, &results));
            let args: Vec<Value> =
                ir.blocks(function.body(ir)).flat_map(|block| ir.args(block)).copied().collect();
            args.into_iter().try_for_each(|arg| retype(ir, arg))?;
        }
    }
    for cast in casts {
        ir.build_before(cast);
        let (input, ty) = (ir.operand(cast, 0), ir.ty(ir.result(cast)));
        let resized = super::promote::resize(ir, input, ty, ir.is::<arith::IndexCast>(cast));
        ir.replace(cast, &[resized]);
    }
    Ok(())
}
