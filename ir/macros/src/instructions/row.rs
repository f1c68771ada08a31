//! Reading one row of an instruction table.

use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::token::{Bracket, Paren};
use syn::{Attribute, Ident, LitInt, LitStr, Path, Result, Token, bracketed, parenthesized};

/// The width at which a register is named.
pub(super) enum Width {
    Full,
    Bits(LitInt),
    /// The value of a keyword field.
    Field(Ident),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Result,
    Temporary,
    Operand,
}

pub(super) struct RegisterField {
    pub(super) role: Role,
    pub(super) allowed: Path,
    pub(super) width: Width,
    /// `early` on a result, or `late` on an operand.
    pub(super) overlaps: bool,
    pub(super) reuses: Option<Ident>,
    /// Whether the row's variant is free of `reuses`.
    pub(super) loosely: bool,
}

pub(super) enum Kind {
    Register(RegisterField),
    Immediate,
    Symbol,
    Address,
    Label,
    Table,
    Keyword(Path),
}

pub(super) struct Field {
    pub(super) name: Ident,
    pub(super) kind: Kind,
}

pub(super) struct Row {
    pub(super) docs: Vec<Attribute>,
    pub(super) name: Ident,
    /// The inputs, then the results and temporaries.
    pub(super) fields: Vec<Field>,
    pub(super) properties: Vec<Ident>,
    pub(super) text: LitStr,
}

impl Field {
    pub(super) fn register(&self) -> Option<&RegisterField> {
        if let Kind::Register(register) = &self.kind { Some(register) } else { None }
    }

    pub(super) fn is_input(&self) -> bool {
        self.register().is_none_or(|register| register.role == Role::Operand)
    }
}

fn eat_word(input: ParseStream, word: &str) -> bool {
    let is_next = input.cursor().ident().is_some_and(|(ident, _)| ident == word);
    is_next && input.parse::<Ident>().is_ok()
}

fn field(input: ParseStream, role: Role) -> Result<Field> {
    let name = input.parse()?;
    input.parse::<Token![:]>()?;
    let role =
        if role == Role::Result && eat_word(input, "temporary") { Role::Temporary } else { role };
    let overlaps = eat_word(input, if role == Role::Operand { "late" } else { "early" });
    let path = input.call(Path::parse_mod_style)?;
    let last = path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default();
    let kind = match last.as_str() {
        "immediate" => Kind::Immediate,
        "symbol" => Kind::Symbol,
        "address" => Kind::Address,
        "label" => Kind::Label,
        "table" => Kind::Table,
        _ if last.contains(char::is_lowercase) => Kind::Keyword(path),
        _ => {
            let mut width = Width::Full;
            if input.peek(Paren) {
                let inner;
                parenthesized!(inner in input);
                width = if inner.peek(LitInt) {
                    Width::Bits(inner.parse()?)
                } else {
                    Width::Field(inner.parse()?)
                };
            }
            let loosely = input.parse::<Option<Token![~]>>()?.is_some();
            let is_tied = loosely || input.parse::<Option<Token![=]>>()?.is_some();
            let reuses = is_tied.then(|| input.parse()).transpose()?;
            Kind::Register(RegisterField { role, allowed: path, width, overlaps, reuses, loosely })
        }
    };
    Ok(Field { name, kind })
}

fn fields(input: ParseStream, role: Role, all: &mut Vec<Field>) -> Result<()> {
    let list;
    parenthesized!(list in input);
    while !list.is_empty() {
        all.push(field(&list, role)?);
        list.parse::<Option<Token![,]>>()?;
    }
    Ok(())
}

impl Parse for Row {
    fn parse(input: ParseStream) -> Result<Self> {
        let (docs, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let (mut all, mut properties) = (Vec::new(), Vec::new());
        fields(input, Role::Operand, &mut all)?;
        if input.parse::<Option<Token![->]>>()?.is_some() {
            fields(input, Role::Result, &mut all)?;
        }
        if input.peek(Bracket) {
            let list;
            bracketed!(list in input);
            properties.extend(Punctuated::<Ident, Token![,]>::parse_terminated(&list)?);
        }
        let text = input.parse()?;
        input.parse::<Token![;]>()?;
        Ok(Row { docs, name, fields: all, properties, text })
    }
}
