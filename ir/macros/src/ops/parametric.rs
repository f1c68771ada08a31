//! A dialect's types and attributes: reading a declaration, and generating its view.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::token::Paren;
use syn::{Attribute, Error, Ident, LitStr, Path, Result, Token, parenthesized, parse_quote};

use super::declaration::{AttrDecl, Parts, rust_name, snake_case};
use super::definition::{doc_text, optional};
use super::{format, syntax, typing};

const FIELDS: [&str; 5] = ["format", "parse", "print", "verify", "implements"];

pub(super) struct ParametricDecl {
    pub(super) is_type: bool,
    docs: Vec<Attribute>,
    pub(super) name: Ident,
    pub(super) mnemonic: LitStr,
    /// Each parameter is one of its `attrs`.
    parts: Parts,
    /// For each parameter that is a type, what it must be.
    constraints: Vec<Option<Path>>,
}

impl ParametricDecl {
    /// Reads what follows `type` or `attr`.
    pub(super) fn parse(input: ParseStream, docs: Vec<Attribute>, is_type: bool) -> Result<Self> {
        let (name, mnemonic) = syntax::names(input)?;
        let (parts, constraints) = Default::default();
        let mut declared = Self { is_type, docs, name, mnemonic, parts, constraints };
        if input.peek(Paren) {
            let parameters;
            parenthesized!(parameters in input);
            syntax::each(&parameters, |input| declared.parameter(input))?;
        }
        let what = if is_type { "a type" } else { "an attribute" };
        syntax::body(input, &mut declared.parts, what, &FIELDS)?;
        syntax::check_own_syntax(&declared.parts)?;
        Ok(declared)
    }

    /// Whether it is a type without parameters.
    pub(super) fn is_plain_type(&self) -> bool {
        self.is_type && self.constraints.is_empty()
    }

