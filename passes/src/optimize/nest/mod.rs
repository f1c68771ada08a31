//! Transforms of nests of `scf.for` loops whose effects are all loads and stores.

mod dependence;
mod estimate;
mod figures;
mod guard;
mod jam;
mod lanes;
mod model;
mod order;
mod plan;
mod profile;
mod reduction;
mod registers;
mod repeats;
mod split;
mod stages;
mod vectorize;
mod widen;

use ropt_dialects::scf;
use ropt_ir::Severity;
use ropt_ir::def::LoopLike;
use ropt_ir::prelude::*;

use self::guard::{Guard, version};
use self::lanes::Lanes;
pub(super) use self::model::trip_count;
use self::model::{Nest, loop_of};
use self::plan::{Action, Planner, widest};
use super::Costs;

/// The time, in ops, that one more instruction has to save in a nest that runs once: in a small function,
/// and for each op that the function has. Code also costs compile time, most of all in a large function.
const PRICE: f32 = 0.5;
const PRICE_PER_OP: f32 = 0.02;

/// How often a loop that is no part of a nest is taken to repeat what is in it.
const REPEATS: f32 = 16.0;

/// Rewrites each nest in `root`, and tells whether any changed.
pub(super) fn rewrite_nests(
    ir: &mut Ir,
    env: &mut Env,
    root: Op,
    costs: Costs,
    explains: bool,
) -> Result<bool> {
    let (mut pending, mut changed) = (vec![(root, PRICE)], false);
    while let Some((op, price)) = pending.pop() {
        let mut rewriter = Rewriter { env, costs, explains, guard: Guard::default(), price };
        match ir.cast::<scf::For>(op).map(|it| Nest::new(ir, it)) {
            Some(Ok(nest)) => {
                changed |= rewriter.rewrite(ir, nest)?;
                continue;
            }
            Some(Err((obstacle, reason)))
                if explains && !ir.walk(op).any(|it| ir.is::<scf::For>(it)) =>
            {
                rewriter.remark(ir, op, || {
                    format!("this loop is not vectorized: `{}` {reason}", ir.name(obstacle))
                });
            }
            _ => {}
        }
        let price = match ir.def(op).interface::<LoopLike>() {
            Some(_) => (price / REPEATS).max(PRICE),
            None if ir.has(op, Traits::ISOLATED) && !ir.has(op, Traits::SYMBOL_TABLE) => {
                PRICE + PRICE_PER_OP * ir.walk(op).count() as f32
            }
            None => price,
        };
        let (blocks, start) = (ir.blocks_in(op), pending.len());
        pending.extend(
            blocks
                .flat_map(|it| ir.ops(it))
                .filter(|&it| !ir.regions(it).is_empty())
                .map(|it| (it, price)),
        );
        pending[start..].reverse();
    }
    Ok(changed)
}

/// A step of the rewriting, which tells whether it changed anything.
type Phase<R> = fn(&mut R, &mut Ir, &mut Nest) -> Result<bool>;

/// The rewriting of one nest.
struct Rewriter<'a, 'e> {
    env: &'a mut Env<'e>,
    costs: Costs,
    explains: bool,
    guard: Guard,
    price: f32,
}

impl Rewriter<'_, '_> {
    fn remark(&mut self, ir: &Ir, op: Op, text: impl FnOnce() -> String) {
        if self.explains {
            self.env.report(Diagnostic::new(Severity::Remark, ir.loc(op), text()));
        }
    }

    fn rewrite(&mut self, ir: &mut Ir, mut nest: Nest) -> Result<bool> {
        let phases: [Phase<Self>; _] = [
            Self::widen_subscripts,
            |this, ir, nest| this.drop_repeats(ir, nest),
            |this, ir, nest| this.keep_in_registers(ir, nest, true),
            |this, ir, nest| Ok(this.reorder(ir, nest)),
            |this, ir, nest| Ok(this.split_at_conflicts(ir, nest)),
            |this, ir, nest| this.keep_in_registers(ir, nest, false),
        ];
        let (body, mut changed) = (nest.loops[0].body, false);
        for phase in phases {
            if phase(self, ir, &mut nest)? {
                changed = true;
                let Ok(fresh) = Nest::new(ir, loop_of(ir, body)) else { return Ok(true) };
                nest = fresh;
            }
        }
        Ok(self.vectorize_and_jam(ir, &nest) || changed)
    }

    fn vectorize_and_jam(&mut self, ir: &mut Ir, nest: &Nest) -> bool {
        let costs = self.costs;
        let mut planner = Planner::new(ir, nest, &costs, self.price);
        let (actions, lanes) = (planner.plan(), planner.lanes);
        if self.explains {
            self.explain_plan(ir, nest, &actions, &lanes);
        }
        actions.iter().for_each(|it| self.guard.assume(ir, nest, &it.needs.of_nest));
        // A rewrite replaces the results of its loop, which the tests of a later one may name.
        for action in actions.iter().rev() {
            let op = nest.op(ir, action.number);
            ir.build_before(op.op());
            if let Some(holds) = action.needs.of_scope.build(ir, nest) {
                version(ir, op.op(), holds);
            }
            for (number, stages) in action.vectors.iter().rev() {
                lanes[*number]
                    .iter()
                    .for_each(|lanes| vectorize::vectorize(ir, nest, lanes, stages));
            }
            if action.copies > 1 {
                jam::jam(ir, op, action.copies, !nest.is_innermost(action.number));
            }
        }
        !actions.is_empty()
    }

    fn explain_plan(
        &mut self,
        ir: &Ir,
        nest: &Nest,
        actions: &[Action],
        lanes: &[Result<Lanes, &'static str>],
    ) {
        for (number, lanes) in lanes.iter().enumerate() {
            let (op, vectors) =
                (nest.op(ir, number).op(), || actions.iter().flat_map(|it| &it.vectors));
            if let Some(action) = actions.iter().find(|it| it.number == number && it.copies > 1) {
                self.remark(ir, op, || {
                    let jammed = if nest.is_innermost(number) { "" } else { " and jammed" };
                    format!("this loop is unrolled{jammed}, {} trips at a time", action.copies)
                });
            }
            if let Some((_, stages)) = vectors().find(|it| it.0 == number) {
                let tested = actions
                    .iter()
                    .any(|it| it.vectors.iter().any(|it| it.0 == number) && !it.needs.is_empty());
                let tests = if tested { ", if a run-time test finds no overlap" } else { "" };
                self.remark(ir, op, || {
                    format!("this loop is vectorized, {} trips at a time{tests}", widest(stages))
                });
            } else if nest.is_innermost(number)
                && !vectors().any(|it| nest.loops[it.0].loops.contains(&number))
            {
                let reason = lanes.as_ref().err().unwrap_or(&plan::NO_GAIN);
                self.remark(ir, op, || format!("this loop is not vectorized: {reason}"));
            }
        }
    }
}
