//! The types of generated values, and their interesting constants.

use std::fmt;

use fastrand::Rng;

/// A scalar type that programs may compute with.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scalar {
    /// A signless integer of 1 to 64 bits.
    Int(u32),
    /// `index`, with the target's width.
    Index(u32),
    /// `f32`.
    F32,
    /// `f64`.
    F64,
}

pub(super) const BOOL: Scalar = Scalar::Int(1);
pub(super) const WORD: Scalar = Scalar::Int(64);

/// The type of a generated value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Ty {
    Scalar(Scalar),
    /// A 2-D memref of two or three rows and columns, all of whose layout is dynamic.
    View(Scalar),
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        Ty::Scalar(scalar)
    }
}

impl Scalar {
    pub(super) fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Index(width) => width,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The lowest signed integer.
    pub(super) fn lowest(self) -> i64 {
        i64::MIN >> (64 - self.width())
    }

    /// How a number is written, once it has wrapped or been rounded to the type.
    pub(super) fn literal(self, number: i64) -> String {
        let spare = 64 - self.width();
        match self {
            BOOL => (number & 1 == 1).to_string(),
            Self::F32 | Self::F64 => self.float_literal(number as f64),
            _ => (number << spare >> spare).to_string(),
        }
    }

    pub(super) fn float_literal(self, number: f64) -> String {
        match self {
            Self::F32 => format!("0x{:08X}", (number as f32).to_bits()),
            _ => format!("0x{:016X}", number.to_bits()),
        }
    }

    /// A constant that is small, near a limit, or anything.
    pub(super) fn random_literal(self, rng: &mut Rng) -> String {
        let power = 1_i64 << rng.u32(..self.width());
        let number = match rng.u8(..8) {
            0..=1 => rng.i64(-2..=10),
            2 => self.lowest().wrapping_add(rng.i64(-2..=1)),
            3 => power.wrapping_add(rng.i64(-1..=1)),
            4 => power.wrapping_neg().wrapping_add(rng.i64(-1..=0)),
            5 => (1 << [7, 8, 15, 16, 31, 32][rng.usize(..6)]) + rng.i64(-1..=0),
            _ => rng.i64(..) >> rng.u32(..64),
        };
        const EDGES: [f64; 8] = [0.0, 0.5, 2.5, 1e-40, 5e-324, 3e38, f64::MAX, f64::INFINITY];
        let sign = if rng.bool() { 1.0 } else { -1.0 };
        match rng.u8(..12) {
            _ if !self.is_float() => self.literal(number),
            0 => self.float_literal(f64::NAN),
            1..=2 => self.float_literal(sign * EDGES[rng.usize(..EDGES.len())]),
            3..=6 => self.literal(number),
            _ => self.float_literal(sign * rng.f64() * 300.0),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(width) => write!(out, "i{width}"),
            Self::Index(_) => write!(out, "index"),
            Self::F32 | Self::F64 => write!(out, "f{}", self.width()),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => scalar.fmt(out),
            Self::View(element) => write!(out, "memref<?x?x{element}, strided<[?, ?], offset: ?>>"),
        }
    }
}

/// A value. Its name holds its type, as in `%i32_7`, which is all that the shrinker knows of it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Value {
    pub ty: Ty,
    pub id: usize,
}

impl Value {
    /// Its type, or that of its elements.
    pub fn scalar(self) -> Scalar {
        let (Ty::Scalar(scalar) | Ty::View(scalar)) = self.ty;
        scalar
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let prefix = if matches!(self.ty, Ty::View(_)) { "view." } else { "" };
        write!(out, "%{prefix}{}_{}", self.scalar(), self.id)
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

/// `arith.constant` with a literal.
pub(super) fn constant_op(literal: &str, ty: &str) -> String {
    if ty == "i1" {
        format!("arith.constant {literal}")
    } else {
        format!("arith.constant {literal} : {ty}")
    }
}
