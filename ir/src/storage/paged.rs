//! A table for the handles of one piece of a large `Ir`, which mostly lie close together.

use super::Handle;

const PAGE: usize = 256;

type Page<H, T> = Box<[Option<(H, T)>; PAGE]>;

/// Nearly as quick as a [`SideTable`](super::SideTable), but its size follows the keys that it has.
pub(crate) struct PagedTable<H, T> {
    /// The number of the first of `pages`.
    first: usize,
    pages: Vec<Option<Page<H, T>>>,
}

impl<H, T> Default for PagedTable<H, T> {
    fn default() -> Self {
        Self { first: 0, pages: Vec::new() }
    }
}

impl<H: Handle, T: Copy> PagedTable<H, T> {
    #[inline(always)]
    pub(crate) fn get(&self, key: H) -> Option<T> {
        let page = self.pages.get((key.index() / PAGE).wrapping_sub(self.first))?.as_ref()?;
        page[key.index() % PAGE].filter(|entry| entry.0 == key).map(|entry| entry.1)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, key: H, value: T) {
        let page = match self.pages.get_mut((key.index() / PAGE).wrapping_sub(self.first)) {
            Some(Some(page)) => page,
            _ => self.add_page(key.index() / PAGE),
        };
        page[key.index() % PAGE] = Some((key, value));
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> &mut Page<H, T> {
        if self.pages.is_empty() {
            self.first = number;
        } else if number < self.first {
            // It doubles, so that keys in descending order do not move it each time.
            let more = (self.first - number).max(self.pages.len()).min(self.first);
            self.pages.splice(..0, std::iter::repeat_n(None, more));
            self.first -= more;
        }
        let at = number - self.first;
        self.pages.resize(self.pages.len().max(at + 1), None);
        self.pages[at].insert(Box::new([None; PAGE]))
    }
}
