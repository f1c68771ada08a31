//! The tree of a rule.

use std::fmt;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use crate::ops::exact_type;

#[derive(Clone)]
pub struct Path(pub Vec<Ident>);

#[derive(Clone)]
pub struct Argument {
    /// The optional attribute that it is for.
    pub name: Option<Ident>,
    pub term: Term,
}

/// A pattern on the left of a rule, or what is built on its right.
#[derive(Clone)]
pub enum Term {
    Anything(Span),
    Variable(Ident),
    Integer(i64, Span),
    /// A type such as `i32`, as the name of its constant.
    Type(Ident),
    Constant(Path),
    Rust(TokenStream),
    /// An op if the name has a capital, and otherwise a function.
    Call(Path, Vec<Argument>),
    Named(Ident, Box<Term>),
    Typed(Box<Term>, Box<Term>),
    Tuple(Span, Vec<Term>),
}

pub enum Rule {
    Rewrite { left: Term, guard: Option<TokenStream>, right: Term, bindings: Vec<(Ident, Term)> },
    Rust { root: Term, function: Path },
}

impl Path {
    pub fn last(&self) -> &Ident {
        self.0.last().expect("a path has a name")
    }

    pub fn is_capitalized(&self) -> bool {
        self.last().to_string().starts_with(char::is_uppercase)
    }
}

impl ToTokens for Path {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let names = &self.0;
        tokens.extend(quote!(#(#names)::*));
    }
}

impl Term {
    /// A lower-case name or one capital is a variable; `true` and other names are constants.
    pub fn from_path(path: Path) -> Term {
        let [name] = &path.0[..] else { return Term::Constant(path) };
        if let Some(ty) = exact_type(name) {
            Term::Type(ty)
        } else if (path.is_capitalized() && name.to_string().len() > 1)
            || ["true", "false"].iter().any(|it| name == it)
        {
            Term::Constant(path)
        } else {
            Term::Variable(name.clone())
        }
    }

    /// Where an error in the term is shown.
    pub fn span(&self) -> Span {
        match self {
            Term::Anything(span) | Term::Tuple(span, _) => *span,
            Term::Variable(name) | Term::Type(name) | Term::Named(name, _) => name.span(),
            Term::Constant(path) | Term::Call(path, _) => path.last().span(),
            Term::Rust(code) => code.span(),
            Term::Typed(inner, _) => inner.span(),
            Term::Integer(_, span) => *span,
        }
    }

    /// The terms of `parts(a, b)`: the values that stand for one whose type is converted.
    pub fn as_parts(&self) -> Option<&[Argument]> {
        match self {
            Term::Call(path, parts) if path.to_string() == "parts" => Some(parts),
            _ => None,
        }
    }

    /// The term without its name and type.
    pub fn core(&self) -> &Term {
        match self {
            Term::Named(_, inner) | Term::Typed(inner, _) => inner.core(),
            _ => self,
        }
    }
}

fn write_list<T>(
    f: &mut fmt::Formatter,
    items: &[T],
    item: fn(&mut fmt::Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    f.write_str("(")?;
    for (index, each) in items.iter().enumerate() {
        f.write_str(if index > 0 { ", " } else { "" })?;
        item(f, each)?;
    }
    f.write_str(")")
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Ident::to_string).collect::<Vec<_>>().join("::"))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Anything(_) => f.write_str("_"),
            Term::Variable(name) => write!(f, "{name}"),
            Term::Integer(value, _) => write!(f, "{value}"),
            Term::Type(name) => f.write_str(&name.to_string().to_lowercase()),
            Term::Constant(path) => write!(f, "{path}"),
            Term::Rust(code) => write!(f, "{code}"),
            Term::Named(name, term) => write!(f, "{name} @ {term}"),
            Term::Typed(term, ty) => write!(f, "{term}: {ty}"),
            Term::Tuple(_, terms) => write_list(f, terms, |f, term| write!(f, "{term}")),
            Term::Call(path, arguments) => {
                write!(f, "{path}")?;
                write_list(f, arguments, |f, Argument { name, term }| match name {
                    Some(name) => write!(f, "{name} = {term}"),
                    None => write!(f, "{term}"),
                })
            }
        }
    }
}
