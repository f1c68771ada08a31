//! Applying patterns until none applies, and erasing what falls dead on the way.

use super::PatternSet;
use crate::pass::Env;
use crate::storage::Watch;
use crate::{Ir, Op, Result, SideTable};

/// Rewrites per op, on average, after which the patterns are taken to undo each other.
const REWRITES_PER_OP: usize = 64;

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
    let outer_watch = std::mem::replace(&mut ir.journal.watch, Watch::Everything);
    let changed = drive(ir, env, root, patterns);
    ir.journal.watch = outer_watch;
    changed
}

fn drive(ir: &mut Ir, env: &mut Env, root: Op, patterns: &PatternSet) -> Result<bool> {
    let mut worklist = Worklist::default();
    ir.walk(root).for_each(|op| worklist.push(op));
    worklist.stack.reverse();
    let (mut budget, mut changed) = (REWRITES_PER_OP * (worklist.stack.len() + 16), false);
    while let Some(op) = worklist.stack.pop() {
        worklist.queued.remove(op);
        if !ir.contains_op(op) || op == root {
            continue;
        }
        if ir.is_dead(op) {
            ir.erase(op)?;
        } else if patterns.apply(ir, env, op, |_, _| {})?.is_none() {
            continue;
        }
        (changed, budget) = (true, budget - 1);
        worklist.push_changes(ir);
        if budget == 0 {
            break;
        }
    }
    Ok(changed)
}
