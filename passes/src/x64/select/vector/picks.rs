//! The mask of a shuffle, byte by byte, and the shapes that instructions have.

use ropt_dialects::x64::LaneSize;
use smallvec::SmallVec;

/// The bytes that most instructions shuffle by themselves, however wide the register.
pub(super) const BLOCK: usize = 16;

/// For each part of a result, which it is among those of two sources; `None` if any will do.
pub(super) type Parts = SmallVec<[Option<usize>; 16]>;

/// The [`Parts`] of a shuffle, in bytes.
#[derive(Clone)]
pub(super) struct Picks(Parts);

impl Picks {
    /// From the numbers of lanes, which are negative where any will do.
    pub(super) fn of_lanes(size: LaneSize, lanes: impl Iterator<Item = i64>) -> Self {
        let size = size.bytes();
        let bytes =
            |lane| (0..size).map(move |at| (lane >= 0).then(|| (lane * size + at) as usize));
        Self(lanes.flat_map(bytes).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The position and the source of each byte that matters.
    pub(super) fn defined(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().enumerate().filter_map(|(at, &from)| Some((at, from?)))
    }

    /// The shuffle whose byte at each position is what `pick` makes of this one's.
    pub(super) fn map(&self, pick: impl Fn(usize, usize) -> Option<usize>) -> Self {
        Self(self.0.iter().enumerate().map(|(at, &from)| pick(at, from?)).collect())
    }

    /// The shuffle whose byte at each position is this one's at `position` of that.
    pub(super) fn moved(&self, position: impl Fn(usize) -> usize) -> Self {
        Self((0..self.len()).map(|at| self.0[position(at)]).collect())
    }

    pub(super) fn uses(&self, source: usize) -> bool {
        self.defined().any(|(_, from)| from / self.len() == source)
    }

    /// The same for the sources the other way round.
    pub(super) fn swapped(&self) -> Self {
        self.map(|_, from| Some(from ^ self.len()))
    }

    /// What comes from one source, as a shuffle of that alone.
    pub(super) fn only(&self, source: usize) -> Self {
        self.map(|_, from| (from / self.len() == source).then_some(from % self.len()))
    }

    /// Whether `pattern` gives the source of each position. A lone source stands for both.
    pub(super) fn fits(&self, pattern: impl Fn(usize) -> usize) -> bool {
        let total = if self.uses(1) { 2 * self.len() } else { self.len() };
        self.defined().all(|(at, from)| from == pattern(at) % total)
    }

    /// The same in parts of so many bytes, if it moves those whole.
    pub(super) fn parts(&self, size: usize) -> Option<Parts> {
        let mut parts = Parts::from_elem(None, self.len() / size);
        let is_whole = self.defined().all(|(at, from)| {
            from % size == at % size && *parts[at / size].get_or_insert(from / size) == from / size
        });
        is_whole.then_some(parts)
    }

    /// Whether each byte keeps its position.
    pub(super) fn is_blend(&self) -> bool {
        self.defined().all(|(at, from)| from % self.len() == at)
    }

    /// Whether each byte stays in its block.
    pub(super) fn is_within_blocks(&self) -> bool {
        self.defined().all(|(at, from)| from % self.len() / BLOCK == at / BLOCK)
    }

    /// What it does to one block, if it does the same to each.
    pub(super) fn of_each_block(&self) -> Option<Self> {
        let mut block = Parts::from_elem(None, BLOCK);
        let repeats = self.defined().all(|(at, from)| {
            let from = from / self.len() * BLOCK + from % BLOCK;
            *block[at % BLOCK].get_or_insert(from) == from
        });
        (repeats && self.is_within_blocks()).then_some(Self(block))
    }
}

/// The immediate that has `field` of each part in so many bits, the first lowest.
pub(super) fn immediate(parts: &Parts, bits: usize, field: impl Fn(usize) -> usize) -> i64 {
    let push =
        |all: usize, part: &Option<usize>| all << bits | (part.map_or(0, &field) % (1 << bits));
    parts.iter().rfold(0, push) as i64
}
