//! Applying one rule to many instances, and running both sides of each.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::choices::Choices;
use super::instance::{Instance, Stock};
use super::refinement::{Run, show};
use super::{RuleChecker, samples};
use crate::interpret::{Datum, Interpreter};
use crate::pass::{Env, PassManager};
use crate::print::{PrintOptions, print};
use crate::rewrite::{Pattern, Term};
use crate::{Ir, Op, Type, verify_without_symbols};

/// The types at which everything is counted through. Two widths above `i1` let casts nest.
const SMALL_TYPES: &[Type] = &[Type::I1, Type::int(2), Type::int(3)];
/// How many instances are counted through for each list of small types, at most, for an effort of 1.
const SMALL_INSTANCES: usize = 400;
/// How many combinations of inputs are counted through for one instance.
const SMALL_INPUTS: usize = 1000;
/// The random instances that must fire, for an effort of 1, and the inputs of each.
const INSTANCES: usize = 16;
const INPUTS: usize = 32;
/// The inputs of an instance that differs from another only in its flags.
const INPUTS_PER_SETTING: usize = 6;
/// How many random instances may be drawn for each that should fire: of a rule that has not fired yet,
/// and otherwise.
const DRAWS: [usize; 2] = [1500, 25];

/// The check of one rule.
pub(super) struct Trial<'a, 'c> {
    checker: &'a RuleChecker<'c>,
    pattern: &'a Pattern,
    left: &'a Term,
    manager: PassManager,
    stock: Stock<'c>,
    rng: Rng,
    pub instances: usize,
    pub runs: usize,
    /// Why the last instance that fired could not be run.
    pub unsupported: Option<String>,
}

impl<'a, 'c> Trial<'a, 'c> {
    pub fn new(checker: &'a RuleChecker<'c>, pattern: &'a Pattern, left: &'a Term) -> Self {
        Self {
            checker,
            pattern,
            left,
            manager: PassManager { settings: checker.settings.clone(), ..PassManager::default() },
            stock: Stock::new(checker.cx, checker.index_bits),
            rng: Rng::with_seed(checker.seed),
            instances: 0,
            runs: 0,
            unsupported: None,
        }
    }

    /// The error is what the rule does wrong.
    pub fn run(&mut self) -> Result<(), String> {
        if self.checker.counts_through {
            self.count_through()?;
        }
        self.draw()
    }

