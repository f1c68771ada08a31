//! The numbers of a `dense<...>` attribute.

use num_bigint::{BigInt, Sign};

use crate::{Attr, AttrKind, Context, Type, TypeKind};

/// Constant elements of a vector, tensor or memref type of static shape.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct DenseElements {
    /// The shaped type.
    pub ty: Type,
    /// Little-endian elements of [`DenseElements::element_bytes`] each, with unused high bits zero.
    /// Elements that are all equal are stored once.
    bytes: Box<[u8]>,
}

impl DenseElements {
    /// The bytes that one element of this type takes. `index` takes eight, and `i1` one.
    pub fn element_bytes(cx: &Context, element: Type) -> usize {
        match element.kind(cx) {
            TypeKind::Complex(part) => 2 * Self::element_bytes(cx, *part),
            _ => element.bit_width().unwrap_or(64).div_ceil(8).max(1) as usize,
        }
    }

    /// The attribute with the bytes of all elements, or of one that all share.
    pub fn from_bytes(cx: &Context, ty: Type, mut bytes: Vec<u8>) -> Attr {
        let size = Self::element_bytes(cx, ty.element(cx).unwrap_or(ty));
        if bytes.len() > size && bytes[size..] == bytes[..bytes.len() - size] {
            bytes.truncate(size);
        }
        Attr::new(cx, AttrKind::Dense(Self { ty, bytes: bytes.into() }))
    }

    /// The attribute with these integers or floats, or with one that all elements share.
    pub fn from_scalars(cx: &Context, ty: Type, scalars: impl IntoIterator<Item = Attr>) -> Attr {
        let mut bytes = Vec::new();
        for scalar in scalars {
            Self::push_scalar(cx, scalar, &mut bytes);
        }
        Self::from_bytes(cx, ty, bytes)
    }

    /// Appends an integer or float as an element.
    pub fn push_scalar(cx: &Context, scalar: Attr, bytes: &mut Vec<u8>) {
        let ty = scalar.ty(cx).unwrap_or(Type::I64);
        let (size, width) = (Self::element_bytes(cx, ty), ty.bit_width().unwrap_or(64));
        let end = bytes.len() + size;
        let small = scalar.as_int(cx).map(i128::from);
        let negative = match small.or_else(|| scalar.as_float_bits(cx).map(|bits| bits as i128)) {
            Some(value) => {
                bytes.extend(&value.to_le_bytes()[..size.min(16)]);
                value < 0
            }
            None => {
                let value = scalar.as_big_int(cx).unwrap_or_default();
                bytes.extend(value.to_signed_bytes_le());
                value.sign() == Sign::Minus
            }
        };
        bytes.resize(end, if negative { 0xff } else { 0 });
        bytes[end - 1] &= (0xff_u32 >> (size as u32 * 8 - width)) as u8;
    }

    /// The stored bytes: one element for a splat, otherwise all.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The type of an element.
    pub fn element_type(&self, cx: &Context) -> Type {
        self.ty.element(cx).unwrap_or(self.ty)
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(&self, cx: &Context) -> bool {
        self.bytes.len() == Self::element_bytes(cx, self.element_type(cx))
    }

    /// The bytes of the element at a row-major position.
    pub fn bytes_at(&self, cx: &Context, position: usize) -> &[u8] {
        let size = Self::element_bytes(cx, self.element_type(cx));
        if self.bytes.len() == size { &self.bytes } else { &self.bytes[position * size..][..size] }
    }

    /// The integer or float at a row-major position; `None` if the elements are complex.
    pub fn get(&self, cx: &Context, position: usize) -> Option<Attr> {
        let element = self.element_type(cx);
        element.is_scalar().then(|| Self::scalar(cx, element, self.bytes_at(cx, position)))
    }

    /// The integer or float that every element equals.
    pub fn splat(&self, cx: &Context) -> Option<Attr> {
        if self.is_splat(cx) { self.get(cx, 0) } else { None }
    }

    /// The integer or float of type `ty` with these bytes.
    pub fn scalar(cx: &Context, ty: Type, bytes: &[u8]) -> Attr {
        let bits = || bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        match bytes.len() {
            _ if ty.is_float() => Attr::float_bits(cx, ty, bits()),
            ..=8 => Attr::int(cx, ty, bits() as i64),
            _ => Attr::big_int(cx, ty, &BigInt::from_bytes_le(Sign::Plus, bytes)),
        }
    }
}

/// The most bytes that a `sparse<...>` is expanded to.
const MAX_EXPANDED_BYTES: usize = 1 << 30;

impl Attr {
    /// The `dense<...>` of numbers that a dense, sparse or resource attribute stands for. `None` also
    /// for a resource without the right amount of data, and for a sparse one of more than 1 GiB.
    pub fn to_dense(self, cx: &Context) -> Option<Attr> {
        let ty = self.ty(cx)?;
        let size = DenseElements::element_bytes(cx, ty.element(cx)?);
        let length = usize::try_from(ty.element_count(cx)?).ok()?.checked_mul(size)?;
        let bytes = match *self.interned(cx)? {
            AttrKind::Dense(_) => return Some(self),
            AttrKind::Resource(_, _, blob) => {
                blob?.bytes(cx).get(4..).filter(|data| data.len() == length)?.to_vec()
            }
            AttrKind::Sparse(_, indices, values) if length <= MAX_EXPANDED_BYTES => {
                let (shape, indices, values) =
                    (ty.shape(cx)?, indices.as_dense(cx)?, values.as_dense(cx)?);
                let mut bytes = vec![0; length];
                for entry in 0..values.ty.element_count(cx)? as usize {
                    let position =
                        shape.iter().enumerate().try_fold(0, |outer, (dim, &extent)| {
                            Some(
                                outer * extent
                                    + indices.get(cx, entry * shape.len() + dim)?.as_int(cx)?,
                            )
                        })?;
                    let element = bytes.chunks_mut(size).nth(position as usize)?;
                    element.copy_from_slice(values.bytes_at(cx, entry));
                }
                bytes
            }
            _ => return None,
        };
        Some(DenseElements::from_bytes(cx, ty, bytes))
    }
}
