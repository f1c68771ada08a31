//! What single ops cost.

use ropt_dialects::arith::*;
use ropt_dialects::{math, scf, vector};
use ropt_ir::prelude::*;

use super::lanes::lane_bytes;
use crate::optimize::Costs;

/// The work of an op on scalars, its work for each register of lanes unless it goes lane by lane, and its
/// latency in cycles.
#[rustfmt::skip]
pub(super) fn figures(ir: &Ir, op: Op, costs: &Costs) -> (f32, Option<f32>, f32) {
    let def = ir.def(op);
    let is = |defs: &[&OpDef]| defs.contains(&def);
    let types = || ir.operands(op).iter().chain(ir.results(op)).map(|&it| ir.ty(it).lane(ir.cx()));
    let has = |bytes| {
        types().any(|ty| ty.is_int_or_index() && lane_bytes(ty) == Some(bytes) && ty != Type::I1)
    };
    let (float, is_by_constant) = (costs.float_latency as f32, || int(ir, ir.operand(op, 1)));
    match def {
        _ if def.has(Traits::CONSTANT.with(Traits::TERMINATOR)) || is(&[scf::For::DEF]) => {
            (0.0, Some(0.0), 0.0)
        }
        _ if is(&[AddF::DEF, SubF::DEF, MulF::DEF, math::Fma::DEF, vector::Fma::DEF]) => {
            (2.0, Some(2.0), float)
        }
        _ if is(&[AddI::DEF, SubI::DEF, AndI::DEF, OrI::DEF, XOrI::DEF, NegF::DEF, math::AbsF::DEF]) => {
            (1.0, Some(1.0), 1.0)
        }
        _ if is(&[IndexCast::DEF, IndexCastUI::DEF, ExtSI::DEF, ExtUI::DEF, TruncI::DEF, Bitcast::DEF]) => {
            (0.5, Some(3.0), 0.5)
        }
        _ if is(&[MulI::DEF]) => (2.0, Some(if has(8) || has(1) { 10.0 } else { 3.0 }), 3.0),
        _ if is(&[ShLI::DEF, ShRSI::DEF, ShRUI::DEF]) => {
            (1.0, Some(if is_by_constant().is_some() { 2.0 } else { 10.0 }), 1.0)
        }
        _ if is(&[CmpI::DEF, CmpF::DEF, Select::DEF, MinSI::DEF, MaxSI::DEF, MinUI::DEF, MaxUI::DEF, math::AbsI::DEF, math::CopySign::DEF]) => {
            (2.0, Some(if has(8) { 4.0 } else { 2.0 }), 2.0)
        }
        _ if is(&[MinimumF::DEF, MaximumF::DEF, MinNumF::DEF, MaxNumF::DEF]) => {
            (8.0, Some(7.0), 2.0 * float)
        }
        _ if is(&[DivF::DEF, math::Sqrt::DEF, math::Rsqrt::DEF]) => (16.0, Some(20.0), 14.0),
        _ if is(&[SIToFP::DEF, UIToFP::DEF, FPToSI::DEF, FPToUI::DEF]) => {
            (4.0, (!has(8)).then_some(4.0), 6.0)
        }
        _ if is(&[ExtF::DEF, TruncF::DEF, math::Floor::DEF, math::Ceil::DEF, math::Trunc::DEF, math::RoundEven::DEF]) => {
            (3.0, Some(4.0), float)
        }
        _ if is(&[DivSI::DEF, DivUI::DEF, RemSI::DEF, RemUI::DEF]) => {
            (if is_by_constant().is_some() { 8.0 } else { 30.0 }, None, 10.0)
        }
        _ if is(&[scf::If::DEF]) => (6.0, Some(3.0), 1.0),
        _ if def.dialect() == "math" && types().any(Type::is_float) => (80.0, None, 20.0),
        _ => (3.0, None, 2.0),
    }
}
