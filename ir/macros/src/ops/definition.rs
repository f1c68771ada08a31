//! Generating an op's view type and its static `OpDef`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Ident, Lit, LitStr, Meta, Pat, Result};

use super::declaration::{Arity, OpDecl, Slot, ValueDecl};
use super::typing::Typing;

/// The text of doc comments.
pub(crate) fn doc_text(docs: &[Attribute]) -> String {
    let line = |doc: &Attribute| match &doc.meta {
        Meta::NameValue(pair) => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    };
    let lines: Vec<String> = docs.iter().filter_map(line).collect();
    lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// A view type whose `DEF` is a static with the value `definition`. Its `describe` has that many `arguments`.
pub(crate) fn view_type(
    ir: &TokenStream,
    name: &Ident,
    doc: &str,
    arguments: usize,
    definition: TokenStream,
) -> TokenStream {
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub struct #name(#ir::Op);

        impl From<#name> for #ir::Op {
            #[inline]
            fn from(view: #name) -> Self {
                view.0
            }
        }

        impl #ir::rewrite::terms::HasArguments<#arguments> for #name {
            type Gate = #ir::rewrite::terms::Gate;
            const GATE: Self::Gate = #ir::rewrite::terms::Gate;
        }

        impl #ir::def::OpView for #name {
            const DEF: &'static #ir::def::OpDef = {
                static DEF: #ir::def::OpDef = #definition;
                &DEF
            };

            #[inline]
            fn assume(op: #ir::Op) -> Self {
                Self(op)
            }
        }
    }
}

