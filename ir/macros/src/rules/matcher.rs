//! Generating the code that matches a rule's left side.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Error, Result};

use super::syntax::{Argument, Path, Term};
use super::{Scope, local};

const UNTESTED_PART: &str = "a part cannot be tested: give it a name of its own, or `_`";

enum Step {
    /// A statement, which goes on to the next order of operands if it fails.
    Check(TokenStream),
    /// The head of a loop over the orders of an op's operands. All later steps are inside it.
    Orders(TokenStream),
}

pub(super) struct Matcher<'a> {
    scope: &'a Scope<'a>,
    steps: Vec<Step>,
    bound: Vec<Ident>,
    /// The names in each `parts`, and the code that binds them. It makes casts, so it runs after the match.
    part_names: Vec<Ident>,
    pub(super) splits: TokenStream,
    /// One, and one more for each thing that is tested.
    pub(super) specificity: u16,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Self {
        let (steps, bound, part_names, splits) = Default::default();
        Self { scope, steps, bound, part_names, splits, specificity: 1 }
    }

    fn fresh(&self, index: usize) -> Ident {
        local(format!("matched_{}_{index}", self.steps.len()))
    }

    /// Adds `let pattern = value else { fail }`.
    fn require(&mut self, pattern: TokenStream, value: TokenStream, reason: String) {
        let why = local("why");
        self.specificity += 1;
        self.steps
            .push(Step::Check(quote!(let #pattern = (#value) else { #why = #reason; continue };)));
    }

    fn require_true(&mut self, condition: TokenStream, term: &Term) {
        self.require(quote!(true), condition, format!("`{term}` does not match"));
    }

    pub(super) fn guard(&mut self, condition: &TokenStream) {
        self.require(quote!(true), condition.clone(), format!("`{condition}` is false"));
    }

    pub(super) fn root(&mut self, term: &Term) -> Result<()> {
        let Scope { library, ir, root, .. } = self.scope;
        match term {
            Term::Call(op, arguments) if op.is_capitalized() => {
                self.op(op, quote!(<#op as #library::def::OpView>::assume(#root)), arguments, true)
            }
            Term::Typed(inner, ty) => {
                self.root(inner)?;
                self.term(ty, quote!(#ir.ty(#ir.result(#root))))
            }
            Term::Named(name, inner) => {
                self.root(inner)?;
                self.term(&Term::Variable(name.clone()), quote!(#ir.result(#root)))
            }
            _ => Err(Error::new(
                term.span(),
                format!("a rule starts with an op, and `{term}` is none"),
            )),
        }
    }

    fn op(
        &mut self,
        op: &Path,
        view: TokenStream,
        arguments: &[Argument],
        is_root: bool,
    ) -> Result<()> {
        let Scope { library, ir, .. } = self.scope;
        let (named, positional): (Vec<_>, Vec<_>) =
            arguments.iter().partition(|it| it.name.is_some());
        let values: Vec<Ident> = (0..positional.len()).map(|index| self.fresh(index)).collect();
        let swapped = local("swapped");
        if is_root || positional.len() > 1 {
            let def = quote!(<#op as #library::def::OpView>::DEF);
            self.steps.push(Step::Orders(
                quote!(for &#swapped in #library::rewrite::terms::orders(#def)),
            ));
        } else {
            self.steps.push(Step::Check(quote!(let #swapped = false;)));
        }
        let read = self.scope.function(op, values.len(), "rule_arguments");
        self.steps.push(Step::Check(quote!(let (#(#values,)*) = #read(#view, #ir, #swapped);)));
        for (argument, value) in positional.iter().zip(&values) {
            self.term(&argument.term, quote!(#value))?;
        }
        named
            .iter()
            .try_for_each(|Argument { name, term }| self.term(term, quote!(#view.#name(#ir))))
    }

    fn parts(&mut self, term: &Term, parts: &[Argument], subject: TokenStream) -> Result<()> {
        let (Scope { ir, env, .. }, count, all) = (self.scope, parts.len(), local("parts"));
        let converts =
            quote!(#env.convert_type(#ir.ty(#subject)).is_some_and(|it| it.len() == #count));
        self.require_true(converts, term);
        self.splits.extend(quote!(let #all = #env.converted(#ir, #subject);));
        for (index, part) in parts.iter().enumerate() {
            match &part.term {
                Term::Anything(_) => {}
                Term::Variable(name)
                    if !self.bound.contains(name) && !self.part_names.contains(name) =>
                {
                    self.part_names.push(name.clone());
                    self.splits.extend(quote!(let #name = #all[#index];));
                }
                other => return Err(Error::new(other.span(), UNTESTED_PART)),
            }
        }
        Ok(())
    }

    fn term(&mut self, term: &Term, subject: TokenStream) -> Result<()> {
        let Scope { library, ir, .. } = self.scope;
        match term {
            _ if let Some(parts) = term.as_parts() => self.parts(term, parts, subject)?,
            Term::Variable(name) if self.part_names.contains(name) => {
                return Err(Error::new(name.span(), UNTESTED_PART));
            }
            Term::Anything(_) => {}
            Term::Variable(name) if self.bound.contains(name) => {
                self.require(
                    quote!(true),
                    quote!(#name == #subject),
                    format!("the two `{name}` differ"),
                );
            }
            Term::Variable(name) => {
                self.bound.push(name.clone());
                self.steps.push(Step::Check(quote!(let #name = #subject;)));
            }
            Term::Integer(value, span) => {
                let (library, matched) =
                    (self.scope.library_at(*span), Ident::new("matched_term", *span));
                let is = quote_spanned!(*span=> { let #matched = #subject; #library::rewrite::terms::IsInteger::equals(#matched, #ir, #value) });
                // It says more than a test that takes any integer.
                self.specificity += 1;
                self.require_true(is, term);
            }
            Term::Type(name) => self.require_true(quote!(#subject == #library::Type::#name), term),
            Term::Constant(path) => self.require_true(quote!(#subject == #path), term),
            Term::Rust(code) => self.require_true(quote!(#subject == #code), term),
            Term::Named(name, inner) => {
                self.term(inner, subject.clone())?;
                self.term(&Term::Variable(name.clone()), subject)?;
            }
            Term::Typed(inner, ty) => {
                self.term(ty, quote!(#ir.ty(#subject)))?;
                self.term(inner, subject)?;
            }
            Term::Call(op, arguments) if op.is_capitalized() => {
                let view = self.fresh(0);
                let producer = quote!(#library::rewrite::terms::producer::<#op>(#ir, #subject));
                self.require(quote!(Some(#view)), producer, format!("`{term}` does not match"));
                self.op(op, quote!(#view), arguments, false)?;
            }
            Term::Call(test, arguments) if arguments.is_empty() => {
                self.require_true(quote!(#test(#ir, #subject)), term);
            }
            Term::Call(test, arguments) => {
                let values: Vec<Ident> =
                    (0..arguments.len()).map(|index| self.fresh(index)).collect();
                let found =
                    if let [one] = &values[..] { quote!(#one) } else { quote!((#(#values),*)) };
                self.require(
                    quote!(Some(#found)),
                    quote!(#test(#ir, #subject)),
                    format!("`{term}` does not match"),
                );
                for (argument, value) in arguments.iter().zip(&values) {
                    self.term(&argument.term, quote!(#value))?;
                }
            }
            Term::Tuple(span, _) => {
                return Err(Error::new(*span, "a tuple belongs on the right side"));
            }
        }
        Ok(())
    }

    /// The body of the pattern, which runs `replacement` at the first match.
    pub(super) fn finish(self, replacement: TokenStream) -> TokenStream {
        let (library, why) = (self.scope.library, local("why"));
        let nested = self.steps.iter().rev().fold(
            quote!(return { #replacement };),
            |inner, step| match step {
                Step::Check(statement) => quote!(#statement #inner),
                Step::Orders(head) => quote!(#head { #inner }),
            },
        );
        quote! {
            let mut #why = "";
            #nested
            Err(#library::rewrite::Decline::Mismatch(#why))
        }
    }
}
