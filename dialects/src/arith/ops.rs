//! The ops of `arith`.

use ropt_ir::def::SpeculatableIf;
use ropt_ir::prelude::*;

use super::{
    FastMath, FloatPredicate, IntPredicate, Overflow, Rounding, meaning, ranges, syntax, verify,
};

const SAFE_DIVISOR: SpeculatableIf =
    SpeculatableIf(|ir, op| int(ir, ir.operand(op, 1)).is_some_and(|it| it != 0 && it != -1));

ops! {
    dialect "arith";

    /// A number, or a vector or tensor of numbers.
    op Constant = "constant" (#value: TypedAttr) -> (result: type_of(value)) {
        implements: [meaning::CONSTANT],
        traits: [PURE, CONSTANT],
        format: "attr-dict $value",
        names: syntax::name_constant,
        verify: verify::constant,
    }

    /// Gives `true_value` where `condition` holds, and `false_value` elsewhere.
    op Select = "select" <T> (condition: BOOL_LIKE, true_value: T, false_value: T) -> (result: T) {
        implements: [meaning::SELECT, ranges::SELECT],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        parse: syntax::parse_select,
        print: syntax::print_select,
    }

    /// Compares two integers.
    op CmpI = "cmpi" <T: INTEGER_LIKE> (#predicate: IntPredicate, lhs: T, rhs: T) -> (result: MASK_OF(T)) {
        implements: [meaning::CMP_I, ranges::CMP_I],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    }

    /// Compares two floats.
    op CmpF = "cmpf" <T: FLOAT_LIKE> (
        #predicate: FloatPredicate, lhs: T, rhs: T, #fastmath: FastMath = FastMath::NONE
    ) -> (result: MASK_OF(T)) {
        implements: [meaning::CMP_F],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    }

    template IntBinary <T: INTEGER_LIKE> (lhs: T, rhs: T) -> (result: T) {
        traits: [NO_EFFECTS, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
    }
    /// Bitwise and.
    op AndI = "andi": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::AND_I, ranges::AND_I, ranges::KEEP_AND_I] }
    /// Bitwise or.
    op OrI = "ori": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::OR_I, ranges::OR_I] }
    /// Bitwise exclusive or.
    op XOrI = "xori": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::XOR_I, ranges::XOR_I] }
    /// The greater of two signed integers.
    op MaxSI = "maxsi": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::MAX_SI, ranges::MAX_SI, ranges::KEEP_MAX_SI] }
    /// The greater of two unsigned integers.
    op MaxUI = "maxui": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::MAX_UI, ranges::MAX_UI, ranges::KEEP_MAX_UI] }
    /// The lesser of two signed integers.
    op MinSI = "minsi": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::MIN_SI, ranges::MIN_SI, ranges::KEEP_MIN_SI] }
    /// The lesser of two unsigned integers.
    op MinUI = "minui": IntBinary { traits: [SPECULATABLE, COMMUTATIVE], implements: [meaning::MIN_UI, ranges::MIN_UI, ranges::KEEP_MIN_UI] }
    /// The remainder of signed division, with the sign of `lhs`.
    op RemSI = "remsi": IntBinary { implements: [meaning::REM_SI, SAFE_DIVISOR, ranges::REM_SI, ranges::KEEP_REM_SI] }
    /// The remainder of unsigned division.
    op RemUI = "remui": IntBinary { implements: [meaning::REM_UI, SAFE_DIVISOR, ranges::REM_UI, ranges::KEEP_REM_UI] }
    /// Signed division that rounds up.
    op CeilDivSI = "ceildivsi": IntBinary { implements: [meaning::CEIL_DIV_SI, SAFE_DIVISOR, ranges::CEIL_DIV_SI] }
    /// Unsigned division that rounds up.
    op CeilDivUI = "ceildivui": IntBinary { implements: [meaning::CEIL_DIV_UI, SAFE_DIVISOR, ranges::CEIL_DIV_UI] }
    /// Signed division that rounds down.
    op FloorDivSI = "floordivsi": IntBinary { implements: [meaning::FLOOR_DIV_SI, SAFE_DIVISOR, ranges::FLOOR_DIV_SI] }

    template Wrapping: IntBinary (#overflowFlags: Overflow = Overflow::NONE) {
        traits: [SPECULATABLE],
        format: "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)",
    }
    /// Integer addition.
    op AddI = "addi": Wrapping { traits: [COMMUTATIVE], implements: [meaning::ADD_I, ranges::ADD_I] }
    /// Integer subtraction.
    op SubI = "subi": Wrapping { implements: [meaning::SUB_I, ranges::SUB_I] }
    /// Integer multiplication.
    op MulI = "muli": Wrapping { traits: [COMMUTATIVE], names: syntax::name_product, implements: [meaning::MUL_I, ranges::MUL_I] }
    /// Shifts left. A count of the width or more gives poison.
    op ShLI = "shli": Wrapping { implements: [meaning::SHL_I, ranges::SHL_I] }

    template Exact: IntBinary (#isExact: Flag) {
        format: "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)",
    }
    /// Signed division that rounds toward zero. Dividing by zero, or overflowing, is undefined.
    op DivSI = "divsi": Exact { implements: [meaning::DIV_SI, SAFE_DIVISOR, ranges::DIV_SI] }
    /// Unsigned division. Dividing by zero is undefined.
    op DivUI = "divui": Exact { implements: [meaning::DIV_UI, SAFE_DIVISOR, ranges::DIV_UI] }
    /// Shifts right, copying the sign. A count of the width or more gives poison.
    op ShRSI = "shrsi": Exact { traits: [SPECULATABLE], implements: [meaning::SHR_SI, ranges::SHR_SI] }
    /// Shifts right, filling with zeros. A count of the width or more gives poison.
    op ShRUI = "shrui": Exact { traits: [SPECULATABLE], implements: [meaning::SHR_UI, ranges::SHR_UI] }

    /// Unsigned addition, and whether it carried.
    op AddUIExtended = "addui_extended" <T: INTEGER_LIKE> (lhs: T, rhs: T) -> (sum: T, overflow: MASK_OF(T)) {
        implements: [meaning::ADD_UI_EXTENDED],
        traits: [PURE, COMMUTATIVE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
        names: syntax::name_as_declared,
    }

    template WideProduct <T: INTEGER_LIKE> (lhs: T, rhs: T) -> (low: T, high: T) {
        traits: [PURE, COMMUTATIVE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs)",
        names: syntax::name_as_declared,
    }
    /// Both halves of a signed product.
    op MulSIExtended = "mulsi_extended": WideProduct { implements: [meaning::MUL_SI_EXTENDED] }
    /// Both halves of an unsigned product.
    op MulUIExtended = "mului_extended": WideProduct { implements: [meaning::MUL_UI_EXTENDED] }

    template FloatBinary <T: FLOAT_LIKE> (lhs: T, rhs: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }
    /// Floating-point addition.
    op AddF = "addf": FloatBinary { traits: [COMMUTATIVE], implements: [meaning::ADD_F] }
    /// Floating-point subtraction.
    op SubF = "subf": FloatBinary { implements: [meaning::SUB_F] }
    /// Floating-point multiplication.
    op MulF = "mulf": FloatBinary { traits: [COMMUTATIVE], implements: [meaning::MUL_F] }
    /// Floating-point division.
    op DivF = "divf": FloatBinary { implements: [meaning::DIV_F] }
    /// The remainder of floating-point division, as C's `fmod`.
    op RemF = "remf": FloatBinary { implements: [meaning::REM_F] }
    /// The greater float, or NaN if either is. +0 is above -0.
    op MaximumF = "maximumf": FloatBinary { traits: [COMMUTATIVE], implements: [meaning::MAXIMUM_F] }
    /// The lesser float, or NaN if either is. -0 is below +0.
    op MinimumF = "minimumf": FloatBinary { traits: [COMMUTATIVE], implements: [meaning::MINIMUM_F] }
    /// The greater float, or the other if one is NaN.
    op MaxNumF = "maxnumf": FloatBinary { traits: [COMMUTATIVE], implements: [meaning::MAX_NUM_F] }
    /// The lesser float, or the other if one is NaN.
    op MinNumF = "minnumf": FloatBinary { traits: [COMMUTATIVE], implements: [meaning::MIN_NUM_F] }

    /// Flips the sign of a float.
    op NegF = "negf" <T: FLOAT_LIKE> (operand: T, #fastmath: FastMath = FastMath::NONE) -> (result: T) {
        implements: [meaning::NEG_F],
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    }

    template Cast <A, B> (input: A) -> (result: B) {
        traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS],
        format: "$input attr-dict `:` type($input) `to` type($result)",
    }
    template Widening: Cast <A: FIXED_INTEGER_LIKE, B: FIXED_INTEGER_LIKE> { verify: verify::widens }
    template ToFloat: Cast <A: FIXED_INTEGER_LIKE, B: FLOAT_LIKE>;
    template FromFloat: Cast <A: FLOAT_LIKE, B: FIXED_INTEGER_LIKE>;
    /// Widens an integer, copying its sign.
    op ExtSI = "extsi": Widening { implements: [meaning::EXT_SI, ranges::EXT_SI] }
    /// Widens an integer with zeros.
    op ExtUI = "extui": Widening { implements: [meaning::EXT_UI, ranges::EXT_UI] }
    /// The float nearest to a signed integer.
    op SIToFP = "sitofp": ToFloat { implements: [meaning::SI_TO_FP] }
    /// The float nearest to an unsigned integer.
    op UIToFP = "uitofp": ToFloat { implements: [meaning::UI_TO_FP] }
    /// Rounds a float toward zero, to a signed integer. One that does not fit gives poison.
    op FPToSI = "fptosi": FromFloat { implements: [meaning::FP_TO_SI] }
    /// Rounds a float toward zero, to an unsigned integer. One that does not fit gives poison.
    op FPToUI = "fptoui": FromFloat { implements: [meaning::FP_TO_UI] }
    /// Converts to or from `index`, copying the sign when it widens.
    op IndexCast = "index_cast": Cast { verify: verify::index_cast, implements: [meaning::EXT_SI, ranges::EXT_SI] }
    /// Converts to or from `index`, with zeros when it widens.
    op IndexCastUI = "index_castui": Cast { verify: verify::index_cast, implements: [meaning::EXT_UI, ranges::EXT_UI] }
    /// The same bits as another type of the same width.
    op Bitcast = "bitcast": Cast { verify: verify::bitcast, implements: [meaning::BITCAST] }

    /// Keeps the low bits of an integer.
    op TruncI = "trunci": Cast <A: FIXED_INTEGER_LIKE, B: FIXED_INTEGER_LIKE> (#overflowFlags: Overflow = Overflow::NONE) {
        implements: [meaning::TRUNC_I, ranges::TRUNC_I],
        format: "$input (`overflow` `` $overflowFlags^)? attr-dict `:` type($input) `to` type($result)",
        verify: verify::narrows,
    }

    /// Widens a float, exactly.
    op ExtF = "extf": Cast <A: FLOAT_LIKE, B: FLOAT_LIKE> (#fastmath: FastMath?) {
        implements: [meaning::EXT_F],
        format: "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($result)",
        verify: verify::widens,
    }

    /// Rounds a float to a narrower type.
    op TruncF = "truncf": Cast <A: FLOAT_LIKE, B: FLOAT_LIKE> (#roundingmode: Rounding?, #fastmath: FastMath?) {
        implements: [meaning::EXT_F],
        format: "$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($result)",
        verify: verify::narrows,
    }

    template Scaling (input: FLOAT_LIKE, scale: FLOAT_LIKE) -> (result: FLOAT_LIKE) { traits: [PURE, ELEMENTWISE, OPTIONAL_FLAGS] }

    /// Widens a float and multiplies it by the power of two that is the exponent of `scale`.
    op ScalingExtF = "scaling_extf": Scaling (#fastmath: FastMath?) {
        implements: [meaning::SCALING_EXT_F],
        format: "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict
            `:` type($input) `,` type($scale) `to` type($result)",
        verify: verify::widens,
    }

    /// Divides a float by the power of two that is the exponent of `scale`, and narrows it.
    op ScalingTruncF = "scaling_truncf": Scaling (#roundingmode: Rounding?, #fastmath: FastMath?) {
        implements: [meaning::SCALING_TRUNC_F],
        format: "$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict
            `:` type($input) `,` type($scale) `to` type($result)",
        verify: verify::narrows,
    }
}
