//! Reading op declarations.

use std::collections::HashMap;

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::token::{Brace, Bracket, Paren};
use syn::{Attribute, Error, Ident, LitStr, Path, Result, Token, braced, bracketed, parenthesized};

use super::declaration::*;

const SINGLE_FIELDS: [&str; 9] = [
    "terminator",
    "default_dialect",
    "parse",
    "print",
    "name",
    "names",
    "verify",
    "verify_regions",
    "verify_symbols",
];

mod keyword {
    syn::custom_keyword!(dialect);
    syn::custom_keyword!(op);
    syn::custom_keyword!(template);
}

pub(super) struct Declarations {
    pub(super) dialect: LitStr,
    pub(super) ops: Vec<OpDecl>,
}

impl Parse for Declarations {
    fn parse(input: ParseStream) -> Result<Self> {
        input.parse::<keyword::dialect>()?;
        let dialect = input.parse()?;
        input.parse::<Token![;]>()?;
        let (mut templates, mut ops) = (HashMap::new(), Vec::new());
        while !input.is_empty() {
            let docs = input.call(Attribute::parse_outer)?;
            if input.parse::<Option<keyword::template>>()?.is_some() {
                let name: Ident = input.parse()?;
                let parts = parts(input, &templates)?;
                templates.insert(name, parts);
                continue;
            }
            input.parse::<keyword::op>()?;
            let name = input.parse()?;
            input.parse::<Token![=]>()?;
            let mnemonic = input.parse()?;
            ops.push(OpDecl { docs, name, mnemonic, parts: parts(input, &templates)? });
        }
        Ok(Self { dialect, ops })
    }
}

