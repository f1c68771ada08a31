//! The common type constraints and type functions, for op declarations.

use super::{TypeConstraint, TypeFamily, TypeFunction};
use crate::{Type, TypeKind};

/// Declares [`TypeConstraint`]s: `pub MATRIX: Vector = "a 2-D vector", |cx, ty| ...;`. The
/// [family](crate::def::TypeFamily) after the colon is optional.
#[macro_export]
macro_rules! type_constraints {
    ($($vis:vis $name:ident $(: $family:ident)? = $description:literal, $test:expr;)*) => {$(
        #[doc = concat!("The type is ", $description, ".")]
        $vis const $name: $crate::def::TypeConstraint =
            $crate::def::TypeConstraint {
                description: $description,
                test: $test,
                family: [$($crate::def::TypeFamily::$family,)? $crate::def::TypeFamily::Any][0],
            };
    )*};
}

type_constraints! {
    pub INTEGER = "a signless integer", |_, ty| ty.int_width().is_some();
    pub INTEGER_OR_INDEX = "a signless integer or index", |_, ty| ty.is_int_or_index();
    pub FLOAT = "a float", |_, ty| ty.is_float();
    pub BOOL_LIKE = "i1, or a vector or tensor of it", |cx, ty| ty.lane(cx) == Type::I1;
    pub INTEGER_LIKE = "a signless integer or index, or a vector or tensor of those",
        |cx, ty| ty.lane(cx).is_int_or_index();
    pub FIXED_INTEGER_LIKE = "a signless integer, or a vector or tensor of those",
        |cx, ty| ty.lane(cx).int_width().is_some();
    pub FLOAT_LIKE = "a float, or a vector or tensor of floats", |cx, ty| ty.lane(cx).is_float();
    pub FUNCTION = "a function type", |cx, ty| ty.as_function(cx).is_some();
    pub VECTOR: Vector = "a vector", |cx, ty| ty.as_vector(cx).is_some();
    pub MEMREF: MemRef = "a memref of known rank", |cx, ty| ty.as_memref(cx).is_some();
    pub ANY_MEMREF: AnyMemRef = "a memref", |cx, ty| ty.is_memref(cx);
    pub TENSOR = "a tensor of known rank", |cx, ty| matches!(ty.kind(cx), TypeKind::Tensor(_));
}

/// Any type at all.
pub const ANY: TypeConstraint =
    TypeConstraint { description: "any type", test: |_, _| true, family: TypeFamily::Any };

/// The element type of a vector, tensor or memref.
pub const ELEMENT_OF: TypeFunction =
    TypeFunction { description: "the element type", apply: |cx, ty| ty.element(cx) };

/// `i1`, in the shape of a vector or tensor.
pub const MASK_OF: TypeFunction = TypeFunction {
    description: "i1 in the shape",
    apply: |cx, ty| Some(if ty.lane(cx) == ty { Type::I1 } else { ty.with_element(cx, Type::I1) }),
};
