//! A dialect, and the types and attributes that it adds.

use std::fmt;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{AttrCodec, EnumDef, OpDef};
use crate::parse::Parser;
use crate::print::Printer;
use crate::rewrite::Pattern;
use crate::{Attr, AttrKind, Context, Ir, Result, Type, TypeKind, Value};

/// Makes an op at the cursor whose result is a constant of a type, or declines with `None`.
pub type MaterializeConstant = fn(&mut Ir, Attr, Type) -> Option<Value>;

/// A named family of ops, types and attributes.
pub struct DialectDef {
    /// What its ops' names start with.
    pub name: &'static str,
    /// The `OPS` of each of its [`ops!`](crate::ops) blocks.
    pub ops: &'static [&'static [&'static OpDef]],
    /// Its types.
    pub types: &'static [&'static ParametricDef],
    /// Its attributes, other than enums.
    pub attrs: &'static [&'static ParametricDef],
    /// Its enums and sets of flags.
    pub enums: &'static [&'static EnumDef],
    /// The [`rules!`](crate::rules) that bring its ops to their canonical form.
    pub canonical: &'static [&'static [Pattern]],
    /// Turns what its ops fold to into an op.
    pub materialize_constant: Option<MaterializeConstant>,
}

impl DialectDef {
    /// A dialect that has a name and nothing else.
    pub const fn named(name: &'static str) -> DialectDef {
        DialectDef {
            name,
            ops: &[],
            types: &[],
            attrs: &[],
            enums: &[],
            canonical: &[],
            materialize_constant: None,
        }
    }

    /// All its ops.
    pub fn op_defs(&self) -> impl Iterator<Item = &'static OpDef> + use<> {
        self.ops.iter().copied().flatten().copied()
    }
}

/// A dialect's type or attribute: `!dialect.name<parameters>` or `#dialect.name<parameters>`.
pub struct ParametricDef {
    /// The full name, such as `mem.ptr`.
    pub name: &'static str,
    /// The name and kind of each parameter.
    pub parameters: &'static [(&'static str, &'static AttrCodec)],
    /// How many parameters must be given. With none given, the brackets are left out.
    pub required: usize,
    /// Reads what follows the name, if that is not the list of parameters.
    pub parse: Option<fn(&mut Parser) -> Result<Vec<Attr>>>,
    /// Writes what `parse` reads.
    pub print: Option<fn(&mut Printer, &[Attr])>,
}

impl ParametricDef {
    /// A declaration in which every parameter is required.
    pub const fn new(
        name: &'static str,
        parameters: &'static [(&'static str, &'static AttrCodec)],
    ) -> Self {
        Self { name, parameters, required: parameters.len(), parse: None, print: None }
    }

    /// The type with these parameters.
    pub fn ty(&'static self, cx: &Context, parameters: &[Attr]) -> Type {
        Type::new(cx, TypeKind::Dialect(self, parameters.into()))
    }

    /// The attribute with these parameters.
    pub fn attr(&'static self, cx: &Context, parameters: &[Attr]) -> Attr {
        Attr::new(cx, AttrKind::Dialect(self, parameters.into()))
    }

    /// Reads what follows the name.
    pub fn parse_parameters(&self, parser: &mut Parser) -> Result<SmallVec<[Attr; 2]>> {
        if let Some(parse) = self.parse {
            return parse(parser).map(SmallVec::from_vec);
        }
        let mut values = SmallVec::new();
        if self.required == 0 && (self.parameters.is_empty() || !parser.at("<")) {
            return Ok(values);
        }
        parser.expect("<")?;
        for (index, (name, codec)) in self.parameters.iter().enumerate() {
            if index >= self.required && parser.at(">") {
                break;
            } else if index > 0 {
                parser.expect(",")?;
            }
            let (loc, value) = (parser.loc(), (codec.parse)(parser)?);
            if !(codec.test)(parser.cx(), value) {
                let message = format!("`{name}` of `{}` must be {}", self.name, codec.description);
                return Err(crate::Diagnostic::error(loc, message));
            }
            values.push(value);
        }
        parser.expect(">")?;
        Ok(values)
    }

    /// Writes what follows the name.
    pub fn print_parameters(&self, printer: &mut Printer, values: &[Attr]) {
        if let Some(print) = self.print {
            print(printer, values);
        } else if !values.is_empty() {
            let pairs = self.parameters.iter().zip(values);
            printer.list("<", ">", pairs, |printer, ((_, codec), &value)| {
                (codec.print)(printer, value)
            });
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
