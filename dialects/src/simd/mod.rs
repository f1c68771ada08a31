//! The `simd` dialect: what vector units do to whole registers, where `arith` and `vector` have no op
//! for it. `legalize` makes these ops, and targets select from them.

mod meaning;

use ropt_ir::prelude::*;

use crate::arith::{FloatPredicate, IntPredicate};
use crate::mem::POINTER;

/// The dialect.
pub static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("simd") };

type_constraints! {
    ROW = "a 1-D vector of integers or floats", |cx, ty| lane_if_row(cx, ty).is_some_and(|it| it.bit_width().is_some());
    INTEGERS = "a 1-D vector of integers", |cx, ty| lane_if_row(cx, ty).is_some_and(|it| it.int_width().is_some());
    FLOATS = "a 1-D vector of floats", |cx, ty| lane_if_row(cx, ty).is_some_and(Type::is_float);
}

fn lane_if_row(cx: &Context, ty: Type) -> Option<Type> {
    ty.as_vector(cx).filter(|it| it.shape.len() == 1 && !it.scalable[0]).map(|it| it.element)
}

/// The number of lanes of a 1-D vector type. A scalar has one.
#[inline]
pub fn lanes(cx: &Context, ty: Type) -> usize {
    ty.as_vector(cx).and_then(|it| it.shape.first()).map_or(1, |&count| count as usize)
}

