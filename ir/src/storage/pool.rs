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
    #[inline]
    pub(super) fn alloc(&mut self, items: &[T]) -> List {
        let len = items.len() as u32;
        if len == 0 {
            return List::default();
        }
        if let Some(start) = self.free.get_mut(items.len() - 1).and_then(Vec::pop) {
            let list = List { start, len };
            self.items[list.range()].copy_from_slice(items);
            return list;
        }
        let start = self.items.len() as u32;
        // One item is the usual case, and too little for a call to `memcpy`.
        if let [item] = *items {
            self.items.push(item)
        } else {
            self.items.extend_from_slice(items)
        }
        List { start, len }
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
            self.get_mut(list).copy_from_slice(items);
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
