//! Accesses that one trip repeats, with others between them that only a run-time test shows to be elsewhere.

use ropt_ir::prelude::*;

use super::Rewriter;
use super::dependence::Question;
use super::guard::{Needs, Tests};
use super::model::Nest;
use crate::analysis::alias::Access;

impl Rewriter<'_, '_> {
    /// Erases a store that is overwritten unread, and a load of what is at hand. Tells whether there were any.
    pub(super) fn drop_repeats(&mut self, ir: &mut Ir, nest: &Nest) -> Result<bool> {
        let (mut found, mut tests) = (Vec::new(), Tests::default());
        for number in (0..nest.loops.len()).filter(|&it| nest.is_innermost(it)) {
            let references = nest.references_in(number);
            for (at, later) in references.iter().enumerate().filter(|it| !it.1.is_conditional) {
                let Some(from) =
                    references[..at].iter().rposition(|it| it.access.is_same(ir, later.access))
                else {
                    continue;
                };
                let (earlier, is_store, mut needs) =
                    (&references[from], later.access.stored.is_some(), Needs::default());
                let mut between = references[from + 1..at]
                    .iter()
                    .filter(|it| it.access.stored.is_some() != is_store);
                let question = Question { scope: 0, ..Question::new(number, None) };
                if !earlier.is_conditional
                    && (!is_store || earlier.access.stored.is_some())
                    && between
                        .all(|other| nest.are_independent(ir, later, other, question, &mut needs))
                    && needs.of_scope.count() == 0
                {
                    tests.add(needs.of_nest);
                    found.push((earlier.access.op, later.access.op));
                }
            }
        }
        self.guard.assume(ir, nest, &tests);
        // Loads go first, and backwards, so that the access that each takes its value from is still there.
        let (stores, loads): (Vec<&(Op, Op)>, Vec<_>) =
            found.iter().rev().partition(|it| ir.results(it.1).is_empty());
        for &(earlier, load) in loads {
            Access::of(ir, earlier).into_iter().for_each(|it| ir.replace(load, &[it.value(ir)]));
        }
        stores.into_iter().try_for_each(|&(earlier, _)| ir.erase(earlier))?;
        Ok(!found.is_empty())
    }
}
