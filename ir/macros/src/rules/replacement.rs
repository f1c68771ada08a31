//! Generating the code that builds a rule's right side.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Error, Result};

use super::syntax::{Argument, Path, Term};
use super::{Scope, local};

/// `splits` binds the parts that the left side names.
pub(super) fn expand(
    scope: &Scope,
    right: &Term,
    bindings: &[(Ident, Term)],
    splits: &TokenStream,
) -> Result<TokenStream> {
    let Scope { library, ir, env, root } = scope;
    let root_type = local("root_type");
    let builder = Builder { scope, root_type: quote!(#root_type) };
    let mut code = quote!(let #root_type = #library::rewrite::terms::result_type(#ir, #root););
    let terms = if let Term::Tuple(_, terms) = right { terms } else { std::slice::from_ref(right) };
    let result_type = |index| quote!(#ir.ty(#ir.results(#root)[#index]));
    let part_types = |index| local(format!("part_types_{index}"));
    for (index, term) in terms.iter().enumerate() {
        let Some(count) = term.as_parts().map(<[_]>::len) else { continue };
        let (types, ty) = (part_types(index), result_type(index));
        let reason = format!("the result's type does not convert to {count} parts");
        code.extend(quote!(let #types = #env.convert_type(#ty).filter(|it| it.len() == #count).ok_or(#reason)?;));
    }
    code.extend(splits.clone());
    for (name, term) in bindings {
        let value = builder.term(term)?;
        code.extend(quote!(let #name = #value;));
    }
    code.extend(match right {
        Term::Call(op, arguments) if op.is_capitalized() => {
            let in_place = |new| quote!(#library::rewrite::terms::rewrite_root(#ir, #root, &#new));
            builder.op(op, arguments, &builder.root_type, in_place)?
        }
        _ => {
            let values = terms.iter().enumerate().map(|(index, term)| match term.as_parts() {
                Some(parts) => join(scope, parts, part_types(index), result_type(index)),
                None => builder.argument(term, &result_type(index)),
            });
            let (values, all) = (values.collect::<Result<Vec<_>>>()?, local("values"));
            quote!({ let #all: &[#library::Value] = &[#(#values),*]; #ir.replace(#root, #all) })
        }
    });
    Ok(quote!(#code; Ok(())))
}

/// A value of the type `whole` that some parts stand for. Each is built as if its type were the root's.
fn join(
    scope: &Scope,
    parts: &[Argument],
    types: Ident,
    whole: TokenStream,
) -> Result<TokenStream> {
    let (Scope { library, ir, env, .. }, all, ty) = (scope, local("parts"), local("whole"));
    let values = parts.iter().enumerate().map(|(index, part)| {
        let builder = Builder { scope, root_type: quote!(#types[#index]) };
        builder.argument(&part.term, &builder.root_type)
    });
    let values = values.collect::<Result<Vec<_>>>()?;
    Ok(quote!({
        let (#all, #ty): (&[#library::Value], _) = (&[#(#values),*], #whole);
        #env.unconverted(#ir, #ty, #all)
    }))
}

struct Builder<'a> {
    scope: &'a Scope<'a>,
    root_type: TokenStream,
}

impl Builder<'_> {
    /// A term, converted to what its place needs. An integer becomes a constant of type `ty`.
    fn argument(&self, term: &Term, ty: &TokenStream) -> Result<TokenStream> {
        let (Scope { ir, root, .. }, span) = (self.scope, term.span());
        let (value, given, wanted) =
            (self.term(term)?, Ident::new("given_term", span), local("wanted"));
        let library = self.scope.library_at(span);
        let convert = quote_spanned!(span=> #library::rewrite::terms::FromTerm::from_term(#given, #ir, #root, #wanted)?);
        Ok(quote!({ let (#given, #wanted) = (#value, #ty); #convert }))
    }

    /// Code that describes an op, has `place` make it, and gives its handle.
    fn op(
        &self,
        op: &Path,
        arguments: &[Argument],
        ty: &TokenStream,
        place: impl FnOnce(Ident) -> TokenStream,
    ) -> Result<TokenStream> {
        let Scope { library, ir, .. } = self.scope;
        let (mut lets, mut positional, mut setters) = (Vec::new(), Vec::new(), Vec::new());
        let (new, made) = (local("new"), local("made"));
        for (index, Argument { name, term }) in arguments.iter().enumerate() {
            let variable = local(format!("argument_{index}"));
            let value = match term {
                _ if name.is_some() => self.term(term)?,
                Term::Rust(list) if list.to_string().starts_with('[') => quote!(&#list),
                _ => self.argument(term, ty)?,
            };
            lets.push(quote!(let #variable = #value;));
            match name {
                None => positional.push(variable),
                Some(name) => {
                    let setter = format_ident!("set_{}", name.unraw(), span = name.span());
                    setters.push(quote!(<#op as #library::def::OpView>::assume(#made).#setter(#ir, #variable);));
                }
            }
        }
        let describe = self.scope.function(op, positional.len(), "describe");
        let describe = quote!(#describe(#ir.cx(), #(#positional),*));
        let place = place(new.clone());
        Ok(quote!({ #(#lets)* let mut #new = #describe; let #made = #place; #(#setters)* #made }))
    }

    fn nested_op(
        &self,
        op: &Path,
        arguments: &[Argument],
        ty: Option<&Term>,
    ) -> Result<TokenStream> {
        let Scope { library, ir, .. } = self.scope;
        let is_given = ty.is_some();
        let ty = ty.map_or(Ok(self.root_type.clone()), |ty| self.term(ty))?;
        let (result_type, made) = (local("result_type"), local("made"));
        let create =
            |new| quote!(#library::rewrite::terms::create(#ir, &mut #new, #result_type, #is_given));
        let op = self.op(op, arguments, &quote!(#result_type), create)?;
        Ok(quote!({ let #result_type = #ty; let #made = #op; #ir.result(#made) }))
    }

    fn term(&self, term: &Term) -> Result<TokenStream> {
        let Scope { library, ir, .. } = self.scope;
        Ok(match term {
            _ if term.as_parts().is_some() => {
                return Err(Error::new(term.span(), "`parts` gives a result of the whole rule"));
            }
            Term::Variable(name) => quote!(#name),
            Term::Integer(value, _) => quote!(#value),
            Term::Type(name) => quote!(#library::Type::#name),
            Term::Constant(path) => quote!(#path),
            Term::Rust(code) => code.clone(),
            Term::Call(op, arguments) if op.is_capitalized() => {
                self.nested_op(op, arguments, None)?
            }
            Term::Call(helper, arguments) => {
                let values =
                    arguments.iter().map(|it| self.term(&it.term)).collect::<Result<Vec<_>>>()?;
                let names: Vec<_> =
                    (0..values.len()).map(|index| local(format!("argument_{index}"))).collect();
                quote_spanned!(term.span()=> { #(let #names = #values;)* #helper(#ir, #(#names),*) })
            }
            Term::Typed(inner, ty) => match &**inner {
                Term::Call(op, arguments) if op.is_capitalized() => {
                    self.nested_op(op, arguments, Some(ty))?
                }
                _ => {
                    let (constant, value) =
                        (self.argument(inner, &self.term(ty)?)?, local("value"));
                    quote!({ let #value: #library::Value = #constant; #value })
                }
            },
            Term::Tuple(span, _) => {
                return Err(Error::new(*span, "a tuple is the whole right side"));
            }
            Term::Anything(_) | Term::Named(..) => {
                return Err(Error::new(term.span(), format!("`{term}` belongs on the left side")));
            }
        })
    }
}
