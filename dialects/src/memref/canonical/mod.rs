//! The canonical forms of `memref`. Types say as much as is known, and casts move toward the users,
//! which mostly absorb them.

mod allocations;
mod groups;
mod windows;

use std::iter::zip;

use ropt_ir::prelude::*;
use ropt_ir::{AffineMap, MemRefType, SymbolTable};

use super::layout::{may_equal, ranked};
use super::views::layouts_agree;
use super::*;
use crate::arith;
use crate::index_list::{self, MixedIndex};
use crate::rewriting::*;

rules! {
    /// What a memref's type or its definition already tells.
    pub static RULES;

    Rank(_: T) if T.shape(ir.cx()).is_some() => { T.shape(ir.cx()).unwrap_or_default().len() as i64 };
    for Same in [Cast, MemorySpaceCast] { Same(x: T): T => x; }
    Cast(Cast(x: T)): T => x;
    Cast(Cast(x: T)): U if can_cast(ir.cx(), T, U) => Cast(x);
    MemorySpaceCast(MemorySpaceCast(x)) => MemorySpaceCast(x);
    AssumeAlignment(aligned @ AssumeAlignment(_, known), wanted) if known >= wanted => aligned;
    Transpose => fn transpose;

    Dim => fn known_size;
    Dim => fn size_of_reshaped;
    Load => fn load_constant;
    CopyElements => fn needless_copy;
    for User in [Load, Store, AtomicRmw, Prefetch, Dealloc, Dim, Rank, DmaStart, DmaWait, CopyElements, ExtractAlignedPointer] {
        User => fn look_through_casts;
    }

    for Allocation in [Alloc, Alloca, Realloc] { Allocation => fn allocations::never_read; }
    for Allocation in [Alloc, Alloca, View] { Allocation => fn allocations::constant_sizes; }
    AllocaScope => fn allocations::dissolve_scope;
    AllocaScope => fn allocations::hoist_from_scope;
    View => fn allocations::plain_view;

    SubView => fn windows::whole_subview;
    SubView => fn windows::refine_subview;
    ReinterpretCast => fn windows::same_as_source;
    ReinterpretCast => fn windows::skip_views;
    ReinterpretCast => fn windows::refine_reinterpretation;
    ExtractStridedMetadata => fn windows::known_metadata;

    for Regroup in [ExpandShape, CollapseShape] { Regroup => fn groups::compose; }
    ExpandShape => fn groups::refine_expansion;
    CollapseShape => fn groups::refine_collapse;
}

/// Whether two types of one element and address space agree in all numbers, as `test` judges.
fn agree(cx: &Context, a: &MemRefType, b: &MemRefType, test: fn(i64, i64) -> bool) -> bool {
    a.shape.len() == b.shape.len()
        && zip(&a.shape, &b.shape).all(|(&a, &b)| test(a, b))
        && layouts_agree(cx, a, b, test)
}

fn can_cast(cx: &Context, from: Type, to: Type) -> bool {
    match (from.as_memref(cx), to.as_memref(cx)) {
        (Some(from), Some(to)) => agree(cx, from, to, may_equal),
        (from, to) => from.or(to).is_some(),
    }
}

/// The ranked memref that a value is a cast of.
#[inline]
pub(crate) fn uncast(ir: &Ir, value: Value) -> Option<Value> {
    let source = ir.produced_by::<Cast>(value)?.source(ir);
    ir.ty(source).as_memref(ir.cx()).map(|_| source)
}

/// The same, if the cast only forgets.
fn more_exact(ir: &Ir, value: Value) -> Option<Value> {
    let says_all = |from: i64, to: i64| from == to || to == DYNAMIC;
    uncast(ir, value).filter(|&it| agree(ir.cx(), ranked(ir, it), ranked(ir, value), says_all))
}

