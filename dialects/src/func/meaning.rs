//! What the ops of `func` do. A function as a value is its address.

use ropt_ir::interpret::{Code, Datum, Meaning, Regs, Run};
use ropt_ir::prelude::*;

use super::{Call, Constant, Func};
use crate::mem::library;

pub(super) const FUNC: Meaning = Meaning(|code, ir, op| {
    let function = Func::assume(op);
    let Some(entry) = ir.entry_block(function.body(ir)) else {
        return external(code, ir, function);
    };
    code.regs(ir.args(entry));
    code.region(function.body(ir), &[]);
    Ok(())
});

fn external(code: &mut Code, ir: &Ir, function: Func) -> Run {
    let signature = function.signature(ir);
    let arguments: Regs = signature.inputs.iter().map(|_| code.temporary()).collect();
    let results: Regs = signature.results.iter().map(|_| code.temporary()).collect();
    library::call(code, ir.cx(), function.sym_name(ir), signature, arguments, &results)?;
    code.leave(&results);
    Ok(())
}

pub(super) const RETURN: Meaning = Meaning(|code, ir, op| {
    let results = code.regs(ir.operands(op));
    code.leave(&results);
    Ok(())
});

fn address(code: &mut Code, from: Op, name: Ident) -> Run<Datum> {
    let function = code.symbol(from, name)?;
    code.function_address(function).map(Datum::Bits)
}

pub(super) const CALL: Meaning = Meaning(|code, ir, op| {
    let address = address(code, op, Call::assume(op).callee(ir))?;
    let callee = code.fixed(address);
    code.call(callee, ir.operands(op), ir.results(op));
    Ok(())
});

/// For any op whose first operand is the callee.
pub(crate) const CALL_INDIRECT: Meaning = Meaning(|code, ir, op| {
    let callee = code.reg(ir.operand(op, 0));
    code.call(callee, &ir.operands(op)[1..], ir.results(op));
    Ok(())
});

pub(super) const CONSTANT: Meaning = Meaning(|code, ir, op| {
    let address = address(code, op, Constant::assume(op).value(ir))?;
    code.constant(op, address)
});
