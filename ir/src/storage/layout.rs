//! The order of ops in blocks, and the way up and down the tree.

use std::iter::successors;

use super::{Block, Ir, NONE, Op, Region};
use crate::Loc;
use crate::def::{OpView, Traits};

/// A place for an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cursor {
    /// In no block.
    Nowhere,
    /// Just before an op.
    Before(Op),
    /// After the last op of a block.
    End(Block),
}

impl Ir<'_> {
    /// Where new ops go.
    #[inline]
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// Chooses where new ops go.
    #[inline]
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// The location that new ops and block arguments get.
    #[inline]
    pub fn cursor_loc(&self) -> Loc {
        self.cursor_loc
    }

    /// Chooses the location that new ops and block arguments get.
    #[inline]
    pub fn set_cursor_loc(&mut self, loc: Loc) {
        self.cursor_loc = loc;
    }

    /// New ops go before `op`, and get its location.
    #[inline]
    pub fn build_before(&mut self, op: Op) {
        (self.cursor, self.cursor_loc) = (Cursor::Before(op), self.loc(op));
    }

    /// Runs `build` with the cursor elsewhere, then puts it back.
    pub fn build_at<T>(&mut self, cursor: Cursor, build: impl FnOnce(&mut Self) -> T) -> T {
        let old = std::mem::replace(&mut self.cursor, cursor);
        let built = build(self);
        self.cursor = old;
        built
    }

    /// The place just after an op.
    #[inline]
    pub fn after(&self, op: Op) -> Cursor {
        match self.next_op(op) {
            Some(next) => Cursor::Before(next),
            None => self.block_of(op).map_or(Cursor::Nowhere, Cursor::End),
        }
    }

    /// The place before the first op of a block.
    pub fn start_of(&self, block: Block) -> Cursor {
        self.first_op(block).map_or(Cursor::End(block), Cursor::Before)
    }

    /// The block that new ops go into.
    pub fn cursor_block(&self) -> Option<Block> {
        match self.cursor {
            Cursor::Nowhere => None,
            Cursor::Before(op) => self.block_of(op),
            Cursor::End(block) => Some(block),
        }
    }

    #[inline(always)]
    pub(super) fn attach(&mut self, op: Op, place: Cursor) {
        let (run, previous, next) = match place {
            Cursor::Nowhere => return,
            Cursor::Before(next) => {
                let data = &mut self.ops[next];
                assert!(data.run != NONE, "an op is placed before one that is in no block");
                (data.run, data.previous.replace(op), Some(next))
            }
            Cursor::End(block) => {
                let data = &mut self.blocks[block];
                (data.run, data.last.replace(op), None)
            }
        };
        match previous {
            Some(previous) => self.ops[previous].next = Some(op),
            None => self.blocks[self.runs[run as usize]].first = Some(op),
        }
        let data = &mut self.ops[op];
        (data.run, data.previous, data.next) = (run, previous, next);
    }

    /// Takes an op out of its block. A cursor before it stays at that place in the block.
    #[inline]
    pub fn detach(&mut self, op: Op) {
        if self.cursor == Cursor::Before(op) {
            self.cursor = self.after(op);
        }
        let data = &mut self.ops[op];
        let run = std::mem::replace(&mut data.run, NONE);
        let Some(&block) = self.runs.get(run as usize) else { return };
        let (previous, next) = (data.previous.take(), data.next.take());
        match previous {
            Some(previous) => self.ops[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.ops[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Moves an op, with all that is in it.
    pub fn move_op(&mut self, op: Op, place: Cursor) {
        if place != Cursor::Before(op) {
            self.detach(op);
            self.attach(op, place);
        }
    }

    /// The block that the op is in.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.runs.get(self.ops[op].run as usize).copied()
    }

    /// The region that the block is in.
    #[inline]
    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block].region
    }

    /// The op that the region belongs to.
    #[inline]
    pub fn region_owner(&self, region: Region) -> Option<Op> {
        self.regions[region].op
    }

    /// The op whose region the block is in.
    pub fn block_owner(&self, block: Block) -> Option<Op> {
        self.region_owner(self.region_of(block)?)
    }

    /// The op around this one.
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.block_owner(self.block_of(op)?)
    }

    /// The ops around this one, innermost first.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        successors(self.parent(op), |&op| self.parent(op))
    }

    /// The innermost `V` around this op.
    pub fn enclosing<V: OpView>(&self, op: Op) -> Option<V> {
        self.ancestors(op).find_map(|op| self.cast(op))
    }

    /// The op after this one in its block.
    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.ops[op].next
    }

    /// The op before this one in its block.
    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.ops[op].previous
    }

    /// The first op of a block.
    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].first
    }

    /// The last op of a block.
    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block].last
    }

    /// The last op of a block, if it is a terminator.
    pub fn terminator(&self, block: Block) -> Option<Op> {
        self.last_op(block).filter(|&op| self.has(op, Traits::TERMINATOR))
    }

    /// The ops of a block, in order.
    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The blocks of all of an op's regions, in order.
    #[inline]
    pub fn blocks_in(&self, op: Op) -> impl Iterator<Item = Block> {
        self.regions(op).iter().flat_map(|&region| self.blocks(region))
    }

    /// The ops that are directly in an op, in order.
    #[inline]
    pub fn ops_in(&self, op: Op) -> impl Iterator<Item = Op> {
        self.blocks_in(op).flat_map(|block| self.ops(block))
    }

    /// The first op in `blocks` and the blocks after it, or else in `regions`.
    fn first_op_from(&self, blocks: Option<Block>, regions: &[Region]) -> Option<Op> {
        let later = regions.iter().flat_map(|&region| self.blocks(region));
        successors(blocks, |&it| self.next_block(it)).chain(later).find_map(|it| self.first_op(it))
    }

    /// Every op inside `root`, each before the ops inside it. Collect them first to edit on the way.
    pub fn walk(&self, root: Op) -> impl Iterator<Item = Op> {
        Walk { ir: self, root, next: self.first_op_from(None, self.regions(root)) }
    }

    /// The next op of a walk, after one that has regions or ends its block.
    #[inline(never)]
    fn walk_on(&self, root: Op, op: Op) -> Option<Op> {
        if let Some(inner) = self.first_op_from(None, self.regions(op)) {
            return Some(inner);
        }
        let mut done = op;
        while done != root {
            if let Some(next) = self.next_op(done) {
                return Some(next);
            }
            let block = self.block_of(done)?;
            let next_block = self.next_block(block);
            if let Some(next) = next_block.and_then(|it| self.first_op(it)) {
                return Some(next);
            }
            let region = self.region_of(block)?;
            done = self.region_owner(region)?;
            let later = self.regions(done).rsplit(|&it| it == region).next()?;
            if let Some(next) = self.first_op_from(next_block, later) {
                return Some(next);
            }
        }
        None
    }
}

struct Walk<'a> {
    ir: &'a Ir<'a>,
    root: Op,
    next: Option<Op>,
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline(always)]
    fn next(&mut self) -> Option<Op> {
        let (op, ir) = (self.next?, self.ir);
        let data = &ir.ops[op];
        self.next = data.next.filter(|_| data.rare == 0).or_else(|| ir.walk_on(self.root, op));
        Some(op)
    }
}