/// Replaces an op by what `build` makes, which has the type `ty`, and a cast if the op's differs.
fn replace_with_cast(
    ir: &mut Ir,
    op: Op,
    ty: Type,
    build: impl FnOnce(&mut Ir) -> Value,
) -> Outcome {
    let wanted = ir.ty(ir.result(op));
    require(can_cast(ir.cx(), ty, wanted), "its type contradicts what is known")?;
    let made = build(ir);
    let value = if ty == wanted { made } else { Cast::build(ir, wanted, made) };
    replace_by(ir, op, value)
}

/// Replaces an op by a new one of type `ty`, with its undeclared attributes.
fn retype(ir: &mut Ir, op: Op, ty: Type, mut new: NewOp) -> Outcome {
    (new.result_types, new.extra_attrs) = (Types::from_slice(&[ty]), ir.extra_dictionary(op));
    replace_with_cast(ir, op, ty, |ir| {
        let made = ir.create(&new);
        ir.result(made)
    })
}

/// For an op that takes a memref of any shape and layout.
pub(crate) fn look_through_casts(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let stored = usize::from(ir.is::<Store>(op) || ir.is::<crate::affine::Store>(op));
    let end = if ir.is::<Load>(op) { 1 } else { ir.operands(op).len() };
    let cast = (stored..end).find_map(|index| Some((index, uncast(ir, ir.operand(op, index))?)));
    let (index, source) = cast.ok_or("no operand is a cast")?;
    let shape = &ranked(ir, source).shape;
    let fits_other = || {
        let other = ir.ty(ir.operand(op, 1 - index)).shape(ir.cx());
        other.is_none_or(|it| {
            it.len() == shape.len() && zip(it, shape).all(|(&a, &b)| may_equal(a, b))
        })
    };
    require(!ir.is::<CopyElements>(op) || fits_other(), "the shapes would disagree")?;
    require(!ir.is::<Dim>(op) || !shape.is_empty(), "the source has no dimensions")?;
    ir.set_operand(op, index, source);
    Ok(())
}

/// The size of a dimension, if the type or the defining op has it.
fn extent(ir: &Ir, memref: Value, dim: usize) -> Option<MixedIndex> {
    let shape = ir.ty(memref).shape(ir.cx())?;
    if *shape.get(dim)? != DYNAMIC {
        return Some(shape[dim].into());
    }
    let maker = ir.producer(memref)?;
    let (sizes, dim) = if let Some(view) = ir.cast::<SubView>(maker) {
        (index_list::merge(view.sizes(ir), view.static_sizes(ir)), view.kept_dimensions(ir)?[dim])
    } else if let Some(view) = ir.cast::<ReinterpretCast>(maker) {
        (index_list::merge(view.sizes(ir), view.static_sizes(ir)), dim)
    } else {
        (
            index_list::merge(ir.operand_group(maker, allocations::sizes_slot(ir, maker)?), shape),
            dim,
        )
    };
    Some(sizes[dim])
}

fn known_size(ir: &mut Ir, _: &mut Env, op: Dim) -> Outcome {
    let dim = ir.constant_int(op.index(ir)).ok_or("the dimension is not constant")?;
    let size = extent(ir, op.source(ir), dim as usize).ok_or("the size is not known")?.value(ir);
    replace_by(ir, op, size)
}

/// The size is read where the `memref.reshape` read it, since it may change afterwards.
fn size_of_reshaped(ir: &mut Ir, _: &mut Env, op: Dim) -> Outcome {
    let reshape = ir.produced_by::<Reshape>(op.source(ir)).ok_or("its source is not reshaped")?;
    let (sizes, index, block) = (reshape.shape(ir), op.index(ir), ir.block_of(reshape.op()));
    let is_earlier = ir.producer(index).is_none() || ir.defining_block(index) != block;
    let dim = match ir.constant_int(index) {
        Some(dim)
            if ir.block_of(op.op()) == block || (0..ranked(ir, sizes).shape[0]).contains(&dim) =>
        {
            dim.into()
        }
        None if is_earlier && ir.block_of(op.op()) == block => MixedIndex::Dynamic(index),
        _ => return Err("the dimension is not known where the sizes are read".into()),
    };
    let size = ir.build_at(ir.after(reshape.op()), |ir| {
        let dim = dim.value(ir);
        let size = Load::build(ir, sizes, &[dim]);
        if ir.ty(size) == Type::INDEX {
            size
        } else {
            arith::IndexCast::build(ir, Type::INDEX, size)
        }
    });
    replace_by(ir, op, size)
}

