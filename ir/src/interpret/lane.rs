//! The meaning of an op that works on one lane at a time.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{Datum, Fault, Int, Machine, Poison, Round, Run, decode_float, encode_float};
use crate::def::{AttrType, OpDef};
use crate::{Attr, Context, Ir, Loc, Op, Type};

/// The interface of an op that has no effects and computes each lane of a result from the same lane of
/// its operands. A scalar operand counts for all lanes. It is called once for each result.
#[derive(Clone, Copy)]
pub struct LaneMeaning(pub fn(&Lane) -> LaneResult);

/// The interface of an op that is folded, without a target, only to what holds for an `index` of both
/// 32 and 64 bits.
pub struct TargetDependent;

/// Why a lane has no ordinary value.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The lane is poison.
    Poison(Poison),
    /// The op is undefined, for a reason that follows its name: "divides by zero".
    Undefined(&'static str),
    /// The interpreter cannot compute in this type.
    Unsupported,
}

impl From<Poison> for Stop {
    #[inline]
    fn from(poison: Poison) -> Self {
        Stop::Poison(poison)
    }
}

/// What a [`LaneMeaning`] gives.
pub type LaneResult<T = Datum> = Result<T, Stop>;

/// How far the values that a run computed are the only right ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Precision {
    /// They are.
    #[default]
    Exact,
    /// Others would be right too, as a flag or the op's definition allows.
    OneOfSeveral,
    /// They may differ in the last place from what the C library gives, so they are never folded.
    Estimate,
}

/// A [`LaneMeaning`] with its types and attributes, ready to apply.
#[derive(Clone)]
pub struct LaneOp {
    meaning: LaneMeaning,
    /// Each lane type, and its width.
    operands: SmallVec<[(Type, u32); 3]>,
    result: (Type, u32),
    result_index: usize,
    index_bits: u32,
    attrs: SmallVec<[Attr; 2]>,
    loc: Loc,
}

impl LaneOp {
    /// An op of kind `def` on scalars, for use in another op's meaning. `attrs` are in any order.
    ///
    /// # Panics
    /// If `def` has no [`LaneMeaning`].
    pub fn new(def: &OpDef, operands: &[Type], result: Type, attrs: &[Attr]) -> Self {
        Self::with(
            *def.interface().expect("the op has a meaning for lanes"),
            operands,
            result,
            attrs,
        )
    }

    /// The same for a meaning that no op has.
    pub fn with(meaning: LaneMeaning, operands: &[Type], result: Type, attrs: &[Attr]) -> Self {
        let sized = |ty: Type| (ty, ty.bit_width().unwrap_or(64));
        Self {
            meaning,
            operands: operands.iter().copied().map(sized).collect(),
            result: sized(result),
            result_index: 0,
            index_bits: 64,
            attrs: attrs.into(),
            loc: Loc::UNKNOWN,
        }
    }

    /// What computes one result of an op, if it has a [`LaneMeaning`] and its integers are not too wide.
    pub fn of(ir: &Ir, op: Op, result_index: usize, index_bits: u32) -> Option<Self> {
        let sized = |&value| {
            let lane = ir.ty(value).lane(ir.cx());
            Some((lane, Datum::lane_width(ir.cx(), lane, index_bits).ok()?))
        };
        Some(Self {
            meaning: *ir.def(op).interface()?,
            operands: ir.operands(op).iter().map(sized).collect::<Option<_>>()?,
            result: sized(ir.results(op).get(result_index)?)?,
            result_index,
            index_bits,
            attrs: ir.attr_slots(op).iter().flatten().copied().collect(),
            loc: ir.loc(op),
        })
    }

    /// Computes one lane.
    #[inline]
    pub fn apply(&self, machine: &Machine, operands: &[&Datum]) -> Run<Datum> {
        self.evaluate(machine.cx(), &machine.precision, operands)
    }

    /// Computes one lane without a machine. `precision` is lowered if the value is not the only right one.
    #[inline]
    pub fn evaluate(
        &self,
        cx: &Context,
        precision: &Cell<Precision>,
        operands: &[&Datum],
    ) -> Run<Datum> {
        match (self.meaning.0)(&Lane { cx, op: self, operands, precision }) {
            Ok(value) => Ok(value),
            Err(Stop::Poison(poison)) => Ok(Datum::Poison(poison)),
            Err(Stop::Undefined(reason)) => Err(Fault::undefined(reason)),
            Err(Stop::Unsupported) => {
                Err(Fault::unsupported("computes in a float type that is not supported"))
            }
        }
    }

