//! Ops that do the same to each lane: on whole registers, by other vector ops, or lane by lane.

use ropt_dialects::arith::{self, AndI, MulI, ShLI, ShRSI, ShRUI, SubI, XOrI};
use ropt_dialects::simd;
use ropt_ir::prelude::*;

use super::builder::{Builder, Row};
use super::casts::Cut;
use super::registers::{Part, bits};

/// Each shift, and the same by one count for all lanes.
static SHIFTS: [[&OpDef; 2]; 3] =
    [[ShLI::DEF, simd::ShL::DEF], [ShRSI::DEF, simd::ShRS::DEF], [ShRUI::DEF, simd::ShRU::DEF]];

/// For a shift, the op that does it by one count.
pub(super) fn by_one_count(def: &OpDef) -> Option<&'static OpDef> {
    SHIFTS.iter().find(|[own, _]| *own == def).map(|[_, uniform]| *uniform)
}

impl Builder<'_, '_> {
    /// Repeats the op for each part of some rows, with results of these types. Gives a row for each result.
    fn for_each_part(&mut self, rows: &[Row], types: Types) -> Vec<Row> {
        let (mut new, mut last) = (self.ir.describe(self.op), None);
        new.result_types = types;
        let empty = |&ty| Row {
            count: rows[0].count,
            part: Part::of(self.ir.cx(), ty),
            parts: Values::new(),
        };
        let mut results: Vec<Row> = new.result_types.iter().map(empty).collect();
        for at in 0..rows[0].parts.len() {
            let operands = rows.iter().map(|row| row.parts[at]).collect();
            let is_repeated = std::mem::replace(&mut new.operands, operands) == new.operands;
            let op = last.filter(|_| is_repeated).unwrap_or_else(|| self.ir.create(&new));
            results.iter_mut().zip(self.ir.results(op)).for_each(|(row, &it)| row.parts.push(it));
            last = Some(op);
        }
        results
    }

    /// Does the op on scalars. Padding is left out, so nothing traps on it.
    pub(super) fn by_lanes(&mut self) -> Outcome {
        let (cx, operands) = (self.cx(), Values::from_slice(self.ir.operands(self.op)));
        let mut rows = Vec::new();
        for operand in operands {
            let row = self.row(operand);
            if !row.part.is_scalar() {
                self.take_detour("is done lane by lane");
            }
            let is_mask = self.part_of(operand).lane == Type::I1;
            rows.push(if is_mask { self.mask_in(&row, Type::I1) } else { self.scalars(&row) });
        }
        let types = self.ir.results(self.op).iter().map(|&it| self.ir.ty(it).lane(cx)).collect();
        let results = self.for_each_part(&rows, types);
        let results: Vec<Row> = results.iter().map(|lanes| self.settled(lanes)).collect();
        self.finish(&results)
    }

    /// Does the op on registers, if all its values have one type and the target has it for that.
    pub(super) fn by_registers(&mut self) -> Option<Outcome> {
        let (ir, def, (lane, count)) = (&*self.ir, self.ir.def(self.op), self.wanted());
        let mut values = ir.operands(self.op).iter().chain(ir.results(self.op));
        if !values.all(|&it| ir.ty(it) == ir.ty(ir.results(self.op)[0])) {
            return None;
        }
        let mut rows: Vec<Row> =
            (0..ir.operands(self.op).len()).map(|at| self.operand(at)).collect();
        let part = self.registers.layout(lane, count);
        let better = match &*rows {
            [lhs, rhs] if lane == Type::I1 => self.on_masks(def, [lhs.clone(), rhs.clone()]),
            _ if part.is_scalar() => return None,
            [lhs, rhs] if by_one_count(def).is_some() => self.shift(def, lhs, rhs),
            [lhs, rhs] if def == MulI::DEF => self.multiply(lhs, rhs),
            [lhs, rhs] if def == arith::AddI::DEF && self.can_do(def, part) => {
                Some(self.add(lhs, rhs))
            }
            _ => None,
        };
        if let Some(row) = better {
            return Some(self.finish(&[row]));
        } else if !self.can_do(def, part) {
            return None;
        }
        if !def.has(Traits::SPECULATABLE)
            && let Some(divisor) = rows.last_mut()
        {
            let one = self.number(part, 1);
            *divisor = self.padded(divisor, one, part.lanes);
        }
        let results =
            self.for_each_part(&rows, Types::from_elem(part.ty, self.ir.results(self.op).len()));
        Some(self.finish(&results))
    }

    /// On one bit, each of these ops is a bitwise one.
    fn on_masks(&mut self, def: &'static OpDef, masks: [Row; 2]) -> Option<Row> {
        use arith::{AddI, MaxSI, MaxUI, MinSI, MinUI, OrI};
        let kinds: [&[&OpDef]; 3] = [
            &[AndI::DEF, MulI::DEF, MinUI::DEF, MaxSI::DEF],
            &[OrI::DEF, MaxUI::DEF, MinSI::DEF],
            &[XOrI::DEF, AddI::DEF, SubI::DEF],
        ];
        let bitwise = kinds.into_iter().find(|kind| kind.contains(&def))?[0];
        let [lhs, rhs] = self.alike(masks);
        let neutral = (bitwise == AndI::DEF).then_some(-1).or(Some(0));
        Some(self.zip(
            [&lhs, &rhs],
            |this, parts| match parts.map(|it| int(this.ir, it) == neutral) {
                [true, _] => parts[1],
                [_, true] => parts[0],
                _ => this.make(bitwise, &parts, lhs.part.ty),
            },
        ))
    }

