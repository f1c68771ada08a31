//! Running local passes on the pieces of a module, in parallel.

use std::sync::Mutex;

use hashbrown::HashSet;

use super::env::Build;
use super::{Env, Pass, PassManager};
use crate::def::Traits;
use crate::{Diagnostic, Ident, Ir, Mapping, Op, Result, SymbolTable};

/// A module with fewer ops is done before a second thread has started.
const OPS_WORTH_THREADS: usize = 2000;

/// Small functions share a unit until it has this many ops.
const OPS_PER_UNIT: usize = 400;

/// A function with this many ops and a third of its module is not copied: the rest of the module is.
const OPS_NOT_COPIED: usize = 8192;

/// A module, divided into runs of top-level ops.
pub(super) struct Units {
    /// Each with the number of ops in it.
    runs: Vec<(Vec<Op>, usize)>,
}

enum Source<'a, 'c> {
    Copy(&'a [Op], usize),
    Own(Box<Ir<'c>>),
    Request(Build),
}

/// What came of one unit.
struct Done<T> {
    product: Result<T>,
    reports: Vec<Diagnostic>,
    /// Each with the position of the pass that made it.
    requests: Vec<(usize, Ident, Build)>,
}

impl Units {
    /// `None` if values flow between the top-level ops, or they are not all symbols or isolated.
    pub(super) fn split(module: &Ir) -> Option<Self> {
        let mut runs = Vec::<(Vec<Op>, usize)>::new();
        for op in module.ops(module.body()) {
            if !module.has(op, Traits::SYMBOL.with(Traits::ISOLATED))
                || !module.results(op).is_empty()
            {
                return None;
            }
            let size = 1 + module.walk(op).count();
            match runs.last_mut().filter(|run| run.1 + size <= OPS_PER_UNIT) {
                Some((ops, total)) => {
                    ops.push(op);
                    *total += size;
                }
                None => runs.push((vec![op], size)),
            }
        }
        Some(Self { runs })
    }

    /// The position of the unit that keeps the module's arenas, if one does.
    pub(super) fn giant(&self, module: &Ir) -> Option<usize> {
        let (at, &(_, size)) = self.runs.iter().enumerate().max_by_key(|(_, run)| run.1)?;
        (size >= OPS_NOT_COPIED && 3 * size >= module.op_count()).then_some(at)
    }

    /// Leaves in `module` a copy of all but the giant's body, and gives the old arenas with the giant alone.
    fn take_giant<'c>(&mut self, module: &mut Ir<'c>, giant: usize) -> Ir<'c> {
        let mut own = std::mem::replace(module, Ir::new(module.cx()));
        module.reserve(own.op_count() - self.runs[giant].1, 0);
        for (at, (ops, _)) in self.runs.iter_mut().enumerate() {
            for op in ops {
                if at != giant {
                    let copy = module.import(&own, *op, &mut Mapping::default());
                    own.destroy(std::mem::replace(op, copy));
                    continue;
                }
                module.set_cursor_loc(own.loc(*op));
                let stub = module.create(&own.describe(*op));
                module
                    .regions(stub)
                    .to_vec()
                    .into_iter()
                    .for_each(|it| _ = module.append_block(it, &[]));
            }
        }
        own
    }

    /// Requested symbols come after the module's own, in the order in which running one pass at a time
    /// would add them.
    pub(super) fn run<'c, T: Send>(
        mut self,
        module: &mut Ir<'c>,
        manager: &PassManager,
        passes: &[&dyn Pass],
        reports: &mut Vec<Diagnostic>,
        finish: impl Fn(Ir<'c>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let parallel = manager.may_use_threads() && module.op_count() >= OPS_WORTH_THREADS;
        let giant = self.giant(module).map(|at| (at, self.take_giant(module, at)));
        let (module, symbols) = (&*module, SymbolTable::new(module, module.root())?);
        let mut sources: Vec<Source> =
            self.runs.iter().map(|(ops, size)| Source::Copy(ops, *size)).collect();
        giant.into_iter().for_each(|(at, own)| sources[at] = Source::Own(Box::new(own)));
        let (mut products, mut requests, mut built) = (Vec::new(), Vec::new(), HashSet::new());
        let mut first_pass = 0;
        loop {
            let work =
                |source| run_unit((module, &symbols), manager, passes, first_pass, source, &finish);
            for mut done in map_in_order(sources, parallel, Source::size, work) {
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
}

impl Source<'_, '_> {
    fn size(&self) -> usize {
        match self {
            Self::Copy(_, size) => *size,
            Self::Own(ir) => ir.op_count(),
            Self::Request(_) => 0,
        }
    }
}

fn run_unit<'c, T>(
    outer: (&Ir<'c>, &SymbolTable),
    manager: &PassManager,
    passes: &[&dyn Pass],
    first_pass: usize,
    source: Source<'_, 'c>,
    finish: impl Fn(Ir<'c>) -> Result<T>,
) -> Done<T> {
    let (mut env, mut requests) = (Env::new(outer.0.cx(), manager), Vec::new());
    env.outer = Some(outer);
    let work = || {
        let mut ir = Ir::new(outer.0.cx());
        match source {
            Source::Own(own) => ir = *own,
            Source::Request(build) => build(&mut ir)?,
            Source::Copy(ops, size) => {
                // A long pipeline lowers, which makes more ops.
                let (mut mapping, room) =
                    (Mapping::default(), if passes.len() > 3 { 2 * size } else { size + 8 });
                mapping.values.reserve(size);
                ir.reserve(room, 2 * room);
                ops.iter().for_each(|&op| _ = ir.import(outer.0, op, &mut mapping));
            }
        }
        for (position, pass) in passes.iter().enumerate().skip(first_pass) {
            let root = ir.root();
            manager.run_one(*pass, &mut ir, &mut env, root)?;
            requests.extend(env.requests.drain(..).map(|(name, build)| (position, name, build)));
        }
        finish(ir)
    };
    Done { product: work(), reports: env.reports, requests }
}

/// Threads take one item at a time, the largest first, since functions differ in size by far too much to deal them out.
fn map_in_order<I: Send, T: Send>(
    items: Vec<I>,
    parallel: bool,
    size: impl Fn(&I) -> usize,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    if !parallel || items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    let mut items: Vec<(usize, I)> = items.into_iter().enumerate().collect();
    items.sort_by_key(|(_, item)| std::cmp::Reverse(size(item)));
    let queue = Mutex::new(items.into_iter());
    let take = || queue.lock().ok()?.next();
    let per_thread = rayon::broadcast(|_| {
        std::iter::from_fn(take).map(|(at, it)| (at, work(it))).collect::<Vec<_>>()
    });
    let mut done: Vec<(usize, T)> = per_thread.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, product)| product).collect()
}
