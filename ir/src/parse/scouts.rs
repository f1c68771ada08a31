//! Reading a long text on several threads.
//!
//! One reader goes through the text in order. *Scouts* read chunks ahead of it, guessing from the lines
//! where ops start. The reader takes in what a scout made only if it arrives at the very token where that
//! starts, so a wrong guess costs time and changes nothing.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use super::lines::{next_line, unclosed_lines};
use super::segment::{Segment, needs_context};
use super::{Parser, TokenKind};
use crate::storage::{PagedMapping, Sizes};
use crate::{Block, Ir, Result};

/// Small enough to stay in a cache and to end all threads together. Tests have short files.
const CHUNK_BYTES: usize = if cfg!(debug_assertions) { 1 << 9 } else { 1 << 15 };

/// A shorter text is read before a second thread would help.
pub(super) const BYTES_WORTH_SCOUTS: usize = 4 * CHUNK_BYTES;

/// A scout leaves a chunk after this many errors.
const MAX_ERRORS: usize = 4;

/// What a scout made of a chunk.
struct Findings<'c> {
    ir: Ir<'c>,
    /// What its values and blocks have become in the reader's IR.
    mapping: PagedMapping,
    /// From the last to the first.
    segments: Vec<Segment<'c>>,
}

type Slot<'c> = Option<Box<Findings<'c>>>;

/// Who reads which chunk.
#[derive(Default)]
struct Claims {
    /// The chunk that the reader is in.
    reader: usize,
    /// The last one that scouts left to the reader. While that is ahead of it, they take each next one.
    left: usize,
    /// The first one after those that scouts have taken.
    free: usize,
}

/// What the reader and its scouts share.
struct Chunks<'c> {
    start: usize,
    claims: Mutex<Claims>,
    /// A scout holds the lock while it reads.
    slots: Vec<Mutex<Slot<'c>>>,
}

/// A parser's part in the work.
#[derive(Default)]
pub(super) enum Role<'c> {
    #[default]
    Alone,
    Reader(Reader<'c>),
    Scout,
}

pub(super) struct Reader<'c> {
    chunks: Arc<Chunks<'c>>,
    /// The end of the chunk that it is in.
    end: usize,
    findings: Slot<'c>,
}

impl<'c> Chunks<'c> {
    fn bytes(&self, chunk: usize) -> Range<usize> {
        self.start + chunk * CHUNK_BYTES..self.start + (chunk + 1) * CHUNK_BYTES
    }

    /// Takes a chunk for a scout. One before it is left to the reader, which would else have to wait.
    fn claim(&self) -> Option<(usize, MutexGuard<'_, Slot<'c>>)> {
        let mut claims = self.claims.lock().ok()?;
        let mut chunk = claims.free.max(claims.reader + 1);
        if claims.left <= claims.reader {
            (claims.left, chunk) = (chunk, chunk + 1);
        }
        claims.free = chunk + 1;
        Some((chunk, self.slots.get(chunk)?.lock().ok()?))
    }

    /// Moves the reader to a chunk, and waits for any scout that is in it.
    fn enter(&self, chunk: usize) -> Slot<'c> {
        self.claims.lock().ok()?.reader = chunk;
        self.slots.get(chunk)?.lock().ok()?.take()
    }
}

impl<'c> Parser<'c> {
    /// Runs `read` on the rest of the text, with all other threads as scouts.
    pub(super) fn with_scouts(&mut self, read: impl FnOnce(&mut Self) -> Result) -> Result {
        let (cx, file, text, start) = (self.cx(), self.file, self.text, self.token.start);
        let slots = (start..text.len()).step_by(CHUNK_BYTES).map(|_| Mutex::default()).collect();
        let chunks = &Arc::new(Chunks { start, claims: Mutex::default(), slots });
        let aliases = &self.aliases.clone();
        self.role = Role::Reader(Reader { chunks: chunks.clone(), end: start, findings: None });
        self.next_stop = start;
        rayon::in_place_scope(|scope| {
            for _ in 1..rayon::current_num_threads() {
                scope.spawn(|_| {
                    let mut scout = Parser::new(cx, file, text, start);
                    (scout.role, scout.aliases) = (Role::Scout, aliases.clone());
                    while let Some((chunk, mut slot)) = chunks.claim() {
                        *slot = scout.scout(chunks.bytes(chunk));
                    }
                });
            }
            let outcome = read(self);
            chunks.enter(chunks.slots.len());
            outcome
        })
    }

    /// Reads the ops that start in a chunk and seem to end there.
    fn scout(&mut self, chunk: Range<usize>) -> Slot<'c> {
        let text = self.text.as_bytes();
        let end = chunk.end.min(text.len());
        let mut line = chunk.start + memchr::memchr(b'\n', &text[chunk.start..end])? + 1;
        let (mut unclosed, mut segments, mut errors) = (unclosed_lines(text, line..end), vec![], 0);
        self.next_stop = end + CHUNK_BYTES;
        // The same sizes each time let one chunk take the memory of another.
        let (ops, operands, blocks) = (CHUNK_BYTES / 36, CHUNK_BYTES / 20, CHUNK_BYTES / 160);
        self.ir.make_room(Sizes {
            ops,
            operands,
            values: ops,
            attrs: ops,
            blocks,
            regions: blocks,
        });
        while line < end && errors < MAX_ERRORS {
            while unclosed.pop_if(|opener| *opener < line).is_some() {}
            let until = unclosed.last().copied().unwrap_or(end);
            self.resume_at(line);
            if self.at_op() && self.token.start < until {
                match self.segment(until) {
                    Ok(segment) => segments.push(segment),
                    Err(_) => errors += 1,
                }
            }
            line = if self.token.start < end { next_line(text, self.token.start) } else { end };
        }
        segments.reverse();
        let fresh = Ir::new(self.cx());
        Some(Box::new(Findings {
            ir: std::mem::replace(&mut self.ir, fresh),
            mapping: Default::default(),
            segments,
        }))
    }

    /// Between two ops of a block, takes in what scouts have read from here on. Gives the block in which
    /// that ends.
    #[inline]
    pub(super) fn catch_up(&mut self, block: Block) -> Result<Block> {
        if self.token.start < self.next_stop { Ok(block) } else { self.stop(block) }
    }

    #[cold]
    fn stop(&mut self, mut block: Block) -> Result<Block> {
        // A scout that has come this far is in an op that is too long for it.
        self.refuse_as_scout()?;
        let Role::Reader(mut reader) = std::mem::take(&mut self.role) else { return Ok(block) };
        self.next_stop = loop {
            if self.token.start >= reader.end && self.kind() != TokenKind::End {
                let chunk = (self.token.start - reader.chunks.start) / CHUNK_BYTES;
                reader.end = reader.chunks.bytes(chunk).end;
                reader.findings = reader.chunks.enter(chunk);
            }
            let Some(Findings { ir, mapping, segments }) = reader.findings.as_deref_mut() else {
                break reader.end;
            };
            match segments.pop_if(|segment| segment.start <= self.token.start) {
                Some(segment) if segment.start < self.token.start => {}
                Some(segment) => block = self.take_in((ir, mapping), segment, block)?,
                None => break segments.last().map_or(reader.end, |segment| segment.start),
            }
        };
        self.role = Role::Reader(reader);
        Ok(block)
    }

    /// Leaves to the reader what depends on the text before it in other ways than a [`Segment`] records.
    pub(super) fn refuse_as_scout(&self) -> Result {
        if matches!(self.role, Role::Scout) { Err(needs_context()) } else { Ok(()) }
    }
}
