//! The mnemonics of the instructions on vector registers, without the `v` of their VEX forms.

use ropt_ir::prelude::*;

enum_attr! {
    /// What an instruction on vector registers does.
    pub enum Operation = "x64.operation", Bare {
        Addss = "addss", Subss = "subss", Mulss = "mulss", Divss = "divss", Minss = "minss", Maxss = "maxss", Cmpss = "cmpss",
        Addsd = "addsd", Subsd = "subsd", Mulsd = "mulsd", Divsd = "divsd", Minsd = "minsd", Maxsd = "maxsd", Cmpsd = "cmpsd",
        Addps = "addps", Subps = "subps", Mulps = "mulps", Divps = "divps", Minps = "minps", Maxps = "maxps", Cmpps = "cmpps",
        Addpd = "addpd", Subpd = "subpd", Mulpd = "mulpd", Divpd = "divpd", Minpd = "minpd", Maxpd = "maxpd", Cmppd = "cmppd",
        Andps = "andps", Andnps = "andnps", Orps = "orps", Xorps = "xorps",
    }
}

impl Operation {
    /// Whether its two operands may change places.
    pub fn commutes(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Addss | Addsd | Addps | Addpd | Mulss | Mulsd | Mulps | Mulpd | Andps | Orps | Xorps
        )
    }

    /// The bytes that it reads of a last operand in memory, if its result has `result_bytes`.
    pub fn bytes_read(self, result_bytes: i64) -> Option<i64> {
        use Operation::*;
        Some(match self {
            Addss | Subss | Mulss | Divss | Minss | Maxss | Cmpss => 4,
            Addsd | Subsd | Mulsd | Divsd | Minsd | Maxsd | Cmpsd => 8,
            _ => result_bytes,
        })
    }
}

enum_attr! {
    /// The signs of the product and the addend of a fused multiplication and addition.
    pub enum Fusion = "x64.fusion", Bare { Add = "fmadd", Sub = "fmsub", NegatedAdd = "fnmadd", NegatedSub = "fnmsub" }
}

enum_attr! {
    /// One float or a vector of them, as a suffix.
    pub enum Floats = "x64.floats", Bare { Single = "ss", Double = "sd", Singles = "ps", Doubles = "pd" }
}
