//! The names of values and blocks, which may be used before they are defined.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::{Parser, TokenKind, lex};
use crate::{Block, Cursor, Diagnostic, Loc, Origin, Result, Type, Value, builtin};

/// `%name` or `%name#2`, read but not yet looked up.
#[derive(Clone, Copy, Debug)]
pub struct ValueName {
    start: u32,
    end: u32,
    number: u32,
}

/// The text of a name. Most names fit a word, which hashes and compares with no call.
#[derive(Clone, Copy, Eq)]
struct Key<'c> {
    /// The last eight bytes.
    tail: u64,
    /// What comes between the `%` and those.
    head: &'c [u8],
}

impl PartialEq for Key<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.tail == other.tail && self.head.iter().eq(other.head)
    }
}

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.tail);
        if !self.head.is_empty() {
            state.write(self.head);
        }
    }
}

/// A value, or the first of several results that share a name.
#[derive(Clone, Copy)]
struct Definition {
    first: Value,
    count: u32,
    loc: Loc,
}

struct BlockName {
    block: Block,
    first_seen: usize,
    defined: bool,
}

#[derive(Default)]
pub(super) struct Names<'c> {
    values: HashMap<Key<'c>, Definition>,
    /// The keys of `values`, oldest first.
    defined: Vec<Key<'c>>,
    /// Stand-ins for values that are not yet defined, with their first uses.
    forward: HashMap<&'c str, BTreeMap<u32, (ValueName, Value)>>,
    /// Per open region, the length of `defined` at its start, and its blocks.
    regions: Vec<(usize, HashMap<&'c str, BlockName>)>,
}

impl Names<'_> {
    pub(super) fn open_region(&mut self) {
        self.regions.push((self.defined.len(), HashMap::new()));
    }
}

impl<'c> Parser<'c> {
    /// Whether an operand is next. Names that start a line and end in `=` belong to the next op.
    pub fn at_operand(&self) -> bool {
        self.kind() == TokenKind::Value && !(self.starts_line() && self.at_result_list())
    }

    fn at_result_list(&self) -> bool {
        let mut token = self.token;
        loop {
            token = lex(self.text, token.end);
            match (&self.text[token.start..token.end], token.kind) {
                ("," | ":", _) | (_, TokenKind::Value | TokenKind::Integer) => {}
                (text, _) => return text == "=",
            }
        }
    }

    /// Reads `%name`.
    #[inline(always)]
    pub fn value_name(&mut self) -> Result<ValueName> {
        let name =
            ValueName { start: self.token.start as u32, end: self.token.end as u32, number: 0 };
        if self.kind() != TokenKind::Value {
            return Err(self.expected("a value such as `%x`"));
        }
        self.resume_at(self.token.end);
        Ok(name)
    }

    /// Reads `%name` or `%name#2`.
    #[inline(always)]
    pub fn operand_name(&mut self) -> Result<ValueName> {
        let mut name = self.value_name()?;
        if self.kind() == TokenKind::Hash {
            name.number = self.result_number()?;
        }
        Ok(name)
    }

    #[inline(never)]
    fn result_number(&mut self) -> Result<u32> {
        let number =
            self.text()[1..].parse().map_err(|_| self.error("this is no result number"))?;
        self.advance();
        Ok(number)
    }

    /// The text of a name without its number, and the number. They are equal for equal values.
    #[inline]
    pub fn spelling(&self, name: ValueName) -> (&'c str, u32) {
        (&self.text[name.start as usize..name.end as usize], name.number)
    }

    /// Where a name stands.
    pub fn name_loc(&self, name: ValueName) -> Loc {
        self.loc_at(name.start as usize)
    }

    /// The value of a name, which must have this type.
    #[inline]
    pub fn resolve(&mut self, name: ValueName, ty: Type) -> Result<Value> {
        let known = self.names.values.get(&self.key(name)).and_then(|&it| self.member(it, name));
        let value = known.unwrap_or_else(|| self.stand_in(name, ty));
        if self.ir.ty(value) == ty { Ok(value) } else { Err(self.type_clash(name, ty, value)) }
    }

