//! Reading MLIR text. Each submodule adds one group of methods to [`Parser`].

mod affine;
mod aliases;
mod attrs;
mod dialect;
mod elements;
mod format;
mod function;
mod lexer;
mod lines;
mod locations;
mod names;
mod numbers;
mod op;
mod parsed_op;
mod region;
mod resources;
mod scope;
mod scouts;
mod segment;
mod shaped;
mod tokens;
mod types;

use std::ops::Range;

use hashbrown::HashMap;

use self::aliases::Cost;
pub use self::aliases::{MAX_ALIAS_BYTES, MAX_EXPANDED_BYTES};
pub use self::lexer::TokenKind;
use self::lexer::{Token, lex};
use self::lines::guess_sizes;
use self::names::Names;
pub use self::names::ValueName;
pub use self::parsed_op::ParsedOp;
pub use self::region::Argument;
use self::resources::Resources;
use self::scouts::{BYTES_WORTH_SCOUTS, Role};
use crate::{
    Attr, Context, Diagnostic, Ir, Loc, Location, Result, SourceFile, SourceId, Type, builtin,
};

/// How deep regions, types, attributes and expressions may nest, all counted together.
pub const MAX_NESTING: usize = 1100;

/// How many ops, values, blocks and regions a text may have, all counted together. It leaves passes room.
pub const MAX_PARTS: usize = crate::storage::MAX_HANDLES / 2;

/// Reads a source file. Ops that are not inside one module are put into one. Nothing is verified.
pub fn parse(cx: &Context, source: SourceId) -> Result<Ir<'_>> {
    parse_part(cx, source, 0..cx.source(source).text.len())
}

/// Reads a range of a source file's bytes as if it were all of it.
pub fn parse_part(cx: &Context, source: SourceId, part: Range<usize>) -> Result<Ir<'_>> {
    let file = cx.source(source);
    let parser = || Parser::new(cx, Some(file), &file.text[..part.end], part.start);
    // Only a reader on its own is sure to meet the first error first.
    if part.len() >= BYTES_WORTH_SCOUTS
        && rayon::current_num_threads() > 1
        && let Ok(ir) = parser().file(true)
    {
        return Ok(ir);
    }
    parser().file(false)
}

/// Reads text that is in no source file, such as a support routine. Its ops have no locations.
pub fn parse_text<'c>(cx: &'c Context, text: &'c str) -> Result<Ir<'c>> {
    Parser::new(cx, None, text, 0).file(false)
}

#[cold]
fn deep<'c, T>(parser: &mut Parser<'c>, parse: impl FnOnce(&mut Parser<'c>) -> T) -> T {
    crate::with_stack(|| parse(parser))
}

#[cold]
fn too_deep(loc: Loc) -> Diagnostic {
    Diagnostic::error(loc, format!("this is nested past the limit of {MAX_NESTING} levels"))
}

#[cold]
fn too_large(loc: Loc) -> Diagnostic {
    let message = format!("this passes the limit of {MAX_PARTS} ops, values, blocks and regions");
    Diagnostic::error(loc, message)
}

/// A recursive-descent parser, which ops with syntax of their own drive.
pub struct Parser<'c> {
    ir: Ir<'c>,
    file: Option<&'c SourceFile>,
    text: &'c str,
    token: Token,
    /// The end of the token before.
    previous_end: usize,
    names: Names<'c>,
    /// What each `#name` and `!name` stands for.
    aliases: HashMap<&'c str, (Attr, Cost)>,
    /// The shaped types that were read, by their text.
    known_types: HashMap<&'c [u8], (Type, Cost)>,
    /// The identity and content of each `distinct[n]`.
    distinct: HashMap<u64, (u64, Attr)>,
    /// Each use of a location's alias before its definition: its name, where, and what stands in.
    deferred_locations: Vec<(&'c str, Loc, Loc)>,
    resources: Resources,
    /// The dialect of an op whose name has none.
    default_dialect: &'static str,
    /// What a scout took that to be, in a region whose op it has not seen.
    guessed_dialect: Option<&'static str>,
    role: Role<'c>,
    /// The offset from which a parser that is not alone has more to do between two ops.
    next_stop: usize,
    depth: usize,
    /// The greatest depth so far, with aliases expanded.
    deepest: usize,
    /// How many bytes the aliases that were used stand for.
    expanded: usize,
    /// Buffers for ops that are being read, kept for the next.
    #[expect(clippy::vec_box, reason = "they are large, and move in and out for every op")]
    spare_ops: Vec<Box<ParsedOp>>,
}

impl<'c> Parser<'c> {
    fn new(cx: &'c Context, file: Option<&'c SourceFile>, text: &'c str, start: usize) -> Self {
        Parser {
            ir: Ir::new(cx),
            file,
            text,
            token: lex(text, start),
            previous_end: start,
            names: Names::new(text),
            aliases: HashMap::new(),
            known_types: HashMap::new(),
            distinct: HashMap::new(),
            deferred_locations: Vec::new(),
            resources: Resources::default(),
            default_dialect: "builtin",
            guessed_dialect: None,
            role: Role::Alone,
            next_stop: usize::MAX,
            depth: 0,
            deepest: 0,
            expanded: 0,
            spare_ops: Vec::new(),
        }
    }

    /// The context.
    #[inline]
    pub fn cx(&self) -> &'c Context {
        self.ir.cx()
    }

    /// The IR that is being built.
    pub fn ir(&mut self) -> &mut Ir<'c> {
        &mut self.ir
    }

    /// Runs `parse` one level deeper, unless that passes [`MAX_NESTING`].
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.loc()));
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        // Most input stays shallow, and need not ask how much stack is left.
        let parsed = if self.depth.is_multiple_of(16) { deep(self, parse) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    /// Refuses to make this many more parts of IR, if they would pass [`MAX_PARTS`].
    #[inline]
    fn check_room(&self, more: usize) -> Result {
        if self.ir.part_count() + more <= MAX_PARTS { Ok(()) } else { Err(too_large(self.loc())) }
    }

    fn top_level(&mut self) -> Result {
        self.ir.make_room(guess_sizes(&self.text.as_bytes()[self.token.start..]));
        loop {
            let body = self.catch_up(self.ir.body())?;
            match self.kind() {
                TokenKind::End => return Ok(()),
                TokenKind::Hash | TokenKind::Bang => self.alias()?,
                _ if self.at("{-#") => self.resource_section()?,
                _ => self.op(body)?,
            }
        }
    }

    fn file(mut self, has_scouts: bool) -> Result<Ir<'c>> {
        if let Some(file) = self.file {
            let name = self.cx().ident(&file.name);
            let whole_file = Location::File { name, start: (0, 0), end: (0, 0) };
            self.ir.set_loc(self.ir.root(), Loc::new(self.cx(), whole_file));
        }
        let body = self.ir.body();
        self.names.open_region();
        while matches!(self.kind(), TokenKind::Hash | TokenKind::Bang) {
            self.alias()?;
        }
        if has_scouts { self.with_scouts(Self::top_level) } else { self.top_level() }?;
        self.close_region()?;
        self.check_all_values_defined()?;
        self.resolve_deferred_locations()?;
        let mut ir = self.ir;
        let only = ir.first_op(body).filter(|&op| ir.next_op(op).is_none());
        if let Some(module) = only.filter(|&op| ir.is::<builtin::Module>(op)) {
            ir.set_root(module);
        }
        Ok(ir)
    }

    #[inline]
    fn loc_at(&self, offset: usize) -> Loc {
        self.file.map_or(Loc::UNKNOWN, |file| file.loc(offset))
    }
}