    /// A sum, of which a part that adds zeros costs nothing.
    fn add(&mut self, lhs: &Row, rhs: &Row) -> Row {
        self.zip([lhs, rhs], |this, [a, b]| match [a, b].map(|it| this.is_zero(it)) {
            [true, _] => b,
            [_, true] => a,
            _ => arith::AddI::build(this.ir, a, b),
        })
    }

    fn multiply(&mut self, lhs: &Row, rhs: &Row) -> Option<Row> {
        let part = lhs.part;
        let factor = self.uniform(rhs).and_then(|it| self.ir.constant_int(it));
        if let Some(power) = factor.filter(|&it| it > 0 && it.count_ones() == 1) {
            let count = self.number(part, power.ilog2().into());
            if let Some(shifted) = self.shift(ShLI::DEF, lhs, &self.repeated(count, lhs.count)) {
                return Some(shifted);
            }
        }
        self.in_wider_lanes(MulI::DEF, lhs, rhs)
    }

    /// Does an op that the target lacks in the narrowest wider lanes that it has it for.
    fn in_wider_lanes(&mut self, def: &'static OpDef, lhs: &Row, rhs: &Row) -> Option<Row> {
        let (lane, count) = (lhs.part.lane, lhs.count);
        let fits = |&wide: &Type| {
            bits(wide) > bits(lane) && self.can_do(def, self.registers.layout(wide, count))
        };
        let wide = [Type::I16, Type::I32]
            .into_iter()
            .find(fits)
            .filter(|_| !self.can_do(def, lhs.part))?;
        let [lhs, rhs] = [lhs, rhs].map(|it| self.resize(it, wide, def == ShRSI::DEF, Cut::Any));
        let result = self.zip([&lhs, &rhs], |this, parts| this.make(def, &parts, lhs.part.ty));
        Some(self.resize(
            &result,
            lane,
            true,
            if def == ShRSI::DEF { Cut::Fitting } else { Cut::Any },
        ))
    }

    fn shift(&mut self, def: &'static OpDef, row: &Row, counts: &Row) -> Option<Row> {
        let (cx, part) = (self.cx(), row.part);
        if let Some(shifted) = self.uniform(counts).and_then(|it| self.shift_all(def, row, it)) {
            return Some(shifted);
        }
        let multiplies = def == ShLI::DEF && !self.can_do(def, part) && self.can::<MulI>(part);
        let Some(counts) = self.constants(counts).filter(|_| multiplies) else {
            return self.in_wider_lanes(def, row, counts);
        };
        let power = |count: &Attr| 1_i64.wrapping_shl(count.as_int(cx).unwrap_or(0) as u32);
        let powers: Vec<Attr> =
            counts.iter().map(|it| Attr::int(cx, part.lane, power(it))).collect();
        let powers = self.constant_row(part.lane, &powers);
        Some(self.zip([row, &powers], |this, [a, b]| MulI::build(this.ir, a, b)))
    }

    /// Shifts all lanes by one scalar, unless the target's shift by a vector is the only way.
    fn shift_all(&mut self, def: &'static OpDef, row: &Row, count: Value) -> Option<Row> {
        let (part, uniform) = (row.part, by_one_count(def)?);
        let amount = self.resize_scalar(count, Type::I32, false);
        if self.can_do(uniform, part) {
            return Some(self.zip([row], |this, [it]| this.make(uniform, &[it, amount], part.ty)));
        } else if self.can_do(def, part) {
            return None;
        }
        // A lane with these bits, shifted as the row is but with zeros coming in.
        let shifted = |this: &mut Self, number: i64| {
            let logical = if def == ShLI::DEF { def } else { ShRUI::DEF };
            let Some(count) = this.ir.constant_int(count) else {
                let number = arith::integer(this.ir, part.lane, number);
                let scalar = this.make(logical, &[number, count], part.lane);
                return this.broadcast(part, scalar);
            };
            let number = ropt_ir::zero_extend(number, bits(part.lane) as u32);
            let count = count as u32;
            this.number(
                part,
                if def == ShLI::DEF {
                    number.wrapping_shl(count)
                } else {
                    number.wrapping_shr(count)
                } as i64,
            )
        };
        if def == ShRSI::DEF {
            let logical = self.shift_all(ShRUI::DEF, row, count)?;
            let sign = shifted(self, -1 << (bits(part.lane) - 1));
            return Some(self.zip([&logical], |this, [it]| {
                let flipped = XOrI::build(this.ir, it, sign);
                SubI::build(this.ir, flipped, sign)
            }));
        }
        // Pairs of lanes are shifted as one, and the bits that crossed over are cleared.
        let pairs = self.registers.viewed_as(part, Type::int(2 * bits(part.lane) as u32));
        let pairs = pairs.filter(|&pairs| self.can_do(uniform, pairs))?;
        let kept = shifted(self, -1);
        Some(self.zip([row], |this, [it]| {
            let paired = this.view(it, pairs);
            let moved = this.make(uniform, &[paired, amount], pairs.ty);
            let moved = this.view(moved, part);
            AndI::build(this.ir, moved, kept)
        }))
    }
}
