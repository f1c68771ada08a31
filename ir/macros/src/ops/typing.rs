//! Which operands and results have the same type, and which types follow from others.

use ena::unify::{InPlaceUnificationTable, UnifyKey};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Path, Result, parse_quote};

use super::declaration::{Arity, OpDecl, Slot, TypeTerm};

/// The type of a type variable, an operand or a result, numbered in that order.
#[derive(Clone, Copy, PartialEq, Debug)]
struct Unknown(u32);

impl UnifyKey for Unknown {
    type Value = ();

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Self(index)
    }

    fn tag() -> &'static str {
        "type"
    }
}

#[derive(Clone)]
enum Source {
    Exact(Ident),
    Made(Expr),
    Derived(Path, Unknown),
    Attr(u8),
}

impl Source {
    fn span(&self, op: &OpDecl) -> proc_macro2::Span {
        match self {
            Source::Exact(ty) => ty.span(),
            Source::Made(function) => function.span(),
            Source::Derived(function, _) => function.span(),
            Source::Attr(index) => op.attrs[usize::from(*index)].name.span(),
        }
    }
}

struct Class {
    root: Unknown,
    source: Option<Source>,
    constraint: Option<Path>,
    /// Whether it is one list of values that only meet a constraint, each with a type of its own.
    mixed: bool,
}

pub(super) struct Typing {
    /// Each class comes after the one that it is derived from.
    classes: Vec<Class>,
    /// The class of each unknown.
    class_of: Vec<u8>,
    first_operand: usize,
    first_result: usize,
}

const EXACT_TYPES: [&str; 10] =
    ["i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64", "index"];

/// The library's constant for a type that a declaration or a rule can name directly.
pub(crate) fn exact_type(name: &Ident) -> Option<Ident> {
    let text = name.to_string();
    EXACT_TYPES.contains(&text.as_str()).then(|| Ident::new(&text.to_uppercase(), name.span()))
}

