//! The `index` dialect: arithmetic on integers whose width the target decides.

mod canonical;
mod meaning;
mod ops;

pub use ops::*;
use ropt_ir::prelude::*;

use crate::arith::IntPredicate;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef {
    ops: &[OPS],
    enums: &[Predicate::DEF],
    materialize_constant: Some(materialize_constant),
    canonical: &[canonical::RULES],
    ..DialectDef::named("index")
};

enum_attr! {
    /// What `index.cmp` tests.
    pub enum Predicate = "index.cmp_predicate", Bare {
        Eq = "eq", Ne = "ne",
        Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
    }
}

impl From<Predicate> for IntPredicate {
    fn from(predicate: Predicate) -> Self {
        Self::from_bits(predicate.bits()).expect("both enums have the same cases")
    }
}

fn materialize_constant(ir: &mut Ir, value: Attr, ty: Type) -> Option<Value> {
    match ty {
        Type::I1 => Some(BoolConstant::build(ir, value.as_bool()?)),
        Type::INDEX => Some(Constant::build(ir, IndexAttr::get(ir.cx(), value)?)),
        _ => None,
    }
}
