//! Taking memory from the heap and the stack, and giving it back.

use std::iter::zip;

use ropt_dialects::index_list::MixedIndex::{self, Dynamic, Static};
use ropt_dialects::index_list::{self, MixedIndices};
use ropt_dialects::memref::{Alloc, AllocaScope, Realloc, layout};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineOperator, MemRefType};

use super::descriptor::row_major_strides;
use super::{MemRef, MemRefInfo, stack, unranked};
use crate::conversion::index_math::{add, advance, at_least_zero, mul};
use crate::conversion::library;
use crate::layout::DataLayout;

/// A memref that has no memory yet.
pub(super) struct Blueprint {
    offset: MixedIndex,
    sizes: MixedIndices,
    strides: MixedIndices,
    pub bytes: MixedIndex,
    pub alignment: i64,
    pub pointer: Type,
}

impl Blueprint {
    /// `sizes` and `symbols` fill in what the type leaves open. An error is located at the cursor.
    pub fn new(
        ir: &mut Ir,
        env: &mut Env,
        ty: Type,
        (sizes, symbols): (&[Value], &[Value]),
        alignment: Option<i64>,
    ) -> Outcome<Self> {
        let (info, cx, loc) = (MemRefInfo::of(ir, env, ty)?, ir.cx(), ir.cursor_loc());
        let memref = ty.as_memref(cx).ok_or("it has no rank")?;
        if !info.is_ordinary() {
            let message = format!("no memory can be set aside in address space {}", info.space);
            return Err(Diagnostic::error(loc, message).into());
        }
        let limit = i64::MAX >> (64 - DataLayout::of(env).pointer_bits);
        let mut fixed = memref.shape.iter().filter(|&&size| size != DYNAMIC);
        let least = fixed.try_fold(info.element.size, |bytes, &size| bytes.checked_mul(size));
        if least.is_none_or(|bytes| bytes > limit) && !memref.shape.contains(&0) {
            let message = format!("{} is larger than the address space", ty.show(cx));
            return Err(Diagnostic::error(loc, message).into());
        }
        let sizes = index_list::merge(sizes, &memref.shape);
        let (offset, strides, count) = if memref.layout.is_none() {
            let strides = row_major_strides(ir, &sizes, Static(1));
            let count = zip(&sizes, &strides).next().map(|(&size, &stride)| mul(ir, size, stride));
            (Static(0), strides, count.unwrap_or(Static(1)))
        } else {
            let (offset, strides) = bound_layout(ir, memref, symbols)?;
            let mut count = add(ir, offset, 1);
            for (&size, &stride) in zip(&sizes, &strides) {
                let last = add(ir, size, -1);
                let reach = mul(ir, last, stride);
                let reach = at_least_zero(ir, reach);
                count = add(ir, count, reach);
            }
            (offset, strides, at_least_zero(ir, count))
        };
        let bytes = mul(ir, count, info.element.size);
        let alignment = info.element.alignment.max(alignment.unwrap_or(1));
        Ok(Self { offset, sizes, strides, bytes, alignment, pointer: info.pointer })
    }

    /// The memref at these addresses.
    pub fn at(self, allocated: Value, aligned: Value) -> MemRef {
        MemRef { allocated, aligned, offset: self.offset, sizes: self.sizes, strides: self.strides }
    }

