//! Changing the type of lanes: extending, narrowing, converting, and cutting bits into other lanes.

use std::cmp::Ordering;

use ropt_dialects::arith::{self, IntPredicate, Overflow};
use ropt_dialects::{mem, simd};
use ropt_ir::prelude::*;
use ropt_ir::zero_extend;

use super::builder::{Builder, Row};
use super::registers::{Part, bits, integer};

/// What is known of the lanes that are narrowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Any,
    /// Each is a signed number of the new width.
    Fitting,
}

impl Builder<'_, '_> {
    /// A row of integers in another width.
    pub(super) fn resize(&mut self, row: &Row, lane: Type, signed: bool, cut: Cut) -> Row {
        let (cx, from, to) = (self.cx(), row.part, self.registers.layout(lane, row.count));
        let is_small = bits(from.lane).max(bits(lane)) < 64
            || signed && bits(lane) <= 64 && bits(from.lane) <= 64;
        if from.lane == lane {
            return row.clone();
        } else if let Some(scalar) = self.uniform(row) {
            let scalar = self.resize_scalar(scalar, lane, signed);
            return self.splat(scalar, row.count);
        } else if let Some(constants) = self.constants(row).filter(|_| is_small) {
            let numbers = constants.iter().filter_map(|it| it.as_int(cx));
            let read =
                |it| if signed { it } else { zero_extend(it, bits(from.lane) as u32) as i64 };
            let lanes: Vec<Attr> = numbers.map(|it| Attr::int(cx, lane, read(it))).collect();
            return self.constant_row(lane, &lanes);
        }
        let extension = if signed { simd::ExtendS::DEF } else { simd::ExtendU::DEF };
        let in_registers = match bits(from.lane).cmp(&bits(lane)) {
            _ if from.is_scalar() || to.is_scalar() => None,
            Ordering::Less => self.extend(extension, row, lane),
            _ => self.narrow(row, lane, cut),
        };
        in_registers.unwrap_or_else(|| {
            if !from.is_scalar() && !to.is_scalar() {
                self.take_detour("is done lane by lane");
            }
            let lanes = self.scalars(row);
            let lanes = self.zip([&lanes], |this, [it]| this.resize_scalar(it, lane, signed));
            self.row_of(&lanes.parts)
        })
    }

    /// Widens lanes by one of the extensions of `simd`, if the target has it.
    pub(super) fn extend(&mut self, def: &'static OpDef, row: &Row, lane: Type) -> Option<Row> {
        let to = self.registers.layout(lane, row.count);
        let from = self.registers.layout(row.part.lane, to.lanes);
        if !self.can_do(def, to) || from.lanes < to.lanes || row.part.is_scalar() {
            return None;
        }
        let mut last = None;
        let each = |start: usize| {
            let (source, first) = self.window(row, start, to.lanes, from, &mut last);
            let mut new = NewOp::new(def);
            new.operands.push(source);
            new.result_types.push(to.ty);
            new.set_attr(simd::ExtendS::FIRST, Attr::int(self.cx(), Type::I64, first as i64));
            let op = self.ir.create(&new);
            self.ir.result(op)
        };
        Some(Row {
            count: row.count,
            part: to,
            parts: (0..row.count).step_by(to.lanes).map(each).collect(),
        })
    }

    /// A register of the type `part` that has `count` lanes of a row from `start` on, and their place in it.
    fn window(
        &mut self,
        row: &Row,
        start: usize,
        count: usize,
        part: Part,
        last: &mut Option<(usize, Value)>,
    ) -> (Value, usize) {
        let ((source, at), bytes) = (row.locate(start), count * part.lane_bytes());
        let loads = count == part.lanes || (bytes >= 4 && self.can::<simd::LoadLow>(part));
        if loads && let Some(address) = self.reread(source, at) {
            return match count == part.lanes {
                true => (mem::Load::build(self.ir, part.ty, address), 0),
                false => (simd::LoadLow::build(self.ir, part.ty, address, bytes as i64), 0),
            };
        }
        let first = start - start % part.lanes;
        let known = last.filter(|&(earlier, _)| earlier == first).map(|it| it.1);
        let value = known.unwrap_or_else(|| {
            let lanes = first..row.count.min(first + part.lanes);
            self.pick(part, &lanes.map(|at| Some(row.locate(at))).collect::<Vec<_>>())
        });
        (last.insert((first, value)).1, start - first)
    }