ops! {
    dialect "simd";

    template Test <T: INTEGERS, M: INTEGERS> (lhs: T, rhs: T) -> (result: M) {
        traits: [PURE],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        verify: same_lanes,
    }
    /// The mask of the lanes that are equal. A lane of a mask has all its bits set, or none.
    op Equal = "equal": Test { traits: [COMMUTATIVE], implements: [meaning::EQUAL] }
    /// The mask of the lanes in which `lhs` is the greater signed integer.
    op Greater = "greater": Test { implements: [meaning::GREATER] }

    /// The mask of the lanes for which `arith.cmpi` holds.
    op CmpI = "cmpi" <T: INTEGERS, M: INTEGERS> (#predicate: IntPredicate, lhs: T, rhs: T) -> (result: M) {
        traits: [PURE],
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        verify: same_lanes,
        implements: [meaning::CMP_I],
    }

    /// The mask of the lanes for which `arith.cmpf` holds.
    op CmpF = "cmpf" <T: FLOATS, M: INTEGERS> (#predicate: FloatPredicate, lhs: T, rhs: T) -> (result: M) {
        traits: [PURE],
        format: "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        verify: same_lanes,
        implements: [meaning::CMP_F],
    }

    /// The lanes of `set` where the mask is set, and those of `clear` elsewhere.
    op Blend = "blend" <T: ROW> (mask: INTEGERS, set: T, clear: T) -> (result: T) {
        traits: [PURE],
        format: "$mask `,` $set `,` $clear attr-dict `:` type($mask) `,` type($result)",
        verify: same_lanes,
        implements: [meaning::BLEND],
    }

    template Cast <A, B> (input: A) -> (result: B) {
        traits: [PURE],
        format: "$input attr-dict `:` type($input) `to` type($result)",
    }
    /// A bit for each lane of a mask, the first lowest, and zeros above. A poison lane gives any bit.
    op ToBits = "to_bits": Cast <A: INTEGERS, B: INTEGER> { implements: [meaning::TO_BITS] }
    /// A vector twice as long, whose new lanes are poison.
    op Widen = "widen": Cast <A: ROW, B: ROW> { verify: doubles, implements: [meaning::JOIN] }
    /// The first half of the lanes.
    op Low = "low": Cast <A: ROW, B: ROW> { verify: halves, implements: [meaning::JOIN] }
    /// The second half of the lanes.
    op High = "high": Cast <A: ROW, B: ROW> { verify: halves, implements: [meaning::HIGH] }
    /// Each lane as `arith.truncf` gives it. Any lanes after those are poison.
    op NarrowF = "narrow_f": Cast <A: FLOATS, B: FLOATS> { implements: [meaning::CONVERT_F] }
    /// The bits of each lane as `arith.truncf` gives it in `f16`. Any lanes after those are poison.
    op NarrowHalf = "narrow_half": Cast <A: FLOATS, B: INTEGERS> { implements: [meaning::CONVERT_F] }
    /// Each lane as `arith.fptosi` gives it. Any lanes after those are poison.
    op NarrowFPToSI = "narrow_fptosi": Cast <A: FLOATS, B: INTEGERS> { implements: [meaning::FP_TO_SI] }

    /// A vector with this first lane. The others are poison.
    op Scalar = "scalar" (input: ELEMENT_OF(result)) -> (result: ROW) {
        traits: [PURE],
        format: "$input attr-dict `:` type($result)",
        implements: [meaning::JOIN],
    }

    template Pair <A, B> (low: A, high: A) -> (result: B) {
        traits: [PURE],
        format: "$low `,` $high attr-dict `:` type($low) `to` type($result)",
    }
    /// The lanes of `low`, and then those of `high`.
    op Concat = "concat": Pair <A: ROW, B: ROW> { verify: doubles, implements: [meaning::JOIN] }
    /// The lanes of `low` and then of `high`, each cut to half its width. With `fits`, each is a signed
    /// number of that width already.
    op Pack = "pack": Pair <A: INTEGERS, B: INTEGERS> (#fits: Flag) {
        format: "$low `,` $high (`fits` $fits^)? attr-dict `:` type($low) `to` type($result)",
        implements: [meaning::TRUNC_I],
    }

    template Extend <A, B> (input: A, #first: I64Attr) -> (result: B) {
        traits: [PURE],
        format: "$input `from` $first attr-dict `:` type($input) `to` type($result)",
        verify: extends,
    }
    /// The lanes from `first` on, as `arith.extsi` gives them.
    op ExtendS = "extend_s": Extend <A: INTEGERS, B: INTEGERS> { implements: [meaning::EXT_SI] }
    /// The lanes from `first` on, as `arith.extui` gives them.
    op ExtendU = "extend_u": Extend <A: INTEGERS, B: INTEGERS> { implements: [meaning::EXT_UI] }
    /// The lanes from `first` on, as `arith.extf` gives them.
    op ExtendF = "extend_f": Extend <A: FLOATS, B: FLOATS> { implements: [meaning::CONVERT_F] }
    /// The lanes from `first` on, which are the bits of `f16`s, as `arith.extf` gives them.
    op ExtendHalf = "extend_half": Extend <A: INTEGERS, B: FLOATS> { implements: [meaning::CONVERT_F] }
    /// The lanes from `first` on, as `arith.sitofp` gives them.
    op ExtendSIToFP = "extend_sitofp": Extend <A: INTEGERS, B: FLOATS> { implements: [meaning::SI_TO_FP] }

    template Shift <T: INTEGERS> (input: T, count: i32) -> (result: T) {
        traits: [PURE],
        format: "$input `,` $count attr-dict `:` type($result)",
    }
    /// `arith.shli` of all lanes by one count.
    op ShL = "shl": Shift { implements: [crate::arith::meaning::SHL_I] }
    /// `arith.shrsi` of all lanes by one count.
    op ShRS = "shr_s": Shift { implements: [crate::arith::meaning::SHR_SI] }
    /// `arith.shrui` of all lanes by one count.
    op ShRU = "shr_u": Shift { implements: [crate::arith::meaning::SHR_UI] }

    /// Multiplies signed lanes to twice their width, and adds each two neighbours.
    op DotPairs = "dot_pairs" <A: INTEGERS, B: INTEGERS> (lhs: A, rhs: A) -> (result: B) {
        traits: [PURE, COMMUTATIVE],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `to` type($result)",
        verify: |ir: &Ir, op: Op| has_lanes(ir, op, 2, 1),
        implements: [meaning::DOT_PAIRS],
    }

    /// Reads the first `bytes` of a vector. The other lanes are poison.
    op LoadLow = "load_low" (address: POINTER, #bytes: I64Attr) -> (result: ROW) {
        effects: [Read(address)],
        format: "$address `bytes` $bytes attr-dict `:` type($address) `->` type($result)",
        implements: [meaning::LOAD_LOW],
    }

    /// Writes the first `bytes` of a vector.
    op StoreLow = "store_low" (value: ROW, address: POINTER, #bytes: I64Attr) {
        effects: [Write(address)],
        format: "$value `,` $address `bytes` $bytes attr-dict `:` type($value) `,` type($address)",
        implements: [meaning::STORE_LOW],
    }

    /// Reads the lanes that the mask sets. The others are zero.
    op MaskedLoad = "masked_load" (address: POINTER, mask: INTEGERS) -> (result: ROW) {
        effects: [Read(address)],
        format: "$address `,` $mask attr-dict `:` type($address) `,` type($mask) `->` type($result)",
        verify: same_lanes,
        implements: [meaning::MASKED_LOAD],
    }

    /// `mem.masked_store`, with a mask of any width.
    op MaskedStore = "masked_store" (value: ROW, address: POINTER, mask: INTEGERS) {
        effects: [Write(address)],
        format: "$value `,` $address `,` $mask attr-dict `:` type($value) `,` type($address) `,` type($mask)",
        verify: same_lanes,
        implements: [crate::mem::lanes::WRITE],
    }

    /// `mem.gather`, with a mask of any width.
    op Gather = "gather" <T: ROW> (base: POINTER, offsets: INTEGERS, mask: INTEGERS, pass_thru: T) -> (result: T) {
        effects: [Read(base)],
        format: "$base `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:`
            type($base) `,` type($offsets) `,` type($mask) `->` type($result)",
        verify: same_lanes,
        implements: [crate::mem::lanes::READ],
    }

    /// `mem.scatter`, with a mask of any width.
    op Scatter = "scatter" (value: ROW, base: POINTER, offsets: INTEGERS, mask: INTEGERS) {
        effects: [Write(base)],
        format: "$value `,` $base `[` $offsets `]` `,` $mask attr-dict `:`
            type($value) `,` type($base) `,` type($offsets) `,` type($mask)",
        verify: same_lanes,
        implements: [crate::mem::lanes::WRITE],
    }
}

