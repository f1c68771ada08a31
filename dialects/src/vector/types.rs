//! The type constraints and the arithmetic on vector types that the ops share.

use ropt_ir::VectorType;
use ropt_ir::prelude::*;

fn is_vector_that(cx: &Context, ty: Type, test: impl Fn(&VectorType) -> bool) -> bool {
    ty.as_vector(cx).is_some_and(test)
}

fn is_fixed(vector: &VectorType) -> bool {
    !vector.scalable.contains(&true)
}

type_constraints! {
    pub(super) RANKED: Vector = "a vector of rank 1 or more", |cx, ty| is_vector_that(cx, ty, |it| !it.shape.is_empty());
    pub(super) FIXED: Vector = "a vector of fixed size", |cx, ty| is_vector_that(cx, ty, is_fixed);
    pub(super) FLAT: Vector = "a 1-D vector", |cx, ty| is_vector_that(cx, ty, |it| it.shape.len() == 1);
    pub(super) FLAT_SCALABLE: Vector = "a scalable 1-D vector", |cx, ty| is_vector_that(cx, ty, |it| *it.scalable == [true]);
    pub(super) FLAT_INDICES: Vector = "a 1-D vector of index",
        |cx, ty| is_vector_that(cx, ty, |it| it.shape.len() == 1 && it.element == Type::INDEX);
    pub(super) FLOATS: Vector = "a vector of floats", |cx, ty| is_vector_that(cx, ty, |it| it.element.is_float());
    pub(super) OFFSETS: Vector = "a vector of integers or index, of rank 1 or more", |cx, ty| {
        is_vector_that(cx, ty, |it| !it.shape.is_empty() && is_integral(it.element))
    };
    pub(super) BOOLS: Vector = "a vector of i1", |cx, ty| is_vector_that(cx, ty, |it| it.element == Type::I1);
    pub(super) MASK: Vector = "a vector of i1 of rank 1 or more",
        |cx, ty| is_vector_that(cx, ty, |it| !it.shape.is_empty() && it.element == Type::I1);
    pub(super) FIXED_MASK: Vector = "a vector of i1 of fixed size and of rank 1 or more",
        |cx, ty| (MASK.test)(cx, ty) && is_vector_that(cx, ty, is_fixed);
    pub(super) BUFFER = "a memref or tensor of known rank",
        |cx, ty| matches!(ty.kind(cx), TypeKind::MemRef(_) | TypeKind::Tensor(_));
}

pub(super) fn is_integral(ty: Type) -> bool {
    ty == Type::INDEX || ty.as_integer().is_some()
}

/// The size of a dimension, and whether it is scalable.
pub(super) type Dim = (i64, bool);

pub(super) fn dims(
    vector: &VectorType,
) -> impl DoubleEndedIterator<Item = Dim> + ExactSizeIterator {
    vector.shape.iter().copied().zip(vector.scalable.iter().copied())
}

pub(super) fn vector_of(cx: &Context, dims: impl IntoIterator<Item = Dim>, element: Type) -> Type {
    let (shape, scalable) = dims.into_iter().unzip();
    Type::new(cx, TypeKind::Vector(VectorType { shape, scalable, element }))
}

/// A vector with these dimensions, or the element itself if there are none.
pub(super) fn vector_or_scalar(
    cx: &Context,
    dims: impl IntoIterator<Item = Dim>,
    element: Type,
) -> Type {
    let mut dims = dims.into_iter().peekable();
    if dims.peek().is_some() { vector_of(cx, dims, element) } else { element }
}

pub(super) fn is_vector(ir: &Ir, value: Value) -> bool {
    ir.ty(value).as_vector(ir.cx()).is_some()
}

/// The type of a value that its op declares to be a vector.
pub(super) fn vector<'c>(ir: &Ir<'c>, value: Value) -> &'c VectorType {
    ir.ty(value).as_vector(ir.cx()).expect("the op declares a vector")
}

/// The sizes of a vector, tensor or memref value; none for a scalar.
pub(super) fn shape<'c>(ir: &Ir<'c>, value: Value) -> &'c [i64] {
    ir.ty(value).shape(ir.cx()).unwrap_or(&[])
}

/// The bits in the innermost row of a vector, or in a scalar. `index` counts 64.
pub(super) fn row_bits(cx: &Context, ty: Type) -> i128 {
    let (lanes, lane) = ty.as_vector(cx).map_or((None, ty), |it| (it.shape.last(), it.element));
    let bits = match lane.kind(cx) {
        TypeKind::Complex(part) => 2 * row_bits(cx, *part),
        _ => lane.bit_width().unwrap_or(64).into(),
    };
    bits * i128::from(*lanes.unwrap_or(&1))
}

/// Checks that an operand's lanes, or it itself if it is a scalar, have the type of the result's.
pub(super) fn same_lanes(ir: &Ir, op: Op, operand: Value) -> Result {
    let cx = ir.cx();
    let lane = |ty: Type| ty.as_vector(cx).map_or(ty, |it| it.element);
    let (from, to) = (lane(ir.ty(operand)), lane(ir.ty(ir.results(op)[0])));
    ensure!(
        ir,
        op,
        from == to,
        "cannot turn lanes of {} into lanes of {}",
        from.show(cx),
        to.show(cx)
    );
    Ok(())
}

/// Checks the type of a value, which `what` names.
pub(super) fn has_type(
    ir: &Ir,
    op: impl Into<Op>,
    what: &str,
    value: Value,
    wanted: Type,
) -> Result {
    let (cx, ty) = (ir.cx(), ir.ty(value));
    ensure!(ir, op, ty == wanted, "needs {what} to be {}, not {}", wanted.show(cx), ty.show(cx));
    Ok(())
}

/// Reads a type that meets a constraint.
pub(super) fn parse_type(parser: &mut Parser, constraint: &TypeConstraint) -> Result<Type> {
    let (loc, ty) = (parser.loc(), parser.ty()?);
    let wrong = || Diagnostic::error(loc, format!("this type must be {}", constraint.description));
    (constraint.test)(parser.cx(), ty).then_some(ty).ok_or_else(wrong)
}

/// Reads one operand for each group, with commas between them.
pub(super) fn parse_operands(
    parser: &mut Parser,
    op: &mut ParsedOp,
    slots: &[OperandSlot],
) -> Result {
    for (position, &slot) in slots.iter().enumerate() {
        if position > 0 {
            parser.expect(",")?;
        }
        parser.operand(op, slot)?;
    }
    Ok(())
}
