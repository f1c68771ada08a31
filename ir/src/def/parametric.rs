//! The types and attributes that a dialect adds.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{AttrCodec, Format, Slot, TypeConstraint};
use crate::parse::Parser;
use crate::print::Printer;
use crate::{Attr, AttrKind, Context, Diagnostic, Result, Type, TypeKind};

type Parameters = SmallVec<[Attr; 2]>;

/// Reads the parameters of a type or an attribute.
pub type ParseParameters = fn(&mut Parser) -> Result<Vec<Attr>>;

/// Says what is wrong with parameters that are each of the right kind, in words that follow the name of
/// their type or attribute.
pub type VerifyParameters = fn(&Context, &[Attr]) -> Result<(), String>;

/// A dialect's type or attribute: `!dialect.name<parameters>` or `#dialect.name<parameters>`.
/// [`ops!`](crate::ops) declares them.
pub struct ParametricDef {
    /// The full name, such as `mem.ptr`.
    pub name: &'static str,
    /// The documentation, in Markdown.
    pub doc: &'static str,
    /// The name and kind of each parameter.
    pub parameters: &'static [(&'static str, &'static AttrCodec)],
    /// How many parameters must be given. With none given, the brackets are left out.
    pub required: usize,
    /// What follows the name, if that is not the list of parameters. Each is a [`Slot::Attr`].
    pub format: Option<&'static [Format]>,
    /// Reads what follows the name, in place of `format`.
    pub parse: Option<ParseParameters>,
    /// Writes what `parse` reads.
    pub print: Option<fn(&mut Printer, &[Attr])>,
    /// Checks what the parameters' kinds cannot express.
    pub verify: Option<VerifyParameters>,
    /// The interfaces that it implements, each a value of its own type.
    pub interfaces: &'static [&'static (dyn Any + Sync)],
}

/// A type that [`ops!`](crate::ops) declares, as a signature names it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that `ops!` declares",
    note = "an attribute is declared with a `#`, as in `#name: I64Attr`"
)]
pub trait TypeView {
    /// It is this type, with any parameters that verify.
    const CONSTRAINT: TypeConstraint;
}

impl ParametricDef {
    /// A declaration in which every parameter is required.
    pub const fn new(
        name: &'static str,
        parameters: &'static [(&'static str, &'static AttrCodec)],
    ) -> Self {
        Self {
            name,
            doc: "",
            parameters,
            required: parameters.len(),
            format: None,
            parse: None,
            print: None,
            verify: None,
            interfaces: &[],
        }
    }

    /// The type with these parameters.
    pub fn ty(&'static self, cx: &Context, parameters: &[Attr]) -> Type {
        Type::new(cx, TypeKind::Dialect(self, parameters.into()))
    }

    /// The attribute with these parameters.
    pub fn attr(&'static self, cx: &Context, parameters: &[Attr]) -> Attr {
        Attr::new(cx, AttrKind::Dialect(self, parameters.into()))
    }

