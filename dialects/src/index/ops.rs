//! The ops of `index`.

use ropt_ir::prelude::*;

use super::Predicate;

type_constraints! {
    CASTABLE = "an integer or index", |_, ty| ty == Type::INDEX || ty.as_integer().is_some();
}

ops! {
    dialect "index";

    /// A number.
    op Constant = "constant" (#value: IndexAttr) -> (result: index) {
        traits: [PURE, CONSTANT],
        format: "attr-dict $value",
        names: name_constant,
    }

    /// `true` or `false`.
    op BoolConstant = "bool.constant" (#value: BoolAttr) -> (result: i1) {
        traits: [PURE, CONSTANT],
        format: "attr-dict $value",
        names: name_truth,
    }

    /// The width of `index` on the target, in bits.
    op SizeOf = "sizeof" () -> (result: index) {
        traits: [PURE],
        format: "attr-dict",
    }

    /// Compares two indices.
    op Cmp = "cmp" (#pred: Predicate, lhs: index, rhs: index) -> (result: i1) {
        traits: [PURE],
        format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
    }

    template Binary (lhs: index, rhs: index) -> (result: index) {
        traits: [NO_EFFECTS],
        format: "$lhs `,` $rhs attr-dict",
    }
    /// Addition.
    op Add = "add": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// Subtraction.
    op Sub = "sub": Binary { traits: [SPECULATABLE] }
    /// Multiplication.
    op Mul = "mul": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// Signed division that rounds toward zero. Dividing by zero, or overflowing, is undefined.
    op DivS = "divs": Binary;
    /// Unsigned division. Dividing by zero is undefined.
    op DivU = "divu": Binary;
    /// Signed division that rounds up.
    op CeilDivS = "ceildivs": Binary;
    /// Unsigned division that rounds up.
    op CeilDivU = "ceildivu": Binary;
    /// Signed division that rounds down.
    op FloorDivS = "floordivs": Binary;
    /// The remainder of signed division, with the sign of `lhs`.
    op RemS = "rems": Binary;
    /// The remainder of unsigned division.
    op RemU = "remu": Binary;
    /// The greater, as signed numbers.
    op MaxS = "maxs": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// The greater, as unsigned numbers.
    op MaxU = "maxu": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// The lesser, as signed numbers.
    op MinS = "mins": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// The lesser, as unsigned numbers.
    op MinU = "minu": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// Shifts left. A count of the width or more gives poison.
    op Shl = "shl": Binary { traits: [SPECULATABLE] }
    /// Shifts right, copying the sign. A count of the width or more gives poison.
    op ShrS = "shrs": Binary { traits: [SPECULATABLE] }
    /// Shifts right, filling with zeros. A count of the width or more gives poison.
    op ShrU = "shru": Binary { traits: [SPECULATABLE] }
    /// Bitwise and.
    op And = "and": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// Bitwise or.
    op Or = "or": Binary { traits: [SPECULATABLE, COMMUTATIVE] }
    /// Bitwise exclusive or.
    op XOr = "xor": Binary { traits: [SPECULATABLE, COMMUTATIVE] }

    template Cast (input: CASTABLE) -> (output: CASTABLE) {
        traits: [PURE],
        format: "$input attr-dict `:` type($input) `to` type($output)",
        verify: verify_cast,
    }
    /// Converts to or from `index`, copying the sign when it widens.
    op CastS = "casts": Cast;
    /// Converts to or from `index`, with zeros when it widens.
    op CastU = "castu": Cast;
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
