//! Reading MLIR text. Each submodule adds one group of methods to [`Parser`].

mod affine;
mod attrs;
mod format;
mod function;
mod lexer;
mod names;
mod op;
mod parsed_op;
mod region;
mod tokens;
mod types;

use std::ops::Range;

use hashbrown::HashMap;

pub use self::lexer::TokenKind;
use self::lexer::{Token, lex};
use self::names::Names;
pub use self::names::ValueName;
pub use self::parsed_op::ParsedOp;
pub use self::region::Argument;
use crate::{Attr, Context, Diagnostic, Ir, Loc, Result, SourceFile, SourceId, Type, builtin};

/// How deep regions, types, attributes and expressions may nest, all counted together.
pub const MAX_NESTING: usize = 1024;

/// Reads a source file. Ops that are not inside one module are put into one. Nothing is verified.
pub fn parse(cx: &Context, source: SourceId) -> Result<Ir<'_>> {
    parse_part(cx, source, 0..cx.source(source).text.len())
}

/// Reads a range of a source file's bytes as if it were all of it.
pub fn parse_part(cx: &Context, source: SourceId, part: Range<usize>) -> Result<Ir<'_>> {
    let file = cx.source(source);
    Parser::new(cx, Some(file), &file.text[..part.end], part.start).file()
}

/// Reads text that is in no source file, such as a support routine. Its ops have no locations.
pub fn parse_text<'c>(cx: &'c Context, text: &'c str) -> Result<Ir<'c>> {
    Parser::new(cx, None, text, 0).file()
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
    attr_aliases: HashMap<&'c str, Attr>,
    type_aliases: HashMap<&'c str, Type>,
    /// The dialect of an op whose name has none.
    default_dialect: &'static str,
    depth: usize,
    /// Buffers for ops that are being read, kept for the next.
    spare_ops: Vec<ParsedOp>,
}

impl<'c> Parser<'c> {
    fn new(cx: &'c Context, file: Option<&'c SourceFile>, text: &'c str, start: usize) -> Self {
        Parser {
            ir: Ir::new(cx),
            file,
            text,
            token: lex(text, start),
            previous_end: start,
            names: Names::default(),
            attr_aliases: HashMap::new(),
            type_aliases: HashMap::new(),
            default_dialect: "builtin",
            depth: 0,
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
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(
                self.error(format!("this is nested past the limit of {MAX_NESTING} levels"))
            );
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn file(mut self) -> Result<Ir<'c>> {
        self.ir
            .reserve(memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.token.start..]).count());
        self.ir.set_loc(self.ir.root(), self.loc_at(self.previous_end));
        let body = self.ir.body();
        self.names.open_region();
        loop {
            match self.kind() {
                TokenKind::End => break,
                TokenKind::Hash | TokenKind::Bang => self.alias()?,
                _ => self.op(body)?,
            }
        }
        self.close_region()?;
        self.check_all_values_defined()?;
        let mut ir = self.ir;
        let only = ir.first_op(body).filter(|&op| ir.next_op(op).is_none());
        if let Some(module) = only.filter(|&op| ir.is::<builtin::Module>(op)) {
            ir.set_root(module);
        }
        Ok(ir)
    }

    fn alias(&mut self) -> Result {
        let (loc, kind, name) = (self.loc(), self.kind(), self.advance());
        self.expect("=")?;
        let is_new = if kind == TokenKind::Hash {
            self.attribute().map(|attr| self.attr_aliases.insert(name, attr).is_none())?
        } else {
            self.ty().map(|ty| self.type_aliases.insert(name, ty).is_none())?
        };
        if is_new {
            Ok(())
        } else {
            Err(Diagnostic::error(loc, format!("`{name}` is defined twice")))
        }
    }

    #[inline]
    fn loc_at(&self, offset: usize) -> Loc {
        self.file.map_or(Loc::UNKNOWN, |file| file.loc(offset))
    }
}
