//! Affine loops and conditions as those of `scf`.

use ropt_dialects::arith::{self, AndI, AtomicKind, CmpI, IntPredicate};
use ropt_dialects::{affine, scf};
use ropt_ir::prelude::*;

use super::expand::{Inputs, index};

/// Turns an op into `new`, which keeps its regions and attributes, and its yields into `scf.yield`.
fn rewrite_with_yields(ir: &mut Ir, op: Op, mut new: NewOp) {
    // The op changes first, so that it is converted before its terminators are looked at.
    new.extra_attrs = ir.extra_dictionary(op);
    ir.rewrite(op, &new);
    for position in 0..ir.regions(op).len() {
        let last = ir.last_block(ir.regions(op)[position]).and_then(|block| ir.last_op(block));
        if let Some(last) = last {
            ir.rewrite(last, &scf::Yield::describe(ir.cx(), ir.operands(last)));
        }
    }
}

pub(super) fn lower_for(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::For::assume(op);
    let (lower, upper) = (view.lower_bound_map(ir), view.upper_bound_map(ir));
    let lower = Inputs::new(lower.dims, view.lower_operands(ir)).extreme(ir, &lower.results, true);
    let upper = Inputs::new(upper.dims, view.upper_operands(ir)).extreme(ir, &upper.results, false);
    let step = index(ir, view.step(ir));
    rewrite_with_yields(ir, op, scf::For::describe(ir.cx(), lower, upper, step, view.inits(ir)));
    Ok(())
}

pub(super) fn lower_if(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let set = affine::If::assume(op).condition(ir);
    let (inputs, zero, mut all) = (Inputs::new(set.dims, ir.operands(op)), index(ir, 0), None);
    for (expr, is_equality) in &set.constraints {
        let value = inputs.expand(ir, expr);
        let predicate = if *is_equality { IntPredicate::Eq } else { IntPredicate::Sge };
        let holds = CmpI::build(ir, predicate, value, zero);
        all = Some(all.map_or(holds, |so_far| AndI::build(ir, so_far, holds)));
    }
    let condition = all.unwrap_or_else(|| arith::integer(ir, Type::I1, 1));
    rewrite_with_yields(ir, op, scf::If::describe(ir.cx(), condition));
    Ok(())
}

/// The value that a reduction starts from, in every lane of a type that `arith` has.
fn identity(cx: &Context, kind: AtomicKind, ty: Type) -> Option<Attr> {
    use AtomicKind::*;
    let lane = ty.lane(cx);
    if let Some(format) = lane.as_float() {
        let value = match kind {
            MulF => 1.0,
            MaximumF => f64::NEG_INFINITY,
            MinimumF => f64::INFINITY,
            _ => 0.0,
        };
        return Some(Attr::float_bits(cx, lane, format.round(value)));
    }
    // The verifier allows minima and maxima only of integers with a sign, which `arith` lacks.
    let value = if kind == AndI { -1 } else { i64::from(kind == MulI) };
    lane.is_int_or_index().then(|| Attr::int(cx, lane, value))
}

pub(super) fn lower_parallel(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = affine::Parallel::assume(op);
    let (kinds, types) = (view.kinds(ir), ir.types(view.results(ir)));
    let identities = kinds.iter().zip(&types).map(|(&kind, &ty)| identity(ir.cx(), kind, ty));
    let identities: Vec<_> =
        identities.collect::<Option<_>>().ok_or("`arith` has no constant of a result's type")?;
    let last = ir.last_block(view.body(ir)).and_then(|block| ir.last_op(block));
    let last = last.ok_or("its body is empty")?;
    let counts_up = view.step_sizes(ir).iter().all(|&step| step > 0);
    ensure!(ir, op, counts_up, "can be lowered only if its steps are positive");

    let inputs = view.maps(ir).map(|(map, inputs)| Inputs::new(map.dims, inputs));
    let bounds = view.bounds(ir);
    let [mut lower, mut upper] = [0, 1].map(|side| -> Values {
        bounds[side].iter().map(|group| inputs[side].extreme(ir, group, side == 0)).collect()
    });
    let mut steps: Values = view.step_sizes(ir).iter().map(|&step| index(ir, step)).collect();
    if let (true, Some(body)) = (steps.is_empty(), ir.entry_block(view.body(ir))) {
        // `scf.parallel` needs a variable, so it counts one trip.
        ir.add_arg(body, Type::INDEX, ir.loc(op));
        [lower, upper, steps] = [0, 1, 1].map(|it| Values::from_elem(index(ir, it), 1));
    }
    let inits: Values =
        identities.iter().zip(&types).map(|(&it, &ty)| arith::splat(ir, ty, it)).collect();
    ir.rewrite(op, &scf::Parallel::describe(ir.cx(), &lower, &upper, &steps, &inits));

    let mut reduce = scf::Reduce::describe(ir.cx(), ir.operands(last));
    for (&kind, &ty) in kinds.iter().zip(&types) {
        let region = ir.create_region();
        let block = ir.append_block(region, &[ty, ty]);
        ir.set_cursor(Cursor::End(block));
        let combined = kind.combine(ir, ir.args(block)[0], ir.args(block)[1]);
        scf::ReduceReturn::create(ir, combined);
        reduce.regions.push(region);
    }
    ir.build_before(last);
    ir.create(&reduce);
    ir.erase(last)?;
    Ok(())
}
