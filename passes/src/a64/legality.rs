//! What Armv8-A does in an instruction or a short sequence.

use ropt_dialects::a64::{HalfToSingle, SingleToHalf};
use ropt_dialects::arith::*;
use ropt_dialects::math::*;
use ropt_dialects::{simd, vector};
use ropt_ir::prelude::*;

use crate::codegen::legalize::Entry;
use crate::legality;

pub(super) fn table() -> Vec<Entry> {
    legality! {
        // The low bits of these results do not depend on the bits above the operands.
        [AddI, SubI, MulI, AndI, OrI, XOrI, ExtSI, ExtUI, TruncI, Bitcast] on [I1, I8, I16, I32, I64] => Legal;
        [ShLI] on [I8, I16, I32, I64] => Legal;
        [ShLI] on [I1] => Promote(Type::I32);
        [CmpI, ShRSI, ShRUI, DivSI, DivUI, RemSI, RemUI, AbsI] on [I32, I64] => Legal;
        [CmpI, ShRSI, ShRUI, DivSI, DivUI, RemSI, RemUI, AbsI] on [I1, I8, I16] => Promote(Type::I32);
        [SIToFP, UIToFP, FPToSI, FPToUI, CountLeadingZeros, CountTrailingZeros, CtPop] on [I32, I64] => Legal;
        [SIToFP, UIToFP, FPToSI, FPToUI, CountLeadingZeros, CountTrailingZeros, CtPop] on [I1, I8, I16] => Promote(Type::I32);
        [MulSIExtended, MulUIExtended] on [I64] => Legal;
        [MulSIExtended, MulUIExtended] on [I1, I8, I16, I32] => Promote(Type::I64);

        [AddF, SubF, MulF, DivF, NegF, CmpF, ExtF, TruncF, Bitcast] on [F32, F64] => Legal;
        [MaximumF, MinimumF, MaxNumF, MinNumF, AbsF, Sqrt, Fma] on [F32, F64] => Legal;
        [ExtF, TruncF] on [F16] => Custom(HALVES);
        [Floor, Ceil, Trunc, Round, RoundEven] on [F32, F64] => Legal;

        [Constant, Bitcast, simd::Blend, simd::Scalar, simd::LoadLow, simd::StoreLow] on [I8, I16, I32, I64, F32, F64] in [16] => Legal;
        [vector::Broadcast, vector::Extract, vector::Insert, vector::Shuffle] on [I8, I16, I32, I64, F32, F64] in [16] => Legal;
        [AddI, SubI, AndI, OrI, XOrI, ShLI, ShRSI, ShRUI, AbsI, CtPop] on [I8, I16, I32, I64] in [16] => Legal;
        [simd::ShL, simd::ShRS, simd::ShRU, simd::CmpI, simd::ToBits] on [I8, I16, I32, I64] in [16] => Legal;
        [MulI, MinSI, MaxSI, MinUI, MaxUI, CountLeadingZeros, vector::Reduction] on [I8, I16, I32] in [16] => Legal;
        [simd::ExtendS, simd::ExtendU, simd::Pack, simd::DotPairs] on [I16, I32, I64] in [16] => Legal;
        [SIToFP, UIToFP, FPToSI, FPToUI] on [I32, I64] in [16] => Legal;
        [AddF, SubF, MulF, DivF, NegF, AbsF, Sqrt, Fma, simd::CmpF] on [F32, F64] in [16] => Legal;
        [MaximumF, MinimumF, MaxNumF, MinNumF, Floor, Ceil, Trunc, Round, RoundEven] on [F32, F64] in [16] => Legal;
        [simd::ExtendHalf, simd::NarrowHalf] on [F32] in [16] => Legal;
        [simd::ExtendF, simd::ExtendSIToFP, simd::NarrowF, simd::NarrowFPToSI] on [F64] in [16] => Legal;
    }
}

rules! {
    static HALVES;

    ExtF(a: f16) => HalfToSingle(Bitcast(a): i16);
    TruncF(a): f16 => Bitcast(SingleToHalf(a): i16);
}
