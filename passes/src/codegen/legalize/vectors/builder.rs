//! What the rewrites of vector ops share: rows of registers, constants, the stack and branches.

use std::cell::Cell;
use std::iter::repeat_n;

use ropt_dialects::rewriting::build_plain;
use ropt_dialects::{arith, cf, func, mem, simd, vector};
use ropt_ir::DenseElements;
use ropt_ir::builtin::UnrealizedCast;
use ropt_ir::prelude::*;

use super::Unit;
use super::registers::{Part, Registers};
use crate::codegen::legalize::promote::resize;
use crate::conversion::control::split_at_cursor;

/// A stack slot with more bytes serves all ops of a function that need one of its size.
const MAX_OWN_SLOT: usize = 64;

/// A 1-D vector as the registers or scalars that hold it, all of one type. Lanes after the last that
/// counts are padding, and may hold anything.
#[derive(Clone)]
pub(super) struct Row {
    pub(super) count: usize,
    pub(super) part: Part,
    pub(super) parts: Values,
}

impl Row {
    /// The same shape with other values.
    pub(super) fn with(&self, parts: Values) -> Self {
        Self { parts, ..*self }
    }

    /// How many lanes of a part count.
    pub(super) fn used(&self, index: usize) -> usize {
        self.part.lanes.min(self.count - index * self.part.lanes)
    }

    /// The part that has a lane, and its place there.
    pub(super) fn locate(&self, at: usize) -> (Value, usize) {
        (self.parts[at / self.part.lanes], at % self.part.lanes)
    }
}

/// The large stack slots of a function, each with its size and its use.
#[derive(Default)]
pub(super) struct Slots(hashbrown::HashMap<(Block, usize, &'static str), Value>);

/// A slow way that was taken, and what was lacking then.
pub(super) type Detour = (&'static str, Option<(&'static OpDef, Type)>);

/// Builds what stands for one op, before it.
pub(super) struct Builder<'a, 'c> {
    pub(super) ir: &'a mut Ir<'c>,
    pub(super) op: Op,
    pub(super) unit: &'a Unit,
    pub(super) registers: &'a Registers,
    pub(super) slots: &'a mut Slots,
    /// An op whose rules in the table have just declined it.
    pub(super) declined: Option<&'static OpDef>,
    /// The last op that was wanted, and that the table lacks.
    pub(super) lacking: Cell<Option<(&'static OpDef, Type)>>,
    pub(super) detour: Option<Detour>,
}

/// The values that a converted vector is made of.
pub(super) fn parts_of<'a>(ir: &'a Ir, value: Value) -> Option<&'a [Value]> {
    let cast = ir.produced_by::<UnrealizedCast>(value)?;
    (cast.outputs(ir).len() == 1).then(|| cast.inputs(ir))
}