pub(super) fn expand(
    ir: &TokenStream,
    dialect: &LitStr,
    op: &OpDecl,
    types: &Typing,
) -> Result<TokenStream> {
    let full_name = format!("{}.{}", dialect.value(), op.mnemonic.value());
    let doc = doc_text(&op.docs);
    let values = |values: &[ValueDecl], slot: fn(u8) -> Slot| {
        let each = (0..).zip(values).map(|(index, value)| {
            let (name, arity) = (value.name.unraw().to_string(), value.arity.tokens(ir));
            let class = types.class(slot(index));
            quote!(#ir::def::ValueDef { name: #name, arity: #arity, class: #class })
        });
        quote!(&[#(#each),*])
    };
    let (operands, results) =
        (values(&op.operands, Slot::Operand), values(&op.results, Slot::Result));
    let (segmented, classes) = (op.is_segmented(), types.tokens(ir)?);
    let (attrs, regions, successors) = (attrs(ir, op), regions(ir, op), successors(ir, op)?);
    let arguments = op.arguments.iter().map(|slot| slot.tokens(ir));
    let effects = op.effects.iter().map(|(kind, on)| {
        let on = on.as_ref().map(|name| op.resolve(name)).transpose()?;
        let on = optional(on.map(|slot| slot.tokens(ir)));
        Ok(quote!(#ir::def::Effect { kind: #ir::def::EffectKind::#kind, on: #on }))
    });
    let effects = effects.collect::<Result<Vec<_>>>()?;
    let format = op.format.as_ref().map(|text| super::format::compile(ir, op, types, text));
    // The op stays declared, so that its users bring no further errors.
    let format = optional(format.map(|it| it.unwrap_or_else(Error::into_compile_error)));
    let fields = op.fields.iter().map(|(field, value)| single_field(ir, op, field, value));
    let (traits, parents, interfaces) = (&op.traits, &op.parents, &op.interfaces);
    let definition = quote! {
        #ir::def::OpDef {
            doc: #doc,
            traits: #ir::def::Traits::NONE #(.with(#ir::def::Traits::#traits))*,
            operands: #operands,
            segmented: #segmented,
            results: #results,
            types: #classes,
            attrs: #attrs,
            regions: #regions,
            successors: #successors,
            arguments: &[#(#arguments),*],
            effects: &[#(#effects),*],
            parents: &[#(<#parents as #ir::def::OpView>::DEF),*],
            format: #format,
            interfaces: &[#(&#interfaces),*],
            #(#fields,)*
            ..#ir::def::OpDef::named(#full_name)
        }
    };
    Ok(view_type(ir, &op.name, &format!("`{full_name}`: {doc}"), op.arguments.len(), definition))
}

pub(super) fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

fn attrs(ir: &TokenStream, op: &OpDecl) -> TokenStream {
    let each = op.attrs.iter().map(|attr| {
        let (name, ty, is_optional) = (attr.name.unraw().to_string(), &attr.ty, attr.optional);
        let make = |value| quote!(|cx| <#ty as #ir::def::AttrType>::make(cx, #value));
        let default = optional(attr.default.as_ref().map(make));
        quote! {
            #ir::def::AttrDef {
                name: #name,
                codec: &const { #ir::def::AttrCodec::of::<#ty>() },
                optional: #is_optional,
                default: #default,
            }
        }
    });
    quote!(&[#(#each),*])
}

fn regions(ir: &TokenStream, op: &OpDecl) -> TokenStream {
    let each = op.regions.iter().map(|region| {
        let (name, arity, blocks) = (region.name.to_string(), region.arity.tokens(ir), &region.blocks);
        quote!(#ir::def::RegionDef { name: #name, arity: #arity, blocks: #ir::def::Blocks::#blocks })
    });
    quote!(&[#(#each),*])
}

fn successors(ir: &TokenStream, op: &OpDecl) -> Result<TokenStream> {
    let mut each = Vec::new();
    for successor in &op.successors {
        let operands = successor.operands.as_ref().map(|name| match op.resolve(name)? {
            Slot::Operand(index) => Ok(quote!(#ir::OperandSlot(#index))),
            _ => Err(Error::new(name.span(), format!("`{name}` must be a group of operands"))),
        });
        let sizes = successor.sizes.as_ref().map(|name| match op.resolve(name)? {
            Slot::Attr(index) => Ok(quote!(#ir::AttrSlot(#index))),
            _ => Err(Error::new(name.span(), format!("`{name}` must be an `I32Array` attribute"))),
        });
        let (operands, sizes) = (optional(operands.transpose()?), optional(sizes.transpose()?));
        let (name, arity) = (successor.name.to_string(), successor.arity.tokens(ir));
        each.push(quote! {
            #ir::def::SuccessorDef { name: #name, arity: #arity, operands: #operands, sizes: #sizes }
        });
    }
    Ok(quote!(&[#(#each),*]))
}

/// The op's `infer`, which hands the user's function each operand's type and each attribute's value.
fn inference(ir: &TokenStream, op: &OpDecl, function: &Expr) -> TokenStream {
    let view = &op.name;
    let operands = (0_u8..).zip(&op.operands).map(|(slot, operand)| {
        let def = quote!(<#view as #ir::def::OpView>::DEF);
        let group =
            quote!(types[#def.operand_range(cx, #ir::OperandSlot(#slot), types.len(), attrs)]);
        match operand.arity {
            Arity::One => (quote!(#ir::Type), quote!(#group[0])),
            Arity::Optional => (quote!(Option<#ir::Type>), quote!(#group.first().copied())),
            Arity::Variadic => (quote!(&[#ir::Type]), quote!(&#group)),
        }
    });
    let attrs = op.attrs.iter().enumerate().map(|(slot, attr)| {
        let missing = format!("needs the attribute `{}`", attr.name.unraw());
        super::view::read_attr(ir, attr, quote!(cx), quote!(attrs[#slot]), quote!(ok_or(#missing)?))
    });
    let (types, arguments): (Vec<_>, Vec<_>) = operands.chain(attrs).unzip();
    let (given, as_list) = match op.has_one_result() {
        true => (quote!(#ir::Type), Some(quote!(.map(|ty| #ir::Types::from_slice(&[ty]))))),
        false => (quote!(#ir::Types), None),
    };
    quote!(Some(|cx, types, attrs| {
        let hook: for<'c> fn(&'c #ir::Context, #(#types),*) -> ::std::result::Result<#given, String> = #function;
        hook(cx, #(#arguments),*) #as_list
    }))
}

/// A field of the `OpDef`. A hook gets the view, or through `into` the plain op.
fn single_field(ir: &TokenStream, declared: &OpDecl, field: &Ident, value: &Expr) -> TokenStream {
    let (view, name) = (&declared.name, field.to_string());
    let mut op = quote!(<#view as #ir::def::OpView>::assume(op));
    let is_untyped = |input: &Pat| !matches!(input, Pat::Type(_));
    let hook = match value {
        Expr::Closure(closure) if closure.inputs.iter().all(is_untyped) => {
            let signature = match name.as_str() {
                "print" => quote!(fn(&mut #ir::print::Printer, &#ir::Ir, #view)),
                "names" => quote!(fn(&#ir::Ir, #view, &mut #ir::print::ResultNames)),
                "verify_symbols" => quote!(fn(&#ir::Ir, #view, &#ir::Symbols) -> #ir::Result),
                _ => quote!(fn(&#ir::Ir, #view) -> #ir::Result),
            };
            quote!(::std::convert::identity::<#signature>(#value))
        }
        _ => {
            op.extend(quote!(.into()));
            quote_spanned!(value.span()=> (#value))
        }
    };
    match name.as_str() {
        "infer" => {
            let infer = inference(ir, declared, value);
            quote!(infer: #infer)
        }
        "terminator" => quote!(terminator: Some(|| <#value as #ir::def::OpView>::DEF)),
        "default_dialect" => quote!(default_dialect: #value),
        "parse" => quote!(parse: Some(#value)),
        "print" => quote!(print: Some(|printer, ir, op| #hook(printer, ir, #op))),
        "name" => quote!(names: Some(|_, _, names| names.name(0, #value))),
        "names" | "verify_symbols" => quote!(#field: Some(|ir, op, more| #hook(ir, #op, more))),
        _ => quote!(#field: Some(|ir, op| #hook(ir, #op))),
    }
}
