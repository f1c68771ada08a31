//! How IR is stored. Each submodule adds one group of methods to [`Ir`].

mod attributes;
mod blocks;
mod build;
mod clone;
mod erase;
mod groups;
mod handle;
mod journal;
mod layout;
mod paged;
mod pool;
mod query;
mod shared;
mod sizes;
mod uses;

use smallvec::SmallVec;

pub use self::build::NewOp;
pub use self::clone::Mapping;
pub(crate) use self::clone::PagedMapping;
pub(crate) use self::handle::MAX_HANDLES;
use self::handle::{Arena, ArenaTag};
pub use self::handle::{Block, Handle, Op, Region, SideTable, Value};
use self::journal::Journal;
pub(crate) use self::journal::{Edits, Watch};
pub use self::layout::Cursor;
pub(crate) use self::paged::PagedTable;
use self::pool::{List, Pool};
pub(crate) use self::sizes::Sizes;
pub use self::uses::Use;
use self::uses::UseLink;
use crate::def::{OpDef, OpView};
use crate::{Attr, Context, Ident, Loc, Type, builtin};

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// A tree of ops under one `builtin.module`, and the arenas that hold it.
///
/// It is also the builder: new ops go where its [`Cursor`] is. The rewrite drivers watch it for
/// changes, so there is one way to edit IR, in a pattern or outside one.
pub struct Ir<'c> {
    cx: &'c Context,
    root: Option<Op>,
    ops: Arena<Op, OpData>,
    values: Arena<Value, ValueData>,
    blocks: Arena<Block, BlockData>,
    regions: Arena<Region, RegionData>,
    operands: Pool<Value>,
    /// For each item of `operands`, its place in its value's list of uses.
    use_links: Vec<UseLink>,
    results: Pool<Value>,
    attrs: Pool<Option<Attr>>,
    successors: Pool<Block>,
    op_regions: Pool<Region>,
    rare: Pool<Rare>,
    /// The block that each run of ops is. Ops name their run, not their block, so that splitting a
    /// block only has to touch its shorter half.
    runs: Vec<Block>,
    cursor: Cursor,
    cursor_loc: Loc,
    pub(crate) journal: Journal,
    /// Whether [`Ir::unit`] made it.
    pub(crate) is_unit: bool,
    shared_constants: shared::SharedConstants,
    /// The `external_resources` of the file, by group and name. They belong to other tools.
    pub(crate) external_resources: indexmap::IndexMap<(Ident, Ident), Attr>,
}

/// An absent index into a pool or into `runs`.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct OpData {
    def: &'static OpDef,
    previous: Option<Op>,
    next: Option<Op>,
    run: u32,
    loc: Loc,
    operands: List,
    /// Its result, if it has just one.
    result: Option<Value>,
    /// Where its declared attributes start. The size of each operand group follows, if it is segmented.
    first_attr: u32,
    attr_count: u16,
    /// Its position in `Ir::rare`. All ops without such parts share the first.
    rare: u32,
}

impl OpData {
    #[inline]
    fn attrs(&self) -> List {
        List { start: self.first_attr, len: self.attr_count.into() }
    }
}

/// The parts that most ops lack. Without them, an op fits one line of the cache.
#[derive(Clone, Copy, Default)]
struct Rare {
    /// Its results, if it has several.
    results: List,
    successors: List,
    regions: List,
    extra_attrs: Option<Attr>,
}

impl Rare {
    #[inline]
    fn is_empty(&self) -> bool {
        self.results.len | self.successors.len | self.regions.len == 0 && self.extra_attrs.is_none()
    }
}

#[derive(Clone, Copy)]
struct ValueData {
    ty: Type,
    first_use: u32,
    origin: Origin,
}

#[derive(Clone)]
struct BlockData {
    region: Option<Region>,
    previous: Option<Block>,
    next: Option<Block>,
    first: Option<Op>,
    last: Option<Op>,
    run: u32,
    /// How many successor slots name this block.
    references: u32,
    args: Values,
    arg_locs: SmallVec<[Loc; 4]>,
}

#[derive(Clone, Default)]
struct RegionData {
    op: Option<Op>,
    first: Option<Block>,
    last: Option<Block>,
}

/// What defines a [`Value`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Origin {
    /// It is this op's result of this number.
    Result(Op, u32),
    /// It is this block's argument of this number.
    Argument(Block, u32),
}

impl<'c> Ir<'c> {
    /// An empty module, with the cursor in its body.
    pub fn new(cx: &'c Context) -> Self {
        let tag = ArenaTag::fresh();
        let mut ir = Ir {
            cx,
            root: None,
            ops: Arena::new(tag),
            values: Arena::new(tag),
            blocks: Arena::new(tag),
            regions: Arena::new(tag),
            operands: Pool::default(),
            use_links: Vec::new(),
            results: Pool::default(),
            attrs: Pool::default(),
            successors: Pool::default(),
            op_regions: Pool::default(),
            rare: Pool::default(),
            runs: Vec::new(),
            cursor: Cursor::Nowhere,
            cursor_loc: Loc::UNKNOWN,
            journal: Journal::default(),
            is_unit: false,
            shared_constants: None,
            external_resources: Default::default(),
        };
        ir.rare.alloc(&[Rare::default()]);
        let module = builtin::Module::create(&mut ir);
        let body = ir.append_block(module.body(&ir), &[]);
        ir.root = Some(module.op());
        ir.set_cursor(Cursor::End(body));
        ir
    }

    /// An empty module, for a piece that a pass manager copies out of another.
    pub(crate) fn unit(cx: &'c Context) -> Self {
        Self { is_unit: true, ..Self::new(cx) }
    }

    #[inline]
    fn rare(&self, op: Op) -> &Rare {
        &self.rare.items[self.ops[op].rare as usize]
    }

    #[inline]
    fn set_rare(&mut self, op: Op, rare: Rare) {
        match self.ops[op].rare {
            0 if rare.is_empty() => {}
            0 => self.ops[op].rare = self.rare.alloc(&[rare]).start,
            own => self.rare.items[own as usize] = rare,
        }
    }

    /// The context that its types and attributes live in.
    #[inline]
    pub fn cx(&self) -> &'c Context {
        self.cx
    }

    /// The outermost op.
    pub fn root(&self) -> Op {
        self.root.expect("`Ir::new` sets the root")
    }

    /// Makes `op` the outermost op, and erases the one that was, with all else in it.
    pub(crate) fn set_root(&mut self, op: Op) {
        self.detach(op);
        if let Some(old) = self.root.replace(op) {
            self.destroy(old);
        }
    }

    /// The block of the outermost module.
    pub fn body(&self) -> Block {
        self.entry_block(self.regions(self.root())[0]).expect("a module has a block")
    }

    /// How many ops there are.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// Every op, in or out of the tree, in no order. It is quicker than a walk.
    pub(crate) fn all_ops(&self) -> Vec<Op> {
        let mut all = Vec::with_capacity(self.op_count());
        all.extend(self.ops.handles());
        all
    }

    /// How many ops, values, blocks and regions there are together.
    #[inline]
    pub(crate) fn part_count(&self) -> usize {
        self.ops.len() + self.values.len() + self.blocks.len() + self.regions.len()
    }

    /// How many values there are.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }
}
