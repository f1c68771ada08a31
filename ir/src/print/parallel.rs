//! Printing the parts of a long region on several threads. A thread cannot know the numbers of
//! aliases, so it leaves gaps for them, which are filled at the end.

use std::sync::Arc;

use rayon::prelude::*;

use super::region::Item;
use super::{Names, Printer};
use crate::split::Split;
use crate::{Attr, Ir, Op};

/// A long text is kept in pieces of this size, so that it is never moved as it grows.
const PIECE: usize = 20 << 10;
/// A piece ends when less is left of it, since a line may be this long.
const LONG_LINE: usize = 1 << 9;
/// About the most that an alias takes.
const ALIAS: usize = 8;

/// Some lines of the text.
pub(super) struct Piece {
    text: String,
    /// Each offset at which an alias belongs.
    gaps: Vec<(usize, Attr)>,
}

impl Printer<'_> {
    /// Ends the current piece if it is nearly full. This is for the start of a line.
    #[inline]
    pub(super) fn end_full_piece(&mut self) {
        if self.out.len() + ALIAS * self.gaps.len() > PIECE - LONG_LINE && self.has_pieces {
            self.end_piece();
            self.out.reserve(PIECE);
        }
    }

    fn end_piece(&mut self) {
        let (text, gaps) = (self.take_text(), std::mem::take(&mut self.gaps));
        self.pieces.extend((!text.is_empty() || !gaps.is_empty()).then_some(Piece { text, gaps }));
    }

    /// Writes what `write` would for each item in turn.
    pub(super) fn in_parallel(
        &mut self,
        ir: &Ir,
        items: &[Item],
        write: impl Fn(&mut Self, &Item) + Sync,
    ) {
        let names = |items: &[Item]| {
            let ops: Vec<Op> = items.iter().filter_map(Item::op).collect();
            Arc::new(Names::assign(ir, &ops, false))
        };
        let part = |items: &[Item]| {
            let mut part = Printer {
                indent: self.indent,
                names: if self.names_by_part { names(items) } else { self.names.clone() },
                aliases: self.aliases.for_part(),
                default_dialect: self.default_dialect,
                may_split: true,
                has_pieces: true,
                ..Printer::new(self.cx, self.options.clone())
            };
            part.out.reserve(PIECE);
            items.iter().for_each(|item| write(&mut part, item));
            part.end_piece();
            (part.pieces, part.aliases.into_visits(), part.distinct, part.blobs)
        };
        let parts = items.par_chunks(Split::part_size(items.len())).with_max_len(1).map(part);
        let parts: Vec<_> = parts.collect();
        self.end_piece();
        for (pieces, visits, distinct, blobs) in parts {
            for (attr, is_deferred) in visits {
                self.aliases.visit(self.cx, attr, is_deferred);
            }
            self.pieces.extend(pieces);
            self.distinct.extend(distinct);
            self.blobs.extend(blobs);
        }
    }

    /// Takes all text so far. Its gaps are filled with the numbers that the aliases have now.
    pub(super) fn take_pieces(&mut self) -> Vec<String> {
        self.end_piece();
        let pieces = std::mem::take(&mut self.pieces).into_iter();
        pieces.map(|piece| self.filled(piece)).collect()
    }

    fn filled(&mut self, Piece { text, gaps }: Piece) -> String {
        if gaps.is_empty() {
            return text;
        }
        self.out.reserve(PIECE.max(text.len() + ALIAS * gaps.len()));
        let mut done = 0;
        for (gap, attr) in gaps {
            self.text(&text[done..gap]);
            // What has no alias after all must be written out, in a second run on one thread.
            self.may_split &= self.alias(attr);
            done = gap;
        }
        self.text(&text[done..]);
        self.take_text()
    }
}
