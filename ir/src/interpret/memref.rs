//! A memref at run time.

use std::rc::Rc;

use super::{Datum, Encoding, Fault, Run};
use crate::Shape;

/// A view of memory. The offset and the strides count elements.
#[derive(Clone, Debug)]
pub struct MemRef {
    /// The address that frees it.
    pub allocation: u64,
    /// The address that the offset counts from.
    pub base: u64,
    /// The position of the first element.
    pub offset: i64,
    /// The size of each dimension.
    pub sizes: Shape,
    /// The distance between neighbours in each dimension.
    pub strides: Shape,
    /// How an element lies in memory.
    pub element: Encoding,
}

impl MemRef {
    /// The strides of elements that lie in row-major order, without gaps.
    pub fn packed_strides(sizes: &[i64]) -> Shape {
        let mut strides = Shape::from_elem(1, sizes.len());
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].wrapping_mul(sizes[dim]);
        }
        strides
    }

    /// A view of the elements at an address, in row-major order.
    pub fn packed(address: u64, sizes: Shape, element: Encoding) -> MemRef {
        let strides = Self::packed_strides(&sizes);
        MemRef { allocation: address, base: address, offset: 0, sizes, strides, element }
    }

    /// The address of an element, which must be within the sizes.
    #[inline]
    pub fn address(&self, indices: &[i64]) -> Run<u64> {
        if indices.iter().zip(&self.sizes).any(|(&index, &size)| index < 0 || index >= size) {
            return Err(self.out_of_bounds(indices));
        }
        Ok(self.unchecked_address(indices))
    }

    /// The address that indices lead to, even outside the sizes. [`Memory`](super::Memory) still keeps
    /// an access within the allocation.
    #[inline]
    pub fn unchecked_address(&self, indices: &[i64]) -> u64 {
        let steps =
            indices.iter().zip(&self.strides).map(|(index, stride)| index.wrapping_mul(*stride));
        let position = steps.fold(self.offset, i64::wrapping_add);
        self.base.wrapping_add((position as u64).wrapping_mul(self.element.size() as u64))
    }

    #[cold]
    fn out_of_bounds(&self, indices: &[i64]) -> Fault {
        Fault::undefined(format!(
            "is out of bounds: the indices are {indices:?}, and the sizes {:?}",
            self.sizes
        ))
    }

    /// Calls `visit` with the indices of each element of a shape, in row-major order.
    pub fn for_each_index(sizes: &[i64], mut visit: impl FnMut(&[i64]) -> Run) -> Run {
        if sizes.iter().any(|&size| size <= 0) {
            return Ok(());
        }
        let mut indices = Shape::from_elem(0, sizes.len());
        loop {
            visit(&indices)?;
            let Some(dim) = (0..sizes.len()).rfind(|&dim| indices[dim] + 1 < sizes[dim]) else {
                return Ok(());
            };
            indices[dim] += 1;
            indices[dim + 1..].fill(0);
        }
    }
}

impl From<MemRef> for Datum {
    fn from(memref: MemRef) -> Datum {
        Datum::MemRef(Rc::new(memref))
    }
}
