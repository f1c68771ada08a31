//! Applying patterns until none applies, and erasing what falls dead on the way.

use super::PatternSet;
use crate::def::{EffectKind, Traits};
use crate::pass::Env;
use crate::storage::Watch;
use crate::{Block, Ir, Op, Result, SideTable, builtin};

/// Rewrites per op, on average, after which the patterns are taken to undo each other.
const REWRITES_PER_OP: usize = 64;

/// How often rewriting and tidying may take turns.
const MAX_ROUNDS: usize = 16;

/// The ops to look at, each at most once at a time.
#[derive(Default)]
struct Worklist {
    stack: Vec<Op>,
    queued: SideTable<Op, ()>,
}

impl Worklist {
    fn push(&mut self, op: Op) {
        if self.queued.insert(op, ()).is_none() {
            self.stack.push(op);
        }
    }

    /// Queues the ops that changed, their users, and the producers that they no longer need.
    fn push_changes(&mut self, ir: &mut Ir) {
        while let Some(value) = ir.journal.unused.pop() {
            if let Some(op) = ir.contains_value(value).then(|| ir.producer(value)).flatten() {
                self.push(op);
            }
        }
        while let Some(op) = ir.journal.ops.pop() {
            if ir.contains_op(op) {
                ir.results(op)
                    .iter()
                    .flat_map(|&result| ir.users(result))
                    .for_each(|it| self.push(it));
                self.push(op);
            }
        }
    }
}

/// Rewrites the ops in `root` until nothing changes, and tells whether anything did.
pub fn rewrite_greedily(
    ir: &mut Ir,
    env: &mut Env,
    root: Op,
    patterns: &PatternSet,
) -> Result<bool> {
    rewrite_and_tidy(ir, env, root, patterns, |_| Ok(false))
}

/// The same, but whenever no pattern applies, `tidy` may edit the IR and tell whether it did. Only
/// the ops that it touched are looked at again.
pub fn rewrite_and_tidy(
    ir: &mut Ir,
    env: &mut Env,
    root: Op,
    patterns: &PatternSet,
    mut tidy: impl FnMut(&mut Ir) -> Result<bool>,
) -> Result<bool> {
    let outer_watch = std::mem::replace(&mut ir.journal.watch, Watch::Everything);
    let changed = Driver::new(ir, root, patterns).run(ir, env, &mut tidy);
    ir.journal.watch = outer_watch;
    changed
}

struct Driver<'a> {
    root: Op,
    patterns: &'a PatternSet,
    worklist: Worklist,
    /// Ops whose patterns look at more than their operands, and so are tried again in each round.
    watchers: Vec<Op>,
    /// Blocks in which a value may depend on itself, which no pattern expects.
    cyclic: Vec<Block>,
    budget: usize,
}

impl<'a> Driver<'a> {
    fn new(ir: &Ir, root: Op, patterns: &'a PatternSet) -> Self {
        let (mut worklist, mut cyclic) = (Worklist::default(), Vec::new());
        find_cyclic_blocks(ir, root, &mut cyclic);
        for op in ir.walk(root) {
            worklist.push(op);
            find_cyclic_blocks(ir, op, &mut cyclic);
        }
        worklist.stack.reverse();
        let budget = REWRITES_PER_OP * (worklist.stack.len() + 16);
        Self { root, patterns, worklist, watchers: Vec::new(), cyclic, budget }
    }

    fn run(
        mut self,
        ir: &mut Ir,
        env: &mut Env,
        tidy: &mut dyn FnMut(&mut Ir) -> Result<bool>,
    ) -> Result<bool> {
        let mut changed = self.drain(ir, env)?;
        for _ in 0..MAX_ROUNDS {
            changed |= tidy(ir)?;
            if !changed {
                break;
            }
            self.watchers.drain(..).for_each(|op| self.worklist.push(op));
            self.worklist.push_changes(ir);
            if !self.drain(ir, env)? {
                break;
            }
        }
        Ok(changed)
    }

    fn drain(&mut self, ir: &mut Ir, env: &mut Env) -> Result<bool> {
        let budget_before = self.budget;
        while let Some(op) = self.worklist.stack.pop().filter(|_| self.budget > 0) {
            self.worklist.queued.remove(op);
            if !ir.contains_op(op) || op == self.root {
                continue;
            }
            if ir.is_dead(op) {
                ir.erase(op)?;
            } else if self.cyclic.iter().any(|&block| ir.block_of(op) == Some(block)) {
                continue;
            } else if self.patterns.apply(ir, env, op, |_, _| {})?.is_none() {
                if is_watcher(ir, op) {
                    self.watchers.push(op);
                }
                continue;
            }
            self.budget -= 1;
            if ir.contains_op(op) {
                self.worklist.push(op);
            }
            self.worklist.push_changes(ir);
        }
        Ok(self.budget < budget_before)
    }
}

#[inline]
fn is_watcher(ir: &Ir, op: Op) -> bool {
    let def = ir.def(op);
    !def.regions.is_empty()
        || def.results.len() > 1
        || def.successors.len() > 1
        || def.effects.iter().any(|effect| effect.kind == EffectKind::Allocate)
}

/// Finds the blocks of an op's graph regions in which a use comes before its definition.
#[inline]
fn find_cyclic_blocks(ir: &Ir, op: Op, found: &mut Vec<Block>) {
    if !ir.has(op, Traits::GRAPH_REGIONS) && !ir.is::<builtin::Unregistered>(op) {
        return;
    }
    for block in ir.blocks_in(op) {
        let mut seen = hashbrown::HashSet::new();
        let looks_ahead = |op: Op| {
            let inner = std::iter::once(op)
                .chain(ir.walk(op).take_while(|_| !ir.has(op, Traits::ISOLATED)));
            let mut producers =
                inner.flat_map(|it| ir.operands(it)).filter_map(|&it| ir.producer(it));
            producers.any(|it| ir.block_of(it) == Some(block) && !seen.contains(&it))
                || !seen.insert(op)
        };
        found.extend(ir.ops(block).any(looks_ahead).then_some(block));
    }
}
