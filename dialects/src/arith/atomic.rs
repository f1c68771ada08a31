//! The ways in which an atomic update or a parallel reduction combines two values.

use ropt_ir::interpret::{Datum, Fault, Int, LaneMeaning, LaneOp, Round, Run, encode_float};
use ropt_ir::prelude::*;

use super::*;
use crate::rewriting::build_plain;

impl AtomicKind {
    /// `None` for an assignment.
    fn op(self) -> Option<&'static OpDef> {
        Some(match self {
            Self::Assign => return None,
            Self::AddF => AddF::DEF,
            Self::AddI => AddI::DEF,
            Self::AndI => AndI::DEF,
            Self::MaximumF => MaximumF::DEF,
            Self::MaxNumF => MaxNumF::DEF,
            Self::MaxS => MaxSI::DEF,
            Self::MaxU => MaxUI::DEF,
            Self::MinimumF => MinimumF::DEF,
            Self::MinNumF => MinNumF::DEF,
            Self::MinS => MinSI::DEF,
            Self::MinU => MinUI::DEF,
            Self::MulF => MulF::DEF,
            Self::MulI => MulI::DEF,
            Self::OrI => OrI::DEF,
            Self::XOrI => XOrI::DEF,
        })
    }

    /// Makes the op that combines `old` with `new`.
    pub fn combine(self, ir: &mut Ir, old: Value, new: Value) -> Value {
        self.op().map_or(new, |def| build_plain(ir, def, &[old, new], ir.ty(old)))
    }

    /// What combines an old value of type `ty` with a new one, lane by lane.
    pub(crate) fn meaning(self, ty: Type) -> LaneOp {
        const ASSIGN: LaneMeaning = LaneMeaning(|lane| Ok(lane.operands()[1].clone()));
        match self.op() {
            Some(def) => LaneOp::new(def, &[ty, ty], ty, &[]),
            None => LaneOp::with(ASSIGN, &[ty, ty], ty, &[]),
        }
    }

    /// The scalar of type `ty` that a reduction of this kind starts from.
    pub fn neutral(self, ty: Type) -> Run<Datum> {
        let width = ty.bit_width().unwrap_or(64);
        let float = |value| encode_float(ty, value, Round::NearestTiesToEven).map(Datum::Bits);
        let neutral = match self {
            Self::AddI | Self::OrI | Self::XOrI | Self::MaxU => Some(Datum::int(0, width)),
            Self::MulI => Some(Datum::int(1, width)),
            Self::AndI | Self::MinU => Some(Datum::int(-1, width)),
            Self::MaxS => Some(Datum::int(Int::from(1) << (width - 1), width)),
            Self::MinS => Some(Datum::int((Int::from(1) << (width - 1)) - 1, width)),
            Self::AddF => float(0.0),
            Self::MulF => float(1.0),
            Self::MaximumF => float(f64::NEG_INFINITY),
            Self::MinimumF => float(f64::INFINITY),
            Self::MaxNumF | Self::MinNumF => float(f64::NAN),
            Self::Assign if ty.is_float() => float(0.0),
            Self::Assign => ty.is_int_or_index().then(|| Datum::int(0, width)),
        };
        neutral.ok_or_else(|| Fault::unsupported("has a reduction without a neutral value"))
    }
}
