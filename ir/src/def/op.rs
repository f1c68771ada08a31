//! What [`ops!`](crate::ops) records about an op.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::{AttrCodec, Effect, Format, InferTypes, Slot, Traits, TypeClass};
use crate::parse::{ParsedOp, Parser};
use crate::print::{Printer, ResultNames};
use crate::{Attr, Context, Ir, Op, Result, Symbols, name_hash};

macro_rules! slots {
    ($($name:ident $what:literal,)*) => {$(
        #[doc = concat!("One of the ", $what, " that an op declares. Each has a constant on the op's view.")]
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct $name(pub u8);
    )*};
}

slots! {
    OperandSlot "operands or groups of operands",
    ResultSlot "results or groups of results",
    AttrSlot "attributes",
    RegionSlot "regions or groups of regions",
    SuccessorSlot "successors or groups of successors",
}

/// How many items a declared name stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
}

/// A declared operand or result.
pub struct ValueDef {
    /// Its name.
    pub name: &'static str,
    /// How many values it is.
    pub arity: Arity,
    /// Its entry in [`OpDef::types`].
    pub class: u8,
}

/// A declared attribute, which MLIR calls a property.
pub struct AttrDef {
    /// Its name in IR text.
    pub name: &'static str,
    /// Its kind and syntax.
    pub codec: &'static AttrCodec,
    /// Whether it may be absent from a finished op.
    pub optional: bool,
    /// What it is when it is not given. The custom syntax leaves that value out.
    pub default: Option<fn(&Context) -> Attr>,
}

/// How many blocks a region may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Blocks {
    /// Any number.
    Any,
    /// Exactly one.
    One,
    /// None or one.
    AtMostOne,
}

/// A declared region.
pub struct RegionDef {
    /// Its name.
    pub name: &'static str,
    /// How many regions it is.
    pub arity: Arity,
    /// How many blocks each may have.
    pub blocks: Blocks,
}

/// A declared successor.
pub struct SuccessorDef {
    /// Its name.
    pub name: &'static str,
    /// How many blocks it is.
    pub arity: Arity,
    /// The operands that become the block's arguments.
    pub operands: Option<OperandSlot>,
    /// For several blocks, the `array<i32>` that says how many of the operands each takes.
    pub sizes: Option<AttrSlot>,
}

/// Checks what an op's declaration cannot express.
pub type VerifyHook = fn(&Ir, Op) -> Result;

/// The declaration of an op. Two are equal when they are the same static.
pub struct OpDef {
    /// The full name, such as `arith.addi`.
    pub name: &'static str,
    /// The [`name_hash`] of the name, for tables keyed by op.
    pub hash: u64,
    /// The documentation, in Markdown.
    pub doc: &'static str,
    /// What generic code may assume.
    pub traits: Traits,
    /// The operands.
    pub operands: &'static [ValueDef],
    /// Whether the size of each operand group is stored, since more than one can vary.
    pub segmented: bool,
    /// The results. Groups that vary share them evenly.
    pub results: &'static [ValueDef],
    /// The sets of operands and results that have one type.
    pub types: &'static [TypeClass],
    /// Computes the types of the results, where `types` cannot say them.
    pub infer: Option<InferTypes>,
    /// The attributes.
    pub attrs: &'static [AttrDef],
    /// The regions.
    pub regions: &'static [RegionDef],
    /// The successors.
    pub successors: &'static [SuccessorDef],
    /// What its builder and its rules take, in order.
    pub arguments: &'static [Slot],
    /// What it does to memory. If this is empty, the traits tell whether it does anything.
    pub effects: &'static [Effect],
    /// The ops that it must be directly in; empty for any.
    pub parents: &'static [&'static OpDef],
    /// The op that ends its blocks, which the custom syntax may leave out. It is given by a function
    /// because that op may name this one as its parent, and constants cannot form a cycle.
    pub terminator: Option<fn() -> &'static OpDef>,
    /// The dialect whose name the ops directly in it may leave out.
    pub default_dialect: &'static str,
    /// The custom syntax, unless `parse` and `print` give it.
    pub format: Option<&'static [Format]>,
    /// Reads the custom syntax.
    pub parse: Option<fn(&mut Parser, &mut ParsedOp) -> Result>,
    /// Writes the custom syntax.
    pub print: Option<fn(&mut Printer, &Ir, Op)>,
    /// Suggests names for the results.
    pub names: Option<fn(&Ir, Op, &mut ResultNames)>,
    /// Runs after the declared checks, before the ops in its regions are verified.
    pub verify: Option<VerifyHook>,
    /// Runs after the ops in its regions are verified.
    pub verify_regions: Option<VerifyHook>,
    /// Checks its references to symbols, once those are verified.
    pub verify_symbols: Option<fn(&Ir, Op, &Symbols) -> Result>,
    /// The interfaces that it implements, each a value of its own type.
    pub interfaces: &'static [&'static (dyn Any + Sync)],
}

