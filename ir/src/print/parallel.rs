//! Printing the parts of a long region on several threads. A thread cannot know the numbers of
//! aliases, so it leaves gaps for them, which are filled as the parts are joined in order.

use super::Printer;
use crate::{Ir, Region};

/// The least number of ops that is worth a second thread.
const LARGE_IR: usize = 8192;
const LONG_BODY: usize = 2048;

impl<'c> Printer<'c> {
    /// Allows threads if they would pay. Laying out to a width needs each line's final text.
    pub(super) fn allow_threads(&mut self, ir: &Ir) {
        self.may_split = ir.op_count() >= LARGE_IR
            && self.options.width.is_none()
            && rayon::current_num_threads() > 1;
    }

    /// Whether a region is the outermost one, or a long one just inside that.
    #[inline]
    pub(super) fn should_split(&self, ir: &Ir, region: Region) -> bool {
        let ops = || ir.blocks(region).flat_map(|block| ir.ops(block));
        self.may_split && (self.indent == 0 || (self.indent == 2 && ops().nth(LONG_BODY).is_some()))
    }

    /// Writes what `write` would for each item in turn.
    pub(super) fn in_parallel<T: Sync>(
        &mut self,
        items: &[T],
        threads: usize,
        write: &(impl Fn(&mut Self, &T) + Sync),
    ) {
        if threads < 2 || items.len() < 2 {
            return items.iter().for_each(|item| write(self, item));
        }
        let (first, second) = items.split_at(items.len() / 2);
        let mut other = Printer {
            indent: self.indent,
            names: self.names.clone(),
            aliases: self.aliases.for_part(),
            default_dialect: self.default_dialect,
            may_split: true,
            ..Printer::new(self.cx, self.options.clone())
        };
        other.out.reserve((self.out.capacity() - self.out.len()) / 2);
        rayon::join(
            || self.in_parallel(first, threads / 2, write),
            || other.in_parallel(second, threads - threads / 2, write),
        );
        self.append(other);
    }

    fn append(&mut self, part: Self) {
        let (notes, mut done) = (part.aliases.into_notes(), 0);
        for (attr, is_deferred) in notes.visits {
            self.aliases.visit(self.cx, attr, is_deferred);
        }
        for (gap, attr) in notes.gaps {
            self.text(&part.out[done..gap]);
            self.alias(attr);
            done = gap;
        }
        self.text(&part.out[done..]);
        self.distinct.extend(part.distinct);
        self.blobs.extend(part.blobs);
    }
}
