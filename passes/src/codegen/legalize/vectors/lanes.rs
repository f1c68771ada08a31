//! Between scalars and registers: extracting, inserting, broadcasting and assembling.

use std::iter::successors;

use ropt_dialects::arith::{self, IntPredicate};
use ropt_dialects::vector::{Broadcast, Extract, Insert, Shuffle};
use ropt_dialects::{mem, simd};
use ropt_ir::builtin::UnrealizedCast;
use ropt_ir::prelude::*;

use super::builder::{Builder, Row, constant_lane, parts_of};
use super::registers::{Part, bits, integer};

/// How many ops are looked through for a lane: enough for a register that is made of bytes.
const MAX_TRACED: usize = 24;
/// How many ops may lie between a load and another that reads some of its bytes again.
const MAX_REREAD_DISTANCE: usize = 192;
/// An insertion at a dynamic position is a blend in each of at most this many registers.
const MAX_BLENDED: usize = 4;

const THROUGH_THE_STACK: &str = "goes through the stack";

/// The one position of an extraction or insertion, if it is an attribute.
pub(super) fn static_position(ir: &Ir, op: Op) -> Option<usize> {
    let positions = match ir.cast::<Extract>(op) {
        Some(extract) => extract.static_position(ir),
        None => ir.cast::<Insert>(op)?.static_position(ir),
    };
    positions.first().and_then(|&at| at.try_into().ok())
}

/// The scalar that was put into a lane of a register.
pub(super) fn inserted(ir: &Ir, mut value: Value, mut at: usize) -> Option<Value> {
    for _ in 0..MAX_TRACED {
        let op = ir.producer(value)?;
        let first = *ir.operands(op).first()?;
        let is_here = ir.is::<Insert>(op) && static_position(ir, op)? == at;
        if is_here || ir.is::<Broadcast>(op) || ir.is::<simd::Scalar>(op) {
            return Some(first);
        } else if ir.is::<Insert>(op) {
            value = ir.operand(op, 1);
        } else if ir.is::<simd::Concat>(op) || ir.is::<simd::Widen>(op) {
            let half = simd::lanes(ir.cx(), ir.ty(first));
            (value, at) = (*ir.operands(op).get(at / half)?, at % half);
        } else {
            break;
        }
    }
    None
}

/// The register and the lane that a scalar was taken from.
pub(super) fn extracted(ir: &Ir, scalar: Value) -> Option<(Value, usize)> {
    let op = ir.produced_by::<Extract>(scalar)?.op();
    let (mut source, mut at) = (ir.operand(op, 0), static_position(ir, op)?);
    while let Some(half) = ir.producer(source)
        && (ir.is::<simd::Low>(half) || ir.is::<simd::High>(half))
    {
        at += usize::from(ir.is::<simd::High>(half)) * simd::lanes(ir.cx(), ir.ty(source));
        source = ir.operand(half, 0);
    }
    Some((source, at))
}

/// The address that a value was loaded from, if memory still holds it when `user` runs.
pub(super) fn loaded_from(ir: &Ir, value: Value, user: Op) -> Option<Value> {
    let load = ir.produced_by::<mem::Load>(value)?;
    let mut earlier =
        successors(ir.previous_op(user), |&op| ir.previous_op(op)).take(MAX_REREAD_DISTANCE);
    let changes = |op| !ir.is::<UnrealizedCast>(op) && ir.may_write(op);
    (earlier.find(|&op| op == load.op() || changes(op))? == load.op()).then(|| load.address(ir))
}

impl Builder<'_, '_> {
    /// The address of a lane of a register that can be read again. A load costs less than a shuffle.
    pub(super) fn reread(&mut self, value: Value, at: usize) -> Option<Value> {
        let address = self.unit.loaded_from(self.ir, value, self.op)?;
        Some(self.advance(address, at * self.part_of(value).lane_bytes()))
    }

    /// Spills a part, and gives its slot and the address of a lane.
    fn spill_part(&mut self, value: Value, at: usize) -> [Value; 2] {
        let part = self.part_of(value);
        self.take_detour(THROUGH_THE_STACK);
        let slot = self.spill(&self.repeated(value, part.lanes), "lane");
        [slot, self.advance(slot, at * part.lane_bytes())]
    }

