//! Erasing ops and blocks, which is refused while anything outside them still needs them.

use hashbrown::HashSet;

use super::pool::List;
use super::{Block, Cursor, Ir, Op, Rare, Region, Value};
use crate::{Diagnostic, Loc, Result};

/// How many users an error lists.
const USERS_SHOWN: usize = 8;

impl Ir<'_> {
    /// Erases an op and all that is in it. If a result is still used, nothing changes and the error
    /// names the users.
    #[inline]
    pub fn erase(&mut self, op: Op) -> Result {
        if !self.is_unused(op) {
            let what = format!("`{}`", self.name(op));
            let is_outside = |user| user != op && !self.ancestors(user).any(|it| it == op);
            for &result in self.results(op) {
                self.refuse_if_used(result, &what, is_outside)?;
            }
        }
        self.destroy(op);
        Ok(())
    }

    /// Takes an op's results away. If one is still used, nothing changes and the error names the users.
    #[inline]
    pub fn erase_results(&mut self, op: Op) -> Result {
        if let Some(&used) = self.results(op).iter().find(|&&result| self.is_used(result)) {
            self.refuse_if_used(used, "a result", |_| true)?;
        }
        self.journal.edit(op);
        if let Some(result) = self.ops[op].result.take() {
            self.values.remove(result);
        } else if self.ops[op].rare != 0 {
            let rare = *self.rare(op);
            self.free_results(rare.results);
            self.set_rare(op, Rare { results: List::default(), ..rare });
        }
        Ok(())
    }

    fn free_results(&mut self, results: List) {
        for at in results.range() {
            self.values.remove(self.results.items[at]);
        }
        self.results.free(results);
    }

    /// Puts `values` in for an op's results, and erases it.
    ///
    /// # Panics
    /// If their number is not that of the results.
    pub fn replace(&mut self, op: Op, values: &[Value]) {
        assert_eq!(values.len(), self.results(op).len(), "each result needs one value");
        for (index, &value) in values.iter().enumerate() {
            self.replace_all_uses(self.results(op)[index], value);
        }
        self.destroy(op);
    }

    /// Erases blocks, which may use and branch to each other. If anything else does, nothing changes
    /// and the error says what.
    pub fn erase_blocks(&mut self, blocks: &[Block]) -> Result {
        if blocks.is_empty() {
            return Ok(());
        }
        let doomed: HashSet<Block> = blocks.iter().copied().collect();
        let mut edges_from_doomed = hashbrown::HashMap::<Block, usize>::new();
        for &successor in blocks.iter().flat_map(|&block| self.block_successors(block)) {
            *edges_from_doomed.entry(successor).or_default() += 1;
        }
        let survives = |user: Op| {
            let mut around = std::iter::once(user).chain(self.ancestors(user));
            !around.any(|op| self.block_of(op).is_some_and(|block| doomed.contains(&block)))
        };
        for &block in blocks {
            self.refuse_if_branched_to(block, edges_from_doomed.get(&block).map_or(0, |&it| it))?;
            let results = self.ops(block).flat_map(|op| self.results(op));
            for &value in self.args(block).iter().chain(results) {
                self.refuse_if_used(value, "a block", survives)?;
            }
        }
        blocks.iter().for_each(|&block| self.destroy_block(block));
        Ok(())
    }

    /// Erases every block of a region.
    pub fn clear_region(&mut self, region: Region) {
        while let Some(block) = self.last_block(region) {
            self.destroy_block(block);
        }
    }

    /// Erases all ops but the outermost, faster than one by one.
    pub(crate) fn clear_body(&mut self) {
        let root = self.root();
        let (region, attrs) = (self.regions(root)[0], self.attr_slots(root).to_vec());
        let extra_attrs = self.extra_dictionary(root);
        self.ops.keep_only(Some(root));
        self.regions.keep_only(Some(region));
        self.values.keep_only(None);
        self.blocks.keep_only(None);
        self.operands.clear();
        self.use_links.clear();
        self.results.clear();
        self.attrs.clear();
        self.successors.clear();
        self.op_regions.clear();
        self.rare.clear();
        self.runs.clear();

        self.rare.alloc(&[Rare::default()]);
        let data = &mut self.ops[root];
        (data.first_attr, data.rare) = (self.attrs.alloc(&attrs).start, 0);
        self.regions[region] = Default::default();
        self.add_rare(root, &[], &[region], extra_attrs);
        self.cursor = Cursor::End(self.append_block(region, &[]));
    }

    pub(super) fn refuse_if_used(
        &self,
        value: Value,
        what: &str,
        counts: impl Fn(Op) -> bool,
    ) -> Result {
        let mut users: Vec<Op> = self.users(value).filter(|&user| counts(user)).collect();
        if users.is_empty() {
            return Ok(());
        }
        users.reverse();
        users.dedup();
        let message = format!("{what} cannot be erased while its value is still used");
        let error = Diagnostic::error(self.value_loc(value), message);
        Err(users.iter().take(USERS_SHOWN).fold(error, |error, &user| {
            error.note(self.loc(user), format!("`{}` uses it", self.name(user)))
        }))
    }

    pub(super) fn refuse_if_branched_to(&self, block: Block, tolerated: usize) -> Result {
        if self.predecessor_count(block) <= tolerated {
            return Ok(());
        }
        let loc = self.first_op(block).map_or(Loc::UNKNOWN, |op| self.loc(op));
        Err(Diagnostic::error(loc, "a block cannot be erased while a branch leads to it"))
    }

    /// Erases without a check. A use that remains is stale, and the verifier reports it.
    pub(crate) fn destroy(&mut self, op: Op) {
        self.detach(op);
        let data = self.ops.remove(op);
        self.free_operands(data.operands);
        if data.rare != 0 {
            self.destroy_rare(data.rare);
        }
        if let Some(result) = data.result {
            self.values.remove(result);
        }
        self.attrs.free(data.attrs());
    }

    fn destroy_rare(&mut self, at: u32) {
        let rare = self.rare.items[at as usize];
        self.rare.free(List { start: at, len: 1 });
        self.replace_successors(rare.successors, &[]);
        for at in rare.regions.range() {
            let region = self.op_regions.items[at];
            crate::with_stack(|| self.clear_region(region));
            self.regions.remove(region);
        }
        self.free_results(rare.results);
        self.op_regions.free(rare.regions);
    }

    pub(super) fn destroy_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.destroy(op);
        }
        if self.cursor == Cursor::End(block) {
            self.cursor = Cursor::Nowhere;
        }
        self.detach_block(block);
        for arg in self.blocks.remove(block).args {
            self.values.remove(arg);
        }
    }
}
