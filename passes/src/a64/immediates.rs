//! Which numbers fit which instructions.

use ropt_dialects::a64::Size;
use smallvec::SmallVec;

/// Whether `add`, `sub` or `cmp` takes a number: 12 bits, perhaps shifted by 12, of either sign.
pub(super) fn is_addend(number: i64) -> bool {
    let size = number.unsigned_abs();
    size < 1 << 12 || (size < 1 << 24 && size.is_multiple_of(1 << 12))
}

/// Whether a logical instruction takes a number: it repeats a field that is one rotated run of ones.
pub(super) fn is_bitmask(number: i64, size: Size) -> bool {
    let bits =
        if size == Size::Word { u64::from(number as u32) * 0x1_0000_0001 } else { number as u64 };
    // Each run has two ends, and there is one run in each period.
    let runs = (bits ^ bits.rotate_left(1)).count_ones() / 2;
    runs.is_power_of_two() && bits.rotate_left(64 / runs) == bits
}

/// Whether a load or a store of `bytes` takes an offset.
pub(super) fn is_offset(offset: i64, bytes: i64) -> bool {
    (-256..256).contains(&offset) || (offset % bytes == 0 && (0..4096).contains(&(offset / bytes)))
}

/// Whether `ldp` or `stp` of twice `bytes` takes an offset.
pub(super) fn is_pair_offset(offset: i64, bytes: i64) -> bool {
    offset % bytes == 0 && (-64..64).contains(&(offset / bytes))
}

/// A way to make a number: a `mov`, and then a `movk` for each 16 bits that are still wrong.
pub(super) struct Moves {
    pub(super) size: Size,
    pub(super) first: i64,
    /// The bits, and their position.
    pub(super) patches: SmallVec<[(i64, i64); 3]>,
}

impl Moves {
    /// The shortest way that starts from all zeros, all ones or a bitmask.
    pub(super) fn of(number: i64, size: Size) -> Self {
        // Writing the low half of a register clears the high half.
        let size = if u32::try_from(number).is_ok() { Size::Word } else { size };
        let number = ropt_ir::sign_extend(number, size.bits());
        if is_bitmask(number, size) {
            return Self { size, first: number, patches: SmallVec::new() };
        }
        let parts = (0..size as i64).step_by(16).map(|at| (number >> at & 0xffff, at));
        let count = |bits| parts.clone().filter(|part| part.0 == bits).count();
        let ground: i64 = if count(0xffff) > count(0) { -1 } else { 0 };
        let mut differing = parts.filter(|part| part.0 != ground & 0xffff);
        let first =
            differing.next().map_or(ground, |(bits, at)| ground & !(0xffff << at) | bits << at);
        Self { size, first: ropt_ir::sign_extend(first, size.bits()), patches: differing.collect() }
    }
}

/// A float that `fmov` takes, as decimal digits and a power of ten.
pub(super) fn short_float(value: f64) -> Option<(i64, i64)> {
    let fits = (0.125..=31.0).contains(&value.abs()) && value.to_bits().trailing_zeros() >= 48;
    // All are multiples of 1/128, which has seven decimals.
    let (mut digits, mut exponent) = fits.then_some(((value * 1e7) as i64, -7))?;
    while digits % 10 == 0 && exponent < 0 {
        (digits, exponent) = (digits / 10, exponent + 1);
    }
    Some((digits, exponent))
}