    fn parameter(&mut self, input: ParseStream) -> Result<()> {
        if let Some(earlier) = self.parts.attrs.last().filter(|it| it.optional) {
            return Err(Error::new(earlier.name.span(), "only the last parameter can be optional"));
        }
        let is_type = input.parse::<Option<Token![#]>>()?.is_none();
        let mut parameter = syntax::attribute(input)?;
        if parameter.default.is_some() || parameter.is_flag() {
            let message = "a parameter has no default and is no `Flag`; make it optional with `?`";
            return Err(Error::new(parameter.name.span(), message));
        }
        let constraint = is_type.then(|| std::mem::replace(&mut parameter.ty, parse_quote!(Type)));
        self.constraints.push(constraint);
        self.parts.attrs.push(parameter);
        Ok(())
    }

    /// Each parameter, with its `AttrType` and, if it is a type, its constraint.
    fn parameters(&self, ir: &TokenStream) -> Vec<(&AttrDecl, TokenStream, Option<&Path>)> {
        let kind = |AttrDecl { ty, .. }: &AttrDecl, is_type| match is_type {
            true => quote!(#ir::def::attr_types::TypeAttr),
            false => quote!(#ty),
        };
        let both = self.parts.attrs.iter().zip(&self.constraints);
        both.map(|(it, bound)| (it, kind(it, bound.is_some()), bound.as_ref())).collect()
    }

    pub(super) fn expand(&self, ir: &TokenStream, dialect: &LitStr) -> Result<TokenStream> {
        let (name, full_name) =
            (&self.name, format!("{}.{}", dialect.value(), self.mnemonic.value()));
        let (sigil, handle) =
            if self.is_type { ('!', quote!(#ir::Type)) } else { ('#', quote!(#ir::Attr)) };
        let doc = format!("`{sigil}{full_name}`: {}", doc_text(&self.docs));
        let definition = self.definition(ir, &full_name)?;
        let (accessors, builder) = (self.accessors(ir), self.builder(ir));
        let roles = match self.is_type {
            true => self.as_type(ir, &format!("a `!{full_name}`")),
            false => self.as_attr(ir, &format!("a `#{full_name}`")),
        };
        Ok(quote! {
            #[doc = #doc]
            #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
            pub struct #name(#handle);

            impl From<#name> for #handle {
                fn from(view: #name) -> Self {
                    view.0
                }
            }

            #[allow(dead_code)]
            impl #name {
                /// The declaration.
                pub const DEF: &'static #ir::def::ParametricDef = {
                    static DEF: #ir::def::ParametricDef = #definition;
                    &DEF
                };

                /// Views a type or an attribute, if it is of this kind.
                #[inline]
                pub fn of(cx: &#ir::Context, it: #handle) -> Option<Self> {
                    it.parameters(cx, Self::DEF).map(|_| Self(it))
                }

                #builder
                #accessors
            }

            #roles
        })
    }

    fn definition(&self, ir: &TokenStream, full_name: &str) -> Result<TokenStream> {
        let (name, doc, interfaces) = (&self.name, doc_text(&self.docs), &self.parts.interfaces);
        let mut parameters = Vec::new();
        for (parameter, kind, constraint) in self.parameters(ir) {
            let mut codec = quote!(#ir::def::AttrCodec::of::<#kind>());
            if let Some(constraint) = constraint.map(|it| typing::constraint(ir, it)).transpose()? {
                codec = quote!(#ir::def::AttrCodec {
                    description: #constraint.description,
                    test: |cx, attr| attr.as_type().is_some_and(|ty| (#constraint.test)(cx, ty)),
                    ..#codec
                });
            }
            let name = parameter.name.unraw().to_string();
            parameters.push(quote!((#name, &const { #codec })));
        }
        let required = self.parts.attrs.iter().filter(|it| !it.optional).count();
        let format = self.parts.format.as_ref().map(|it| format::parameters(ir, &self.parts, it));
        let format = optional(format.transpose()?);
        let make = if self.is_type { quote!(ty) } else { quote!(attr) };
        let fields = self.parts.fields.iter().map(|(field, value)| match field == "verify" {
            true => quote!(verify: Some(|cx, parameters| {
                let hook: fn(&#ir::Context, #name) -> ::std::result::Result<(), String> = #value;
                hook(cx, #name(#name::DEF.#make(cx, parameters)))
            })),
            false => quote!(#field: Some(#value)),
        });
        Ok(quote!(#ir::def::ParametricDef {
            doc: #doc,
            required: #required,
            format: #format,
            interfaces: &[#(&#interfaces),*],
            #(#fields,)*
            ..#ir::def::ParametricDef::new(#full_name, &[#(#parameters),*])
        }))
    }

    fn accessors(&self, ir: &TokenStream) -> TokenStream {
        let each = self.parameters(ir).into_iter().enumerate().map(|(index, (it, kind, bound))| {
            let (getter, doc) = (rust_name(&it.name), format!("Its `{}`.", it.name.unraw()));
            let kind = quote!(<#kind as #ir::def::AttrType>);
            let read = quote!(parameters.get(#index).and_then(|&it| #kind::get(cx, it)));
            let (value, unwrap) = match it.optional {
                true => (quote!(Option<#kind::Value<'_>>), None),
                false => {
                    (quote!(#kind::Value<'_>), Some(quote!(.expect("the parameter is verified"))))
                }
            };
            let function = (self.is_type && bound.is_some()).then(|| {
                let constant = format_ident!("{}", snake_case(&it.name).to_uppercase());
                let description = format!("the `{}`", it.name.unraw());
                quote! {
                    #[doc = #doc]
                    pub const #constant: #ir::def::TypeFunction = #ir::def::TypeFunction {
                        description: #description,
                        apply: |cx, ty| ty.parameters(cx, Self::DEF)?.get(#index)?.as_type(),
                    };
                }
            });
            quote! {
                #function

                #[doc = #doc]
                pub fn #getter(self, cx: &#ir::Context) -> #value {
                    self.0.parameters(cx, Self::DEF).and_then(|parameters| #read) #unwrap
                }
            }
        });
        quote!(#(#each)*)
    }

    fn builder(&self, ir: &TokenStream) -> TokenStream {
        let (mut declared, mut made) = (Vec::new(), Vec::new());
        for (parameter, kind, _) in self.parameters(ir) {
            let name = rust_name(&parameter.name);
            let kind = quote!(<#kind as #ir::def::AttrType>);
            let (value, given) = match parameter.optional {
                true => (quote!(Option<#kind::Value<'_>>), quote!(#name)),
                false => (quote!(#kind::Value<'_>), quote!(Some(#name))),
            };
            declared.push(quote!(#name: #value));
            made.push(quote!(#given.map(|it| #kind::make(cx, it))));
        }
        let count = made.len();
        let gather = quote! {
            let all: [Option<#ir::Attr>; #count] = [#(#made),*];
            let given = all.iter().flatten().count();
            let parameters = &all.map(|it| it.unwrap_or(#ir::Attr::UNIT))[..given];
        };
        match self.is_type {
            true => quote! {
                /// The type with these parameters.
                pub fn ty(cx: &#ir::Context, #(#declared),*) -> #ir::Type {
                    #gather Self::DEF.ty(cx, parameters)
                }
            },
            false => quote! {
                /// The attribute with these parameters.
                pub fn new(cx: &#ir::Context, #(#declared),*) -> Self {
                    #gather Self(Self::DEF.attr(cx, parameters))
                }
            },
        }
    }

    /// What lets an op's signature name the type.
    fn as_type(&self, ir: &TokenStream, description: &str) -> TokenStream {
        let name = &self.name;
        let around = matches!(self.constraints[..], [Some(_)]).then(|| {
            quote! {
                #[allow(dead_code)]
                impl #name {
                    /// This type, with another as its parameter.
                    pub const OF: #ir::def::TypeFunction = #ir::def::TypeFunction {
                        description: concat!(#description, " of the type"),
                        apply: |cx, ty| Some(Self::DEF.ty(cx, &[#ir::Attr::of_type(ty)])),
                    };
                }
            }
        });
        quote! {
            impl #ir::def::TypeView for #name {
                const CONSTRAINT: #ir::def::TypeConstraint = #ir::def::TypeConstraint {
                    family: #ir::def::TypeFamily::Any,
                    description: #description,
                    test: |cx, ty| {
                        ty.parameters(cx, Self::DEF).is_some_and(|it| Self::DEF.check(cx, it).is_ok())
                    },
                };
            }

            #around
        }
    }

    /// What lets an op declare the attribute.
    fn as_attr(&self, ir: &TokenStream, description: &str) -> TokenStream {
        let name = &self.name;
        quote! {
            impl #ir::def::AttrType for #name {
                type Value<'c> = Self;
                const DESCRIPTION: &'static str = #description;

                fn get(cx: &#ir::Context, attr: #ir::Attr) -> Option<Self> {
                    Self::of(cx, attr)
                }

                fn make(_: &#ir::Context, value: Self) -> #ir::Attr {
                    value.0
                }

                fn is_next(parser: &#ir::parse::Parser) -> bool {
                    parser.at("<") || parser.kind() == #ir::parse::TokenKind::Hash
                }

                fn parse(parser: &mut #ir::parse::Parser) -> #ir::Result<#ir::Attr> {
                    Self::DEF.parse_short(parser)
                }

                fn print(printer: &mut #ir::print::Printer, attr: #ir::Attr) {
                    Self::DEF.print_short(printer, attr);
                }
            }
        }
    }
}
