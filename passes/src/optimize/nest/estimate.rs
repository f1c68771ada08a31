//! What a nest would cost in some shape. Time is in quarters of a cycle, which is about one op.

use ropt_ir::prelude::*;

use super::lanes::Lanes;
use super::model::Nest;
use super::profile::Profile;
use super::vectorize::Stage;
use crate::optimize::Costs;

/// The trips that a loop is taken to make if constants do not tell.
const USUAL_TRIPS: f32 = 160.0;
/// What a loop costs to enter and leave.
const PER_ENTRY: f32 = 16.0;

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

pub(super) fn trips_of(nest: &Nest, number: usize) -> f32 {
    nest.loops[number].trips.map_or(USUAL_TRIPS, |it| it as f32)
}

impl Shape<'_> {
    /// How many trips groups of `width` leave.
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
