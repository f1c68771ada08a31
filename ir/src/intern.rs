//! A table that threads add to and that is read without a lock.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::{DefaultHashBuilder, HashTable};

const SHARDS: usize = 16;
const RECENT: usize = 2048;

/// Gives each distinct value one index. Indices depend on thread timing, so they never order anything.
pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    /// Each entry keeps its hash, so that growing never hashes a large value again.
    shards: [Mutex<HashTable<(u64, u32)>>; SHARDS],
    /// By a value's hash, a guess at its index. A right guess saves the lock, which threads would fight for.
    recent: Box<[AtomicU32; RECENT]>,
    hasher: DefaultHashBuilder,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        let (values, shards, hasher) = Default::default();
        Self { values, shards, recent: Box::new([const { AtomicU32::new(0) }; RECENT]), hasher }
    }
}

impl<T> Interner<T> {
    #[inline]
    pub(crate) fn get(&self, index: u32) -> &T {
        &self.values[index as usize]
    }

    /// The index of `key`, which `own` turns into a stored value if it is new.
    pub(crate) fn intern<Q, K>(&self, key: K, own: impl FnOnce(K) -> T) -> u32
    where
        Q: Hash + Eq + ?Sized,
        K: Borrow<Q>,
        T: Borrow<Q>,
    {
        let hash = self.hasher.hash_one(key.borrow());
        let recent = &self.recent[(hash >> 16) as usize % RECENT];
        let guess = recent.load(Ordering::Relaxed);
        if self.values.get(guess as usize).is_some_and(|it| it.borrow() == key.borrow()) {
            return guess;
        }
        let shard = &self.shards[(hash >> 32) as usize % SHARDS];
        let mut table = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let same = |&(_, index): &(u64, u32)| self.get(index).borrow() == key.borrow();
        let index = table.find(hash, same).map(|&(_, index)| index).unwrap_or_else(|| {
            let index = self.values.push(own(key)) as u32;
            table.insert_unique(hash, (hash, index), |&(hash, _)| hash);
            index
        });
        recent.store(index, Ordering::Relaxed);
        index
    }
}

/// FNV-1a, for names whose hash is needed at compile time.
pub const fn name_hash(name: &str) -> u64 {
    let (bytes, mut hash, mut at) = (name.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
        at += 1;
    }
    hash ^ (hash >> 29)
}

/// Four-byte ids for an [`id_arena::Arena`] of which a program has one per owner.
pub(crate) struct SmallIds;

impl id_arena::ArenaBehavior for SmallIds {
    type Id = u32;

    fn new_id(_: u32, index: usize) -> u32 {
        index as u32
    }

    fn index(id: u32) -> usize {
        id as usize
    }

    fn arena_id(_: u32) -> u32 {
        0
    }

    fn new_arena_id() -> u32 {
        0
    }
}
