//! The range of each integer value.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{Domain, Facts, IntRange, Scope};
use crate::def::{InferRange, RangeQuery, Traits};
use crate::interpret::{Datum, LaneMeaning, LaneOp, Precision, TargetDependent};
use crate::{Attr, Ir, Op, Type, Value, sign_extend};

/// An op's meaning is tried on all its operands' values if they have at most this many combinations.
const MAX_COMBINATIONS: i128 = 16;
/// A constant vector with more lanes is taken to hold anything.
const MAX_LANES: i64 = 1024;

/// Bounds on the integers of up to 64 bits, and on all lanes of vectors of them.
pub struct IntRanges {
    facts: Facts<Option<IntRange>>,
}

impl IntRanges {
    /// Analyses the ops in `root`. Without `index_bits`, `index` has 64, and what a [`TargetDependent`] op
    /// gives is known only where that does not matter.
    pub fn new(ir: &Ir, root: Op, scope: Scope, index_bits: Option<u32>) -> Self {
        Self { facts: Facts::new(ir, root, scope, &Ranges { ir, index_bits }) }
    }

    /// `None` for a value of another type, for a newer one, and for one that is never computed.
    pub fn get(&self, value: Value) -> Option<IntRange> {
        self.facts.get(value).copied().flatten()
    }
}

struct Ranges<'a> {
    ir: &'a Ir<'a>,
    index_bits: Option<u32>,
}

impl Ranges<'_> {
    fn width(&self, value: Value) -> Option<u32> {
        match self.ir.ty(value).lane(self.ir.cx()) {
            Type::INDEX => Some(self.index_bits.unwrap_or(64)),
            lane => lane
                .int_width()
                .filter(|&width| (1..=64).contains(&width) && lane == Type::int(width)),
        }
    }

    fn of_constant(&self, constant: Attr, width: u32) -> Option<IntRange> {
        let cx = self.ir.cx();
        let of_lane = |lane: Attr| Some(IntRange::spanning(width, [lane.as_int(cx)?.into()]));
        let Some(dense) = constant.as_dense(cx) else { return of_lane(constant) };
        let count = dense
            .ty
            .element_count(cx)
            .filter(|&count| count > 0 && (count <= MAX_LANES || dense.is_splat(cx)))?;
        let mut lanes = (0..if dense.is_splat(cx) { 1 } else { count as usize })
            .map(|at| of_lane(dense.get(cx, at)?));
        let first = lanes.next()??;
        lanes.try_fold(first, |range, lane| Some(range.union(lane?)))
    }

    /// Runs the op's meaning on each combination of its operands' values.
    fn by_meaning(&self, query: &RangeQuery) -> Option<IntRange> {
        let bounds = query.operands.iter().map(|range| {
            let [(low, high), (least, most)] =
                [range.as_ref()?.signed(), range.as_ref()?.unsigned()];
            let (first, span) =
                if high - low <= most - least { (low, high - low) } else { (least, most - least) };
            (span < MAX_COMBINATIONS).then_some((first, span + 1, range.as_ref()?.width()))
        });
        let bounds: SmallVec<[_; 3]> = bounds.collect::<Option<_>>()?;
        let count = bounds
            .iter()
            .try_fold(1, |count, it| Some(count * it.1).filter(|&it| it <= MAX_COMBINATIONS))?;
        let position = self.ir.results(query.op).iter().position(|&it| it == query.value)?;
        let meaning = LaneOp::of(self.ir, query.op, position, self.index_bits.unwrap_or(64))?;
        let (precision, mut range) = (Cell::default(), None);
        for mut number in 0..count {
            let digit = |&(first, count, width): &(i128, i128, u32)| {
                let operand = Datum::int(first + number % count, width);
                number /= count;
                operand
            };
            let operands: SmallVec<[Datum; 3]> = bounds.iter().map(digit).collect();
            let result = meaning.evaluate(
                self.ir.cx(),
                &precision,
                &SmallVec::<[_; 3]>::from_iter(&operands),
            );
            match result {
                Ok(Datum::Bits(bits)) => {
                    let one = IntRange::spanning(
                        query.width,
                        [sign_extend(bits as i64, query.width).into()],
                    );
                    range = Some(one.union(range.unwrap_or(one)));
                }
                Err(fault) if fault.kind() != crate::interpret::FaultKind::Undefined => {
                    return None;
                }
                _ => {}
            }
        }
        range.filter(|_| precision.get() == Precision::Exact)
    }

    fn range(&self, query: &RangeQuery) -> Option<IntRange> {
        let def = self.ir.def(query.op);
        let range = match self.ir.constant(query.value) {
            Some(constant) => self.of_constant(constant, query.width)?,
            None => self.by_meaning(query).or_else(|| def.interface::<InferRange>()?.0(query))?,
        };
        let is_small = |range: &IntRange| range.unsigned().1 < 1 << 31;
        let is_portable = || {
            is_small(&range) && query.operands.iter().all(|it| it.as_ref().is_some_and(is_small))
        };
        (self.index_bits.is_some() || def.interface::<TargetDependent>().is_none() || is_portable())
            .then_some(range)
    }
}

impl Domain for Ranges<'_> {
    type Fact = Option<IntRange>;

    fn unknown(&self, value: Value) -> Self::Fact {
        self.width(value).map(IntRange::full)
    }

    fn join(&self, old: &Self::Fact, new: &Self::Fact, must_end: bool) -> Self::Fact {
        Some(if must_end { old.as_ref()?.widened((*new)?) } else { old.as_ref()?.union((*new)?) })
    }

    fn knows(&self, op: Op) -> bool {
        let def = self.ir.def(op);
        def.has(Traits::CONSTANT)
            || def.interface::<InferRange>().is_some()
            || def.interface::<LaneMeaning>().is_some()
    }

    fn infer(
        &self,
        op: Op,
        operands: &[Self::Fact],
        values: &[Value],
    ) -> Option<SmallVec<[Self::Fact; 2]>> {
        let range = |&value: &Value| {
            let query = RangeQuery { ir: self.ir, op, value, width: self.width(value)?, operands };
            self.range(&query).or_else(|| self.unknown(value))
        };
        Some(values.iter().map(range).collect())
    }

    fn constant(&self, value: Value, fact: &Self::Fact) -> Option<Attr> {
        let (ty, number) = (self.ir.ty(value), fact.as_ref()?.constant()?);
        ty.is_scalar().then(|| Attr::int(self.ir.cx(), ty, number))
    }
}
