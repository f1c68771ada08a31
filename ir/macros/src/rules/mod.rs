//! `rules!`: from rules to matchers, and to data that describes them.

mod matcher;
mod replacement;
mod syntax;
mod tokens;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Result, Token, Visibility};

use self::matcher::Matcher;
use self::syntax::{Argument, Rule, Term};

/// The names that generated code uses.
struct Scope<'a> {
    /// The path of the library.
    library: &'a TokenStream,
    /// `ir` and `env`, which the user's Rust code can see.
    ir: Ident,
    env: Ident,
    /// The op that is matched.
    root: Ident,
}

impl Scope<'_> {
    /// A function of an op's view, if the op has `count` arguments, and otherwise an error that says so.
    fn function(&self, op: &syntax::Path, count: usize, name: &str) -> TokenStream {
        let span = op.last().span();
        let (library, name) = (self.library_at(span), Ident::new(name, span));
        quote_spanned!(span=> <#op as #library::rewrite::terms::HasArguments<#count>>::GATE.pass(#op::#name))
    }

    /// The path of the library, for code whose errors are shown at `span`.
    fn library_at(&self, span: Span) -> TokenStream {
        let locate = |mut token: proc_macro2::TokenTree| {
            token.set_span(token.span().located_at(span));
            token
        };
        self.library.clone().into_iter().map(locate).collect()
    }
}

/// A local variable that the user's code cannot see.
fn local(name: impl AsRef<str>) -> Ident {
    Ident::new(name.as_ref(), Span::mixed_site())
}

pub(crate) fn expand(library: &TokenStream, input: TokenStream) -> Result<TokenStream> {
    let header = |input: ParseStream| {
        let (docs, visibility) =
            (input.call(Attribute::parse_outer)?, input.parse::<Visibility>()?);
        let start = input.parse::<Token![static]>();
        start.map_err(|error| Error::new(error.span(), "name the list first: `static NAME;`"))?;
        let name: Ident = input.parse()?;
        input.parse::<Token![;]>()?;
        Ok((docs, visibility, name, input.parse::<TokenStream>()?))
    };
    let (docs, visibility, name, body) = header.parse2(input)?;
    let mut rules = Vec::new();
    tokens::parse_rules(body, &mut rules)?;
    let visible = |text| Ident::new(text, name.span());
    let scope = Scope { library, ir: visible("ir"), env: visible("env"), root: local("root") };
    let patterns = rules.iter().map(|(span, rule)| pattern(&scope, *span, rule));
    let patterns = patterns.collect::<Result<Vec<_>>>()?;
    Ok(quote! {
        #(#docs)*
        #[allow(unused_variables, unused_mut, unused_assignments, unused_braces, non_snake_case, clippy::all)]
        #visibility static #name: &[#library::rewrite::Pattern] = &[#(#patterns),*];
    })
}

fn pattern(scope: &Scope, span: Span, rule: &Rule) -> Result<TokenStream> {
    let Scope { library, ir, env, root } = scope;
    let def = |op: &syntax::Path| quote!(Some(<#op as #library::def::OpView>::DEF));
    let (root_def, text, specificity, left_side, body) = match rule {
        Rule::Rust { root: Term::Anything(_), function } => (
            quote!(None),
            function.to_string(),
            0,
            quote!(None),
            quote_spanned!(function.last().span()=> #function(#ir, #env, #root)),
        ),
        Rule::Rust { root: Term::Constant(op), function } => {
            let view = quote!(<#op as #library::def::OpView>::assume(#root));
            (
                def(op),
                function.to_string(),
                0,
                quote!(None),
                quote_spanned!(function.last().span()=> #function(#ir, #env, #view.into())),
            )
        }
        Rule::Rewrite { left, guard, right, bindings } if let Term::Call(op, _) = left.core() => {
            let mut matcher = Matcher::new(scope);
            matcher.root(left)?;
            if let Some(guard) = guard {
                matcher.guard(guard);
            }
            let (specificity, data) = (matcher.specificity, left_side(library, left));
            let replacement = replacement::expand(scope, right, bindings, &matcher.splits)?;
            let body = matcher.finish(replacement);
            (def(op), format!("{left} => {right}"), specificity, quote!(Some(&#data)), body)
        }
        _ => return Err(Error::new(span, "write `Op(arguments) => ...` or `Op => fn name`")),
    };
    let line = quote_spanned!(span=> line!());
    Ok(quote! {
        #library::rewrite::Pattern {
            root: #root_def,
            text: #text,
            file: file!(),
            line: #line,
            specificity: #specificity,
            left_side: #left_side,
            apply: |#ir, #env, #root| { #body },
        }
    })
}

/// A left side as the library's `Term`.
fn left_side(library: &TokenStream, term: &Term) -> TokenStream {
    let data = |term| left_side(library, term);
    let variant = match term {
        Term::Variable(name) => {
            let name = name.to_string();
            quote!(Variable(#name))
        }
        Term::Integer(value, _) => quote!(Integer(#value)),
        Term::Type(name) => quote!(Type(#library::Type::#name)),
        Term::Named(name, inner) => {
            let (name, inner) = (name.to_string(), data(inner));
            quote!(Named(#name, &#inner))
        }
        Term::Typed(inner, ty) => {
            let (inner, ty) = (data(inner), data(ty));
            quote!(Typed(&#inner, &#ty))
        }
        Term::Call(path, arguments) => {
            let positional = arguments.iter().filter(|it| it.name.is_none());
            let terms = positional.map(|Argument { term, .. }| data(term));
            let name = path.last().to_string();
            match path.is_capitalized() {
                true => quote!(Op(<#path as #library::def::OpView>::DEF, &[#(#terms),*])),
                false => quote!(Test(#name, &[#(#terms),*])),
            }
        }
        Term::Constant(path) => {
            let name = path.to_string();
            quote!(Constant(#name))
        }
        Term::Anything(_) | Term::Rust(_) | Term::Tuple(..) => quote!(Anything),
    };
    quote!(#library::rewrite::Term::#variant)
}