impl<'c> Builder<'_, 'c> {
    pub(super) fn cx(&self) -> &'c Context {
        self.ir.cx()
    }

    /// Whether the target does an op on a register.
    pub(super) fn can<V: OpView>(&self, part: Part) -> bool {
        self.can_do(V::DEF, part)
    }

    pub(super) fn can_do(&self, def: &'static OpDef, part: Part) -> bool {
        let can = self.declined != Some(def) && self.unit.has(self.cx(), def, part.ty);
        if !can && !part.is_scalar() {
            self.lacking.set(Some((def, part.ty)));
        }
        can
    }

    /// Notes, for `--explain`, that a slow way is taken.
    pub(super) fn take_detour(&mut self, done: &'static str) {
        self.detour.get_or_insert((done, self.lacking.get()));
    }

    pub(super) fn part_of(&self, value: Value) -> Part {
        Part::of(self.cx(), self.ir.ty(value))
    }

    /// The lane type and the length of the op's result.
    pub(super) fn wanted(&self) -> (Type, usize) {
        let whole = self.part_of(self.ir.results(self.op)[0]);
        (whole.lane, whole.lanes)
    }

    /// The row that stands for an operand. That of a mask has lanes of any width.
    pub(super) fn row(&mut self, value: Value) -> Row {
        let row = self.held_row(value);
        self.unpack_halves(row, self.part_of(value).lane)
    }

    /// The same as registers hold it, which for halves is as their bits.
    pub(super) fn held_row(&mut self, value: Value) -> Row {
        let (cx, ty) = (self.cx(), self.ir.ty(value));
        let parts: Values = match parts_of(self.ir, value) {
            _ if self.unit.holds(cx, ty) => Values::from_slice(&[value]),
            Some(parts) => parts.into(),
            None => {
                let types = self.registers.convert(cx, ty).expect("the scan refused other types");
                UnrealizedCast::create(self.ir, &types, &[value]).outputs(self.ir).into()
            }
        };
        Row { count: simd::lanes(cx, ty), part: self.part_of(parts[0]), parts }
    }

    pub(super) fn operand(&mut self, index: usize) -> Row {
        self.row(self.ir.operand(self.op, index))
    }

    /// A value of the vector type `ty` that a row stands for.
    pub(super) fn whole(&mut self, ty: Type, row: &Row) -> Value {
        let packed = self.pack_halves(row);
        let row = packed.as_ref().unwrap_or(row);
        match *row.parts {
            [one] if self.ir.ty(one) == ty => one,
            _ => UnrealizedCast::create(self.ir, &[ty], &row.parts).outputs(self.ir)[0],
        }
    }

    /// Replaces the op, whose results are these rows.
    pub(super) fn finish(&mut self, rows: &[Row]) -> Outcome {
        let types = self.ir.types(self.ir.results(self.op));
        let values: Values = types.iter().zip(rows).map(|(&ty, row)| self.whole(ty, row)).collect();
        self.replace(&values)
    }

    pub(super) fn replace(&mut self, values: &[Value]) -> Outcome {
        self.ir.replace(self.op, values);
        Ok(())
    }

    /// Makes an op that needs no attribute, and gives its result.
    pub(super) fn make(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        build_plain(self.ir, def, operands, ty)
    }

    /// A row whose parts `make` builds from those of `rows` at each position. A repetition is built once.
    pub(super) fn zip<const N: usize>(
        &mut self,
        rows: [&Row; N],
        mut make: impl FnMut(&mut Self, [Value; N]) -> Value,
    ) -> Row {
        let mut last = None;
        let each = |at: usize| {
            let inputs = rows.map(|row| row.parts[at]);
            let known = last.filter(|&(earlier, _)| earlier == inputs);
            last.insert(known.unwrap_or_else(|| (inputs, make(self, inputs)))).1
        };
        let parts: Values = (0..rows[0].parts.len()).map(each).collect();
        Row { count: rows[0].count, part: self.part_of(parts[0]), parts }
    }

    /// A row with the same value in each part.
    pub(super) fn repeated(&self, value: Value, count: usize) -> Row {
        let part = self.part_of(value);
        Row { count, part, parts: Values::from_elem(value, count.div_ceil(part.lanes)) }
    }

    /// A constant with an integer, or a float's bits, in every lane.
    pub(super) fn number(&mut self, part: Part, number: i64) -> Value {
        let scalar = match part.lane.is_float() {
            true => Attr::float_bits(self.cx(), part.lane, number as u128),
            false => Attr::int(self.cx(), part.lane, number),
        };
        arith::splat(self.ir, part.ty, scalar)
    }

    /// A constant part. Padding repeats the last lane, so that a splat stays one.
    pub(super) fn constant_part(&mut self, part: Part, lanes: &[Attr]) -> Value {
        if part.is_scalar() {
            return arith::Constant::build(self.ir, lanes[0]);
        }
        let padding = repeat_n(lanes[lanes.len() - 1], part.lanes - lanes.len());
        let all = lanes.iter().copied().chain(padding);
        arith::Constant::build(self.ir, DenseElements::from_scalars(self.cx(), part.ty, all))
    }

    pub(super) fn constant_row(&mut self, lane: Type, lanes: &[Attr]) -> Row {
        let (part, mut last) = (self.registers.layout(lane, lanes.len()), None);
        let each = |chunk| {
            let known = last.filter(|&(earlier, _): &(&[Attr], _)| earlier.starts_with(chunk));
            last.insert(known.unwrap_or_else(|| (chunk, self.constant_part(part, chunk)))).1
        };
        Row { count: lanes.len(), part, parts: lanes.chunks(part.lanes).map(each).collect() }
    }

    /// The lanes of a row that is constant.
    pub(super) fn constants(&self, row: &Row) -> Option<Vec<Attr>> {
        let lane = |(part, at)| constant_lane(self.ir, part, at);
        (0..row.count).map(|at| lane(row.locate(at))).collect()
    }

    /// The same bits as another register type.
    pub(super) fn view(&mut self, mut value: Value, part: Part) -> Value {
        if let Some(earlier) = self.ir.produced_by::<vector::BitCast>(value) {
            value = self.ir.operand(earlier.op(), 0);
        }
        let is_same = self.ir.ty(value) == part.ty;
        if is_same { value } else { vector::BitCast::build(self.ir, part.ty, value) }
    }

    pub(super) fn resize_scalar(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        resize(self.ir, value, ty, signed)
    }

    pub(super) fn word(&mut self, number: usize) -> Value {
        arith::integer(self.ir, self.unit.layout.word(), number as i64)
    }

    pub(super) fn advance(&mut self, address: Value, bytes: usize) -> Value {
        if bytes == 0 {
            return address;
        }
        let bytes = self.word(bytes);
        mem::Offset::build(self.ir, address, bytes)
    }

    /// The address of an item of an array, at a signed index of any width.
    pub(super) fn index(&mut self, base: Value, index: Value, size: usize) -> Value {
        let index = self.resize_scalar(index, self.unit.layout.word(), true);
        let bytes = match self.ir.constant_int(index) {
            Some(index) => self.word(size.wrapping_mul(index as usize)),
            None if size == 1 => index,
            None => {
                let size = self.word(size);
                arith::MulI::build(self.ir, index, size)
            }
        };
        mem::Offset::build(self.ir, base, bytes)
    }

    /// The distance between the items of an array.
    pub(super) fn pitch(&self, ty: Type) -> usize {
        self.unit.layout.size_of(self.cx(), ty).unwrap_or(1) as usize
    }

    /// Memory in the frame, for this op only. Its slots differ in their `purpose`.
    pub(super) fn slot(&mut self, bytes: usize, purpose: &'static str) -> Value {
        let function = self.ir.enclosing::<func::Func>(self.op);
        let entry = function.and_then(|it| self.ir.entry_block(it.body(self.ir)));
        let key = entry.filter(|_| bytes > MAX_OWN_SLOT).map(|entry| (entry, bytes, purpose));
        if let Some(&shared) = key.and_then(|key| self.slots.0.get(&key)) {
            return shared;
        }
        let place = entry.map_or(self.ir.cursor(), |entry| self.ir.start_of(entry));
        let slot = self.ir.build_at(place, |ir| {
            let size = arith::integer(ir, self.unit.layout.word(), bytes as i64);
            mem::Alloca::build(ir, mem::pointer(ir.cx(), 0), size, 16)
        });
        self.slots.0.extend(key.map(|key| (key, slot)));
        slot
    }

    /// Writes a row to the stack, as an array with room for a power of two of lanes.
    pub(super) fn spill(&mut self, row: &Row, purpose: &'static str) -> Value {
        let lanes = row.count.next_power_of_two().max(row.part.lanes);
        let slot = self.slot(lanes * self.pitch(row.part.lane), purpose);
        for (at, &part) in row.parts.iter().enumerate() {
            let address = self.advance(slot, at * self.pitch(row.part.ty));
            mem::Store::create(self.ir, part, address);
        }
        slot
    }

    /// Reads back what [`Self::spill`] wrote.
    pub(super) fn unspill(&mut self, slot: Value, like: &Row) -> Row {
        let load = |at| {
            let address = self.advance(slot, at * self.pitch(like.part.ty));
            mem::Load::build(self.ir, like.part.ty, address)
        };
        like.with((0..like.parts.len()).map(load).collect())
    }

    /// Fills a block by `build`, and ends it with a branch that passes on what that gives.
    fn fill(
        &mut self,
        block: Block,
        next: Block,
        build: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        self.ir.set_cursor(Cursor::End(block));
        let end = mem::Trap::create(self.ir).op();
        self.ir.set_cursor(Cursor::Before(end));
        let values = build(self);
        cf::Br::create(self.ir, next, &values);
        self.ir.replace(end, &[]);
        values
    }

    /// The values that `build` gives for the truth of a condition, of which only one side runs.
    pub(super) fn branch(
        &mut self,
        condition: Value,
        mut build: impl FnMut(&mut Self, bool) -> Values,
    ) -> Values {
        let (resume, (head, join)) = (self.ir.cursor(), split_at_cursor(self.ir));
        let [no, yes] = [(); 2].map(|()| self.ir.insert_block_after(head, &[]));
        cf::CondBr::create(self.ir, condition, yes, &[], no, &[]);
        let values = self.fill(yes, join, |this| build(this, true));
        self.fill(no, join, |this| build(this, false));
        self.ir.set_cursor(resume);
        let loc = self.ir.cursor_loc();
        values.iter().map(|&value| self.ir.add_arg(join, self.ir.ty(value), loc)).collect()
    }

    /// A loop that runs `body` for each index below `count`, which is not 0.
    pub(super) fn repeat(&mut self, count: usize, body: impl FnOnce(&mut Self, Value)) {
        let [zero, one, count] = [0, 1, count].map(|number| self.word(number));
        let (resume, (head, exit)) = (self.ir.cursor(), split_at_cursor(self.ir));
        let latch = self.ir.insert_block_after(head, &[]);
        let top = self.ir.insert_block_after(head, &[self.ir.ty(zero)]);
        let index = self.ir.args(top)[0];
        cf::Br::create(self.ir, top, &[zero]);
        self.fill(top, latch, |this| {
            body(this, index);
            Values::new()
        });
        self.ir.set_cursor(Cursor::End(latch));
        let next = arith::AddI::build(self.ir, index, one);
        let goes_on = arith::CmpI::build(self.ir, arith::IntPredicate::Ne, next, count);
        cf::CondBr::create(self.ir, goes_on, top, &[next], exit, &[]);
        self.ir.set_cursor(resume);
    }
}

/// A lane of a constant vector, or a constant scalar.
pub(super) fn constant_lane(ir: &Ir, value: Value, at: usize) -> Option<Attr> {
    let constant = ir.constant(value)?;
    constant.as_dense(ir.cx()).map_or(Some(constant), |dense| dense.get(ir.cx(), at))
}