/// Calls `item` for each comma-separated item up to the end of `input`.
fn each(input: ParseStream, mut item: impl FnMut(ParseStream) -> Result<()>) -> Result<()> {
    while !input.is_empty() {
        item(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

fn extend<T>(
    list: &mut Vec<T>,
    input: ParseStream,
    item: impl Fn(ParseStream) -> Result<T>,
) -> Result<()> {
    let items;
    bracketed!(items in input);
    each(&items, |input| item(input).map(|it| list.push(it)))
}

/// Reads `item`, or `[item]` for any number of them.
fn repeated<T>(input: ParseStream, item: fn(ParseStream) -> Result<T>) -> Result<(T, Arity)> {
    if !input.peek(Bracket) {
        return Ok((item(input)?, Arity::One));
    }
    let inner;
    bracketed!(inner in input);
    Ok((item(&inner)?, Arity::Variadic))
}

fn parts(input: ParseStream, templates: &HashMap<Ident, Parts>) -> Result<Parts> {
    let mut parts = Parts::default();
    if input.parse::<Option<Token![:]>>()?.is_some() {
        let name: Ident = input.parse()?;
        let unknown = || Error::new(name.span(), format!("no template above is named `{name}`"));
        parts = templates.get(&name).ok_or_else(unknown)?.clone();
    }
    signature(input, &mut parts)?;
    if input.peek(Brace) {
        let body;
        braced!(body in input);
        each(&body, |input| field(input, &mut parts))?;
    } else {
        input.parse::<Token![;]>()?;
    }
    let slots = parts.slots();
    for (index, (_, name, _)) in slots.iter().enumerate() {
        if slots[..index].iter().any(|(_, earlier, _)| earlier == name) {
            return Err(Error::new(name.span(), format!("`{name}` is declared twice")));
        }
    }
    Ok(parts)
}

fn signature(input: ParseStream, parts: &mut Parts) -> Result<()> {
    if input.parse::<Option<Token![<]>>()?.is_some() {
        while input.parse::<Option<Token![>]>>()?.is_none() {
            let name = input.parse()?;
            let bounded = input.parse::<Option<Token![:]>>()?.is_some();
            let constraint = bounded.then(|| input.call(Path::parse_mod_style)).transpose()?;
            parts.variables.retain(|(inherited, _)| *inherited != name);
            parts.variables.push((name, constraint));
            input.parse::<Option<Token![,]>>()?;
        }
    }
    if input.peek(Paren) {
        let arguments;
        parenthesized!(arguments in input);
        each(&arguments, |input| argument(input, parts))?;
    }
    if input.parse::<Option<Token![->]>>()?.is_some() {
        let results;
        parenthesized!(results in input);
        each(&results, |input| value(input).map(|result| parts.results.push(result)))?;
    }
    Ok(())
}

fn argument(input: ParseStream, parts: &mut Parts) -> Result<()> {
    if input.parse::<Option<Token![#]>>()?.is_some() {
        let attr = attribute(input)?;
        if attr.arity() == Arity::One {
            parts.arguments.push(Slot::Attr(parts.attrs.len() as u8));
        }
        parts.attrs.push(attr);
    } else if input.parse::<Option<Token![^]>>()?.is_some() {
        if parts.successors.last().is_some_and(|last| last.arity == Arity::Variadic) {
            return Err(input.error("only the last successor can be a list"));
        }
        parts.arguments.push(Slot::Successor(parts.successors.len() as u8));
        parts.successors.push(successor(input)?);
    } else {
        parts.arguments.push(Slot::Operand(parts.operands.len() as u8));
        parts.operands.push(value(input)?);
    }
    Ok(())
}

fn attribute(input: ParseStream) -> Result<AttrDecl> {
    let name = input.call(Ident::parse_any)?;
    input.parse::<Token![:]>()?;
    let ty: Path = input.parse()?;
    let optional = input.parse::<Option<Token![?]>>()?.is_some() || ty.is_ident("Flag");
    let default = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
    Ok(AttrDecl { name, ty, optional, default })
}

fn successor(input: ParseStream) -> Result<SuccessorDecl> {
    let (name, arity) = repeated(input, Ident::parse_any)?;
    let (mut operands, mut sizes) = (None, None);
    if input.peek(Paren) {
        let passed;
        parenthesized!(passed in input);
        operands = Some(passed.parse()?);
        if arity == Arity::Variadic {
            passed.parse::<Token![/]>()?;
            sizes = Some(passed.parse()?);
        }
    }
    Ok(SuccessorDecl { name, arity, operands, sizes })
}

fn value(input: ParseStream) -> Result<ValueDecl> {
    let name = input.call(Ident::parse_any)?;
    input.parse::<Token![:]>()?;
    let (ty, arity) = repeated(input, type_terms)?;
    let optional = arity == Arity::One && input.parse::<Option<Token![?]>>()?.is_some();
    Ok(ValueDecl { name, arity: if optional { Arity::Optional } else { arity }, ty })
}

fn type_terms(input: ParseStream) -> Result<Vec<TypeTerm>> {
    let mut terms = Vec::new();
    while terms.is_empty() || input.parse::<Option<Token![+]>>()?.is_some() {
        terms.push(match (input.call(Path::parse_mod_style)?, parenthesized_name(input)?) {
            (function, Some(argument)) => TypeTerm::Call(function, argument),
            (name, None) => TypeTerm::Name(name),
        });
    }
    Ok(terms)
}

fn parenthesized_name(input: ParseStream) -> Result<Option<Ident>> {
    if !input.peek(Paren) {
        return Ok(None);
    }
    let inner;
    parenthesized!(inner in input);
    inner.call(Ident::parse_any).map(Some)
}

fn region(input: ParseStream) -> Result<RegionDecl> {
    let name = input.call(Ident::parse_any)?;
    input.parse::<Token![:]>()?;
    let (kind, arity) = repeated(input, Ident::parse_any)?;
    let blocks = match kind.to_string().as_str() {
        "any" => "Any",
        "one_block" => "One",
        "at_most_one_block" => "AtMostOne",
        _ => {
            return Err(Error::new(kind.span(), "write `any`, `one_block` or `at_most_one_block`"));
        }
    };
    Ok(RegionDecl { name, arity, blocks: Ident::new(blocks, kind.span()) })
}

fn field(input: ParseStream, parts: &mut Parts) -> Result<()> {
    let name: Ident = input.parse()?;
    input.parse::<Token![:]>()?;
    match name.to_string().as_str() {
        "regions" => extend(&mut parts.regions, input, region),
        "traits" => extend(&mut parts.traits, input, |input| input.parse()),
        "effects" => {
            extend(&mut parts.effects, input, |it| Ok((it.parse()?, parenthesized_name(it)?)))
        }
        "parents" => extend(&mut parts.parents, input, |input| input.parse()),
        "implements" => extend(&mut parts.interfaces, input, |input| input.parse()),
        "format" => input.parse().map(|format| parts.format = Some(format)),
        single if SINGLE_FIELDS.contains(&single) => {
            parts.fields.retain(|(inherited, _)| *inherited != name);
            input.parse().map(|value| parts.fields.push((name, value)))
        }
        _ => {
            let known = "regions, traits, effects, parents, implements, format";
            let message =
                format!("an op has no `{name}`; it has {known}, {}", SINGLE_FIELDS.join(", "));
            Err(Error::new(name.span(), message))
        }
    }
}
