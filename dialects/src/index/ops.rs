//! The ops of `index`.

use ropt_ir::def::InferRange;
use ropt_ir::interpret::TargetDependent;
use ropt_ir::prelude::*;

use super::{Predicate, meaning};
use crate::arith::meaning as shared;
use crate::arith::ranges;

type_constraints! {
    CASTABLE = "an integer or index", |_, ty| ty == Type::INDEX || ty.as_integer().is_some();
}

ops! {
    dialect "index";

    /// A number.
    op Constant = "constant" (#value: IndexAttr) -> (result: index) {
        implements: [shared::CONSTANT],
        traits: [PURE, CONSTANT],
        format: "attr-dict $value",
        names: name_constant,
    }

    /// `true` or `false`.
    op BoolConstant = "bool.constant" (#value: BoolAttr) -> (result: i1) {
        implements: [shared::CONSTANT],
        traits: [PURE, CONSTANT],
        format: "attr-dict $value",
        names: name_truth,
    }

    /// The width of `index` on the target, in bits.
    op SizeOf = "sizeof" () -> (result: index) {
        implements: [meaning::SIZE_OF, TargetDependent],
        traits: [PURE],
        format: "attr-dict",
    }

    /// Compares two indices.
    op Cmp = "cmp" (#pred: Predicate, lhs: index, rhs: index) -> (result: i1) {
        implements: [meaning::CMP, TargetDependent, InferRange(|query| ranges::compare(query, Cmp::assume(query.op).pred(query.ir).into()))],
        traits: [PURE],
        format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
    }

    template Binary (lhs: index, rhs: index) -> (result: index) {
        traits: [NO_EFFECTS],
        implements: [TargetDependent],
        format: "$lhs `,` $rhs attr-dict",
    }
    /// Addition.
    op Add = "add": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::ADD_I, ranges::ADD_I] }
    /// Subtraction.
    op Sub = "sub": Binary { traits: [SPECULATABLE], implements: [shared::SUB_I, ranges::SUB_I] }
    /// Multiplication.
    op Mul = "mul": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::MUL_I, ranges::MUL_I] }
    /// Signed division that rounds toward zero. Dividing by zero, or overflowing, is undefined.
    op DivS = "divs": Binary { implements: [shared::DIV_SI, ranges::DIV_SI] }
    /// Unsigned division. Dividing by zero is undefined.
    op DivU = "divu": Binary { implements: [shared::DIV_UI, ranges::DIV_UI] }
    /// Signed division that rounds up.
    op CeilDivS = "ceildivs": Binary { implements: [shared::CEIL_DIV_SI, ranges::CEIL_DIV_SI] }
    /// Unsigned division that rounds up.
    op CeilDivU = "ceildivu": Binary { implements: [shared::CEIL_DIV_UI, ranges::CEIL_DIV_UI] }
    /// Signed division that rounds down.
    op FloorDivS = "floordivs": Binary { implements: [shared::FLOOR_DIV_SI, ranges::FLOOR_DIV_SI] }
    /// The remainder of signed division, with the sign of `lhs`.
    op RemS = "rems": Binary { implements: [shared::REM_SI, ranges::REM_SI, ranges::KEEP_REM_SI] }
    /// The remainder of unsigned division.
    op RemU = "remu": Binary { implements: [shared::REM_UI, ranges::REM_UI, ranges::KEEP_REM_UI] }
    /// The greater, as signed numbers.
    op MaxS = "maxs": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::MAX_SI, ranges::MAX_SI, ranges::KEEP_MAX_SI] }
    /// The greater, as unsigned numbers.
    op MaxU = "maxu": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::MAX_UI, ranges::MAX_UI, ranges::KEEP_MAX_UI] }
    /// The lesser, as signed numbers.
    op MinS = "mins": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::MIN_SI, ranges::MIN_SI, ranges::KEEP_MIN_SI] }
    /// The lesser, as unsigned numbers.
    op MinU = "minu": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::MIN_UI, ranges::MIN_UI, ranges::KEEP_MIN_UI] }
    /// Shifts left. A count of the width or more gives poison.
    op Shl = "shl": Binary { traits: [SPECULATABLE], implements: [shared::SHL_I, ranges::SHL_I] }
    /// Shifts right, copying the sign. A count of the width or more gives poison.
    op ShrS = "shrs": Binary { traits: [SPECULATABLE], implements: [shared::SHR_SI, ranges::SHR_SI] }
    /// Shifts right, filling with zeros. A count of the width or more gives poison.
    op ShrU = "shru": Binary { traits: [SPECULATABLE], implements: [shared::SHR_UI, ranges::SHR_UI] }
    /// Bitwise and.
    op And = "and": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::AND_I, ranges::AND_I, ranges::KEEP_AND_I] }
    /// Bitwise or.
    op Or = "or": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::OR_I, ranges::OR_I] }
    /// Bitwise exclusive or.
    op XOr = "xor": Binary { traits: [SPECULATABLE, COMMUTATIVE], implements: [shared::XOR_I, ranges::XOR_I] }

    template Cast (input: CASTABLE) -> (output: CASTABLE) {
        traits: [PURE],
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify: verify_cast,
        implements: [TargetDependent],
    }
    /// Converts to or from `index`, copying the sign when it widens.
    op CastS = "casts": Cast { implements: [shared::EXT_SI, ranges::EXT_SI] }
    /// Converts to or from `index`, with zeros when it widens.
    op CastU = "castu": Cast { implements: [shared::EXT_UI, ranges::EXT_UI] }
}

fn name_constant(ir: &Ir, op: Constant, names: &mut ResultNames) {
    names.name(0, format_args!("idx{}", op.value(ir)));
}

fn name_truth(ir: &Ir, op: BoolConstant, names: &mut ResultNames) {
    names.name(0, op.value(ir));
}

fn verify_cast(ir: &Ir, op: Op) -> Result {
    let [from, to] = [ir.operand(op, 0), ir.result(op)].map(|it| ir.ty(it) == Type::INDEX);
    ensure!(ir, op, from != to, "converts between `index` and an integer");
    Ok(())
}
