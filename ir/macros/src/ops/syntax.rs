//! Reading op declarations.

use std::collections::{HashMap, HashSet};

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::token::{Brace, Bracket, Paren};
use syn::{Attribute, Error, Ident, LitStr, Path, Result, Token, braced, bracketed, parenthesized};

use super::declaration::*;
use super::parametric::ParametricDecl;
use super::suggestion;

#[rustfmt::skip]
const OP_FIELDS: [&str; 16] = [
    "regions", "traits", "effects", "parents", "terminator", "default_dialect", "format", "parse", "print",
    "name", "names", "infer", "verify", "verify_regions", "verify_symbols", "implements",
];

/// Formats keep a set of attributes in 32 bits.
const MAX_ATTRS: usize = 32;

mod keyword {
    syn::custom_keyword!(dialect);
}

pub(super) struct Declarations {
    pub(super) dialect: LitStr,
    pub(super) ops: Vec<OpDecl>,
    pub(super) parametrics: Vec<ParametricDecl>,
}

impl Parse for Declarations {
    fn parse(input: ParseStream) -> Result<Self> {
        let start = input.parse::<keyword::dialect>();
        start.map_err(|error| Error::new(error.span(), "start with `dialect \"NAME\";`"))?;
        let dialect: LitStr = input.parse()?;
        input.parse::<Token![;]>()?;
        let (mut templates, mut ops, mut parametrics) = (HashMap::new(), Vec::new(), Vec::new());
        while !input.is_empty() {
            let docs = input.call(Attribute::parse_outer)?;
            let keyword: TokenTree = input.parse()?;
            match keyword.to_string().as_str() {
                "template" => _ = templates.insert(input.parse()?, parts(input, &templates)?),
                "op" => {
                    let (name, mnemonic) = names(input)?;
                    let op = OpDecl { docs, name, mnemonic, parts: parts(input, &templates)? };
                    check_op(&op)?;
                    ops.push(op);
                }
                "type" => parametrics.push(ParametricDecl::parse(input, docs, true)?),
                "attr" => parametrics.push(ParametricDecl::parse(input, docs, false)?),
                _ => {
                    let message = "a declaration starts with `op`, `template`, `type` or `attr`";
                    return Err(Error::new(keyword.span(), message));
                }
            }
        }
        check_mnemonics(&dialect, ops.iter().map(|op| &op.mnemonic))?;
        for is_type in [true, false] {
            let own = parametrics.iter().filter(|it| it.is_type == is_type);
            check_mnemonics(&dialect, own.map(|it| &it.mnemonic))?;
        }
        Ok(Self { dialect, ops, parametrics })
    }
}

/// Reads `Name = "mnemonic"`.
pub(super) fn names(input: ParseStream) -> Result<(Ident, LitStr)> {
    let name: Ident = input.parse()?;
    if !input.peek(Token![=]) || !input.peek2(LitStr) {
        let own = name.to_string().to_lowercase();
        let message = format!("give its name in IR text too, as in `{name} = \"{own}\"`");
        return Err(Error::new(name.span(), message));
    }
    input.parse::<Token![=]>()?;
    Ok((name, input.parse()?))
}

fn check_mnemonics<'a>(dialect: &LitStr, all: impl Iterator<Item = &'a LitStr>) -> Result<()> {
    let (prefix, mut seen) = (dialect.value() + ".", HashSet::new());
    for mnemonic in all {
        let text = mnemonic.value();
        let in_name = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
        let message = if text.starts_with(&prefix) {
            format!("leave out `{prefix}`, which every name in the dialect gets")
        } else if text.is_empty() || !text.chars().all(in_name) {
            "a name in IR text is made of letters, digits, `_`, `.` and `$`".into()
        } else if !seen.insert(text.clone()) {
            format!("`{prefix}{text}` is declared twice")
        } else {
            continue;
        };
        return Err(Error::new(mnemonic.span(), message));
    }
    Ok(())
}

