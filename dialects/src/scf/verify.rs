//! Checking that the values which flow through `scf` ops fit.

use ropt_ir::builtin::Unregistered;
use ropt_ir::prelude::*;

use super::syntax::entry_args;
use super::{
    Condition, ExecuteRegion, For, Forall, InParallel, IndexSwitch, Parallel, Reduce, ReduceReturn,
    While, Yield,
};
use crate::index_list;

/// Checks that two lists of values, each with a description, have the same types.
pub(crate) fn same_types(
    ir: &Ir,
    op: impl Into<Op>,
    (name, values): (&str, &[Value]),
    (other_name, others): (&str, &[Value]),
) -> Result {
    let type_of = |&value: &Value| ir.ty(value);
    let show = |values: &[Value]| {
        values.iter().map(|it| type_of(it).show(ir.cx())).collect::<Vec<_>>().join(", ")
    };
    ensure!(
        ir,
        op,
        values.iter().map(type_of).eq(others.iter().map(type_of)),
        "has {name} of types ({}), but {other_name} of types ({})",
        show(values),
        show(others)
    );
    Ok(())
}

/// The op that ends a region's one block, which must be a `V`.
fn terminator<V: OpView>(ir: &Ir, op: impl Into<Op>, region: Region) -> Result<V> {
    let last = ir.entry_block(region).and_then(|block| ir.last_op(block));
    last.and_then(|last| ir.cast(last))
        .ok_or_else(|| ir.error(op, format!("needs its region to end in `{}`", V::DEF.name)))
}

/// Checks that a loop's body takes `count` induction variables of a type, and gives its other arguments.
pub(crate) fn variables<'a>(ir: &'a Ir, op: Op, count: usize, ty: Type) -> Result<&'a [Value]> {
    match entry_args(ir, ir.regions(op)[0]).split_at_checked(count) {
        Some((own, rest)) if own.iter().all(|&it| ir.ty(it) == ty) => Ok(rest),
        _ => Err(ir.error(
            op,
            format!(
                "needs its body to take {count} induction variables of type {}",
                ty.show(ir.cx())
            ),
        )),
    }
}

/// Checks the values that a loop starts from, hands to its body and gives back.
pub(crate) fn carried(ir: &Ir, op: Op, inits: &[Value], args: &[Value]) -> Result {
    same_types(ir, op, ("initial values", inits), ("results", ir.results(op)))?;
    same_types(ir, op, ("carried block arguments", args), ("results", ir.results(op)))
}

pub(super) fn for_loop(ir: &Ir, op: For) -> Result {
    carried(ir, op.op(), op.inits(ir), variables(ir, op.op(), 1, ir.ty(op.step(ir)))?)
}

pub(super) fn yields(ir: &Ir, op: Op) -> Result {
    let blocks = ir.blocks_in(op);
    for last in blocks.filter_map(|block| ir.cast::<Yield>(ir.last_op(block)?)) {
        same_types(ir, op, ("yielded values", last.operands(ir)), ("results", ir.results(op)))
            .map_err(|error| error.note(ir.loc(last.op()), "they are yielded here"))?;
    }
    Ok(())
}

pub(super) fn while_terminators(ir: &Ir, op: While) -> Result {
    terminator::<Condition>(ir, op, op.before(ir))?;
    terminator::<Yield>(ir, op, op.after(ir)).map(drop)
}

pub(super) fn while_types(ir: &Ir, op: While) -> Result {
    let before = ("arguments of its first region", entry_args(ir, op.before(ir)));
    let after = ("arguments of its second region", entry_args(ir, op.after(ir)));
    let passed = terminator::<Condition>(ir, op, op.before(ir))?.args(ir);
    let yielded = terminator::<Yield>(ir, op, op.after(ir))?.operands(ir);
    same_types(ir, op, ("initial values", op.inits(ir)), before)?;
    same_types(ir, op, ("yielded values", yielded), before)?;
    same_types(ir, op, ("values after its condition", passed), after)?;
    same_types(ir, op, ("results", op.results(ir)), after)
}

pub(crate) fn has_else(ir: &Ir, op: Op) -> Result {
    let fits = ir.results(op).is_empty() || ir.entry_block(ir.regions(op)[1]).is_some();
    ensure!(ir, op, fits, "has results, so it needs an `else`");
    Ok(())
}

