//! Reading a run of ops without what comes before it, and taking it in once that has been read.

use hashbrown::HashMap;

use super::aliases::Cost;
use super::names::{BlockName, Waiting};
use super::scope::Definitions;
use super::{Parser, TokenKind, ValueName};
use crate::def::OpDef;
use crate::storage::PagedMapping;
use crate::{Block, Diagnostic, Ir, Loc, Region, Result};

/// The default dialect of a region whose op has not been seen.
pub(super) const UNSEEN_DIALECT: &str = "?";

/// Ops and blocks that follow each other in one region, and all that they assume of their place.
pub(super) struct Segment<'c> {
    /// The offset of its first token.
    pub(super) start: usize,
    end: usize,
    /// Its first block goes on with the block in which the segment starts.
    region: Region,
    blocks: HashMap<&'c str, BlockName>,
    defined: Definitions,
    waiting: Waiting<'c>,
    deferred_locations: Vec<(&'c str, Loc, Loc)>,
    default_dialect: Option<&'static str>,
    cost: Cost,
}

/// Any error makes the reader start over on its own, so this one is never shown.
pub(super) fn needs_context() -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, "this depends on the text before it")
}

impl<'c> Parser<'c> {
    /// Whether the next token can start an op.
    pub(super) fn at_op(&self) -> bool {
        matches!(self.kind(), TokenKind::Value | TokenKind::Word | TokenKind::String)
    }

    /// Reads ops and blocks as long as they start before an offset, up to the end of their region.
    pub(super) fn segment(&mut self, until: usize) -> Result<Segment<'c>> {
        let (start, region) = (self.token.start, self.ir.create_region());
        (self.default_dialect, self.expanded, self.deepest) = (UNSEEN_DIALECT, 0, 0);
        self.names.open_region();
        let read = self.measured(|parser| {
            let mut block = parser.ir.append_block(region, &[]);
            while parser.token.start < until {
                match parser.kind() {
                    TokenKind::Block => block = parser.label(region)?,
                    _ if parser.at_op() => parser.op(block)?,
                    _ => break,
                }
            }
            Ok(())
        });
        let defined = self.names.values.take();
        let blocks = self.names.regions.drain(..).next().unwrap_or_default();
        Ok(Segment {
            start,
            end: self.previous_end,
            region,
            blocks,
            defined,
            waiting: std::mem::take(&mut self.names.waiting),
            deferred_locations: std::mem::take(&mut self.deferred_locations),
            default_dialect: self.guessed_dialect.take(),
            cost: read?.1,
        })
    }

    /// The op of a name without a dialect, in a dialect that some op makes the default.
    #[cold]
    pub(super) fn guess_op(&mut self, name: &str) -> Option<&'static OpDef> {
        if self.guessed_dialect.is_none() {
            let mut defaults = self.cx().op_defs().map(|def| def.default_dialect);
            self.guessed_dialect =
                defaults.find(|it| !it.is_empty() && self.op_in_dialect(it, name).is_some());
        }
        self.op_in_dialect(self.guessed_dialect?, name)
    }

    /// Adds a segment that starts at the next token to a block, as if it were read now. Gives the block
    /// in which it ends.
    pub(super) fn take_in(
        &mut self,
        (from, mapping): (&Ir, &mut PagedMapping),
        segment: Segment<'c>,
        block: Block,
    ) -> Result<Block> {
        let is_taken = |&name: &ValueName| self.is_taken(name);
        // The file itself has no labels.
        let is_misplaced = self.depth == 0 && !segment.blocks.is_empty();
        if is_misplaced
            || segment.default_dialect.is_some_and(|it| it != self.default_dialect)
            || segment.defined.ended.iter().any(is_taken)
        {
            return Ok(block);
        }
        self.spend(segment.cost, self.loc())?;
        for &(name, stand_in) in segment.waiting.values().flat_map(|uses| uses.values()) {
            mapping.values.insert(stand_in, self.resolve(name, from.ty(stand_in))?);
        }
        for (name, theirs) in &segment.blocks {
            let ours = self.block_named(name, theirs.first_seen);
            if theirs.defined && std::mem::replace(&mut ours.defined, true) {
                return Err(needs_context());
            }
            mapping.blocks.insert(theirs.block, ours.block);
        }
        let pair = |theirs| (theirs, mapping.blocks.get(theirs).unwrap_or(block));
        let blocks: Vec<(Block, Block)> = from.blocks(segment.region).map(pair).collect();
        let region = self.ir.region_of(block).expect("the block is in a region");
        blocks[1..].iter().for_each(|&(_, ours)| self.ir.move_block(ours, region, None));
        self.ir.import_contents(from, &blocks, mapping);
        self.check_room(0)?;
        for meaning in &segment.defined.visible {
            let first = meaning.first.and_then(|it| mapping.values.get(it));
            self.define(meaning.name(), first.ok_or_else(needs_context)?, meaning.count)?;
        }
        self.deferred_locations.extend(segment.deferred_locations);
        self.resume_at(segment.end);
        Ok(blocks[blocks.len() - 1].1)
    }
}
