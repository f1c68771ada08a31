//! What one trip of a loop takes: its work, its registers and its latency.

use hashbrown::{HashMap, HashSet};
use ropt_dialects::scf;
use ropt_ir::prelude::*;

use super::estimate::Cost;
use super::figures::figures;
use super::lanes::{Lanes, Layout, lane_bytes};
use super::model::Nest;
use crate::analysis::alias::Access;
use crate::optimize::Costs;

/// What a loop costs for each trip.
const PER_TRIP: f32 = 3.0;
/// What a value costs on each trip if no register is left for it.
const SPILL: f32 = 6.0;

/// An amount that grows with the number of lanes.
#[derive(Clone, Copy, Default)]
struct Amount {
    fixed: f32,
    per_lane: f32,
    /// For each register that lanes of 1, 2, 4 or 8 bytes fill.
    per_register: [f32; 4],
}

impl Amount {
    fn at(&self, width: i64, costs: &Costs) -> f32 {
        let registers =
            |at: usize| ((width as u32) << at).div_ceil(costs.vector_bytes.max(1)) as f32;
        let vectors: f32 = (0..4)
            .filter(|&at| self.per_register[at] > 0.0)
            .map(|at| self.per_register[at] * registers(at))
            .sum();
        self.fixed + self.per_lane * width as f32 + vectors
    }

    fn add(&mut self, amount: f32, lane_bytes: Option<u32>) {
        *lane_bytes
            .map_or(&mut self.fixed, |bytes| &mut self.per_register[bytes.ilog2() as usize]) +=
            amount;
    }
}

/// One trip of a loop, without the loops in it. Each pair is what the copies of a jam share, and what each has.
#[derive(Clone, Default)]
pub(super) struct Profile {
    work: [Amount; 2],
    /// The registers that stay taken throughout.
    floats: [Amount; 2],
    integers: [f32; 2],
    latency: f32,
}