    /// Computes every lane of operands that are vectors of one shape, or scalars.
    pub fn apply_to_lanes(&self, machine: &Machine, operands: &[&Datum]) -> Run<Datum> {
        let Some(vector) = operands.iter().find(|it| matches!(it, Datum::Lanes(_))) else {
            return self.apply(machine, operands);
        };
        let mut lanes = Vec::with_capacity(vector.lanes().len());
        let mut inputs: SmallVec<[&Datum; 3]> = operands.into();
        for at in 0..vector.lanes().len() {
            for (input, operand) in inputs.iter_mut().zip(operands) {
                *input = operand.lanes().get(at).unwrap_or(operand);
            }
            lanes.push(self.apply(machine, &inputs)?);
        }
        Ok(Datum::Lanes(lanes.into()))
    }
}

/// One lane of one op, as its [`LaneMeaning`] sees it. Operands are named by position.
pub struct Lane<'a> {
    cx: &'a Context,
    op: &'a LaneOp,
    operands: &'a [&'a Datum],
    precision: &'a Cell<Precision>,
}

impl Lane<'_> {
    /// All operands, poison or not.
    #[inline]
    pub fn operands(&self) -> &[&Datum] {
        self.operands
    }

    /// An integer operand, read as signed.
    #[inline]
    pub fn signed(&self, operand: usize) -> LaneResult<Int> {
        Ok(self.operands[operand].signed(self.width(operand))?)
    }

    /// An integer operand read as unsigned, or the bits of a float.
    #[inline]
    pub fn unsigned(&self, operand: usize) -> LaneResult<Int> {
        Ok(self.operands[operand].unsigned()?)
    }

    /// A float operand, exactly.
    #[inline]
    pub fn real(&self, operand: usize) -> LaneResult<f64> {
        decode_float(self.ty(operand), self.operands[operand].bits()?).ok_or(Stop::Unsupported)
    }

    /// The type of an operand's lanes.
    #[inline]
    pub fn ty(&self, operand: usize) -> Type {
        self.op.operands[operand].0
    }

    /// The width of an operand's lanes.
    #[inline]
    pub fn width(&self, operand: usize) -> u32 {
        self.op.operands[operand].1
    }

    /// The type of the result's lanes.
    #[inline]
    pub fn result_type(&self) -> Type {
        self.op.result.0
    }

    /// The width of the result's lanes.
    #[inline]
    pub fn result_width(&self) -> u32 {
        self.op.result.1
    }

    /// Which of the op's results is wanted.
    pub fn result_index(&self) -> usize {
        self.op.result_index
    }

    /// The width of `index`.
    pub fn index_bits(&self) -> u32 {
        self.op.index_bits
    }

    /// The op's first attribute of the kind `A`.
    #[inline]
    pub fn attr<A: AttrType>(&self) -> Option<A::Value<'_>> {
        self.op.attrs.iter().find_map(|&attr| A::get(self.cx, attr))
    }

    /// An integer result, wrapped to its width.
    #[inline]
    pub fn int(&self, value: impl Into<Int>) -> LaneResult {
        Ok(Datum::int(value, self.result_width()))
    }

    /// A float result, rounded to the nearest. Computing `+ - * /` or a square root in `f64` and then
    /// rounding gives the correctly rounded result in every narrower type.
    #[inline]
    pub fn float(&self, value: f64) -> LaneResult {
        self.rounded(value, Round::NearestTiesToEven)
    }

    /// A float result, rounded as given.
    #[inline]
    pub fn rounded(&self, value: f64, round: Round) -> LaneResult {
        encode_float(self.result_type(), value, round).map(Datum::Bits).ok_or(Stop::Unsupported)
    }

    /// Makes the lane poison if `condition` holds.
    #[inline]
    pub fn poison_if(&self, condition: bool) -> LaneResult<()> {
        if condition {
            Err(Poison { loc: self.op.loc, is_uninitialized: false }.into())
        } else {
            Ok(())
        }
    }

    /// Records that the result is not the only right one.
    pub fn loosen(&self, precision: Precision) {
        self.precision.set(self.precision.get().max(precision));
    }
}