fn load_constant(ir: &mut Ir, env: &mut Env, op: Load) -> Outcome {
    constant_element(ir, env, op.op(), |ir| {
        op.indices(ir).iter().map(|&it| ir.constant_int(it)).collect()
    })
}

/// Folds a load, whose first operand is the memref, if that is a constant global.
pub(crate) fn constant_element(
    ir: &mut Ir,
    env: &mut Env,
    load: Op,
    indices: impl FnOnce(&Ir) -> Option<Vec<i64>>,
) -> Outcome {
    let name =
        ir.produced_by::<GetGlobal>(ir.operand(load, 0)).ok_or("it reads no global")?.name(ir);
    let element = || {
        let (module, global) = find_symbol(ir, env, load, name)?;
        let global = module.cast::<Global>(global).filter(|it| it.constant(module))?;
        let (cx, shape) = (ir.cx(), &ranked(ir, ir.operand(load, 0)).shape);
        let elements = global.initial_value(module)?.as_dense(cx)?;
        let step = |outer: i64, (index, &size): (i64, &i64)| {
            (0..size).contains(&index).then(|| outer * size + index)
        };
        elements
            .splat(cx)
            .or_else(|| elements.get(cx, zip(indices(ir)?, shape).try_fold(0, step)? as usize))
    };
    let element = element().ok_or("the element is not known")?;
    let constant = arith::materialize_constant(ir, element, ir.ty(ir.result(load)));
    replace_by(ir, load, constant.ok_or("no constant has that type")?)
}

/// The symbol that a name means at an op, and the IR that holds it.
fn find_symbol<'a, 'e: 'a>(
    ir: &'a Ir,
    env: &mut Env<'e>,
    user: Op,
    name: Ident,
) -> Option<(&'a Ir<'a>, Op)> {
    let table = ir.ancestors(user).find(|&it| ir.has(it, Traits::SYMBOL_TABLE))?;
    if let Some(outside) = env.symbol(name).filter(|_| table == ir.root()) {
        return Some(outside);
    }
    let tables = env.scratch::<hashbrown::HashMap<Op, SymbolTable>>();
    let symbols =
        tables.entry(table).or_insert_with(|| SymbolTable::new(ir, table).unwrap_or_default());
    symbols.get(name).filter(|&it| ir.contains_op(it)).map(|it| (ir, it))
}

fn needless_copy(ir: &mut Ir, _: &mut Env, op: CopyElements) -> Outcome {
    let is_empty = |&it: &Value| ir.ty(it).shape(ir.cx()).is_some_and(|shape| shape.contains(&0));
    let is_needless = op.source(ir) == op.target(ir) || ir.operands(op.op()).iter().any(is_empty);
    require(is_needless, "it copies something")?;
    Ok(ir.erase(op.op())?)
}

fn transpose(ir: &mut Ir, _: &mut Env, op: Transpose) -> Outcome {
    let (source, order) = (op.source(ir), op.order(ir).unwrap_or_default());
    if order.is_sorted() {
        return replace_with_cast(ir, op.op(), ir.ty(source), |_| source);
    }
    let inner = ir.produced_by::<Transpose>(source).ok_or("its source is not transposed")?;
    let first = inner.order(ir).unwrap_or_default();
    let both = AffineMap::of_dims(order.len() as u32, order.iter().map(|&dim| first[dim] as u32));
    update(ir, op, Transpose::describe(ir.cx(), inner.source(ir), &both))
}