    /// Every type, constant, attribute and input, at each small width for which there are few enough.
    fn count_through(&mut self) -> Result<(), String> {
        for widths in 1..=SMALL_TYPES.len() {
            let mut next = Some(Choices::new(Vec::new(), None));
            for _ in 0..SMALL_INSTANCES * self.checker.effort {
                let Some(mut choices) = next else { break };
                self.try_instance(&SMALL_TYPES[..widths], &mut choices, INPUTS)?;
                next = choices.successor();
            }
            if next.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Random instances. The first that fires is repeated with each setting of each op's flags.
    fn draw(&mut self) -> Result<(), String> {
        let (wanted, mut fired) = (INSTANCES * self.checker.effort, 0);
        for draw in 0.. {
            let is_patient = self.runs == 0 && self.pattern.left_side.is_some();
            if fired == wanted || draw >= wanted * DRAWS[usize::from(!is_patient)] {
                break;
            }
            let types = self.checker.palette(&mut self.rng);
            let mut choices = Choices::new(Vec::new(), Some(self.rng.u64(..)));
            if !self.try_instance(&types, &mut choices, INPUTS)? {
                continue;
            }
            for (position, choice) in
                choices.script.iter().enumerate().filter(|(_, it)| it.is_flags && fired == 0)
            {
                for setting in 0..choice.options {
                    let mut varied = choices.replay();
                    varied.script[position].taken = setting;
                    self.try_instance(&types, &mut varied, INPUTS_PER_SETTING)?;
                }
            }
            fired += 1;
        }
        Ok(())
    }

    /// Tells whether the rule fired. Inputs that are too many to count through are `samples` random ones.
    fn try_instance(
        &mut self,
        types: &[Type],
        choices: &mut Choices,
        samples: usize,
    ) -> Result<bool, String> {
        let Some(mut after) = self.stock.instance(self.left, types, choices) else {
            return Ok(false);
        };
        let Instance { ir, root, .. } = &mut after;
        let mut env = Env::new(ir.cx(), &self.manager);
        ir.build_before(*root);
        let applied = catch_unwind(AssertUnwindSafe(|| (self.pattern.apply)(ir, &mut env, *root)));
        let verdict =
            match applied {
                Err(_) => None,
                Ok(Ok(())) => Some(env.build_requests(ir).and_then(|_| {
                    ir.ops(ir.body()).try_for_each(|op| verify_without_symbols(ir, op))
                })),
                Ok(Err(_)) => return Ok(false),
            };
        let before = self
            .stock
            .instance(self.left, types, &mut choices.replay())
            .ok_or("cannot be replayed")?;
        self.instances += 1;
        let result_types = |it: &Instance| it.ir.types(it.ir.operands(it.sink));
        let problem = match verdict.ok_or_else(|| format!("panics on\n{}", before.text()))? {
            Err(error) => Err(format!("makes invalid IR: {}", error.message().text)),
            Ok(()) if result_types(&before) != result_types(&after) => {
                Err("changes the type of a result".into())
            }
            Ok(()) => self.compare(&before, &after, choices.seed.is_none(), samples),
        };
        problem.map(|()| true).map_err(|problem| {
            format!("{problem}\nbefore:\n{}after:\n{}", before.text(), after.text())
        })
    }

    fn inputs(&mut self, types: &[Type], wants_all: bool, samples: usize) -> Vec<Vec<Datum>> {
        let domains = types.iter().map(|&ty| samples::all(ty)).collect::<Option<Vec<_>>>();
        let limit = if wants_all { SMALL_INPUTS } else { samples };
        let is_few = |domains: &Vec<Vec<Datum>>| {
            domains.iter().map(Vec::len).fold(1, usize::saturating_mul) <= limit
        };
        let Some(domains) = domains.filter(is_few) else {
            let mut sample =
                |&ty| samples::any(self.stock.cx, &mut self.rng, ty, self.stock.index_bits, 24);
            return (0..samples).map(|_| types.iter().map(&mut sample).collect()).collect();
        };
        domains.iter().fold(vec![Vec::new()], |rows, domain| {
            let extended =
                |row: &Vec<Datum>, value: &Datum| [&row[..], std::slice::from_ref(value)].concat();
            rows.iter()
                .flat_map(|row| domain.iter().map(move |value| extended(row, value)))
                .collect()
        })
    }

    fn compare(
        &mut self,
        before: &Instance,
        after: &Instance,
        wants_all: bool,
        samples: usize,
    ) -> Result<(), String> {
        let (ir, cx) = (&before.ir, self.stock.cx);
        let (input_types, types) =
            (ir.types(ir.args(ir.body())), ir.types(ir.operands(before.sink)));
        let (mut run_before, mut run_after) =
            (before.runner(self.stock.index_bits), after.runner(self.stock.index_bits));
        for inputs in self.inputs(&input_types, wants_all, samples) {
            let (old, new) = (run_before(&inputs), run_after(&inputs));
            if let Some(run) = [&old, &new].into_iter().find(|run| run.is_unsupported()) {
                self.unsupported = Some(run.show(cx, &types));
                break;
            } else if self.checker.poison_may_stop && old.is_poison() {
                continue;
            } else if !old.allows(&new, cx, &types) {
                let (inputs, old, new) =
                    (show(cx, &inputs, &input_types), old.show(cx, &types), new.show(cx, &types));
                return Err(format!(
                    "is wrong for the arguments {inputs}: it turns {old} into {new}"
                ));
            }
            self.runs += 1;
        }
        Ok(())
    }
}

impl Instance<'_> {
    fn ops(&self) -> Vec<Op> {
        self.ir.ops(self.ir.body()).take_while(|&op| op != self.sink).collect()
    }

    fn runner(&self, index_bits: u32) -> impl FnMut(&[Datum]) -> Run {
        let ir: &Ir = &self.ir;
        let mut interpreter = Interpreter::new(ir, std::io::sink()).with_index_bits(index_bits);
        let fragment = interpreter.prepare(ir.args(ir.body()), &self.ops(), ir.operands(self.sink));
        move |inputs| Run {
            results: interpreter.run(&fragment, inputs),
            precision: interpreter.precision(),
        }
    }

    /// The lines inside the module.
    fn text(&self) -> String {
        let text = print(&self.ir, self.ir.root(), &PrintOptions::default());
        let inner = text.lines().skip(1).take_while(|line| *line != "}");
        inner
            .map(|line| {
                line.replace("builtin.unrealized_conversion_cast", "gives")
                    .replace("unrealized_conversion_cast", "gives")
            })
            .map(|line| format!("  {}\n", line.trim_end().trim_end_matches(" to")))
            .collect()
    }
}

impl RuleChecker<'_> {
    /// A few types, so that those of an instance often agree.
    fn palette(&self, rng: &mut Rng) -> Vec<Type> {
        let mut types: Vec<Type> =
            (0..3).filter_map(|_| rng.choice(&self.types).copied()).chain([Type::I1]).collect();
        if let Some(shape) = rng.choice(self.shapes).filter(|_| rng.u8(..4) == 0) {
            let vectors: Vec<Type> =
                types.iter().map(|&lane| Type::vector(self.cx, shape, lane)).collect();
            types.extend(vectors.repeat(2));
        }
        types
    }
}
