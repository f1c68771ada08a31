//! The values of a running program.

use std::any::Any;
use std::rc::Rc;

use super::{Fault, Int, MemRef, Run, decode_float};
use crate::{Attr, Context, DenseElements, Loc, Type, sign_extend, zero_extend};

/// A vector with more lanes is refused, rather than filling the memory.
const MAX_LANES: i64 = 1 << 24;

/// Where a poison value came from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Poison {
    /// The op that made it, or read it from memory.
    pub loc: Loc,
    /// Whether it was read from memory that had never been written.
    pub is_uninitialized: bool,
}

/// What an SSA value holds at run time. It does not know its type. Clones share their contents.
#[derive(Clone, Debug)]
pub enum Datum {
    /// A poison scalar. A vector is poison lane by lane.
    Poison(Poison),
    /// An integer of up to 64 bits with zeros above its width, a float's bits, or an address.
    Bits(u64),
    /// The bits of a wider number, read as unsigned.
    Wide(Rc<Int>),
    /// The lanes of a vector or tensor of any rank, in row-major order.
    Lanes(Rc<[Datum]>),
    /// A memref, ranked or not.
    MemRef(Rc<MemRef>),
    /// A value of a dialect's own type.
    Object(Rc<dyn Any>),
}

impl Datum {
    /// The most bits that are computed with, since products, quotients and digits take more than linear time.
    pub const MAX_WIDTH: u32 = 8192;

    /// A poison scalar of unknown origin.
    pub const POISON: Datum = Datum::poison(Loc::UNKNOWN);

    /// A poison scalar that the op at `loc` made.
    pub const fn poison(loc: Loc) -> Datum {
        Datum::Poison(Poison { loc, is_uninitialized: false })
    }

    /// An integer, wrapped to a width.
    #[inline]
    pub fn int(value: impl Into<Int>, width: u32) -> Datum {
        match value.into() {
            value if width <= 64 => Datum::Bits(zero_extend(value.low_bits() as i64, width)),
            value => Datum::Wide(Rc::new(value.wrap_unsigned(width))),
        }
    }

    /// An `index` or an `i64`.
    #[inline]
    pub fn index(value: i64) -> Datum {
        Datum::Bits(value as u64)
    }

    /// An `i1`.
    #[inline]
    pub fn bool(value: bool) -> Datum {
        Datum::Bits(value.into())
    }

    /// A vector with these lanes.
    pub fn vector(lanes: impl IntoIterator<Item = Datum>) -> Datum {
        Datum::Lanes(lanes.into_iter().collect())
    }

    /// The number of lanes of a vector or tensor type; `None` for any other type.
    pub fn lane_count(cx: &Context, ty: Type) -> Run<Option<usize>> {
        if ty.lane(cx) == ty {
            return Ok(None);
        }
        let is_scalable = ty.as_vector(cx).is_some_and(|vector| vector.scalable.contains(&true));
        match ty.element_count(cx).filter(|&count| count <= MAX_LANES && !is_scalable) {
            Some(count) => Ok(Some(count as usize)),
            None => Err(Fault::unsupported("has a shape that is not fixed, or is too large")),
        }
    }

    /// The width of a type's lanes, or `index_bits` if they have none.
    pub(super) fn lane_width(cx: &Context, ty: Type, index_bits: u32) -> Run<u32> {
        let (width, limit) = (ty.lane(cx).bit_width().unwrap_or(index_bits), Self::MAX_WIDTH);
        let too_wide =
            || Fault::unsupported(format!("has an integer past the limit of {limit} bits"));
        (width <= limit).then_some(width).ok_or_else(too_wide)
    }

    /// A value of type `ty` with `lane` in every lane, or `lane` itself if the type has none.
    pub fn splat(cx: &Context, ty: Type, lane: Datum) -> Run<Datum> {
        Ok(match Self::lane_count(cx, ty)? {
            Some(count) => Datum::vector(std::iter::repeat_n(lane, count)),
            None => lane,
        })
    }

    /// The lanes of a vector. Anything else is its own one lane.
    #[inline]
    pub fn lanes(&self) -> &[Datum] {
        if let Datum::Lanes(lanes) = self { lanes } else { std::slice::from_ref(self) }
    }

    #[cold]
    fn as_poison(&self) -> Poison {
        let Datum::Poison(poison) = self else { unreachable!("{self:?} is of another type") };
        *poison
    }

    /// The bits of a scalar, or the low 64 of them.
    #[inline]
    pub fn bits(&self) -> Result<u64, Poison> {
        match self {
            Datum::Bits(bits) => Ok(*bits),
            Datum::Wide(value) => Ok(value.low_bits()),
            _ => Err(self.as_poison()),
        }
    }

