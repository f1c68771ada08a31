//! Finding a declared operand, result, region or successor in an op's flat lists.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Block, Ir, Op, Region, Value, Values};
use crate::def::{Arity, OpDef, even_group};
use crate::{Attr, AttrSlot, OperandSlot, RegionSlot, ResultSlot, SuccessorSlot, Type};

/// Where a successor's arguments are kept.
struct Forwarded {
    group: OperandSlot,
    /// The attribute that divides the group among several successors, and this one's number in it.
    share: Option<(AttrSlot, usize)>,
}

fn size_slot(def: &OpDef, group: usize) -> AttrSlot {
    AttrSlot((def.attrs.len() + group) as u8)
}

impl Ir<'_> {
    /// The positions of an operand group among all operands.
    #[inline]
    pub fn operand_range(&self, op: Op, slot: OperandSlot) -> Range<usize> {
        self.def(op).operand_range(self.cx, slot, self.operands(op).len(), self.attr_slots(op))
    }

    /// The operands of a group.
    #[inline]
    pub fn operand_group(&self, op: Op, slot: OperandSlot) -> &[Value] {
        &self.operands(op)[self.operand_range(op, slot)]
    }

    /// Replaces the operands of a group with any number of others.
    pub fn set_operand_group(&mut self, op: Op, slot: OperandSlot, values: &[Value]) {
        let (range, old) = (self.operand_range(op, slot), self.operands(op));
        let new: Values = [&old[..range.start], values, &old[range.end..]].concat().into();
        self.set_operands(op, &new);
        if self.def(op).segmented {
            let size = Attr::small_i64(values.len() as i32);
            self.set_attr(op, size_slot(self.def(op), slot.0.into()), Some(size));
        }
    }

    /// The results of a group.
    pub fn result_group(&self, op: Op, slot: ResultSlot) -> &[Value] {
        let (arities, results) = (self.def(op).results.iter().map(|it| it.arity), self.results(op));
        &results[even_group(arities, results.len(), slot.0.into())]
    }

    /// The regions of a group.
    pub fn region_group(&self, op: Op, slot: RegionSlot) -> &[Region] {
        let (arities, regions) = (self.def(op).regions.iter().map(|it| it.arity), self.regions(op));
        &regions[even_group(arities, regions.len(), slot.0.into())]
    }

    /// The successors of a group.
    pub fn successor_group(&self, op: Op, slot: SuccessorSlot) -> &[Block] {
        let (arities, all) =
            (self.def(op).successors.iter().map(|it| it.arity), self.successors(op));
        &all[even_group(arities, all.len(), slot.0.into())]
    }

    fn forwarded(&self, op: Op, index: usize) -> Option<Forwarded> {
        // Only the last group of successors can be variadic.
        let declared = self.def(op).successors;
        let position = index.min(declared.len().checked_sub(1)?);
        let successor = &declared[position];
        let share = successor.sizes.filter(|_| successor.arity == Arity::Variadic);
        Some(Forwarded {
            group: successor.operands?,
            share: share.map(|it| (it, index - position)),
        })
    }

    fn share_sizes(&self, op: Op, slot: AttrSlot) -> &[i64] {
        self.attr(op, slot).and_then(|it| it.as_dense_array(self.cx, Type::I32)).unwrap_or(&[])
    }

    /// For each successor, the positions among all operands of the values that it is passed.
    pub fn successor_ranges(&self, op: Op) -> impl Iterator<Item = Range<usize>> {
        let mut end_of_share = 0;
        (0..self.successors(op).len()).map(move |index| {
            let Some(Forwarded { group, share }) = self.forwarded(op, index) else { return 0..0 };
            let range = self.operand_range(op, group);
            let Some((slot, number)) = share else { return range };
            let start = if number == 0 { range.start } else { end_of_share };
            end_of_share = start + self.share_sizes(op, slot)[number] as usize;
            start..end_of_share
        })
    }

    /// Each successor, with the values that it is passed.
    pub fn edges(&self, op: Op) -> impl Iterator<Item = (Block, &[Value])> {
        let passed = self.successor_ranges(op).map(move |range| &self.operands(op)[range]);
        self.successors(op).iter().copied().zip(passed)
    }

    /// Lets `change` edit each successor of a branch and the values that it is passed. It must not
    /// edit the branch itself.
    ///
    /// # Panics
    /// If it passes values to a successor that is declared without operands.
    pub fn update_edges(
        &mut self,
        op: Op,
        mut change: impl FnMut(&mut Self, usize, &mut Block, &mut Values),
    ) {
        let mut edges: SmallVec<[(Block, Values); 2]> =
            self.edges(op).map(|(block, values)| (block, values.into())).collect();
        for (index, (block, values)) in edges.iter_mut().enumerate() {
            change(self, index, block, values);
            self.set_successor(op, index, *block);
        }
        for (position, declared) in self.def(op).successors.iter().enumerate() {
            let end = if declared.arity == Arity::Variadic { edges.len() } else { position + 1 };
            let group = &edges[position..end];
            let values: Values = group.iter().flat_map(|(_, values)| values).copied().collect();
            match declared.operands {
                Some(slot) if self.operand_group(op, slot) == &values[..] => {}
                Some(slot) => self.set_operand_group(op, slot, &values),
                None => assert!(values.is_empty(), "`{}` passes no values", self.name(op)),
            }
            if let Some(slot) = declared.sizes {
                let sizes: Vec<i64> = group.iter().map(|(_, values)| values.len() as i64).collect();
                self.set_attr(op, slot, Some(Attr::dense_array(self.cx, Type::I32, &sizes)));
            }
        }
    }
}
