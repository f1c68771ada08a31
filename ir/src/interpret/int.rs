//! Exact integers, in which the meaning of an op is written once for all widths.

use std::cmp::Ordering;
use std::{fmt, ops};

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

/// An integer of any size. Its operators never overflow; `/` and `%` round toward zero, and `>>` down.
/// Only one that does not fit `i128` is on the heap.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Int(Size);

#[derive(Clone, PartialEq, Eq, Debug)]
enum Size {
    Small(i128),
    Big(Box<BigInt>),
}

use Size::{Big, Small};

impl Int {
    /// The same number as a [`BigInt`].
    pub fn to_big(&self) -> BigInt {
        match &self.0 {
            Small(value) => (*value).into(),
            Big(value) => (**value).clone(),
        }
    }

    /// The whole part of a finite float.
    pub fn from_float(value: f64) -> Option<Int> {
        i128::from_f64(value).map(Int::from).or_else(|| BigInt::from_f64(value).map(Int::from))
    }

    /// The low 64 bits, in two's complement.
    #[inline]
    pub fn low_bits(&self) -> u64 {
        match &self.0 {
            Small(value) => *value as u64,
            Big(value) => (&**value & BigInt::from(u64::MAX)).to_u64().unwrap_or(0),
        }
    }

    /// How many bits it takes, apart from its sign: 0 for 0 and for -1.
    #[inline]
    pub fn significant_bits(&self) -> u32 {
        match &self.0 {
            Small(value) => 128 - (value ^ (value >> 127)).leading_zeros(),
            Big(value) if **value < BigInt::ZERO => (!&**value).bits() as u32,
            Big(value) => value.bits() as u32,
        }
    }

    /// The number of zeros below the lowest one; `None` for 0.
    pub fn trailing_zeros(&self) -> Option<u32> {
        match &self.0 {
            Small(value) => (*value != 0).then(|| value.trailing_zeros()),
            Big(value) => value.trailing_zeros().map(|count| count as u32),
        }
    }

    /// The number of ones in its magnitude.
    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Small(value) => value.unsigned_abs().count_ones(),
            Big(value) => value.magnitude().count_ones() as u32,
        }
    }

    /// Its magnitude.
    pub fn abs(self) -> Int {
        if self < 0 { Int::from(0) - self } else { self }
    }

    /// Whether a signed integer of this width can hold it.
    #[inline]
    pub fn fits_signed(&self, width: u32) -> bool {
        self.significant_bits() < width || *self == 0
    }

    /// Whether an unsigned integer of this width can hold it.
    #[inline]
    pub fn fits_unsigned(&self, width: u32) -> bool {
        *self >= 0 && self.significant_bits() <= width
    }

    /// Its low `width` bits, as an unsigned number.
    pub fn wrap_unsigned(self, width: u32) -> Int {
        self & ((Int::from(1) << width) - 1)
    }

    /// Its low `width` bits, as a signed number.
    pub fn wrap_signed(self, width: u32) -> Int {
        let low = self.wrap_unsigned(width);
        if low.fits_signed(width) { low } else { low - (Int::from(1) << width) }
    }
}

macro_rules! from_primitives {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Int {
                Int(Small(value.into()))
            }
        }
    )*};
}

from_primitives!(bool i32 u32 i64 u64 i128);

impl From<BigInt> for Int {
    fn from(value: BigInt) -> Int {
        Int(value.to_i128().map_or_else(|| Big(Box::new(value)), Small))
    }
}

impl From<&Int> for Int {
    #[inline]
    fn from(value: &Int) -> Int {
        value.clone()
    }
}

#[cold]
fn in_big(a: Int, b: Int, operator: fn(BigInt, BigInt) -> BigInt) -> Int {
    operator(a.to_big(), b.to_big()).into()
}

macro_rules! operators {
    ($($name:ident $method:ident $small:expr;)*) => {$(
        impl<T: Into<Int>> ops::$name<T> for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: T) -> Int {
                let other = other.into();
                if let (Small(a), Small(b)) = (&self.0, &other.0) && let Some(value) = $small(*a, *b) {
                    return Int(Small(value));
                }
                in_big(self, other, ops::$name::$method)
            }
        }

        impl<T: Into<Int>> ops::$name<T> for &Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: T) -> Int {
                ops::$name::$method(self.clone(), other)
            }
        }
    )*};
}

operators! {
    Add add i128::checked_add;
    Sub sub i128::checked_sub;
    Mul mul i128::checked_mul;
    Div div i128::checked_div;
    Rem rem i128::checked_rem;
    BitAnd bitand (|a: i128, b: i128| Some(a & b));
    BitOr bitor (|a: i128, b: i128| Some(a | b));
    BitXor bitxor (|a: i128, b: i128| Some(a ^ b));
}

impl ops::Shl<u32> for Int {
    type Output = Int;

    #[inline]
    fn shl(self, count: u32) -> Int {
        match self.0 {
            Small(value) if self.significant_bits() + count < 128 => Int(Small(value << count)),
            _ => (self.to_big() << count).into(),
        }
    }
}

impl ops::Shr<u32> for Int {
    type Output = Int;

    #[inline]
    fn shr(self, count: u32) -> Int {
        match self.0 {
            Small(value) => Int(Small(value >> count.min(127))),
            Big(value) => (*value >> count).into(),
        }
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        matches!(self.0, Small(value) if value == i128::from(*other))
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Int::from(*other)))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Small(value) => value.fmt(f),
            Big(value) => value.fmt(f),
        }
    }
}
