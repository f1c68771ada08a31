//! The procedural macros behind `ropt_ir::ops!`, `ropt_ir::rules!` and the table of machine
//! instructions. Use them through those macros, which document them.

mod instructions;
mod ops;
mod rules;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Splits off the bracketed path of the calling library, and reports errors as compile errors.
fn expand(
    input: proc_macro::TokenStream,
    work: fn(&TokenStream, TokenStream) -> syn::Result<TokenStream>,
) -> proc_macro::TokenStream {
    let mut tokens = TokenStream::from(input).into_iter();
    let expanded = match tokens.next() {
        Some(TokenTree::Group(library)) if library.delimiter() == Delimiter::Bracket => {
            work(&library.stream(), tokens.collect())
        }
        other => Err(syn::Error::new_spanned(other, "use this macro through the `ropt` library")),
    };
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// See `ropt_ir::ops!`.
#[proc_macro]
pub fn ops(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, ops::expand)
}

/// See `ropt_ir::rules!`.
#[proc_macro]
pub fn rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, rules::expand)
}

/// See `ropt_dialects::instructions!`.
#[proc_macro]
pub fn instructions(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input, instructions::expand)
}
