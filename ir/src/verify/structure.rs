//! Checking what traits and interfaces promise, and how blocks end and connect.

use crate::builtin::Unregistered;
use crate::def::{Arity, Blocks, FunctionLike, Traits};
use crate::{Attr, Ir, Op, Region, RegionSlot, Result, Type, Value, Visibility, ensure};

/// Nothing that the op names has been erased, so that other checks can follow any handle.
pub(super) fn check_handles(ir: &Ir, op: Op) -> Result {
    for (index, &operand) in ir.operands(op).iter().enumerate() {
        ensure!(
            ir,
            op,
            ir.contains_value(operand),
            "has a stale operand #{index}: its value was erased"
        );
    }
    let region = || ir.block_of(op).and_then(|block| ir.region_of(block));
    for &successor in ir.successors(op) {
        ensure!(ir, op, ir.contains_block(successor), "branches to a block that was erased");
        ensure!(
            ir,
            op,
            ir.region_of(successor) == region(),
            "branches to a block of another region"
        );
    }
    Ok(())
}

pub(super) fn check_traits(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    if def.has(Traits::TERMINATOR) || !ir.successors(op).is_empty() {
        ensure!(ir, op, ir.next_op(op).is_none(), "ends a block, so no op may follow it");
        check_edges(ir, op)?;
    }
    if !def.parents.is_empty() && !ir.parent(op).is_some_and(|it| def.parents.contains(&ir.def(it)))
    {
        let names: Vec<&str> = def.parents.iter().map(|parent| parent.name).collect();
        return Err(ir.error(op, format!("must be directly in `{}`", names.join("` or `"))));
    }
    if def.has(Traits::ELEMENTWISE) {
        check_shapes(ir, op)?;
    }
    if def.has(Traits::SYMBOL) {
        check_symbol(ir, op)?;
    }
    for (slot, declared) in (0..).zip(def.regions) {
        for &region in ir.region_group(op, RegionSlot(slot)) {
            let (entry, name) = (ir.entry_block(region), declared.name);
            let is_single = ir.single_block(region).is_some();
            match declared.blocks {
                Blocks::One => ensure!(ir, op, is_single, "needs exactly one block in `{name}`"),
                Blocks::AtMostOne => {
                    ensure!(ir, op, is_single || entry.is_none(), "takes one block in `{name}`")
                }
                Blocks::Any => {}
            }
            let Some(entry) = entry else { continue };
            let is_bare = ir.args(entry).is_empty();
            ensure!(
                ir,
                op,
                is_bare || !def.has(Traits::NO_REGION_ARGS),
                "takes no arguments in `{name}`"
            );
        }
    }
    Ok(())
}

fn check_edges(ir: &Ir, op: Op) -> Result {
    let def = ir.def(op);
    if let Some(last) = def.successors.last().filter(|last| last.arity == Arity::Variadic) {
        let (Some(operands), Some(sizes)) = (last.operands, last.sizes) else { return Ok(()) };
        let sizes =
            ir.attr(op, sizes).and_then(|it| it.as_dense_array(ir.cx(), Type::I32)).unwrap_or(&[]);
        let divides = sizes.len() + def.successors.len() - 1 == ir.successors(op).len()
            && sizes.iter().all(|&size| size >= 0)
            && sizes.iter().sum::<i64>() == ir.operand_range(op, operands).len() as i64;
        ensure!(
            ir,
            op,
            divides,
            "does not divide its operands among the blocks of `{}`",
            last.name
        );
    }
    for (index, (block, passed)) in ir.edges(op).enumerate() {
        let types = |values| <[Value]>::iter(values).map(|&value| ir.ty(value));
        if types(passed).eq(types(ir.args(block))) {
            continue;
        }
        let show = |values| types(values).map(|ty| ty.show(ir.cx())).collect::<Vec<_>>().join(", ");
        let (given, taken) = (show(passed), show(ir.args(block)));
        return Err(
            ir.error(op, format!("passes ({given}) to successor #{index}, which takes ({taken})"))
        );
    }
    Ok(())
}

