use proc_macro2::TokenStream;
pub(crate) fn expand(_: &TokenStream, _: TokenStream) -> syn::Result<TokenStream> {
    Ok(TokenStream::new())
}
