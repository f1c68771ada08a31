//! Running local passes on the pieces of a module, in parallel.

use std::sync::Mutex;

use hashbrown::HashSet;
use rayon::prelude::*;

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
    Copy(&'a Ir<'c>, &'a [Op], usize),
    Own(Box<Ir<'c>>),
    Request(Build),
}

/// What came of some units.
struct Done<T> {
    products: Result<Vec<T>>,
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
    fn giant(&self, module: &Ir) -> Option<usize> {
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
        let run = Run { outer: (module, &symbols), manager, passes, parallel, finish };
        let mut sources = self.copies(module);
        giant.into_iter().for_each(|(at, own)| sources[at] = Source::Own(Box::new(own)));
        let (mut products, mut requests, mut built) = (Vec::new(), Vec::new(), HashSet::new());
        let mut first_pass = 0;
        loop {
            let mut done = run.all(sources, Start::Before(first_pass));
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

    fn copies<'a, 'c>(&'a self, module: &'a Ir<'c>) -> Vec<Source<'a, 'c>> {
        self.runs.iter().map(|(ops, size)| Source::Copy(module, ops, *size)).collect()
    }
}

impl Source<'_, '_> {
    fn size(&self) -> usize {
        match self {
            Self::Copy(_, _, size) => *size,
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

/// What all units of one run share.
struct Run<'a, 'c, F> {
    outer: (&'a Ir<'c>, &'a SymbolTable),
    manager: &'a PassManager,
    passes: &'a [&'a dyn Pass],
    parallel: bool,
    finish: F,
}

impl<'c, T: Send, F: Fn(Ir<'c>) -> Result<T> + Sync> Run<'_, 'c, F> {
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
        let (mut env, mut requests) = (Env::new(self.outer.0.cx(), self.manager), Vec::new());
        env.outer = Some(self.outer);
        let (Start::Before(first) | Start::Divided(first)) = start;
        let work = || {
            let mut ir = self.build(source)?;
            for (position, pass) in self.passes.iter().enumerate().skip(first) {
                if start != Start::Divided(position)
                    && pass.divide(&mut ir, &mut env)?
                    && let Some(units) = Units::split(&ir)
                {
                    let mut done = self.all(units.copies(&ir), Start::Divided(position));
                    env.reports.append(&mut done.reports);
                    requests.append(&mut done.requests);
                    // The module's own arenas hold its outermost op.
                    if let (Ok(products), false) = (&mut done.products, ir.is_unit) {
                        ir.clear_body();
                        products.push((self.finish)(ir)?);
                    }
                    return done.products;
                }
                let root = ir.root();
                self.manager.run_one(*pass, &mut ir, &mut env, root)?;
                requests
                    .extend(env.requests.drain(..).map(|(name, build)| (position, name, build)));
            }
            (self.finish)(ir).map(|product| vec![product])
        };
        Done { products: work(), reports: env.reports, requests }
    }

    fn build(&self, source: Source<'_, 'c>) -> Result<Ir<'c>> {
        let mut ir = Ir::new(self.outer.0.cx());
        ir.is_unit = true;
        match source {
            Source::Own(own) => ir = *own,
            Source::Request(build) => build(&mut ir)?,
            Source::Copy(module, ops, size) => {
                // A long pipeline lowers, which makes more ops.
                let lowers = self.passes.len() > 3 && size < OPS_NOT_COPIED / 2;
                let room = if lowers { 4 * size } else { size + size / 16 + 8 };
                ir.reserve(room, 2 * room);
                ir.reserve_attrs(if lowers { 4 * room } else { room });
                let mut mapping = Mapping::default();
                mapping.reset(size);
                ops.iter().for_each(|&op| _ = ir.import(module, op, &mut mapping));
            }
        }
        Ok(ir)
    }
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
    let thread = |_| std::iter::from_fn(take).map(|(at, it)| (at, work(it)));
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    let mut done: Vec<(usize, T)> = threads.flat_map_iter(thread).collect();
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, product)| product).collect()
}