    /// For a `memref.alloc` or `memref.alloca`, which have the same slots.
    fn of_op(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome<Self> {
        let [sizes, symbols] = [Alloc::DYNAMIC_SIZES, Alloc::SYMBOLS]
            .map(|slot| Values::from_slice(ir.operand_group(op, slot)));
        let alignment = ir.attr(op, Alloc::ALIGNMENT).and_then(|it| it.as_int(ir.cx()));
        Self::new(ir, env, ir.ty(ir.result(op)), (&sizes, &symbols), alignment)
    }

    fn on_heap(self, ir: &mut Ir, env: &Env) -> MemRef {
        // `malloc` aligns to two words.
        if self.alignment <= i64::from(DataLayout::of(env).pointer_bits / 4) {
            let memory = library::malloc(ir, self.pointer, self.bytes);
            return self.at(memory, memory);
        }
        let padded = add(ir, self.bytes, self.alignment);
        let allocated = library::malloc(ir, self.pointer, padded);
        let address = mem::ToInteger::build(ir, Type::INDEX, allocated);
        let [zero, mask] = [0, self.alignment - 1].map(|it| Static(it).value(ir));
        let negated = arith::SubI::build(ir, zero, address);
        let gap = arith::AndI::build(ir, negated, mask);
        self.at(allocated, advance(ir, allocated, gap))
    }
}

/// The offset and the strides of a layout, given its symbols.
fn bound_layout(
    ir: &mut Ir,
    memref: &MemRefType,
    symbols: &[Value],
) -> Outcome<(MixedIndex, MixedIndices)> {
    let cx = ir.cx();
    if symbols.len() != layout::symbol_count(cx, memref) {
        return Err("its layout has symbols that nothing gives a value".into());
    }
    let Some(map) = memref.layout.and_then(|it| it.as_affine_map(cx)) else {
        let strided = layout::strides_and_offset(cx, memref).ok_or("it has no strides")?;
        let numbers: Shape = [strided.offset].into_iter().chain(strided.strides).collect();
        let mut bound = index_list::merge(symbols, &numbers);
        return Ok((bound.remove(0), bound));
    };
    // The map is linear, so a stride is the position of a unit vector less that of the origin.
    let offset = position(ir, &map.results[0], None, symbols)?;
    let origin = mul(ir, offset, -1);
    let stride =
        |dim| position(ir, &map.results[0], Some(dim), symbols).map(|at| add(ir, at, origin));
    Ok((offset, (0..map.dims).map(stride).collect::<Outcome<_>>()?))
}

/// The value of an expression where the dimension `unit` is 1, and all others are 0.
fn position(
    ir: &mut Ir,
    expr: &AffineExpr,
    unit: Option<u32>,
    symbols: &[Value],
) -> Outcome<MixedIndex> {
    Ok(match expr {
        AffineExpr::Dim(dim) => Static((Some(*dim) == unit).into()),
        AffineExpr::Symbol(symbol) => Dynamic(symbols[*symbol as usize]),
        AffineExpr::Constant(number) => Static(*number),
        AffineExpr::Binary(operator, sides) => {
            let left = position(ir, &sides.0, unit, symbols)?;
            let right = position(ir, &sides.1, unit, symbols)?;
            match operator {
                AffineOperator::Add => add(ir, left, right),
                AffineOperator::Mul => mul(ir, left, right),
                _ => return Err("its layout divides".into()),
            }
        }
    })
}

/// An array of this many bytes starts at a line of the cache, so that fewer of its vectors span two.
pub(super) const WORTH_ALIGNING: i64 = 1024;
pub(super) const CACHE_LINE: i64 = 64;

pub(super) fn alloc(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let mut blueprint = Blueprint::of_op(ir, env, op)?;
    // Memory that this function frees is not freed by C code, which might take the wrong pointer.
    if env.setting::<crate::codegen::Machine>().is_some_and(|it| it.optimize)
        && blueprint.bytes.constant(ir).is_none_or(|bytes| bytes >= WORTH_ALIGNING)
        && ir.users(ir.result(op)).any(|user| ir.is::<ropt_dialects::memref::Dealloc>(user))
    {
        blueprint.alignment = blueprint.alignment.max(CACHE_LINE);
    }
    blueprint.on_heap(ir, env).replace(ir, env, op)
}

pub(super) fn alloca(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let blueprint = Blueprint::of_op(ir, env, op)?;
    let memory = stack::take(ir, env, op, blueprint.pointer, blueprint.bytes, blueprint.alignment);
    blueprint.at(memory, memory).replace(ir, env, op)
}

pub(super) fn realloc(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (realloc, ty) = (Realloc::assume(op), ir.ty(ir.result(op)));
    let (size, alignment) = (realloc.size(ir), realloc.alignment(ir));
    let new = Blueprint::new(ir, env, ty, (size.as_slice(), &[]), alignment)?.on_heap(ir, env);
    let old = MemRef::of(ir, env, realloc.source(ir))?;
    let [old_size, new_size] = [&old, &new].map(|it| it.sizes[0].value(ir));
    let kept = arith::MinSI::build(ir, old_size, new_size);
    let bytes = mul(ir, kept, MemRefInfo::of(ir, env, ty)?.element.size);
    library::memcpy(ir, new.aligned, old.aligned, bytes);
    library::call(ir, "free", &[old.allocated], &[]);
    new.replace(ir, env, op)
}

pub(super) fn dealloc(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let memref = ir.operand(op, 0);
    if !MemRefInfo::of(ir, env, ir.ty(memref))?.is_ordinary() {
        return Err("the heap is not in that address space".into());
    }
    let (allocated, _) = unranked::pointers(ir, env, memref)?;
    library::call(ir, "free", &[allocated], &[]);
    Ok(ir.erase(op)?)
}

/// [`stack::plan`] has already put around it what frees the stack.
pub(super) fn alloca_scope(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let body =
        ir.single_block(AllocaScope::assume(op).body(ir)).ok_or("its body is not one block")?;
    let end = ir.terminator(body).ok_or("its body has no terminator")?;
    let results = Values::from_slice(ir.operands(end));
    ir.erase(end)?;
    ir.inline_block(body, Cursor::Before(op), &[])?;
    ir.replace(op, &results);
    Ok(())
}
