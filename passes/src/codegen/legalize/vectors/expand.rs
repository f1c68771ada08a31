//! Ops that the target lacks on registers, in terms of those that it has.

use ropt_dialects::arith::*;
use ropt_dialects::math::*;
use ropt_dialects::simd;
use ropt_ir::prelude::*;

use super::builder::Builder;
use super::registers::{Part, bits};
use crate::codegen::legalize::division;
use crate::codegen::legalize::floats::number;
use crate::codegen::legalize::formula::formulas;

/// The ops whose shared expansions hold for vectors too, and take a few cheap ops.
static EXPANDED: &[&OpDef] = &[
    MinSI::DEF,
    MinUI::DEF,
    MaxSI::DEF,
    MaxUI::DEF,
    AbsI::DEF,
    AddUIExtended::DEF,
    CountLeadingZeros::DEF,
    CountTrailingZeros::DEF,
    CtPop::DEF,
    NegF::DEF,
    AbsF::DEF,
    CopySign::DEF,
    MaximumF::DEF,
    MinimumF::DEF,
    MaxNumF::DEF,
    MinNumF::DEF,
    ClampF::DEF,
    Rsqrt::DEF,
    IsNaN::DEF,
    IsInf::DEF,
    IsFinite::DEF,
    IsNormal::DEF,
];

impl Builder<'_, '_> {
    /// Does an op by other ops on vectors if the target has the usual ones, and otherwise lane by lane.
    pub(super) fn by_other_ops(&mut self, env: &mut Env) -> Outcome {
        let (def, lacking) = (self.ir.def(self.op), self.lacking.get());
        let whole = self.part_of(self.ir.operand(self.op, 0));
        let part = self.registers.layout(whole.lane, whole.lanes);
        let computes =
            self.compares(part) && (!part.lane.is_float() || self.can::<simd::CmpF>(part));
        let constant = computes.then(|| self.constant_divisor(part)).flatten();
        self.lacking.set(lacking);
        if let Some((divisor, word)) = constant {
            self.take_detour("becomes multiplications and shifts");
            division::by_constant(self.ir, self.op, divisor, word);
            return Ok(());
        } else if def == MulSIExtended::DEF || def == MulUIExtended::DEF {
            return self.wide_product(part);
        }
        if !computes || !EXPANDED.contains(&def) {
            return self.by_lanes();
        }
        self.take_detour("is expanded into other ops on vectors");
        crate::codegen::legalize::expand(self.ir, env, self.op)
    }

    /// The divisor of a division that vector ops can do, and the widest lanes to multiply in.
    fn constant_divisor(&self, part: Part) -> Option<(i64, Type)> {
        let divisor = division::divides(self.ir.def(self.op))
            .then(|| int(self.ir, self.ir.operand(self.op, 1)))??;
        let word = if part.lane == Type::I8 { Type::I16 } else { part.lane };
        let is_cheap = word != Type::I64 || (divisor > 0 && divisor.count_ones() == 1);
        (is_cheap && division::suits(self.ir, self.op, divisor)).then_some((divisor, word))
    }

    /// Both halves of a product, from lanes of twice the width.
    fn wide_product(&mut self, part: Part) -> Outcome {
        let wide = Type::int(2 * bits(part.lane) as u32);
        if !self.can::<MulI>(self.registers.layout(wide, part.lanes)) {
            return self.by_lanes();
        }
        let (signed, [a, b]) =
            (self.ir.is::<MulSIExtended>(self.op), [0, 1].map(|at| self.ir.operand(self.op, at)));
        let halves = formulas(self.ir, [&[a, b]], |[factors]| {
            let product = factors[0].resize(wide, signed) * factors[1].resize(wide, signed);
            vec![factors[0] * factors[1], (product >> factors[0].bits()).resize(part.lane, false)]
        });
        self.replace(&halves)
    }
}

/// Converts unsigned `i32` lanes by their halves, each of which is exact. So only the sum is rounded.
pub(super) fn unsigned_to_float(ir: &mut Ir, input: Value, ty: Type) -> Value {
    let [count, ones] = [16, 0xffff].map(|it| integer(ir, ir.ty(input), it));
    let halves = [ShRUI::build(ir, input, count), AndI::build(ir, input, ones)];
    let [high, low] = halves.map(|half| SIToFP::build(ir, ty, half));
    let weight = number(ir, ty, 65536.0);
    let high = MulF::build(ir, high, weight);
    AddF::build(ir, high, low)
}
