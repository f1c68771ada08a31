//! `arith` and `math` stay as they are, apart from choosing between values whose type converts.

use std::iter::zip;

use ropt_dialects::{arith, math};
use ropt_ir::Signedness;
use ropt_ir::prelude::*;

use super::Lowering;

/// The lowering of the `arith` and `math` dialects, and of signed and unsigned integer types.
pub static LOWERING: Lowering = Lowering {
    patterns: &[PATTERNS],
    kept: &[arith::OPS, math::OPS],
    convert_type: Some(signless),
    ..Lowering::NONE
};

rules! {
    static PATTERNS;

    arith::Select => fn select_each_part;
}

fn signless(_: &Context, ty: Type) -> Option<Types> {
    let (width, signedness) = ty.as_integer()?;
    (signedness != Signedness::Signless).then(|| Types::from_slice(&[Type::int(width)]))
}

pub(crate) fn select_each_part(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let select = arith::Select::assume(op);
    let condition = select.condition(ir);
    if ir.ty(condition) != Type::I1 || env.convert_type(ir.ty(select.result(ir))).is_none() {
        return Err("it does not choose a whole value whose type changes".into());
    }
    let [yes, no] = [select.true_value(ir), select.false_value(ir)].map(|it| env.converted(ir, it));
    let parts: Values =
        zip(yes, no).map(|(yes, no)| arith::Select::build(ir, condition, yes, no)).collect();
    env.replace_converted(ir, op, &parts);
    Ok(())
}
