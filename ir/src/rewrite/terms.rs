//! What the code that [`rules!`](crate::rules) generates is made of.

use super::{Outcome, Unmaterialized};
use crate::def::{OpDef, OpView, Traits};
use crate::{Attr, DenseElements, Ir, NewOp, Op, Type, Value};

/// Matches an integer constant that fits `i64`, or a vector with one such in every lane. The value is
/// sign-extended from its type, so `true` is -1.
#[inline]
pub fn int(ir: &Ir, value: Value) -> Option<i64> {
    let (cx, constant) = (ir.cx(), ir.constant(value)?);
    constant.as_int(cx).or_else(|| constant.as_dense(cx)?.splat(cx)?.as_int(cx))
}

/// What an integer on a rule's left side can match.
#[diagnostic::on_unimplemented(
    message = "an integer cannot match an argument of the type `{Self}`"
)]
pub trait IsInteger {
    /// Whether it is that integer.
    fn equals(self, ir: &Ir, integer: i64) -> bool;
}

/// The comparison is of signed values: `true` is -1, and not 1.
impl IsInteger for Value {
    #[inline]
    fn equals(self, ir: &Ir, integer: i64) -> bool {
        int(ir, self) == Some(integer)
    }
}

impl IsInteger for i64 {
    fn equals(self, _: &Ir, integer: i64) -> bool {
        self == integer
    }
}

/// How a term on a rule's right side becomes the argument that an op's builder takes.
#[diagnostic::on_unimplemented(message = "this gives `{T}`, where the rule needs `{Self}`")]
pub trait FromTerm<T>: Sized {
    /// Converts it. `root` is the op that is rewritten, and `ty` the type that a constant gets.
    fn from_term(term: T, ir: &mut Ir, root: Op, ty: Type) -> Outcome<Self>;
}

impl<T> FromTerm<T> for T {
    #[inline]
    fn from_term(term: T, _: &mut Ir, _: Op, _: Type) -> Outcome<T> {
        Ok(term)
    }
}

impl FromTerm<Attr> for Value {
    fn from_term(constant: Attr, ir: &mut Ir, root: Op, ty: Type) -> Outcome<Value> {
        let made = ir.materialize_constant(ir.def(root).dialect(), constant, ty);
        let failure = || {
            Unmaterialized {
                value: &constant.show(ir.cx()),
                producer: (format!("a rewrite of `{}`", ir.name(root)), ir.loc(root)),
                user: ir.results(root).iter().flat_map(|&result| ir.users(result)).next(),
                form: &format!("a constant op of type {}", ty.show(ir.cx())),
                reason: "no dialect has one",
            }
            .error(ir)
        };
        Ok(made.ok_or_else(failure)?)
    }
}

impl FromTerm<i64> for Value {
    fn from_term(integer: i64, ir: &mut Ir, root: Op, ty: Type) -> Outcome<Value> {
        let (cx, lane) = (ir.cx(), ty.lane(ir.cx()));
        if !lane.is_int_or_index() || (lane != ty && ty.element_count(cx).is_none()) {
            return Err("the type has no integer constants".into());
        }
        let scalar = Attr::int(cx, lane, integer);
        let constant =
            if lane == ty { scalar } else { DenseElements::from_scalars(cx, ty, [scalar]) };
        Value::from_term(constant, ir, root, ty)
    }
}

/// Holds for an op that has `N` arguments. A rule's use of the op goes through its `Gate`, so that a
/// wrong count is one error, in these words.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "the number of arguments of `{Self}` is not {N}",
    label = "give its operands, required attributes and successors, as it declares them"
)]
pub trait HasArguments<const N: usize> {
    type Gate;
    const GATE: Self::Gate;
}

#[doc(hidden)]
pub struct Gate;

impl Gate {
    #[inline(always)]
    pub fn pass<T>(self, value: T) -> T {
        value
    }
}

#[doc(hidden)]
#[inline]
pub const fn orders(def: &OpDef) -> &'static [bool] {
    if def.has(Traits::COMMUTATIVE) { &[false, true] } else { &[false] }
}

/// An op in a rule stands for its first result.
#[doc(hidden)]
#[inline]
pub fn producer<V: OpView>(ir: &Ir, value: Value) -> Option<V> {
    if let crate::Origin::Result(op, 0) = ir.origin(value) { ir.cast(op) } else { None }
}

#[doc(hidden)]
#[inline]
pub fn result_type(ir: &Ir, root: Op) -> Type {
    ir.results(root).first().map_or(Type::NONE, |&result| ir.ty(result))
}

#[doc(hidden)]
pub fn create(ir: &mut Ir, new: &mut NewOp, ty: Type, is_given: bool) -> Op {
    if is_given || !ir.infer_result_types(new) {
        new.result_types = crate::Types::from_slice(&[ty]);
    }
    ir.create(new)
}

#[doc(hidden)]
#[inline]
pub fn rewrite_root(ir: &mut Ir, root: Op, new: &NewOp) -> Op {
    ir.rewrite(root, new);
    root
}
