//! The names of values and blocks, which may be used before they are defined.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::scope::Scopes;
use super::{Parser, TokenKind, lex};
use crate::{Block, Cursor, Diagnostic, Loc, Origin, Result, Type, Value, builtin};

/// `%name` or `%name#2`, read but not yet looked up.
#[derive(Clone, Copy, Debug)]
pub struct ValueName {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) number: u32,
}

pub(super) struct BlockName {
    pub(super) block: Block,
    pub(super) first_seen: usize,
    pub(super) defined: bool,
}

/// Stand-ins for values that are not yet defined, with their first uses.
pub(super) type Waiting<'c> = HashMap<&'c str, BTreeMap<u32, (ValueName, Value)>>;

pub(super) struct Names<'c> {
    pub(super) values: Scopes<'c>,
    pub(super) waiting: Waiting<'c>,
    /// The blocks of each open region.
    pub(super) regions: Vec<HashMap<&'c str, BlockName>>,
}

impl<'c> Names<'c> {
    pub(super) fn new(text: &'c str) -> Self {
        Self { values: Scopes::new(text), waiting: Waiting::new(), regions: Vec::new() }
    }

    pub(super) fn open_region(&mut self) {
        self.values.open();
        self.regions.push(HashMap::new());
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

    /// The value of a name, which must have this type. It may be a stand-in that is replaced later.
    #[inline]
    pub fn resolve(&mut self, name: ValueName, ty: Type) -> Result<Value> {
        let known = self.names.values.get(name);
        let known = known.and_then(|it| self.member(it.first?, it.count, name));
        let value = known.unwrap_or_else(|| self.stand_in(name, ty));
        if self.ir.ty(value) == ty { Ok(value) } else { Err(self.type_clash(name, ty, value)) }
    }

    /// The value of a group that the name's number picks.
    #[inline]
    fn member(&self, first: Value, count: u32, name: ValueName) -> Option<Value> {
        match name.number {
            0 => Some(first),
            number
                if number < count
                    && let Origin::Result(op, first) = self.ir.origin(first) =>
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
        let waiting = self.names.waiting.entry(text).or_default().entry(name.number);
        let &mut (_, value) = waiting.or_insert_with(|| {
            let make = |ir: &mut crate::Ir| builtin::UnrealizedCast::create(ir, &[ty], &[]);
            let cast = self.ir.build_at(Cursor::Nowhere, make).into();
            self.ir.set_loc(cast, loc);
            (name, self.ir.result(cast))
        });
        let meaning = self.names.values.entry(name);
        meaning.is_awaited = true;
        meaning.first = meaning.first.or((name.number == 0).then_some(value));
        value
    }

    /// Gives a name to one value, or to a group that is used as `%name#0` and so on.
    #[inline]
    pub(super) fn define(&mut self, name: ValueName, first: Value, count: u32) -> Result {
        let before = self.names.values.define(name, first, count);
        if before.is_awaited {
            self.replace_stand_ins(name, first, count)?;
        }
        if before.count > 0 {
            let (loc, earlier) = (self.name_loc(name), self.name_loc(before.name()));
            return Err(defined_twice(self.spelling(name).0, loc, earlier));
        }
        Ok(())
    }

    /// Whether a name is in scope, or a use is waiting for it.
    pub(super) fn is_taken(&self, name: ValueName) -> bool {
        self.names.values.get(name).is_some_and(|it| it.count > 0)
            || self.names.waiting.contains_key(self.spelling(name).0)
    }

    /// Refuses a name for a region's argument that is used before the region.
    #[inline]
    pub(super) fn check_unused(&self, name: ValueName) -> Result {
        let text = self.spelling(name).0;
        let Some(&(used, _)) = self.names.waiting.get(text).and_then(|uses| uses.get(&0)) else {
            return Ok(());
        };
        let error = Diagnostic::error(self.name_loc(name), format!("`{text}` is already in use"));
        Err(error.note(self.name_loc(used), "it is used here, outside the region"))
    }

    #[cold]
    fn replace_stand_ins(&mut self, name: ValueName, first: Value, count: u32) -> Result {
        let text = self.spelling(name).0;
        for (number, (used, stand_in)) in self.names.waiting.remove(text).unwrap_or_default() {
            let Some(value) = self.member(first, count, used) else {
                self.names.waiting.entry(text).or_default().insert(number, (used, stand_in));
                self.names.values.entry(name).is_awaited = true;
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
        self.check_room(1)?;
        let (first_seen, name) =
            (self.token.start, self.expect_kind(TokenKind::Block, "a block such as `^bb1`")?);
        Ok(self.block_named(name, first_seen))
    }

    pub(super) fn block_named(&mut self, name: &'c str, first_seen: usize) -> &mut BlockName {
        let blocks = self.names.regions.last_mut().expect("a region is open");
        let new = || BlockName { block: self.ir.create_block(&[]), first_seen, defined: false };
        blocks.entry(name).or_insert_with(new)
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
        let blocks = self.names.regions.pop().expect("a region is open");
        self.names.values.close();
        if self.names.waiting.is_empty() && !matches!(self.role, super::Role::Scout) {
            self.names.values.forget_ended();
        }
        let missing =
            blocks.iter().filter(|(_, it)| !it.defined).map(|(name, it)| (it.first_seen, name));
        missing.min().map_or(Ok(()), |(at, name)| {
            Err(Diagnostic::error(self.loc_at(at), format!("this region has no block `{name}`")))
        })
    }

    pub(super) fn check_all_values_defined(&self) -> Result {
        let waiting = self.names.waiting.values().flatten().map(|(_, &(name, _))| name);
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
