//! Choosing the loops of a nest that are vectorized and jammed, and by how much.

use ropt_ir::prelude::*;

use super::estimate::{Cost, Shape, Vectors, trips_of};
use super::guard::Needs;
use super::jam;
use super::lanes::{Lanes, Layout};
use super::model::Nest;
use super::profile::Profile;
use super::vectorize::Stage;
use crate::optimize::Costs;

/// What is done to one loop and those in it, behind one set of tests.
#[derive(Clone)]
pub(super) struct Action {
    pub number: usize,
    /// How many of its trips run side by side.
    pub copies: i64,
    /// The loops, it or in it, that are vectorized.
    pub vectors: Vec<(usize, Vec<Stage>)>,
    pub needs: Needs,
}

/// Actions, and by how much they beat doing nothing.
#[derive(Clone, Default)]
struct Plan {
    gain: f32,
    actions: Vec<Action>,
}

impl Plan {
    fn add(&mut self, other: Plan) {
        self.gain += other.gain;
        self.actions.extend(other.actions);
    }

    fn or_better(self, other: Option<Plan>) -> Plan {
        other.filter(|it| it.gain > self.gain).unwrap_or(self)
    }
}

pub(super) struct Planner<'a> {
    ir: &'a Ir<'a>,
    nest: &'a Nest,
    costs: &'a Costs,
    /// The time that one more instruction has to save.
    price: f32,
    scalars: Vec<Profile>,
    /// For each loop, its lanes or why it has none.
    pub lanes: Vec<Result<Lanes, &'static str>>,
}

/// More lanes would leave too many trips to the narrower stages.
const MAX_LANES: i64 = 64;

pub(super) const NO_GAIN: &str = "it would not pay";

impl<'a> Planner<'a> {
    pub fn new(ir: &'a Ir, nest: &'a Nest, costs: &'a Costs, price: f32) -> Self {
        let scalars =
            (0..nest.loops.len()).map(|it| Profile::of(ir, nest, costs, it, None, 0)).collect();
        Self {
            ir,
            nest,
            costs,
            price,
            scalars,
            lanes: nest.loops.iter().map(|_| Err(NO_GAIN)).collect(),
        }
    }

    pub fn plan(&mut self) -> Vec<Action> {
        self.best(0, 1.0).0.actions
    }

    /// The best plan for a loop that runs so often, and the best that jams nothing.
    fn best(&mut self, number: usize, runs: f32) -> (Plan, Plan) {
        let (mut best, mut plain) = (Plan::default(), Plan::default());
        for child in self.nest.children(number) {
            let (own_best, own_plain) = self.best(child, runs * trips_of(self.nest, number));
            best.add(own_best);
            plain.add(own_plain);
        }
        let before = self.shape(number, &self.scalars[number..], &[]).cost(1);
        let jammed = match self.nest.is_innermost(number) {
            true => self.unrolled(number, runs, before),
            false => self.jammed(number, &plain, runs, before),
        };
        let vectorized = self.vectorized(number, runs, before);
        (best.or_better(jammed).or_better(vectorized.clone()), plain.or_better(vectorized))
    }

