//! The type and the ops.

use ropt::prelude::*;

use crate::meaning;

ops! {
    dialect "range";

    /// The signed integers from a start up to, but without, an end.
    type Range = "of" (bound: INTEGER);

    /// The range between two bounds. It is empty unless `start` is below `end`.
    op Make = "make" <T: INTEGER> (start: T, end: T) -> (result: Range::OF(T)) {
        traits: [PURE],
        format: "$start `to` $end attr-dict `:` type($start)",
        implements: [meaning::MAKE],
    }

    template Query (range: Range) -> (result: Range::BOUND(range)) {
        traits: [PURE],
        format: "$range attr-dict `:` type($range)",
    }

    /// The lower bound.
    op Start = "start": Query { implements: [meaning::START] }

    /// The upper bound.
    op End = "end": Query { implements: [meaning::END] }

    /// The integers that are in both ranges.
    op Overlap = "overlap" <R: Range> (lhs: R, rhs: R) -> (result: R) {
        traits: [PURE, COMMUTATIVE],
        format: "$lhs `,` $rhs attr-dict `:` type($result)",
        implements: [meaning::OVERLAP],
    }

    /// How many integers there are from `start` up to `end`, as an unsigned number.
    op Count = "count" <T: INTEGER> (start: T, end: T) -> (result: T) {
        traits: [PURE],
        format: "$start `to` $end attr-dict `:` type($result)",
        implements: [LaneMeaning(|lane| lane.int((lane.signed(1)? - lane.signed(0)?).max(0.into())))],
    }

    /// Runs its body on each integer of a range, in order, and adds up what that yields.
    op Sum = "sum" (range: Range) -> (result: Range::BOUND(range)) {
        regions: [body: one_block],
        traits: [RECURSIVE_EFFECTS],
        terminator: Yield,
        format: "$range `:` type($range) attr-dict-with-keyword $body",
        verify_regions: verify_sum,
        implements: [meaning::SUM],
    }

    /// Gives one term of a sum.
    op Yield = "yield" (term: INTEGER) {
        traits: [PURE, TERMINATOR],
        parents: [Sum],
        format: "$term attr-dict `:` type($term)",
    }
}

fn verify_sum(ir: &Ir, sum: Sum) -> Result {
    let (body, ty) = (ir.only_block(sum.op(), 0), ir.ty(sum.result(ir)));
    let is_one_integer = |values| ir.types(values)[..] == [ty];
    let yields_one = ir.terminator(body).is_some_and(|end| is_one_integer(ir.operands(end)));
    let fits = is_one_integer(ir.args(body)) && yields_one;
    ensure!(ir, sum, fits, "needs a body that takes and yields one {}", ty.show(ir.cx()));
    Ok(())
}
