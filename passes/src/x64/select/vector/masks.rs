//! Compares and blends. A mask is a vector with 0 or -1 in each lane. Where an instruction of AVX-512
//! wants one in a mask register, the compares and the logic that make it are done there.

use ropt_dialects::arith::FloatPredicate::{self, *};
use ropt_dialects::arith::{AndI, IntPredicate, OrI, Select, XOrI};
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::simd;
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::Span::Zmm;
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;

use super::build::*;
use crate::x64::operands::{floats, span};
use crate::x64::select::float::{MAX, MIN};

/// How many ops deep the logic of a mask is done in mask registers.
const REACH: u32 = 3;

rules! {
    pub(in crate::x64::select) static RULES;

    for (Op, CHOICES) in [(simd::Equal, [Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq]), (simd::Greater, [Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq])] {
        Op(a: lanes(l), b) if span(ir, a) != Zmm => binary({ l.pick(CHOICES) }, a, b);
    }
    k @ simd::CmpI(_, _, _): lanes(l) => MaskToLanes(l, span(k), in_mask_register(l, k));
    simd::CmpF(test, a: floats(t), b) => Reinterpret(float_mask(t, test, a, b));

    simd::Blend(k, set, clear): lanes(l) => blend(l, k, set, clear);
    for (TEST, PICK) in [(FloatPredicate::Ogt, MAX), (FloatPredicate::Olt, MIN)] {
        simd::Blend(simd::CmpF(TEST, a, b), a, b): floats(t) => binary({ t.pick(PICK) }, a, b);
    }
    for (SET, CLEAR, CHOICES) in [(a, b, [Pmaxsb, Pmaxsw, Pmaxsd, Pmaxsq]), (b, a, [Pminsb, Pminsw, Pminsd, Pminsq])] {
        simd::Blend(simd::Greater(a, b), SET, CLEAR): lanes(l) if l != LaneSize::Qword => binary({ l.pick(CHOICES) }, a, b);
    }
    Select(bit, yes, no): vector(v) => BitSelectVector(bit, v, yes, no);

    simd::ToBits(k: lanes(l)) if span(ir, k) == Zmm => MaskToBits(in_mask_register(l, k));
    simd::ToBits(k: lanes(l)) => SignBits({ l.pick([Pmovmskb, Pmovmskb, Movmskps, Movmskpd]) }, span(k), k);
}

fn mask_type(ir: &Ir) -> Type {
    MASK_TYPE.ty(ir.cx(), &[])
}

/// The immediate of a compare of floats, and its operands in the order that it needs. SSE has those below 8.
fn float_test(test: FloatPredicate, a: Value, b: Value) -> (i64, Value, Value) {
    match test {
        Oeq => (0, a, b),
        Olt => (1, a, b),
        Ogt => (1, b, a),
        Ole => (2, a, b),
        Oge => (2, b, a),
        Uno => (3, a, b),
        Une => (4, a, b),
        Uge => (5, a, b),
        Ule => (5, b, a),
        Ugt => (6, a, b),
        Ult => (6, b, a),
        Ord => (7, a, b),
        Ueq => (8, a, b),
        False => (11, a, b),
        One => (12, a, b),
        True => (15, a, b),
    }
}

/// The mask of a compare of floats, or of vectors of them.
pub(in crate::x64) fn float_mask(
    ir: &mut Ir,
    floats: Floats,
    test: FloatPredicate,
    a: Value,
    b: Value,
) -> Value {
    let parts = match test {
        _ if span(ir, a) == Zmm => {
            let mask = compare_floats(ir, floats.lane(), test, a, b);
            return make(ir, ir.ty(a), MaskToLanes::describe(ir.cx(), floats.lane(), Zmm, mask));
        }
        One => [Olt, Ogt],
        Ueq => [Oeq, Uno],
        _ => {
            let (n, a, b) = float_test(test, a, b);
            return binary_imm(ir, floats.pick([Cmpss, Cmpsd, Cmpps, Cmppd]), n, a, b);
        }
    };
    let [first, second] = parts.map(|part| float_mask(ir, floats, part, a, b));
    binary(ir, Orps, first, second)
}

