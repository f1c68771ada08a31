//! Bounds on an integer.

/// The values that an integer of 1 to 64 bits can have, unless it is poison: an interval of its bits read as
/// signed, and one of them read as unsigned. Both ends of each belong to it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntRange {
    width: u32,
    signed: (i64, i64),
    unsigned: (u64, u64),
}

impl IntRange {
    /// Any value.
    pub fn full(width: u32) -> Self {
        let spare = 64 - width;
        Self {
            width,
            signed: (i64::MIN >> spare, i64::MAX >> spare),
            unsigned: (0, u64::MAX >> spare),
        }
    }

    /// What the numbers from `low` to `high` become when they wrap to a width.
    pub fn wrapping(width: u32, low: i128, high: i128) -> Self {
        let (mut range, spare) = (Self::full(width), 64 - width);
        if high.checked_sub(low).is_some_and(|span| span >> width == 0) {
            let [low, high] = [low, high].map(|it| (it as u64) << spare);
            if low <= high {
                range.unsigned = (low >> spare, high >> spare);
            }
            if low as i64 <= high as i64 {
                range.signed = (low as i64 >> spare, high as i64 >> spare);
            }
        }
        range
    }

    /// The same for the least to the greatest of some numbers.
    pub fn spanning(width: u32, numbers: impl IntoIterator<Item = i128>) -> Self {
        let (low, high) = numbers
            .into_iter()
            .fold((i128::MAX, i128::MIN), |(low, high), it| (low.min(it), high.max(it)));
        Self::wrapping(width, low, high)
    }

    /// The width of the integer.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The least and the greatest value, read as signed.
    pub fn signed(self) -> (i128, i128) {
        (self.signed.0.into(), self.signed.1.into())
    }

    /// The least and the greatest value, read as unsigned.
    pub fn unsigned(self) -> (i128, i128) {
        (self.unsigned.0.into(), self.unsigned.1.into())
    }

    /// One of those two.
    pub fn bounds(self, is_signed: bool) -> (i128, i128) {
        if is_signed { self.signed() } else { self.unsigned() }
    }

    /// Its value, read as signed, if there is only one.
    pub fn constant(self) -> Option<i64> {
        (self.signed.0 == self.signed.1).then_some(self.signed.0)
    }

    /// The values of both. Where they have none in common, the integer is always poison.
    pub fn intersection(self, other: Self) -> Self {
        let narrowed = |a: Self, b: Self| {
            let signed = (a.signed.0.max(b.signed.0), a.signed.1.min(b.signed.1));
            let unsigned = (a.unsigned.0.max(b.unsigned.0), a.unsigned.1.min(b.unsigned.1));
            if signed.0 > signed.1 || unsigned.0 > unsigned.1 {
                a
            } else {
                Self { signed, unsigned, ..a }
            }
        };
        let both = narrowed(self, other);
        [both.signed(), both.unsigned()]
            .into_iter()
            .fold(both, |range, (low, high)| narrowed(range, Self::wrapping(self.width, low, high)))
    }

    /// The values of either, and those between them.
    pub fn union(self, other: Self) -> Self {
        Self {
            signed: (self.signed.0.min(other.signed.0), self.signed.1.max(other.signed.1)),
            unsigned: (
                self.unsigned.0.min(other.unsigned.0),
                self.unsigned.1.max(other.unsigned.1),
            ),
            ..self
        }
    }

    /// A union in which each bound that moves goes all the way. An unsigned one first stops at the sign.
    pub(super) fn widened(self, other: Self) -> Self {
        let (mut range, full) = (self.union(other), Self::full(self.width));
        let top = Some(full.signed.1 as u64).filter(|&top| range.unsigned.1 <= top);
        range.signed.0 = if range.signed.0 < self.signed.0 {
            if range.signed.0 >= 0 { 0 } else { full.signed.0 }
        } else {
            self.signed.0
        };
        range.signed.1 = if range.signed.1 > self.signed.1 { full.signed.1 } else { self.signed.1 };
        range.unsigned.0 = if range.unsigned.0 < self.unsigned.0 { 0 } else { self.unsigned.0 };
        range.unsigned.1 = if range.unsigned.1 > self.unsigned.1 {
            top.unwrap_or(full.unsigned.1)
        } else {
            self.unsigned.1
        };
        range
    }
}
