//! `ops!`: from declarations to static data and typed views.

mod builder;
mod declaration;
mod definition;
pub(crate) mod format;
mod syntax;
mod typing;
mod view;

use proc_macro2::TokenStream;
use quote::quote;

pub(crate) use self::declaration::snake_case;
pub(crate) use self::definition::{doc_text, view_type};
pub(crate) use self::typing::exact_type;

pub(crate) fn expand(ir: &TokenStream, input: TokenStream) -> syn::Result<TokenStream> {
    let syntax::Declarations { dialect, ops } = syn::parse2(input)?;
    let mut items = TokenStream::new();
    for op in &ops {
        let types = typing::Typing::of(op)?;
        items.extend(definition::expand(ir, &dialect, op, &types)?);
        let (accessors, builders) = (view::accessors(ir, op), builder::expand(ir, op, &types));
        let name = &op.name;
        items.extend(quote! {
            #[allow(dead_code, clippy::too_many_arguments, clippy::wrong_self_convention)]
            impl #name { #accessors #builders }
        });
    }
    let names = ops.iter().map(|op| &op.name);
    Ok(quote! {
        #items

        /// The ops that are declared here.
        #[allow(dead_code)]
        pub static OPS: &[&#ir::def::OpDef] = &[#(<#names as #ir::def::OpView>::DEF),*];
    })
}
