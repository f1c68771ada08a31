//! The ops of `math`.

use ropt_ir::prelude::*;

use super::meaning;
use crate::arith::FastMath;

ops! {
    dialect "math";

    template FloatUnary <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }
    /// The magnitude of a float.
    op AbsF = "absf": FloatUnary { implements: [meaning::ABS_F] }
    /// The inverse cosine.
    op Acos = "acos": FloatUnary { implements: [meaning::ACOS] }
    /// The inverse hyperbolic cosine.
    op Acosh = "acosh": FloatUnary { implements: [meaning::ACOSH] }
    /// The inverse sine.
    op Asin = "asin": FloatUnary { implements: [meaning::ASIN] }
    /// The inverse hyperbolic sine.
    op Asinh = "asinh": FloatUnary { implements: [meaning::ASINH] }
    /// The inverse tangent.
    op Atan = "atan": FloatUnary { implements: [meaning::ATAN] }
    /// The inverse hyperbolic tangent.
    op Atanh = "atanh": FloatUnary { implements: [meaning::ATANH] }
    /// The cube root.
    op Cbrt = "cbrt": FloatUnary { implements: [meaning::CBRT] }
    /// Rounds up to a whole number.
    op Ceil = "ceil": FloatUnary { implements: [meaning::CEIL] }
    /// The cosine.
    op Cos = "cos": FloatUnary { implements: [meaning::COS] }
    /// The hyperbolic cosine.
    op Cosh = "cosh": FloatUnary { implements: [meaning::COSH] }
    /// The error function.
    op Erf = "erf": FloatUnary { implements: [meaning::ERF] }
    /// One minus the error function.
    op Erfc = "erfc": FloatUnary { implements: [meaning::ERFC] }
    /// e to a power.
    op Exp = "exp": FloatUnary { implements: [meaning::EXP] }
    /// 2 to a power.
    op Exp2 = "exp2": FloatUnary { implements: [meaning::EXP2] }
    /// e to a power, minus one.
    op ExpM1 = "expm1": FloatUnary { implements: [meaning::EXP_M1] }
    /// Rounds down to a whole number.
    op Floor = "floor": FloatUnary { implements: [meaning::FLOOR] }
    /// The natural logarithm.
    op Log = "log": FloatUnary { implements: [meaning::LOG] }
    /// The logarithm to base 10.
    op Log10 = "log10": FloatUnary { implements: [meaning::LOG10] }
    /// The natural logarithm of one more than the operand.
    op Log1p = "log1p": FloatUnary { implements: [meaning::LOG1P] }
    /// The logarithm to base 2.
    op Log2 = "log2": FloatUnary { implements: [meaning::LOG2] }
    /// The nearest whole number; a tie goes away from zero.
    op Round = "round": FloatUnary { implements: [meaning::ROUND] }
    /// The nearest whole number; a tie goes to the even one.
    op RoundEven = "roundeven": FloatUnary { implements: [meaning::ROUND_EVEN] }
    /// One divided by the square root.
    op Rsqrt = "rsqrt": FloatUnary { implements: [meaning::RSQRT] }
    /// The sine.
    op Sin = "sin": FloatUnary { implements: [meaning::SIN] }
    /// The hyperbolic sine.
    op Sinh = "sinh": FloatUnary { implements: [meaning::SINH] }
    /// The square root.
    op Sqrt = "sqrt": FloatUnary { implements: [meaning::SQRT] }
    /// The tangent.
    op Tan = "tan": FloatUnary { implements: [meaning::TAN] }
    /// The hyperbolic tangent.
    op Tanh = "tanh": FloatUnary { implements: [meaning::TANH] }
    /// Rounds toward zero to a whole number.
    op Trunc = "trunc": FloatUnary { implements: [meaning::TRUNC] }

    /// The sine and the cosine.
    op SinCos = "sincos" <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (sin: T, cos: T) {
        implements: [meaning::SIN_COS],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
        names: crate::arith::name_as_declared,
    }

    template FloatBinary <T: FLOAT_LIKE> (lhs: T, rhs: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }
    /// The angle of the point (`rhs`, `lhs`).
    op Atan2 = "atan2": FloatBinary { implements: [meaning::ATAN2] }
    /// The magnitude of `lhs` with the sign of `rhs`.
    op CopySign = "copysign": FloatBinary { implements: [meaning::COPY_SIGN] }
    /// `lhs` to the power `rhs`.
    op PowF = "powf": FloatBinary { implements: [meaning::POW_F] }

    /// A float to a signed integer power.
    op FPowI = "fpowi" <T: FLOAT_LIKE> (lhs: T, rhs: INTEGER_LIKE, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        implements: [meaning::FPOW_I],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        verify: same_shapes,
    }

    /// `a * b + c`, rounded once.
    op Fma = "fma" <T: FLOAT_LIKE> (a: T, b: T, c: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        implements: [meaning::FMA],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }

    /// Limits `value` to the range from `min` to `max`. A NaN among the three gives NaN.
    op ClampF = "clampf" <T: FLOAT_LIKE> (value: T, min: T, max: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        implements: [meaning::CLAMP_F],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }

    template Class <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (result: MASK_OF(T)) {
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$operand attr-dict `:` type($operand)",
    }
    /// Whether a float is neither infinite nor NaN.
    op IsFinite = "isfinite": Class { implements: [meaning::IS_FINITE] }
    /// Whether a float is infinite.
    op IsInf = "isinf": Class { implements: [meaning::IS_INF] }
    /// Whether a float is NaN.
    op IsNaN = "isnan": Class { implements: [meaning::IS_NAN] }
    /// Whether a float is finite, and neither zero nor subnormal.
    op IsNormal = "isnormal": Class { implements: [meaning::IS_NORMAL] }

    template IntUnary <T: INTEGER_LIKE> (operand: T) -> (result: T) {
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$operand attr-dict `:` type($result)",
    }
    /// The magnitude of a signed integer. The least one stays as it is.
    op AbsI = "absi": IntUnary { implements: [meaning::ABS_I] }
    /// The number of zeros above the highest one; the width for 0.
    op CountLeadingZeros = "ctlz": IntUnary { implements: [meaning::COUNT_LEADING_ZEROS] }
    /// The number of zeros below the lowest one; the width for 0.
    op CountTrailingZeros = "cttz": IntUnary { implements: [meaning::COUNT_TRAILING_ZEROS] }
    /// The number of ones.
    op CtPop = "ctpop": IntUnary { implements: [meaning::CT_POP] }

    /// A signed integer to a signed power, rounded toward zero. 0 to a negative power is undefined.
    op IPowI = "ipowi" <T: INTEGER_LIKE> (lhs: T, rhs: T) -> (result: T) {
        implements: [meaning::IPOW_I],
        traits: [NO_EFFECTS, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
    }
}

fn same_shapes(ir: &Ir, op: FPowI) -> Result {
    let [base, power] = [op.lhs(ir), op.rhs(ir)].map(|it| ir.ty(it).shape(ir.cx()));
    ensure!(
        ir,
        op,
        base.map(<[_]>::len) == power.map(<[_]>::len),
        "needs a base and a power of one shape"
    );
    Ok(())
}
