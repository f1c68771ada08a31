//! `scf.parallel` and `scf.forall` as nests of `scf.for`.

use ropt_dialects::scf;
use ropt_ir::prelude::*;

use super::splice::block_of;

/// Replaces an op with a loop for each lower bound, upper bound and step, around its body.
fn nest(ir: &mut Ir, op: Op, bounds: &[[Value; 3]], inits: &[Value]) -> Outcome {
    let body = block_of(ir, ir.regions(op)[0]);
    let last = ir.last_op(body).ok_or("its body is empty")?;
    let (mut variables, mut carried, mut yields) =
        (Values::new(), Values::from_slice(inits), Vec::new());
    let mut results = None;
    for &bounds in bounds {
        let made = scf::For::with_body(ir, bounds, &carried.clone(), |_, variable, args| {
            variables.push(variable);
            carried = args.into();
            args.into()
        });
        let own = Values::from_slice(made.results(ir));
        match yields.pop() {
            Some(outer) => ir.set_operands(outer, &own),
            None => results = Some(own),
        }
        yields.extend(ir.last_op(block_of(ir, made.body(ir))));
        ir.set_cursor(Cursor::Before(yields[0]));
    }
    ir.inline_block(body, ir.cursor(), &variables)?;
    for (index, so_far) in carried.iter_mut().enumerate() {
        *so_far =
            ir.inline_region(ir.regions(last)[index], &[*so_far, ir.operand(last, index)])?[0];
    }
    ir.erase(last)?;
    yields.into_iter().for_each(|innermost| ir.set_operands(innermost, &carried));
    ir.replace(op, &results.unwrap_or(carried));
    Ok(())
}

pub(super) fn lower_parallel(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = scf::Parallel::assume(op);
    let lists = [view.lower_bounds(ir), view.upper_bounds(ir), view.steps(ir)];
    let bounds: Vec<_> = (0..lists[0].len()).map(|index| lists.map(|list| list[index])).collect();
    nest(ir, op, &bounds, &Values::from_slice(view.inits(ir)))
}

pub(super) fn lower_forall(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let view = scf::Forall::assume(op);
    if !view.outputs(ir).is_empty() {
        return Err("its outputs are tensors, which must be bufferized first".into());
    }
    let lists = view.bounds(ir);
    let bounds =
        (0..lists[0].len()).map(|index| lists.each_ref().map(|list| list[index].value(ir)));
    let bounds: Vec<_> = bounds.collect();
    nest(ir, op, &bounds, &[])
}
