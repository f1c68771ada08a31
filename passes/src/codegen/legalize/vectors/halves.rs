//! Vectors of `f16` and `bf16`, which registers of `i16` hold as their bits. They move as those, and the
//! common arithmetic is done on vectors of `f32`. Every other op sees them as scalars.

use ropt_dialects::arith::FloatPredicate::Uno;
use ropt_dialects::arith::*;
use ropt_dialects::math::{AbsF, Ceil, CopySign, Floor, RoundEven, Sqrt, Trunc};
use ropt_dialects::mem::lanes::{Gather, MaskedLoad, MaskedStore, Scatter};
use ropt_dialects::{mem, simd, vector};
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;

use super::builder::{Builder, Row};
use super::registers::Part;
use crate::codegen::legalize::floats::is_special_case;
use crate::codegen::legalize::scalars::halves::{in_other_type, in_single};
use crate::codegen::legalize::types::is_half;
use crate::codegen::legalize::types_of;

#[rustfmt::skip]
static MOVES: &[&OpDef] = &[
    Select::DEF, vector::BitCast::DEF, vector::Broadcast::DEF, vector::FromElements::DEF,
    vector::Extract::DEF, vector::Insert::DEF, vector::Shuffle::DEF,
    mem::Load::DEF, mem::Store::DEF, MaskedLoad::DEF, MaskedStore::DEF, Gather::DEF, Scatter::DEF,
];

#[rustfmt::skip]
static IN_SINGLE: &[&OpDef] = &[
    AddF::DEF, SubF::DEF, MulF::DEF, DivF::DEF, Sqrt::DEF, CmpF::DEF, FPToSI::DEF, FPToUI::DEF,
    MaximumF::DEF, MinimumF::DEF, MaxNumF::DEF, MinNumF::DEF,
    Floor::DEF, Ceil::DEF, Trunc::DEF, RoundEven::DEF,
];

/// The type of the lanes that hold a type of lane.
pub(super) fn as_bits(lane: Type) -> Type {
    if is_half(lane) { Type::I16 } else { lane }
}

impl Builder<'_, '_> {
    /// A row of the bits of halves as a row of those, one by one. Any other row stays.
    pub(super) fn unpack_halves(&mut self, row: Row, lane: Type) -> Row {
        if !is_half(lane) || row.part.is_scalar() {
            return row;
        }
        let parts = self.scalars(&row).parts.into_iter().map(|it| self.retyped(it, lane)).collect();
        Row { count: row.count, part: Part::scalar(lane), parts }
    }

    /// The registers for a row of single halves, if there are any.
    pub(super) fn pack_halves(&mut self, row: &Row) -> Option<Row> {
        self.registers.packed_halves(row.part.lane, row.count)?;
        let bits: Values = row.parts.iter().map(|&it| self.retyped(it, Type::I16)).collect();
        Some(self.row_of(&bits))
    }

    /// Rewrites an op on halves in registers, if it can be done on all lanes at once.
    pub(super) fn on_packed_halves(&mut self) -> Option<Outcome> {
        let (cx, op, def) = (self.cx(), self.op, self.ir.def(self.op));
        let is_packed = |it: &Part| self.registers.packed_halves(it.lane, it.lanes).is_some();
        let half = types_of(self.ir, op).map(|ty| Part::of(cx, ty)).find(is_packed)?.lane;
        if is_special_case(self.ir, op) {
            return None;
        } else if MOVES.contains(&def) {
            in_other_type(self.ir, op, [half, Type::I16], [Bitcast::build; 2]);
        } else if IN_SINGLE.contains(&def) {
            in_single(self.ir, op, half);
        } else if def == Bitcast::DEF {
            let row = self.held_row(self.ir.operand(op, 0));
            return Some(self.finish(&[row]));
        } else {
            let result = if def == ExtF::DEF || def == TruncF::DEF {
                self.convert_halves(half)
            } else {
                self.on_bits()
            }?;
            return Some(self.replace(&[result]));
        }
        Some(Ok(()))
    }