    /// Halves the width of lanes until it is that of `lane`, if the target has registers on the way.
    fn narrow(&mut self, row: &Row, lane: Type, cut: Cut) -> Option<Row> {
        if row.part.lane == lane {
            return Some(row.clone());
        }
        let to = self.registers.layout(Type::int(bits(row.part.lane) as u32 / 2), row.count);
        let from = self.registers.viewed_as(to, row.part.lane).filter(|_| !to.is_scalar())?;
        let pairs = self.regroup(row, from).parts;
        let pack = |pair: &[Value]| {
            let [low, high] = [pair[0], pair[pair.len() - 1]];
            if self.can::<simd::Pack>(from) {
                let pack = simd::Pack::create(self.ir, to.ty, low, high);
                pack.set_fits(self.ir, cut == Cut::Fitting);
                return pack.result(self.ir);
            }
            let views: Values = pair.iter().map(|&it| self.view(it, to)).collect();
            let evens =
                views.iter().flat_map(|&it| (0..to.lanes).step_by(2).map(move |at| Some((it, at))));
            self.pick(to, &evens.collect::<Vec<_>>())
        };
        let halved = Row { count: row.count, part: to, parts: pairs.chunks(2).map(pack).collect() };
        self.narrow(&halved, lane, cut)
    }

    /// Narrows float lanes by one of the ops of `simd`, if the target has it.
    pub(super) fn narrow_floats(
        &mut self,
        def: &'static OpDef,
        row: &Row,
        lane: Type,
    ) -> Option<Row> {
        let to = self.registers.layout(lane, row.part.lanes);
        if !self.can_do(def, row.part) || to.lanes < row.part.lanes {
            return None;
        }
        let narrow = self.zip([row], |this, [it]| this.make(def, &[it], to.ty));
        let source = |at: usize| Some((narrow.parts[at / row.part.lanes], at % row.part.lanes));
        Some(self.arrange(self.registers.layout(lane, row.count), row.count, source))
    }

    pub(super) fn legalize_extension(&mut self) -> Outcome {
        let (row, (lane, _)) = (self.operand(0), self.wanted());
        let is_signed = self.ir.is::<arith::ExtSI>(self.op);
        let of_mask = self.part_of(self.ir.operand(self.op, 0)).lane == Type::I1;
        let row = if of_mask && row.part.lane != Type::I1 {
            let ones = self.mask_in(&row, lane);
            let one = self.number(ones.part, 1);
            if is_signed {
                ones
            } else {
                self.zip([&ones], |this, [it]| arith::AndI::build(this.ir, it, one))
            }
        } else {
            self.resize(&row, lane, is_signed, Cut::Any)
        };
        self.finish(&[row])
    }

    pub(super) fn legalize_truncation(&mut self) -> Outcome {
        let (row, (lane, count)) = (self.operand(0), self.wanted());
        let flags = arith::TruncI::assume(self.op).overflow_flags(self.ir);
        let row = if lane == Type::I1 && self.compares(row.part) {
            let one = self.number(row.part, 1);
            let lowest = self.zip([&row], |this, [it]| arith::AndI::build(this.ir, it, one));
            self.compare(IntPredicate::Eq, &lowest, &self.repeated(one, count))
        } else {
            let cut = if flags.contains(Overflow::NSW) { Cut::Fitting } else { Cut::Any };
            self.resize(&row, lane, true, cut)
        };
        self.finish(&[row])
    }

    /// Conversions that a float has a part in.
    pub(super) fn legalize_conversion(&mut self) -> Outcome {
        use arith::{ExtF, FPToSI, SIToFP, TruncF};
        let (row, (lane, count), def) = (self.operand(0), self.wanted(), self.ir.def(self.op));
        let (from, to) =
            (self.part_of(self.ir.operand(self.op, 0)).lane, self.registers.layout(lane, count));
        let rounds_oddly = crate::codegen::legalize::floats::is_special_case(self.ir, self.op);
        let converted = match (from, lane) {
            _ if rounds_oddly || row.part.is_scalar() || to.is_scalar() => None,
            (Type::F32, Type::F64) if def == ExtF::DEF => {
                self.extend(simd::ExtendF::DEF, &row, lane)
            }
            (Type::I32, Type::F64) if def == SIToFP::DEF => {
                self.extend(simd::ExtendSIToFP::DEF, &row, lane)
            }
            (Type::F64, Type::F32) if def == TruncF::DEF => {
                self.narrow_floats(simd::NarrowF::DEF, &row, lane)
            }
            (Type::F64, Type::I32) if def == FPToSI::DEF => {
                self.narrow_floats(simd::NarrowFPToSI::DEF, &row, lane)
            }
            _ => (bits(from) == bits(lane)
                && self.can_do(def, if from.is_float() { to } else { row.part }))
            .then(|| self.zip([&row], |this, [it]| this.make(def, &[it], to.ty))),
        };
        match converted {
            Some(row) => self.finish(&[row]),
            None => self.convert_in_steps(from, to).unwrap_or_else(|| self.by_lanes()),
        }
    }

