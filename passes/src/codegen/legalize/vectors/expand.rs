//! Ops that the target lacks on registers, in terms of those that it has.

use ropt_dialects::arith::*;
use ropt_dialects::math::*;
use ropt_dialects::simd;
use ropt_ir::prelude::*;

use super::builder::Builder;
use crate::codegen::legalize::floats::number;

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
        self.lacking.set(lacking);
        if !computes || !EXPANDED.contains(&def) {
            return self.by_lanes();
        }
        self.take_detour("is expanded into other ops on vectors");
        crate::codegen::legalize::expand(self.ir, env, self.op)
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