fn check_shapes(ir: &Ir, op: Op) -> Result {
    let is_scalar = |&value| ir.ty(value).is_scalar();
    if ir.operands(op).iter().all(is_scalar) && ir.results(op).iter().all(is_scalar) {
        return Ok(());
    }
    let cx = ir.cx();
    let types = || ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value));
    let has_lanes = |ty: &Type| ty.lane(cx) != *ty;
    let Some(first) = types().find(has_lanes) else { return Ok(()) };
    let is_mapped = ir.types(ir.results(op)).iter().all(has_lanes)
        && ir.types(ir.operands(op)).iter().any(has_lanes);
    ensure!(
        ir,
        op,
        is_mapped,
        "works lane by lane, so it cannot mix scalars with {}",
        first.show(cx)
    );
    let agree = |ty: Type| match (first.as_vector(cx), ty.as_vector(cx)) {
        (Some(a), Some(b)) => a.shape == b.shape && a.scalable == b.scalable,
        (None, None) => first.shape(cx).zip(ty.shape(cx)).is_none_or(|(a, b)| {
            a.len() == b.len()
                && a.iter().zip(b).all(|(&a, &b)| a == b || a.min(b) == crate::DYNAMIC)
        }),
        _ => false,
    };
    match types().filter(has_lanes).find(|&ty| !agree(ty)) {
        Some(other) => Err(
            ir.error(op, format!("needs one shape, not {} and {}", first.show(cx), other.show(cx)))
        ),
        None => Ok(()),
    }
}

fn check_symbol(ir: &Ir, op: Op) -> Result {
    let cx = ir.cx();
    if let Some(word) = ir.attr_named(op, "sym_visibility").and_then(Attr::as_string) {
        let is_known = matches!(word.bytes(cx), b"public" | b"private" | b"nested");
        ensure!(ir, op, is_known, "needs its visibility to be public, private or nested");
    }
    if let Some(parent) = ir.parent(op).filter(|_| ir.symbol_name(op).is_some()) {
        let is_table = ir.has(parent, Traits::SYMBOL_TABLE) || ir.is::<Unregistered>(parent);
        ensure!(ir, op, is_table, "defines a symbol, which cannot be in `{}`", ir.name(parent));
    }
    let Some(function) = ir.def(op).interface::<FunctionLike>() else { return Ok(()) };
    let signature = ir.attr(op, function.signature).and_then(|it| it.as_type()?.as_function(cx));
    let signature = signature.ok_or_else(|| ir.error(op, "needs a function type"))?;
    for (slot, types) in
        [(function.arg_attrs, &signature.inputs), (function.result_attrs, &signature.results)]
    {
        let Some(all) = ir.attr(op, slot).and_then(|it| it.as_array(cx)) else { continue };
        let name = ir.def(op).attrs[usize::from(slot.0)].name;
        ensure!(ir, op, all.len() == types.len(), "needs {} dictionaries in `{name}`", types.len());
        for (key, _) in all.iter().filter_map(|it| it.as_dictionary(cx)).flatten() {
            let key = key.text(cx);
            ensure!(
                ir,
                op,
                key.contains('.'),
                "has `{key}` in `{name}`, which needs a dialect prefix"
            );
        }
    }
    match ir.entry_block(ir.regions(op)[0]) {
        None => ensure!(
            ir,
            op,
            ir.visibility(op) != Visibility::Public,
            "has no body, so it must be `private`"
        ),
        Some(entry) => {
            let agrees = ir.types(ir.args(entry)) == signature.inputs;
            ensure!(ir, op, agrees, "has an entry block whose arguments differ from its signature");
        }
    }
    Ok(())
}

pub(super) fn check_region(ir: &Ir, op: Op, region: Region) -> Result {
    let Some(entry) = ir.entry_block(region) else { return Ok(()) };
    ensure!(
        ir,
        op,
        ir.predecessor_count(entry) == 0,
        "has a branch to the entry block of a region"
    );
    let is_single = ir.next_block(entry).is_none();
    ensure!(ir, op, is_single || !ir.has(op, Traits::GRAPH_REGIONS), "takes one block in a region");
    let needs_ends = needs_terminators(ir, op, region);
    let has_empty_block = needs_ends && ir.blocks(region).any(|block| ir.last_op(block).is_none());
    ensure!(ir, op, !has_empty_block, "has an empty block, which needs a terminator");
    Ok(())
}

fn needs_terminators(ir: &Ir, op: Op, region: Region) -> bool {
    let is_lax = ir.has(op, Traits::NO_TERMINATOR) || ir.is::<Unregistered>(op);
    !is_lax || ir.single_block(region).is_none()
}

/// Runs after the ops in the region are checked, since a terminator in the wrong place is the likelier
/// fault.
pub(super) fn check_block_ends(ir: &Ir, op: Op, region: Region) -> Result {
    let blocks = ir.blocks(region).filter(|_| needs_terminators(ir, op, region));
    for last in blocks.filter_map(|block| ir.last_op(block)) {
        if let Some(wanted) = ir.def(op).terminator.map(|get| get()) {
            ensure!(ir, op, ir.def(last) == wanted, "needs its region to end in `{}`", wanted.name);
        }
        let may_end = ir.has(last, Traits::TERMINATOR) || ir.is::<Unregistered>(last);
        ensure!(ir, last, may_end, "is the last op of its block, but is no terminator");
    }
    Ok(())
}
