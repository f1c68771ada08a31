//! Handles to ops, values, blocks and regions, the arenas behind them, and tables keyed by them.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use slotmap::{DefaultKey, Key, KeyData, SecondaryMap, SlotMap};

/// Which [`Ir`](crate::Ir) a handle belongs to. It takes space only in debug builds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArenaTag(#[cfg(debug_assertions)] u32);

impl ArenaTag {
    #[cfg(debug_assertions)]
    pub(super) fn fresh() -> Self {
        use std::sync::atomic::{AtomicU32, Ordering};
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    #[cfg(not(debug_assertions))]
    pub(super) fn fresh() -> Self {
        Self()
    }
}

/// A slot map's key in four bytes: the slot, then the low bits of its version, which is always odd.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PackedKey(NonZeroU32);

const VERSION_BITS: u32 = 5;
/// A slot that has had this version is not used again, so that no stale key can match it.
const LAST_VERSION: u32 = (1 << VERSION_BITS) - 1;

/// How many ops an [`Ir`](crate::Ir) can hold, and how many values, blocks and regions.
pub(crate) const MAX_HANDLES: usize = 1 << (32 - VERSION_BITS);

impl PackedKey {
    #[inline]
    fn new(key: DefaultKey) -> Self {
        let (version, slot) = ((key.data().as_ffi() >> 32) as u32, key.data().as_ffi() as u32);
        assert!((slot as usize) < MAX_HANDLES, "the IR has grown past its limit");
        Self(NonZeroU32::MIN | slot << VERSION_BITS | version)
    }

    #[inline]
    fn slot(self) -> u32 {
        self.0.get() >> VERSION_BITS
    }

    #[inline]
    fn version(self) -> u32 {
        self.0.get() & LAST_VERSION
    }

    #[inline]
    fn unpack(self) -> DefaultKey {
        KeyData::from_ffi(u64::from(self.version()) << 32 | u64::from(self.slot())).into()
    }
}

/// An [`Op`], [`Value`], [`Block`] or [`Region`].
pub trait Handle: Copy + Eq + Debug {
    #[doc(hidden)]
    fn from_parts(key: PackedKey, arena: ArenaTag) -> Self;
    #[doc(hidden)]
    fn parts(self) -> (PackedKey, ArenaTag);

    /// A small number that no other live handle of its kind has. It is reused after an erasure.
    #[inline]
    fn index(self) -> usize {
        self.parts().0.slot() as usize
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(PackedKey, ArenaTag);

        impl Handle for $name {
            #[inline]
            fn from_parts(key: PackedKey, arena: ArenaTag) -> Self {
                Self(key, arena)
            }

            #[inline]
            fn parts(self) -> (PackedKey, ArenaTag) {
                (self.0, self.1)
            }
        }

        impl Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{}({:?})", stringify!($name), self.0.unpack().data())
            }
        }
    )*};
}

handles! {
    /// An operation.
    Op,
    /// An SSA value: an op's result or a block's argument.
    Value,
    /// A list of ops, with arguments.
    Block,
    /// A list of blocks inside an op.
    Region,
}

/// A slot map that notices stale handles, and in debug builds foreign ones.
pub(super) struct Arena<H, T> {
    slots: SlotMap<DefaultKey, T>,
    /// How many slots hold a filler, because their versions are used up.
    retired: usize,
    tag: ArenaTag,
    handle: PhantomData<H>,
}

impl<H: Handle, T> Arena<H, T> {
    pub(super) fn new(tag: ArenaTag) -> Self {
        Self { slots: SlotMap::new(), retired: 0, tag, handle: PhantomData }
    }

    #[inline]
    fn key(&self, handle: H) -> DefaultKey {
        let (key, tag) = handle.parts();
        assert!(tag == self.tag, "{handle:?} belongs to another `Ir`");
        key.unpack()
    }

    /// The data is made in its place, since reading it back to copy it there would stall.
    #[inline(always)]
    pub(super) fn insert(&mut self, data: impl FnOnce() -> T) -> H {
        H::from_parts(PackedKey::new(self.slots.insert_with_key(|_| data())), self.tag)
    }