fn same_lanes(ir: &Ir, op: Op) -> Result {
    let values = ir.operands(op).iter().chain(ir.results(op));
    let mut shapes = values.filter_map(|&value| ir.ty(value).shape(ir.cx()));
    let first = shapes.next();
    ensure!(ir, op, shapes.all(|shape| Some(shape) == first), "needs vectors of one length");
    Ok(())
}

/// Checks that the lanes of the first operand are to those of the result as `from` is to `to`.
fn has_lanes(ir: &Ir, op: Op, from: usize, to: usize) -> Result {
    let [input, result] = [ir.operand(op, 0), ir.result(op)].map(|it| lanes(ir.cx(), ir.ty(it)));
    ensure!(ir, op, input * to == result * from, "cannot make {result} lanes of {input}");
    Ok(())
}

fn resizes(ir: &Ir, op: Op, from: usize, to: usize) -> Result {
    let [input, result] = [ir.operand(op, 0), ir.result(op)].map(|it| ir.ty(it).lane(ir.cx()));
    ensure!(ir, op, input == result, "cannot change the type of a lane");
    has_lanes(ir, op, from, to)
}

fn doubles(ir: &Ir, op: Op) -> Result {
    resizes(ir, op, 1, 2)
}

fn halves(ir: &Ir, op: Op) -> Result {
    resizes(ir, op, 2, 1)
}

/// The lane at which an extension starts.
fn first_lane(ir: &Ir, op: Op) -> i64 {
    ir.attr_named(op, "first").and_then(|it| it.as_int(ir.cx())).unwrap_or(0)
}

fn extends(ir: &Ir, op: Op) -> Result {
    let [input, result] = [ir.operand(op, 0), ir.result(op)].map(|it| lanes(ir.cx(), ir.ty(it)));
    let fits = (0..=input as i64 - result as i64).contains(&first_lane(ir, op));
    ensure!(ir, op, fits, "takes lanes that its input does not have");
    Ok(())
}
