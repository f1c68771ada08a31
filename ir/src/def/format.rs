//! An assembly format, as [`ops!`](crate::ops) compiles it for the shared parser and printer.

use crate::parse::{ParsedOp, Parser};
use crate::print::Printer;
use crate::{Ir, Op, Result};

/// A declared part of an op, by its position among its kind.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    /// A group of operands.
    Operand(u8),
    /// A group of results.
    Result(u8),
    /// An attribute.
    Attr(u8),
    /// A group of regions.
    Region(u8),
    /// A group of successors.
    Successor(u8),
}

/// One step of a format. Spaces are steps too: the macro works them out by MLIR's rules.
pub enum Format {
    /// A keyword or punctuation.
    Literal(&'static str),
    /// A space, which the parser ignores.
    Space,
    /// A line break, which the parser ignores.
    Newline,
    /// `$name`.
    Variable(Slot),
    /// A flag that is set by the optional group that it is in, and is not written itself.
    Flag(u8),
    /// `type($name)`, `type(operands)` or `type(results)`: one list for these groups.
    Types(&'static [Slot]),
    /// `functional-type(inputs, results)`.
    FunctionalType(&'static [Slot], &'static [Slot]),
    /// `attr-dict`, or with `true`, `attr-dict-with-keyword`. The mask has the attributes that are
    /// written elsewhere.
    AttrDict(bool, u32),
    /// `(first ... anchor^ ...)?`: read if the first step is there, written if the anchor is.
    Optional(Slot, &'static [Format]),
    /// `oilist(a | b)`: optional groups, in any order.
    AnyOrder(&'static [Format]),
    /// `custom<DIRECTIVE>($a, $b)`.
    Custom(&'static Directive, &'static [Slot]),
}

/// Hand-written syntax for some parts of an op, which a format calls as `custom<NAME>($a, $b)`.
pub struct Directive {
    /// Reads the parts.
    pub parse: fn(&mut Parser, &mut ParsedOp, &[Slot]) -> Result,
    /// Writes the parts.
    pub print: fn(&mut Printer, &Ir, Op, &[Slot]),
}