fn compare_floats(ir: &mut Ir, lane: LaneSize, test: FloatPredicate, a: Value, b: Value) -> Value {
    let (n, a, b) = float_test(test, a, b);
    let new = CompareToMask::describe(ir.cx(), lane.pick([Cmpps, Cmppd]), span(ir, a), n, a, b);
    make(ir, mask_type(ir), new)
}

fn compare_integers(ir: &mut Ir, lane: LaneSize, test: IntPredicate, a: Value, b: Value) -> Value {
    use IntPredicate::*;
    let op = match test {
        Ult | Ule | Ugt | Uge => lane.pick([Pcmpub, Pcmpuw, Pcmpud, Pcmpuq]),
        _ => lane.pick([Pcmpb, Pcmpw, Pcmpd, Pcmpq]),
    };
    let n = match test {
        Eq => 0,
        Slt | Ult => 1,
        Sle | Ule => 2,
        Ne => 4,
        Sge | Uge => 5,
        Sgt | Ugt => 6,
    };
    make(ir, mask_type(ir), CompareToMask::describe(ir.cx(), op, span(ir, a), n, a, b))
}

/// A mask, in a mask register.
pub(super) fn in_mask_register(ir: &mut Ir, lane: LaneSize, mask: Value) -> Value {
    make_in_mask_register(ir, lane, mask, REACH)
}

fn is_made_by_compares(ir: &Ir, mask: Value, reach: u32) -> bool {
    let op = ir.producer(mask).filter(|&op| ir.block_of(op) == ir.cursor_block());
    op.is_some_and(|op| match logic_of(ir, op) {
        Some(_) => {
            reach > 0
                && ir.has_one_use(mask)
                && ir.operands(op).iter().all(|&it| is_made_by_compares(ir, it, reach - 1))
        }
        None => [simd::CmpI::DEF, simd::CmpF::DEF, MaskToLanes::DEF].contains(&ir.def(op)),
    })
}

fn logic_of(ir: &Ir, op: Op) -> Option<Logic> {
    let all = [(AndI::DEF, Logic::And), (OrI::DEF, Logic::Or), (XOrI::DEF, Logic::Xor)];
    all.into_iter().find(|it| it.0 == ir.def(op)).map(|it| it.1)
}

fn make_in_mask_register(ir: &mut Ir, lane: LaneSize, mask: Value, reach: u32) -> Value {
    let Some(op) = ir.producer(mask).filter(|_| is_made_by_compares(ir, mask, reach)) else {
        return make(ir, mask_type(ir), LanesToMask::describe(ir.cx(), lane, span(ir, mask), mask));
    };
    let [a, b] = match *ir.operands(op) {
        [a, b] => [a, b],
        _ => return ir.operand(op, 0),
    };
    if let Some(logic) = logic_of(ir, op) {
        let [a, b] = [a, b].map(|it| make_in_mask_register(ir, lane, it, reach - 1));
        make(ir, mask_type(ir), CombineMasks::describe(ir.cx(), logic, a, b))
    } else if let Some(compare) = ir.cast::<simd::CmpI>(op) {
        compare_integers(ir, lane, compare.predicate(ir), a, b)
    } else {
        compare_floats(ir, lane, simd::CmpF::assume(op).predicate(ir), a, b)
    }
}

/// The lanes of `set` where a mask is set, and those of `clear` elsewhere.
pub(in crate::x64) fn blend(
    ir: &mut Ir,
    lane: LaneSize,
    mask: Value,
    set: Value,
    clear: Value,
) -> Value {
    let (cx, ty, span) = (ir.cx(), ir.ty(set), span(ir, set));
    let new = if span == Zmm {
        BlendByMask::describe(cx, lane, span, in_mask_register(ir, lane, mask), set, clear)
    } else if zero(ir, clear) {
        Binary::describe(cx, Pand, span, mask, set)
    } else if zero(ir, set) {
        Binary::describe(cx, Pandn, span, mask, clear)
    } else {
        let op = lane.pick([Pblendvb, Pblendvb, Blendvps, Blendvpd]);
        Blend::describe(cx, op, span, mask, set, clear)
    };
    make(ir, ty, new)
}