    fn with_lanes(&self, lane: Type) -> Type {
        self.ir.ty(self.ir.result(self.op)).with_element(self.cx(), lane)
    }

    /// An operand, as the bits of its lanes.
    fn bits_of(&mut self, index: usize, lane: Type) -> Value {
        self.make(Bitcast::DEF, &[self.ir.operand(self.op, index)], self.with_lanes(lane))
    }

    /// An op on a vector of integers and a number.
    fn by_number(&mut self, def: &'static OpDef, value: Value, number: i64) -> Value {
        let (cx, ty) = (self.cx(), self.ir.ty(value));
        let number = DenseElements::from_scalars(cx, ty, [Attr::int(cx, ty.lane(cx), number)]);
        let number = Constant::build(self.ir, number);
        self.make(def, &[value, number], ty)
    }

    /// Constants, and the ops on signs.
    fn on_bits(&mut self) -> Option<Value> {
        let (cx, def, sign) = (self.cx(), self.ir.def(self.op), i64::from(i16::MIN));
        let with = |this: &mut Self, operand, def, number| {
            let bits = this.bits_of(operand, Type::I16);
            this.by_number(def, bits, number)
        };
        let bits = match def {
            _ if def == NegF::DEF => with(self, 0, XOrI::DEF, sign),
            _ if def == AbsF::DEF => with(self, 0, AndI::DEF, !sign),
            _ if def == CopySign::DEF => {
                let (size, sign) =
                    (with(self, 0, AndI::DEF, !sign), with(self, 1, AndI::DEF, sign));
                OrI::build(self.ir, size, sign)
            }
            _ => {
                let dense =
                    self.ir.constant(self.ir.results(self.op)[0])?.to_dense(cx)?.as_dense(cx)?;
                let bits =
                    DenseElements::from_bytes(cx, self.with_lanes(Type::I16), dense.bytes().into());
                Constant::build(self.ir, bits)
            }
        };
        Some(Bitcast::build(self.ir, self.ir.ty(self.ir.result(self.op)), bits))
    }

    /// From and to `f32`. A `bf16` is its upper half.
    fn convert_halves(&mut self, half: Type) -> Option<Value> {
        let (input, ty) = (self.ir.operand(self.op, 0), self.ir.ty(self.ir.result(self.op)));
        let (from, to) = (self.part_of(input).lane, self.wanted().0);
        let bits = match (from, to) {
            (_, Type::F64) => {
                let single = ExtF::build(self.ir, self.with_lanes(Type::F32), input);
                return Some(ExtF::build(self.ir, ty, single));
            }
            (Type::F16, Type::F32) => {
                let bits = self.held_row(input);
                let row = self.extend(simd::ExtendHalf::DEF, &bits, to)?;
                return Some(self.whole(ty, &row));
            }
            (Type::F32, _) if half == Type::F16 => {
                let singles = self.row(input);
                let row = self.narrow_floats(simd::NarrowHalf::DEF, &singles, Type::I16)?;
                return Some(self.whole(ty, &row));
            }
            (_, Type::F32) => {
                let bits = self.bits_of(0, Type::I16);
                let wide = ExtUI::build(self.ir, self.with_lanes(Type::I32), bits);
                self.by_number(ShLI::DEF, wide, 16)
            }
            (Type::F32, _) => {
                let bits = self.bits_of(0, Type::I32);
                let upper = self.by_number(ShRUI::DEF, bits, 16);
                let (odd, near) =
                    (self.by_number(AndI::DEF, upper, 1), self.by_number(AddI::DEF, bits, 0x7fff));
                let (rounded, quiet) =
                    (AddI::build(self.ir, near, odd), self.by_number(OrI::DEF, bits, 1 << 22));
                let is_nan = CmpF::build(self.ir, Uno, input, input);
                let chosen = Select::build(self.ir, is_nan, quiet, rounded);
                let lowered = self.by_number(ShRUI::DEF, chosen, 16);
                TruncI::build(self.ir, self.with_lanes(Type::I16), lowered)
            }
            _ => return None,
        };
        Some(Bitcast::build(self.ir, ty, bits))
    }
}
