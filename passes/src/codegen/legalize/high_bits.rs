//! The bits above a promoted integer.

use ropt_dialects::arith::{self, ShLI, ShRSI, ShRUI};
use ropt_ir::prelude::*;

/// The wider integer that holds a promoted one, extended with its sign or with zeros.
pub(super) fn extended(ir: &mut Ir, env: &mut Env, value: Value, signed: bool) -> Value {
    let wide = env.converted(ir, value)[0];
    let [bits, room] = [value, wide].map(|it| ir.ty(it).int_width().unwrap_or(0));
    let spare = arith::integer(ir, ir.ty(wide), (room - bits).into());
    let raised = ShLI::build(ir, wide, spare);
    if signed { ShRSI::build(ir, raised, spare) } else { ShRUI::build(ir, raised, spare) }
}
