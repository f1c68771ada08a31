//! A branch on the `and` or the `or` of compares, as a branch on each. No flag then becomes a value.

use ropt_dialects::arith::{AndI, CmpF, CmpI, OrI, Select};
use ropt_dialects::cf::CondBr;
use ropt_ir::prelude::*;

/// The most levels of `and` and `or` that are taken apart.
const DEPTH: u32 = 2;

/// Two conditions, and whether both must hold or either may.
struct Junction {
    op: Op,
    tests: [Value; 2],
    needs_both: bool,
}

impl Junction {
    /// A select is the form of a junction whose second condition may be poison.
    fn of(ir: &Ir, condition: Value) -> Option<Self> {
        let op = ir.producer(condition)?;
        let (tests, needs_both) = match *ir.operands(op) {
            [a, b] if ir.is::<AndI>(op) || ir.is::<OrI>(op) => ([a, b], ir.is::<AndI>(op)),
            [a, b, no] if ir.is::<Select>(op) && (no == a || ir.constant_int(no) == Some(0)) => {
                ([a, b], true)
            }
            [a, yes, b]
                if ir.is::<Select>(op) && (yes == a || ir.constant_int(yes) == Some(-1)) =>
            {
                ([a, b], false)
            }
            _ => return None,
        };
        Some(Self { op, tests, needs_both })
    }

    /// The junction that makes a condition in a block, if only one op uses it and all below it are compares.
    fn of_compares(ir: &Ir, condition: Value, block: Block, depth: u32) -> Option<Self> {
        let junction = Self::of(ir, condition).filter(|it| ir.block_of(it.op) == Some(block))?;
        let is_test = |&value: &Value| {
            let compares =
                ir.producer(value).is_some_and(|op| ir.is::<CmpI>(op) || ir.is::<CmpF>(op));
            compares || (depth > 1 && Self::of_compares(ir, value, block, depth - 1).is_some())
        };
        let first_user = ir.users(condition).next();
        let has_one_user = ir.users(condition).take(3).all(|user| Some(user) == first_user);
        (has_one_user && junction.tests.iter().all(is_test)).then_some(junction)
    }
}

pub(super) fn split_junctions(ir: &mut Ir, body: Region) -> Result {
    for block in ir.blocks(body).collect::<Vec<_>>() {
        split(ir, block, block)?;
    }
    Ok(())
}

/// Splits the branch that ends `block`, whose condition was computed in `origin`.
fn split(ir: &mut Ir, origin: Block, block: Block) -> Result {
    let Some(branch) = ir.last_op(block).and_then(|op| ir.cast::<CondBr>(op)) else {
        return Ok(());
    };
    let condition = branch.condition(ir);
    let junction =
        Junction::of_compares(ir, condition, origin, DEPTH).filter(|_| ir.has_one_use(condition));
    let Some(Junction { op, tests: [first, second], needs_both }) = junction else { return Ok(()) };
    let (rest, mut again) = (ir.insert_block_after(block, &[]), ir.describe(branch.op()));
    again.operands[0] = second;
    ir.build_before(branch.op());
    ir.build_at(Cursor::End(rest), |ir| ir.create(&again));
    ir.set_operand(branch.op(), 0, first);
    ir.update_edges(branch.op(), |_, edge, to, passed| {
        if edge != usize::from(needs_both) {
            *to = rest;
            passed.clear();
        }
    });
    ir.erase(op)?;
    split(ir, origin, block)?;
    split(ir, origin, rest)
}
