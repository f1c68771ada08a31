//! Types. Integers, floats and `index` are encoded in the id itself; the rest are interned.

use smallvec::SmallVec;

use crate::def::ParametricDef;
use crate::{Attr, Context, FloatFormat, Ident};

/// A type: four bytes, equal exactly when the types are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Type(pub(crate) u32);

/// A short list of types.
pub type Types = SmallVec<[Type; 4]>;
/// The sizes of a shaped type's dimensions, or its strides.
pub type Shape = SmallVec<[i64; 4]>;

/// A size, stride or offset that is known only at run time: `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// How an integer type reads its top bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// What a [`Type`] is.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    /// An integer, a float, `index` or `none`. [`Type`]'s own methods tell which, with no context.
    Scalar,
    /// `complex<f32>`.
    Complex(Type),
    /// `tuple<i1, f32>`.
    Tuple(Types),
    /// `(i32) -> f32`.
    Function(FunctionType),
    /// `vector<4x[8]xf32>`.
    Vector(VectorType),
    /// `tensor<4x?xf32, encoding>`.
    Tensor(TensorType),
    /// `tensor<*xf32>`.
    UnrankedTensor(Type),
    /// `memref<4x?xf32, layout, space>`.
    MemRef(MemRefType),
    /// `memref<*xf32, space>`: the element and the space.
    UnrankedMemRef(Type, Option<Attr>),
    /// A dialect's type, and its parameters.
    Dialect(&'static ParametricDef, SmallVec<[Attr; 2]>),
    /// A type of an unknown dialect: the dialect's name and the text after it.
    Opaque(Ident, Ident),
}

/// The signature of a function.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct FunctionType {
    /// The arguments.
    pub inputs: Types,
    /// The results.
    pub results: Types,
}

/// A vector of any rank.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct VectorType {
    /// The sizes; empty for a 0-D vector.
    pub shape: Shape,
    /// Per dimension, whether its size is a multiple that the hardware chooses.
    pub scalable: SmallVec<[bool; 8]>,
    /// The type of a lane.
    pub element: Type,
}

/// A tensor of known rank.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct TensorType {
    /// The sizes, which may be [`DYNAMIC`].
    pub shape: Shape,
    /// The type of an element.
    pub element: Type,
    /// The encoding, if any.
    pub encoding: Option<Attr>,
}

/// A reference to memory, of known rank.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct MemRefType {
    /// The sizes, which may be [`DYNAMIC`].
    pub shape: Shape,
    /// The type of an element.
    pub element: Type,
    /// A strided layout or an affine map; `None` for the identity.
    pub layout: Option<Attr>,
    /// The address space; `None` for the default one.
    pub space: Option<Attr>,
}

const TAG: u32 = 3 << 30;
const INTEGER: u32 = 1 << 30;
const FLOAT: u32 = 2 << 30;
const OTHER: u32 = 3 << 30;

impl Type {
    /// `i1`.
    pub const I1: Type = Type::int(1);
    /// `i8`.
    pub const I8: Type = Type::int(8);
    /// `i16`.
    pub const I16: Type = Type::int(16);
    /// `i32`.
    pub const I32: Type = Type::int(32);
    /// `i64`.
    pub const I64: Type = Type::int(64);
    /// `f16`.
    pub const F16: Type = Type::float(FloatFormat::F16);
    /// `bf16`.
    pub const BF16: Type = Type::float(FloatFormat::BF16);
    /// `f32`.
    pub const F32: Type = Type::float(FloatFormat::F32);
    /// `f64`.
    pub const F64: Type = Type::float(FloatFormat::F64);
    /// `index`.
    pub const INDEX: Type = Type(OTHER);
    /// `none`.
    pub const NONE: Type = Type(OTHER | 1);
    /// The widest integer type, as in MLIR.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;

    /// The signless integer type of a width up to [`Type::MAX_WIDTH`].
    pub const fn int(width: u32) -> Type {
        Type::integer(width, Signedness::Signless)
    }

