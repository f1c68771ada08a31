//! Attributes. The common small ones are encoded in the id itself, so making one takes no lock.

use std::borrow::Cow;
use std::num::NonZeroU64;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};
use smallvec::SmallVec;

use crate::def::ParametricDef;
use crate::{
    AffineMap, Context, DenseElements, Ident, IntegerSet, Location, Shape, Signedness, Type,
};

/// An attribute: eight bytes, equal exactly when the attributes are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attr(NonZeroU64);

/// An entry of a dictionary.
pub type NamedAttr = (Ident, Attr);

/// What an [`Attr`] is.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AttrKind {
    /// `unit`.
    Unit,
    /// An integer that fits `i64`. It is sign-extended from its width unless its type is unsigned,
    /// so `true` is -1.
    Integer(Type, i64),
    /// An integer that does not fit `i64`.
    WideInteger(Type, BigInt),
    /// A float, as its bits.
    Float(Type, u128),
    /// `"text"`.
    String(Ident),
    /// `"text" : type`.
    TypedString(Ident, Type),
    /// A type used as an attribute.
    Type(Type),
    /// `@name`.
    Symbol(Ident),
    /// `@outer::@inner`: two names or more.
    NestedSymbol(Vec<Ident>),
    /// `[a, b]`.
    Array(Vec<Attr>),
    /// `{a = b}`, sorted by name.
    Dictionary(Vec<NamedAttr>),
    /// `array<i32: 1, 2>`: the element type, and integers as in [`AttrKind::Integer`] or floats' bits.
    DenseArray(Type, Shape),
    /// `array<i128: 1, 2>`: an element type of more than 64 bits, and the numbers.
    WideArray(Type, Vec<Attr>),
    /// `dense<[1, 2]> : vector<2xi32>`.
    Dense(DenseElements),
    /// `dense<["a", "b"]> : type`. Strings that are all equal are stored once.
    DenseStrings(Type, Vec<Ident>),
    /// `sparse<indices, values> : type`. Both parts are dense attributes.
    Sparse(Type, Attr, Attr),
    /// `dense_resource<name> : type`, and the file's data for it: four bytes of alignment, then
    /// the elements.
    Resource(Type, Ident, Option<Ident>),
    /// `distinct[0]<attribute>`: what makes it unlike all others, and what it holds.
    Distinct(u64, Attr),
    /// `affine_map<(d0) -> (d0)>`.
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`.
    IntegerSet(IntegerSet),
    /// `strided<[8, 1], offset: 2>`.
    Strided(StridedLayout),
    /// `loc(...)`.
    Location(Location),
    /// A dialect's enum or set of flags: the [id](crate::def::EnumDef::id) of the enum, and the value.
    Enum(u32, u32),
    /// A dialect's attribute, and its parameters.
    Dialect(&'static ParametricDef, SmallVec<[Attr; 2]>),
    /// An attribute of an unknown dialect: the dialect's name, the text after it, and a type.
    Opaque(Ident, Ident, Option<Type>),
}

/// Where a memref's elements lie, in elements. Any number may be [`DYNAMIC`](crate::DYNAMIC).
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct StridedLayout {
    /// The distance between neighbours in each dimension.
    pub strides: Shape,
    /// The position of the first element.
    pub offset: i64,
}

// The low four bits of an id. An integer keeps its width (0 for index) in the next eight, an enum
// keeps its id in the next 28, and the others have their payload in the high half.
const INTERNED: u64 = 1;
const UNIT: u64 = 2;
const INTEGER: u64 = 3;
const SINGLE: u64 = 4;
const STRING: u64 = 5;
const TYPE: u64 = 6;
const SYMBOL: u64 = 7;
const ENUM: u64 = 8;

/// The value that `value` has after wrapping to `width` bits, sign-extended.
#[inline]
pub const fn sign_extend(value: i64, width: u32) -> i64 {
    match width {
        0 => 0,
        1..64 => value << (64 - width) >> (64 - width),
        _ => value,
    }
}

/// The low `width` bits of `value`.
#[inline]
pub const fn zero_extend(value: i64, width: u32) -> u64 {
    if width >= 64 { value as u64 } else { value as u64 & ((1 << width) - 1) }
}

impl Attr {
    /// `unit`.
    pub const UNIT: Attr = Attr::pack(UNIT, 0);

    const fn from_bits(bits: u64) -> Attr {
        Attr(NonZeroU64::new(bits).expect("every tag is non-zero"))
    }

    const fn pack(tag: u64, payload: u32) -> Attr {
        Attr::from_bits(tag | (payload as u64) << 32)
    }

    #[inline]
    fn payload(self, tag: u64) -> Option<u32> {
        (self.0.get() & 15 == tag).then_some((self.0.get() >> 32) as u32)
    }

    const fn small_int(width: u32, value: i64) -> Attr {
        Attr::from_bits(INTEGER | (width as u64) << 4 | (value << 12) as u64)
    }

    fn intern(cx: &Context, kind: AttrKind) -> Attr {
        Attr::of_interned(cx.attrs.intern::<AttrKind, _>(kind, |kind| kind))
    }

    /// The attribute at an index of the context's table.
    pub(crate) fn of_interned(index: u32) -> Attr {
        Attr::pack(INTERNED, index)
    }

    #[inline]
    pub(crate) fn interned_index(self) -> Option<u32> {
        self.payload(INTERNED)
    }

    /// The attribute of a kind. Integers are wrapped to their type, and dictionaries are sorted.
    pub fn new(cx: &Context, kind: AttrKind) -> Attr {
        match kind {
            AttrKind::Unit => Attr::UNIT,
            AttrKind::Integer(ty, value) => Attr::int(cx, ty, value),
            AttrKind::WideInteger(ty, value) => Attr::big_int(cx, ty, &value),
            AttrKind::Float(Type::F32, bits) => Attr::pack(SINGLE, bits as u32),
            AttrKind::String(text) => Attr::string(text),
            AttrKind::Type(ty) => Attr::of_type(ty),
            AttrKind::Symbol(name) => Attr::symbol(name),
            AttrKind::Enum(id, value) => Attr::enumerant(id, value),
            AttrKind::Dictionary(mut entries) => {
                entries.sort_by_key(|(name, _)| name.bytes(cx));
                Attr::intern(cx, AttrKind::Dictionary(entries))
            }
            kind => Attr::intern(cx, kind),
        }
    }

    /// An integer of an integer type or `index`, wrapped to the type's width.
    #[inline]
    pub fn int(cx: &Context, ty: Type, value: i64) -> Attr {
        let (width, value) = match ty.int_width() {
            Some(width @ 1..=255) => (width, sign_extend(value, width)),
            _ if ty == Type::INDEX => (0, value),
            _ => return Attr::big_int(cx, ty, &value.into()),
        };
        if sign_extend(value, 52) == value {
            Attr::small_int(width, value)
        } else {
            Attr::intern(cx, AttrKind::Integer(ty, value))
        }
    }

    /// An integer of any size, wrapped to the type's width. `index` has 64 bits here.
    pub fn big_int(cx: &Context, ty: Type, value: &BigInt) -> Attr {
        let (width, signedness) = ty.as_integer().unwrap_or((64, Signedness::Signless));
        let unsigned = signedness == Signedness::Unsigned;
        let mut value = value.clone();
        if value.bits() >= width.into() || (unsigned && value < BigInt::ZERO) {
            let modulus = BigInt::one() << width;
            value &= &modulus - 1;
            if !unsigned && width > 0 && value.bit(u64::from(width) - 1) {
                value -= modulus;
            }
        }
        match value.to_i64() {
            Some(small) if matches!(ty.int_width(), Some(1..=255)) || ty == Type::INDEX => {
                Attr::int(cx, ty, small)
            }
            Some(small) => Attr::intern(cx, AttrKind::Integer(ty, small)),
            None => Attr::intern(cx, AttrKind::WideInteger(ty, value)),
        }
    }

    /// An `i64` attribute that needs no context.
    #[inline]
    pub const fn small_i64(value: i32) -> Attr {
        Attr::small_int(64, value as i64)
    }

    /// `true` or `false`.
    pub const fn bool(value: bool) -> Attr {
        Attr::small_int(1, -(value as i64))
    }

    /// A float of type `ty`, from its bits.
    pub fn float_bits(cx: &Context, ty: Type, bits: u128) -> Attr {
        Attr::new(cx, AttrKind::Float(ty, bits))
    }

    /// A string.
    pub const fn string(text: Ident) -> Attr {
        Attr::pack(STRING, text.0)
    }

    /// A type as an attribute.
    pub const fn of_type(ty: Type) -> Attr {
        Attr::pack(TYPE, ty.0)
    }

    /// A reference to a symbol.
    pub const fn symbol(name: Ident) -> Attr {
        Attr::pack(SYMBOL, name.0)
    }

    /// A value of the enum with that [id](crate::def::EnumDef::id).
    #[inline]
    pub const fn enumerant(id: u32, value: u32) -> Attr {
        Attr::pack(ENUM | (id as u64) << 4, value)
    }

    /// An array of attributes.
    pub fn array(cx: &Context, items: impl IntoIterator<Item = Attr>) -> Attr {
        Attr::intern(cx, AttrKind::Array(items.into_iter().collect()))
    }

    /// A dictionary. The names must differ.
    pub fn dictionary(cx: &Context, entries: impl IntoIterator<Item = NamedAttr>) -> Attr {
        Attr::new(cx, AttrKind::Dictionary(entries.into_iter().collect()))
    }

    /// `array<element: values>`.
    pub fn dense_array(cx: &Context, element: Type, values: &[i64]) -> Attr {
        Attr::intern(cx, AttrKind::DenseArray(element, values.into()))
    }

    /// What the attribute is. The `as_` methods are quicker when one kind is expected.
    pub fn kind(self, cx: &Context) -> Cow<'_, AttrKind> {
        let (bits, payload) = (self.0.get(), (self.0.get() >> 32) as u32);
        Cow::Owned(match bits & 15 {
            INTERNED => return Cow::Borrowed(cx.attrs.get(payload)),
            UNIT => AttrKind::Unit,
            INTEGER => AttrKind::Integer(self.small_int_type(), bits as i64 >> 12),
            SINGLE => AttrKind::Float(Type::F32, payload.into()),
            STRING => AttrKind::String(Ident(payload)),
            TYPE => AttrKind::Type(Type(payload)),
            SYMBOL => AttrKind::Symbol(Ident(payload)),
            _ => AttrKind::Enum(bits as u32 >> 4, payload),
        })
    }

    /// The kind, unless it is one of those that are encoded in the id.
    #[inline]
    pub fn interned(self, cx: &Context) -> Option<&AttrKind> {
        self.interned_index().map(|index| cx.attrs.get(index))
    }

    #[inline]
    fn small_int_type(self) -> Type {
        match (self.0.get() >> 4) as u8 {
            0 => Type::INDEX,
            width => Type::int(width.into()),
        }
    }

    /// The type of an attribute that has one: a number, a string or elements.
    #[inline]
    pub fn ty(self, cx: &Context) -> Option<Type> {
        match self.0.get() & 15 {
            INTEGER => Some(self.small_int_type()),
            SINGLE => Some(Type::F32),
            STRING => Some(Type::NONE),
            _ => match self.interned(cx)? {
                AttrKind::Integer(ty, _)
                | AttrKind::WideInteger(ty, _)
                | AttrKind::Float(ty, _)
                | AttrKind::TypedString(_, ty)
                | AttrKind::DenseStrings(ty, _)
                | AttrKind::Sparse(ty, ..)
                | AttrKind::Resource(ty, ..)
                | AttrKind::Dense(DenseElements { ty, .. }) => Some(*ty),
                AttrKind::Opaque(_, _, ty) => Some(ty.unwrap_or(Type::NONE)),
                _ => None,
            },
        }
    }

    /// The value of an integer that fits `i64`. See [`AttrKind::Integer`] for its sign.
    #[inline]
    pub fn as_int(self, cx: &Context) -> Option<i64> {
        if self.0.get() & 15 == INTEGER {
            return Some(self.0.get() as i64 >> 12);
        }
        if let AttrKind::Integer(_, value) = self.interned(cx)? { Some(*value) } else { None }
    }

    /// The value of an integer of any size.
    pub fn as_big_int(self, cx: &Context) -> Option<BigInt> {
        match self.interned(cx) {
            Some(AttrKind::WideInteger(_, value)) => Some(value.clone()),
            _ => self.as_int(cx).map(BigInt::from),
        }
    }

    /// The value of `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        [false, true].into_iter().find(|&value| self == Attr::bool(value))
    }

    /// The bits of a float.
    #[inline]
    pub fn as_float_bits(self, cx: &Context) -> Option<u128> {
        match self.interned(cx) {
            Some(AttrKind::Float(_, bits)) => Some(*bits),
            _ => self.payload(SINGLE).map(u128::from),
        }
    }

    /// The text of a string without a type.
    #[inline]
    pub fn as_string(self) -> Option<Ident> {
        self.payload(STRING).map(Ident)
    }

    /// The type that a type attribute holds.
    #[inline]
    pub fn as_type(self) -> Option<Type> {
        self.payload(TYPE).map(Type)
    }

    /// The name in `@name`.
    #[inline]
    pub fn as_symbol(self) -> Option<Ident> {
        self.payload(SYMBOL).map(Ident)
    }

    /// The value, if it belongs to the enum with that id.
    #[inline]
    pub fn as_enumerant(self, id: u32) -> Option<u32> {
        self.payload(ENUM).filter(|_| self.0.get() as u32 >> 4 == id)
    }

    /// The [id](crate::def::EnumDef::id) and the value of a dialect's enum or set of flags.
    #[inline]
    pub fn as_enum(self) -> Option<(u32, u32)> {
        Some((self.0.get() as u32 >> 4, self.payload(ENUM)?))
    }

    /// The items of an array.
    pub fn as_array(self, cx: &Context) -> Option<&[Attr]> {
        if let AttrKind::Array(items) = self.interned(cx)? { Some(items) } else { None }
    }

    /// The entries of a dictionary.
    pub fn as_dictionary(self, cx: &Context) -> Option<&[NamedAttr]> {
        if let AttrKind::Dictionary(entries) = self.interned(cx)? { Some(entries) } else { None }
    }

    /// The entry of that name, if this is a dictionary that has one.
    pub fn entry(self, cx: &Context, name: &str) -> Option<Attr> {
        let mut entries = self.as_dictionary(cx)?.iter();
        entries.find(|(key, _)| key.bytes(cx) == name.as_bytes()).map(|&(_, value)| value)
    }

    /// The values of an `array<element: ...>`.
    pub fn as_dense_array(self, cx: &Context, element: Type) -> Option<&[i64]> {
        match self.interned(cx)? {
            AttrKind::DenseArray(own, values) if *own == element => Some(values),
            _ => None,
        }
    }

    /// The elements of a `dense<...>` of numbers.
    pub fn as_dense(self, cx: &Context) -> Option<&DenseElements> {
        if let AttrKind::Dense(elements) = self.interned(cx)? { Some(elements) } else { None }
    }

    /// The map of an `affine_map<...>`.
    pub fn as_affine_map(self, cx: &Context) -> Option<&AffineMap> {
        if let AttrKind::AffineMap(map) = self.interned(cx)? { Some(map) } else { None }
    }

    /// The set of an `affine_set<...>`.
    pub fn as_integer_set(self, cx: &Context) -> Option<&IntegerSet> {
        if let AttrKind::IntegerSet(set) = self.interned(cx)? { Some(set) } else { None }
    }

    /// The layout of a `strided<...>`.
    pub fn as_strided(self, cx: &Context) -> Option<&StridedLayout> {
        if let AttrKind::Strided(layout) = self.interned(cx)? { Some(layout) } else { None }
    }

    /// The parameters, if it is the dialect attribute `def`.
    pub fn parameters<'c>(self, cx: &'c Context, def: &ParametricDef) -> Option<&'c [Attr]> {
        match self.interned(cx)? {
            AttrKind::Dialect(own, parameters) if *own == def => Some(parameters),
            _ => None,
        }
    }
}
