//! Vectors that no register holds.

use ropt_ir::prelude::*;

use crate::codegen::Machine;

/// One step for a vector type that no register holds. The types may be converted in turn. `None` refuses it.
pub(super) fn convert(_: &Machine, _: &Context, _: Type) -> Option<Types> {
    None
}

/// Rewrites an op that has a vector, and a type that no register holds. Functions, calls, branches and
/// selects of whole values do not come here.
pub(super) fn legalize(_: &mut Ir, _: &mut Env, _: Op) -> Outcome {
    Err("the target has no register for its vectors".into())
}
