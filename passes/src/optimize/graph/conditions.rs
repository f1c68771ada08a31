//! Branches whose way is known from a branch before them.

use hashbrown::HashMap;
use ropt_dialects::cf;
use ropt_ir::prelude::*;

use super::shape::Shape;

/// Turns a branch into a jump where one that dominates it has tested the same value. Tells whether any was,
/// which makes the shape stale.
pub(super) fn decide_branches(ir: &mut Ir, shape: &Shape) -> bool {
    // For each condition, the last block that was seen to be entered only if it is true, and only if false.
    let (mut known, mut decided) = (HashMap::<(Value, usize), u32>::new(), Vec::new());
    let branch_of =
        |number| ir.last_op(shape.block(number)).and_then(|end| ir.cast::<cf::CondBr>(end));
    for &number in shape.dominators.preorder() {
        let holds = |known: &HashMap<_, _>, key| {
            known.get(&key).is_some_and(|&it| shape.dominators.dominates(it, number))
        };
        if let &[only] = shape.cfg.predecessors(number)
            && let Some(branch) = branch_of(only)
        {
            let key = (
                branch.condition(ir),
                usize::from(ir.successors(branch.op())[0] != shape.block(number)),
            );
            if !holds(&known, key) {
                known.insert(key, number);
            }
        }
        if let Some(branch) = branch_of(number) {
            let fixed = ir.constant_int(branch.condition(ir)).map(|it| usize::from(it == 0));
            let side =
                fixed.or_else(|| (0..2).find(|&side| holds(&known, (branch.condition(ir), side))));
            decided.extend(side.map(|side| (branch.op(), side)));
        }
    }
    for &(branch, side) in &decided {
        let jump =
            ir.edges(branch).nth(side).map(|(to, passed)| cf::Br::describe(ir.cx(), to, passed));
        jump.into_iter().for_each(|jump| ir.rewrite(branch, &jump));
    }
    !decided.is_empty()
}
