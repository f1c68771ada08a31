//! What the ops of `ub` do.

use ropt_ir::interpret::{Datum, Fault, Meaning};

pub(super) const POISON: Meaning = Meaning(|code, ir, op| {
    code.constant(op, Datum::splat(ir.cx(), ir.ty(ir.result(op)), Datum::poison(ir.loc(op)))?)
});

pub(super) const UNREACHABLE: Meaning = Meaning(|_, _, _| Err(Fault::undefined("is reached")));
