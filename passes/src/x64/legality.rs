//! What x86-64 does in an instruction or a short sequence.

use ropt_dialects::arith::*;
use ropt_dialects::math::*;
use ropt_dialects::x64::{HalfToSingle, SingleToHalf};
use ropt_ir::prelude::*;

use crate::codegen::legalize::Entry;
use crate::legality;

pub(super) fn table(cpu: usize) -> Vec<Entry> {
    let mut table = legality! {
        // The low bits of these results do not depend on the bits above the operands.
        [AddI, SubI, MulI, AndI, OrI, XOrI, ExtSI, ExtUI, TruncI, Bitcast] on [I1, I8, I16, I32, I64] => Legal;
        [ShLI, CmpI] on [I8, I16, I32, I64] => Legal;
        [ShLI, CmpI] on [I1] => Promote(Type::I32);
        [ShRSI, ShRUI, DivSI, DivUI, RemSI, RemUI, SIToFP, FPToSI] on [I32, I64] => Legal;
        [ShRSI, ShRUI, DivSI, DivUI, RemSI, RemUI, SIToFP, FPToSI] on [I1, I8, I16] => Promote(Type::I32);
        [CountLeadingZeros, CountTrailingZeros, CtPop] on [I32, I64] => Legal;
        [CountLeadingZeros, CountTrailingZeros, CtPop] on [I1, I8, I16] => Promote(Type::I32);
        [MulSIExtended, MulUIExtended] on [I64] => Legal;
        [MulSIExtended, MulUIExtended, UIToFP, FPToUI] on [I1, I8, I16, I32] => Promote(Type::I64);

        [AddF, SubF, MulF, DivF, NegF, MaximumF, MinimumF, MaxNumF, MinNumF, CmpF, ExtF, TruncF, Bitcast] on [F32, F64] => Legal;
        [AbsF, CopySign, Sqrt, Floor, Ceil, Trunc, RoundEven] on [F32, F64] => Legal;
    };
    if cpu >= super::V3 {
        table.extend(legality! {
            [Fma] on [F32, F64] => Legal;
            [ExtF, TruncF] on [F16] => Custom(HALVES);
        });
    }
    table.extend(super::vector_legality::table(cpu));
    table
}

rules! {
    static HALVES;

    ExtF(a: f16) => HalfToSingle(Bitcast(a): i16);
    TruncF(a): f16 => Bitcast(SingleToHalf(a): i16);
}
