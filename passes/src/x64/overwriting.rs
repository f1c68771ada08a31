//! Most integer instructions overwrite an operand. Where there is a choice, it should be one that is not
//! needed afterwards, or the allocator must copy it first.

use ropt_dialects::machine::MachineOp;
use ropt_dialects::x64::*;
use ropt_ir::SideTable;
use ropt_ir::prelude::*;

/// How many users of a value are looked at. One with more is taken to live on.
const FEW: usize = 8;

static COMMUTING: &[&OpDef] = &[And::DEF, Or::DEF, Xor::DEF, Mul::DEF];
static SELECTING: &[&OpDef] =
    &[CmpSelect::DEF, CmpImmSelect::DEF, BitsSelect::DEF, TestSelect::DEF];

pub(super) fn choose_operands(ir: &mut Ir, body: Region) {
    // Blocks are walked backwards, so these are the ops that come later.
    let mut visited = SideTable::default();
    let mut next_block = ir.entry_block(body);
    while let Some(block) = next_block {
        let mut next = ir.last_op(block);
        while let Some(op) = next {
            let selects = SELECTING.contains(&ir.def(op));
            if selects || COMMUTING.contains(&ir.def(op)) {
                let dies = |value: Value| {
                    let is_earlier =
                        |user| ir.block_of(user) == Some(block) && !visited.contains(user);
                    ir.defining_block(value) == Some(block)
                        && ir
                            .users(value)
                            .enumerate()
                            .all(|(count, user)| count < FEW && is_earlier(user))
                };
                let last = ir.operands(op).len() - 1;
                let [overwritten, other] =
                    if selects { [last, last - 1] } else { [0, 1] }.map(|at| ir.operand(op, at));
                // A block's argument is likely to be an accumulator, which then stays in one register.
                let gain = |value| u8::from(dies(value)) << u8::from(ir.producer(value).is_none());
                if gain(other) > gain(overwritten) {
                    swap_last_two(ir, op);
                }
            }
            visited.insert(op, ());
            next = ir.previous_op(op);
        }
        next_block = ir.next_block(block);
    }
}

fn swap_last_two(ir: &mut Ir, op: Op) {
    let mut operands = Values::from_slice(ir.operands(op));
    let last = operands.len() - 1;
    operands.swap(last - 1, last);
    ir.set_operands(op, &operands);
    MachineOp::of(ir, op).map(|it| it.flip_keyword(ir, Condition::DEF));
}
