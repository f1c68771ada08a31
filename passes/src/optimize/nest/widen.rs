//! Subscripts of 32 bits whose arithmetic may wrap, computed as `index` where a run-time test shows that it does not.

use ropt_dialects::arith::IndexCast;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::Rewriter;
use super::guard::Tests;
use super::model::Nest;
use crate::analysis::polynomial::{Polynomial, Sign};

/// With more tests than this, the subscripts stay as they are.
const MAX_TESTS: usize = 16;

impl Rewriter<'_, '_> {
    /// Tells whether anything changed.
    pub(super) fn widen_subscripts(&mut self, ir: &mut Ir, nest: &mut Nest) -> Result<bool> {
        let is_narrow = |&value: &Value| {
            ir.produced_by::<IndexCast>(value).is_some_and(|it| ir.ty(it.input(ir)) == Type::I32)
        };
        let subscripts = nest
            .references
            .iter()
            .flat_map(|it| it.access.place(ir)[1..].iter().copied().zip(&it.subscripts));
        let casts: Vec<Value> = subscripts
            .filter(|it| is_narrow(&it.0) && nest.is_inside(it.0, 0) && !is_counted(nest, it.1))
            .map(|it| it.0)
            .collect();
        let (mut widened, mut tests) = (Vec::<(Value, Polynomial)>::new(), Tests::default());
        for cast in casts {
            let whole = nest.ignoring_wraps(ir, cast);
            if widened.iter().all(|it| it.0 != cast)
                && is_counted(nest, &whole)
                && let Some(clauses) = fitting(ir, nest, &whole)
            {
                clauses.into_iter().for_each(|it| tests.add_clause([it].into_iter().collect()));
                widened.push((cast, whole));
            }
        }
        if widened.is_empty() || tests.count() > MAX_TESTS {
            return Ok(false);
        }
        self.guard.assume(ir, nest, &tests);
        for (cast, whole) in widened {
            let Some(op) = ir.producer(cast) else { continue };
            ir.build_before(op);
            let value = nest.build(ir, &whole);
            ir.replace(op, &[value]);
        }
        let root = nest.op(ir, 0).op();
        crate::transforms::erase_dead(ir, ir.walk(root).collect())?;
        crate::transforms::hoist_invariants(ir, root);
        Ok(true)
    }
}

/// Whether all that changes in it is loop variables.
fn is_counted(nest: &Nest, polynomial: &Polynomial) -> bool {
    polynomial.atoms().all(|atom| {
        !nest.is_inside(nest.algebra.value(atom).0, 0)
            || nest.loops.iter().any(|it| it.variable == atom)
    })
}

/// What must be at least 0 for a subscript to fit 32 bits on all trips.
fn fitting(ir: &Ir, nest: &Nest, subscript: &Polynomial) -> Option<SmallVec<[Polynomial; 1]>> {
    let (mut clauses, all) = (SmallVec::new(), 0..nest.loops.len());
    let (low, high) = (
        nest.bound(subscript, false, all.clone(), &mut clauses)?,
        nest.bound(subscript, true, all, &mut clauses)?,
    );
    clauses.extend([low.shifted(1 << 31), high.scaled(-1).shifted(i32::MAX.into())]);
    clauses.retain(|it: &mut Polynomial| it.as_constant().is_none_or(|number| number < 0));
    let is_testable = |it: &Polynomial| {
        let is_narrow = |atom| {
            let (value, sign) = nest.algebra.value(atom);
            ir.ty(value)
                .int_width()
                .is_some_and(|width| width < 32 || (width, sign) == (32, Sign::Signed))
        };
        it.as_constant().is_none()
            && nest.is_fixed(it, 0)
            && it.atoms().all(is_narrow)
            && it.fits_64_bits()
    };
    clauses.iter().all(is_testable).then_some(clauses)
}
