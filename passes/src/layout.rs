//! How a target lays values out in memory.

use ropt_dialects::mem;
use ropt_ir::prelude::*;

/// What lowering needs to know of a target. The pass manager holds it as a setting.
#[derive(Clone, Copy, Debug)]
pub struct DataLayout {
    /// The width of pointers and of `index`: 32 or 64.
    pub pointer_bits: u32,
    /// The address spaces above 255 that the target has. Each is apart from all others, while 0 to 255
    /// are all ordinary memory.
    pub special_spaces: &'static [i64],
}

impl DataLayout {
    /// Pointers of 64 bits, and only ordinary memory.
    pub const PLAIN_64: Self = Self { pointer_bits: 64, special_spaces: &[] };

    /// The layout of the run that `env` belongs to. Without a target, pointers have 64 bits.
    pub fn of(env: &Env) -> Self {
        env.setting().copied().unwrap_or(Self::PLAIN_64)
    }

    /// The integer type that is as wide as a pointer.
    pub fn word(self) -> Type {
        Type::int(self.pointer_bits)
    }

    /// Whether the target has an address space.
    pub fn has_space(self, space: i64) -> bool {
        (0..=255).contains(&space) || self.special_spaces.contains(&space)
    }

    /// The distance in bytes between the elements of an array of a number, pointer or vector type.
    pub fn size_of(self, cx: &Context, ty: Type) -> Option<i64> {
        let bits = |ty: Type| match ty.bit_width() {
            Some(width) => Some(u64::from(width)),
            None => (ty == Type::INDEX || mem::space_of(cx, ty).is_some())
                .then_some(self.pointer_bits.into()),
        };
        let (rows, row_bits) = match ty.as_vector(cx) {
            Some(vector) => {
                let (&lanes, outer) = vector.shape.split_last().unwrap_or((&1, &[]));
                let rows = outer.iter().try_fold(1_i64, |rows, &size| rows.checked_mul(size))?;
                (rows, bits(vector.element)?.checked_mul(lanes as u64)?)
            }
            None => (1, bits(ty)?),
        };
        let bytes = row_bits.div_ceil(8).max(1);
        let is_wide_integer = ty.is_scalar() && bytes > 16;
        let padded = if is_wide_integer {
            bytes.next_multiple_of(16)
        } else {
            bytes.checked_next_power_of_two()?
        };
        rows.checked_mul(padded.try_into().ok()?)
    }

    /// The alignment in bytes of a type that has a size.
    pub fn align_of(self, cx: &Context, ty: Type) -> Option<i64> {
        let natural = 1 << self.size_of(cx, ty)?.trailing_zeros();
        Some(natural.min(if ty.is_scalar() { 16 } else { 64 }))
    }
}

/// The least multiple of a power of two that is at least `value`.
pub fn align_up(value: i64, alignment: i64) -> i64 {
    value.saturating_add(alignment - 1) & -alignment
}
