//! A target's vector types, and how any other 1-D vector lies in them.

use ropt_dialects::simd;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::codegen::Machine;
use crate::codegen::legalize::types::{holds, is_half};

/// The sizes in bytes that a vector register may have.
const SIZES: [usize; 3] = [16, 32, 64];
/// The types that its lanes may have.
pub(super) const LANES: [Type; 6] =
    [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64];

/// A type that one register holds: a vector, or a scalar as its one lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Part {
    pub(super) ty: Type,
    pub(super) lane: Type,
    pub(super) lanes: usize,
}

impl Part {
    pub(super) fn of(cx: &Context, ty: Type) -> Self {
        Self { ty, lane: ty.lane(cx), lanes: simd::lanes(cx, ty) }
    }

    pub(super) fn scalar(lane: Type) -> Self {
        Self { ty: lane, lane, lanes: 1 }
    }

    pub(super) fn is_scalar(self) -> bool {
        self.ty == self.lane
    }

    /// The bytes of a lane, if it is whole bytes.
    pub(super) fn lane_bytes(self) -> usize {
        bits(self.lane) / 8
    }
}

pub(super) fn bits(lane: Type) -> usize {
    lane.bit_width().unwrap_or(0) as usize
}

/// The integer type of the same width.
pub(super) fn integer(lane: Type) -> Type {
    Type::int(bits(lane) as u32)
}

/// The vector types that registers hold, from the smallest up.
pub(super) struct Registers(SmallVec<[Part; 18]>);

impl Registers {
    /// Those that have one of some types of lane.
    pub(super) fn new(machine: &Machine, cx: &Context, lanes: &[Type]) -> Self {
        let lanes = lanes.iter().copied().filter(|lane| LANES.contains(lane));
        let all = lanes
            .flat_map(|lane| SIZES.map(|bytes| (lane, bytes * 8 / bits(lane))))
            .map(|(lane, lanes)| Part { ty: Type::vector(cx, &[lanes as i64], lane), lane, lanes });
        Self(all.filter(|part| holds(machine, cx, part.ty)).collect())
    }

    pub(super) fn with_lane(&self, lane: Type) -> impl DoubleEndedIterator<Item = Part> {
        self.0.iter().copied().filter(move |part| part.lane == lane)
    }

    pub(super) fn exact(&self, lane: Type, lanes: usize) -> Option<Part> {
        self.with_lane(lane).find(|part| part.lanes == lanes)
    }

    pub(super) fn half(&self, part: Part) -> Option<Part> {
        self.exact(part.lane, part.lanes / 2)
    }

    /// The register of the same size with other lanes.
    pub(super) fn viewed_as(&self, part: Part, lane: Type) -> Option<Part> {
        self.exact(lane, part.lanes * bits(part.lane) / bits(lane).max(1))
    }

    /// The register of integers that has the same shape: the type of a mask for it.
    pub(super) fn integers(&self, part: Part) -> Option<Part> {
        self.exact(integer(part.lane), part.lanes)
    }

    /// What a vector is made of: the smallest register with enough lanes, or else the largest, or scalars.
    pub(super) fn layout(&self, lane: Type, count: usize) -> Part {
        let fitting = self.with_lane(lane).find(|part| part.lanes >= count);
        let register = fitting.or_else(|| self.with_lane(lane).next_back());
        register.filter(|_| count > 1).unwrap_or(Part::scalar(lane))
    }

    /// For a vector of `f16` or `bf16`, the register of `i16` that holds its bits, if one does.
    pub(super) fn packed_halves(&self, lane: Type, count: usize) -> Option<Part> {
        is_half(lane).then(|| self.layout(Type::I16, count)).filter(|part| !part.is_scalar())
    }

    /// The lanes of a mask that nothing asks a width of: the likeliest of those that fit in one register.
    pub(super) fn mask_lane(&self, count: usize) -> Type {
        let fits = |&lane: &Type| self.with_lane(lane).any(|part| part.lanes >= count);
        match count {
            _ if count == 1 || self.with_lane(Type::I8).next().is_none() => Type::I1,
            2 if fits(&Type::I64) => Type::I64,
            _ => [Type::I32, Type::I16].into_iter().find(fits).unwrap_or(Type::I8),
        }
    }

    /// The types that stand for a vector between blocks and functions. `None` refuses it.
    pub(super) fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        let vector = ty.as_vector(cx).filter(|it| it.shape.len() == 1 && !it.scalable[0])?;
        let count = vector.shape[0] as usize;
        let lane = if vector.element == Type::I1 { self.mask_lane(count) } else { vector.element };
        let part = self.packed_halves(lane, count).unwrap_or_else(|| self.layout(lane, count));
        Some(Types::from_elem(part.ty, count.div_ceil(part.lanes)))
    }
}
