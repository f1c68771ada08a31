//! Which values may be the dimensions and symbols of a map.
//!
//! A symbol is fixed throughout an affine scope, such as a function's body. A dimension may also
//! depend on the induction variables of affine loops.

use ropt_ir::def::{OperandCheck, OperandMemo};
use ropt_ir::prelude::*;

use super::{Access, Apply, DelinearizeIndex, For, If, LinearizeIndex, Parallel, access};
use crate::{arith, memref};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
enum Rank {
    Neither,
    Dimension,
    Symbol,
}

// `affine.apply` takes any index, as long as it does not turn a dimension into a symbol.
pub(super) const APPLY: OperandCheck = OperandCheck(|ir, op, memo| {
    for &symbol in &ir.operands(op)[Apply::assume(op).map(ir).dims as usize..] {
        let fits = evident_rank(ir, symbol) == Rank::Symbol
            || rank(ir, memo, scope_of(ir, op), symbol) != Rank::Dimension;
        ensure!(ir, op, fits, "takes as a symbol a value that changes with an affine loop");
    }
    Ok(())
});

pub(super) const FOR: OperandCheck = OperandCheck(|ir, op, memo| {
    let view = For::assume(op);
    check(ir, op, memo, view.lower_bound_map(ir).dims, view.lower_operands(ir))?;
    check(ir, op, memo, view.upper_bound_map(ir).dims, view.upper_operands(ir))
});

pub(super) const IF: OperandCheck = OperandCheck(|ir, op, memo| {
    check(ir, op, memo, If::assume(op).condition(ir).dims, ir.operands(op))
});

pub(super) const PARALLEL: OperandCheck = OperandCheck(|ir, op, memo| {
    let mut maps = Parallel::assume(op).maps(ir).into_iter();
    maps.try_for_each(|(map, inputs)| check(ir, op, memo, map.dims, inputs))
});

pub(super) const ACCESS: OperandCheck = OperandCheck(|ir, op, memo| {
    let (_, map, inputs) = access::parts(ir, op);
    check(ir, op, memo, map.dims, inputs)
});

// A prefetch and a DMA op take a dimension in the place of a symbol.
pub(super) const PREFETCH: OperandCheck =
    OperandCheck(|ir, op, memo| check(ir, op, memo, u32::MAX, access::parts(ir, op).2));

pub(super) const DMA: OperandCheck = OperandCheck(|ir, op, memo| {
    let (accesses, _) = Access::of_dma(ir, op).unwrap_or_default();
    accesses.iter().try_for_each(|access| check(ir, op, memo, u32::MAX, access.inputs))
});

/// Checks that the first `dims` inputs are dimensions, and the others symbols.
fn check(ir: &Ir, op: Op, memo: &mut OperandMemo, dims: u32, inputs: &[Value]) -> Result {
    for (position, &input) in (0..).zip(inputs) {
        let wanted = if position < dims { Rank::Dimension } else { Rank::Symbol };
        if evident_rank(ir, input) >= wanted || rank(ir, memo, scope_of(ir, op), input) >= wanted {
            continue;
        }
        let message = match wanted {
            Rank::Symbol => "takes as a symbol a value that may change inside its affine scope",
            _ => "takes as a dimension a value that is no symbol and no affine loop's variable",
        };
        return Err(ir.error(op, message).note(ir.value_loc(input), "the value is defined here"));
    }
    Ok(())
}

/// Whether a value's own definition shows that it is a symbol.
pub(super) fn is_evident_symbol(ir: &Ir, value: Value) -> bool {
    evident_rank(ir, value) == Rank::Symbol
}

/// Whether a value changes with an affine loop around `user`, and so cannot be a symbol there.
pub(super) fn is_dimension(ir: &Ir, user: Op, value: Value) -> bool {
    match evident_rank(ir, value) {
        Rank::Neither if ir.producer(value).is_some_and(|op| is_affine(ir, op)) => {
            rank(ir, &mut OperandMemo::new(), scope_of(ir, user), value) == Rank::Dimension
        }
        evident => evident == Rank::Dimension,
    }
}

fn is_affine(ir: &Ir, op: Op) -> bool {
    ir.is::<Apply>(op) || ir.is::<LinearizeIndex>(op) || ir.is::<DelinearizeIndex>(op)
}

fn region_around(ir: &Ir, op: Op) -> Option<Region> {
    ir.region_of(ir.block_of(op)?)
}

fn regions_around(ir: &Ir, innermost: Option<Region>) -> impl Iterator<Item = Region> {
    std::iter::successors(innermost, |&region| region_around(ir, ir.region_owner(region)?))
}

fn scope_of(ir: &Ir, op: Op) -> Option<Region> {
    let is_scope = |&region: &Region| {
        ir.region_owner(region).is_some_and(|it| ir.has(it, Traits::AFFINE_SCOPE))
    };
    regions_around(ir, region_around(ir, op)).find(is_scope)
}

