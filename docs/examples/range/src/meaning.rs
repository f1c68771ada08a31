//! What the ops do. To the interpreter, a range is two lanes: its start and its end.

use ropt::prelude::*;

/// The width of the integers in the range that is an op's first operand.
fn width(ir: &Ir, op: Op) -> u32 {
    let range = crate::ops::Range::of(ir.cx(), ir.ty(ir.operand(op, 0)));
    range.and_then(|range| range.bound(ir.cx()).int_width()).expect("the op is verified")
}

pub const MAKE: Meaning = Meaning(|code, _, op| {
    code.compute(op, |_, bounds| Ok(Datum::vector([bounds[0].clone(), bounds[1].clone()])))
});

pub const START: Meaning = Meaning(|code, _, op| code.compute(op, |_, it| Ok(bound(it[0], 0))));

pub const END: Meaning = Meaning(|code, _, op| code.compute(op, |_, it| Ok(bound(it[0], 1))));

/// A range that is poison as a whole has no lanes.
fn bound(range: &Datum, which: usize) -> Datum {
    range.lanes().get(which).unwrap_or(range).clone()
}

pub const OVERLAP: Meaning = Meaning(|code, ir, op| {
    let width = width(ir, op);
    code.compute_or_poison(op, move |_, ranges| {
        let read = |range: usize, which| bound(ranges[range], which).signed(width);
        let (start, end) = (read(0, 0)?.max(read(1, 0)?), read(0, 1)?.min(read(1, 1)?));
        Ok(Datum::vector([Datum::int(start, width), Datum::int(end, width)]))
    })
});

pub const SUM: Meaning = Meaning(|code, ir, op| {
    let (body, width) = (ir.only_block(op, 0), width(ir, op));
    let [range, at, total] =
        [ir.operand(op, 0), ir.args(body)[0], ir.result(op)].map(|it| code.reg(it));
    let (again, done) = (code.label(), code.label());
    code.assign(at, move |m| Ok(bound(&m[range], 0)));
    code.assign(total, move |_| Ok(Datum::int(0, width)));
    code.place(again);
    code.jump_unless(done, move |m| Ok(m[at].signed(width)? < bound(&m[range], 1).signed(width)?));
    let yielded = code.block(body);
    let term = code.reg(yielded[0]);
    code.assign(total, move |m| match (m[total].unsigned(), m[term].unsigned()) {
        (Ok(total), Ok(term)) => Ok(Datum::int(total + term, width)),
        (Err(poison), _) | (_, Err(poison)) => Ok(Datum::Poison(poison)),
    });
    code.assign(at, move |m| Ok(Datum::int(m[at].signed(width)? + 1, width)));
    code.jump(again);
    code.place(done);
    Ok(())
});