/// The library's `TypeConstraint` that a name stands for: a constant, or a declared type.
pub(super) fn constraint(ir: &TokenStream, path: &Path) -> Result<TokenStream> {
    let name = path.segments.last().map_or(String::new(), |last| last.ident.to_string());
    let message = if name.len() == 1 {
        format!("declare the type variable first, as in `<{name}>` or `<{name}: INTEGER>`")
    } else if name.starts_with(char::is_lowercase) {
        let exact = EXACT_TYPES.join(", ");
        format!(
            "`{name}` is no constraint, such as `INTEGER`; a value may also have one of the types {exact}"
        )
    } else if name.contains(char::is_lowercase) {
        return Ok(quote_spanned!(path.span()=> <#path as #ir::def::TypeView>::CONSTRAINT));
    } else {
        return Ok(quote!(#path));
    };
    Err(Error::new_spanned(path, message))
}

impl Typing {
    /// `plain` are the declared types that have no parameters, so that each is one type.
    pub(super) fn of(op: &OpDecl, plain: &[&Ident]) -> Result<Self> {
        let first_operand = op.variables.len();
        let first_result = first_operand + op.operands.len();
        let mut table = InPlaceUnificationTable::<Unknown>::new();
        let all: Vec<_> = (0..first_result + op.results.len()).map(|_| table.new_key(())).collect();
        let variable = |name: &Ident| op.variables.iter().position(|(own, _)| own == name);
        let unknown = |name: &Ident| match (variable(name), op.resolve(name)) {
            (Some(index), _) => Ok(all[index]),
            (_, Ok(Slot::Operand(index))) => Ok(all[first_operand + usize::from(index)]),
            (_, Ok(Slot::Result(index))) => Ok(all[first_result + usize::from(index)]),
            (_, found) => found.and(Err(Error::new(name.span(), format!("`{name}` has no type")))),
        };

        let bounds = all.iter().zip(&op.variables);
        let mut constraints: Vec<_> =
            bounds.filter_map(|(&own, it)| Some((own, it.1.clone()?))).collect();
        let (mut sources, mut lists) = (Vec::new(), Vec::new());
        for (&own, value) in all[first_operand..].iter().zip(op.operands.iter().chain(&op.results))
        {
            lists.extend((value.arity == Arity::Variadic).then_some(own));
            for term in &value.ty {
                match term {
                    TypeTerm::Name(path) => match path.get_ident() {
                        Some(name) if variable(name).is_some() => table.union(own, unknown(name)?),
                        Some(name) if let Some(ty) = exact_type(name) => {
                            sources.push((own, Source::Exact(ty)));
                        }
                        Some(name) if plain.contains(&name) => {
                            sources.push((own, Source::Made(parse_quote!(#name::ty))));
                        }
                        _ => constraints.push((own, path.clone())),
                    },
                    TypeTerm::Made(function) => sources.push((own, Source::Made(function.clone()))),
                    TypeTerm::Call(function, of) if function.is_ident("type_of") => {
                        match op.resolve(of) {
                            Ok(Slot::Attr(index)) => sources.push((own, Source::Attr(index))),
                            _ => table.union(own, unknown(of)?),
                        }
                    }
                    TypeTerm::Call(function, of) => {
                        sources.push((own, Source::Derived(function.clone(), unknown(of)?)));
                    }
                }
            }
        }

        let roots: Vec<Unknown> = all.iter().map(|&it| table.find(it)).collect();
        let root_of = |unknown: Unknown| roots[unknown.0 as usize];
        let mut waiting = Vec::new();
        for &root in all.iter().filter(|&&it| root_of(it) == it) {
            let mut own_sources = sources.iter().filter(|(own, _)| root_of(*own) == root);
            let mut own_constraints = constraints.iter().filter(|(own, _)| root_of(*own) == root);
            let source = own_sources.next().map(|(_, source)| source.clone());
            let constraint = own_constraints.next().map(|(_, constraint)| constraint.clone());
            let second_source = own_sources.next().map(|(_, source)| source.span(op));
            if let Some(second) = second_source.or(own_constraints.next().map(|it| it.1.span())) {
                let message = "the type is already given otherwise; check this in `verify`";
                return Err(Error::new(second, message));
            }
            let alone = roots.iter().filter(|&&it| it == root).count() == 1;
            let mixed = alone && source.is_none() && lists.contains(&root);
            waiting.push(Class { root, source, constraint, mixed });
        }
        let mut classes: Vec<Class> = Vec::new();
        while !waiting.is_empty() {
            let ready = |class: &Class| match class.source {
                Some(Source::Derived(_, from)) => classes.iter().any(|it| it.root == root_of(from)),
                _ => true,
            };
            let circular = || Error::new(op.name.span(), "two types are derived from each other");
            let next = waiting.iter().position(ready).ok_or_else(circular)?;
            classes.push(waiting.remove(next));
        }
        let position =
            |root: &Unknown| classes.iter().take_while(|it| it.root != *root).count() as u8;
        let class_of = roots.iter().map(position).collect();
        Ok(Self { classes, class_of, first_operand, first_result })
    }

    /// The class of an operand or result.
    pub(super) fn class(&self, slot: Slot) -> Option<u8> {
        match slot {
            Slot::Operand(index) => Some(self.class_of[self.first_operand + usize::from(index)]),
            Slot::Result(index) => Some(self.class_of[self.first_result + usize::from(index)]),
            _ => None,
        }
    }

    /// Whether the type of `slot` follows from those of `given`.
    pub(super) fn follows(&self, slot: Slot, given: &[Slot]) -> bool {
        self.class(slot).is_some_and(|class| self.class_follows(class, given))
    }

    fn class_follows(&self, class: u8, given: &[Slot]) -> bool {
        given.iter().any(|&slot| self.class(slot) == Some(class))
            || match &self.classes[usize::from(class)].source {
                Some(Source::Derived(_, from)) => {
                    self.class_follows(self.class_of[from.0 as usize], given)
                }
                source => source.is_some(),
            }
    }

    /// The op's `types`.
    pub(super) fn tokens(&self, ir: &TokenStream) -> Result<TokenStream> {
        let classes = self.classes.iter().map(|class| {
            let source = match &class.source {
                None if class.mixed => quote!(Each),
                None => quote!(Free),
                Some(Source::Exact(ty)) => quote!(Exact(#ir::Type::#ty)),
                Some(Source::Made(function)) => quote!(Made(#function)),
                Some(Source::Attr(index)) => quote!(Attr(#ir::AttrSlot(#index))),
                Some(Source::Derived(function, from)) => {
                    let from = self.class_of[from.0 as usize];
                    quote!(Derived(&#function, #from))
                }
            };
            let bound = class.constraint.as_ref().map(|it| constraint(ir, it)).transpose()?;
            let bound = bound.map_or(quote!(None), |it| quote!(Some(&#it)));
            Ok(quote!(#ir::def::TypeClass { source: #ir::def::TypeSource::#source, constraint: #bound }))
        });
        let classes = classes.collect::<Result<Vec<_>>>()?;
        Ok(quote!(&[#(#classes),*]))
    }
}