    /// A lane of a part.
    pub(super) fn lane(&mut self, (value, at): (Value, usize)) -> Value {
        let part = self.part_of(value);
        if part.is_scalar() {
            value
        } else if let Some(constant) = constant_lane(self.ir, value, at) {
            arith::Constant::build(self.ir, constant)
        } else if let Some(scalar) = inserted(self.ir, value, at) {
            scalar
        } else if let Some(address) = self.reread(value, at) {
            mem::Load::build(self.ir, part.lane, address)
        } else if let Some(half) = self.registers.half(part) {
            let value = self.half(value, half, at >= half.lanes);
            self.lane((value, at % half.lanes))
        } else if self.can::<Extract>(part) {
            Extract::at(self.ir, value, &[(at as i64).into()])
        } else {
            let [_, address] = self.spill_part(value, at);
            mem::Load::build(self.ir, part.lane, address)
        }
    }

    /// The lanes of a row, as a row of scalars.
    pub(super) fn scalars(&mut self, row: &Row) -> Row {
        let (mut lanes, smallest) = (Values::new(), self.registers.layout(row.part.lane, 2));
        for (index, &value) in row.parts.iter().enumerate() {
            let is_plain = self.ir.constant(value).is_some() || row.part.is_scalar();
            if is_plain || self.can::<Extract>(smallest) {
                lanes.extend((0..row.used(index)).map(|at| self.lane((value, at))));
            } else {
                let slot = self.spill(&self.repeated(value, row.part.lanes), "lane");
                lanes.extend((0..row.used(index)).map(|at| {
                    let address = self.advance(slot, at * row.part.lane_bytes());
                    mem::Load::build(self.ir, row.part.lane, address)
                }));
            }
        }
        Row { count: row.count, part: Part::scalar(row.part.lane), parts: lanes }
    }

    /// The scalar that every lane of a row is known to be.
    pub(super) fn uniform(&mut self, row: &Row) -> Option<Value> {
        let first = row.parts[0];
        let is_splat = row.part.is_scalar() || is_splat(self.ir, first);
        (is_splat && row.parts.iter().all(|&it| it == first)).then(|| self.lane((first, 0)))
    }

    /// A part with a scalar in every lane.
    pub(super) fn broadcast(&mut self, part: Part, scalar: Value) -> Value {
        if part.is_scalar() {
            scalar
        } else if let Some(constant) = self.ir.constant(scalar) {
            arith::splat(self.ir, part.ty, constant)
        } else if let Some(lane) = self.unit.shuffled_lane(self.ir, scalar, part.ty) {
            self.pick(part, &vec![Some(lane); part.lanes])
        } else {
            self.fill_with(part, scalar)
        }
    }

    fn fill_with(&mut self, part: Part, scalar: Value) -> Value {
        if self.can::<Broadcast>(part) {
            Broadcast::build(self.ir, part.ty, scalar)
        } else if let Some(half) = self.registers.half(part) {
            let half = self.fill_with(half, scalar);
            simd::Concat::build(self.ir, part.ty, half, half)
        } else if self.can::<simd::Scalar>(part) && self.can::<Shuffle>(part) {
            let first = simd::Scalar::build(self.ir, part.ty, scalar);
            Shuffle::of(self.ir, first, first, &vec![0; part.lanes])
        } else {
            self.one_by_one(part, &vec![scalar; part.lanes])
        }
    }

    /// A row with a scalar in every lane.
    pub(super) fn splat(&mut self, scalar: Value, count: usize) -> Row {
        let value = self.broadcast(self.registers.layout(self.ir.ty(scalar), count), scalar);
        self.repeated(value, count)
    }

    /// A part with another lane.
    pub(super) fn with_lane(&mut self, (value, at): (Value, usize), scalar: Value) -> Value {
        let part = self.part_of(value);
        if part.is_scalar() {
            scalar
        } else if let Some(half) = self.registers.half(part) {
            let mut halves = [false, true].map(|is_high| self.half(value, half, is_high));
            let changed = &mut halves[at / half.lanes];
            *changed = self.with_lane((*changed, at % half.lanes), scalar);
            simd::Concat::build(self.ir, part.ty, halves[0], halves[1])
        } else if self.can::<Insert>(part) {
            Insert::at(self.ir, scalar, value, &[(at as i64).into()])
        } else {
            let [slot, address] = self.spill_part(value, at);
            mem::Store::create(self.ir, scalar, address);
            mem::Load::build(self.ir, part.ty, slot)
        }
    }

