//! How a kind of attribute is typed in Rust, checked, read and written.

use crate::parse::Parser;
use crate::print::Printer;
use crate::{Attr, Context, Result};

/// A kind of attribute that an op can declare.
///
/// The syntax methods serve `$name` in a format. They may drop what the declaration makes obvious,
/// as `4` does for `4 : i64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of attribute",
    note = "use one such as `I64Attr`, `StringAttr` or `Flag`, or declare it with `attr` or `enum_attr!`"
)]
pub trait AttrType {
    /// What accessors give and builders take.
    type Value<'c>;

    /// Completes "must be ...": "a string".
    const DESCRIPTION: &'static str;

    /// The value, if the attribute is of this kind.
    fn get(cx: &Context, attr: Attr) -> Option<Self::Value<'_>>;

    /// The attribute for a value.
    fn make(cx: &Context, value: Self::Value<'_>) -> Attr;

    /// Whether the parser is at the start of one, which decides an optional group.
    fn is_next(parser: &Parser) -> bool {
        parser.at_attribute()
    }

    /// Reads one.
    fn parse(parser: &mut Parser) -> Result<Attr> {
        parser.attribute()
    }

    /// Writes one.
    fn print(printer: &mut Printer, attr: Attr) {
        printer.attribute(attr);
    }
}

/// An [`AttrType`] as data.
pub struct AttrCodec {
    /// [`AttrType::DESCRIPTION`].
    pub description: &'static str,
    /// Whether an attribute is of this kind.
    pub test: fn(&Context, Attr) -> bool,
    /// [`AttrType::is_next`].
    pub is_next: fn(&Parser) -> bool,
    /// [`AttrType::parse`].
    pub parse: fn(&mut Parser) -> Result<Attr>,
    /// [`AttrType::print`].
    pub print: fn(&mut Printer, Attr),
}

impl AttrCodec {
    /// The data of `T`.
    pub const fn of<T: AttrType>() -> AttrCodec {
        AttrCodec {
            description: T::DESCRIPTION,
            test: |cx, attr| T::get(cx, attr).is_some(),
            is_next: T::is_next,
            parse: T::parse,
            print: T::print,
        }
    }
}
