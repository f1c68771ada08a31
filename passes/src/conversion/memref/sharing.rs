//! Letting allocas whose lifetimes do not overlap share a slot of the frame.
//!
//! It is decided while scopes and loops can still be seen. The ops get numbers in an order in which only a
//! loop goes back, so that a lifetime is a range of them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use ena::unify::{InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};
use hashbrown::HashMap;
use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::mem;
use ropt_ir::SideTable;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use super::MemRefInfo;
use super::stack::{Cycles, may_repeat_body};

/// For how long an alloca's memory may be accessed.
pub(super) enum Life {
    /// Only by these ops.
    Users(Vec<Op>),
    /// From the alloca to the end of this op around it.
    Within(Op),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Key(u32);

impl UnifyKey for Key {
    type Value = Slot;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Self(index)
    }

    fn tag() -> &'static str {
        "slot"
    }
}

/// The memory that some allocas share.
#[derive(Clone, Copy, Debug)]
struct Slot {
    /// The size of the largest.
    bytes: i64,
    /// What takes the memory, once the first of them is lowered.
    taken_by: Option<Op>,
}

impl UnifyValue for Slot {
    type Error = NoError;

    fn unify_values(a: &Self, b: &Self) -> std::result::Result<Self, NoError> {
        Ok(Self { bytes: a.bytes.max(b.bytes), taken_by: a.taken_by.or(b.taken_by) })
    }
}

/// Which allocas share a slot.
#[derive(Default)]
pub(super) struct Sharing {
    keys: HashMap<Op, Key>,
    slots: InPlaceUnificationTable<Key>,
}

/// For each op, its own number and the last of those in it. For each region, the numbers at which its
/// blocks start, and its end.
#[derive(Default)]
struct Numbers {
    ops: SideTable<Op, (u32, u32)>,
    blocks: HashMap<Region, Vec<u32>>,
    count: u32,
}

impl Numbers {
    fn add(&mut self, ir: &Ir, op: Op) {
        self.count += 1;
        let own = self.count;
        for &region in ir.regions(op) {
            if let Some(block) = ir.single_block(region) {
                ir.ops(block).for_each(|inner| self.add(ir, inner));
                continue;
            }
            let mut starts = Vec::new();
            for &block in Cfg::new(ir, region).blocks() {
                starts.push(self.count + 1);
                ir.ops(block).for_each(|inner| self.add(ir, inner));
            }
            starts.push(self.count + 1);
            self.blocks.insert(region, starts);
        }
        self.ops.insert(op, (own, self.count));
    }

    /// The numbers of a use, or of all of a loop that repeats it without making the alloca anew.
    fn around_use(&self, ir: &Ir, cycles: &mut Cycles, site: Op, user: Op) -> Option<(u32, u32)> {
        let (home, mut range) = (ir.block_of(site)?, *self.ops.get(user)?);
        for op in [user].into_iter().chain(ir.ancestors(user)) {
            let (block, region) = ir.block_of(op).and_then(|it| Some((it, ir.region_of(it)?)))?;
            if op != user && may_repeat_body(ir, op) {
                range = *self.ops.get(op)?;
            }
            if let Some(span) = cycles.around(ir, op).filter(|_| block != home) {
                let starts = &self.blocks[&region];
                range = (starts[*span.start() as usize], starts[*span.end() as usize + 1] - 1);
            }
            if Some(region) == ir.region_of(home) {
                break;
            }
        }
        Some(range)
    }

    /// `None` for an alloca that cannot be reached, or is not used.
    fn lifetime(&self, ir: &Ir, cycles: &mut Cycles, site: Op, life: &Life) -> Option<(u32, u32)> {
        match life {
            Life::Within(scope) => Some((self.ops.get(site)?.0, self.ops.get(*scope)?.1)),
            Life::Users(users) => {
                // Making a view touches no memory.
                let accesses = users.iter().filter(|&&user| !ir.has(user, Traits::NO_EFFECTS));
                let ranges = accesses.filter_map(|&user| self.around_use(ir, cycles, site, user));
                ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            }
        }
    }
}

impl Sharing {
    /// Goes through the allocas of one function as they come to life. Each joins the free slot of its
    /// address space that fits it best.
    pub(super) fn plan(
        ir: &Ir,
        env: &mut Env,
        cycles: &mut Cycles,
        function: Op,
        allocas: &[(Op, Life)],
    ) {
        let (mut numbers, mut births) = (Numbers::default(), Vec::new());
        numbers.add(ir, function);
        for (site, life) in allocas {
            let ty = ir.ty(ir.result(*site));
            let (Some(lifetime), Ok(info)) =
                (numbers.lifetime(ir, cycles, *site, life), MemRefInfo::of(ir, env, ty))
            else {
                continue;
            };
            let given = ir.operands(*site).iter().filter_map(|&size| ir.constant_int(size));
            let sizes = ty
                .shape(ir.cx())
                .unwrap_or(&[])
                .iter()
                .copied()
                .filter(|&it| it != DYNAMIC)
                .chain(given);
            births.push((
                lifetime,
                *site,
                info.space,
                sizes.fold(info.element.size, i64::saturating_mul),
            ));
        }
        births.sort_by_key(|birth| birth.0);
        let this: &mut Self = env.scratch();
        let (mut in_use, mut free) = (BinaryHeap::new(), BTreeSet::<(i64, i64, Key)>::new());
        for ((start, end), site, space, bytes) in births {
            while let Some(&Reverse((_, slot))) =
                in_use.peek().filter(|Reverse((last, _))| *last < start)
            {
                free.insert(slot);
                in_use.pop();
            }
            let (key, wanted) =
                (this.slots.new_key(Slot { bytes, taken_by: None }), (space, bytes, Key(0)));
            let nearest = [free.range(wanted..).next(), free.range(..wanted).next_back()];
            // A small alloca would keep a large slot from the next one that needs it.
            let suits = |slot: &&(i64, i64, Key)| slot.0 == space && slot.1 / 4 <= bytes.max(16);
            let found = nearest.into_iter().flatten().find(suits).copied();
            if let Some(slot) = found {
                free.remove(&slot);
                this.slots.union(key, slot.2);
            }
            this.keys.insert(site, key);
            in_use.push(Reverse((end, (space, this.slots.probe_value(key).bytes, key))));
        }
    }

    /// The address of a site's slot, which is made at the cursor if it is new, and otherwise made to fit.
    pub(super) fn take(
        &mut self,
        ir: &mut Ir,
        site: Op,
        pointer: Type,
        bytes: i64,
        alignment: i64,
    ) -> Value {
        let key = self.keys.get(&site).copied();
        if let Some(taken) =
            key.and_then(|it| self.slots.probe_value(it).taken_by).map(mem::Alloca::assume)
        {
            if ir.constant_int(taken.size(ir)) < Some(bytes) {
                let size = ir
                    .build_at(Cursor::Before(taken.op()), |ir| MixedIndex::Static(bytes).value(ir));
                ir.set_operand(taken.op(), 0, size);
            }
            taken.set_alignment(ir, alignment.max(taken.alignment(ir)));
            return taken.result(ir);
        }
        let size = MixedIndex::Static(bytes).value(ir);
        let taken = mem::Alloca::create(ir, pointer, size, alignment);
        if let Some(key) = key {
            self.slots.union_value(key, Slot { bytes, taken_by: Some(taken.op()) });
        }
        taken.result(ir)
    }
}
