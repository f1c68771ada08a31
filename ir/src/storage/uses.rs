//! Operands and successors, and the lists that lead from a value to its uses.

use super::pool::List;
use super::{Block, Ir, NONE, Op, Value, Watch};

/// A link in a value's doubly linked list of uses. The links are positions in the operand pool.
#[derive(Clone, Copy)]
pub(super) struct UseLink {
    user: Op,
    previous: u32,
    next: u32,
}

/// One operand of one op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Use {
    /// The op.
    pub op: Op,
    /// The position among all its operands.
    pub index: usize,
}

impl Ir<'_> {
    /// An erased value is stored without a link, so that the verifier can report it.
    #[inline(always)]
    fn link_use(&mut self, user: Op, at: u32) {
        let value = self.values.get_mut(self.operands.items[at as usize]);
        let next = value.map_or(NONE, |value| std::mem::replace(&mut value.first_use, at));
        self.use_links[at as usize] = UseLink { user, previous: NONE, next };
        if let Some(next) = self.use_links.get_mut(next as usize) {
            next.previous = at;
        }
    }

    #[inline(always)]
    fn unlink_use(&mut self, at: u32) {
        let UseLink { previous, next, .. } = self.use_links[at as usize];
        if let Some(next) = self.use_links.get_mut(next as usize) {
            next.previous = previous;
        }
        let value = self.operands.items[at as usize];
        if let Some(previous) = self.use_links.get_mut(previous as usize) {
            previous.next = next;
        } else if let Some(data) = self.values.get_mut(value) {
            data.first_use = next;
            if next == NONE && self.journal.watch == Watch::Everything {
                self.journal.unused.push(value);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_operands(&mut self, user: Op, values: &[Value]) -> List {
        let list = self.operands.alloc(values);
        let unlinked = UseLink { user, previous: NONE, next: NONE };
        for at in list.range() {
            if at == self.use_links.len() {
                self.use_links.push(unlinked);
            }
            self.link_use(user, at as u32);
        }
        list
    }

    #[inline]
    pub(super) fn free_operands(&mut self, list: List) {
        list.range().for_each(|at| self.unlink_use(at as u32));
        self.operands.free(list);
    }

    /// An operand that stays as it is keeps its link, if the number of operands stays too.
    #[inline]
    pub(super) fn replace_operands(&mut self, op: Op, old: List, values: &[Value]) -> List {
        if old.len as usize != values.len() {
            self.free_operands(old);
            return self.add_operands(op, values);
        }
        for (at, &value) in old.range().zip(values) {
            if self.operands.items[at] != value {
                self.unlink_use(at as u32);
                self.operands.items[at] = value;
                self.link_use(op, at as u32);
            }
        }
        old
    }

    #[inline]
    pub(super) fn replace_successors(&mut self, old: List, blocks: &[Block]) -> List {
        if old.len == 0 && blocks.is_empty() {
            return old;
        }
        for at in old.range() {
            self.count_reference(self.successors.items[at], -1);
        }
        for &block in blocks {
            self.count_reference(block, 1);
        }
        self.successors.replace(old, blocks)
    }

    fn count_reference(&mut self, block: Block, change: i32) {
        if let Some(data) = self.blocks.get_mut(block) {
            data.references = data.references.wrapping_add_signed(change);
        }
    }

    /// Changes one operand.
    #[inline]
    pub fn set_operand(&mut self, op: Op, index: usize, value: Value) {
        let at = self.ops[op].operands.range().nth(index).expect("the op has that operand");
        self.unlink_use(at as u32);
        self.operands.items[at] = value;
        self.link_use(op, at as u32);
        self.journal.changed(op);
    }

    /// Replaces all operands. To resize a group of a segmented op, use [`Ir::set_operand_group`].
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        self.ops[op].operands = self.replace_operands(op, self.ops[op].operands, values);
        self.journal.changed(op);
    }

    /// Changes one successor, which is passed the same values as before.
    pub fn set_successor(&mut self, op: Op, index: usize, block: Block) {
        let list = self.rare(op).successors;
        let slot = &mut self.successors.get_mut(list)[index];
        let old = std::mem::replace(slot, block);
        if old != block {
            self.count_reference(old, -1);
            self.count_reference(block, 1);
            self.journal.changed(op);
        }
    }

    /// How many edges lead to the block.
    #[inline]
    pub fn predecessor_count(&self, block: Block) -> usize {
        self.blocks[block].references as usize
    }

    fn use_positions(&self, value: Value) -> impl Iterator<Item = u32> {
        let present = |at: u32| (at != NONE).then_some(at);
        let first = present(self.values[value].first_use);
        std::iter::successors(first, move |&at| present(self.use_links[at as usize].next))
    }

    /// The uses of a value. Their order follows the history of edits, so it must not shape output.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        self.use_positions(value).map(|at| {
            let op = self.use_links[at as usize].user;
            Use { op, index: (at - self.ops[op].operands.start) as usize }
        })
    }

    /// The op of each use of a value.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        self.use_positions(value).map(|at| self.use_links[at as usize].user)
    }

    /// Whether the value has a use.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.values[value].first_use != NONE
    }

    /// Whether the value has exactly one use.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.use_links.get(self.values[value].first_use as usize).is_some_and(|it| it.next == NONE)
    }

    /// Whether none of the op's results has a use.
    #[inline(always)]
    pub fn is_unused(&self, op: Op) -> bool {
        match self.ops[op].result {
            Some(result) => !self.is_used(result),
            None => !self.results(op).iter().any(|&result| self.is_used(result)),
        }
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        if self.values.get_mut(new).map(|it| it.ty) != Some(self.ty(old)) {
            self.journal.edit_all();
        }
        let mut at = std::mem::replace(&mut self.values[old].first_use, NONE);
        while let Some(&UseLink { user, next, .. }) = self.use_links.get(at as usize) {
            self.operands.items[at as usize] = new;
            self.link_use(user, at);
            self.journal.operand_replaced(user);
            at = next;
        }
    }

    /// Makes the uses of `old` that `chosen` accepts uses of `new`.
    pub fn replace_uses_if(&mut self, old: Value, new: Value, chosen: impl Fn(&Self, Use) -> bool) {
        for Use { op, index } in self.uses(old).filter(|&it| chosen(self, it)).collect::<Vec<_>>() {
            self.set_operand(op, index, new);
        }
    }
}
