//! What x86-64 does to vectors in an instruction or a short sequence.

use ropt_dialects::arith::*;
use ropt_dialects::math::*;
use ropt_dialects::{simd, vector};

use super::{V3, V4};
use crate::codegen::legalize::Entry;
use crate::legality;

pub(super) fn table(cpu: usize) -> Vec<Entry> {
    const SIZES: &[u32] = &[16, 32, 64];
    let (all, below_64) = (&SIZES[..=cpu], &SIZES[..=cpu.min(V3)]);
    let mut table = legality! {
        [Constant, Select, simd::Blend, vector::Broadcast, vector::Shuffle] on [I8, I16, I32, I64, F32, F64] in all => Legal;
        [vector::Extract, vector::Insert, simd::Scalar, simd::LoadLow, simd::StoreLow] on [I8, I16, I32, I64, F32, F64] in [16] => Legal;

        [AddI, SubI, MulI, AndI, OrI, XOrI, CtPop] on [I8, I16, I32, I64] in all => Legal;
        [MinSI, MaxSI, MinUI, MaxUI, AbsI] on [I8, I16, I32] in all => Legal;
        [MulSIExtended, MulUIExtended, simd::ShRS] on [I16, I32] in all => Legal;
        [simd::ShL, simd::ShRU, simd::ExtendS, simd::ExtendU, simd::Pack] on [I16, I32, I64] in all => Legal;
        [simd::DotPairs, FPToSI, FPToUI] on [I32] in all => Legal;
        [SIToFP, UIToFP] on [I32, I64] in all => Legal;
        [simd::Equal, simd::Greater] on [I8, I16, I32, I64] in below_64 => Legal;
        [simd::ToBits] on [I8, I32, I64] in below_64 => Legal;

        [AddF, SubF, MulF, DivF, NegF, MaximumF, MinimumF, MaxNumF, MinNumF, simd::CmpF] on [F32, F64] in all => Legal;
        [AbsF, CopySign, Sqrt, Floor, Ceil, Trunc, RoundEven] on [F32, F64] in all => Legal;
        [simd::ExtendF, simd::ExtendSIToFP, simd::NarrowF, simd::NarrowFPToSI] on [F64] in all => Legal;
    };
    if cpu >= V3 {
        table.extend(legality! {
            [simd::ExtendHalf, simd::NarrowHalf] on [F32] in all => Legal;
            [Fma] on [F32, F64] in all => Legal;
            [ShLI, ShRUI] on [I32, I64] in all => Legal;
            [ShRSI] on [I32] in all => Legal;
            [simd::MaskedLoad, simd::MaskedStore, simd::Gather] on [I32, I64, F32, F64] in all => Legal;
        });
    }
    if cpu >= V4 {
        table.extend(legality! {
            [simd::CmpI, simd::ToBits] on [I8, I16, I32, I64] in [64] => Legal;
            [MinSI, MaxSI, MinUI, MaxUI, AbsI, ShRSI, simd::ShRS, FPToSI, FPToUI] on [I64] in all => Legal;
            [ShLI, ShRUI, ShRSI] on [I16] in all => Legal;
            [CountLeadingZeros] on [I32, I64] in all => Legal;
            [simd::MaskedLoad, simd::MaskedStore] on [I8, I16] in all => Legal;
            [simd::Scatter] on [I32, I64, F32, F64] in all => Legal;
        });
    }
    table
}
