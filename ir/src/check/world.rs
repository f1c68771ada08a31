//! The arguments and the callees that a compared function is given.

use fastrand::Rng;

use super::samples;
use crate::interpret::{Datum, Encoding, Fault, MemRef, Memory, Run, Storage};
use crate::{Context, DYNAMIC, Loc, MemRefType, Shape, Type};

/// A memref or a vector with more elements is not made.
const MAX_ELEMENTS: i64 = 1 << 12;

/// What is outside the function: it makes values up, and records those that it is shown.
pub(super) struct World {
    rng: Rng,
    /// Whether integers are small, so that loops end and indices are in bounds.
    is_tame: bool,
    /// Every dynamic size, so that shapes agree.
    size: i64,
    pub buffers: Vec<(Datum, Type)>,
    pub seen: Vec<(Datum, Type)>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            is_tame: seed % 3 != 1,
            size: rng.i64(3..=8),
            rng,
            buffers: Vec::new(),
            seen: Vec::new(),
        }
    }

    pub fn make(&mut self, cx: &Context, memory: &mut Memory, ty: Type) -> Run<Datum> {
        let made = match ty.as_memref(cx) {
            Some(memref) => self.buffer(cx, memory, ty, memref),
            None if self.is_tame && ty.is_int_or_index() => {
                Some(Datum::int(self.rng.i64(0..=4), ty.bit_width().unwrap_or(64)))
            }
            // A run in which an affine map overflows shows nothing.
            None if ty == Type::INDEX => {
                Some(Datum::index(self.rng.i64(-9..300) >> self.rng.u8(..5)))
            }
            None => self.number(cx, ty),
        };
        made.ok_or_else(|| Fault::unsupported("needs a value that cannot be made up"))
    }

    fn number(&mut self, cx: &Context, ty: Type) -> Option<Datum> {
        let is_small = ty.is_scalar() || (1..=MAX_ELEMENTS).contains(&ty.element_count(cx)?);
        let width = ty.lane(cx).bit_width().unwrap_or(64);
        (is_small && ty.lane(cx).is_scalar() && (1..=1024).contains(&width))
            .then(|| samples::any(cx, &mut self.rng, ty, 64, u32::MAX))
    }

    /// A new memref full of random numbers, or sometimes an earlier one of its type.
    fn buffer(
        &mut self,
        cx: &Context,
        memory: &mut Memory,
        ty: Type,
        memref: &MemRefType,
    ) -> Option<Datum> {
        if let Some((same, _)) =
            self.buffers.iter().find(|it| it.1 == ty).filter(|_| self.rng.u8(..4) == 0)
        {
            return Some(same.clone());
        }
        let known =
            |number: i64, otherwise: i64| if number == DYNAMIC { otherwise } else { number };
        let sizes: Shape = memref.shape.iter().map(|&size| known(size, self.size)).collect();
        let (mut strides, mut offset) = (MemRef::packed_strides(&sizes), 0);
        if let Some(layout) = memref.layout {
            let layout = layout.as_strided(cx)?;
            strides
                .iter_mut()
                .zip(&layout.strides)
                .for_each(|(stride, &given)| *stride = known(given, stride.wrapping_mul(2)));
            offset = known(layout.offset, 3);
        }
        let fits = |number: &i64| (0..=MAX_ELEMENTS).contains(number);
        sizes.iter().chain(&strides).chain([&offset]).all(fits).then_some(())?;
        let last = sizes
            .iter()
            .zip(&strides)
            .map(|(size, stride)| (size - 1).max(0) * stride)
            .sum::<i64>()
            + offset;
        let element = Encoding::of(cx, memref.element)
            .ok()
            .filter(|it| fits(&(last * it.size() as i64 / 16)))?;
        let base =
            memory.allocate(Storage::Heap, (last + 1) as u64 * element.size() as u64).ok()?;
        for position in 0..=last as u64 {
            memory
                .store(
                    base + position * element.size() as u64,
                    element,
                    &self.number(cx, memref.element)?,
                )
                .ok()?;
        }
        let made = Datum::from(MemRef { allocation: base, base, offset, sizes, strides, element });
        self.buffers.push((made.clone(), ty));
        Some(made)
    }

    /// Records numbers, and the sizes and first elements of memrefs. Addresses may rightly change.
    pub fn observe(&mut self, cx: &Context, memory: &Memory, value: &Datum, ty: Type) {
        let (Datum::MemRef(memref), Some(element)) = (value, ty.element(cx)) else {
            return self.seen.extend(ty.lane(cx).is_scalar().then(|| (value.clone(), ty)));
        };
        self.seen.extend(memref.sizes.iter().map(|&size| (Datum::index(size), Type::INDEX)));
        let mut left = MAX_ELEMENTS;
        _ = MemRef::for_each_index(&memref.sizes, |indices| {
            let loaded =
                memory.load(memref.unchecked_address(indices), memref.element, Loc::UNKNOWN);
            self.observe(cx, memory, &loaded.unwrap_or(Datum::POISON), element);
            left -= 1;
            if left > 0 { Ok(()) } else { Err(Fault::unsupported("is large")) }
        });
    }
}
