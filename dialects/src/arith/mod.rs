//! The `arith` dialect: integer and floating-point arithmetic, on scalars and lane by lane.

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

impl AtomicKind {
    /// Makes the op that combines `old` with `new`.
    pub fn combine(self, ir: &mut Ir, old: Value, new: Value) -> Value {
        let build = match self {
            Self::Assign => return new,
            Self::AddF => AddF::build,
            Self::AddI => AddI::build,
            Self::AndI => AndI::build,
            Self::MaximumF => MaximumF::build,
            Self::MaxNumF => MaxNumF::build,
            Self::MaxS => MaxSI::build,
            Self::MaxU => MaxUI::build,
            Self::MinimumF => MinimumF::build,
            Self::MinNumF => MinNumF::build,
            Self::MinS => MinSI::build,
            Self::MinU => MinUI::build,
            Self::MulF => MulF::build,
            Self::MulI => MulI::build,
            Self::OrI => OrI::build,
            Self::XOrI => XOrI::build,
        };
        build(ir, old, new)
    }
}
