//! The scan before the conversion: it gives `index` the target's width, and finds the types that no
//! register holds.

use ropt_dialects::{arith, func};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use super::types::holds;
use crate::codegen::Machine;

/// The types that the conversion must look out for.
#[derive(Default)]
pub(super) struct Found {
    /// Each type of a value that no register holds, with the first place that has it.
    pub(super) unheld: Vec<(Type, Loc)>,
    /// Whether there is a vector.
    pub(super) vectors: bool,
    /// Whether there is a scaling, or a signature with a type that no register holds.
    pub(super) others: bool,
}

/// Every op on `index` is also an op on integers, so the values change type where they are.
pub(super) fn retype(ir: &mut Ir, machine: &Machine, root: Op) -> Found {
    let (cx, word) = (ir.cx(), machine.target.layout().word());
    let fixed = |ty: Type| if ty.lane(cx) == Type::INDEX { ty.with_element(cx, word) } else { ty };
    let mut seen = hashbrown::HashMap::new();
    let mut retype = |ir: &mut Ir, found: &mut Found, value: Value| {
        let old = ir.ty(value);
        let ty = *seen.entry(old).or_insert_with(|| {
            let ty = fixed(old);
            found.vectors |= ty.as_vector(cx).is_some();
            if !holds(machine, cx, ty) && found.unheld.iter().rev().all(|&(known, _)| known != ty) {
                found.unheld.push((ty, ir.value_loc(value)));
            }
            ty
        });
        ir.set_type(value, ty);
    };
    let (mut casts, mut found) = (Vec::new(), Found::default());
    let mut ops = Vec::with_capacity(ir.op_count());
    ops.extend(ir.walk(root));
    for op in ops {
        for index in 0..ir.results(op).len() {
            retype(ir, &mut found, ir.results(op)[index]);
        }
        if let Some(constant) = ir.cast::<arith::Constant>(op) {
            let value = constant.value(ir);
            if let Some(integer) = value.as_int(cx).filter(|_| value.ty(cx) == Some(Type::INDEX)) {
                constant.set_value(ir, Attr::int(cx, word, integer));
            } else if let Some(dense) = value.as_dense(cx).filter(|it| fixed(it.ty) != it.ty) {
                let size = DenseElements::element_bytes(cx, word);
                let bytes =
                    dense.bytes().chunks(8).flat_map(|lane| &lane[..size]).copied().collect();
                constant.set_value(ir, DenseElements::from_bytes(cx, fixed(dense.ty), bytes));
            }
        } else if ir.is::<arith::IndexCast>(op) || ir.is::<arith::IndexCastUI>(op) {
            casts.push(op);
        } else if ir.is::<arith::ScalingExtF>(op) || ir.is::<arith::ScalingTruncF>(op) {
            found.others = true;
        } else if let Some(function) = ir.cast::<func::Func>(op) {
            let signature = function.signature(ir);
            let [inputs, results] = [&signature.inputs, &signature.results]
                .map(|all| all.iter().copied().map(fixed).collect::<Types>());
            function.set_function_type(ir, Type::function(cx, &inputs, &results));
            found.others |= inputs.iter().chain(&results).any(|&ty| !holds(machine, cx, ty));
            let args: Vec<Value> =
                ir.blocks(function.body(ir)).flat_map(|block| ir.args(block)).copied().collect();
            args.into_iter().for_each(|arg| retype(ir, &mut found, arg));
        }
    }
    for cast in casts {
        ir.build_before(cast);
        let (input, ty) = (ir.operand(cast, 0), ir.ty(ir.result(cast)));
        let resized = super::promote::resize(ir, input, ty, ir.is::<arith::IndexCast>(cast));
        ir.replace(cast, &[resized]);
    }
    found
}
