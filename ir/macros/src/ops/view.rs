//! Generating the accessors of an op's view.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::declaration::{Arity, AttrDecl, OpDecl, Slot, rust_name, snake_case};

pub(super) fn accessors(ir: &TokenStream, op: &OpDecl) -> TokenStream {
    let slots = op.slots();
    let mut items = TokenStream::new();
    for &(slot, name, arity) in &slots {
        let (slot_type, index) = slot.typed(ir);
        let constant = format_ident!("{}", snake_case(name).to_uppercase());
        let (getter, doc) = (rust_name(name), format!("Its `{name}`."));
        items.extend(quote! {
            #[doc = #doc]
            pub const #constant: #slot_type = #slot_type(#index);
        });
        let (item, all, group) = match slot {
            Slot::Operand(_) => (quote!(Value), quote!(operands), quote!(operand_group)),
            Slot::Result(_) => (quote!(Value), quote!(results), quote!(result_group)),
            Slot::Region(_) => (quote!(Region), quote!(regions), quote!(region_group)),
            Slot::Successor(_) => (quote!(Block), quote!(successors), quote!(successor_group)),
            Slot::Attr(index) => {
                items.extend(attr_accessors(ir, &op.attrs[usize::from(index)], index));
                continue;
            }
        };
        let same_kind =
            |other: Slot| std::mem::discriminant(&other) == std::mem::discriminant(&slot);
        let mut earlier = slots.iter().filter(|it| same_kind(it.0)).take(index.into());
        let is_at_fixed_position = earlier.all(|it| it.2 == Arity::One);
        let (position, group) = (usize::from(index), quote!(ir.#group(self.0, Self::#constant)));
        let (ty, body) = match arity {
            Arity::One if is_at_fixed_position => {
                (quote!(#ir::#item), quote!(ir.#all(self.0)[#position]))
            }
            Arity::One => (quote!(#ir::#item), quote!(#group[0])),
            Arity::Optional => (quote!(Option<#ir::#item>), quote!(#group.first().copied())),
            Arity::Variadic => (quote!(&'a [#ir::#item]), group),
        };
        items.extend(quote! {
            #[doc = #doc]
            #[inline]
            pub fn #getter<'a>(self, ir: &'a #ir::Ir) -> #ty { #body }
        });
    }
    items
}

/// The Rust type of an attribute, and code that reads it from `stored`. `require` is the method call
/// that unwraps a required one.
pub(super) fn read_attr(
    ir: &TokenStream,
    attr: &AttrDecl,
    cx: TokenStream,
    stored: TokenStream,
    require: TokenStream,
) -> (TokenStream, TokenStream) {
    let kind = attr.kind(ir);
    let found = quote!(#stored.and_then(|attr| #kind::get(#cx, attr)));
    match &attr.default {
        _ if attr.is_flag() => (quote!(bool), quote!(#found.is_some())),
        Some(default) => (quote!(#kind::Value<'c>), quote!(#found.unwrap_or(#default))),
        None if attr.optional => (quote!(Option<#kind::Value<'c>>), found),
        None => (quote!(#kind::Value<'c>), quote!(#found.#require)),
    }
}

fn attr_accessors(ir: &TokenStream, attr: &AttrDecl, index: u8) -> TokenStream {
    let (kind, slot) = (attr.kind(ir), quote!(#ir::AttrSlot(#index)));
    let (stored, require) = (quote!(ir.attr(self.0, #slot)), quote!(expect("the op is verified")));
    let (value, get) = read_attr(ir, attr, quote!(ir.cx()), stored, require);
    let made = quote!(Some(#kind::make(ir.cx(), value)));
    let set = match &attr.default {
        _ if attr.is_flag() => quote!(value.then_some(#ir::Attr::UNIT)),
        None if attr.optional => quote!(value.and_then(|value| #made)),
        _ => made,
    };
    let (getter, setter) = (rust_name(&attr.name), format_ident!("set_{}", snake_case(&attr.name)));
    let (get_doc, set_doc) =
        (format!("Its `{}`.", attr.name), format!("Changes its `{}`.", attr.name));
    quote! {
        #[doc = #get_doc]
        #[inline]
        pub fn #getter<'c>(self, ir: &#ir::Ir<'c>) -> #value { #get }

        #[doc = #set_doc]
        #[inline]
        pub fn #setter<'c>(self, ir: &mut #ir::Ir, value: #value) {
            let attr = #set;
            ir.set_attr(self.0, #slot, attr);
        }
    }
}
