//! From `range` to `arith` and `scf`. A range becomes its two bounds.

use ropt::dialects::arith::{self, AddI, MaxSI, MinSI, SubI};
use ropt::dialects::scf::For;
use ropt::prelude::*;

use crate::ops::*;

pub static LOWERING: Lowering =
    Lowering { patterns: &[RULES], convert_type: Some(two_bounds), ..Lowering::NONE };

fn two_bounds(cx: &Context, ty: Type) -> Option<Types> {
    let bound = Range::of(cx, ty)?.bound(cx);
    Some(Types::from_slice(&[bound, bound]))
}

rules! {
    static RULES;

    Count(start, end) => SubI(MaxSI(start, end), start);
    Make(start, end) => parts(start, end);
    Start(parts(start, _)) => start;
    End(parts(_, end)) => end;
    Overlap(parts(a, b), parts(c, d)) => parts(MaxSI(a, c), MinSI(b, d));
    Sum => fn lower_sum;
}

fn lower_sum(ir: &mut Ir, env: &mut Env, sum: Sum) -> Outcome {
    let (bounds, ty) = (env.converted(ir, sum.range(ir)), ir.ty(sum.result(ir)));
    let [zero, one] = [0, 1].map(|number| arith::integer(ir, ty, number));
    let sweep = For::with_body(ir, [bounds[0], bounds[1], one], &[zero], |ir, at, total| {
        let term = ir.inline_region(sum.body(ir), &[at]).expect("no branch leads to an entry")[0];
        Values::from_slice(&[AddI::build(ir, total[0], term)])
    });
    ir.replace(sum.op(), &[sweep.results(ir)[0]]);
    Ok(())
}
