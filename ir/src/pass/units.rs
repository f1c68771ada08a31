//! Running local passes on the pieces of a module, in parallel.

use std::sync::Mutex;

use hashbrown::HashSet;

use super::env::Build;
use super::{Env, Pass, PassManager};
use crate::def::Traits;
use crate::{Diagnostic, Ident, Ir, Mapping, Op, Result, SymbolTable};

/// A module with fewer ops is done before a second thread has started.
const OPS_WORTH_THREADS: usize = 2000;

/// A module, divided into runs of top-level ops: each function alone, and the ops between them.
pub(super) struct Units<'a, 'c> {
    module: &'a Ir<'c>,
    runs: Vec<Vec<Op>>,
}

enum Source<'a> {
    Copy(&'a [Op]),
    Request(Build),
}

/// What came of one unit.
struct Done<T> {
    product: Result<T>,
    reports: Vec<Diagnostic>,
    /// Each with the position of the pass that made it.
    requests: Vec<(usize, Ident, Build)>,
}

impl<'a, 'c> Units<'a, 'c> {
    /// `None` if values flow between the top-level ops, or they are not all symbols or isolated.
    pub(super) fn split(module: &'a Ir<'c>) -> Option<Self> {
        let ops: Vec<Op> = module.ops(module.body()).collect();
        let stands_alone = |&op: &Op| {
            module.has(op, Traits::SYMBOL.with(Traits::ISOLATED)) && module.results(op).is_empty()
        };
        let is_flat =
            |op: Op| module.regions(op).iter().all(|&region| module.entry_block(region).is_none());
        let runs = ops.chunk_by(|&a, &b| is_flat(a) && is_flat(b)).map(<[Op]>::to_vec).collect();
        ops.iter().all(stands_alone).then_some(Self { module, runs })
    }

    /// Requested symbols come after the module's own, in the order in which running one pass at a time
    /// would add them.
    pub(super) fn run<T: Send>(
        &self,
        manager: &PassManager,
        passes: &[&dyn Pass],
        reports: &mut Vec<Diagnostic>,
        finish: impl Fn(Ir<'c>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let symbols = SymbolTable::new(self.module, self.module.root())?;
        let parallel = manager.may_use_threads() && self.module.op_count() >= OPS_WORTH_THREADS;
        let mut sources: Vec<Source> = self.runs.iter().map(|ops| Source::Copy(ops)).collect();
        let (mut products, mut requests, mut built) = (Vec::new(), Vec::new(), HashSet::new());
        let mut first_pass = 0;
        loop {
            let work =
                |source| self.run_unit(manager, &symbols, passes, first_pass, source, &finish);
            for mut done in map_in_order(sources, parallel, work) {
                reports.append(&mut done.reports);
                requests.append(&mut done.requests);
                products.push(done.product?);
            }
            let Some(earliest) = requests.iter().map(|request| request.0).min() else {
                return Ok(products);
            };
            first_pass = earliest;
            let due = requests.extract_if(.., |request| request.0 == earliest);
            let new = due.filter(|&(_, name, _)| symbols.get(name).is_none() && built.insert(name));
            sources = new.map(|(_, _, build)| Source::Request(build)).collect();
        }
    }

    fn run_unit<T>(
        &self,
        manager: &PassManager,
        symbols: &SymbolTable,
        passes: &[&dyn Pass],
        first_pass: usize,
        source: Source,
        finish: impl Fn(Ir<'c>) -> Result<T>,
    ) -> Done<T> {
        let (mut env, mut requests) = (Env::new(self.module.cx(), manager), Vec::new());
        env.outer = Some((self.module, symbols));
        let work = || {
            let mut ir = Ir::new(self.module.cx());
            match source {
                Source::Request(build) => build(&mut ir)?,
                Source::Copy(ops) => {
                    let mut mapping = Mapping::default();
                    let size: usize = ops.iter().map(|&op| 1 + self.module.walk(op).count()).sum();
                    mapping.values.reserve(size);
                    ir.reserve(2 * size, 4 * size);
                    ops.iter().for_each(|&op| _ = ir.import(self.module, op, &mut mapping));
                }
            }
            for (position, pass) in passes.iter().enumerate().skip(first_pass) {
                let root = ir.root();
                manager.run_one(*pass, &mut ir, &mut env, root)?;
                requests
                    .extend(env.requests.drain(..).map(|(name, build)| (position, name, build)));
            }
            finish(ir)
        };
        Done { product: work(), reports: env.reports, requests }
    }
}

/// Threads take one item at a time, since functions differ in size by far too much to deal them out.
fn map_in_order<I: Send, T: Send>(
    items: Vec<I>,
    parallel: bool,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    if !parallel || items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let take = || queue.lock().ok()?.next();
    let per_thread = rayon::broadcast(|_| {
        std::iter::from_fn(take).map(|(at, it)| (at, work(it))).collect::<Vec<_>>()
    });
    let mut done: Vec<(usize, T)> = per_thread.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, product)| product).collect()
}