    /// The integer type of a width up to [`Type::MAX_WIDTH`].
    pub const fn integer(width: u32, signedness: Signedness) -> Type {
        assert!(width <= Type::MAX_WIDTH);
        Type(INTEGER | (signedness as u32) << 24 | width)
    }

    /// A float type.
    pub const fn float(format: FloatFormat) -> Type {
        Type(FLOAT | format as u32)
    }

    /// Interns a type. A memref's identity layout and its space 0 are dropped.
    ///
    /// # Panics
    /// For [`TypeKind::Scalar`], which names no one type.
    pub fn new(cx: &Context, mut kind: TypeKind) -> Type {
        assert!(kind != TypeKind::Scalar, "make scalar types with `Type::int` or `Type::float`");
        if let TypeKind::MemRef(MemRefType { layout, .. }) = &mut kind {
            layout.take_if(|layout| layout.as_affine_map(cx).is_some_and(|map| map.is_identity()));
        }
        if let TypeKind::MemRef(MemRefType { space, .. }) | TypeKind::UnrankedMemRef(_, space) =
            &mut kind
        {
            space.take_if(|space| space.as_int(cx) == Some(0));
        }
        Type(cx.types.intern::<TypeKind, _>(kind, |kind| kind))
    }

    /// A function type.
    pub fn function(cx: &Context, inputs: &[Type], results: &[Type]) -> Type {
        let signature = FunctionType { inputs: inputs.into(), results: results.into() };
        Type::new(cx, TypeKind::Function(signature))
    }

    /// A vector type of fixed size.
    pub fn vector(cx: &Context, shape: &[i64], element: Type) -> Type {
        let scalable = SmallVec::from_elem(false, shape.len());
        Type::new(cx, TypeKind::Vector(VectorType { shape: shape.into(), scalable, element }))
    }

    /// A tensor type without an encoding.
    pub fn tensor(cx: &Context, shape: &[i64], element: Type) -> Type {
        Type::new(cx, TypeKind::Tensor(TensorType { shape: shape.into(), element, encoding: None }))
    }

    /// A memref type with the identity layout, in the default space.
    pub fn memref(cx: &Context, shape: &[i64], element: Type) -> Type {
        let memref = MemRefType { shape: shape.into(), element, layout: None, space: None };
        Type::new(cx, TypeKind::MemRef(memref))
    }

    /// What the type is.
    #[inline]
    pub fn kind(self, cx: &Context) -> &TypeKind {
        if self.is_scalar() { &TypeKind::Scalar } else { cx.types.get(self.0) }
    }

