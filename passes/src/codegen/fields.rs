//! The fields of an op that may be an instruction, for a target's table of [upper bits](super::isel::UpperBits).

use ropt_dialects::machine::MachineOp;
use ropt_ir::prelude::*;

/// Its first immediate, or 0.
pub fn immediate(ir: &Ir, op: Op) -> i64 {
    MachineOp::of(ir, op).and_then(|it| it.immediate(ir)).unwrap_or(0)
}

/// Its first keyword of a kind.
pub fn keyword<K: for<'c> AttrType<Value<'c> = K>>(ir: &Ir, op: Op) -> Option<K> {
    MachineOp::of(ir, op)?.keyword(ir)
}
