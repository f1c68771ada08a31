//! What a nest would cost in some shape. Time is in quarters of a cycle, which is about one op.

use hashbrown::{HashMap, HashSet};
use ropt_dialects::arith::*;
use ropt_dialects::{math, scf};
use ropt_ir::prelude::*;

use super::lanes::{Lanes, Layout, lane_bytes};
use super::model::Nest;
use super::vectorize::Stage;
use crate::analysis::alias::Access;
use crate::optimize::Costs;

/// The trips that a loop is taken to make if constants do not tell.
const USUAL_TRIPS: f32 = 160.0;
/// What a loop costs for each trip, and to enter and leave.
const PER_TRIP: f32 = 3.0;
const PER_ENTRY: f32 = 16.0;
/// What a value costs on each trip if no register is left for it.
const SPILL: f32 = 6.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub time: f32,
    /// About the number of instructions.
    pub size: f32,
}

impl Cost {
    fn add(&mut self, trips: f32, body: Cost) {
        if trips > 0.0 {
            self.time += PER_ENTRY.min(4.0 * trips - 4.0).max(0.0) + trips * body.time;
            self.size += body.size + if trips == 1.0 { 0.0 } else { 6.0 };
        }
    }
}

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

/// The work of an op on scalars, its work for each register of lanes unless it goes lane by lane, and its
/// latency in cycles.
fn figures(ir: &Ir, op: Op, costs: &Costs) -> (f32, Option<f32>, f32) {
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
        _ if is(&[
            AddF::DEF,
            SubF::DEF,
            MulF::DEF,
            math::Fma::DEF,
            ropt_dialects::vector::Fma::DEF,
        ]) =>
        {
            (2.0, Some(2.0), float)
        }
        _ if is(&[
            AddI::DEF,
            SubI::DEF,
            AndI::DEF,
            OrI::DEF,
            XOrI::DEF,
            NegF::DEF,
            math::AbsF::DEF,
        ]) =>
        {
            (1.0, Some(1.0), 1.0)
        }
        _ if is(&[
            IndexCast::DEF,
            IndexCastUI::DEF,
            ExtSI::DEF,
            ExtUI::DEF,
            TruncI::DEF,
            Bitcast::DEF,
        ]) =>
        {
            (0.5, Some(3.0), 0.5)
        }
        _ if is(&[MulI::DEF]) => (2.0, Some(if has(8) || has(1) { 10.0 } else { 3.0 }), 3.0),
        _ if is(&[ShLI::DEF, ShRSI::DEF, ShRUI::DEF]) => {
            (1.0, Some(if is_by_constant().is_some() { 2.0 } else { 10.0 }), 1.0)
        }
        _ if is(&[
            CmpI::DEF,
            CmpF::DEF,
            Select::DEF,
            MinSI::DEF,
            MaxSI::DEF,
            MinUI::DEF,
            MaxUI::DEF,
            math::AbsI::DEF,
            math::CopySign::DEF,
        ]) =>
        {
            (2.0, Some(if has(8) { 4.0 } else { 2.0 }), 2.0)
        }
        _ if is(&[MinimumF::DEF, MaximumF::DEF, MinNumF::DEF, MaxNumF::DEF]) => {
            (8.0, Some(7.0), 2.0 * float)
        }
        _ if is(&[DivF::DEF, math::Sqrt::DEF, math::Rsqrt::DEF]) => (16.0, Some(20.0), 14.0),
        _ if is(&[SIToFP::DEF, UIToFP::DEF, FPToSI::DEF, FPToUI::DEF]) => {
            (4.0, (!has(8)).then_some(4.0), 6.0)
        }
        _ if is(&[
            ExtF::DEF,
            TruncF::DEF,
            math::Floor::DEF,
            math::Ceil::DEF,
            math::Trunc::DEF,
            math::RoundEven::DEF,
        ]) =>
        {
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

    fn trip(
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

/// A loop that is to be vectorized, with the profiles of the loops in it.
pub(super) struct Vectors<'a> {
    pub lanes: &'a Lanes,
    pub profiles: Vec<Profile>,
    /// How many registers the widest values fill.
    pub registers: i64,
}

impl<'a> Vectors<'a> {
    pub fn new(ir: &Ir, nest: &Nest, costs: &Costs, lanes: &'a Lanes, jam: u32) -> Self {
        let loops = nest.loops[lanes.number].loops.clone();
        Self {
            lanes,
            profiles: loops.map(|it| Profile::of(ir, nest, costs, it, Some(lanes), jam)).collect(),
            registers: 1,
        }
    }

    /// The widest stage comes first.
    pub fn stages(&self, nest: &Nest, costs: &Costs) -> Vec<Stage> {
        let (number, narrow) =
            (self.lanes.number, i64::from(costs.vector_bytes / self.lanes.widest));
        let wide = narrow * self.registers;
        if let Some(trips) = nest.loops[number].trips {
            let widths = [if trips >= wide { wide } else { 0 }, trips % wide];
            return widths.into_iter().filter(|&it| it > 1).map(Stage::Whole).collect();
        }
        // Around other loops, stores are few, and a scalar trip is dear.
        let masks_well = if nest.is_innermost(number) {
            costs.masked_store == Some(1)
        } else {
            costs.masked_load.is_some()
        };
        if self.lanes.can_be_masked && masks_well && self.lanes.widest >= 4 {
            return vec![Stage::Whole(wide), Stage::Masked(narrow)];
        }
        let rest = [(wide > narrow, narrow), (narrow >= 16, narrow / 4)]
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1);
        [wide].into_iter().chain(rest).map(Stage::Whole).collect()
    }
}

/// A shape that the loops from `first` on could take.
pub(super) struct Shape<'a> {
    pub nest: &'a Nest,
    pub costs: &'a Costs,
    pub first: usize,
    pub scalars: &'a [Profile],
    pub vectors: &'a [Vectors<'a>],
}

