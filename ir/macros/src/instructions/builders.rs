//! Generating the functions that make an instruction.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Ident;

use super::Table;
use super::row::{Field, Kind, Row};

impl Table {
    /// `describe`, which takes values, and `place`, which takes registers.
    pub(super) fn builders(&self, row: &Row) -> TokenStream {
        let Table { machine, ir, .. } = self;
        let [cx, builder] = ["cx", "builder"].map(|name| Ident::new(name, Span::mixed_site()));
        let parameter = |field: &Field, register: &TokenStream| {
            let ty = match &field.kind {
                Kind::Register(_) => register.clone(),
                Kind::Immediate => quote!(i64),
                Kind::Symbol => quote!(#ir::Ident),
                Kind::Address => quote!(#machine::Address<#register>),
                Kind::Label => quote!(#ir::Block),
                Kind::Table => quote!(#machine::Table),
                Kind::Keyword(ty) => quote!(#ty),
            };
            let name = &field.name;
            quote!(#name: #ty)
        };
        let inputs: Vec<&Field> = row.fields.iter().filter(|field| field.is_input()).collect();
        let stores = inputs.iter().map(|Field { name, kind }| match kind {
            Kind::Register(_) => quote!(),
            Kind::Immediate => quote!(#builder.attr(#ir::Attr::int(#cx, #ir::Type::I64, #name));),
            Kind::Symbol => quote!(#builder.attr(#ir::Attr::symbol(#name));),
            Kind::Keyword(ty) => {
                quote!(#builder.attr(<#ty as #ir::def::AttrType>::make(#cx, #name));)
            }
            Kind::Address => quote!(#builder.address(#cx, #name);),
            Kind::Label => quote!(#builder.label(#name);),
            Kind::Table => quote!(#builder.table(#cx, #name);),
        });
        let stores = quote!(#(#stores)*);
        let start = |registers: Vec<&Field>| {
            let names = registers.iter().map(|field| &field.name);
            quote!(let mut #builder = #machine::builder::Builder::new(<Self as #ir::def::OpView>::DEF, &[#(#names),*]);)
        };
        let with_values = inputs.iter().map(|field| parameter(field, &quote!(#ir::Value)));
        let with_registers =
            row.fields.iter().map(|field| parameter(field, &quote!(#machine::Register)));
        let start_values =
            start(row.registers().into_iter().filter(|field| field.is_input()).collect());
        let start_registers = start(row.registers());
        quote! {
            /// What would make the instruction on values, apart from its result types.
            #[inline]
            pub fn describe(#cx: &#ir::Context, #(#with_values),*) -> #ir::NewOp {
                #start_values #stores #builder.on_values()
            }

            /// Makes the instruction at the cursor, on registers.
            #[inline]
            pub fn place(ir: &mut #ir::Ir, #(#with_registers),*) -> #ir::Op {
                let #cx = ir.cx();
                #start_registers #stores ir.create(&#builder.on_registers(#cx))
            }
        }
    }
}
