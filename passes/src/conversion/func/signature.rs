//! A function's type and attributes, with a place for each field of its arguments and results.

use ropt_dialects::func::{Call, Func};
use ropt_ir::FunctionType;
use ropt_ir::prelude::*;

use crate::conversion::abi;

/// A function, and the IR that holds it.
pub(super) type Source<'a> = (&'a Ir<'a>, Func);

#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub ty: Type,
    /// The `arg_attrs` and the `res_attrs`.
    pub attrs: [Option<Attr>; 2],
}

impl Signature {
    /// The lowered signature of a function.
    pub fn of(ir: &Ir, env: &mut Env, (module, function): Source) -> Result<Self> {
        let attrs = [Func::ARG_ATTRS, Func::RES_ATTRS].map(|slot| module.attr(function.op(), slot));
        Self::new(ir, env, function.function_type(module), attrs)
    }

    /// The lowered signature for an unconverted function type and its attributes.
    pub fn new(ir: &Ir, env: &mut Env, ty: Type, attrs: [Option<Attr>; 2]) -> Result<Self> {
        let (cx, old) = (ir.cx(), Self { ty, attrs }.types(ir.cx()));
        let inputs = abi::field_types(ir, env, &old.inputs)?;
        let results = abi::field_types(ir, env, &old.results)?;
        if inputs == old.inputs && results == old.results {
            return Ok(Self { ty, attrs });
        }
        let attrs =
            [spread(ir, env, &old.inputs, attrs[0])?, spread(ir, env, &old.results, attrs[1])?];
        Ok(Self { ty: Type::function(cx, &inputs, &results), attrs })
    }

    pub fn types(self, cx: &Context) -> &FunctionType {
        self.ty.as_function(cx).expect("a signature has a function type")
    }

    /// Makes it the signature of a function.
    pub fn apply(self, ir: &mut Ir, function: Func) {
        function.set_function_type(ir, self.ty);
        ir.set_attr(function.op(), Func::ARG_ATTRS, self.attrs[0]);
        ir.set_attr(function.op(), Func::RES_ATTRS, self.attrs[1]);
    }

    /// Starts a function that has it, and gives the arguments. The cursor is then in the body.
    pub fn define(self, ir: &mut Ir, name: Ident) -> (Func, Values) {
        let function = Func::create(ir, name, self.ty);
        self.apply(ir, function);
        let entry = ir.append_block(function.body(ir), &self.types(ir.cx()).inputs);
        ir.set_cursor(Cursor::End(entry));
        (function, ir.args(entry).into())
    }

    /// Calls a function that has it.
    pub fn call(self, ir: &mut Ir, name: Ident, arguments: &[Value]) -> Values {
        let call = Call::create(ir, &self.types(ir.cx()).results, name, arguments);
        ir.set_attr(call.op(), Call::ARG_ATTRS, self.attrs[0]);
        ir.set_attr(call.op(), Call::RES_ATTRS, self.attrs[1]);
        call.results(ir).into()
    }
}

/// The dictionary at a position of `arg_attrs` or `res_attrs`.
pub(crate) fn dictionary_at(cx: &Context, attrs: Option<Attr>, position: usize) -> Attr {
    let own = attrs.and_then(|all| all.as_array(cx)?.get(position).copied());
    own.unwrap_or_else(|| Attr::dictionary(cx, []))
}

/// A value of one field keeps its attributes. They say nothing about each field of another.
fn spread(ir: &Ir, env: &mut Env, types: &[Type], attrs: Option<Attr>) -> Result<Option<Attr>> {
    if attrs.is_none() {
        return Ok(None);
    }
    let (cx, mut spread) = (ir.cx(), Vec::new());
    for (position, &ty) in types.iter().enumerate() {
        let count = abi::field_types(ir, env, &[ty])?.len();
        let each = dictionary_at(cx, attrs.filter(|_| count == 1), position);
        spread.extend(std::iter::repeat_n(each, count));
    }
    Ok(list(cx, spread))
}

/// An `arg_attrs` or `res_attrs`, unless it would say nothing.
pub(crate) fn list(cx: &Context, dictionaries: Vec<Attr>) -> Option<Attr> {
    let is_needed =
        dictionaries.iter().any(|it| it.as_dictionary(cx).is_some_and(|it| !it.is_empty()));
    is_needed.then(|| Attr::array(cx, dictionaries))
}
