//! Putting an op's regions in its place.

use ropt_dialects::cf;
use ropt_ir::prelude::*;

/// The block of a region that is declared to have one.
pub(super) fn block_of(ir: &Ir, region: Region) -> Block {
    ir.entry_block(region).expect("the verifier has seen its block")
}

/// Erases the op that ends a block, and gives its operands.
pub(super) fn take_terminator(ir: &mut Ir, block: Block) -> Result<Values> {
    let last = ir.last_op(block).expect("the verifier has seen its terminator");
    let operands = ir.operands(last).into();
    ir.erase(last).map(|()| operands)
}

/// The gap that is cut into a block for an op's regions.
pub(super) struct Gap {
    op: Op,
    region: Region,
    /// The block that holds what came before the op. It needs a terminator.
    pub(super) head: Block,
    /// Where control goes after the op.
    pub(super) exit: Block,
    /// Whether `exit` takes the op's results as arguments.
    passes_results: bool,
    /// The block that follows the gap.
    next: Option<Block>,
}

impl Gap {
    /// Cuts the op's block, and leaves the cursor at the end of the head. `joins` tells whether the op
    /// is left in more than one way, so that its results must be block arguments.
    pub(super) fn open(ir: &mut Ir, op: Op, joins: bool) -> Outcome<Self> {
        let head = ir.block_of(op).ok_or("it is in no block")?;
        let region = ir.region_of(head).ok_or("it is in no region")?;
        if ir.parent(op).is_some_and(|parent| ir.has(parent, Traits::GRAPH_REGIONS)) {
            return Err("the region around it cannot have branches".into());
        }
        // A branch that only hands on the results needs no block of its own.
        let results = Values::from_slice(ir.results(op));
        let onward = ir.next_op(op).and_then(|next| ir.cast::<cf::Br>(next)).filter(|branch| {
            *branch.dest_operands(ir) == *results && results.iter().all(|&it| ir.has_one_use(it))
        });
        let exit = match onward {
            Some(branch) => {
                let dest = branch.dest(ir);
                ir.erase(branch.op()).map(|()| dest)?
            }
            None => ir.split_block(op),
        };
        for &result in results.iter().filter(|_| joins && onward.is_none()) {
            let arg = ir.add_arg(exit, ir.ty(result), ir.loc(op));
            ir.replace_all_uses(result, arg);
        }
        ir.set_cursor(Cursor::End(head));
        let passes_results = joins || onward.is_some();
        Ok(Self { op, region, head, exit, passes_results, next: ir.next_block(head) })
    }

    /// Moves a region's blocks into the gap, after those that are there.
    pub(super) fn take(&self, ir: &mut Ir, region: Region) {
        ir.move_blocks(region, self.region, self.next);
    }

    /// What a branch to the exit passes, when these values are the op's results.
    pub(super) fn leave<'a>(&self, ir: &mut Ir, results: &'a [Value]) -> &'a [Value] {
        if self.passes_results {
            return results;
        }
        for (index, &value) in results.iter().enumerate() {
            ir.replace_all_uses(ir.results(self.op)[index], value);
        }
        &[]
    }

    /// Erases the op.
    pub(super) fn close(self, ir: &mut Ir) -> Outcome {
        Ok(ir.erase(self.op)?)
    }
}
