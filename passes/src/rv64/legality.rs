//! What RV64GC does in an instruction or a short sequence.

use ropt_dialects::arith::*;
use ropt_dialects::math::*;
use ropt_ir::Type;

use crate::codegen::legalize::Entry;
use crate::legality;

pub(super) fn table() -> Vec<Entry> {
    legality! {
        // The low bits of these results do not depend on the bits above the operands.
        [AddI, SubI, MulI, AndI, OrI, XOrI, ExtSI, ExtUI, TruncI, Bitcast] on [I1, I8, I16, I32, I64] => Legal;
        [ShLI] on [I8, I16, I32, I64] => Legal;
        [ShLI] on [I1] => Promote(Type::I64);
        [CmpI, ShRSI, ShRUI, DivSI, DivUI, RemSI, RemUI, SIToFP, UIToFP, FPToSI, FPToUI] on [I32, I64] => Legal;
        [CmpI, ShRSI, ShRUI, DivSI, DivUI, RemSI, RemUI, SIToFP, UIToFP, FPToSI, FPToUI] on [I1, I8, I16] => Promote(Type::I64);
        [CountLeadingZeros, CountTrailingZeros, CtPop] on [I1, I8, I16] => Promote(Type::I32);
        [MulSIExtended, MulUIExtended] on [I64] => Legal;
        [MulSIExtended, MulUIExtended] on [I1, I8, I16, I32] => Promote(Type::I64);

        [AddF, SubF, MulF, DivF, NegF, CmpF, ExtF, TruncF, Bitcast] on [F32, F64] => Legal;
        [MaximumF, MinimumF, MaxNumF, MinNumF, AbsF, CopySign, Sqrt, Fma] on [F32, F64] => Legal;
        [Floor, Ceil, Trunc, Round, RoundEven] on [F32, F64] => Legal;
    }
}
