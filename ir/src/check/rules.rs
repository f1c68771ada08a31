//! Checking a rule against the meanings of its ops.

use std::fmt;

use super::instance::Stock;
use super::trial::Trial;
use crate::pass::Settings;
use crate::rewrite::{Pattern, Term};
use crate::{Context, Type};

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
    pub(super) cx: &'c Context,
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
        let mut trial = Trial::new(self, pattern, pattern.left_side.unwrap_or(&bare));
        let checked = trial.run();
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
}
