//! `ops!`: from declarations to static data and typed views.

mod builder;
mod declaration;
mod definition;
pub(crate) mod format;
mod parametric;
mod syntax;
mod typing;
mod view;

use proc_macro2::TokenStream;
use quote::quote;

pub(crate) use self::declaration::snake_case;
pub(crate) use self::definition::{doc_text, view_type};
pub(crate) use self::typing::exact_type;

pub(crate) fn expand(ir: &TokenStream, input: TokenStream) -> syn::Result<TokenStream> {
    let syntax::Declarations { dialect, ops, parametrics } = syn::parse2(input)?;
    let mut items = TokenStream::new();
    let plain: Vec<_> =
        parametrics.iter().filter(|it| it.is_plain_type()).map(|it| &it.name).collect();
    for op in &ops {
        let types = typing::Typing::of(op, &plain)?;
        items.extend(definition::expand(ir, &dialect, op, &types)?);
        let (accessors, builders) = (view::accessors(ir, op), builder::expand(ir, op, &types));
        let name = &op.name;
        items.extend(quote! {
            #[allow(dead_code, clippy::too_many_arguments, clippy::wrong_self_convention)]
            impl #name { #accessors #builders }
        });
    }
    for declared in &parametrics {
        items.extend(declared.expand(ir, &dialect)?);
    }
    for (is_type, list, what) in
        [(true, quote!(TYPES), "types"), (false, quote!(ATTRS), "attributes")]
    {
        let own = parametrics.iter().filter(|it| it.is_type == is_type);
        let names: Vec<_> = own.map(|it| &it.name).collect();
        let doc = format!("The {what} that are declared here.");
        items.extend((!names.is_empty()).then(|| {
            quote!(#[doc = #doc] pub static #list: &[&#ir::def::ParametricDef] = &[#(#names::DEF),*];)
        }));
    }
    let names = ops.iter().map(|op| &op.name);
    Ok(quote! {
        #items

        /// The ops that are declared here.
        #[allow(dead_code)]
        pub static OPS: &[&#ir::def::OpDef] = &[#(<#names as #ir::def::OpView>::DEF),*];
    })
}

/// "; did you mean `x`?" for the known name that a misspelt one is near, or nothing.
fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let nearest = known.into_iter().map(|it| (strsim::osa_distance(name, it), it)).min();
    let near = nearest.filter(|&(distance, _)| distance <= name.len() / 3);
    near.map_or(String::new(), |(_, it)| format!("; did you mean `{it}`?"))
}
