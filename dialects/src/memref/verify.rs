//! Checking allocations, globals and accesses.

use ropt_ir::prelude::*;

use super::layout::{self, ranked};
use super::*;
use crate::arith::AtomicKind;

pub(super) fn subscripts(ir: &Ir, op: Op, memref: Value, indices: &[Value]) -> Result {
    let (rank, count) = (ranked(ir, memref).shape.len(), indices.len());
    ensure!(ir, op, rank == count, "has {count} indices for a memref of rank {rank}");
    Ok(())
}

/// Checks that there is a size for each `?` in the shape of the op's result.
pub(super) fn dynamic_sizes(ir: &Ir, op: Op, given: usize) -> Result {
    let wanted = layout::dynamic_count(&ranked(ir, ir.result(op)).shape);
    ensure!(ir, op, given == wanted, "is given {given} sizes for {wanted} dynamic dimensions");
    Ok(())
}

/// Checks that the first operand and the result have one element type.
pub(super) fn keeps_element(ir: &Ir, op: Op) -> Result {
    let element = |value| ir.ty(value).element(ir.cx());
    let is_kept = element(ir.operand(op, 0)) == element(ir.result(op));
    ensure!(ir, op, is_kept, "cannot change the element type");
    Ok(())
}

/// Checks that the first operand and the result are in one address space.
pub(super) fn keeps_space(ir: &Ir, op: Op) -> Result {
    let space = |value| layout::space(ir.cx(), ir.ty(value));
    let is_kept = space(ir.operand(op, 0)) == space(ir.result(op));
    ensure!(ir, op, is_kept, "cannot change the address space");
    Ok(())
}

/// Checks that neither the first operand nor the result has a layout.
pub(super) fn identity_layouts(ir: &Ir, op: Op) -> Result {
    for ty in [ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op))] {
        let is_plain = ty.as_memref(ir.cx()).is_none_or(|it| layout::is_identity(ir.cx(), it));
        ensure!(ir, op, is_plain, "needs the identity layout, which {} lacks", ty.show(ir.cx()));
    }
    Ok(())
}

/// Checks that two memrefs can have one shape at run time.
pub(super) fn shapes_agree(ir: &Ir, op: Op, a: Value, b: Value) -> Result {
    let (cx, a, b) = (ir.cx(), ir.ty(a), ir.ty(b));
    let agree = a.shape(cx).zip(b.shape(cx)).is_none_or(|(a, b)| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| layout::may_equal(a, b))
    });
    ensure!(ir, op, agree, "needs one shape, but has {} and {}", a.show(cx), b.show(cx));
    Ok(())
}

pub(super) fn allocation(ir: &Ir, op: Op) -> Result {
    dynamic_sizes(ir, op, ir.operand_group(op, Alloc::DYNAMIC_SIZES).len())?;
    let given = ir.operand_group(op, Alloc::SYMBOLS).len();
    let wanted = layout::symbol_count(ir.cx(), ranked(ir, ir.result(op)));
    ensure!(ir, op, given == wanted, "is given {given} symbols for a layout that has {wanted}");
    Ok(())
}

pub(super) fn alloca(ir: &Ir, op: Op) -> Result {
    let has_scope = ir.ancestors(op).any(|outer| ir.has(outer, Traits::ALLOCATION_SCOPE));
    ensure!(ir, op, has_scope, "must be in an op that frees stack memory, such as a function");
    allocation(ir, op)
}

pub(super) fn realloc(ir: &Ir, op: Op) -> Result {
    identity_layouts(ir, op)?;
    keeps_space(ir, op)?;
    keeps_element(ir, op)?;
    dynamic_sizes(ir, op, ir.operands(op).len() - 1)
}

pub(super) fn gives_parent_results(ir: &Ir, op: Op) -> Result {
    let Some(parent) = ir.parent(op) else { return Ok(()) };
    let (given, wanted) = (ir.types(ir.operands(op)), ir.types(ir.results(parent)));
    if given == wanted {
        return Ok(());
    }
    let show =
        |types: Types| types.iter().map(|ty| ty.show(ir.cx())).collect::<Vec<_>>().join(", ");
    let culprit = if ir.is::<AllocaScope>(parent) { parent } else { op };
    Err(ir.error(culprit, format!("yields ({}) where ({}) is needed", show(given), show(wanted))))
}

