//! Checking a rule against the meanings of its ops.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::choices::Choices;
use super::instance::{Instance, Stock};
use super::refinement::{Run, show};
use super::samples;
use crate::interpret::{Datum, Interpreter};
use crate::pass::{Env, PassManager, Settings};
use crate::print::{PrintOptions, print};
use crate::rewrite::{Pattern, Term};
use crate::{Context, Ir, Op, Type, verify_without_symbols};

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

/// What was done to a rule that passed.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Coverage {
    /// It was run.
    Checked {
        /// The instances that it rewrote.
        instances: usize,
        /// The inputs on which both sides were compared.
        runs: usize,
    },
    /// The checker cannot build its left side, or what a Rust pattern looks for. This is the reason.
    OutOfScope(String),
}

/// A rule that is wrong, or that nothing could be found to match. It prints as a report.
pub struct RuleError {
    report: String,
    is_wrong: bool,
}

impl RuleError {
    /// Whether the report has a counterexample. Otherwise the rule was never seen at work.
    pub fn is_wrong(&self) -> bool {
        self.is_wrong
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl fmt::Debug for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl std::error::Error for RuleError {}

/// Builds instances of a rule's left side, applies the rule, and interprets both sides.
///
/// ```text
/// let cx = ropt::Tool::new().dialect(&TOY).context();
/// for rule in TOY_RULES {
///     RuleChecker::new(&cx).check(rule)?;
/// }
/// ```
pub struct RuleChecker<'c> {
    cx: &'c Context,
    /// What the rules can read through their `env`.
    pub settings: Settings,
    /// The width of `index`.
    pub index_bits: u32,
    /// The scalar types of random instances.
    pub types: Vec<Type>,
    /// The shapes of their vectors.
    pub shapes: &'static [&'static [i64]],
    /// Whether a poison result may become undefined behaviour. A loop that stands for an op branches on
    /// its operands, which does no harm once no optimizer follows.
    pub poison_may_stop: bool,
    /// Whether everything is counted through at small widths, before the random instances.
    pub counts_through: bool,
    /// Multiplies the number of instances.
    pub effort: usize,
    /// Decides the random instances and inputs.
    pub seed: u64,
}

/// The check of one rule.
struct Trial<'a, 'c> {
    checker: &'a RuleChecker<'c>,
    pattern: &'a Pattern,
    left: &'a Term,
    manager: PassManager,
    stock: Stock<'c>,
    rng: Rng,
    instances: usize,
    runs: usize,
    /// Why the last instance that fired could not be run.
    unsupported: Option<String>,
}

impl<'c> RuleChecker<'c> {
    /// A checker for rules whose dialects the context knows.
    pub fn new(cx: &'c Context) -> Self {
        let integers = [1, 4, 8, 16, 32, 64, 128].map(Type::int);
        let types =
            [&integers[..], &[Type::INDEX, Type::F16, Type::BF16, Type::F32, Type::F64]].concat();
        Self {
            cx,
            settings: Settings::default(),
            index_bits: 64,
            types,
            shapes: &[&[2], &[4], &[2, 2]],
            poison_may_stop: false,
            counts_through: true,
            effort: 1,
            seed: 0,
        }
    }

    /// Why the checker cannot build a pattern's left side, if it cannot.
    pub fn obstacle(&self, pattern: &Pattern) -> Option<String> {
        let Some(root) = pattern.root else { return Some("it is written for any op".into()) };
        let vectors = self
            .shapes
            .iter()
            .flat_map(|shape| self.types.iter().map(|&lane| Type::vector(self.cx, shape, lane)));
        let types: Vec<Type> = vectors.chain(self.types.clone()).collect();
        Stock::new(self.cx, self.index_bits)
            .obstacle(pattern.left_side.unwrap_or(&Term::Op(root, &[])), &types)
    }

    /// Checks a rule, or a Rust pattern for one kind of op.
    pub fn check(&self, pattern: &Pattern) -> Result<Coverage, RuleError> {
        if let Some(reason) = self.obstacle(pattern) {
            return Ok(Coverage::OutOfScope(reason));
        }
        let bare = pattern.root.map_or(Term::Anything, |root| Term::Op(root, &[]));
        let (left, stock) =
            (pattern.left_side.unwrap_or(&bare), Stock::new(self.cx, self.index_bits));
        let manager = PassManager { settings: self.settings.clone(), ..PassManager::default() };
        let rng = Rng::with_seed(self.seed);
        let mut trial = Trial {
            checker: self,
            pattern,
            left,
            manager,
            stock,
            rng,
            instances: 0,
            runs: 0,
            unsupported: None,
        };
        let checked = if self.counts_through { trial.count_through() } else { Ok(()) };
        let checked = checked.and_then(|()| trial.draw());
        let is_wrong = checked.is_err();
        let problem = match (checked, trial.unsupported) {
            (Err(problem), _) => problem,
            (Ok(()), _) if trial.runs > 0 => {
                return Ok(Coverage::Checked { instances: trial.instances, runs: trial.runs });
            }
            (Ok(()), reason) if pattern.left_side.is_none() => {
                return Ok(Coverage::OutOfScope(
                    reason.unwrap_or("it rewrites no op that stands alone".into()),
                ));
            }
            (Ok(()), Some(reason)) => format!("was never run: {reason}"),
            (Ok(()), None) => "fired on no instance that the checker built".into(),
        };
        let report =
            format!("{}:{}: the rule `{}` {problem}", pattern.file, pattern.line, pattern.text);
        Err(RuleError { report, is_wrong })
    }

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

impl Trial<'_, '_> {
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
