//! Compiling an assembly format into steps, and checking that it covers the op.

pub(crate) mod syntax;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Path};

use self::syntax::{Element, Part};
use super::declaration::{Arity, Parts, Slot};
use super::typing::Typing;

struct Compiler<'a> {
    ir: &'a TokenStream,
    op: &'a Parts,
    text: &'a LitStr,
    /// The parts that the format writes.
    written: Vec<Slot>,
    /// The operands and results whose types it writes.
    typed: Vec<Slot>,
    has_attr_dict: bool,
    /// MLIR's two bits of state that decide where spaces go.
    wants_space: bool,
    after_punctuation: bool,
}

type Outcome<T> = Result<T, String>;

pub(super) fn compile(
    ir: &TokenStream,
    op: &Parts,
    types: &Typing,
    text: &LitStr,
) -> syn::Result<TokenStream> {
    let mut compiler = Compiler::new(ir, op, text);
    let mut compile = |format: &str| {
        let steps = compiler.sequence(&syntax::parse(format)?, false)?;
        compiler.check_coverage(types)?;
        let bit = |slot: &Slot| if let Slot::Attr(index) = slot { 1_u32 << index } else { 0 };
        let written = compiler.written.iter().map(bit).fold(0, |mask, bit| mask | bit);
        Ok(quote!({ const WRITTEN_ATTRS: u32 = #written; &[#(#steps),*] }))
    };
    compile(&text.value()).map_err(|message: String| Error::new(text.span(), message))
}

/// The format of a type or an attribute, whose parameters are the `attrs`.
pub(super) fn parameters(
    ir: &TokenStream,
    parts: &Parts,
    text: &LitStr,
) -> syn::Result<TokenStream> {
    fn is_simple(element: &Element) -> bool {
        match element {
            Element::Anchor(inner) => is_simple(inner),
            Element::Optional(group) => group.iter().all(is_simple),
            _ => matches!(element, Element::Literal(_) | Element::Variable(_)),
        }
    }
    let compile = |format: &str| {
        let (elements, mut compiler) = (syntax::parse(format)?, Compiler::new(ir, parts, text));
        let is_bracketed =
            matches!(elements[..], [Element::Literal("<"), .., Element::Literal(">")]);
        if !is_bracketed || !elements.iter().all(is_simple) {
            return Err("this format goes from `<` to `>`, and has only literals, parameters and an optional group".into());
        }
        let steps = compiler.sequence(&elements, false)?;
        let outside_groups =
            elements.iter().filter(|it| matches!(it, Element::Variable(_))).count();
        let is_in_order = compiler.written.iter().copied().eq(parts.slots().iter().map(|it| it.0));
        if !is_in_order || outside_groups != parts.attrs.iter().filter(|it| !it.optional).count() {
            return Err("the format needs each parameter once and in order, and only an optional one in a group".into());
        }
        Ok(quote!(&[#(#steps),*]))
    };
    compile(&text.value()).map_err(|message: String| Error::new(text.span(), message))
}

impl<'a> Compiler<'a> {
    fn new(ir: &'a TokenStream, op: &'a Parts, text: &'a LitStr) -> Self {
        let (written, typed) = Default::default();
        Self {
            ir,
            op,
            text,
            written,
            typed,
            has_attr_dict: false,
            wants_space: true,
            after_punctuation: false,
        }
    }

    fn step(&self, step: TokenStream) -> TokenStream {
        let ir = self.ir;
        quote!(#ir::def::Format::#step)
    }

    fn resolve(&self, name: &str) -> Outcome<Slot> {
        self.op.find(name).ok_or_else(|| self.op.undeclared(name))
    }

    fn slots(&self, slots: &[Slot]) -> TokenStream {
        let each = slots.iter().map(|slot| slot.tokens(self.ir));
        quote!(&[#(#each),*])
    }

    fn part(&self, part: &Part) -> Outcome<Vec<Slot>> {
        Ok(match part {
            Part::Operands => (0..self.op.operands.len() as u8).map(Slot::Operand).collect(),
            Part::Results => (0..self.op.results.len() as u8).map(Slot::Result).collect(),
            Part::Named(name) => match self.resolve(name)? {
                slot @ (Slot::Operand(_) | Slot::Result(_)) => vec![slot],
                _ => return Err(format!("`type(${name})` needs an operand or a result")),
            },
        })
    }

    fn types(&mut self, part: &Part) -> Outcome<TokenStream> {
        let slots = self.part(part)?;
        self.typed.extend(&slots);
        Ok(self.slots(&slots))
    }

    fn sequence(&mut self, elements: &[Element], optional: bool) -> Outcome<Vec<TokenStream>> {
        let mut steps = Vec::new();
        for (index, element) in elements.iter().enumerate() {
            self.element(element, optional && index > 0, &mut steps)?;
        }
        Ok(steps)
    }

    fn literal(&mut self, text: &str, steps: &mut Vec<TokenStream>) {
        let Some(first) = text.chars().next().filter(|&first| first != ' ') else {
            steps.extend((!text.is_empty()).then(|| self.step(quote!(Space))));
            (self.wants_space, self.after_punctuation) = (false, text.is_empty());
            return;
        };
        if matches!(text, "\n" | "\\n") {
            return steps.push(self.step(quote!(Newline)));
        }
        let hugging = if self.after_punctuation { ">)}]," } else { "<>(){}[]," };
        if self.wants_space && (text.len() > 1 || !hugging.contains(first)) {
            steps.push(self.step(quote!(Space)));
        }
        steps.push(self.step(quote!(Literal(#text))));
        self.wants_space = text.len() > 1 || !"<({[".contains(first);
        self.after_punctuation = first != '_' && !first.is_alphabetic();
    }

    fn element(
        &mut self,
        element: &Element,
        implied: bool,
        steps: &mut Vec<TokenStream>,
    ) -> Outcome<()> {
        let step = match element {
            Element::Literal(text) => {
                self.literal(text, steps);
                return Ok(());
            }
            Element::Anchor(inner) => return self.element(inner, implied, steps),
            Element::Optional(group) => return self.group(group).map(|group| steps.push(group)),
            Element::AnyOrder(groups) => {
                let groups = groups.iter().map(|it| self.group(it)).collect::<Outcome<Vec<_>>>()?;
                steps.push(self.step(quote!(AnyOrder(&[#(#groups),*]))));
                return Ok(());
            }
            Element::AttrDict(keyword) => {
                (self.has_attr_dict, self.after_punctuation) = (true, false);
                steps.push(self.step(quote!(AttrDict(#keyword, WRITTEN_ATTRS))));
                return Ok(());
            }
            Element::Variable(name) => {
                let slot = self.resolve(name)?;
                self.written.push(slot);
                match slot {
                    Slot::Result(_) => return Err(format!("write the result as `type(${name})`")),
                    Slot::Attr(index) if implied && self.op.attrs[usize::from(index)].is_flag() => {
                        steps.push(self.step(quote!(Flag(#index))));
                        return Ok(());
                    }
                    _ => {}
                }
                let slot = slot.tokens(self.ir);
                quote!(Variable(#slot))
            }
            Element::Types(part) => {
                let slots = self.types(part)?;
                quote!(Types(#slots))
            }
            Element::FunctionalType(inputs, results) => {
                let (inputs, results) = (self.types(inputs)?, self.types(results)?);
                quote!(FunctionalType(#inputs, #results))
            }
            Element::Custom(name, parts) => {
                let directive = LitStr::new(name, self.text.span()).parse::<Path>();
                let directive =
                    directive.map_err(|_| format!("`{name}` cannot name a directive"))?;
                let slots = parts.iter().map(|it| self.resolve(it)).collect::<Outcome<Vec<_>>>()?;
                self.written.extend(&slots);
                self.typed.extend(&slots);
                let slots = self.slots(&slots);
                quote!(Custom(&#directive, #slots))
            }
        };
        if self.wants_space || !self.after_punctuation {
            steps.push(self.step(quote!(Space)));
        }
        (self.wants_space, self.after_punctuation) = (true, false);
        steps.push(self.step(step));
        Ok(())
    }

    /// An optional group. Without a `^`, its first variable is the anchor.
    fn group(&mut self, elements: &[Element]) -> Outcome<TokenStream> {
        let marked = elements
            .iter()
            .find_map(|it| if let Element::Anchor(it) = it { Some(&**it) } else { None });
        let anchor = match marked
            .or_else(|| elements.iter().find(|it| matches!(it, Element::Variable(_))))
        {
            Some(Element::Variable(name)) => self.resolve(name)?,
            Some(Element::Custom(_, names)) => self.resolve(names[0])?,
            Some(Element::Types(part)) if let [slot] = self.part(part)?[..] => slot,
            _ => return Err("an optional group needs one variable that is marked with `^`".into()),
        };
        if !matches!(anchor, Slot::Region(_)) && self.op.part(anchor).1 == Arity::One {
            return Err(format!(
                "`{}` is always there, so it cannot anchor a group",
                self.op.part(anchor).0
            ));
        }
        let (anchor, steps) = (anchor.tokens(self.ir), self.sequence(elements, true)?);
        Ok(self.step(quote!(Optional(#anchor, &[#(#steps),*]))))
    }

    fn check_coverage(&self, types: &Typing) -> Outcome<()> {
        for (slot, name, _) in self.op.slots() {
            if !matches!(slot, Slot::Attr(_) | Slot::Result(_)) && !self.written.contains(&slot) {
                return Err(format!("the format leaves out `${name}`"));
            }
            let is_inferred = matches!(slot, Slot::Result(_)) && self.op.field("infer").is_some();
            if types.class(slot).is_some() && !is_inferred && !types.follows(slot, &self.typed) {
                return Err(format!(
                    "nothing tells the type of `{name}`: add `type(${name})` to the format"
                ));
            }
        }
        if self.has_attr_dict { Ok(()) } else { Err("the format needs an `attr-dict`".into()) }
    }
}
