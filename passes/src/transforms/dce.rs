//! Dead code.

use ropt_ir::prelude::*;

use super::blocks;

/// Erases blocks that cannot be reached, and ops without uses that change no memory.
pub struct DeadCode;

impl Pass for DeadCode {
    fn name(&self) -> &str {
        "dce"
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        blocks::simplify(ir, root, false)?;
        erase_dead(ir, ir.walk(root).collect())
    }
}

/// Erases the dead ones among some ops, last first, and the producers that fall dead with them.
pub(crate) fn erase_dead(ir: &mut Ir, mut suspects: Vec<Op>) -> Result {
    while let Some(op) = suspects.pop() {
        if ir.contains_op(op) && ir.is_dead(op) {
            let erased = [op].into_iter().chain(ir.walk(op));
            suspects.extend(
                erased.flat_map(|op| ir.operands(op)).filter_map(|&operand| ir.producer(operand)),
            );
            ir.erase(op)?;
        }
    }
    Ok(())
}
