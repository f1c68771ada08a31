//! Generating the functions that make an op, and the one that takes it apart for rules.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Ident;

use super::declaration::{Arity, OpDecl, Slot, rust_name};
use super::typing::Typing;

/// One parameter of an op's builder.
struct Parameter {
    name: Ident,
    ty: TokenStream,
    /// Puts it into the `NewOp`.
    store: TokenStream,
    /// The type and the expression that read it back without borrowing the IR.
    owned: (TokenStream, TokenStream),
}

fn parameter(ir: &TokenStream, op: &OpDecl, slot: Slot, [cx, new]: &[Ident; 2]) -> Parameter {
    let (name, arity) = op.part(slot);
    let (name, (slot_type, index)) = (rust_name(name), slot.typed(ir));
    let read = quote!(self.#name(ir));
    if let Slot::Attr(_) = slot {
        let kind = op.attrs[usize::from(index)].kind(ir);
        let store = quote!(#new.set_attr(#slot_type(#index), #kind::make(#cx, #name)););
        return Parameter {
            name,
            ty: quote!(#kind::Value<'_>),
            store,
            owned: (quote!(#kind::Value<'c>), read),
        };
    }
    let is_operand = matches!(slot, Slot::Operand(_));
    let item = if is_operand { quote!(#ir::Value) } else { quote!(#ir::Block) };
    let (ty, slice, owned) = match arity {
        Arity::One => (item.clone(), quote!(&[#name]), (item, read)),
        Arity::Optional => {
            (quote!(Option<#item>), quote!(#name.as_slice()), (quote!(Option<#item>), read))
        }
        Arity::Variadic => {
            let list = if is_operand { quote!(#ir::Values) } else { quote!(Vec<#item>) };
            (quote!(&[#item]), quote!(#name), (list, quote!(#read.into())))
        }
    };
    let store = match is_operand {
        true => quote!(#new.push_group(#slot_type(#index), #slice);),
        false => quote!(#new.successors.extend_from_slice(#slice);),
    };
    Parameter { name, ty, store, owned }
}

pub(super) fn expand(ir: &TokenStream, op: &OpDecl, types: &Typing) -> TokenStream {
    // These must not collide with the names of the op's parts.
    let local = |name| Ident::new(name, Span::mixed_site());
    let (locals, builder) = ([local("cx"), local("new")], local("ir"));
    let [cx, new] = &locals;
    let parameters: Vec<_> =
        op.arguments.iter().map(|&slot| parameter(ir, op, slot, &locals)).collect();
    let names: Vec<_> = parameters.iter().map(|it| &it.name).collect();
    let declared = parameters.iter().map(|Parameter { name, ty, .. }| quote!(#name: #ty));
    let declared = quote!(#(#declared),*);
    let stores = parameters.iter().map(|it| &it.store);
    let has_defaults = op.attrs.iter().any(|attr| attr.default.is_some());
    let defaults = has_defaults.then(|| quote!(#new.fill_defaults(#cx);));

    let single = op.operands.iter().take_while(|operand| operand.arity == Arity::One);
    let given: Vec<Slot> = (0..single.count() as u8).map(Slot::Operand).collect();
    let all_single = op.results.iter().all(|result| result.arity == Arity::One);
    let follows = |at| types.follows(Slot::Result(at as u8), &given);
    let inferred =
        op.field("infer").is_some() || (all_single && (0..op.results.len()).all(follows));
    let has_one_result = op.has_one_result();
    let result = local("result_type");
    let (result_parameter, set_results) = if op.results.is_empty() {
        (None, quote!())
    } else if inferred {
        let failure = format!("the operands' types do not fit `{}`", op.name);
        (None, quote!(assert!(#builder.infer_result_types(&mut #new), #failure);))
    } else if has_one_result {
        (Some(quote!(#result: #ir::Type,)), quote!(#new.result_types.push(#result);))
    } else {
        (
            Some(quote!(#result: &[#ir::Type],)),
            quote!(#new.result_types.extend_from_slice(#result);),
        )
    };
    let result_argument = result_parameter.as_ref().map(|_| quote!(#result,));
    let build = has_one_result.then(|| {
        quote! {
            /// Makes the op at the cursor, and gives its result.
            #[inline]
            pub fn build(#builder: &mut #ir::Ir, #result_parameter #declared) -> #ir::Value {
                let #new = Self::create(#builder, #result_argument #(#names),*);
                #builder.result(#new.0)
            }
        }
    });
    let arguments = arguments(ir, op, &parameters);
    quote! {
        /// What would make the op, apart from its result types.
        #[inline]
        #[allow(unused_variables, unused_mut)]
        pub fn describe(#cx: &#ir::Context, #declared) -> #ir::NewOp {
            let mut #new = #ir::NewOp::new(<Self as #ir::def::OpView>::DEF);
            #(#stores)*
            #defaults
            #new
        }

        /// Makes the op at the cursor.
        #[inline]
        #[allow(unused_mut)]
        pub fn create(#builder: &mut #ir::Ir, #result_parameter #declared) -> Self {
            let mut #new = Self::describe(#builder.cx(), #(#names),*);
            #set_results
            Self(#builder.create(&#new))
        }

        #build
        #arguments
    }
}

fn arguments(ir: &TokenStream, op: &OpDecl, parameters: &[Parameter]) -> TokenStream {
    let commutes = op.traits.iter().any(|it| it == "COMMUTATIVE");
    let reads = op.arguments.iter().zip(parameters).map(|(slot, parameter)| match *slot {
        Slot::Operand(index @ 0..2) if commutes => {
            quote!(ir.operand(self.0, usize::from(#index) ^ usize::from(swapped)))
        }
        _ => parameter.owned.1.clone(),
    });
    let types = parameters.iter().map(|it| &it.owned.0);
    quote! {
        #[doc(hidden)]
        #[inline]
        #[allow(unused_variables, clippy::unused_unit, clippy::type_complexity)]
        pub fn rule_arguments<'c>(self, ir: &#ir::Ir<'c>, swapped: bool) -> (#(#types,)*) {
            (#(#reads,)*)
        }
    }
}
