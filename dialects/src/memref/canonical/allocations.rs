//! Allocations, their scopes, and `memref.view`, which takes its sizes as they do.

use ropt_ir::MemRefType;
use ropt_ir::builtin::Unregistered;
use ropt_ir::prelude::*;

use super::{retype, uncast};
use crate::index_list;
use crate::memref::layout::{is_identity, ranked};
use crate::memref::{Alloc, Alloca, AllocaScope, Dealloc, Realloc, View};
use crate::rewriting::*;

/// The operands that give the dynamic sizes of an op's result.
pub(super) fn sizes_slot(ir: &Ir, op: Op) -> Option<OperandSlot> {
    let is_allocation = ir.is::<Alloc>(op) || ir.is::<Alloca>(op);
    is_allocation.then_some(Alloc::DYNAMIC_SIZES).or(ir.is::<View>(op).then_some(View::SIZES))
}

/// Memory that is only written and freed goes, with the ops that do so.
pub(super) fn never_read(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let memref = ir.result(op);
    let only_changes = |user: Op| {
        let effects = ir.def(user).effects;
        let is_own = |effect: &ropt_ir::def::Effect| match effect.kind {
            EffectKind::Read => effect.value(ir, user).is_some_and(|it| it != memref),
            _ => effect.value(ir, user) == Some(memref),
        };
        let is_named_once = ir.operands(user).iter().filter(|&&it| it == memref).count() == 1;
        let is_plain = ir.results(user).is_empty() && ir.regions(user).is_empty();
        effects.iter().any(|it| it.kind != EffectKind::Read)
            && effects.iter().all(is_own)
            && is_named_once
            && is_plain
    };
    require(ir.users(memref).all(only_changes), "the memory may be read")?;
    for user in ir.users(memref).collect::<Vec<_>>() {
        if ir.is::<Realloc>(op) && ir.is::<Dealloc>(user) {
            ir.set_operand(user, 0, ir.operand(op, 0));
        } else {
            ir.erase(user)?;
        }
    }
    Ok(ir.erase(op)?)
}

pub(super) fn constant_sizes(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let slot = sizes_slot(ir, op).ok_or("it takes no sizes")?;
    let given = ir.operand_group(op, slot);
    require(given.iter().any(|&it| ir.constant_int(it) >= Some(0)), "no size is constant")?;
    let old = ranked(ir, ir.result(op));
    let sizes = index_list::folded(ir, &index_list::merge(given, &old.shape), |it| it >= 0);
    let (values, shape) = index_list::split(&sizes);
    let ty = Type::new(ir.cx(), TypeKind::MemRef(MemRefType { shape, ..*old }));
    ir.set_operand_group(op, slot, &values);
    retype(ir, op, ty, ir.describe(op))
}

pub(super) fn plain_view(ir: &mut Ir, _: &mut Env, op: View) -> Outcome {
    let (source, ty) = (op.source(ir), ir.ty(op.result(ir)));
    if ir.ty(source) == ty
        && op.sizes(ir).is_empty()
        && ir.constant_int(op.byte_shift(ir)) == Some(0)
    {
        return replace_by(ir, op, source);
    }
    let inner = uncast(ir, source).filter(|&it| is_identity(ir.cx(), ranked(ir, it)));
    ir.set_operand(op.op(), 0, inner.ok_or("its source is no cast")?);
    Ok(())
}

/// Whether only the terminator of a region's one block follows an op.
fn comes_last(ir: &Ir, op: Op) -> bool {
    let block = ir.block_of(op).and_then(|block| ir.single_block(ir.region_of(block)?));
    block.is_some_and(|block| ir.next_op(op) == ir.last_op(block))
}

/// A scope is needless if nothing in it takes stack memory, or if another ends just after it.
pub(super) fn dissolve_scope(ir: &mut Ir, _: &mut Env, op: AllocaScope) -> Outcome {
    let in_scope = ir.parent(op.op()).is_some_and(|it| frees_stack(ir, it));
    let is_suspect = |op| takes_stack(ir, op) || ir.is::<Unregistered>(op);
    let is_needless = (in_scope && comes_last(ir, op.op()))
        || !may_take_stack(ir, ir.only_block(op.op(), 0), &is_suspect);
    require(is_needless, "it frees stack memory")?;
    inline_region(ir, op.op(), 0, &[])
}

/// Stack memory of a fixed size is taken in the scope around, if that ends just after this one.
pub(super) fn hoist_from_scope(ir: &mut Ir, _: &mut Env, op: AllocaScope) -> Outcome {
    let mut outermost = op.op();
    loop {
        let parent = ir
            .parent(outermost)
            .filter(|&it| comes_last(ir, outermost) && !ir.has(it, Traits::SYMBOL_TABLE));
        match parent.ok_or("no scope ends just after it")? {
            scope if frees_stack(ir, scope) => break,
            parent => outermost = parent,
        }
    }
    let around: Vec<Block> = [outermost]
        .into_iter()
        .chain(ir.ancestors(outermost))
        .filter_map(|it| ir.block_of(it))
        .collect();
    let is_known_outside =
        |&it: &Value| ir.defining_block(it).is_some_and(|it| around.contains(&it));
    let is_movable = |&it: &Op| ir.is::<Alloca>(it) && ir.operands(it).iter().all(is_known_outside);
    let movable: Vec<Op> = ir.ops(ir.only_block(op.op(), 0)).filter(is_movable).collect();
    require(!movable.is_empty(), "it takes no memory whose size is known outside")?;
    movable.into_iter().for_each(|it| ir.move_op(it, Cursor::Before(outermost)));
    Ok(())
}
