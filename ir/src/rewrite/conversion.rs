//! Dialect conversion: rewriting each illegal op until only legal ones are left.

use std::sync::Arc;

use super::{Pattern, PatternSet, TypeConverter, casts};
use crate::analysis::Cfg;
use crate::builtin::UnrealizedCast;
use crate::pass::Env;
use crate::storage::Watch;
use crate::{Diagnostic, Ir, Loc, Op, Region, Result};

/// Whether an op may stay after a conversion.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Legality {
    /// It stays.
    Legal,
    /// It is rewritten if a pattern applies, and otherwise stays.
    Optional,
    /// It must go, for a reason that completes "because ...".
    Illegal(&'static str),
}

/// The order in which a conversion visits ops.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    /// An op comes after the producers of its operands, and before the ops in it.
    ProducersFirst,
    /// The reverse, in which a pattern can absorb producers. Those that fall dead are erased unconverted.
    UsersFirst,
}

/// How many patterns may each rewrite what the one before made.
const MAX_CHAIN: u32 = 256;

/// A dialect conversion. Nothing is rolled back: after an error, the IR is half converted.
pub struct Conversion<'a> {
    /// What the conversion does to an op, as it completes "cannot be ...": "lowered".
    pub verb: &'a str,
    /// What may stay.
    pub legality: &'a dyn Fn(&Ir, &Env, Op) -> Legality,
    /// What rewrites the rest.
    pub patterns: &'a PatternSet,
    /// What becomes of types.
    pub converter: Option<Arc<dyn TypeConverter + Send>>,
    /// The order of the visit.
    pub order: Order,
    /// Whether a cast that cannot be removed is an error. A partial conversion leaves it in the IR.
    pub full: bool,
}

struct Driver<'a> {
    conversion: &'a Conversion<'a>,
    /// The ops to visit, last first, each with the number of rewrites that led to it.
    pending: Vec<(Op, u32)>,
    casts: Vec<Op>,
    declined: Vec<(&'static Pattern, &'static str)>,
}

impl Conversion<'_> {
    /// Converts the ops in `root`. Blocks that cannot be reached are erased first.
    pub fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let mut driver = Driver {
            conversion: self,
            pending: Vec::with_capacity(ir.op_count().min(1 << 10) + 32),
            casts: Vec::new(),
            declined: Vec::new(),
        };
        for index in 0..ir.regions(root).len() {
            driver.collect(ir, ir.regions(root)[index])?;
        }
        if self.order == Order::ProducersFirst {
            driver.pending.reverse();
        }
        let outer_watch = std::mem::replace(&mut ir.journal.watch, Watch::NewOps);
        let converted = env.with_converter(self.converter.clone(), |env| driver.drain(ir, env));
        ir.journal.watch = outer_watch;
        converted?;
        match casts::resolve(ir, self.converter.as_deref().map(|it| it as _), driver.casts)?.first()
        {
            Some(&cast) if self.full => Err(casts::unresolved(ir, cast)),
            _ => Ok(()),
        }
    }
}

impl Driver<'_> {
    fn collect(&mut self, ir: &mut Ir, region: Region) -> Result {
        let (single, cfg);
        let blocks = if let Some(block) = ir.single_block(region) {
            single = [block];
            &single[..]
        } else {
            cfg = Cfg::new(ir, region);
            ir.erase_blocks(&cfg.unreachable(ir, region))?;
            cfg.blocks()
        };
        for &block in blocks {
            let mut next = ir.first_op(block);
            while let Some(op) = next {
                self.pending.push((op, 0));
                for index in 0..ir.regions(op).len() {
                    self.collect(ir, ir.regions(op)[index])?;
                }
                next = ir.next_op(op);
            }
        }
        Ok(())
    }

    fn drain(&mut self, ir: &mut Ir, env: &mut Env) -> Result {
        let users_first = self.conversion.order == Order::UsersFirst;
        while let Some((op, chain)) = self.pending.pop() {
            if !ir.contains_op(op) {
                continue;
            }
            if ir.is::<UnrealizedCast>(op) {
                self.casts.push(op);
                continue;
            }
            if users_first && ir.is_dead(op) {
                ir.erase(op)?;
                continue;
            }
            let legality = (self.conversion.legality)(ir, env, op);
            if legality == Legality::Legal {
                continue;
            }
            self.declined.clear();
            let declined = |pattern, reason| self.declined.push((pattern, reason));
            match (self.conversion.patterns.apply(ir, env, op, declined)?, legality) {
                (None, Legality::Illegal(reason)) => return Err(self.failure(ir, op, reason)),
                (Some(pattern), _) if chain == MAX_CHAIN => {
                    let message =
                        format!("the patterns go round in a circle through `{}`", pattern.text);
                    return Err(Diagnostic::error(ir.cursor_loc(), message));
                }
                // An op that was changed but kept must be looked at again, too.
                (Some(_), _) if ir.contains_op(op) && ir.journal.ops.last() != Some(&op) => {
                    ir.journal.ops.push(op)
                }
                _ => {}
            }
            if !users_first {
                ir.journal.ops.reverse();
            }
            self.pending.extend(ir.journal.ops.drain(..).map(|new| (new, chain + 1)));
        }
        Ok(())
    }

    #[cold]
    fn failure(&self, ir: &Ir, op: Op, reason: &str) -> Diagnostic {
        let types =
            crate::Type::function(ir.cx(), &ir.types(ir.operands(op)), &ir.types(ir.results(op)));
        let message = format!(
            "of type {} cannot be {}, because {reason}",
            types.show(ir.cx()),
            self.conversion.verb
        );
        let mut error = ir.error(op, message);
        if self.declined.iter().all(|(pattern, _)| pattern.root.is_none()) {
            error =
                error.note(Loc::UNKNOWN, format!("no pattern is written for `{}`", ir.name(op)));
        }
        self.declined.iter().fold(error, |error, (pattern, reason)| {
            error.note(Loc::UNKNOWN, format!("tried `{}`: {reason}", pattern.text))
        })
    }
}