/// The trips of a loop, and how many of them groups of `width` leave.
pub(super) fn trips_of(nest: &Nest, number: usize) -> f32 {
    nest.loops[number].trips.map_or(USUAL_TRIPS, |it| it as f32)
}

impl Shape<'_> {
    fn left_over(&self, number: usize, trips: f32, width: i64) -> f32 {
        if self.nest.loops[number].trips.is_some() {
            trips % width as f32
        } else {
            (width - 1) as f32 / 2.0
        }
    }

    /// One run of the first loop, with `copies` of its trips side by side.
    pub fn cost(&self, copies: i64) -> Cost {
        if copies == 1 {
            return self.run(self.first, None, 1);
        }
        let (trips, mut cost) = (trips_of(self.nest, self.first), Cost::default());
        let left = self.left_over(self.first, trips, copies);
        cost.add((trips - left) / copies as f32, self.trip(self.first, None, copies));
        cost.add(left, self.trip(self.first, None, 1));
        cost
    }

    fn run(&self, number: usize, around: Option<(&Vectors, i64)>, copies: i64) -> Cost {
        let (mut trips, mut cost) = (trips_of(self.nest, number), Cost::default());
        for vectors in self.vectors.iter().filter(|it| it.lanes.number == number) {
            for stage in vectors.stages(self.nest, self.costs) {
                let (width, groups, left) = match stage {
                    Stage::Masked(width) => (width, 1.5 * (trips / width as f32).ceil(), 0.0),
                    Stage::Whole(width) => {
                        let left = self.left_over(number, trips, width);
                        (width, (trips - left) / width as f32, left)
                    }
                };
                cost.add(groups, self.trip(number, Some((vectors, width)), copies));
                cost.time += 32.0 * vectors.lanes.reductions.len() as f32;
                trips = left;
            }
        }
        cost.add(trips, self.trip(number, around, copies));
        cost
    }

    fn trip(&self, number: usize, around: Option<(&Vectors, i64)>, copies: i64) -> Cost {
        let (profile, width, widest) = match around {
            Some((it, width)) => (&it.profiles[number - it.lanes.number], width, it.lanes.widest),
            None => (&self.scalars[number - self.first], 1, 0),
        };
        let own = profile.trip(self.costs, width, copies, widest, self.nest.is_innermost(number));
        self.nest
            .children(number)
            .map(|it| self.run(it, around, copies))
            .fold(own, |a, b| Cost { time: a.time + b.time, size: a.size + b.size })
    }
}