fn check_op(op: &OpDecl) -> Result<()> {
    let refuse = |at: &Ident, message: &str| Err(Error::new(at.span(), message));
    let named = |name| op.traits.iter().find(|&it| it == name);
    if let Some(at) = named("COMMUTATIVE").filter(|_| op.operands.len() < 2) {
        return refuse(at, "a commutative op needs two operands to swap");
    }
    if let Some(at) = named("CONSTANT").filter(|_| op.attrs.is_empty() || !op.has_one_result()) {
        return refuse(at, "a constant needs one result, and an attribute that holds its value");
    }
    if let (Some(_), Some((at, _))) = (named("PURE").or(named("NO_EFFECTS")), op.effects.first()) {
        return refuse(at, "an op that has effects is neither `PURE` nor `NO_EFFECTS`");
    }
    if let Some(at) = op.field("terminator").filter(|_| op.regions.is_empty()) {
        return refuse(at, "a terminator ends a region's blocks: add `regions: [body: one_block]`");
    }
    if let Some(attr) = op.attrs.get(MAX_ATTRS) {
        return refuse(&attr.name, &format!("an op has at most {MAX_ATTRS} attributes"));
    }
    let is_generated = |name: &Ident| ["build", "create", "describe"].iter().any(|it| name == it);
    if let Some((_, at, _)) = op.slots().into_iter().find(|it| is_generated(it.1)) {
        return refuse(at, &format!("every op has a function named `{at}`; choose another name"));
    }
    check_own_syntax(op)
}

/// What is printed must parse, so syntax by hand comes in pairs.
pub(super) fn check_own_syntax(parts: &Parts) -> Result<()> {
    match (parts.field("parse"), parts.field("print")) {
        (None, Some(at)) | (Some(at), None) if parts.format.is_none() => {
            Err(Error::new(at.span(), "`parse` and `print` go together; or give a `format`"))
        }
        _ => Ok(()),
    }
}

/// Calls `item` for each comma-separated item up to the end of `input`.
pub(super) fn each(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> Result<()>,
) -> Result<()> {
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
    if !input.peek(Bracket) {
        return Err(input.error("this field is a list: put it in `[ ]`"));
    }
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
        let unknown = || {
            let known: Vec<String> = templates.keys().map(Ident::to_string).collect();
            let hint = suggestion(&name.to_string(), known.iter().map(String::as_str));
            Error::new(name.span(), format!("no template above is named `{name}`{hint}"))
        };
        parts = templates.get(&name).ok_or_else(unknown)?.clone();
    }
    signature(input, &mut parts)?;
    body(input, &mut parts, "an op", &OP_FIELDS)?;
    Ok(parts)
}

/// Reads `{ fields }` or `;`. `what` has just the fields that are `known`.
pub(super) fn body(
    input: ParseStream,
    parts: &mut Parts,
    what: &str,
    known: &[&str],
) -> Result<()> {
    if input.peek(Brace) {
        let body;
        braced!(body in input);
        each(&body, |input| field(input, parts, what, known))?;
    } else if input.parse::<Token![;]>().is_err() {
        return Err(input.error("a declaration ends in `{ fields }` or `;`"));
    }
    let slots = parts.slots();
    for (index, (_, name, _)) in slots.iter().enumerate() {
        if slots[..index].iter().any(|(_, earlier, _)| earlier == name) {
            return Err(Error::new(name.span(), format!("`{name}` is declared twice")));
        }
    }
    Ok(())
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
        if !input.peek(Paren) {
            return Err(input.error("results have names, in parentheses: `-> (result: T)`"));
        }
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

pub(super) fn attribute(input: ParseStream) -> Result<AttrDecl> {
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
        if input.peek(Brace) {
            let function;
            braced!(function in input);
            terms.push(TypeTerm::Made(function.parse()?));
            continue;
        }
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

fn field(input: ParseStream, parts: &mut Parts, what: &str, known: &[&str]) -> Result<()> {
    let name: Ident = input.parse()?;
    let text = name.to_string();
    if !known.contains(&text.as_str()) {
        let hint = Some(suggestion(&text, known.iter().copied())).filter(|it| !it.is_empty());
        let hint = hint.unwrap_or_else(|| format!("; it has {}", known.join(", ")));
        return Err(Error::new(name.span(), format!("{what} has no field `{name}`{hint}")));
    }
    input.parse::<Token![:]>()?;
    match text.as_str() {
        "regions" => extend(&mut parts.regions, input, region),
        "traits" => extend(&mut parts.traits, input, |input| input.parse()),
        "effects" => {
            extend(&mut parts.effects, input, |it| Ok((it.parse()?, parenthesized_name(it)?)))
        }
        "parents" => extend(&mut parts.parents, input, |input| input.parse()),
        "implements" => extend(&mut parts.interfaces, input, |input| input.parse()),
        "format" => input.parse().map(|format| parts.format = Some(format)),
        _ => {
            parts.fields.retain(|(inherited, _)| *inherited != name);
            input.parse().map(|value| parts.fields.push((name, value)))
        }
    }
}
