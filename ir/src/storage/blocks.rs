//! Blocks and regions: making, ordering, splitting and merging them.

use std::iter::successors;

use super::{Block, BlockData, Cursor, Ir, NONE, Op, Origin, Region, RegionData, Value, ValueData};
use crate::{Loc, Result, Type};

impl Ir<'_> {
    /// A region without blocks, for a [`NewOp`](super::NewOp) to take.
    pub fn create_region(&mut self) -> Region {
        self.regions.insert(RegionData::default)
    }

    /// A block that is in no region yet.
    pub fn create_block(&mut self, args: &[Type]) -> Block {
        let block = self.blocks.insert(|| BlockData {
            region: None,
            previous: None,
            next: None,
            first: None,
            last: None,
            run: self.runs.len() as u32,
            references: 0,
            args: Default::default(),
            arg_locs: Default::default(),
        });
        self.runs.push(block);
        for &ty in args {
            self.add_arg(block, ty, self.cursor_loc);
        }
        block
    }

    /// A new block at the end of a region.
    pub fn append_block(&mut self, region: Region, args: &[Type]) -> Block {
        let block = self.create_block(args);
        self.move_block(block, region, None);
        block
    }

    /// A new block just after another.
    pub fn insert_block_after(&mut self, previous: Block, args: &[Type]) -> Block {
        let block = self.create_block(args);
        let region = self.region_of(previous).expect("the block is in a region");
        self.move_block(block, region, self.next_block(previous));
        block
    }

    /// Moves a block into a region, before `next` or else to the end.
    pub fn move_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        if next == Some(block) {
            return;
        }
        self.detach_block(block);
        let previous = match next {
            Some(next) => self.blocks[next].previous.replace(block),
            None => self.regions[region].last.replace(block),
        };
        match previous {
            Some(previous) => self.blocks[previous].next = Some(block),
            None => self.regions[region].first = Some(block),
        }
        let data = &mut self.blocks[block];
        (data.region, data.previous, data.next) = (Some(region), previous, next);
    }

    /// Moves all blocks of `from` into `to`, before `next` or else to the end.
    pub fn move_blocks(&mut self, from: Region, to: Region, next: Option<Block>) {
        while let Some(block) = self.entry_block(from).filter(|_| from != to) {
            self.move_block(block, to, next);
        }
    }

    pub(super) fn detach_block(&mut self, block: Block) {
        let data = &mut self.blocks[block];
        let Some(region) = data.region.take() else { return };
        let (previous, next) = (data.previous.take(), data.next.take());
        match previous {
            Some(previous) => self.blocks[previous].next = next,
            None => self.regions[region].first = next,
        }
        match next {
            Some(next) => self.blocks[next].previous = previous,
            None => self.regions[region].last = previous,
        }
    }

    /// The first block of a region.
    #[inline]
    pub fn entry_block(&self, region: Region) -> Option<Block> {
        self.regions[region].first
    }

    /// The block of an op's region that is declared to have one.
    ///
    /// # Panics
    /// If the region is empty.
    pub fn only_block(&self, op: Op, region: usize) -> Block {
        self.entry_block(self.regions(op)[region]).expect("the region has a block")
    }

    /// The last block of a region.
    pub fn last_block(&self, region: Region) -> Option<Block> {
        self.regions[region].last
    }

    /// The block of a region that has exactly one.
    #[inline]
    pub fn single_block(&self, region: Region) -> Option<Block> {
        self.entry_block(region).filter(|&block| self.next_block(block).is_none())
    }

    /// The block after this one in its region.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next
    }

    /// The blocks of a region, in order.
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> {
        successors(self.entry_block(region), |&block| self.next_block(block))
    }

    /// The blocks that a block's last op may branch to.
    #[inline]
    pub fn block_successors(&self, block: Block) -> &[Block] {
        self.last_op(block).map_or(&[], |op| self.successors(op))
    }

    /// A block's arguments.
    #[inline]
    pub fn args(&self, block: Block) -> &[Value] {
        &self.blocks[block].args
    }

    /// Gives a block one more argument. Branches to it are left as they are.
    pub fn add_arg(&mut self, block: Block, ty: Type, loc: Loc) -> Value {
        let data = &mut self.blocks[block];
        let origin = Origin::Argument(block, data.args.len() as u32);
        let value = self.values.insert(|| ValueData { ty, first_use: NONE, origin });
        data.args.push(value);
        data.arg_locs.push(loc);
        value
    }

    /// Changes where a block argument came from.
    pub fn set_arg_loc(&mut self, block: Block, index: usize, loc: Loc) {
        self.blocks[block].arg_locs[index] = loc;
    }

    /// Removes the arguments whose numbers `doomed` accepts. Fails, changing nothing, if one is used.
    pub fn erase_args(&mut self, block: Block, doomed: impl Fn(usize) -> bool) -> Result {
        for (_, &arg) in self.args(block).iter().enumerate().filter(|&(index, _)| doomed(index)) {
            self.refuse_if_used(arg, "a block argument", |_| true)?;
        }
        let data = &mut self.blocks[block];
        let old =
            std::mem::take(&mut data.args).into_iter().zip(std::mem::take(&mut data.arg_locs));
        for (index, (arg, loc)) in old.enumerate() {
            if doomed(index) {
                self.values.remove(arg);
            } else {
                self.values[arg].origin = Origin::Argument(block, data.args.len() as u32);
                data.args.push(arg);
                data.arg_locs.push(loc);
            }
        }
        Ok(())
    }

    /// Moves `op` and the ops after it into a new block after theirs, which is returned. No branch
    /// is added. It takes time in proportion to the shorter half.
    pub fn split_block(&mut self, op: Op) -> Block {
        let head = self.block_of(op).expect("the op is in a block");
        let tail = self.insert_block_after(head, &[]);
        let last_of_head = self.ops[op].previous.take();
        let last_of_tail = std::mem::replace(&mut self.blocks[head].last, last_of_head);
        (self.blocks[tail].first, self.blocks[tail].last) = (Some(op), last_of_tail);
        match last_of_head {
            Some(last) => self.ops[last].next = None,
            None => self.blocks[head].first = None,
        }
        let (kept, fresh) = (self.blocks[head].run, self.blocks[tail].run);
        let (shorter, longer) =
            if self.is_shorter(head, tail) { (head, tail) } else { (tail, head) };
        self.assign_run(longer, kept);
        self.assign_run(shorter, fresh);
        let mut next = self.first_op(shorter);
        while let Some(op) = next {
            self.ops[op].run = fresh;
            next = self.next_op(op);
        }
        tail
    }

    fn is_shorter(&self, block: Block, than: Block) -> bool {
        let mut ops = self.ops(block);
        self.ops(than).any(|_| ops.next().is_none())
    }

    fn assign_run(&mut self, block: Block, run: u32) {
        self.blocks[block].run = run;
        self.runs[run as usize] = block;
    }

    /// Moves the ops of a region of one block to the cursor, with `args` in for its arguments. Its
    /// terminator is erased, and the operands of that are returned.
    pub fn inline_region(&mut self, region: Region, args: &[Value]) -> Result<super::Values> {
        let block = self.entry_block(region).expect("the region has a block");
        let last = self.last_op(block).expect("the block has a terminator");
        self.inline_block(block, self.cursor, args)?;
        let operands = self.operands(last).into();
        self.erase(last).map(|()| operands)
    }

    /// Moves a block's ops to `place`, puts `args` in for its arguments, and erases it.
    /// Fails, changing nothing, if a branch still leads to it.
    pub fn inline_block(&mut self, block: Block, place: Cursor, args: &[Value]) -> Result {
        assert_eq!(args.len(), self.args(block).len(), "each block argument needs a value");
        self.refuse_if_branched_to(block, 0)?;
        for (index, &value) in args.iter().enumerate() {
            self.replace_all_uses(self.args(block)[index], value);
        }
        let cursor = self.cursor;
        while let Some(op) = self.first_op(block) {
            self.move_op(op, place);
        }
        self.cursor = if cursor == Cursor::End(block) { place } else { cursor };
        self.destroy_block(block);
        Ok(())
    }
}
