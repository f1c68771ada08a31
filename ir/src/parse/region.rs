//! Reading regions, blocks and their arguments.

use super::{ParsedOp, Parser, TokenKind, ValueName};
use crate::{Block, Cursor, Loc, NewOp, Region, Result, Type};

/// An argument of an entry block that an op's own syntax names, as `scf.for` does.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Its name.
    pub name: ValueName,
    /// Its type.
    pub ty: Type,
    /// The `loc(...)` that follows it, if any.
    pub loc: Option<Loc>,
}

impl Argument {
    /// An argument that is located at its name.
    pub fn new(name: ValueName, ty: Type) -> Self {
        Self { name, ty, loc: None }
    }
}

impl Parser<'_> {
    /// Reads `%name: type`, and a location if there is one.
    pub fn argument(&mut self) -> Result<Argument> {
        let name = self.value_name()?;
        self.expect(":")?;
        Ok(Argument { name, ty: self.ty()?, loc: self.trailing_location()? })
    }

    /// Reads `{ ... }`. If there are `arguments`, they are those of the entry block, which then has no label.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        self.expect("{")?;
        self.check_room(2)?;
        let region = self.ir.create_region();
        self.names.open_region();
        self.nested(|parser| parser.blocks(region, arguments))?;
        self.close_region()?;
        Ok(region)
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument]) -> Result {
        if self.kind() == TokenKind::Block && !arguments.is_empty() {
            return Err(
                self.error("the op names this block's arguments, so the block takes no label")
            );
        }
        if !arguments.is_empty() || !(self.at("}") || self.kind() == TokenKind::Block) {
            let entry = self.ir.append_block(region, &[]);
            for argument in arguments {
                self.check_unused(argument.name)?;
                self.add_argument(entry, argument)?;
            }
            self.block_body(entry)?;
        }
        while !self.eat("}") {
            let block = self.label(region)?;
            self.block_body(block)?;
        }
        Ok(())
    }

    /// Reads `^name(arguments):`, and adds the block to a region.
    pub(super) fn label(&mut self, region: Region) -> Result<Block> {
        let block = self.define_block()?;
        self.ir.move_block(block, region, None);
        if self.at("(") {
            self.list("(", ")", |parser| {
                parser.argument().and_then(|it| parser.add_argument(block, &it))
            })?;
        }
        self.expect(":").map(|()| block)
    }

    fn add_argument(&mut self, block: Block, argument: &Argument) -> Result {
        self.check_room(1)?;
        let loc = argument.loc.unwrap_or(self.name_loc(argument.name));
        let value = self.ir.add_arg(block, argument.ty, loc);
        self.define(argument.name, value, 1)
    }

    fn block_body(&mut self, mut block: Block) -> Result {
        loop {
            block = self.catch_up(block)?;
            if self.kind() == TokenKind::Block || self.at("}") {
                return Ok(());
            }
            self.op(block)?;
        }
    }

    /// Ends a region of `op` with the op's declared terminator, unless it may already end in one.
    /// An empty region gets a block.
    pub fn ensure_terminator(&mut self, op: &ParsedOp, region: Region) {
        let Some(terminator) = op.def.terminator.map(|get| get()) else { return };
        let block = self.ir.last_block(region).unwrap_or_else(|| self.ir.append_block(region, &[]));
        if self.ir.terminator(block).is_none() {
            self.ir.set_cursor(Cursor::End(block));
            self.ir.set_cursor_loc(op.loc);
            let made = self.ir.create(&NewOp::new(terminator));
            for index in 0..self.ir.regions(made).len() {
                self.ir.append_block(self.ir.regions(made)[index], &[]);
            }
        }
    }
}