impl OpDef {
    /// An op that has a name and nothing else.
    pub const fn named(name: &'static str) -> OpDef {
        OpDef {
            name,
            hash: name_hash(name),
            doc: "",
            traits: Traits::NONE,
            operands: &[],
            segmented: false,
            results: &[],
            types: &[],
            infer: None,
            attrs: &[],
            regions: &[],
            successors: &[],
            arguments: &[],
            effects: &[],
            parents: &[],
            terminator: None,
            default_dialect: "",
            format: None,
            parse: None,
            print: None,
            names: None,
            verify: None,
            verify_regions: None,
            verify_symbols: None,
            interfaces: &[],
        }
    }

    /// The name of its dialect.
    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
    }

    /// Whether it has any of these traits.
    #[inline]
    pub const fn has(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Its implementation of the interface `I`.
    #[inline]
    pub fn interface<I: Any>(&self) -> Option<&'static I> {
        self.interfaces.iter().find_map(|&it| (it as &dyn Any).downcast_ref())
    }

    /// The declared attribute of that name.
    pub fn attr_slot(&self, name: &[u8]) -> Option<AttrSlot> {
        self.attrs.iter().position(|it| it.name.as_bytes() == name).map(|at| AttrSlot(at as u8))
    }

    /// The positions of an operand group, in an op that has `total` operands and these attribute slots.
    #[inline]
    pub fn operand_range(
        &self,
        cx: &Context,
        slot: OperandSlot,
        total: usize,
        attrs: &[Option<Attr>],
    ) -> Range<usize> {
        let group = usize::from(slot.0);
        // All groups before it are single operands, and so is it, or else it is the last.
        if let [before @ .., own] = &self.operands[..=group]
            && before.iter().all(|it| it.arity == Arity::One)
            && (own.arity == Arity::One || group + 1 == self.operands.len())
        {
            return group..if own.arity == Arity::One { group + 1 } else { total.max(group) };
        }
        if !self.segmented {
            return even_group(self.operands.iter().map(|operand| operand.arity), total, group);
        }
        let size = |it: &Option<Attr>| it.and_then(|it| it.as_int(cx)).unwrap_or(0) as usize;
        let sizes = &attrs[self.attrs.len()..];
        let start = sizes[..group].iter().map(size).sum();
        start..start + size(&sizes[group])
    }

    /// The length of [`Ir::attr_slots`].
    #[inline]
    pub fn attr_slot_count(&self) -> usize {
        self.attrs.len() + if self.segmented { self.operands.len() } else { 0 }
    }
}

impl PartialEq for OpDef {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl Hash for OpDef {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A table keyed by the kind of op.
pub type OpMap<T> = hashbrown::HashMap<&'static OpDef, T>;

/// A handle to an op of one known kind, with accessors by name. [`ops!`](crate::ops) makes them.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an op")]
pub trait OpView: Copy + Into<Op> {
    /// The declaration.
    const DEF: &'static OpDef;

    /// Views an op that is known to be of this kind. [`Ir::cast`] checks.
    fn assume(op: Op) -> Self;

    /// The plain handle.
    #[inline]
    fn op(self) -> Op {
        self.into()
    }
}

/// The positions of one group among `total` items, if the groups that vary share the rest evenly.
#[inline]
pub(crate) fn even_group(
    arities: impl Iterator<Item = Arity>,
    total: usize,
    group: usize,
) -> Range<usize> {
    let (mut fixed, mut varying, mut varying_before, mut varies) = (0, 0, 0, false);
    for (index, arity) in arities.enumerate() {
        if arity == Arity::One {
            fixed += 1;
        } else {
            varying += 1;
            varying_before += usize::from(index < group);
            varies |= index == group;
        }
    }
    let spare = total.saturating_sub(fixed);
    let share = if varying > 1 { spare / varying } else { spare };
    let start = group - varying_before + varying_before * share;
    start..start + if varies { share } else { 1 }
}