pub(super) fn has_block(ir: &Ir, op: ExecuteRegion) -> Result {
    ensure!(ir, op, ir.entry_block(op.body(ir)).is_some(), "needs a block in its region");
    Ok(())
}

pub(super) fn cases(ir: &Ir, op: IndexSwitch) -> Result {
    let (mut cases, regions) = (Shape::from_slice(op.cases(ir)), op.case_regions(ir).len());
    ensure!(ir, op, cases.len() == regions, "has {} cases for {regions} regions", cases.len());
    cases.sort_unstable();
    match cases.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(ir.error(op, format!("has the case {} twice", pair[0]))),
        None => Ok(()),
    }
}

pub(super) fn parallel(ir: &Ir, op: Parallel) -> Result {
    let count = op.steps(ir).len();
    ensure!(ir, op, count > 0, "needs at least one induction variable");
    let is_even = op.lower_bounds(ir).len() == count && op.upper_bounds(ir).len() == count;
    ensure!(ir, op, is_even, "needs as many lower and upper bounds as steps");
    let is_positive = |&step: &Value| ir.constant_int(step).is_none_or(|step| step > 0);
    ensure!(ir, op, op.steps(ir).iter().all(is_positive), "needs positive steps");
    let rest = variables(ir, op.op(), count, Type::INDEX)?;
    ensure!(ir, op, rest.is_empty(), "has more block arguments than its {count} steps");
    let reduce = terminator::<Reduce>(ir, op, op.body(ir))?.op();
    let (reductions, results) = (ir.regions(reduce).len(), op.results(ir));
    ensure!(ir, op, reductions == results.len(), "needs a reduction for each result");
    same_types(ir, op, ("initial values", op.inits(ir)), ("results", results))?;
    same_types(ir, reduce, ("operands", ir.operands(reduce)), ("its loop has results", results))
}

pub(super) fn reduce(ir: &Ir, op: Reduce) -> Result {
    for (&value, &region) in op.operands(ir).iter().zip(op.reductions(ir)) {
        let (ty, args) = (ir.ty(value), ir.types(entry_args(ir, region)));
        let wanted = || ty.show(ir.cx());
        ensure!(
            ir,
            op,
            args[..] == [ty, ty],
            "needs a region with two arguments of type {}",
            wanted()
        );
        terminator::<ReduceReturn>(ir, op, region)?;
    }
    Ok(())
}

pub(super) fn reduce_return(ir: &Ir, op: ReduceReturn) -> Result {
    let first = ir.block_of(op.op()).and_then(|block| ir.args(block).get(..1));
    let Some(first) = first else { return Ok(()) };
    same_types(ir, op, ("an operand", &[op.value(ir)]), ("its region reduces values", first))
}

pub(super) fn forall(ir: &Ir, op: Forall) -> Result {
    let count = op.static_lower_bound(ir).len();
    for (what, values, statics) in [
        ("lower bounds", op.lower_bounds(ir), op.static_lower_bound(ir)),
        ("upper bounds", op.upper_bounds(ir), op.static_upper_bound(ir)),
        ("steps", op.steps(ir), op.static_step(ir)),
    ] {
        ensure!(ir, op, statics.len() == count, "needs {count} {what}, not {}", statics.len());
        index_list::verify(ir, op, what, values, statics)?;
    }
    carried(ir, op.op(), op.outputs(ir), variables(ir, op.op(), count, Type::INDEX)?)?;
    let mapping = op.mapping(ir).unwrap_or(&[]);
    let is_device =
        |attr: &Attr| matches!(*attr.kind(ir.cx()), AttrKind::Dialect(..) | AttrKind::Opaque(..));
    let fits = mapping.is_empty() || (mapping.len() == count && mapping.iter().all(is_device));
    ensure!(ir, op, fits, "needs a device's attribute in `mapping` for each induction variable");
    Ok(())
}

pub(super) fn in_parallel(ir: &Ir, op: InParallel) -> Result {
    // The ops that write a share of a tensor are all in dialects that ropt lacks.
    let mut inner = ir.blocks(op.body(ir)).flat_map(|block| ir.ops(block));
    let fits = inner.all(|inner| ir.is::<Unregistered>(inner));
    ensure!(ir, op, fits, "may hold only ops that write a part of the shared outputs");
    Ok(())
}
