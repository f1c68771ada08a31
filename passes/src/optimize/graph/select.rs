//! If-conversion: a branch around a few cheap ops becomes selects.

use ropt_dialects::arith::{self, *};
use ropt_dialects::{cf, mem};
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

/// The most ops and selects that take the place of one branch.
const LIMIT: usize = 7;

static CHEAP: &[&OpDef] = &[
    AddI::DEF,
    SubI::DEF,
    MulI::DEF,
    AndI::DEF,
    OrI::DEF,
    XOrI::DEF,
    ShLI::DEF,
    ShRSI::DEF,
    ShRUI::DEF,
    CmpI::DEF,
    Select::DEF,
    ExtSI::DEF,
    ExtUI::DEF,
    TruncI::DEF,
    AddF::DEF,
    SubF::DEF,
    MulF::DEF,
    NegF::DEF,
    CmpF::DEF,
    mem::Offset::DEF,
];

/// One way from a branch to where the two ways meet.
struct Arm {
    /// The block on the way, if there is one.
    block: Option<Block>,
    join: Block,
    passed: Values,
    cost: usize,
}

impl Arm {
    fn direct(join: Block, passed: &[Value]) -> Self {
        Self { block: None, join, passed: passed.into(), cost: 0 }
    }

    fn through(ir: &Ir, block: Block) -> Option<Self> {
        let jump = ir.cast::<cf::Br>(ir.last_op(block)?)?;
        let mut cost = 0;
        for op in ir.ops(block).filter(|&op| op != jump.op() && !ir.is::<arith::Constant>(op)) {
            cost += CHEAP.contains(&ir.def(op)).then_some(1).filter(|_| cost < LIMIT)?;
        }
        let is_private = ir.predecessor_count(block) == 1 && ir.args(block).is_empty();
        is_private.then(|| Self {
            block: Some(block),
            cost,
            ..Self::direct(jump.dest(ir), jump.dest_operands(ir))
        })
    }
}

/// Later blocks come first, so that an inner conditional is gone when the one around it is looked at.
pub(super) fn convert_branches(ir: &mut Ir, body: Region) -> Result {
    for &block in Cfg::new(ir, body).blocks().iter().rev() {
        if let Some(branch) = ir.last_op(block).and_then(|end| ir.cast::<cf::CondBr>(end))
            && let Some(arms) = arms(ir, branch)
        {
            convert(ir, block, branch, arms)?;
        }
    }
    Ok(())
}

fn arms(ir: &Ir, branch: cf::CondBr) -> Option<[Arm; 2]> {
    let mut edges = ir.edges(branch.op());
    let [(yes, to_yes), (no, to_no)] = [edges.next()?, edges.next()?];
    let [yes, no] = match [yes, no].map(|block| Arm::through(ir, block)) {
        [Some(first), Some(second)] if first.join == second.join => [first, second],
        [Some(first), _] if first.join == no => [first, Arm::direct(no, to_no)],
        [_, Some(second)] if second.join == yes => [Arm::direct(yes, to_yes), second],
        _ if yes == no => [Arm::direct(yes, to_yes), Arm::direct(no, to_no)],
        _ => return None,
    };
    let selected = || yes.passed.iter().zip(&no.passed).filter(|(a, b)| a != b);
    let is_cheap = yes.cost + no.cost + selected().count() <= LIMIT
        && selected().all(|(&it, _)| ir.ty(it).as_vector(ir.cx()).is_none());
    is_cheap.then_some([yes, no])
}

fn convert(ir: &mut Ir, block: Block, branch: cf::CondBr, [yes, no]: [Arm; 2]) -> Result {
    let condition = branch.condition(ir);
    ir.build_before(branch.op());
    ir.set_cursor(Cursor::End(block));
    ir.erase(branch.op())?;
    for arm in [yes.block, no.block].into_iter().flatten() {
        ir.last_op(arm).into_iter().try_for_each(|jump| ir.erase(jump))?;
        ir.inline_block(arm, Cursor::End(block), &[])?;
    }
    let select = |(&a, &b)| if a == b { a } else { Select::build(ir, condition, a, b) };
    let passed: Values = yes.passed.iter().zip(&no.passed).map(select).collect();
    if ir.predecessor_count(yes.join) == 0 {
        return ir.inline_block(yes.join, Cursor::End(block), &passed);
    }
    cf::Br::create(ir, yes.join, &passed);
    Ok(())
}
