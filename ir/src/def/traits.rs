//! Facts about an op that generic code relies on: its traits and its effects on memory.

use super::{OperandSlot, Slot};
use crate::{Ir, Op, Value};

/// A set of yes-or-no facts about a kind of op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Traits(u32);

impl Traits {
    /// No trait.
    pub const NONE: Traits = Traits(0);
    /// It does not touch memory and always finishes, but some operands may be undefined behaviour.
    pub const NO_EFFECTS: Traits = Traits(1);
    /// It may run where it otherwise would not.
    pub const SPECULATABLE: Traits = Traits(1 << 1);
    /// [`Traits::NO_EFFECTS`] and [`Traits::SPECULATABLE`]. Test for those two, not for this.
    pub const PURE: Traits = Self::NO_EFFECTS.with(Self::SPECULATABLE);
    /// Its effects are those that it lists and those of the ops in its regions.
    pub const RECURSIVE_EFFECTS: Traits = Traits(1 << 2);
    /// Its first two operands may be swapped.
    pub const COMMUTATIVE: Traits = Traits(1 << 3);
    /// It ends a block.
    pub const TERMINATOR: Traits = Traits(1 << 4);
    /// It is a terminator that hands its operands to the op around it.
    pub const RETURN_LIKE: Traits = Traits(1 << 5);
    /// Its one result is its first attribute.
    pub const CONSTANT: Traits = Traits(1 << 6);
    /// The ops in it use no value from outside it.
    pub const ISOLATED: Traits = Traits(1 << 7);
    /// It defines the symbol that its `sym_name` names.
    pub const SYMBOL: Traits = Traits(1 << 8);
    /// The symbols in its one block have different names, and references inside it resolve to them.
    pub const SYMBOL_TABLE: Traits = Traits(1 << 9);
    /// Its blocks need no terminator.
    pub const NO_TERMINATOR: Traits = Traits(1 << 10);
    /// In its regions, a use may come before its definition.
    pub const GRAPH_REGIONS: Traits = Traits(1 << 11);
    /// The entry blocks of its regions have no arguments.
    pub const NO_REGION_ARGS: Traits = Traits(1 << 12);
    /// On vectors and tensors it works lane by lane, and their shapes agree.
    pub const ELEMENTWISE: Traits = Traits(1 << 13);
    /// Stack memory that is allocated in it is freed when control leaves its region.
    pub const ALLOCATION_SCOPE: Traits = Traits(1 << 14);
    /// The values defined directly in it are affine symbols.
    pub const AFFINE_SCOPE: Traits = Traits(1 << 15);
    /// It is a terminator that is undefined behaviour to reach.
    pub const UNREACHABLE: Traits = Traits(1 << 16);
    /// Its unit attributes, and its enums other than those stored as integers, are flags that only make
    /// promises. It is always right to drop one.
    pub const OPTIONAL_FLAGS: Traits = Traits(1 << 17);

    /// It changes what the ops directly in it compute, as a mask does. Those are never folded, merged
    /// or moved on their own.
    pub const GOVERNS_BODY: Traits = Traits(1 << 24);

    /// The union.
    pub const fn with(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }

    /// Whether they have a trait in common.
    #[inline]
    pub const fn intersects(self, other: Traits) -> bool {
        self.0 & other.0 != 0
    }
}

/// What an op does to memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EffectKind {
    /// It reads.
    Read,
    /// It writes.
    Write,
    /// It allocates.
    Allocate,
    /// It frees.
    Free,
}

/// One effect of an op.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// What is done.
    pub kind: EffectKind,
    /// The operand or result that names the memory; `None` for any memory.
    pub on: Option<Slot>,
}

impl Effect {
    /// The value that names the memory in `op`.
    pub fn value(&self, ir: &Ir, op: Op) -> Option<Value> {
        match self.on? {
            Slot::Operand(slot) => ir.operand_group(op, OperandSlot(slot)).first().copied(),
            Slot::Result(slot) => ir.result_group(op, super::ResultSlot(slot)).first().copied(),
            _ => None,
        }
    }
}

impl Ir<'_> {
    /// Whether the effects of an op and the ops in it are all known and all `allowed`.
    #[inline]
    pub fn has_only_effects(&self, op: Op, allowed: &[EffectKind]) -> bool {
        let def = self.def(op);
        if def.has(Traits::NO_EFFECTS) {
            return true;
        }
        // A tensor is a value, so reading one, or making a changed copy of it, touches no memory.
        let is_on_tensor = |effect: &Effect| {
            !self.results(op).is_empty()
                && effect.value(self, op).is_some_and(|it| self.ty(it).is_tensor(self.cx()))
        };
        if !def.effects.iter().all(|it| allowed.contains(&it.kind) || is_on_tensor(it)) {
            return false;
        }
        if !def.has(Traits::RECURSIVE_EFFECTS) {
            return !def.effects.is_empty();
        }
        self.ops_in(op).all(|inner| self.has_only_effects(inner, allowed))
    }

    /// Whether an op may change what memory holds.
    #[inline]
    pub fn may_write(&self, op: Op) -> bool {
        !self.has_only_effects(op, &[EffectKind::Read, EffectKind::Allocate])
    }

    /// Whether an op may run where it otherwise would not, and gives the same wherever it stands.
    #[inline]
    pub fn is_speculatable(&self, op: Op) -> bool {
        let def = self.def(op);
        def.has(Traits::NO_EFFECTS)
            && !def.has(Traits::TERMINATOR)
            && self.regions(op).is_empty()
            && (def.has(Traits::SPECULATABLE)
                || def.interface::<super::SpeculatableIf>().is_some_and(|it| it.0(self, op)))
    }

    /// Whether erasing an op would change nothing that the program does.
    #[inline]
    pub fn is_dead(&self, op: Op) -> bool {
        self.is_unused(op)
            && !self.has(op, Traits::TERMINATOR.with(Traits::SYMBOL))
            && !self.may_write(op)
    }
}
