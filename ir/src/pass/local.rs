//! Running local passes on the units of a module, in parallel.

use hashbrown::HashSet;

use super::env::Build;
use super::threads::map_in_order;
use super::units::{OPS_NOT_COPIED, Run, Units};
use super::{Env, Pass, PassManager};
use crate::storage::Sizes;
use crate::{Diagnostic, Ident, Ir, Result, SymbolTable};

/// A module with fewer ops is done before a second thread has started.
const OPS_WORTH_THREADS: usize = 2000;

/// Where a unit comes from.
enum Source<'a, 'c> {
    Copy(&'a Run),
    Own(Box<Ir<'c>>),
    Request(Build),
}

impl<'c> Source<'_, 'c> {
    fn own(units: Vec<Ir<'c>>) -> Vec<Self> {
        units.into_iter().map(|unit| Self::Own(Box::new(unit))).collect()
    }

    fn size(&self) -> usize {
        match self {
            Self::Copy(run) => run.size,
            Self::Own(ir) => ir.op_count(),
            Self::Request(_) => 0,
        }
    }
}

/// Where in the list of passes a unit starts.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Before(usize),
    /// This pass has divided what the unit is a part of.
    Divided(usize),
}

/// What came of some units.
struct Done<T> {
    products: Result<Vec<T>>,
    reports: Vec<Diagnostic>,
    /// Each with the position of the pass that made it.
    requests: Vec<(usize, Ident, Build)>,
}

/// Takes each unit through the passes and then `finish`. Requested symbols come after the module's own,
/// in the order in which running one pass at a time would add them.
pub(super) fn run<'c, T: Send>(
    manager: &PassManager,
    passes: &[&dyn Pass],
    (module, mut units): (&mut Ir<'c>, Units),
    reports: &mut Vec<Diagnostic>,
    finish: impl Fn(Ir<'c>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let parallel = manager.may_use_threads() && module.op_count() >= OPS_WORTH_THREADS;
    let mut sources = match units.take_giant(module, parallel) {
        Some(taken) => Source::own(taken),
        None => units.0.iter().map(Source::Copy).collect(),
    };
    let (module, symbols) = (&*module, &SymbolTable::new(module, module.root())?);
    let job = Job { module, symbols, manager, passes, parallel, finish };
    let (mut products, mut requests, mut built) = (Vec::new(), Vec::new(), HashSet::new());
    let mut first_pass = 0;
    loop {
        let mut done = job.all(sources, Start::Before(first_pass));
        reports.append(&mut done.reports);
        requests.append(&mut done.requests);
        products.append(&mut done.products?);
        let Some(earliest) = requests.iter().map(|request| request.0).min() else {
            return Ok(products);
        };
        first_pass = earliest;
        let due = requests.extract_if(.., |request| request.0 == earliest);
        let new = due.filter(|&(_, name, _)| symbols.get(name).is_none() && built.insert(name));
        sources = new.map(|(_, _, build)| Source::Request(build)).collect();
    }
}

/// What all units share.
struct Job<'a, 'c, F> {
    module: &'a Ir<'c>,
    symbols: &'a SymbolTable,
    manager: &'a PassManager,
    passes: &'a [&'a dyn Pass],
    parallel: bool,
    finish: F,
}

impl<'c, T: Send, F: Fn(Ir<'c>) -> Result<T> + Sync> Job<'_, 'c, F> {
    /// Gives what came of the units together, up to the first that failed.
    fn all(&self, sources: Vec<Source<'_, 'c>>, start: Start) -> Done<T> {
        let (mut products, mut reports, mut requests) = (Vec::new(), Vec::new(), Vec::new());
        let each = map_in_order(sources, self.parallel, Source::size, |it| self.one(it, start));
        let outcome = each.into_iter().try_for_each(|mut done| {
            reports.append(&mut done.reports);
            requests.append(&mut done.requests);
            done.products.map(|mut own| products.append(&mut own))
        });
        Done { products: outcome.map(|()| products), reports, requests }
    }

    fn one(&self, source: Source<'_, 'c>, start: Start) -> Done<T> {
        let (mut env, mut requests) = (Env::new(self.module.cx(), self.manager), Vec::new());
        let (Start::Before(first) | Start::Divided(first)) = start;
        env.outer = Some((self.module, self.symbols));
        env.is_verified = start == Start::Before(first) && !matches!(source, Source::Request(_));
        let work = || {
            let mut ir = self.build(source)?;
            for (position, pass) in self.passes.iter().enumerate().skip(first) {
                if start != Start::Divided(position)
                    && env.guarded(*pass, |env| pass.divide(&mut ir, env))?
                    && let Some(units) = Units::split(&ir)
                {
                    let parts = Source::own(units.copy_all(&ir, self.parallel));
                    let mut products = self.finish_divided(ir)?;
                    let mut done = self.all(parts, Start::Divided(position));
                    env.reports.append(&mut done.reports);
                    requests.append(&mut done.requests);
                    products.append(&mut done.products?);
                    return Ok(products);
                }
                let root = ir.root();
                self.manager.run_one(*pass, &mut ir, &mut env, root)?;
                requests
                    .extend(env.requests.drain(..).map(|(name, build)| (position, name, build)));
            }
            Ok(vec![(self.finish)(ir)?])
        };
        Done { products: work(), reports: env.reports, requests }
    }

    /// The module's own arenas hold its outermost op, so they are handed on, though empty.
    fn finish_divided(&self, mut ir: Ir<'c>) -> Result<Vec<T>> {
        if ir.is_unit {
            return Ok(Vec::new());
        }
        ir.clear_body();
        Ok(vec![(self.finish)(ir)?])
    }

    fn build(&self, source: Source<'_, 'c>) -> Result<Ir<'c>> {
        // A long pipeline lowers, which makes more ops, with more attributes.
        let growth = match source.size() {
            size if self.passes.len() > 3 && size < OPS_NOT_COPIED / 2 => Sizes {
                ops: 3 * size,
                operands: 4 * size,
                values: 2 * size,
                attrs: 12 * size,
                ..Sizes::default()
            },
            _ => Sizes::default(),
        };
        match source {
            Source::Copy(run) => Ok(run.copy(self.module, |own| own + growth)),
            Source::Own(mut own) => {
                own.make_room(growth);
                Ok(*own)
            }
            Source::Request(build) => {
                let mut unit = Ir::unit(self.module.cx());
                build(&mut unit).map(|()| unit)
            }
        }
    }
}