    /// Its implementation of the interface `I`.
    pub fn interface<I: Any>(&self) -> Option<&'static I> {
        self.interfaces.iter().find_map(|&it| (it as &dyn Any).downcast_ref())
    }

    /// Says what is wrong with these parameters, if anything is.
    pub fn check(&self, cx: &Context, values: &[Attr]) -> Result<(), String> {
        let mut pairs = self.parameters.iter().zip(values);
        pairs.try_for_each(|(parameter, &value)| self.check_kind(cx, parameter, value))?;
        let verdict = self.verify.map_or(Ok(()), |verify| verify(cx, values));
        verdict.map_err(|problem| format!("`{}` {problem}", self.name))
    }

    fn check_kind(
        &self,
        cx: &Context,
        kind: &(&str, &AttrCodec),
        value: Attr,
    ) -> Result<(), String> {
        let &(name, codec) = kind;
        match (codec.test)(cx, value) {
            true => Ok(()),
            false => Err(format!("`{name}` of `{}` must be {}", self.name, codec.description)),
        }
    }

    /// Reads what follows the name.
    pub fn parse_parameters(&self, parser: &mut Parser) -> Result<Parameters> {
        let (loc, mut values) = (parser.loc(), Parameters::new());
        match (self.parse, self.format) {
            (Some(parse), _) => values.extend(parse(parser)?),
            (_, Some(format)) => self.parse_format(parser, format, &mut values)?,
            _ => self.parse_list(parser, &mut values)?,
        }
        self.check(parser.cx(), &values).map_err(|problem| Diagnostic::error(loc, problem))?;
        Ok(values)
    }

    fn parse_next(&self, parser: &mut Parser, values: &mut Parameters) -> Result {
        let (loc, parameter) = (parser.loc(), &self.parameters[values.len()]);
        let value = (parameter.1.parse)(parser)?;
        values.push(value);
        self.check_kind(parser.cx(), parameter, value).map_err(|it| Diagnostic::error(loc, it))
    }

    fn parse_list(&self, parser: &mut Parser, values: &mut Parameters) -> Result {
        if self.required == 0 && (self.parameters.is_empty() || !parser.at("<")) {
            return Ok(());
        }
        parser.expect("<")?;
        for index in 0..self.parameters.len() {
            if index >= self.required && parser.at(">") {
                break;
            } else if index > 0 {
                parser.expect(",")?;
            }
            self.parse_next(parser, values)?;
        }
        parser.expect(">")
    }

    fn parse_format(
        &self,
        parser: &mut Parser,
        steps: &[Format],
        values: &mut Parameters,
    ) -> Result {
        steps.iter().try_for_each(|step| match *step {
            Format::Literal(text) => parser.expect(text),
            Format::Variable(_) => self.parse_next(parser, values),
            Format::Optional(_, group) => {
                let is_next = match group.iter().find(|it| !matches!(it, Format::Space)) {
                    Some(Format::Literal(text)) => parser.at(text),
                    _ => (self.parameters[values.len()].1.is_next)(parser),
                };
                if is_next { self.parse_format(parser, group, values) } else { Ok(()) }
            }
            _ => Ok(()),
        })
    }

    /// Writes what follows the name.
    pub fn print_parameters(&self, printer: &mut Printer, values: &[Attr]) {
        if let Some(print) = self.print {
            print(printer, values);
        } else if let Some(format) = self.format {
            self.print_format(printer, format, values);
        } else if !values.is_empty() {
            let pairs = self.parameters.iter().zip(values);
            printer.list("<", ">", pairs, |printer, ((_, codec), &value)| {
                (codec.print)(printer, value)
            });
        }
    }

    fn print_format(&self, printer: &mut Printer, steps: &[Format], values: &[Attr]) {
        for step in steps {
            match *step {
                Format::Literal(text) => printer.text(text),
                Format::Space => printer.text(" "),
                Format::Variable(Slot::Attr(index)) => (self.parameters[usize::from(index)]
                    .1
                    .print)(
                    printer, values[usize::from(index)]
                ),
                Format::Optional(_, group) if values.len() > self.required => {
                    self.print_format(printer, group, values)
                }
                _ => {}
            }
        }
    }

    /// Reads an attribute where an op's format names it, and its own name may be left out.
    pub fn parse_short(&'static self, parser: &mut Parser) -> Result<Attr> {
        if !parser.at("<") {
            return parser.attribute();
        }
        self.parse_parameters(parser).map(|values| self.attr(parser.cx(), &values))
    }

    /// Writes what [`Self::parse_short`] reads.
    pub fn print_short(&self, printer: &mut Printer, attr: Attr) {
        match attr.parameters(printer.cx(), self) {
            Some(values @ [_, ..]) => self.print_parameters(printer, values),
            _ => printer.attribute(attr),
        }
    }
}

impl PartialEq for ParametricDef {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for ParametricDef {}

impl Hash for ParametricDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl fmt::Debug for ParametricDef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
