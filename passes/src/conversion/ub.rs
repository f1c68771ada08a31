//! `ub` to zeros and traps.

use ropt_dialects::{arith, mem, ub};
use ropt_ir::prelude::*;

use super::Lowering;

/// The lowering of `ub`.
pub static LOWERING: Lowering = Lowering { patterns: &[TO_ZEROS], ..Lowering::NONE };

rules! {
    /// Any value may stand for poison, and any behaviour for what is undefined.
    static TO_ZEROS;

    ub::Unreachable() => mem::Trap();
    ub::Poison => fn poison_to_zero;
}

fn poison_to_zero(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (cx, ty) = (ir.cx(), ir.ty(ir.result(op)));
    if let Some(types) = env.convert_type(ty) {
        let parts: Values = types.iter().map(|&part| ub::Poison::build(ir, part)).collect();
        env.replace_converted(ir, op, &parts);
        return Ok(());
    }
    let lane = ty.as_vector(cx).map_or(ty, |vector| vector.element);
    let zero = if lane.is_int_or_index() || lane.is_float() {
        arith::zero(ir, ty)
    } else {
        mem::space_of(cx, ty).ok_or("the type has no zero")?;
        let address = arith::integer(ir, Type::INDEX, 0);
        mem::FromInteger::build(ir, ty, address)
    };
    ir.replace(op, &[zero]);
    Ok(())
}
