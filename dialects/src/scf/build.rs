//! Making `scf` ops with their bodies, and reading their bounds.

use ropt_ir::prelude::*;

use super::{For, Forall, If, Yield};
use crate::index_list::{MixedIndices, merge};

/// Gives a region a block, which `body` fills and which yields what that returns.
fn fill(
    ir: &mut Ir,
    region: Region,
    args: &[Type],
    body: impl FnOnce(&mut Ir, &[Value]) -> Values,
) {
    let block = ir.append_block(region, args);
    let args = Values::from_slice(ir.args(block));
    ir.build_at(Cursor::End(block), |ir| {
        let yielded = body(ir, &args);
        Yield::create(ir, &yielded);
    });
}

impl For {
    /// Makes a signed loop at the cursor. `body` is given the induction variable and the carried
    /// values, and returns those of the next trip.
    pub fn with_body(
        ir: &mut Ir,
        [lower, upper, step]: [Value; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Ir, Value, &[Value]) -> Values,
    ) -> Self {
        let mut types = ir.types(inits);
        let op = For::create(ir, &types, lower, upper, step, inits);
        types.insert(0, ir.ty(lower));
        fill(ir, op.body(ir), &types, |ir, args| body(ir, args[0], &args[1..]));
        op
    }
}

impl If {
    /// Makes a conditional at the cursor. `branch` builds the region for `true` and then that for
    /// `false`, and returns what it yields.
    pub fn with_branches(
        ir: &mut Ir,
        types: &[Type],
        condition: Value,
        mut branch: impl FnMut(&mut Ir, bool) -> Values,
    ) -> Self {
        let op = If::create(ir, types, condition);
        fill(ir, op.then_region(ir), &[], |ir, _| branch(ir, true));
        fill(ir, op.else_region(ir), &[], |ir, _| branch(ir, false));
        op
    }
}

impl Forall {
    /// Its lower bounds, upper bounds and steps.
    pub fn bounds(self, ir: &Ir) -> [MixedIndices; 3] {
        [
            merge(self.lower_bounds(ir), self.static_lower_bound(ir)),
            merge(self.upper_bounds(ir), self.static_upper_bound(ir)),
            merge(self.steps(ir), self.static_step(ir)),
        ]
    }
}
