//! The flags and predicates of `arith`.

use ropt_ir::prelude::*;

flags_attr! {
    /// Which kinds of wrapping make the result poison.
    pub struct Overflow = "arith.overflow", ", " { NONE = "none" = 0, NSW = "nsw" = 1, NUW = "nuw" = 2 }
}

flags_attr! {
    /// The liberties that may be taken with a floating-point op.
    pub struct FastMath = "arith.fastmath", "," {
        NONE = "none" = 0,
        FAST = "fast" = 127,
        REASSOC = "reassoc" = 1,
        NNAN = "nnan" = 2,
        NINF = "ninf" = 4,
        NSZ = "nsz" = 8,
        ARCP = "arcp" = 16,
        CONTRACT = "contract" = 32,
        AFN = "afn" = 64,
    }
}

enum_attr! {
    /// What `arith.cmpi` tests.
    pub enum IntPredicate = "arith.cmpi_predicate", Integer(Type::I64) {
        Eq = "eq", Ne = "ne",
        Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
    }
}

enum_attr! {
    /// What `arith.cmpf` tests. With a NaN, an ordered test is false and an unordered one true.
    pub enum FloatPredicate = "arith.cmpf_predicate", Integer(Type::I64) {
        False = "false",
        Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", Uno = "uno",
        True = "true",
    }
}

enum_attr! {
    /// How a float is rounded to a narrower type.
    pub enum Rounding = "arith.rounding_mode", Integer(Type::I32) {
        ToNearestEven = "to_nearest_even",
        Downward = "downward",
        Upward = "upward",
        TowardZero = "toward_zero",
        ToNearestAway = "to_nearest_away",
    }
}

enum_attr! {
    /// How an atomic update or a parallel reduction combines two values.
    pub enum AtomicKind = "arith.atomic_rmw_kind", Integer(Type::I64) {
        AddF = "addf", AddI = "addi", AndI = "andi", Assign = "assign",
        MaximumF = "maximumf", MaxNumF = "maxnumf", MaxS = "maxs", MaxU = "maxu",
        MinimumF = "minimumf", MinNumF = "minnumf", MinS = "mins", MinU = "minu",
        MulF = "mulf", MulI = "muli", OrI = "ori", XOrI = "xori",
    }
}

impl IntPredicate {
    /// The test that gives the opposite answer.
    pub fn negated(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The test that gives the same answer for swapped operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }
}