impl Profile {
    /// `jam` is the bit of the loop whose trips run side by side, or 0.
    pub fn of(
        ir: &Ir,
        nest: &Nest,
        costs: &Costs,
        number: usize,
        lanes: Option<&Lanes>,
        jam: u32,
    ) -> Self {
        let (mut profile, own) = (Self::default(), &nest.loops[number]);
        let is_vector = |value| lanes.is_some_and(|it| it.varies(nest, value));
        let bytes = |value| lane_bytes(ir.ty(value)).filter(|_| is_vector(value));
        let side = |variance: u32| usize::from(variance & jam != 0);
        let registers = |value: Value| {
            let (ty, cx) = (ir.ty(value), ir.cx());
            let total = ty
                .as_vector(cx)
                .and_then(|_| Some(ty.element_count(cx)? * i64::from(lane_bytes(ty.lane(cx))?)));
            total.map_or(1.0, |total| (total as f32 / costs.vector_bytes.max(8) as f32).ceil())
        };
        let hold = |profile: &mut Self, value: Value, as_vector: bool| match ir
            .ty(value)
            .is_int_or_index()
            && !as_vector
        {
            true => profile.integers[side(nest.variance(value))] += 1.0,
            false => profile.floats[side(nest.variance(value))].add(registers(value), bytes(value)),
        };
        let (mut seen, mut ready) = (HashSet::new(), HashMap::new());
        for &arg in &ir.args(own.body)[1..] {
            hold(&mut profile, arg, is_vector(arg));
            ready.insert(arg, 0.0_f32);
        }
        for &(op, _) in nest.ops_in(number).iter().filter(|it| it.1 == number) {
            let variance = nest.variance_of(ir.operands(op)) | nest.variance_of(ir.results(op));
            let (work, (scalar, vector, latency)) =
                (&mut profile.work[side(variance)], figures(ir, op, costs));
            let values = || ir.operands(op).iter().chain(ir.results(op)).copied();
            let is_wide = lanes
                .is_some_and(|it| ir.results(op).iter().any(|result| it.vectors.contains(result)));
            if let Some(access) = Access::of(ir, op) {
                let (value, is_store) = (access.value(ir), access.stored.is_some());
                let (plain, masked) =
                    if is_store { (4.0, costs.masked_store) } else { (2.0, costs.masked_load) };
                match (lanes.map_or((Layout::Same, false), |it| it.accesses[&op]), masked) {
                    ((Layout::Same, _), _) => work.fixed += plain * registers(value),
                    ((Layout::Scattered, _), _) => work.per_lane += plain + 4.0,
                    ((_, true), None) => work.per_lane += plain + 12.0,
                    ((_, true), Some(factor)) => {
                        work.add(plain * factor as f32, lane_bytes(ir.ty(value)))
                    }
                    _ => work.add(plain, lane_bytes(ir.ty(value))),
                }
                if jam != 0 && variance & jam == 0 && !is_store {
                    hold(&mut profile, value, is_vector(value));
                }
                continue;
            } else if is_wide {
                match vector {
                    Some(weight) => {
                        work.add(weight, values().filter_map(|it| lane_bytes(ir.ty(it))).max())
                    }
                    None => work.per_lane += scalar + 4.0,
                }
            } else {
                // Most arithmetic on indices ends up in addressing modes.
                let is_address =
                    scalar <= 2.0 && ir.results(op).iter().all(|&it| ir.ty(it) == Type::INDEX);
                work.fixed += scalar
                    * if is_address { 0.25 } else { values().map(registers).fold(1.0, f32::max) };
            }
            for &value in ir.operands(op).iter().filter(|&&it| !nest.is_inside(it, number)) {
                if (is_wide || !ir.ty(value).is_int_or_index())
                    && !ir.is::<scf::For>(op)
                    && seen.insert(value)
                {
                    hold(&mut profile, value, true);
                }
            }
            if let Some(start) =
                ir.operands(op).iter().filter_map(|it| ready.get(it).copied()).reduce(f32::max)
            {
                ready.extend(ir.results(op).iter().map(|&it| (it, start + latency)));
                profile.latency =
                    if ir.is::<scf::Yield>(op) { 4.0 * start } else { profile.latency };
            }
        }
        let references = nest.references_in(number);
        for (at, it) in references.iter().enumerate().filter(|it| it.1.within == number) {
            let is_near = |other: &super::model::Reference| {
                other.memref == it.memref
                    && other.subscripts.split_last().map(|it| it.1)
                        == it.subscripts.split_last().map(|it| it.1)
            };
            let jammed = nest.chain(number, 0).find(|&it| nest.loops[it].bit == jam);
            let has_own = jammed.is_some_and(|jammed| nest.stride(ir, it, jammed).is_none());
            profile.integers[usize::from(has_own)] +=
                f32::from(!references[..at].iter().any(is_near));
        }
        profile
    }

    /// How many copies of a scalar trip are worth making, and the time that each trip then saves.
    pub fn unrolling(&self) -> Option<(i64, f32)> {
        let work = self.work[0].fixed;
        let copies = if work <= 14.0 { 4 } else { 2 };
        (work <= 28.0 && self.latency < work + PER_TRIP)
            .then_some((copies, PER_TRIP - PER_TRIP / copies as f32))
    }

    pub fn trip(
        &self,
        costs: &Costs,
        width: i64,
        copies: i64,
        widest: u32,
        is_innermost: bool,
    ) -> Cost {
        let both = |[shared, each]: [f32; 2]| shared + copies as f32 * each;
        let work = both(self.work.map(|it| it.at(width, costs)));
        let passing = 1.0 + (width as u32 * widest).div_ceil(costs.vector_bytes.max(1)) as f32;
        let floats = both(self.floats.map(|it| it.at(width, costs))) + passing
            - costs.float_registers as f32;
        let integers = both(self.integers) + 3.0 - costs.integer_registers as f32;
        let spills = if is_innermost { SPILL * (floats.max(0.0) + integers.max(0.0)) } else { 0.0 };
        Cost { time: (work + PER_TRIP).max(self.latency) + spills, size: work / 2.0 }
    }
}
