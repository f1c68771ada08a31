//! A pattern, and a set of them that is indexed by op.

use std::cmp::Reverse;

use id_arena::Arena;
use smallvec::SmallVec;

use crate::def::{OpDef, OpMap};
use crate::intern::SmallIds;
use crate::pass::Env;
use crate::{Diagnostic, Ir, Op, Result, Type};

/// Why a pattern did not rewrite an op.
#[derive(Debug)]
pub enum Decline {
    /// It does not apply, for this reason, and has changed nothing.
    Mismatch(&'static str),
    /// The op cannot be handled at all, and the pass stops.
    Error(Diagnostic),
}

/// What a pattern returns. `ok_or("reason")?` declines, and `?` on a [`Diagnostic`] stops the pass.
pub type Outcome<T = ()> = Result<T, Decline>;

impl From<&'static str> for Decline {
    fn from(reason: &'static str) -> Self {
        Decline::Mismatch(reason)
    }
}

impl From<Diagnostic> for Decline {
    fn from(error: Diagnostic) -> Self {
        Decline::Error(error)
    }
}

/// The left side of a rule, as data.
#[derive(Debug)]
pub enum Term {
    /// `_`, or Rust code.
    Anything,
    /// `x`.
    Variable(&'static str),
    /// `4`.
    Integer(i64),
    /// `i32`.
    Type(Type),
    /// `Kind::Case`.
    Constant(&'static str),
    /// An op, with a term for each of its [`OpDef::arguments`].
    Op(&'static OpDef, &'static [Term]),
    /// `test(a, b)`.
    Test(&'static str, &'static [Term]),
    /// `x @ term`.
    Named(&'static str, &'static Term),
    /// `term: type`.
    Typed(&'static Term, &'static Term),
}

/// A rewrite of one kind of op, as [`rules!`](crate::rules) makes it.
pub struct Pattern {
    /// The op that it rewrites; `None` for any.
    pub root: Option<&'static OpDef>,
    /// The rule, or the name of the Rust function.
    pub text: &'static str,
    /// The file that declares it.
    pub file: &'static str,
    /// The line in that file.
    pub line: u32,
    /// How much it tests. The higher is tried first.
    pub specificity: u16,
    /// What a rule matches; `None` for a Rust function.
    pub left_side: Option<&'static Term>,
    /// Matches first, and only then rewrites: nothing is rolled back. The cursor is before the op.
    pub apply: fn(&mut Ir, &mut Env, Op) -> Outcome,
}

/// Patterns, in the order in which they are tried on each kind of op.
pub struct PatternSet {
    patterns: Arena<&'static Pattern, SmallIds>,
    by_root: OpMap<SmallVec<[u32; 4]>>,
    for_any_op: Vec<u32>,
}

impl PatternSet {
    /// Indexes lists of patterns. Among those of equal specificity, the earlier comes first.
    pub fn new(lists: impl IntoIterator<Item = &'static [Pattern]>) -> Self {
        let mut sorted: Vec<&Pattern> = lists.into_iter().flatten().collect();
        sorted.sort_by_key(|pattern| Reverse(pattern.specificity));
        let mut set =
            Self { patterns: Arena::new(), by_root: OpMap::new(), for_any_op: Vec::new() };
        for pattern in sorted {
            let id = set.patterns.alloc(pattern);
            match pattern.root {
                Some(root) => set.by_root.entry(root).or_default().push(id),
                None => set.for_any_op.push(id),
            }
        }
        set
    }

    /// All its patterns.
    pub fn iter(&self) -> impl Iterator<Item = &'static Pattern> {
        self.patterns.iter().map(|(_, &pattern)| pattern)
    }

    /// The patterns that are written for just this kind of op, in order.
    #[inline]
    pub fn for_op(&self, def: &OpDef) -> impl Iterator<Item = &'static Pattern> {
        self.by_root.get(def).map_or(&[][..], |ids| ids).iter().map(|&id| self.patterns[id])
    }

    /// Tries patterns on an op until one applies, and gives that one. `declined` hears of the others.
    #[inline]
    pub fn apply(
        &self,
        ir: &mut Ir,
        env: &mut Env,
        op: Op,
        mut declined: impl FnMut(&'static Pattern, &'static str),
    ) -> Result<Option<&'static Pattern>> {
        ir.build_before(op);
        let loc = ir.cursor_loc();
        for pattern in
            self.for_op(ir.def(op)).chain(self.for_any_op.iter().map(|&id| self.patterns[id]))
        {
            env.trail.running = Some((loc, pattern));
            let outcome = (pattern.apply)(ir, env, op);
            env.trail.running = None;
            match outcome {
                Ok(()) => {
                    if env.trail.is_kept {
                        env.trail.fired.push((loc, pattern));
                    }
                    return Ok(Some(pattern));
                }
                Err(Decline::Mismatch(reason)) => declined(pattern, reason),
                Err(Decline::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }
}
