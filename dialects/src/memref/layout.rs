//! Where the elements of a memref lie, as far as its type tells.

use ropt_ir::prelude::*;
use ropt_ir::{AffineExpr, AffineOperator, MemRefType, StridedLayout};

/// The product of two numbers that may be [`DYNAMIC`]. Zero times anything is zero.
pub fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.wrapping_mul(b),
    }
}

/// The sum of two numbers that may be [`DYNAMIC`].
pub fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.wrapping_add(b) }
}

/// Whether two numbers that may be [`DYNAMIC`] can be equal at run time.
pub(crate) fn may_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// The strides of the identity layout. As in MLIR, those outside an empty dimension count as dynamic.
pub fn row_major_strides(shape: &[i64]) -> Shape {
    let (mut strides, mut stride) = (Shape::from_elem(0, shape.len()), 1);
    for (slot, &size) in strides.iter_mut().zip(shape).rev() {
        *slot = stride;
        stride = if size > 0 { times(stride, size) } else { DYNAMIC };
    }
    strides
}

/// Whether a type has the identity layout, which for rank 1 may also be written `strided<[1]>`.
pub fn is_identity(cx: &Context, memref: &MemRefType) -> bool {
    let is_unit = |layout: &StridedLayout| layout.offset == 0 && layout.strides[..] == [1];
    memref.layout.is_none_or(|layout| layout.as_strided(cx).is_some_and(is_unit))
}

/// The strides and offset of a memref type, unless its layout is a map that has none.
pub fn strides_and_offset(cx: &Context, memref: &MemRefType) -> Option<StridedLayout> {
    let Some(layout) = memref.layout else {
        return Some(StridedLayout { strides: row_major_strides(&memref.shape), offset: 0 });
    };
    if let Some(strided) = layout.as_strided(cx) {
        return Some(strided.clone());
    }
    let [position] = &layout.as_affine_map(cx)?.results[..] else { return None };
    let mut strided = StridedLayout { strides: Shape::from_elem(0, memref.shape.len()), offset: 0 };
    add_terms(position, 1, &mut strided).map(|()| strided)
}

/// Adds `factor` times an expression to a layout, if it is linear in the dimensions.
fn add_terms(expr: &AffineExpr, factor: i64, layout: &mut StridedLayout) -> Option<()> {
    let (sum, term) = match expr {
        AffineExpr::Dim(dim) => (layout.strides.get_mut(*dim as usize)?, 1),
        AffineExpr::Binary(AffineOperator::Add, sides) => {
            add_terms(&sides.0, factor, layout)?;
            return add_terms(&sides.1, factor, layout);
        }
        AffineExpr::Binary(AffineOperator::Mul, sides) => {
            return match coefficient(&sides.1) {
                Some(right) => add_terms(&sides.0, times(factor, right), layout),
                None => add_terms(&sides.1, times(factor, coefficient(&sides.0)?), layout),
            };
        }
        AffineExpr::Binary(..) => return None,
        _ => (&mut layout.offset, coefficient(expr)?),
    };
    *sum = plus(*sum, times(factor, term));
    Some(())
}

/// The value of an expression without dimensions.
fn coefficient(expr: &AffineExpr) -> Option<i64> {
    match expr {
        AffineExpr::Dim(_) => None,
        AffineExpr::Constant(number) => Some(*number),
        AffineExpr::Symbol(_) => Some(DYNAMIC),
        AffineExpr::Binary(_, sides) => {
            coefficient(&sides.0).and(coefficient(&sides.1)).map(|_| DYNAMIC)
        }
    }
}

/// How many symbols an allocation of this type takes: those of its map, or the dynamic offset and
/// then the dynamic strides.
pub fn symbol_count(cx: &Context, memref: &MemRefType) -> usize {
    let Some(layout) = memref.layout else { return 0 };
    match layout.as_strided(cx) {
        Some(strided) => dynamic_count(&strided.strides) + usize::from(strided.offset == DYNAMIC),
        None => layout.as_affine_map(cx).map_or(0, |map| map.symbols as usize),
    }
}

/// How many of the numbers are [`DYNAMIC`].
pub fn dynamic_count(numbers: &[i64]) -> usize {
    numbers.iter().filter(|&&number| number == DYNAMIC).count()
}

/// The address space of a memref type, ranked or not; `None` for the default one.
pub fn space(cx: &Context, ty: Type) -> Option<Attr> {
    match *ty.kind(cx) {
        TypeKind::MemRef(MemRefType { space, .. }) | TypeKind::UnrankedMemRef(_, space) => space,
        _ => None,
    }
}

/// The type of the same memory with another shape and a strided layout.
pub(crate) fn strided_type(
    cx: &Context,
    like: &MemRefType,
    shape: &[i64],
    layout: StridedLayout,
) -> Type {
    let layout = Some(Attr::new(cx, AttrKind::Strided(layout)));
    Type::new(cx, TypeKind::MemRef(MemRefType { shape: shape.into(), layout, ..*like }))
}

/// The type of the same memory with another shape and the identity layout.
pub fn contiguous_type(cx: &Context, like: &MemRefType, shape: &[i64]) -> Type {
    Type::new(cx, TypeKind::MemRef(MemRefType { shape: shape.into(), layout: None, ..*like }))
}

/// The type of a value that is known to be a ranked memref.
///
/// # Panics
/// If it is none.
#[inline]
pub fn ranked<'c>(ir: &Ir<'c>, memref: Value) -> &'c MemRefType {
    ir.ty(memref).as_memref(ir.cx()).expect("the op's declaration demands a ranked memref")
}

/// Whether a value is a memref of unknown rank.
#[inline]
pub fn is_unranked(ir: &Ir, value: Value) -> bool {
    let ty = ir.ty(value);
    !ty.is_scalar() && matches!(ty.kind(ir.cx()), TypeKind::UnrankedMemRef(..))
}
