//! The ops of `math`.

use ropt_ir::prelude::*;

use crate::arith::FastMath;

ops! {
    dialect "math";

    template FloatUnary <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }
    /// The magnitude of a float.
    op AbsF = "absf": FloatUnary;
    /// The inverse cosine.
    op Acos = "acos": FloatUnary;
    /// The inverse hyperbolic cosine.
    op Acosh = "acosh": FloatUnary;
    /// The inverse sine.
    op Asin = "asin": FloatUnary;
    /// The inverse hyperbolic sine.
    op Asinh = "asinh": FloatUnary;
    /// The inverse tangent.
    op Atan = "atan": FloatUnary;
    /// The inverse hyperbolic tangent.
    op Atanh = "atanh": FloatUnary;
    /// The cube root.
    op Cbrt = "cbrt": FloatUnary;
    /// Rounds up to a whole number.
    op Ceil = "ceil": FloatUnary;
    /// The cosine.
    op Cos = "cos": FloatUnary;
    /// The hyperbolic cosine.
    op Cosh = "cosh": FloatUnary;
    /// The error function.
    op Erf = "erf": FloatUnary;
    /// One minus the error function.
    op Erfc = "erfc": FloatUnary;
    /// e to a power.
    op Exp = "exp": FloatUnary;
    /// 2 to a power.
    op Exp2 = "exp2": FloatUnary;
    /// e to a power, minus one.
    op ExpM1 = "expm1": FloatUnary;
    /// Rounds down to a whole number.
    op Floor = "floor": FloatUnary;
    /// The natural logarithm.
    op Log = "log": FloatUnary;
    /// The logarithm to base 10.
    op Log10 = "log10": FloatUnary;
    /// The natural logarithm of one more than the operand.
    op Log1p = "log1p": FloatUnary;
    /// The logarithm to base 2.
    op Log2 = "log2": FloatUnary;
    /// The nearest whole number; a tie goes away from zero.
    op Round = "round": FloatUnary;
    /// The nearest whole number; a tie goes to the even one.
    op RoundEven = "roundeven": FloatUnary;
    /// One divided by the square root.
    op Rsqrt = "rsqrt": FloatUnary;
    /// The sine.
    op Sin = "sin": FloatUnary;
    /// The hyperbolic sine.
    op Sinh = "sinh": FloatUnary;
    /// The square root.
    op Sqrt = "sqrt": FloatUnary;
    /// The tangent.
    op Tan = "tan": FloatUnary;
    /// The hyperbolic tangent.
    op Tanh = "tanh": FloatUnary;
    /// Rounds toward zero to a whole number.
    op Trunc = "trunc": FloatUnary;

    /// The sine and the cosine.
    op SinCos = "sincos" <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (sin: T, cos: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
        names: crate::arith::name_as_declared,
    }

    template FloatBinary <T: FLOAT_LIKE> (lhs: T, rhs: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }
    /// The angle of the point (`rhs`, `lhs`).
    op Atan2 = "atan2": FloatBinary;
    /// The magnitude of `lhs` with the sign of `rhs`.
    op CopySign = "copysign": FloatBinary;
    /// `lhs` to the power `rhs`.
    op PowF = "powf": FloatBinary;

    /// A float to a signed integer power.
    op FPowI = "fpowi" <T: FLOAT_LIKE> (lhs: T, rhs: INTEGER_LIKE, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
        verify: same_shapes,
    }

    /// `a * b + c`, rounded once.
    op Fma = "fma" <T: FLOAT_LIKE> (a: T, b: T, c: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }

    /// Limits `value` to the range from `min` to `max`. If `min` is above `max`, the result is poison.
    op ClampF = "clampf" <T: FLOAT_LIKE> (value: T, min: T, max: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }

    template Class <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (result: MASK_OF(T)) {
        traits: [PURE, ELEMENTWISE],
        format: "$operand attr-dict `:` type($operand)",
    }
    /// Whether a float is neither infinite nor NaN.
    op IsFinite = "isfinite": Class;
    /// Whether a float is infinite.
    op IsInf = "isinf": Class;
    /// Whether a float is NaN.
    op IsNaN = "isnan": Class;
    /// Whether a float is finite, and neither zero nor subnormal.
    op IsNormal = "isnormal": Class;

    template IntUnary <T: INTEGER_LIKE> (operand: T) -> (result: T) {
        traits: [PURE, ELEMENTWISE],
        format: "$operand attr-dict `:` type($result)",
    }
    /// The magnitude of a signed integer. The least one stays as it is.
    op AbsI = "absi": IntUnary;
    /// The number of zeros above the highest one; the width for 0.
    op CountLeadingZeros = "ctlz": IntUnary;
    /// The number of zeros below the lowest one; the width for 0.
    op CountTrailingZeros = "cttz": IntUnary;
    /// The number of ones.
    op CtPop = "ctpop": IntUnary;

    /// A signed integer to a signed power, rounded toward zero. 0 to a negative power is undefined.
    op IPowI = "ipowi" <T: INTEGER_LIKE> (lhs: T, rhs: T) -> (result: T) {
        traits: [NO_EFFECTS, ELEMENTWISE],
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