fn is_top_level(ir: &Ir, value: Value) -> bool {
    let owner = ir.defining_block(value).and_then(|block| ir.block_owner(block));
    owner.is_some_and(|owner| ir.has(owner, Traits::AFFINE_SCOPE))
}

/// What a value is at least, as its own definition shows.
fn evident_rank(ir: &Ir, value: Value) -> Rank {
    match ir.origin(value) {
        _ if ir.ty(value) != Type::INDEX => Rank::Neither,
        _ if is_top_level(ir, value) => Rank::Symbol,
        Origin::Result(op, _) if ir.has(op, Traits::CONSTANT) => Rank::Symbol,
        Origin::Result(..) => Rank::Neither,
        Origin::Argument(block, position) => match ir.block_owner(block) {
            Some(op) if ir.is::<Parallel>(op) || (ir.is::<For>(op) && position == 0) => {
                Rank::Dimension
            }
            _ => Rank::Neither,
        },
    }
}

/// The most that a value can be, and the values that it is no more than.
fn limits(ir: &Ir, scope: Option<Region>, value: Value) -> (Rank, Values) {
    let home = ir.defining_block(value).and_then(|block| ir.region_of(block));
    let evident = evident_rank(ir, value);
    let rank = match ir.producer(value) {
        _ if ir.ty(value) != Type::INDEX || evident == Rank::Symbol => evident,
        _ if regions_around(ir, scope).any(|region| Some(region) == home) => Rank::Symbol,
        Some(op) if ir.is::<memref::Dim>(op) => match extent(ir, op) {
            Some(sources) => return (Rank::Symbol, sources),
            None => Rank::Neither,
        },
        Some(op) if ir.has_only_effects(op, &[]) && !may_trap(ir, op) => {
            return (Rank::Symbol, ir.operands(op).into());
        }
        _ => evident,
    };
    (rank, Values::new())
}

/// Whether it is a division that MLIR would not move out of a loop.
fn may_trap(ir: &Ir, op: Op) -> bool {
    let is_signed = ir.is::<arith::DivSI>(op) || ir.is::<arith::CeilDivSI>(op);
    let is_safe = |divisor| divisor != 0 && !(is_signed && divisor == -1);
    (is_signed || ir.is::<arith::DivUI>(op) || ir.is::<arith::CeilDivUI>(op))
        && !ir.operands(op).last().and_then(|&it| ir.constant_int(it)).is_some_and(is_safe)
}

/// The values that decide the result of a `memref.dim`, if they are known. The op may not be verified yet.
fn extent(ir: &Ir, op: Op) -> Option<Values> {
    let &[mut source, position] = ir.operands(op) else { return None };
    if is_top_level(ir, source) {
        return Some(Values::new());
    }
    let position = usize::try_from(ir.constant_int(position)?).ok()?;
    // The bound ends a circle of casts, which is reported later.
    for _ in 0..ir.op_count() {
        let Some(cast) = ir.produced_by::<memref::Cast>(source) else { break };
        source = *ir.operands(cast.op()).first()?;
        ir.ty(source).as_memref(ir.cx())?;
    }
    let (maker, shape) = (ir.producer(source)?, ir.ty(source).shape(ir.cx())?);
    let sizes = match () {
        _ if ir.is::<memref::Alloc>(maker) => 0,
        _ if ir.is::<memref::View>(maker) => 2,
        _ if ir.is::<memref::SubView>(maker) => {
            let offsets = ir.attr(maker, memref::SubView::STATIC_OFFSETS)?;
            1 + I64Array::get(ir.cx(), offsets)?.iter().filter(|&&it| it == DYNAMIC).count()
        }
        _ => return None,
    };
    if *shape.get(position)? != DYNAMIC {
        return Some(Values::new());
    }
    let earlier = shape[..position].iter().filter(|&&size| size == DYNAMIC).count();
    Some(Values::from_slice(&[*ir.operands(maker).get(sizes + earlier)?]))
}

/// Walks the value's definition with a stack of its own, and visits each value once per scope.
fn rank(ir: &Ir, memo: &mut OperandMemo, scope: Option<Region>, value: Value) -> Rank {
    let known = |memo: &OperandMemo, value| {
        [Rank::Neither, Rank::Dimension, Rank::Symbol][usize::from(memo[&(value, scope)])]
    };
    let mut pending = smallvec::SmallVec::<[_; 8]>::from_elem((value, false), 1);
    while let Some((value, is_ready)) = pending.pop() {
        if !is_ready && memo.contains_key(&(value, scope)) {
            continue;
        }
        let (most, sources) = limits(ir, scope, value);
        if !is_ready && !sources.is_empty() {
            memo.insert((value, scope), Rank::Neither as u8);
            pending.push((value, true));
            pending.extend(sources.into_iter().map(|source| (source, false)));
            continue;
        }
        let rank = match sources.iter().map(|&source| known(memo, source)).fold(most, Rank::min) {
            Rank::Dimension if ir.producer(value).is_some_and(|op| !is_affine(ir, op)) => {
                Rank::Neither
            }
            rank => rank,
        };
        memo.insert((value, scope), rank as u8);
    }
    known(memo, value)
}
