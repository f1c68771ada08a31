//! Checking calls and returns against signatures.

use ropt_ir::prelude::*;

use super::{Call, CallIndirect, Constant, Func, Return};

pub(super) fn returned_types(ir: &Ir, op: Return) -> Result {
    let Some(function) = ir.enclosing::<Func>(op.op()) else { return Ok(()) };
    let (given, wanted) = (ir.types(op.operands(ir)), &function.signature(ir).results);
    let show =
        |types: &[Type]| types.iter().map(|ty| ty.show(ir.cx())).collect::<Vec<_>>().join(", ");
    ensure!(
        ir,
        op,
        given == *wanted,
        "gives ({}), but the function returns ({})",
        show(&given),
        show(wanted)
    );
    Ok(())
}

fn check_call(ir: &Ir, op: Op, arguments: &[Value], callee: Type) -> Result {
    let (cx, inputs, results) = (ir.cx(), ir.types(arguments), ir.types(ir.results(op)));
    let fits =
        callee.as_function(cx).is_some_and(|it| it.inputs == inputs && it.results == results);
    let own = || Type::function(cx, &inputs, &results).show(cx);
    ensure!(ir, op, fits, "has type {}, but the function has {}", own(), callee.show(cx));
    Ok(())
}

fn type_of_function(ir: &Ir, user: Op, symbols: &Symbols, name: Ident) -> Result<Type> {
    let function = symbols.lookup(ir, user, name).and_then(|op| ir.cast::<Func>(op));
    let missing =
        || ir.error(user, format!("refers to @{}, which is no function", name.text(ir.cx())));
    Ok(function.ok_or_else(missing)?.function_type(ir))
}

pub(super) fn call(ir: &Ir, op: Call, symbols: &Symbols) -> Result {
    check_call(ir, op.op(), op.operands(ir), type_of_function(ir, op.op(), symbols, op.callee(ir))?)
}

pub(super) fn call_indirect(ir: &Ir, op: CallIndirect) -> Result {
    check_call(ir, op.op(), op.operands(ir), ir.ty(op.callee(ir)))
}

pub(super) fn constant(ir: &Ir, op: Constant, symbols: &Symbols) -> Result {
    let ty = type_of_function(ir, op.op(), symbols, op.value(ir))?;
    ensure!(ir, op, ty == ir.ty(op.result(ir)), "needs the function's type, {}", ty.show(ir.cx()));
    Ok(())
}
