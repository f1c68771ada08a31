//! Copying ops, within one [`Ir`] or from another.

use hashbrown::HashMap;

use super::{Block, Cursor, Ir, Op, Region, Value};

/// What the values and blocks of an original became in its copy. Entries made beforehand put other
/// values in for those that the original takes from outside.
#[derive(Default, Clone)]
pub struct Mapping {
    /// The copy of each value.
    pub values: HashMap<Value, Value>,
    /// The copy of each block.
    pub blocks: HashMap<Block, Block>,
}

impl Mapping {
    /// What `value` became, or itself.
    pub fn get(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

struct Copier<'a, 'c> {
    /// `None` when the original is in `to`.
    from: Option<&'a Ir<'a>>,
    to: &'a mut Ir<'c>,
    mapping: &'a mut Mapping,
    /// Copies whose operands are set at the end, since one of them may be defined further on.
    unfinished: Vec<(Op, Op)>,
}

impl Copier<'_, '_> {
    fn source(&self) -> &Ir<'_> {
        self.from.unwrap_or(self.to)
    }

    fn op(&mut self, op: Op, place: Cursor) -> Op {
        let mut new = self.source().describe(op);
        let known = &self.mapping.values;
        let complete =
            new.operands.iter_mut().all(|it| known.get(it).map(|&to| *it = to).is_some());
        if !complete {
            new.operands.clear();
        }
        for block in &mut new.successors {
            *block = self.mapping.blocks.get(block).copied().unwrap_or(*block);
        }
        for index in 0..self.source().regions(op).len() {
            let region = self.to.create_region();
            crate::with_stack(|| self.blocks(self.source().regions(op)[index], region, None));
            new.regions.push(region);
        }
        (self.to.cursor, self.to.cursor_loc) = (place, self.source().loc(op));
        let copy = self.to.create(&new);
        let originals = self.from.unwrap_or(self.to).results(op);
        for (&original, &result) in originals.iter().zip(self.to.results(copy)) {
            self.mapping.values.insert(original, result);
        }
        if !complete {
            self.unfinished.push((op, copy));
        }
        copy
    }

    fn blocks(&mut self, from: Region, to: Region, next: Option<Block>) {
        let blocks: smallvec::SmallVec<[Block; 2]> = self.source().blocks(from).collect();
        for &block in &blocks {
            let copy = self.to.create_block(&[]);
            self.to.move_block(copy, to, next);
            self.mapping.blocks.insert(block, copy);
            for index in 0..self.source().args(block).len() {
                let arg = self.source().args(block)[index];
                let (ty, loc) = (self.source().ty(arg), self.source().value_loc(arg));
                self.mapping.values.insert(arg, self.to.add_arg(copy, ty, loc));
            }
        }
        for block in blocks {
            let (end, mut next) = (self.mapping.blocks[&block], self.source().first_op(block));
            while let Some(op) = next {
                self.op(op, Cursor::End(end));
                next = self.source().next_op(op);
            }
        }
    }
}

impl<'c> Ir<'c> {
    fn copy<T>(
        &mut self,
        from: Option<&Ir>,
        mapping: &mut Mapping,
        work: impl FnOnce(&mut Copier) -> T,
    ) -> T {
        let cursor = (self.cursor, self.cursor_loc);
        let mut copier = Copier { from, to: self, mapping, unfinished: Vec::new() };
        let copied = work(&mut copier);
        for (op, copy) in std::mem::take(&mut copier.unfinished) {
            let map = |value: &Value| match copier.mapping.values.get(value) {
                Some(&mapped) => mapped,
                None if from.is_none() => *value,
                None => panic!("an imported op uses a value from outside that has no mapping"),
            };
            let operands: super::Values = copier.source().operands(op).iter().map(map).collect();
            copier.to.set_operands(copy, &operands);
        }
        (self.cursor, self.cursor_loc) = cursor;
        copied
    }

    /// Copies an op, with all that is in it, to the cursor.
    pub fn clone_op(&mut self, op: Op, mapping: &mut Mapping) -> Op {
        let place = self.cursor;
        self.copy(None, mapping, |copier| copier.op(op, place))
    }

    /// Copies the blocks of `from` into `to`, before `next` or else to the end.
    pub fn clone_blocks(
        &mut self,
        from: Region,
        to: Region,
        next: Option<Block>,
        map: &mut Mapping,
    ) {
        self.copy(None, map, |copier| copier.blocks(from, to, next));
    }

    /// Copies an op of another `Ir` to the cursor.
    ///
    /// # Panics
    /// If it uses a value from outside itself that `mapping` lacks.
    pub fn import(&mut self, from: &Ir, op: Op, mapping: &mut Mapping) -> Op {
        let place = self.cursor;
        self.copy(Some(from), mapping, |copier| copier.op(op, place))
    }

    /// A copy of the whole IR in new arenas.
    pub fn duplicate(&self) -> Ir<'c> {
        let mut copy = Ir::new(self.cx);
        let root = copy.import(self, self.root(), &mut Mapping::default());
        copy.set_root(root);
        copy
    }
}
