//! `index` to `arith`.

use ropt_dialects::arith::{self, IntPredicate};
use ropt_dialects::index::*;
use ropt_ir::prelude::*;

use super::Lowering;
use crate::layout::DataLayout;

/// The lowering of `index`.
pub static LOWERING: Lowering = Lowering { patterns: &[TO_ARITH], ..Lowering::NONE };

rules! {
    /// Each op of `index` as the op of `arith` that does the same.
    pub static TO_ARITH;

    Constant(value) => arith::Constant({ Attr::int(ir.cx(), Type::INDEX, value) });
    BoolConstant(value) => arith::Constant({ Attr::bool(value) });
    SizeOf() => arith::Constant({ Attr::int(ir.cx(), Type::INDEX, DataLayout::of(env).pointer_bits.into()) });
    Cmp(predicate, a, b) => arith::CmpI({ IntPredicate::from(predicate) }, a, b);
    for (From, To) in [(CastS, arith::IndexCast), (CastU, arith::IndexCastUI)] {
        From(x: A): B if A.is_int_or_index() && B.is_int_or_index() => To(x);
    }
    for (From, To) in [
        (Add, arith::AddI), (Sub, arith::SubI), (Mul, arith::MulI),
        (DivS, arith::DivSI), (DivU, arith::DivUI), (RemS, arith::RemSI), (RemU, arith::RemUI),
        (CeilDivS, arith::CeilDivSI), (CeilDivU, arith::CeilDivUI), (FloorDivS, arith::FloorDivSI),
        (MaxS, arith::MaxSI), (MaxU, arith::MaxUI), (MinS, arith::MinSI), (MinU, arith::MinUI),
        (Shl, arith::ShLI), (ShrS, arith::ShRSI), (ShrU, arith::ShRUI),
        (And, arith::AndI), (Or, arith::OrI), (XOr, arith::XOrI),
    ] {
        From(a, b) => To(a, b);
    }
}
