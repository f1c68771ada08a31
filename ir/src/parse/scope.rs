//! The table that says which value a name stands for, at the place that is being read.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::ValueName;
use crate::Value;

/// A table with more names is dropped once none of them is in scope.
const KEPT_NAMES: usize = 1 << 14;

/// The last thing that a name stood for.
#[derive(Clone, Copy)]
pub(super) struct Meaning {
    /// The last eight bytes of the name. Most names are no longer, and compare with no call.
    tail: u64,
    start: u32,
    end: u32,
    /// The value, or the first of several results, or a stand-in.
    pub(super) first: Option<Value>,
    /// How many values it was defined as; 0 for a stand-in.
    pub(super) count: u32,
    scope: u32,
    /// Whether a use is waiting for its definition.
    pub(super) is_awaited: bool,
    /// Whether it had an earlier definition, in a region that has ended.
    had_another: bool,
}

impl Meaning {
    /// Where it was defined.
    pub(super) fn name(&self) -> ValueName {
        ValueName { start: self.start, end: self.end, number: 0 }
    }
}

/// All that a run of ops has defined.
pub(super) struct Definitions {
    /// Those that are still in scope after it.
    pub(super) visible: Vec<Meaning>,
    /// The names in regions that have ended.
    pub(super) ended: Vec<ValueName>,
}

/// The names of regions that have ended stay in the table, since the next region likely has the same.
pub(super) struct Scopes<'c> {
    text: &'c [u8],
    table: HashTable<Meaning>,
    hasher: DefaultHashBuilder,
    /// For each scope so far, whether it is open. The first holds the stand-ins, and always is.
    is_open: Vec<bool>,
    /// The open scopes, each with the value of `visible` at its start.
    open: Vec<(u32, usize)>,
    /// How many definitions are in scope.
    visible: usize,
}

#[inline(always)]
fn tail(text: &[u8], name: ValueName) -> u64 {
    let (text, start) = (&text[..name.end as usize], name.start as usize);
    match text.last_chunk() {
        Some(&word) => u64::from_le_bytes(word) >> (64 - 8 * (text.len() - start).min(8)),
        None => text[start..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// What comes before the [`tail`].
#[inline(always)]
fn head(text: &[u8], name: ValueName) -> Option<&[u8]> {
    (name.end - name.start > 8).then(|| &text[name.start as usize..name.end as usize - 8])
}

#[inline(always)]
fn hash(hasher: &DefaultHashBuilder, tail: u64, head: Option<&[u8]>) -> u64 {
    match head {
        None => hasher.hash_one(tail),
        Some(head) => hasher.hash_one((tail, head)),
    }
}

/// The hash of a name, and a test for its entry.
#[inline(always)]
fn key(
    text: &[u8],
    hasher: &DefaultHashBuilder,
    name: ValueName,
) -> (u64, impl Fn(&Meaning) -> bool + Copy) {
    let (tail, own) = (tail(text, name), head(text, name));
    let is_same = move |it: &Meaning| {
        it.tail == tail
            && it.end - it.start == name.end - name.start
            && own.is_none_or(|own| own.iter().zip(&text[it.start as usize..]).all(|(a, b)| a == b))
    };
    (hash(hasher, tail, own), is_same)
}

impl<'c> Scopes<'c> {
    pub(super) fn new(text: &'c str) -> Self {
        let (table, hasher, open) = Default::default();
        Self { text: text.as_bytes(), table, hasher, is_open: vec![true], open, visible: 0 }
    }

    pub(super) fn open(&mut self) {
        self.open.push((self.is_open.len() as u32, self.visible));
        self.is_open.push(true);
    }

    pub(super) fn close(&mut self) {
        let (scope, visible) = self.open.pop().expect("a scope is open");
        (self.is_open[scope as usize], self.visible) = (false, visible);
    }

    /// Keeps the table small in a file that never repeats a name. No use may be waiting.
    pub(super) fn forget_ended(&mut self) {
        if self.visible == 0 && self.table.len() > KEPT_NAMES {
            self.table = HashTable::new();
        }
    }

    /// What a name stands for, if that is in scope.
    #[inline(always)]
    pub(super) fn get(&self, name: ValueName) -> Option<&Meaning> {
        let (hash, is_same) = key(self.text, &self.hasher, name);
        self.table.find(hash, is_same).filter(|it| self.is_open[it.scope as usize])
    }

    /// The entry of a name, without a definition that has gone out of scope.
    #[inline(always)]
    pub(super) fn entry(&mut self, name: ValueName) -> &mut Meaning {
        let (text, hasher, ValueName { start, end, .. }) = (self.text, &self.hasher, name);
        let (own_hash, is_same) = key(text, hasher, name);
        let rehash = |it: &Meaning| hash(hasher, it.tail, head(text, it.name()));
        let new = || Meaning {
            tail: tail(text, name),
            start,
            end,
            first: None,
            count: 0,
            scope: 0,
            is_awaited: false,
            had_another: false,
        };
        let meaning = self.table.entry(own_hash, is_same, rehash).or_insert_with(new).into_mut();
        if !self.is_open[meaning.scope as usize] {
            *meaning = Meaning { first: None, count: 0, scope: 0, had_another: true, ..*meaning };
        }
        meaning
    }

    /// Defines a name in the innermost scope, and gives what it was before.
    #[inline(always)]
    pub(super) fn define(&mut self, name: ValueName, first: Value, count: u32) -> Meaning {
        let (scope, ValueName { start, end, .. }) = (self.open.last().map_or(0, |it| it.0), name);
        self.visible += 1;
        let meaning = self.entry(name);
        let first = Some(first);
        let defined = Meaning { start, end, first, count, scope, is_awaited: false, ..*meaning };
        std::mem::replace(meaning, defined)
    }

    /// Empties the table.
    pub(super) fn take(&mut self) -> Definitions {
        let (mut visible, mut ended) = (Vec::new(), Vec::new());
        for meaning in self.table.drain() {
            let is_open = self.is_open[meaning.scope as usize];
            visible.extend((is_open && meaning.count > 0).then_some(meaning));
            ended.extend((!is_open || meaning.had_another).then(|| meaning.name()));
        }
        self.is_open.truncate(1);
        self.open.clear();
        self.visible = 0;
        Definitions { visible, ended }
    }
}