    /// An `index` or an `i64`.
    #[inline]
    pub fn as_index(&self) -> Result<i64, Poison> {
        self.bits().map(|bits| bits as i64)
    }

    /// An `i1`.
    #[inline]
    pub fn as_bool(&self) -> Result<bool, Poison> {
        self.bits().map(|bits| bits != 0)
    }

    /// An integer, read as unsigned.
    #[inline]
    pub fn unsigned(&self) -> Result<Int, Poison> {
        match self {
            Datum::Bits(bits) => Ok((*bits).into()),
            Datum::Wide(value) => Ok((**value).clone()),
            _ => Err(self.as_poison()),
        }
    }

    /// An integer of a width, read as signed.
    #[inline]
    pub fn signed(&self, width: u32) -> Result<Int, Poison> {
        match self {
            Datum::Bits(bits) => Ok(sign_extend(*bits as i64, width).into()),
            _ => Ok(self.unsigned()?.wrap_signed(width)),
        }
    }

    /// A memref.
    #[inline]
    pub fn as_memref(&self) -> Result<&Rc<MemRef>, Poison> {
        if let Datum::MemRef(memref) = self { Ok(memref) } else { Err(self.as_poison()) }
    }

    /// The value of a number or of dense elements, where `index` has `index_bits`.
    pub fn from_attr(cx: &Context, attr: Attr, index_bits: u32) -> Run<Datum> {
        let no_number = || Fault::unsupported("has a value that is not made of numbers");
        let Some(dense) = attr.as_dense(cx) else {
            let width = Self::lane_width(cx, attr.ty(cx).ok_or_else(no_number)?, index_bits)?;
            let bits = attr.as_float_bits(cx).map(|bits| Int::from(bits as i128));
            let small = bits.or_else(|| attr.as_int(cx).map(Int::from));
            let value = small.or_else(|| attr.as_big_int(cx).map(Int::from));
            return Ok(Datum::int(value.ok_or_else(no_number)?, width));
        };
        let lane = |at| Self::from_attr(cx, dense.get(cx, at).ok_or_else(no_number)?, index_bits);
        if dense.is_splat(cx) {
            return Self::splat(cx, dense.ty, lane(0)?);
        }
        let count = Self::lane_count(cx, dense.ty)?.ok_or_else(no_number)?;
        (0..count).map(lane).collect::<Run<_>>().map(Datum::Lanes)
    }

    /// The attribute for a number or a vector of type `ty`, unless some of it is poison.
    pub fn to_attr(&self, cx: &Context, ty: Type, index_bits: u32) -> Option<Attr> {
        match self {
            Datum::Bits(bits) if ty.is_float() => Some(Attr::float_bits(cx, ty, (*bits).into())),
            Datum::Bits(bits) if ty.is_scalar() => Some(Attr::int(
                cx,
                ty,
                sign_extend(*bits as i64, ty.bit_width().unwrap_or(index_bits)),
            )),
            Datum::Wide(bits) if ty.is_float() => {
                Some(Attr::float_bits(cx, ty, bits.to_big().try_into().ok()?))
            }
            Datum::Wide(value) => Some(Attr::big_int(cx, ty, &value.to_big())),
            Datum::Lanes(lanes) => {
                let scalars = lanes.iter().map(|lane| lane.to_attr(cx, ty.lane(cx), index_bits));
                Some(DenseElements::from_scalars(cx, ty, scalars.collect::<Option<Vec<_>>>()?))
            }
            _ => None,
        }
    }

    /// The value as text for a message, given the type of a lane.
    pub fn show(&self, lane: Type) -> String {
        match self {
            Datum::Poison(_) => "poison".into(),
            Datum::Bits(bits) if let Some(value) = decode_float(lane, *bits) => {
                format!("{value:?}")
            }
            Datum::Bits(bits) if lane == Type::I1 => (*bits != 0).to_string(),
            Datum::Bits(bits) => {
                sign_extend(*bits as i64, lane.bit_width().unwrap_or(64)).to_string()
            }
            Datum::Wide(value) => {
                Int::from(&**value).wrap_signed(lane.bit_width().unwrap_or(0)).to_string()
            }
            Datum::Lanes(lanes) => {
                format!("[{}]", lanes.iter().map(|it| it.show(lane)).collect::<Vec<_>>().join(", "))
            }
            Datum::MemRef(_) => "a memref".into(),
            Datum::Object(_) => "an object".into(),
        }
    }
}
