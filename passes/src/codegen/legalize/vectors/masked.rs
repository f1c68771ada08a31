//! Masked loads and stores, gathers and scatters, with the target's instructions or without.

use ropt_dialects::arith::{self, IntPredicate};
use ropt_dialects::mem::{self, lanes};
use ropt_dialects::simd;
use ropt_dialects::vector::CombiningKind;
use ropt_ir::prelude::*;

use super::builder::{Builder, Row};
use super::casts::Cut;
use super::registers::Part;

/// A gather or scatter of at most this many lanes needs no loop.
const MAX_UNROLLED: usize = 32;

/// Any of the four ops.
struct Access {
    is_write: bool,
    base: Value,
    offsets: Option<Row>,
    mask: Row,
    /// What is written, or what is read in the lanes that are masked off.
    data: Row,
}

impl Builder<'_, '_> {
    pub(super) fn legalize_masked(&mut self) -> Outcome {
        let is_write = self.ir.results(self.op).is_empty();
        let is_indexed =
            self.ir.is::<lanes::Gather>(self.op) || self.ir.is::<lanes::Scatter>(self.op);
        let (base, mask) =
            (usize::from(is_write), usize::from(is_write) + usize::from(is_indexed) + 1);
        let access = Access {
            is_write,
            base: self.ir.operand(self.op, base),
            offsets: is_indexed.then(|| self.operand(base + 1)),
            mask: self.operand(mask),
            data: self.operand(if is_write { 0 } else { mask + 1 }),
        };
        let flags = self.flags(&access.mask);
        let parts = if let Some(prefix) = flags.as_deref().and_then(prefix).filter(|_| !is_indexed)
        {
            self.first_lanes(&access, prefix)
        } else if let Some(parts) = self.natively(&access) {
            parts
        } else if let Some(flags) = flags {
            self.chosen_lanes(&access, |this, at, address| flags[at].then(|| address(this)))
        } else if is_indexed {
            self.lanes_if_set(&access)
        } else {
            self.take_detour("tests for a full mask, and otherwise loops over the lanes");
            let is_full = self.fold_mask(CombiningKind::And, &access.mask);
            self.branch(is_full, |this, is_full| match is_full {
                true => this.first_lanes(&access, access.data.count),
                false => this.looped(&access),
            })
        };
        if is_write { self.replace(&[]) } else { self.finish(&[access.data.with(parts)]) }
    }

    /// A plain access of the first `count` lanes. Like all ways here, it gives the parts that are read.
    fn first_lanes(&mut self, access: &Access, count: usize) -> Values {
        let data = &access.data;
        if access.is_write {
            let parts = data.parts[..count.div_ceil(data.part.lanes)].into();
            self.store_row(&Row { count, part: data.part, parts }, access.base);
            return Values::new();
        }
        let read = self.load_row(data.part, access.base, count);
        self.arrange(data.part, data.count, |at| {
            Some(if at < count { &read } else { data }.locate(at))
        })
        .parts
    }

    /// The access by the target's instructions, if it has them.
    fn natively(&mut self, access: &Access) -> Option<Values> {
        let Access { is_write, base, ref data, .. } = *access;
        let (part, offsets) = match &access.offsets {
            Some(offsets) => self.indexed_parts(access, offsets)?,
            None if is_write => {
                self.can::<simd::MaskedStore>(data.part).then_some((data.part, None))?
            }
            None => self.can::<simd::MaskedLoad>(data.part).then_some((data.part, None))?,
        };
        let integers = self.registers.integers(part)?;
        let (mask, zero) = (self.mask_for(&access.mask, data.part), self.number(integers, 0));
        let mask = self.regroup(&mask, integers);
        let (mask, grouped) = (self.padded(&mask, zero, part.lanes), self.regroup(data, part));
        let mut read = Values::new();
        for (at, (&mask, &value)) in mask.parts.iter().zip(&grouped.parts).enumerate() {
            if let Some(offsets) = offsets.as_ref().map(|it| it.parts[at]) {
                match is_write {
                    true => drop(simd::Scatter::create(self.ir, value, base, offsets, mask)),
                    false => read.push(simd::Gather::build(self.ir, base, offsets, mask, value)),
                }
                continue;
            }
            let address = self.advance(base, at * self.pitch(part.ty));
            match is_write {
                true => drop(simd::MaskedStore::create(self.ir, value, address, mask)),
                false => read.push(simd::MaskedLoad::build(self.ir, part.ty, address, mask)),
            }
        }
        if is_write {
            return Some(read);
        }
        let read = self.regroup(&grouped.with(read), data.part);
        let is_done = offsets.is_some() || data.parts.iter().all(|&it| self.is_zero(it));
        Some(if is_done { read } else { self.blend(&mask, &read, data) }.parts)
    }

