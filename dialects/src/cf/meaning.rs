//! What the ops of `cf` do.

use ropt_ir::interpret::{Code, Datum, Fault, FaultKind, Int, Meaning, Run};
use ropt_ir::prelude::*;

use super::{Assert, Switch};

pub(super) const BR: Meaning = Meaning(|code, _, op| code.branch_to_successor(op, |_| Ok(0)));

pub(super) const COND_BR: Meaning = Meaning(|code, ir, op| {
    let condition = code.reg(ir.operand(op, 0));
    code.branch_to_successor(op, move |machine| Ok(usize::from(!machine[condition].as_bool()?)))
});

pub(super) const SWITCH: Meaning = Meaning(switch);

fn switch(code: &mut Code, ir: &Ir, op: Op) -> Run {
    let mut positions = std::collections::BTreeMap::<Int, usize>::new();
    for (position, (value, ..)) in Switch::assume(op).cases(ir).into_iter().enumerate() {
        positions.entry(Datum::from_attr(ir.cx(), value, 64)?.unsigned()?).or_insert(position + 1);
    }
    let flag = code.reg(ir.operand(op, 0));
    code.branch_to_successor(op, move |machine| {
        Ok(positions.get(&machine[flag].unsigned()?).map_or(0, |&it| it))
    })
}

pub(super) const ASSERT: Meaning = Meaning(|code, ir, op| {
    let (condition, message) = (code.reg(ir.operand(op, 0)), Assert::assume(op).msg(ir));
    code.step(move |machine| match machine[condition].as_bool()? {
        true => Ok(()),
        false => {
            Err(Fault::new(FaultKind::Aborted, format!("fails: {}", message.text(machine.cx()))))
        }
    });
    Ok(())
});