    #[inline]
    pub(super) fn remove(&mut self, handle: H) -> T
    where
        T: Clone,
    {
        let data = self.slots.remove(self.key(handle)).unwrap_or_else(|| erased(handle));
        if handle.parts().0.version() == LAST_VERSION {
            self.retire(data.clone());
        }
        data
    }

    /// Fills the slot that was freed last, which is the one that a slot map hands out next.
    #[cold]
    fn retire(&mut self, filler: T) {
        self.slots.insert(filler);
        self.retired += 1;
    }

    #[inline]
    pub(super) fn contains(&self, handle: H) -> bool {
        self.slots.contains_key(self.key(handle))
    }

    #[inline]
    pub(super) fn get_mut(&mut self, handle: H) -> Option<&mut T> {
        self.slots.get_mut(self.key(handle))
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = H> {
        let live = self.slots.keys().filter(|it| it.data().as_ffi() >> 32 <= LAST_VERSION.into());
        live.map(|key| H::from_parts(PackedKey::new(key), self.tag))
    }

    /// Goes backwards, so that the slots are used again in their order.
    pub(super) fn keep_only(&mut self, kept: Option<H>)
    where
        T: Clone,
    {
        let doomed: Vec<H> = self.handles().filter(|&it| Some(it) != kept).collect();
        doomed.into_iter().rev().for_each(|handle| _ = self.remove(handle));
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.values_mut()
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.retired
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }
}

#[cold]
fn erased(handle: impl Debug) -> ! {
    panic!("{handle:?} is used after it was erased")
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.slots.get(self.key(handle)).unwrap_or_else(|| erased(handle))
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        self.get_mut(handle).unwrap_or_else(|| erased(handle))
    }
}

/// A dense table keyed by the handles of one `Ir`. An erased key's entry is never taken for a new key's.
///
/// Its size follows the highest key, so a few keys of a large `Ir` belong in a hash map.
#[derive(Clone)]
pub struct SideTable<H, T>(SecondaryMap<DefaultKey, T>, PhantomData<H>);

const FIRST_CAPACITY: usize = 64;

impl<H, T> Default for SideTable<H, T> {
    fn default() -> Self {
        Self(SecondaryMap::new(), PhantomData)
    }
}

impl<H: Handle, T> SideTable<H, T> {
    /// A table with room for the first `keys` handles.
    pub fn with_capacity(keys: usize) -> Self {
        Self(SecondaryMap::with_capacity(keys), PhantomData)
    }

    /// Sets an entry, and gives back the one before.
    #[inline]
    pub fn insert(&mut self, key: H, value: T) -> Option<T> {
        // Growing from nothing in the usual small steps would take longer than all that is done with most tables.
        if self.0.capacity() == 0 {
            self.0.set_capacity((2 * key.index()).max(FIRST_CAPACITY));
        }
        self.0.insert(key.parts().0.unpack(), value)
    }

    /// An entry.
    #[inline]
    pub fn get(&self, key: H) -> Option<&T> {
        self.0.get(key.parts().0.unpack())
    }

    /// An entry, to change it.
    #[inline]
    pub fn get_mut(&mut self, key: H) -> Option<&mut T> {
        self.0.get_mut(key.parts().0.unpack())
    }

    /// Takes an entry out.
    #[inline]
    pub fn remove(&mut self, key: H) -> Option<T> {
        self.0.remove(key.parts().0.unpack())
    }

    /// Whether there is an entry.
    #[inline]
    pub fn contains(&self, key: H) -> bool {
        self.0.contains_key(key.parts().0.unpack())
    }
}

impl<H: Handle, T> Index<H> for SideTable<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: H) -> &T {
        &self.0[key.parts().0.unpack()]
    }
}

impl<H: Handle, T> IndexMut<H> for SideTable<H, T> {
    #[inline]
    fn index_mut(&mut self, key: H) -> &mut T {
        &mut self.0[key.parts().0.unpack()]
    }
}
