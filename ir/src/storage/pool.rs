//! Many short lists in one vector, so that an op costs no heap allocation.

use std::ops::Range;

/// A list in a [`Pool`].
#[derive(Clone, Copy, Default)]
pub(super) struct List {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl List {
    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Lists up to this length are reused once freed. Longer ones are rare, and last as long as the pool.
const REUSED: usize = 16;

pub(super) struct Pool<T> {
    pub(super) items: Vec<T>,
    /// The starts of the free lists of each length.
    free: [Vec<u32>; REUSED],
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Default::default() }
    }
}

impl<T: Copy> Pool<T> {
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.free.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub(super) fn alloc(&mut self, items: &[T]) -> List {
        let len = items.len() as u32;
        if len == 0 {
            return List::default();
        }
        if let Some(start) = self.free.get_mut(items.len() - 1).and_then(Vec::pop) {
            let list = List { start, len };
            self.overwrite(list, items);
            return list;
        }
        let start = self.items.len() as u32;
        // The usual lengths are too little for a call to `memcpy`.
        match *items {
            [a] => self.items.push(a),
            [a, b] => self.items.extend([a, b]),
            [a, b, c] => self.items.extend([a, b, c]),
            _ => self.items.extend_from_slice(items),
        }
        List { start, len }
    }

    #[inline(always)]
    fn overwrite(&mut self, list: List, items: &[T]) {
        match (self.get_mut(list), items) {
            ([], _) => {}
            ([a], &[x]) => *a = x,
            ([a, b], &[x, y]) => (*a, *b) = (x, y),
            ([a, b, c], &[x, y, z]) => (*a, *b, *c) = (x, y, z),
            (all, _) => all.copy_from_slice(items),
        }
    }

    #[inline]
    pub(super) fn free(&mut self, list: List) {
        if let Some(free) = self.free.get_mut((list.len as usize).wrapping_sub(1)) {
            free.push(list.start);
        }
    }

    /// Gives `list` new contents, in place if the length is the same.
    #[inline]
    pub(super) fn replace(&mut self, list: List, items: &[T]) -> List {
        if list.len as usize == items.len() {
            self.overwrite(list, items);
            return list;
        }
        self.free(list);
        self.alloc(items)
    }

    #[inline]
    pub(super) fn get(&self, list: List) -> &[T] {
        &self.items[list.range()]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, list: List) -> &mut [T] {
        &mut self.items[list.range()]
    }
}
