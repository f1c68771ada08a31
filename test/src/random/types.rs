//! The types of generated values.

use std::fmt;
use std::ops::Deref;

/// A scalar type that programs may compute with.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Scalar {
    Int(u32),
    /// `index`, with the target's width.
    Index(u32),
    F16,
    BF16,
    F32,
    F64,
}

pub(super) const BOOL: Scalar = Scalar::Int(1);
pub(super) const WORD: Scalar = Scalar::Int(64);

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Index(width) => width,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Self::Int(_) | Self::Index(_))
    }
}

/// The sizes of a vector, of which there are up to three.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Shape(usize, [usize; 3]);

impl Shape {
    pub fn new(sizes: &[usize]) -> Self {
        Self(sizes.len(), std::array::from_fn(|at| sizes.get(at).copied().unwrap_or(0)))
    }

    pub fn count(self) -> usize {
        self.iter().product()
    }

    /// The same with another size in one dimension.
    pub fn with(mut self, dimension: usize, size: usize) -> Self {
        self.1[dimension] = size;
        self
    }
}

impl Deref for Shape {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.1[..self.0]
    }
}

impl FromIterator<usize> for Shape {
    fn from_iter<I: IntoIterator<Item = usize>>(sizes: I) -> Self {
        Self::new(&Vec::from_iter(sizes))
    }
}

/// The type of a generated value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Ty {
    Scalar(Scalar),
    Vector(Scalar, Shape),
    /// A 2-D memref in an address space, of two or three rows and columns, all of whose layout is dynamic.
    View(Scalar, u8),
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        Ty::Scalar(scalar)
    }
}

impl Ty {
    /// Itself, or the type of its elements.
    pub fn scalar(self) -> Scalar {
        let (Ty::Scalar(scalar) | Ty::Vector(scalar, _) | Ty::View(scalar, _)) = self;
        scalar
    }

    pub fn width(self) -> u32 {
        self.scalar().width()
    }

    pub fn is_float(self) -> bool {
        self.scalar().is_float()
    }

    pub fn is_view(self) -> bool {
        matches!(self, Ty::View(..))
    }

    /// That of a vector; anything else has no dimensions.
    pub fn shape(self) -> Shape {
        if let Ty::Vector(_, shape) = self { shape } else { Shape::new(&[]) }
    }

    /// A scalar, or a vector of the same shape.
    pub fn of(self, scalar: Scalar) -> Ty {
        if let Ty::Vector(_, shape) = self { Ty::Vector(scalar, shape) } else { scalar.into() }
    }

    /// A vector of the same lanes.
    pub fn shaped(self, sizes: &[usize]) -> Ty {
        Ty::Vector(self.scalar(), Shape::new(sizes))
    }

    /// The same, or a lane if there are no sizes.
    pub fn part(self, sizes: &[usize]) -> Ty {
        if sizes.is_empty() { self.scalar().into() } else { self.shaped(sizes) }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(width) => write!(out, "i{width}"),
            Self::Index(_) => write!(out, "index"),
            Self::BF16 => write!(out, "bf16"),
            _ => write!(out, "f{}", self.width()),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.iter().try_for_each(|size| write!(out, "{size}x"))
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => scalar.fmt(out),
            Self::Vector(lane, shape) => write!(out, "vector<{shape}{lane}>"),
            Self::View(element, space) => {
                write!(out, "memref<?x?x{element}, strided<[?, ?], offset: ?>{}>", in_space(*space))
            }
        }
    }
}

/// The end of a memref's type.
pub(super) fn in_space(space: u8) -> String {
    if space == 0 { String::new() } else { format!(", {space}") }
}

/// A value. Its name holds its type, as in `%i32_7` or `%v.2x3xf32_8`, which is all that the shrinker
/// knows of it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Value {
    pub ty: Ty,
    pub id: usize,
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.ty {
            Ty::Scalar(scalar) => write!(out, "%{scalar}_{}", self.id),
            Ty::Vector(lane, shape) => write!(out, "%v.{shape}{lane}_{}", self.id),
            Ty::View(element, _) => write!(out, "%view.{element}_{}", self.id),
        }
    }
}

/// Items with commas between them.
pub(super) fn commas<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub(super) fn types_of(values: &[Value]) -> Vec<Ty> {
    values.iter().map(|value| value.ty).collect()
}

/// `%a, %b : i32, f32`, or nothing.
pub(super) fn typed(values: &[Value]) -> String {
    if values.is_empty() {
        return String::new();
    }
    format!("{} : {}", commas(values), commas(types_of(values)))
}

/// `%a: i32, %b: f32`.
pub(super) fn parameters(values: &[Value]) -> String {
    commas(values.iter().map(|value| format!("{value}: {}", value.ty)))
}

/// `%a, %b = `, or nothing.
pub(super) fn assigned(values: &[Value]) -> String {
    if values.is_empty() { String::new() } else { format!("{} = ", commas(values)) }
}