    /// Converts between integers and floats by way of other lanes, where the target can do each step.
    fn convert_in_steps(&mut self, from: Type, to: Part) -> Option<Outcome> {
        use arith::{ExtF, ExtSI, ExtUI, FPToSI, FPToUI, SIToFP, TruncI, UIToFP};
        let (def, input, count) =
            (self.ir.def(self.op), self.ir.operand(self.op, 0), self.wanted().1);
        let (cx, result) = (self.cx(), self.ir.ty(self.ir.result(self.op)));
        let with = |lane| result.with_element(cx, lane);
        let can = |def, lane| self.can_do(def, self.registers.layout(lane, count));
        let is_signed = def == SIToFP::DEF || def == FPToSI::DEF;
        let value = if to.is_scalar() || def == ExtF::DEF || def == arith::TruncF::DEF {
            return None;
        } else if to.lane.is_float() {
            let own = integer(to.lane);
            let by_i32 = if own == Type::I32 {
                can(SIToFP::DEF, own)
            } else {
                can(simd::ExtendSIToFP::DEF, to.lane)
            };
            let wide = match bits(from) {
                ..32 if by_i32 => Type::I32,
                narrow if narrow < bits(own) && can(SIToFP::DEF, own) => own,
                32 if by_i32 && def == UIToFP::DEF => {
                    let value = super::expand::unsigned_to_float(self.ir, input, result);
                    return Some(self.replace(&[value]));
                }
                _ => return None,
            };
            let wide =
                self.make(if is_signed { ExtSI::DEF } else { ExtUI::DEF }, &[input], with(wide));
            SIToFP::build(self.ir, result, wide)
        } else {
            let by_i32 = match from {
                Type::F32 => can(FPToSI::DEF, Type::I32),
                _ => from == Type::F64 && can(simd::NarrowFPToSI::DEF, from),
            };
            let by_i64 = can(if is_signed { FPToSI::DEF } else { FPToUI::DEF }, Type::I64);
            match (from, bits(to.lane)) {
                (_, ..32) if by_i32 => {
                    let wide = FPToSI::build(self.ir, with(Type::I32), input);
                    TruncI::build(self.ir, result, wide)
                }
                (Type::F64, ..64) if by_i64 => {
                    let wide = self.make(def, &[input], with(Type::I64));
                    TruncI::build(self.ir, result, wide)
                }
                (Type::F32, 64) if by_i64 => {
                    let wide = ExtF::build(self.ir, with(Type::F64), input);
                    self.make(def, &[wide], result)
                }
                _ => return None,
            }
        };
        Some(self.replace(&[value]))
    }

    /// Cuts a string of bits, of which each of `words` has `width`, into `count` scalars of a type.
    pub(super) fn recut(
        &mut self,
        words: &[Value],
        width: usize,
        ty: Type,
        count: usize,
    ) -> Values {
        let (size, whole) = (bits(ty), integer(ty));
        let words: Values =
            words.iter().map(|&it| self.retyped(it, integer(self.ir.ty(it)))).collect();
        let each = |index: usize| {
            let (low, mut sum) = (index * size, None);
            for at in low / width.max(1)..(low + size).div_ceil(width.max(1)).min(words.len()) {
                let piece =
                    self.shifted(arith::ShRUI::DEF, words[at], low.saturating_sub(at * width));
                let piece = self.resize_scalar(piece, whole, false);
                let piece = self.shifted(arith::ShLI::DEF, piece, (at * width).saturating_sub(low));
                sum = Some(sum.map_or(piece, |sum| arith::OrI::build(self.ir, sum, piece)));
            }
            let sum = sum.unwrap_or_else(|| arith::integer(self.ir, whole, 0));
            self.retyped(sum, ty)
        };
        (0..count).map(each).collect()
    }

    pub(super) fn retyped(&mut self, scalar: Value, ty: Type) -> Value {
        if self.ir.ty(scalar) == ty { scalar } else { arith::Bitcast::build(self.ir, ty, scalar) }
    }

    fn shifted(&mut self, def: &'static OpDef, scalar: Value, count: usize) -> Value {
        if count == 0 {
            return scalar;
        }
        let count = arith::integer(self.ir, self.ir.ty(scalar), count as i64);
        self.make(def, &[scalar, count], self.ir.ty(scalar))
    }

    /// The bits of a vector's lanes, as scalars that each have so many.
    pub(super) fn words(&mut self, whole: Value) -> (Values, usize) {
        let row = self.row(whole);
        match self.part_of(whole).lane {
            Type::I1 => self.mask_words(&row),
            lane => (self.scalars(&row).parts, bits(lane)),
        }
    }

    pub(super) fn legalize_bitcast(&mut self) -> Outcome {
        let (source, (lane, count)) = (self.ir.operand(self.op, 0), self.wanted());
        let (row, from) = (self.row(source), self.part_of(source).lane);
        let viewed = self.registers.viewed_as(row.part, lane).filter(|_| from == row.part.lane);
        let row = if from == lane {
            row
        } else if let Some(part) = viewed.filter(|_| !row.part.is_scalar()) {
            let parts = row.parts.iter().map(|&it| self.view(it, part)).collect();
            self.settled(&Row { count, part, parts })
        } else {
            let (words, width) = self.words(source);
            let lanes = self.recut(&words, width, lane, count);
            self.row_of(&lanes)
        };
        self.finish(&[row])
    }
}
