//! What the declaration of one op says.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Ident, LitStr, Path};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arity {
    One,
    Optional,
    Variadic,
}

/// One `+`-separated part of a value's type.
#[derive(Clone)]
pub(super) enum TypeTerm {
    /// A type variable, an exact type or a constraint.
    Name(Path),
    /// `type_of(x)`, or a type function of `x`.
    Call(Path, Ident),
    /// A function that makes the one type.
    Made(Expr),
}

#[derive(Clone)]
pub(super) struct ValueDecl {
    pub(super) name: Ident,
    pub(super) arity: Arity,
    pub(super) ty: Vec<TypeTerm>,
}

#[derive(Clone)]
pub(super) struct AttrDecl {
    pub(super) name: Ident,
    pub(super) ty: Path,
    pub(super) optional: bool,
    pub(super) default: Option<Expr>,
}

#[derive(Clone)]
pub(super) struct SuccessorDecl {
    pub(super) name: Ident,
    pub(super) arity: Arity,
    pub(super) operands: Option<Ident>,
    pub(super) sizes: Option<Ident>,
}

#[derive(Clone)]
pub(super) struct RegionDecl {
    pub(super) name: Ident,
    pub(super) arity: Arity,
    /// A variant of `Blocks`.
    pub(super) blocks: Ident,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Operand(u8),
    Result(u8),
    Attr(u8),
    Region(u8),
    Successor(u8),
}

/// The signature and the body, which a template also has.
#[derive(Clone, Default)]
pub(super) struct Parts {
    pub(super) variables: Vec<(Ident, Option<Path>)>,
    pub(super) operands: Vec<ValueDecl>,
    pub(super) attrs: Vec<AttrDecl>,
    pub(super) successors: Vec<SuccessorDecl>,
    /// The builder's parameters, in the order of the signature.
    pub(super) arguments: Vec<Slot>,
    pub(super) results: Vec<ValueDecl>,
    pub(super) regions: Vec<RegionDecl>,
    pub(super) traits: Vec<Ident>,
    pub(super) effects: Vec<(Ident, Option<Ident>)>,
    pub(super) parents: Vec<Path>,
    pub(super) interfaces: Vec<Expr>,
    pub(super) format: Option<LitStr>,
    /// The fields that hold one expression.
    pub(super) fields: Vec<(Ident, Expr)>,
}

pub(super) struct OpDecl {
    pub(super) docs: Vec<Attribute>,
    pub(super) name: Ident,
    pub(super) mnemonic: LitStr,
    pub(super) parts: Parts,
}

impl std::ops::Deref for OpDecl {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

impl Parts {
    /// Every declared part, with its name and arity.
    pub(super) fn slots(&self) -> Vec<(Slot, &Ident, Arity)> {
        let mut all = Vec::new();
        all.extend(
            (0..).zip(&self.operands).map(|(at, it)| (Slot::Operand(at), &it.name, it.arity)),
        );
        all.extend((0..).zip(&self.results).map(|(at, it)| (Slot::Result(at), &it.name, it.arity)));
        all.extend((0..).zip(&self.attrs).map(|(at, it)| (Slot::Attr(at), &it.name, it.arity())));
        all.extend((0..).zip(&self.regions).map(|(at, it)| (Slot::Region(at), &it.name, it.arity)));
        let successors = (0..).zip(&self.successors);
        all.extend(successors.map(|(at, it)| (Slot::Successor(at), &it.name, it.arity)));
        all
    }

    pub(super) fn find(&self, name: &str) -> Option<Slot> {
        self.slots().into_iter().find(|(_, own, _)| own.unraw() == name).map(|(slot, ..)| slot)
    }

    pub(super) fn resolve(&self, name: &Ident) -> syn::Result<Slot> {
        let text = name.unraw().to_string();
        self.find(&text).ok_or_else(|| syn::Error::new(name.span(), self.undeclared(&text)))
    }

    pub(super) fn undeclared(&self, name: &str) -> String {
        let names: Vec<_> = self.slots().iter().map(|it| it.1.unraw().to_string()).collect();
        let hint = super::suggestion(name, names.iter().map(String::as_str));
        format!("nothing in the declaration is named `{name}`{hint}")
    }

    /// The name, as it is written, of a field that holds one expression.
    pub(super) fn field(&self, name: &str) -> Option<&Ident> {
        self.fields.iter().map(|(own, _)| own).find(|&own| own == name)
    }

    /// Whether it has exactly one result.
    pub(super) fn has_one_result(&self) -> bool {
        matches!(&self.results[..], [result] if result.arity == Arity::One)
    }

    pub(super) fn part(&self, slot: Slot) -> (&Ident, Arity) {
        let found = self.slots().into_iter().find(|&(own, ..)| own == slot);
        found.map(|(_, name, arity)| (name, arity)).expect("a slot comes from its declaration")
    }

    pub(super) fn is_segmented(&self) -> bool {
        self.operands.iter().filter(|operand| operand.arity != Arity::One).count() > 1
    }
}

impl AttrDecl {
    /// Its kind, as an `AttrType`.
    pub(super) fn kind(&self, ir: &TokenStream) -> TokenStream {
        let ty = &self.ty;
        quote!(<#ty as #ir::def::AttrType>)
    }

    pub(super) fn is_flag(&self) -> bool {
        self.ty.is_ident("Flag")
    }

    /// `One` if a builder must be given it.
    pub(super) fn arity(&self) -> Arity {
        if self.optional || self.default.is_some() { Arity::Optional } else { Arity::One }
    }
}

impl Arity {
    pub(super) fn tokens(self, ir: &TokenStream) -> TokenStream {
        match self {
            Arity::One => quote!(#ir::def::Arity::One),
            Arity::Optional => quote!(#ir::def::Arity::Optional),
            Arity::Variadic => quote!(#ir::def::Arity::Variadic),
        }
    }
}

impl Slot {
    fn kind_and_index(self) -> (&'static str, u8) {
        match self {
            Slot::Operand(index) => ("Operand", index),
            Slot::Result(index) => ("Result", index),
            Slot::Attr(index) => ("Attr", index),
            Slot::Region(index) => ("Region", index),
            Slot::Successor(index) => ("Successor", index),
        }
    }

    /// The slot as a variant of the library's `Slot`.
    pub(super) fn tokens(self, ir: &TokenStream) -> TokenStream {
        let (kind, index) = self.kind_and_index();
        let kind = format_ident!("{kind}");
        quote!(#ir::def::Slot::#kind(#index))
    }

    /// The library's type for slots of this kind, and this slot's number.
    pub(super) fn typed(self, ir: &TokenStream) -> (TokenStream, u8) {
        let (kind, index) = self.kind_and_index();
        let ty = format_ident!("{kind}Slot");
        (quote!(#ir::#ty), index)
    }
}

/// A declared name, which may be in MLIR's camel case, in snake case.
pub(crate) fn snake_case(name: &Ident) -> String {
    let mut snake = String::new();
    for letter in name.unraw().to_string().chars() {
        if letter.is_uppercase() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// The Rust name of a part's accessor and of its builder parameter.
pub(super) fn rust_name(name: &Ident) -> Ident {
    Ident::new_raw(&snake_case(name), name.span())
}