    /// The widest register that a gather or scatter can fill, and the offsets in registers of as many lanes.
    fn indexed_parts(&mut self, access: &Access, offsets: &Row) -> Option<(Part, Option<Row>)> {
        let def = if access.is_write { simd::Scatter::DEF } else { simd::Gather::DEF };
        // Known offsets are displacements of plain accesses.
        if self.constants(offsets).is_some() && self.flags(&access.mask).is_some() {
            return None;
        }
        let (registers, own) = (self.registers, access.data.part);
        let (part, held) = registers.with_lane(own.lane).rev().find_map(|part| {
            let held = [offsets.part.lane, Type::I64]
                .into_iter()
                .find_map(|it| registers.exact(it, part.lanes))?;
            (part.lanes <= own.lanes && self.can_do(def, part)).then_some((part, held))
        })?;
        let offsets = self.resize(offsets, held.lane, true, Cut::Any);
        Some((part, Some(self.regroup(&offsets, held))))
    }

    /// Accesses lane after lane, at the address that `place` gives, unless it gives none. It takes the
    /// lane's number, and a way to make its own address.
    fn chosen_lanes(
        &mut self,
        access: &Access,
        mut place: impl FnMut(&mut Self, usize, &dyn Fn(&mut Self) -> Value) -> Option<Value>,
    ) -> Values {
        let (data, size) = (&access.data, access.data.part.lane_bytes());
        if !data.part.is_scalar() {
            self.take_detour("is done lane by lane");
        }
        let mut read = Values::new();
        for at in 0..data.count {
            let own = |this: &mut Self| match &access.offsets {
                Some(offsets) => {
                    let offset = this.lane(offsets.locate(at));
                    this.index(access.base, offset, size)
                }
                None => this.advance(access.base, at * size),
            };
            match (place(self, at, &own), access.is_write) {
                (Some(address), true) => {
                    let lane = self.lane(data.locate(at));
                    mem::Store::create(self.ir, lane, address);
                }
                (Some(address), false) => {
                    read.push(mem::Load::build(self.ir, data.part.lane, address))
                }
                (None, true) => {}
                (None, false) => read.push(self.lane(data.locate(at))),
            }
        }
        if access.is_write { read } else { self.row_of(&read).parts }
    }

    /// Without a branch, which scattered flags would mislead: a lane that is masked off goes to the stack.
    fn lanes_if_set(&mut self, access: &Access) -> Values {
        let (data, space) = (&access.data, mem::space_of(self.cx(), self.ir.ty(access.base)));
        if data.count > MAX_UNROLLED || space != Some(0) {
            self.take_detour("loops over the lanes");
            return self.looped(access);
        }
        let (flags, pitch) = (self.mask_in(&access.mask, Type::I1), self.pitch(data.part.lane));
        let slot =
            if access.is_write { self.slot(pitch, "data") } else { self.spill(data, "data") };
        self.chosen_lanes(access, |this, at, address| {
            let (own, other) =
                (address(this), this.advance(slot, if access.is_write { 0 } else { at * pitch }));
            Some(arith::Select::build(this.ir, flags.parts[at], own, other))
        })
    }

    /// The access by a loop, over copies of its rows on the stack.
    fn looped(&mut self, access: &Access) -> Values {
        let Access { is_write, base, ref offsets, ref mask, ref data } = *access;
        let (flags, lanes) = (self.spill(mask, "mask"), self.spill(data, "data"));
        let offsets = offsets.as_ref().map(|row| (self.spill(row, "offsets"), row.part.lane));
        let item = |this: &mut Self, (slot, ty): (Value, Type), index| {
            let address = this.index(slot, index, this.pitch(ty));
            mem::Load::build(this.ir, ty, address)
        };
        self.repeat(data.count, |this, index| {
            let (flag, zero) = (
                item(this, (flags, mask.part.lane), index),
                arith::integer(this.ir, mask.part.lane, 0),
            );
            let is_set = arith::CmpI::build(this.ir, IntPredicate::Ne, flag, zero);
            this.branch(is_set, |this, is_set| {
                if is_set {
                    let offset = offsets.map_or(index, |offsets| item(this, offsets, index));
                    let own = this.index(base, offset, data.part.lane_bytes());
                    let copy = this.index(lanes, index, this.pitch(data.part.lane));
                    let (from, to) = if is_write { (copy, own) } else { (own, copy) };
                    let lane = mem::Load::build(this.ir, data.part.lane, from);
                    mem::Store::create(this.ir, lane, to);
                }
                Values::new()
            });
        });
        if is_write { Values::new() } else { self.unspill(lanes, data).parts }
    }
}

/// How many flags are set, if those come first.
fn prefix(flags: &[bool]) -> Option<usize> {
    let count = flags.iter().take_while(|&&flag| flag).count();
    (!flags[count..].contains(&true)).then_some(count)
}