    /// A part that starts with these lanes.
    pub(super) fn assemble(&mut self, part: Part, lanes: &[Value]) -> Value {
        let constants: Option<Vec<Attr>> = lanes.iter().map(|&it| self.ir.constant(it)).collect();
        if part.is_scalar() {
            lanes[0]
        } else if let Some(constants) = constants {
            self.constant_part(part, &constants)
        } else if lanes.len() > 1 && lanes.iter().all(|&it| it == lanes[0]) {
            self.broadcast(part, lanes[0])
        } else if let Some(half) = self.registers.half(part) {
            let halves: Values =
                lanes.chunks(half.lanes).map(|it| self.assemble(half, it)).collect();
            self.join(part, &halves)
        } else {
            self.one_by_one(part, lanes)
        }
    }

    /// The same for one of the smallest registers, without looking at the lanes.
    fn one_by_one(&mut self, part: Part, lanes: &[Value]) -> Value {
        let starts =
            [simd::Scalar::DEF, Broadcast::DEF].into_iter().find(|it| self.can_do(it, part));
        let Some(start) = starts.filter(|_| lanes.len() == 1 || self.can::<Insert>(part)) else {
            self.take_detour(THROUGH_THE_STACK);
            let slot = self.slot(self.pitch(part.ty), "lane");
            for (at, &lane) in lanes.iter().enumerate() {
                let address = self.advance(slot, at * part.lane_bytes());
                mem::Store::create(self.ir, lane, address);
            }
            return mem::Load::build(self.ir, part.ty, slot);
        };
        let first = self.make(start, &lanes[..1], part.ty);
        (1..lanes.len()).fold(first, |value, at| self.with_lane((value, at), lanes[at]))
    }

    /// The row that has these lanes.
    pub(super) fn row_of(&mut self, lanes: &[Value]) -> Row {
        let part = self.registers.layout(self.ir.ty(lanes[0]), lanes.len());
        let parts = lanes.chunks(part.lanes).map(|chunk| self.assemble(part, chunk)).collect();
        Row { count: lanes.len(), part, parts }
    }

    pub(super) fn legalize_constant(&mut self) -> Outcome {
        let (cx, (lane, count)) = (self.cx(), self.wanted());
        let value = self.ir.result(self.op);
        let dense = self.ir.constant(value).and_then(|it| it.to_dense(cx)?.as_dense(cx));
        let dense = dense.ok_or("its value is not `dense`")?;
        let lanes = (0..count).map(|at| dense.get(cx, at)).collect::<Option<Vec<Attr>>>();
        let lanes = lanes.ok_or("its lanes are no numbers")?;
        let row = if lane == Type::I1 {
            self.constant_mask(self.registers.mask_lane(count), &lanes)
        } else if self.unit.holds(cx, self.ir.ty(value)) {
            let lanes: Values =
                lanes.iter().map(|&it| arith::Constant::build(self.ir, it)).collect();
            let (part, smallest) = (self.part_of(value), self.registers.layout(lane, 2));
            if dense.is_splat(cx) {
                let all = self.fill_with(part, lanes[0]);
                return self.replace(&[all]);
            }
            let parts =
                lanes.chunks(smallest.lanes).map(|it| self.one_by_one(smallest, it)).collect();
            self.regroup(&Row { count, part: smallest, parts }, part)
        } else {
            self.constant_row(lane, &lanes)
        };
        self.finish(&[row])
    }

    pub(super) fn legalize_broadcast(&mut self) -> Outcome {
        let ((lane, count), mut scalar) = (self.wanted(), self.ir.operand(self.op, 0));
        if lane == Type::I1 {
            scalar = self.resize_scalar(scalar, self.registers.mask_lane(count), true);
        }
        let row = self.splat(scalar, count);
        self.finish(&[row])
    }

    pub(super) fn legalize_from_elements(&mut self) -> Outcome {
        let lanes = Values::from_slice(self.ir.operands(self.op));
        let part = self.registers.layout(self.ir.ty(lanes[0]), lanes.len());
        let each = |chunk: &[Value]| {
            let picks =
                chunk.iter().map(|&it| self.unit.shuffled_lane(self.ir, it, part.ty).map(Some));
            match picks.collect::<Option<Vec<_>>>() {
                Some(picks) => self.pick(part, &picks),
                None => self.assemble(part, chunk),
            }
        };
        let parts = lanes.chunks(part.lanes).map(each).collect();
        self.finish(&[Row { count: lanes.len(), part, parts }])
    }

    /// The position of an extraction or insertion: a lane, or else a value. Out of bounds, any lane will do.
    fn position(&self, count: usize) -> Result<usize, Value> {
        let last = self.ir.operands(self.op)[self.ir.operands(self.op).len() - 1];
        match (static_position(self.ir, self.op), self.ir.constant_int(last)) {
            (Some(at), _) => Ok(at),
            _ if count == 1 || !self.ir.ty(last).is_scalar() => Ok(0),
            (_, Some(at)) => Ok((at as usize).min(count - 1)),
            _ => Err(last),
        }
    }