pub(super) fn global(ir: &Ir, op: Global) -> Result {
    let (cx, ty) = (ir.cx(), op.r#type(ir));
    let Some(memref) = ty.as_memref(cx).filter(|it| !it.shape.contains(&DYNAMIC)) else {
        return Err(ir.error(op, format!("must be a memref of static shape, not {}", ty.show(cx))));
    };
    let Some(value) = op.initial_value(ir).filter(|&value| value != Attr::UNIT) else {
        return Ok(());
    };
    let fits = value.ty(cx).is_some_and(|own| {
        own.shape(cx) == Some(&memref.shape) && own.element(cx) == Some(memref.element)
    });
    let is_elements = value.interned(cx).is_some_and(|it| !matches!(it, AttrKind::TypedString(..)));
    ensure!(ir, op, fits && is_elements, "needs the elements of a {} as its value", ty.show(cx));
    Ok(())
}

pub(super) fn get_global(ir: &Ir, op: GetGlobal, symbols: &Symbols) -> Result {
    let (cx, name) = (ir.cx(), op.name(ir));
    let Some(global) = symbols.lookup(ir, op.op(), name).and_then(|it| ir.cast::<Global>(it))
    else {
        return Err(ir.error(op, format!("refers to @{}, which is no global", name.text(cx))));
    };
    let ty = global.r#type(ir);
    ensure!(ir, op, ty == ir.ty(op.result(ir)), "needs the global's type, {}", ty.show(cx));
    Ok(())
}

pub(super) fn prefetch(ir: &Ir, op: Prefetch) -> Result {
    ensure!(ir, op, (0..=3).contains(&op.locality_hint(ir)), "needs a locality from 0 to 3");
    subscripts(ir, op.op(), op.memref(ir), op.indices(ir))
}

pub(super) fn copy(ir: &Ir, op: CopyElements) -> Result {
    let (source, target) = (op.source(ir), op.target(ir));
    let is_same = ir.ty(source).element(ir.cx()) == ir.ty(target).element(ir.cx());
    ensure!(ir, op, is_same, "needs a source and a target of one element type");
    shapes_agree(ir, op.op(), source, target)
}

pub(super) fn atomic_rmw(ir: &Ir, op: AtomicRmw) -> Result {
    use AtomicKind::*;
    subscripts(ir, op.op(), op.memref(ir), op.indices(ir))?;
    let (kind, ty) = (op.kind(ir), ir.ty(op.value(ir)));
    let wants_float = matches!(kind, AddF | MulF | MaximumF | MinimumF | MaxNumF | MinNumF);
    let fits = kind == Assign || wants_float == ty.is_float();
    ensure!(ir, op, fits, "is of a kind that does not work on {}", ty.show(ir.cx()));
    Ok(())
}

pub(super) fn generic_atomic_rmw(ir: &Ir, op: GenericAtomicRmw) -> Result {
    let ty = ir.ty(op.result(ir));
    let fits = ir.entry_block(op.body(ir)).is_some_and(|body| ir.types(ir.args(body))[..] == [ty]);
    ensure!(ir, op, fits, "needs a body with one argument, of type {}", ty.show(ir.cx()));
    match ir.walk(op.op()).find(|&inner| !ir.has_only_effects(inner, &[])) {
        Some(inner) => Err(ir.error(inner, "has effects, so it cannot be in an atomic update")),
        None => Ok(()),
    }
}

pub(super) fn metadata(ir: &Ir, op: ExtractStridedMetadata) -> Result {
    let (cx, source) = (ir.cx(), ranked(ir, op.source(ir)));
    let (base, count) = (layout::contiguous_type(cx, source, &[]), 2 + 2 * source.shape.len());
    ensure!(ir, op, ir.results(op.op()).len() == count, "needs {count} results for this rank");
    ensure!(ir, op, ir.ty(op.base_buffer(ir)) == base, "gives a base of type {}", base.show(cx));
    Ok(())
}

pub(super) fn assume_alignment(ir: &Ir, op: AssumeAlignment) -> Result {
    let is_valid = u32::try_from(op.alignment(ir)).is_ok_and(u32::is_power_of_two);
    ensure!(ir, op, is_valid, "needs an alignment that is a power of two");
    Ok(())
}

pub(super) fn distinct_objects(ir: &Ir, op: DistinctObjects) -> Result {
    let (operands, results) = (op.operands(ir), op.results(ir));
    ensure!(ir, op, !operands.is_empty(), "needs at least one memref");
    ensure!(ir, op, ir.types(operands) == ir.types(results), "gives the types that it takes");
    Ok(())
}
