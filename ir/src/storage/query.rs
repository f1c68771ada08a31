//! Reading ops and values.

use std::borrow::Cow;
use std::fmt::Display;

use super::{Block, Ir, Op, Origin, Region, Value};
use crate::def::{OpDef, OpView, Traits};
use crate::{Attr, AttrSlot, Diagnostic, Loc, Type, Types, builtin};

impl<'c> Ir<'c> {
    /// Whether the op has not been erased.
    #[inline]
    pub fn contains_op(&self, op: Op) -> bool {
        self.ops.contains(op)
    }

    /// Whether the value has not been erased.
    #[inline]
    pub fn contains_value(&self, value: Value) -> bool {
        self.values.contains(value)
    }

    /// Whether the block has not been erased.
    #[inline]
    pub fn contains_block(&self, block: Block) -> bool {
        self.blocks.contains(block)
    }

    /// The op's declaration.
    #[inline]
    pub fn def(&self, op: Op) -> &'static OpDef {
        self.ops[op].def
    }

    /// The op's full name, also if its dialect is unknown.
    pub fn name(&self, op: Op) -> Cow<'c, str> {
        match self.cast::<builtin::Unregistered>(op) {
            Some(unknown) => unknown.name(self).text(self.cx),
            None => self.def(op).name.into(),
        }
    }

    /// Whether the op has any of these traits.
    #[inline]
    pub fn has(&self, op: Op, traits: Traits) -> bool {
        self.def(op).has(traits)
    }

    /// Whether the op is a `V`.
    #[inline]
    pub fn is<V: OpView>(&self, op: Op) -> bool {
        self.def(op) == V::DEF
    }

    /// The op's typed view, if it is a `V`.
    #[inline]
    pub fn cast<V: OpView>(&self, op: Op) -> Option<V> {
        self.is::<V>(op).then(|| V::assume(op))
    }

    /// Where the op came from.
    #[inline]
    pub fn loc(&self, op: Op) -> Loc {
        self.ops[op].loc
    }

    /// Changes where the op came from.
    pub fn set_loc(&mut self, op: Op, loc: Loc) {
        self.ops[op].loc = loc;
    }

    /// Replaces the location of every op and block argument.
    pub fn map_locs(&mut self, map: impl Fn(Loc) -> Loc) {
        let of_ops = self.ops.values_mut().map(|op| &mut op.loc);
        let of_args = self.blocks.values_mut().flat_map(|block| &mut block.arg_locs);
        of_ops.chain(of_args).for_each(|loc| *loc = map(*loc));
    }

    /// An error at the op. `message` continues the op's name: "needs two results".
    #[cold]
    pub fn error(&self, op: impl Into<Op>, message: impl Display) -> Diagnostic {
        let op = op.into();
        Diagnostic::error(self.loc(op), format!("`{}` {message}", self.name(op)))
    }

    /// All operands, those passed to successors included.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        self.operands.get(self.ops[op].operands)
    }

    /// One operand.
    #[inline]
    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.operands(op)[index]
    }

    /// All results.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        let data = &self.ops[op];
        if data.result.is_some() || data.rare == 0 {
            return data.result.as_slice();
        }
        self.results.get(self.rare.items[data.rare as usize].results)
    }

    /// The first result.
    #[inline]
    pub fn result(&self, op: Op) -> Value {
        self.ops[op].result.unwrap_or_else(|| self.results(op)[0])
    }

    /// The blocks that the op may branch to.
    #[inline]
    pub fn successors(&self, op: Op) -> &[Block] {
        if self.ops[op].rare == 0 { &[] } else { self.successors.get(self.rare(op).successors) }
    }

    /// The op's regions.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        if self.ops[op].rare == 0 { &[] } else { self.op_regions.get(self.rare(op).regions) }
    }

    /// The value's type.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The types of some values.
    pub fn types(&self, values: &[Value]) -> Types {
        let mut types = Types::new();
        values.iter().for_each(|&value| types.push(self.ty(value)));
        types
    }

    /// Changes a value's type, and nothing else.
    #[inline]
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
        self.journal.edit_all();
    }

    /// What defines the value.
    #[inline]
    pub fn origin(&self, value: Value) -> Origin {
        self.values[value].origin
    }

    /// The op whose result the value is.
    #[inline]
    pub fn producer(&self, value: Value) -> Option<Op> {
        if let Origin::Result(op, _) = self.origin(value) { Some(op) } else { None }
    }

    /// The `V` whose result the value is.
    #[inline]
    pub fn produced_by<V: OpView>(&self, value: Value) -> Option<V> {
        self.cast(self.producer(value)?)
    }

    /// The block in which the value is defined.
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.origin(value) {
            Origin::Result(op, _) => self.block_of(op),
            Origin::Argument(block, _) => Some(block),
        }
    }

    /// Where the value was defined.
    pub fn value_loc(&self, value: Value) -> Loc {
        match self.origin(value) {
            Origin::Result(op, _) => self.loc(op),
            Origin::Argument(block, index) => self.blocks[block].arg_locs[index as usize],
        }
    }

    /// The attribute that a [constant](Traits::CONSTANT) op gives the value.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attr> {
        let op = self.producer(value).filter(|&op| self.has(op, Traits::CONSTANT))?;
        self.attr(op, AttrSlot(0))
    }

    /// The value of a scalar integer constant that fits `i64`, sign-extended: `true` is -1.
    #[inline]
    pub fn constant_int(&self, value: Value) -> Option<i64> {
        self.constant(value)?.as_int(self.cx)
    }
}
