//! Common subexpressions.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use ropt_ir::analysis::{Cfg, Dominators};
use ropt_ir::prelude::*;

use super::dce::erase_dead;
use super::structure::Structure;

/// The most ops that an op may hold and still be compared with others.
const MAX_INNER_OPS: usize = 64;

/// Replaces an op by an equal one that dominates it, and erases dead ops. Ops that read memory are
/// merged within a block, if nothing between them may write.
pub struct Cse;

impl Pass for Cse {
    fn name(&self) -> &str {
        "cse"
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        merge_equal_ops(ir, root)
    }
}

pub(crate) fn merge_equal_ops(ir: &mut Ir, root: Op) -> Result {
    let mut merger =
        Merger { known: HashTable::with_capacity(ir.op_count().min(1 << 12)), ..Merger::default() };
    merger.regions(ir, root, 0);
    erase_dead(ir, merger.unused)
}

struct Known {
    op: Op,
    hash: u64,
    /// The scope of its block.
    scope: u32,
    /// What must be the same for a later op to equal it: its isolated op, or for a read the memory.
    era: u32,
}

#[derive(Default)]
struct Merger {
    known: HashTable<Known>,
    hasher: DefaultHashBuilder,
    /// For each block that has been entered, whether it dominates the current op.
    is_open: Vec<bool>,
    eras: u32,
    writes: u32,
    unused: Vec<Op>,
}

impl Merger {
    fn new_era(&mut self) -> u32 {
        self.eras += 1;
        self.eras
    }

    fn regions(&mut self, ir: &mut Ir, op: Op, outer: u32) {
        let isolation = if may_be_isolated(ir, op) || ir.has(op, Traits::GOVERNS_BODY) {
            self.new_era()
        } else {
            outer
        };
        for index in 0..ir.regions(op).len() {
            let region = ir.regions(op)[index];
            if let Some(block) = ir.single_block(region) {
                let scope = self.block(ir, block, isolation);
                self.is_open[scope] = false;
            } else if ir.entry_block(region).is_some() {
                self.dominator_tree(ir, region, isolation);
            }
        }
    }

    fn dominator_tree(&mut self, ir: &mut Ir, region: Region, isolation: u32) {
        let cfg = Cfg::new(ir, region);
        let (dominators, mut path) = (Dominators::new(&cfg), Vec::<(u32, usize)>::new());
        for &number in dominators.preorder() {
            while let Some((_, scope)) =
                path.pop_if(|(above, _)| Some(*above) != dominators.parent(number))
            {
                self.is_open[scope] = false;
            }
            path.push((number, self.block(ir, cfg.blocks()[number as usize], isolation)));
        }
        path.into_iter().for_each(|(_, scope)| self.is_open[scope] = false);
    }

    /// Gives the block's scope, which is left open.
    fn block(&mut self, ir: &mut Ir, block: Block, isolation: u32) -> usize {
        let (scope, mut memory, mut next) =
            (self.is_open.len(), self.new_era(), ir.first_op(block));
        self.is_open.push(true);
        while let Some(op) = next {
            next = ir.next_op(op);
            let (def, writes) = (ir.def(op), self.writes);
            let is_pure = def.has(Traits::NO_EFFECTS);
            let is_described = def.has(Traits::RECURSIVE_EFFECTS) || !def.effects.is_empty();
            let changes_memory = || {
                def.effects.iter().any(|it| it.kind != EffectKind::Read)
                    && !ir.has_only_effects(op, &[])
            };
            if !is_pure && (!is_described || changes_memory()) {
                self.writes += 1;
            }
            let is_unused = ir.is_unused(op);
            if is_unused {
                self.unused.push(op);
            }
            let mut is_comparable = !is_unused && !def.has(Traits::TERMINATOR);
            if !ir.regions(op).is_empty() {
                self.regions(ir, op, isolation);
                is_comparable &= self.writes == writes && ir.walk(op).nth(MAX_INNER_OPS).is_none();
            }
            if is_comparable && self.writes == writes {
                let era = if is_pure || ir.has_only_effects(op, &[]) { isolation } else { memory };
                self.merge(ir, op, scope as u32, era);
            }
            if self.writes != writes {
                memory = self.new_era();
            }
        }
        scope
    }

