//! The ops that combine lanes, or products of lanes, in a nest of loops.

use ropt_ir::prelude::*;
use smallvec::{SmallVec, smallvec};

use crate::rewriting::build_plain;
use crate::vector::types::shape;
use crate::vector::{CombiningKind, Contract, MultiReduction, OuterProduct, Reduction};

/// For each dimension of a value, the loop that it follows.
type Loops = SmallVec<[usize; 4]>;

/// A `reduction`, `multi_reduction`, `outerproduct` or `contract`. Each step of the loops, in row-major
/// order, combines the product of a lane of each factor into a lane of the result. A mask has a lane for
/// each step.
pub struct Accumulation {
    /// How many steps each loop takes.
    pub extents: Shape,
    /// One or two values, and the loops that their dimensions follow.
    pub factors: SmallVec<[(Value, Loops); 2]>,
    /// The loops that the result's dimensions follow.
    pub result_loops: Loops,
    /// What the result starts as. Without it, each lane starts as its first term.
    pub acc: Option<Value>,
    /// How terms are combined.
    pub kind: CombiningKind,
    /// Whether a product and its addition are rounded once.
    pub is_fused: bool,
}

impl Accumulation {
    /// Whether an op is one of those four.
    pub fn describes(ir: &Ir, op: Op) -> bool {
        [Reduction::DEF, MultiReduction::DEF, OuterProduct::DEF, Contract::DEF]
            .contains(&ir.def(op))
    }

    /// The plan of one of those four ops, or why the op has no meaning.
    pub fn of(ir: &Ir, op: Op) -> Result<Self> {
        let (cx, result) = (ir.cx(), ir.result(op));
        let (from, to) = (ir.ty(ir.operand(op, 0)).lane(cx), ir.ty(result).lane(cx));
        let plan = if let Some(op) = ir.cast::<Reduction>(op) {
            Self::reducing(ir, op.source(ir), &[0], op.acc(ir), op.kind(ir))
        } else if let Some(op) = ir.cast::<MultiReduction>(op) {
            Self::reducing(ir, op.source(ir), op.reduction_dims(ir), Some(op.acc(ir)), op.kind(ir))
        } else if let Some(op) = ir.cast::<OuterProduct>(op) {
            let (extents, kind) = (Shape::from_slice(shape(ir, result)), op.kind(ir));
            Self {
                factors: smallvec![
                    (op.lhs(ir), smallvec![0]),
                    (op.rhs(ir), (1..extents.len()).collect())
                ],
                result_loops: (0..extents.len()).collect(),
                extents,
                acc: op.acc(ir),
                kind,
                is_fused: to.is_float() && kind == CombiningKind::Add,
            }
        } else {
            let op = Contract::assume(op);
            let [lhs, rhs, result_loops] = op.loops(ir);
            Self {
                extents: op.extents(ir),
                factors: smallvec![(op.lhs(ir), lhs), (op.rhs(ir), rhs)],
                result_loops,
                acc: Some(op.acc(ir)),
                kind: op.kind(ir),
                is_fused: false,
            }
        };
        let are_alike =
            (from.is_float() && to.is_float()) || from.int_width().and(to.int_width()).is_some();
        let extends = from == to || (are_alike && from.bit_width() < to.bit_width());
        ensure!(ir, op, extends, "cannot extend lanes of {} to {}", from.show(cx), to.show(cx));
        plan.kind.verify(ir, op, to)?;
        Ok(plan)
    }

    fn reducing(
        ir: &Ir,
        source: Value,
        reduced: &[i64],
        acc: Option<Value>,
        kind: CombiningKind,
    ) -> Self {
        let extents = Shape::from_slice(shape(ir, source));
        let loops = 0..extents.len();
        Self {
            extents,
            factors: smallvec![(source, loops.clone().collect())],
            result_loops: loops.filter(|&at| !reduced.contains(&(at as i64))).collect(),
            acc,
            kind,
            is_fused: false,
        }
    }
}

impl CombiningKind {
    /// The lane that leaves any other as it is.
    pub fn neutral(self, cx: &Context, lane: Type) -> Attr {
        let number = |value: f64| match lane.as_float() {
            Some(format) => Attr::float_bits(cx, lane, format.round(value)),
            None => Attr::int(cx, lane, value as i64),
        };
        let sign_bit =
            || num_bigint::BigInt::from(1) << lane.bit_width().unwrap_or(64).saturating_sub(1);
        match self {
            Self::Add | Self::Or | Self::Xor | Self::MaxUI => number(-0.0),
            Self::Mul => number(1.0),
            Self::And | Self::MinUI => number(-1.0),
            Self::MinSI => Attr::big_int(cx, lane, &(sign_bit() - 1)),
            Self::MaxSI => Attr::big_int(cx, lane, &sign_bit()),
            Self::MinNumF | Self::MaxNumF => number(f64::NAN),
            Self::MinimumF => number(f64::INFINITY),
            Self::MaximumF => number(f64::NEG_INFINITY),
        }
    }

    /// What a masked reduction without an accumulator starts from. An empty sum is +0.
    pub fn start(self, cx: &Context, lane: Type) -> Attr {
        if self == Self::Add && lane.is_float() {
            Attr::float_bits(cx, lane, 0)
        } else {
            self.neutral(cx, lane)
        }
    }

    /// Makes the op that combines two values of one type, lane by lane.
    pub fn combine(self, ir: &mut Ir, lhs: Value, rhs: Value) -> Value {
        let ty = ir.ty(lhs);
        build_plain(ir, self.arith_op(ty.lane(ir.cx())), &[lhs, rhs], ty)
    }

    /// The op of `arith` that combines two lanes of that type.
    pub fn arith_op(self, lane: Type) -> &'static OpDef {
        use crate::arith::*;
        match self {
            Self::Add if lane.is_float() => AddF::DEF,
            Self::Mul if lane.is_float() => MulF::DEF,
            Self::Add => AddI::DEF,
            Self::Mul => MulI::DEF,
            Self::MinUI => MinUI::DEF,
            Self::MinSI => MinSI::DEF,
            Self::MinNumF => MinNumF::DEF,
            Self::MaxUI => MaxUI::DEF,
            Self::MaxSI => MaxSI::DEF,
            Self::MaxNumF => MaxNumF::DEF,
            Self::And => AndI::DEF,
            Self::Or => OrI::DEF,
            Self::Xor => XOrI::DEF,
            Self::MinimumF => MinimumF::DEF,
            Self::MaximumF => MaximumF::DEF,
        }
    }
}