    /// Whether it is an integer, a float, `index` or `none`.
    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.0 & TAG != 0
    }

    /// The width and signedness of an integer type.
    #[inline]
    pub const fn as_integer(self) -> Option<(u32, Signedness)> {
        if self.0 & TAG != INTEGER {
            return None;
        }
        let all = [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];
        Some((self.0 & Type::MAX_WIDTH, all[(self.0 >> 24 & 3) as usize]))
    }

    /// The width of a signless integer type.
    #[inline]
    pub const fn int_width(self) -> Option<u32> {
        if self.0 & !Type::MAX_WIDTH == INTEGER { Some(self.0 & Type::MAX_WIDTH) } else { None }
    }

    /// Whether it is a signless integer type or `index`.
    #[inline]
    pub fn is_int_or_index(self) -> bool {
        self == Type::INDEX || self.int_width().is_some()
    }

    /// Whether it is an integer type such as `ui8`.
    #[inline]
    pub const fn is_unsigned(self) -> bool {
        matches!(self.as_integer(), Some((_, Signedness::Unsigned)))
    }

    /// The format of a float type.
    #[inline]
    pub const fn as_float(self) -> Option<FloatFormat> {
        if self.0 & TAG == FLOAT { Some(FloatFormat::ALL[(self.0 & !TAG) as usize]) } else { None }
    }

    /// Whether it is a float type.
    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 & TAG == FLOAT
    }

    /// The width of an integer or float type. That of `index` belongs to the target.
    #[inline]
    pub const fn bit_width(self) -> Option<u32> {
        match (self.as_integer(), self.as_float()) {
            (Some((width, _)), _) => Some(width),
            (_, Some(format)) => Some(format.width()),
            _ => None,
        }
    }

    /// The signature of a function type.
    pub fn as_function(self, cx: &Context) -> Option<&FunctionType> {
        if let TypeKind::Function(signature) = self.kind(cx) { Some(signature) } else { None }
    }

    /// The parts of a vector type.
    #[inline]
    pub fn as_vector(self, cx: &Context) -> Option<&VectorType> {
        if let TypeKind::Vector(vector) = self.kind(cx) { Some(vector) } else { None }
    }

    /// The parts of a ranked memref type.
    #[inline]
    pub fn as_memref(self, cx: &Context) -> Option<&MemRefType> {
        if let TypeKind::MemRef(memref) = self.kind(cx) { Some(memref) } else { None }
    }

    /// Whether it is a memref, ranked or not.
    #[inline]
    pub fn is_memref(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::MemRef(_) | TypeKind::UnrankedMemRef(..))
    }

    /// Whether it is a tensor, ranked or not.
    pub fn is_tensor(self, cx: &Context) -> bool {
        matches!(self.kind(cx), TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_))
    }

    /// The parameters, if it is the dialect type `def`.
    #[inline]
    pub fn parameters<'c>(self, cx: &'c Context, def: &ParametricDef) -> Option<&'c [Attr]> {
        match self.kind(cx) {
            TypeKind::Dialect(own, parameters) if *own == def => Some(parameters),
            _ => None,
        }
    }

    /// The sizes of a vector, or of a ranked tensor or memref.
    #[inline]
    pub fn shape(self, cx: &Context) -> Option<&[i64]> {
        match self.kind(cx) {
            TypeKind::Vector(VectorType { shape, .. })
            | TypeKind::Tensor(TensorType { shape, .. })
            | TypeKind::MemRef(MemRefType { shape, .. }) => Some(shape),
            _ => None,
        }
    }

    /// How many elements a type of static shape has, unless the count overflows.
    pub fn element_count(self, cx: &Context) -> Option<i64> {
        let times = |count: i64, &size: &i64| count.checked_mul(size).filter(|_| size != DYNAMIC);
        self.shape(cx)?.iter().try_fold(1, times)
    }

    /// The element type of a vector, tensor or memref.
    #[inline]
    pub fn element(self, cx: &Context) -> Option<Type> {
        match *self.kind(cx) {
            TypeKind::Vector(VectorType { element, .. })
            | TypeKind::Tensor(TensorType { element, .. })
            | TypeKind::MemRef(MemRefType { element, .. })
            | TypeKind::UnrankedTensor(element)
            | TypeKind::UnrankedMemRef(element, _) => Some(element),
            _ => None,
        }
    }

    /// The element type of a vector or tensor, and any other type itself: what elementwise ops work on.
    #[inline]
    pub fn lane(self, cx: &Context) -> Type {
        if self.is_scalar() || self.is_memref(cx) { self } else { self.element(cx).unwrap_or(self) }
    }

    /// The same shape around another element type; `element` itself if this type has no elements.
    pub fn with_element(self, cx: &Context, element: Type) -> Type {
        let kind = match self.kind(cx) {
            TypeKind::Vector(old) => TypeKind::Vector(VectorType { element, ..old.clone() }),
            TypeKind::Tensor(old) => TypeKind::Tensor(TensorType { element, ..old.clone() }),
            TypeKind::MemRef(old) => TypeKind::MemRef(MemRefType { element, ..old.clone() }),
            TypeKind::UnrankedTensor(_) => TypeKind::UnrankedTensor(element),
            TypeKind::UnrankedMemRef(_, space) => TypeKind::UnrankedMemRef(element, *space),
            _ => return element,
        };
        Type::new(cx, kind)
    }
}