    fn shape<'b>(
        &'b self,
        first: usize,
        scalars: &'b [Profile],
        vectors: &'b [Vectors],
    ) -> Shape<'b> {
        Shape { nest: self.nest, costs: self.costs, first, scalars, vectors }
    }

    fn gain(&self, runs: f32, before: Cost, after: Cost) -> f32 {
        runs * (before.time - after.time) - self.price * (after.size - before.size)
    }

    /// What tests cost: they run, and keep a second copy of the loop.
    fn burden(&self, runs: f32, before: Cost, needs: &Needs) -> f32 {
        let tests = needs.of_scope.count() as f32;
        if needs.is_empty() {
            0.0
        } else {
            6.0 * tests * runs + self.price * (before.size + 6.0 * tests)
        }
    }

    /// Only a number that divides cheaply suits a count of trips that is not known.
    fn factors(&self, number: usize, most: i64) -> impl Iterator<Item = i64> {
        let is_known = self.nest.loops[number].trips.is_some();
        (1..=most).filter(move |it| is_known || it.count_ones() == 1 || *it == 6)
    }

    fn vectorized(&mut self, number: usize, runs: f32, before: Cost) -> Option<Plan> {
        let (ir, nest, costs) = (self.ir, self.nest, self.costs);
        let is_consecutive = |it| matches!(nest.stride(ir, it, number), Some(1 | -1));
        let mut inner =
            nest.references_in(number).iter().filter(|it| it.within != number).peekable();
        if costs.vector_bytes == 0 {
            self.lanes[number] = Err("the target has no vectors");
            return None;
        } else if nest.loops[number].trips.is_some_and(|it| it < 2)
            || (inner.peek().is_some() && !inner.any(is_consecutive))
        {
            return None;
        }
        self.lanes[number] = Lanes::of(ir, nest, number);
        let lanes = self.lanes[number].as_ref().ok()?;
        let mut vectors = [Vectors::new(ir, nest, costs, lanes, 0)];
        let mut choices = Vec::new();
        // Lanes that are accessed alone each wait in a register of their own.
        let mut innermost =
            nest.references_in(number).iter().filter(|it| nest.is_innermost(it.within));
        let is_scattered = innermost.any(|it| lanes.accesses[&it.access.op].0 == Layout::Scattered);
        let most = if is_scattered {
            1
        } else if nest.is_innermost(number) {
            4
        } else {
            8
        };
        for registers in self.factors(
            number,
            most.min(MAX_LANES * i64::from(lanes.widest) / i64::from(costs.vector_bytes)),
        ) {
            vectors[0].registers = registers;
            let gain = self.gain(
                runs,
                before,
                self.shape(number, &self.scalars[number..], &vectors).cost(1),
            );
            choices.push((gain, vectors[0].stages(nest, costs)));
        }
        let best = choices.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut obstacle = NO_GAIN;
        for (gain, stages) in [best, &choices[0]].into_iter().filter(|it| it.0 > 0.0) {
            match lanes.legality(ir, nest, widest(stages), number) {
                Ok(needs) => {
                    let (gain, vectors) =
                        (gain - self.burden(runs, before, &needs), vec![(number, stages.clone())]);
                    return Some(Plan {
                        gain,
                        actions: vec![Action { number, copies: 1, vectors, needs }],
                    });
                }
                Err(reason) => obstacle = reason,
            }
        }
        self.lanes[number] = Err(obstacle);
        None
    }

    /// Only a loop that spends much of its time on counting and jumping gains.
    fn unrolled(&self, number: usize, runs: f32, before: Cost) -> Option<Plan> {
        let own = &self.nest.loops[number];
        let (copies, saved) = self.scalars[number]
            .unrolling()
            .filter(|_| own.step.is_some() && own.trips.is_none_or(|it| it >= 16))?;
        let after = Cost {
            time: before.time - saved * trips_of(self.nest, number),
            size: before.size * (1 + copies) as f32,
        };
        let actions = vec![Action { number, copies, vectors: Vec::new(), needs: Needs::default() }];
        Some(Plan { gain: self.gain(runs, before, after), actions })
    }

    /// `inner` vectorizes loops inside it, which is kept, but perhaps at another width.
    fn jammed(&self, number: usize, inner: &Plan, runs: f32, before: Cost) -> Option<Plan> {
        let (ir, nest, costs, own) = (self.ir, self.nest, self.costs, &self.nest.loops[number]);
        let is_vectorized = |it| inner.actions.iter().any(|action| action.number == it);
        let is_carrying = |it: usize| ir.args(nest.loops[it].body).len() > 1;
        let is_shared = |it: &super::model::Reference| {
            it.within != number && nest.variance_of(it.access.place(ir)) & own.bit == 0
        };
        let is_near = nest
            .children(number)
            .any(|it| nest.is_innermost(it) || is_vectorized(it) || is_carrying(it));
        if !is_near
            || !(own.loops.clone().skip(1).any(is_carrying)
                || nest.references_in(number).iter().any(is_shared))
        {
            return None;
        }
        // Copies that only repeat the same work on the same data would wait for each other.
        if nest
            .references_in(number)
            .iter()
            .all(|it| nest.variance_of(it.access.place(ir)) & own.bit == 0)
        {
            return None;
        }
        let scalars: Vec<_> =
            own.loops.clone().map(|it| Profile::of(ir, nest, costs, it, None, own.bit)).collect();
        let lanes = inner.actions.iter().filter_map(|it| self.lanes[it.number].as_ref().ok());
        let mut vectors: Vec<_> =
            lanes.map(|it| Vectors::new(ir, nest, costs, it, own.bit)).collect();
        // A little gain is not to be trusted, since the copies also spread the accesses.
        let (mut best, mut gain) = (None, inner.gain + 0.1 * (runs * before.time - inner.gain));
        for registers in self.factors(
            inner.actions.first().map_or(number, |it| it.number),
            if vectors.is_empty() { 1 } else { 4 },
        ) {
            vectors.iter_mut().for_each(|it| it.registers = registers);
            for copies in self.factors(number, own.trips.unwrap_or(8).min(8)).skip(1) {
                let own =
                    self.gain(runs, before, self.shape(number, &scalars, &vectors).cost(copies));
                if own > gain {
                    (best, gain) = (Some((registers, copies)), own);
                }
            }
        }
        let (registers, copies) = best?;
        let mut action = Action {
            number,
            copies,
            vectors: Vec::new(),
            needs: jam::legality(ir, nest, number, copies).ok()?,
        };
        for it in &mut vectors {
            it.registers = registers;
            let mut stages = it.stages(nest, costs);
            // Copies hand elements on through plain loads and stores alone.
            if nest.is_innermost(it.lanes.number)
                || it.lanes.accesses.values().any(|it| it.0 == Layout::Scattered)
            {
                stages.iter_mut().for_each(|stage| *stage = Stage::Whole(widest(&[*stage])));
                stages.dedup();
            }
            action.needs.add(it.lanes.legality(ir, nest, widest(&stages), number).ok()?);
            action.vectors.push((it.lanes.number, stages));
        }
        action.needs.are_few().then(|| Plan {
            gain: gain - self.burden(runs, before, &action.needs),
            actions: vec![action],
        })
    }
}

/// The lanes of the first stage.
pub(super) fn widest(stages: &[Stage]) -> i64 {
    stages.first().map_or(1, |&(Stage::Whole(width) | Stage::Masked(width))| width)
}
