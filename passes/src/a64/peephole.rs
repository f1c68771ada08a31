//! Shorter forms that show only once registers and frame offsets are known.

use ropt_dialects::a64::Size::Full;
use ropt_dialects::a64::*;
use ropt_dialects::machine::{Address, Base, MachineOp};
use ropt_ir::prelude::*;

pub(super) fn run(ir: &mut Ir, body: Region) -> Result {
    let mut block = ir.entry_block(body);
    while let Some(current) = block {
        let mut next = ir.first_op(current);
        while let Some(op) = next {
            next = ir.next_op(op);
            if ir.is::<AddAddress>(op) || ir.is::<StackAddress>(op) {
                copy_bare_address(ir, op)?;
            }
        }
        block = ir.next_block(current);
    }
    Ok(())
}

/// An `add` needs something to add.
fn copy_bare_address(ir: &mut Ir, op: Op) -> Result {
    let Some(it) = MachineOp::of(ir, op) else { return Ok(()) };
    if let Some(Address { base: Base::Register(base), index: None, offset: 0, .. }) =
        it.allocated_address(ir)
    {
        ir.build_before(op);
        Move::place(ir, Full, base, it.registers(ir)[0]);
        ir.erase(op)?;
    }
    Ok(())
}
