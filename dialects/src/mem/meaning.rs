//! What the ops of `mem` do.

use ropt_ir::FunctionType;
use ropt_ir::interpret::{
    Code, Datum, Encoding, Fault, FaultKind, Meaning, Memory, Reg, Run, Storage,
};
use ropt_ir::prelude::*;

use super::{AddressOf, CallLibrary, Global, library};

pub(super) const ADDRESS_OF: Meaning = Meaning(|code, ir, op| {
    let symbol = code.symbol(op, AddressOf::assume(op).symbol(ir))?;
    let address = match ir.cast::<Global>(symbol) {
        Some(global) => code.global_address(symbol, |memory| create_global(memory, ir, global))?,
        None => code.function_address(symbol)?,
    };
    code.constant(op, Datum::Bits(address))
});

fn create_global(memory: &mut Memory, ir: &Ir, global: Global) -> Run<u64> {
    if global.external(ir) {
        return Err(Fault::unsupported("needs a global that another file defines"));
    }
    let address = memory.allocate(Storage::Global, global.size(ir) as u64)?;
    fill_global(memory, ir.cx(), address, global.contents(ir))?;
    if global.constant(ir) {
        memory.make_constant(address);
    }
    Ok(address)
}

/// Gives a global its dense elements or the bytes of its string, and zeros where those end.
pub(crate) fn fill_global(
    memory: &mut Memory,
    cx: &Context,
    address: u64,
    contents: Option<Attr>,
) -> Run {
    memory.fill(address, memory.size(address)?, 0)?;
    if let Some(text) = contents.and_then(Attr::as_string) {
        return memory.write(address, text.bytes(cx));
    }
    let Some(dense) = contents.and_then(|it| it.as_dense(cx)) else { return Ok(()) };
    let size = Encoding::of(cx, dense.element_type(cx))?.size();
    for position in 0..dense.ty.element_count(cx).unwrap_or(0) as usize {
        memory.write(address + (position * size) as u64, dense.bytes_at(cx, position))?;
    }
    Ok(())
}

pub(super) const ALLOCA: Meaning = Meaning(|code, ir, op| {
    let (size, result) = (code.reg(ir.operand(op, 0)), code.reg(ir.result(op)));
    code.assign(result, move |machine| {
        let size = machine[size].bits()?;
        machine.memory.allocate(Storage::Stack, size).map(Datum::Bits)
    });
    Ok(())
});

pub(super) const STACK_SAVE: Meaning = Meaning(|code, _, op| {
    code.compute(op, |machine, _| Ok(Datum::Bits(machine.memory.stack_height() as u64)))
});

pub(super) const STACK_RESTORE: Meaning = Meaning(|code, ir, op| {
    let top = code.reg(ir.operand(op, 0));
    restore_stack(code, top);
    Ok(())
});

/// Adds a step that frees what is on the stack above the height in `top`.
pub(crate) fn restore_stack(code: &mut Code, top: Reg) {
    code.step(move |machine| {
        let height = machine[top].bits()?;
        machine.memory.restore_stack(height as usize);
        Ok(())
    });
}

crate::arith::meaning::lane_meanings! {
    OFFSET = |lane| lane.int(lane.unsigned(0)? + lane.signed(1)?);
}

pub(super) const LOAD: Meaning = Meaning(|code, ir, op| {
    let (encoding, loc) = (Encoding::of(ir.cx(), ir.ty(ir.result(op)))?, ir.loc(op));
    code.compute(op, move |machine, operands| {
        machine.memory.load(operands[0].bits()?, encoding, loc)
    })
});

pub(super) const STORE: Meaning = Meaning(|code, ir, op| {
    let encoding = Encoding::of(ir.cx(), ir.ty(ir.operand(op, 0)))?;
    let [value, address] = [0, 1].map(|at| code.reg(ir.operand(op, at)));
    code.step(move |machine| {
        let (address, value) = (machine[address].bits()?, machine[value].clone());
        machine.memory.store(address, encoding, &value)
    });
    Ok(())
});

pub(super) const COMPARE_EXCHANGE: Meaning = Meaning(|code, ir, op| {
    let (encoding, loc) = (Encoding::of(ir.cx(), ir.ty(ir.result(op)))?, ir.loc(op));
    let [address, expected, desired] = [0, 1, 2].map(|at| code.reg(ir.operand(op, at)));
    let result = code.reg(ir.result(op));
    code.assign(result, move |machine| {
        let (address, desired) = (machine[address].bits()?, machine[desired].clone());
        let found = machine.memory.load(address, encoding, loc)?;
        if found.unsigned()? == machine[expected].unsigned()? {
            machine.memory.store(address, encoding, &desired)?;
        }
        Ok(found)
    });
    Ok(())
});

/// For a hint.
pub(crate) const NOTHING: Meaning = Meaning(|_, _, _| Ok(()));

pub(super) const CALL_LIBRARY: Meaning = Meaning(call_library);

fn call_library(code: &mut Code, ir: &Ir, op: Op) -> Run {
    let signature =
        FunctionType { inputs: ir.types(ir.operands(op)), results: ir.types(ir.results(op)) };
    let (arguments, results) = (code.regs(ir.operands(op)), code.regs(ir.results(op)));
    library::call(
        code,
        ir.cx(),
        CallLibrary::assume(op).callee(ir),
        &signature,
        arguments,
        &results,
    )
}

pub(super) const TRAP: Meaning =
    Meaning(|_, _, _| Err(Fault::new(FaultKind::Aborted, "stops the program")));
