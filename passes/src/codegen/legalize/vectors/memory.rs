//! Loads and stores of whole vectors. None touches a byte that the vector does not have.

use ropt_dialects::{mem, simd};
use ropt_ir::prelude::*;

use super::builder::{Builder, Row};
use super::registers::{Part, bits};

impl Builder<'_, '_> {
    /// How many of the first `used` lanes of one of the smallest registers one access can take.
    fn low_lanes(&self, def: &'static OpDef, part: Part, used: usize) -> usize {
        let bytes = [8, 4].into_iter().find(|&bytes| bytes <= used * part.lane_bytes());
        bytes.filter(|_| self.can_do(def, part)).map_or(0, |bytes| bytes / part.lane_bytes())
    }

    /// Reads the first `used` lanes of a part.
    fn load_part(&mut self, part: Part, address: Value, used: usize) -> Value {
        let size = part.lane_bytes();
        if used == part.lanes {
            return mem::Load::build(self.ir, part.ty, address);
        } else if let Some(half) = self.registers.half(part) {
            let halves = self.load_row(half, address, used).parts;
            return self.join(part, &halves);
        }
        let low = self.low_lanes(simd::LoadLow::DEF, part, used);
        let rest = self.advance(address, low * size);
        let rest = self.load_row(Part::scalar(part.lane), rest, used - low).parts;
        if low == 0 {
            return self.assemble(part, &rest);
        }
        let first = simd::LoadLow::build(self.ir, part.ty, address, (low * size) as i64);
        (low..).zip(rest).fold(first, |value, (at, lane)| self.with_lane((value, at), lane))
    }

    pub(super) fn load_row(&mut self, part: Part, address: Value, count: usize) -> Row {
        let load = |first: usize| {
            let address = self.advance(address, first * part.lane_bytes());
            self.load_part(part, address, part.lanes.min(count - first))
        };
        Row { count, part, parts: (0..count).step_by(part.lanes).map(load).collect() }
    }

    /// Writes the first `used` lanes of a part.
    fn store_part(&mut self, value: Value, address: Value, used: usize) {
        let part = self.part_of(value);
        if used == part.lanes {
            mem::Store::create(self.ir, value, address);
        } else if let Some(half) = self.registers.half(part) {
            let halves = self.regroup(&self.repeated(value, used), half);
            self.store_row(&halves, address);
        } else {
            let low = self.low_lanes(simd::StoreLow::DEF, part, used);
            let rest: Values = (low..used).map(|at| self.lane((value, at))).collect();
            if low > 0 {
                simd::StoreLow::create(self.ir, value, address, (low * part.lane_bytes()) as i64);
            }
            for (at, lane) in (low..).zip(rest) {
                let address = self.advance(address, at * part.lane_bytes());
                mem::Store::create(self.ir, lane, address);
            }
        }
    }

    pub(super) fn store_row(&mut self, row: &Row, address: Value) {
        for (at, &value) in row.parts.iter().enumerate() {
            let address = self.advance(address, at * row.part.lanes * row.part.lane_bytes());
            self.store_part(value, address, row.used(at));
        }
    }

    pub(super) fn legalize_load(&mut self) -> Outcome {
        let ((lane, count), address) = (self.wanted(), self.ir.operand(self.op, 0));
        let row = if bits(lane).is_multiple_of(8) {
            self.load_row(self.registers.layout(lane, count), address, count)
        } else {
            let bytes =
                self.load_row(Part::scalar(Type::I8), address, (count * bits(lane)).div_ceil(8));
            let lanes = self.recut(&bytes.parts, 8, lane, count);
            self.row_of(&lanes)
        };
        self.finish(&[row])
    }

    pub(super) fn legalize_store(&mut self) -> Outcome {
        let [value, address] = [0, 1].map(|at| self.ir.operand(self.op, at));
        let whole = self.part_of(value);
        let row = if bits(whole.lane).is_multiple_of(8) {
            self.row(value)
        } else {
            let ((words, width), count) =
                (self.words(value), (whole.lanes * bits(whole.lane)).div_ceil(8));
            Row {
                count,
                part: Part::scalar(Type::I8),
                parts: self.recut(&words, width, Type::I8, count),
            }
        };
        self.store_row(&row, address);
        self.replace(&[])
    }
}