    #[inline]
    fn key(&self, name: ValueName) -> Key<'c> {
        let (text, start) = (&self.text.as_bytes()[..name.end as usize], name.start as usize + 1);
        let length = (text.len() - start).min(8);
        let tail = match text.last_chunk() {
            Some(&word) => u64::from_le_bytes(word) >> (64 - 8 * length),
            None => text[start..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        Key { tail, head: &text[start..text.len() - length] }
    }

    /// The value of a group that the name's number picks.
    #[inline]
    fn member(&self, group: Definition, name: ValueName) -> Option<Value> {
        match name.number {
            0 => Some(group.first),
            number
                if number < group.count
                    && let Origin::Result(op, first) = self.ir.origin(group.first) =>
            {
                Some(self.ir.results(op)[(first + number) as usize])
            }
            _ => None,
        }
    }

    #[cold]
    fn type_clash(&self, name: ValueName, ty: Type, value: Value) -> Diagnostic {
        let (here, there) = (ty.show(self.cx()), self.ir.ty(value).show(self.cx()));
        let message =
            format!("`{}` has type {here} here, but {there} elsewhere", self.spelling(name).0);
        Diagnostic::error(self.name_loc(name), message)
            .note(self.ir.value_loc(value), format!("here it is {there}"))
    }

    #[cold]
    fn stand_in(&mut self, name: ValueName, ty: Type) -> Value {
        let (text, loc) = (self.spelling(name).0, self.name_loc(name));
        let waiting = self.names.forward.entry(text).or_default();
        if let Some(&(_, value)) = waiting.get(&name.number) {
            return value;
        }
        let cast =
            self.ir.build_at(Cursor::Nowhere, |ir| builtin::UnrealizedCast::create(ir, &[ty], &[]));
        self.ir.set_loc(cast.into(), loc);
        waiting.insert(name.number, (name, self.ir.result(cast.into())));
        self.ir.result(cast.into())
    }

    /// Gives a name to one value, or to a group that is used as `%name#0` and so on.
    #[inline]
    pub(super) fn define(&mut self, name: ValueName, first: Value, count: u32) -> Result {
        let (key, group) = (self.key(name), Definition { first, count, loc: self.name_loc(name) });
        if !self.names.forward.is_empty() {
            self.replace_stand_ins(name, group)?;
        }
        match self.names.values.entry(key) {
            Entry::Vacant(entry) => entry.insert(group),
            Entry::Occupied(earlier) => {
                let earlier = earlier.get().loc;
                return Err(defined_twice(self.spelling(name).0, group.loc, earlier));
            }
        };
        self.names.defined.push(key);
        Ok(())
    }

    /// Refuses a name for a region's argument that is used before the region.
    #[inline]
    pub(super) fn check_unused(&self, name: ValueName) -> Result {
        let text = self.spelling(name).0;
        let Some(&(used, _)) = self.names.forward.get(text).and_then(|uses| uses.get(&0)) else {
            return Ok(());
        };
        let error = Diagnostic::error(self.name_loc(name), format!("`{text}` is already in use"));
        Err(error.note(self.name_loc(used), "it is used here, outside the region"))
    }

    fn replace_stand_ins(&mut self, name: ValueName, group: Definition) -> Result {
        let text = self.spelling(name).0;
        for (number, (used, stand_in)) in self.names.forward.remove(text).unwrap_or_default() {
            let Some(value) = self.member(group, used) else {
                self.names.forward.entry(text).or_default().insert(number, (used, stand_in));
                continue;
            };
            if self.ir.ty(value) != self.ir.ty(stand_in) {
                return Err(self.type_clash(name, self.ir.ty(value), stand_in));
            }
            self.ir.replace(self.ir.producer(stand_in).expect("it is a result"), &[value]);
        }
        Ok(())
    }

    fn block_name(&mut self) -> Result<&mut BlockName> {
        let (first_seen, name) =
            (self.token.start, self.expect_kind(TokenKind::Block, "a block such as `^bb1`")?);
        let (_, blocks) = self.names.regions.last_mut().expect("a region is open");
        let new = || BlockName { block: self.ir.create_block(&[]), first_seen, defined: false };
        Ok(blocks.entry(name).or_insert_with(new))
    }

    /// Reads `^name`.
    pub fn successor(&mut self) -> Result<Block> {
        Ok(self.block_name()?.block)
    }

    /// Reads the `^name` that starts a block.
    pub(super) fn define_block(&mut self) -> Result<Block> {
        let (text, loc) = (self.text(), self.loc());
        let name = self.block_name()?;
        let (block, first_seen) = (name.block, name.first_seen);
        match std::mem::replace(&mut name.defined, true) {
            false => Ok(block),
            true => Err(defined_twice(text, loc, self.loc_at(first_seen))),
        }
    }

    pub(super) fn close_region(&mut self) -> Result {
        let (start, blocks) = self.names.regions.pop().expect("a region is open");
        for name in self.names.defined.drain(start..) {
            self.names.values.remove(&name);
        }
        let missing =
            blocks.iter().filter(|(_, it)| !it.defined).map(|(name, it)| (it.first_seen, name));
        missing.min().map_or(Ok(()), |(at, name)| {
            Err(Diagnostic::error(self.loc_at(at), format!("this region has no block `{name}`")))
        })
    }

    pub(super) fn check_all_values_defined(&self) -> Result {
        let waiting = self.names.forward.values().flatten().map(|(_, &(name, _))| name);
        waiting.min_by_key(|name| name.start).map_or(Ok(()), |name| {
            let message = match self.spelling(name) {
                (text, 0) => format!("`{text}` is not defined"),
                (text, number) => format!("`{text}#{number}` is not defined"),
            };
            Err(Diagnostic::error(self.name_loc(name), message))
        })
    }
}

fn defined_twice(name: &str, loc: Loc, first: Loc) -> Diagnostic {
    Diagnostic::error(loc, format!("`{name}` is defined twice")).note(first, "it first stands here")
}
