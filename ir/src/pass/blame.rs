//! Naming the pass and the rule that broke the IR or panicked, and recording which rules fire.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::Pass;
use crate::rewrite::Pattern;
use crate::{Diagnostic, Ir, Loc, Op};

/// A setting that collects the patterns that rewrite something. Clones share what they collect.
#[derive(Clone, Default)]
pub struct FiredRules(Arc<Mutex<BTreeSet<usize>>>);

impl FiredRules {
    /// Whether a pattern has fired.
    pub fn contains(&self, pattern: &Pattern) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .contains(&std::ptr::from_ref(pattern).addr())
    }

    pub(super) fn add(&self, trail: &Trail) {
        let patterns = trail.fired.iter().map(|&(_, pattern)| std::ptr::from_ref(pattern).addr());
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(patterns);
    }
}

/// What the patterns of the running pass have done.
#[derive(Default)]
pub(crate) struct Trail {
    /// The pattern that is being tried, and the place of its op.
    pub(crate) running: Option<(Loc, &'static Pattern)>,
    /// Whether `fired` is kept.
    pub(crate) is_kept: bool,
    pub(crate) fired: Vec<(Loc, &'static Pattern)>,
}

fn describe(pattern: &Pattern) -> String {
    format!("`{}` ({}:{})", pattern.text, pattern.file, pattern.line)
}

impl Trail {
    /// Adds to the verifier's error. A rule's new ops have the place of the op that it rewrote, so the
    /// suspect is the last rule that worked at the broken op, or else at one of its operands.
    pub(super) fn blame(
        &self,
        error: Diagnostic,
        pass: &dyn Pass,
        ir: &Ir,
        root: Op,
    ) -> Diagnostic {
        let place = error.message().loc;
        let operands =
            ir.walk(root).filter(|&op| ir.loc(op) == place).flat_map(|op| ir.operands(op));
        let producers: Vec<Loc> =
            operands.filter(|&&it| ir.contains_value(it)).map(|&it| ir.value_loc(it)).collect();
        let only_rule =
            self.fired.last().filter(|last| self.fired.iter().all(|it| std::ptr::eq(it.1, last.1)));
        let last_at = |places: &[Loc]| self.fired.iter().rfind(|(loc, _)| places.contains(loc));
        let error = error.note(Loc::UNKNOWN, format!("the pass `{}` left it so", pass.name()));
        match last_at(&[place]).or_else(|| last_at(&producers)).or(only_rule) {
            Some(&(loc, pattern)) => error
                .note(loc, format!("the last rule that it applied here is {}", describe(pattern))),
            None => error,
        }
    }

    pub(super) fn panicked(&self, pass: &dyn Pass, payload: &(dyn Any + Send)) -> Diagnostic {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let reason = text
            .or_else(|| payload.downcast_ref::<&str>().copied())
            .unwrap_or("no reason is given");
        let (loc, rule) = match self.running {
            Some((loc, pattern)) => (loc, format!(" in the rule {}", describe(pattern))),
            None => (Loc::UNKNOWN, String::new()),
        };
        Diagnostic::error(loc, format!("the pass `{}` panicked{rule}: {reason}", pass.name()))
    }
}
