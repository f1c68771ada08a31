//! The `arith` dialect: integer and floating-point arithmetic, on scalars and lane by lane.

mod atomic;
mod attrs;
mod canonical;
pub(crate) mod meaning;
mod ops;
pub(crate) mod ranges;
mod syntax;
mod verify;

pub use attrs::*;
pub use canonical::real;
pub use ops::*;
use ropt_ir::DenseElements;
use ropt_ir::prelude::*;
pub(crate) use syntax::name_as_declared;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[OPS],
    enums: &[Overflow::DEF, FastMath::DEF],
    materialize_constant: Some(materialize_constant),
    canonical: &[
        canonical::INTEGERS,
        canonical::REASSOCIATION,
        canonical::EXTENDED,
        canonical::CONDITIONS,
        canonical::CASTS,
        canonical::FLOATS,
    ],
    ..DialectDef::named("arith")
};

/// Makes an `arith.constant`, if the attribute is a number or elements of that type.
pub fn materialize_constant(ir: &mut Ir, value: Attr, ty: Type) -> Option<Value> {
    let lane = ty.lane(ir.cx());
    let fits = value.ty(ir.cx()) == Some(ty) && (lane.is_int_or_index() || lane.is_float());
    fits.then(|| Constant::build(ir, value))
}

/// Makes a constant of type `ty` that has `scalar` in every lane.
pub fn splat(ir: &mut Ir, ty: Type, scalar: Attr) -> Value {
    if ty.is_scalar() {
        return ir.shared_constant(scalar, |ir| Constant::build(ir, scalar));
    }
    Constant::build(ir, DenseElements::from_scalars(ir.cx(), ty, [scalar]))
}

/// Makes a constant of an integer type, of `index`, or of a vector of those.
pub fn integer(ir: &mut Ir, ty: Type, value: i64) -> Value {
    splat(ir, ty, Attr::int(ir.cx(), ty.lane(ir.cx()), value))
}

/// Makes a constant of a number or vector type whose bits are all 0.
pub fn zero(ir: &mut Ir, ty: Type) -> Value {
    match ty.lane(ir.cx()) {
        lane if lane.is_float() => splat(ir, ty, Attr::float_bits(ir.cx(), lane, 0)),
        _ => integer(ir, ty, 0),
    }
}

/// Lets an op wrap, if it had promised not to.
pub fn clear_overflow_flags(ir: &mut Ir, op: Op) {
    if let Some(slot) = ir.def(op).attr_slot(b"overflowFlags") {
        ir.set_attr(op, slot, Some(Overflow::make(ir.cx(), Overflow::NONE)));
    }
}
