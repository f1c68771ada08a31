//! Checking a machine op against its row.

use ropt_ir::prelude::*;

use super::{Allowed, Base, FieldKind, MachineOp, Properties};
use crate::mem;

pub(super) fn instruction(ir: &Ir, op: Op) -> Result {
    let Some(it) = MachineOp::of(ir, op) else { return Ok(()) };
    let labels = ir.successors(op).len();
    match it.table(ir) {
        Some(table) => super::dispatch::verify_entries(ir, op, table.entries)?,
        None => ensure!(
            ir,
            op,
            labels == it.labels.into(),
            "needs {} successors, not {labels}",
            it.labels
        ),
    }
    let [uses, defs] = it.abi_registers(ir);
    let wanted = (
        usize::from(it.operands) + it.address_registers(ir) + uses.len(),
        usize::from(it.results) + defs.len(),
    );
    let counts = (ir.operands(op).len(), ir.results(op).len());
    let exists = |register| (it.register_name)(register, 0).is_some();
    ensure!(ir, op, uses.chain(defs).all(exists), "names a register that its target lacks");
    if it.is_allocated(ir) {
        ensure!(ir, op, counts == (0, 0), "has registers, so it takes no operands or results");
        let registers = it.registers(ir);
        let used = &registers[..it.register_fields() + it.address_registers(ir)];
        ensure!(ir, op, used.iter().copied().all(exists), "names a register that its target lacks");
        for field in it.fields {
            let FieldKind::Register(declared) = &field.kind else { continue };
            let register = registers[usize::from(declared.number)];
            let is_allowed = match declared.allowed {
                Allowed::Any(class) => register.class() == class,
                Allowed::Only(only) => register == only,
            };
            let is_tied =
                declared.reuses.is_none_or(|other| registers[usize::from(other)] == register);
            ensure!(ir, op, is_allowed && is_tied, "cannot have `{}` in that register", field.name);
        }
        return Ok(());
    }
    let is_jump = it.labels == 1 && counts.1 == 0;
    ensure!(
        ir,
        op,
        is_jump || counts == wanted,
        "needs {} operands and {} results",
        wanted.0,
        wanted.1
    );
    if let Some(address) =
        it.address(ir).filter(|_| it.has(Properties::READS.with(Properties::WRITES)))
        && let Base::Register(pointer) = address.base
    {
        let (ty, space) = (ir.ty(pointer), address.space);
        let agrees = mem::space_of(ir.cx(), ty) == Some(space);
        ensure!(ir, op, agrees, "accesses address space {space} through {}", ty.show(ir.cx()));
    }
    Ok(())
}