    fn merge(&mut self, ir: &mut Ir, op: Op, scope: u32, era: u32) {
        let hash = self.hash(ir, op, era);
        let new = Known { op, hash, scope, era };
        let is_equal = |known: &Known| {
            known.hash == hash
                && known.era == era
                && ir.contains_op(known.op)
                && are_equal(ir, known.op, op)
        };
        match self.known.entry(hash, is_equal, |known| known.hash) {
            Entry::Occupied(entry) if self.is_open[entry.get().scope as usize] => {
                let kept = entry.get().op;
                keep_common_flags(ir, kept, op);
                ir.replace(op, &Values::from_slice(ir.results(kept)));
            }
            entry => _ = entry.insert(new),
        }
    }

    fn hash(&self, ir: &Ir, op: Op, era: u32) -> u64 {
        let (def, mut state) = (ir.def(op), self.hasher.build_hasher());
        (def.hash, era, ir.ty(ir.results(op)[0])).hash(&mut state);
        ir.attr_slots(op)
            .iter()
            .filter(|&&attr| !is_flag(def, attr))
            .for_each(|attr| attr.hash(&mut state));
        match ir.operands(op) {
            [a, b, ..] if def.has(Traits::COMMUTATIVE) => {
                state.write_u64(self.hasher.hash_one(a).wrapping_add(self.hasher.hash_one(b)));
            }
            operands => operands.iter().for_each(|operand| operand.hash(&mut state)),
        }
        if !ir.regions(op).is_empty() {
            Structure::inside(ir, op).hash(&mut state);
        }
        state.finish()
    }
}

/// An op of an unknown dialect might be.
pub(super) fn may_be_isolated(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::ISOLATED) || ir.is::<ropt_ir::builtin::Unregistered>(op)
}

pub(super) fn is_flag(def: &OpDef, attr: Option<Attr>) -> bool {
    def.has(Traits::OPTIONAL_FLAGS)
        && attr.is_none_or(|attr| attr == Attr::UNIT || attr.as_enum().is_some())
}

fn are_equal(ir: &Ir, a: Op, b: Op) -> bool {
    let (def, types) = (ir.def(a), |op| ir.results(op).iter().map(|&result| ir.ty(result)));
    let same_operands = match (ir.operands(a), ir.operands(b)) {
        ([x, y, rest @ ..], [p, q, others @ ..])
            if def.has(Traits::COMMUTATIVE) && (x, y) == (q, p) =>
        {
            rest == others
        }
        (own, others) => own == others,
    };
    let same_attr = |(&x, &y)| x == y || (is_flag(def, x) && is_flag(def, y));
    def == ir.def(b)
        && same_operands
        && types(a).eq(types(b))
        && ir.attr_slots(a).iter().zip(ir.attr_slots(b)).all(same_attr)
        && ir.extra_dictionary(a) == ir.extra_dictionary(b)
        && (ir.regions(a).is_empty() || Structure::inside(ir, a) == Structure::inside(ir, b))
}

fn keep_common_flags(ir: &mut Ir, kept: Op, other: Op) {
    for slot in (0..ir.def(kept).attrs.len() as u8).map(AttrSlot) {
        let pair = [kept, other].map(|op| ir.attr(op, slot));
        if pair[0] != pair[1] {
            let [own, others] = pair.map(|attr| attr?.as_enum());
            ir.set_attr(
                kept,
                slot,
                own.zip(others).map(|((id, a), (_, b))| Attr::enumerant(id, a & b)),
            );
        }
    }
}
