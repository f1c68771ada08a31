//! Copying ops, within one [`Ir`] or from another.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Block, Cursor, Ir, Op, PagedTable, Region, Value};
use crate::{Attr, Types};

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

/// A quicker [`Mapping`], for copying whole pieces of another `Ir`.
#[derive(Default)]
pub(crate) struct PagedMapping {
    pub(crate) values: PagedTable<Value, Value>,
    pub(crate) blocks: PagedTable<Block, Block>,
}

/// Either kind of mapping.
trait Copies {
    fn value(&self, original: Value) -> Option<Value>;
    fn block(&self, original: Block) -> Option<Block>;
    fn add_value(&mut self, original: Value, copy: Value);
    fn add_block(&mut self, original: Block, copy: Block);
}

impl Copies for Mapping {
    fn value(&self, original: Value) -> Option<Value> {
        self.values.get(&original).copied()
    }

    fn block(&self, original: Block) -> Option<Block> {
        self.blocks.get(&original).copied()
    }

    fn add_value(&mut self, original: Value, copy: Value) {
        self.values.insert(original, copy);
    }

    fn add_block(&mut self, original: Block, copy: Block) {
        self.blocks.insert(original, copy);
    }
}

impl Copies for PagedMapping {
    fn value(&self, original: Value) -> Option<Value> {
        self.values.get(original)
    }

    fn block(&self, original: Block) -> Option<Block> {
        self.blocks.get(original)
    }

    fn add_value(&mut self, original: Value, copy: Value) {
        self.values.insert(original, copy);
    }

    fn add_block(&mut self, original: Block, copy: Block) {
        self.blocks.insert(original, copy);
    }
}

struct Copier<'a, 'c, M> {
    /// `None` when the original is in `to`.
    from: Option<&'a Ir<'a>>,
    to: &'a mut Ir<'c>,
    mapping: &'a mut M,
    /// Copies whose operands are set at the end, since one of them may be defined further on.
    unfinished: Vec<(Op, Op)>,
    /// The parts of the op that is being copied.
    operands: SmallVec<[Value; 8]>,
    attrs: SmallVec<[Option<Attr>; 8]>,
    types: Types,
}

impl<M: Copies> Copier<'_, '_, M> {
    fn source(&self) -> &Ir<'_> {
        self.from.unwrap_or(self.to)
    }

    fn op(&mut self, op: Op, place: Cursor) -> Op {
        let data = self.source().ops[op];
        let mut regions = SmallVec::<[Region; 4]>::new();
        for index in 0..self.source().regions(op).len() {
            let region = self.to.create_region();
            crate::with_stack(|| self.blocks(self.source().regions(op)[index], region, None));
            regions.push(region);
        }
        let source = self.from.unwrap_or(self.to);
        self.operands.clear();
        let known = source.operands.get(data.operands).iter();
        known.map_while(|&it| self.mapping.value(it)).for_each(|it| self.operands.push(it));
        let is_complete = self.operands.len() == data.operands.len as usize;
        self.attrs.clear();
        source.attrs.get(data.attrs()).iter().for_each(|&attr| self.attrs.push(attr));
        self.types.clear();
        source.results(op).iter().for_each(|&result| self.types.push(source.ty(result)));
        (self.to.cursor, self.to.cursor_loc) = (place, data.loc);
        let copy = self.to.create_plain(data.def, &self.operands, &self.attrs, &self.types);
        if data.rare != 0 {
            let map = |&block| self.mapping.block(block).unwrap_or(block);
            let successors = self.source().successors(op).iter().map(map);
            let successors: SmallVec<[Block; 4]> = successors.collect();
            self.to.add_rare(copy, &successors, &regions, self.source().extra_dictionary(op));
        }
        let originals = self.from.unwrap_or(self.to).results(op);
        for (&original, &result) in originals.iter().zip(self.to.results(copy)) {
            self.mapping.add_value(original, result);
        }
        if !is_complete {
            self.unfinished.push((op, copy));
        }
        copy
    }

    fn blocks(&mut self, from: Region, to: Region, next: Option<Block>) {
        let mut copies: SmallVec<[_; 2]> = self.source().blocks(from).map(|it| (it, it)).collect();
        for (block, copy) in &mut copies {
            *copy = self.to.create_block(&[]);
            self.to.move_block(*copy, to, next);
            self.mapping.add_block(*block, *copy);
        }
        self.contents(&copies);
    }

    /// Adds the arguments and the ops of each first block to the second.
    fn contents(&mut self, copies: &[(Block, Block)]) {
        for &(block, copy) in copies {
            for index in 0..self.source().args(block).len() {
                let arg = self.source().args(block)[index];
                let (ty, loc) = (self.source().ty(arg), self.source().value_loc(arg));
                self.mapping.add_value(arg, self.to.add_arg(copy, ty, loc));
            }
        }
        for &(block, copy) in copies {
            let mut next = self.source().first_op(block);
            while let Some(op) = next {
                self.op(op, Cursor::End(copy));
                next = self.source().next_op(op);
            }
        }
    }
}

impl<'c> Ir<'c> {
    fn copy<M: Copies, T>(
        &mut self,
        from: Option<&Ir>,
        mapping: &mut M,
        work: impl FnOnce(&mut Copier<M>) -> T,
    ) -> T {
        let cursor = (self.cursor, self.cursor_loc);
        let (unfinished, operands, attrs, types) = Default::default();
        let mut copier = Copier { from, to: self, mapping, unfinished, operands, attrs, types };
        let copied = work(&mut copier);
        for (op, copy) in std::mem::take(&mut copier.unfinished) {
            let map = |value: &Value| match copier.mapping.value(*value) {
                Some(mapped) => mapped,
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

    /// Copies ops of another `Ir`, which use no value from outside them, to the cursor.
    pub(crate) fn import_all(&mut self, from: &Ir, ops: impl IntoIterator<Item = Op>) {
        let place = self.cursor;
        self.copy(Some(from), &mut PagedMapping::default(), |copier| {
            ops.into_iter().for_each(|op| _ = copier.op(op, place));
        });
    }

    /// Adds the arguments and the ops of each first block, which is of another `Ir`, to the second.
    pub(crate) fn import_contents(
        &mut self,
        from: &Ir,
        blocks: &[(Block, Block)],
        mapping: &mut PagedMapping,
    ) {
        self.copy(Some(from), mapping, |copier| copier.contents(blocks));
    }

    /// A copy of the whole IR in new arenas.
    pub fn duplicate(&self) -> Ir<'c> {
        let mut copy = Ir::new(self.cx);
        let root = copy.import(self, self.root(), &mut Mapping::default());
        copy.set_root(root);
        copy
    }
}
