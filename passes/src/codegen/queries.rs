//! Small questions about ops that every target asks.

use ropt_dialects::machine::MachineOp;
use ropt_ir::prelude::*;

/// The first immediate of an instruction, or 0.
pub fn immediate(ir: &Ir, op: Op) -> i64 {
    MachineOp::of(ir, op).and_then(|it| it.immediate(ir)).unwrap_or(0)
}

/// The first keyword of a kind that an instruction has.
pub fn keyword<K: for<'c> AttrType<Value<'c> = K>>(ir: &Ir, op: Op) -> Option<K> {
    MachineOp::of(ir, op)?.keyword(ir)
}

/// The op that makes a value, if the instruction at the cursor should do its work: nothing else needs it,
/// and it is not from a block that runs less often.
#[inline]
pub fn absorbable(ir: &Ir, value: Value) -> Option<Op> {
    ir.producer(value).filter(|&op| ir.has_one_use(value) && ir.block_of(op) == ir.cursor_block())
}
