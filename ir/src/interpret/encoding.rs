//! How the values of a type lie in memory.

use super::{Fault, Run};
use crate::{Context, Type};

/// The bytes of a type, as a 64-bit little-endian target has them. The lanes of a vector's row are
/// packed bit by bit, and each row is padded to a power of two.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Encoding {
    pub(super) lane_bits: u32,
    /// The rows and the lanes in each; `None` for a scalar.
    pub(super) shape: Option<(usize, usize)>,
    /// The distance between rows, or the padded size of a scalar.
    pub(super) row_size: usize,
}

impl Encoding {
    /// An address, an `index` or an `i64`.
    pub const WORD: Encoding = Encoding::scalar(64);

    /// A number of this width.
    pub const fn scalar(bits: u32) -> Encoding {
        let bytes = bits.div_ceil(8) as usize;
        let row_size =
            if bytes > 16 { bytes.next_multiple_of(16) } else { bytes.next_power_of_two() };
        Encoding { lane_bits: bits, shape: None, row_size }
    }

    /// The encoding of a type. One that is neither a number nor a vector takes a word.
    pub fn of(cx: &Context, ty: Type) -> Run<Encoding> {
        let Some(vector) = ty.as_vector(cx) else {
            return Ok(Encoding::scalar(ty.bit_width().unwrap_or(64)));
        };
        let count = super::Datum::lane_count(cx, ty)?.unwrap_or(1);
        let lanes = vector.shape.last().map_or(1, |&lanes| lanes as usize);
        let lane_bits = vector.element.bit_width().unwrap_or(64);
        let row_size = (lanes * lane_bits as usize).div_ceil(8).next_power_of_two();
        let rows =
            count.checked_div(lanes).ok_or_else(|| Fault::unsupported("has an empty vector"))?;
        Ok(Encoding { lane_bits, shape: Some((rows, lanes)), row_size })
    }

    /// The distance in bytes between the elements of an array.
    #[inline]
    pub fn size(self) -> usize {
        self.row_size * self.shape.map_or(1, |(rows, _)| rows)
    }

    /// The bytes of a row that a load or a store touches.
    #[inline]
    pub(super) fn used_bytes(self) -> usize {
        (self.lane_bits as usize * self.shape.map_or(1, |(_, lanes)| lanes)).div_ceil(8)
    }
}