    /// Spills a row, and gives its slot and the address of a lane, which no position takes outside the slot.
    fn spill_for(&mut self, row: &Row, position: Value) -> [Value; 2] {
        let (slot, last) = (self.spill(row, "row"), self.word(row.count.next_power_of_two() - 1));
        let position = arith::AndI::build(self.ir, position, last);
        [slot, self.index(slot, position, self.pitch(row.part.lane))]
    }

    /// The part of a vector that has a lane, and its place there. It takes constant time.
    fn part_with(&mut self, whole: Value, at: usize) -> (Value, usize) {
        let Some(parts) = parts_of(self.ir, whole) else { return self.row(whole).locate(at) };
        let lanes = self.part_of(parts[0]).lanes;
        (parts[at / lanes], at % lanes)
    }

    pub(super) fn legalize_extract(&mut self) -> Outcome {
        let source = self.ir.operand(self.op, 0);
        let lane = match self.position(self.part_of(source).lanes) {
            Ok(at) => {
                let place = self.part_with(source, at);
                self.lane(place)
            }
            Err(position) => {
                let row = self.row(source);
                let [_, address] = self.spill_for(&row, position);
                mem::Load::build(self.ir, row.part.lane, address)
            }
        };
        let lane = self.narrowed(lane, self.wanted().0);
        self.replace(&[lane])
    }

    /// A lane of a mask as an `i1`, and any other as it is.
    fn narrowed(&mut self, lane: Value, ty: Type) -> Value {
        if ty == Type::I1 { self.resize_scalar(lane, ty, true) } else { lane }
    }

    /// A scalar as a lane of a part, which is wider only in a mask.
    fn widened(&mut self, scalar: Value, part: Part) -> Value {
        let is_flag = self.ir.ty(scalar) == Type::I1;
        if is_flag { self.resize_scalar(scalar, part.lane, true) } else { scalar }
    }

    pub(super) fn legalize_insert(&mut self) -> Outcome {
        let [scalar, dest] = [0, 1].map(|at| self.ir.operand(self.op, at));
        let at = match self.position(self.wanted().1) {
            Ok(at) => at,
            Err(position) => return self.insert_anywhere(scalar, dest, position),
        };
        let place = self.part_with(dest, at);
        let part = self.part_of(place.0);
        let scalar = self.widened(scalar, part);
        let changed = self.with_lane(place, scalar);
        // The list of parts is edited if it has no other reader, so a chain of insertions takes linear time.
        let is_own = parts_of(self.ir, dest).is_some() && self.ir.has_one_use(dest);
        if let Some(cast) = self.ir.producer(dest).filter(|_| is_own) {
            self.ir.set_operand(cast, at / part.lanes, changed);
            self.ir.move_op(cast, Cursor::Before(self.op));
            return self.replace(&[dest]);
        }
        let mut row = self.row(dest);
        row.parts[at / part.lanes] = changed;
        self.finish(&[row])
    }

    fn insert_anywhere(&mut self, scalar: Value, dest: Value, position: Value) -> Outcome {
        let (cx, row) = (self.cx(), self.row(dest));
        let (scalar, number) = (self.widened(scalar, row.part), integer(row.part.lane));
        let is_short = row.parts.len() <= MAX_BLENDED && row.count.ilog2() < bits(number) as u32;
        let changed = if is_short && self.compares(row.part) {
            let numbers: Vec<Attr> =
                (0..row.count).map(|at| Attr::int(cx, number, at as i64)).collect();
            let position = self.resize_scalar(position, number, false);
            let (numbers, wanted) =
                (self.constant_row(number, &numbers), self.splat(position, row.count));
            let (mask, new) =
                (self.compare(IntPredicate::Eq, &numbers, &wanted), self.splat(scalar, row.count));
            self.blend(&mask, &new, &row)
        } else {
            let [slot, address] = self.spill_for(&row, position);
            mem::Store::create(self.ir, scalar, address);
            self.unspill(slot, &row)
        };
        self.finish(&[changed])
    }
}

/// Whether a register is known to have one value in all its lanes.
pub(super) fn is_splat(ir: &Ir, value: Value) -> bool {
    let dense = ir.constant(value).and_then(|it| it.as_dense(ir.cx()));
    dense.is_some_and(|it| it.is_splat(ir.cx())) || ir.produced_by::<Broadcast>(value).is_some()
}
