//! The ops that repeat, reorder and slice the lanes of whole vectors.

use ropt_ir::prelude::*;

use super::POISON_INDEX;
use super::meaning::moves::MOVE;
use super::types::{
    FIXED, RANKED, dims, has_type, parse_operands, parse_type, same_lanes, shape, vector, vector_of,
};

attr_type!(pub IntegerList: Shape = "an array of integers of type i64",
    get |cx, attr| attr.as_array(cx)?.iter().map(|&it| I64Attr::get(cx, it)).collect(),
    make |cx, numbers| Attr::array(cx, numbers.iter().map(|&it| I64Attr::make(cx, it))));

const DOUBLED: TypeFunction = TypeFunction {
    description: "rows twice as long as those",
    apply: |cx, ty| {
        let mut doubled = ty.as_vector(cx)?.clone();
        let Some(size) = doubled.shape.last_mut() else {
            return Some(Type::vector(cx, &[2], doubled.element));
        };
        *size = size.checked_mul(2)?;
        Some(Type::new(cx, TypeKind::Vector(doubled)))
    },
};

const HALVED: TypeFunction = TypeFunction {
    description: "rows half as long as those",
    apply: |cx, ty| {
        let mut halved = ty.as_vector(cx)?.clone();
        *halved.shape.last_mut().filter(|size| **size % 2 == 0)? /= 2;
        Some(Type::new(cx, TypeKind::Vector(halved)))
    },
};

ops! {
    dialect "vector";

    /// Repeats a scalar or a vector along new outer dimensions, and along those of size 1.
    op Broadcast = "broadcast" (source: ANY) -> (result: VECTOR) {
        traits: [PURE],
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_broadcast,
        implements: [MOVE],
    }

    /// Picks along the outermost dimension of `lhs` followed by `rhs`. An index of -1 picks poison.
    op Shuffle = "shuffle" (lhs: FIXED, rhs: FIXED, #mask: I64Array) -> (result: RANKED) {
        traits: [PURE],
        parse: parse_shuffle,
        print: print_shuffle,
        verify: verify_shuffle,
        implements: [MOVE],
    }

    /// Takes lanes from `lhs` and `rhs` in turn, along the innermost dimension.
    op Interleave = "interleave" <T: VECTOR> (lhs: T, rhs: T) -> (result: DOUBLED(T)) {
        traits: [PURE],
        format: "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
        implements: [MOVE],
    }

    /// The lanes at even and at odd positions of the innermost dimension.
    op Deinterleave = "deinterleave" (source: RANKED) -> (res1: HALVED(source), res2: type_of(res1)) {
        traits: [PURE],
        format: "$source attr-dict `:` type($source) `->` type($res1)",
        names: crate::arith::name_as_declared,
        implements: [MOVE],
    }

    /// Reorders dimensions: dimension `i` of the result is dimension `permutation[i]` of the source.
    op Transpose = "transpose" (source: VECTOR, #permutation: I64Array) -> (result: VECTOR) {
        traits: [PURE],
        format: "$source `,` $permutation attr-dict `:` type($source) `to` type($result)",
        verify: verify_transpose,
        implements: [MOVE],
    }

    /// A box of lanes. Inner dimensions that the lists leave out are taken whole. Every stride is 1.
    op ExtractStridedSlice = "extract_strided_slice" (
        source: RANKED, #offsets: IntegerList, #sizes: IntegerList, #strides: IntegerList,
    ) -> (result: RANKED) {
        traits: [PURE],
        format: "$source attr-dict `:` type($source) `to` type($result)",
        verify: verify_extract_slice,
        implements: [MOVE],
    }

    /// `dest` with `value` laid over its inner dimensions, from `offsets` on. Every stride is 1.
    op InsertStridedSlice = "insert_strided_slice" <T: RANKED> (
        value: RANKED, dest: T, #offsets: IntegerList, #strides: IntegerList,
    ) -> (result: T) {
        traits: [PURE],
        format: "$value `,` $dest attr-dict `:` type($value) `into` type($dest)",
        verify: verify_insert_slice,
        implements: [MOVE],
    }
}

impl Shuffle {
    /// Makes a shuffle at the cursor, and gives its result.
    pub fn of(ir: &mut Ir, lhs: Value, rhs: Value, mask: &[i64]) -> Value {
        Shuffle::build(ir, shuffled(ir.cx(), ir.ty(lhs), mask), lhs, rhs, mask)
    }
}

fn verify_broadcast(ir: &Ir, op: Broadcast) -> Result {
    same_lanes(ir, op.op(), op.source(ir))?;
    let Some(from) = ir.ty(op.source(ir)).as_vector(ir.cx()) else { return Ok(()) };
    let to = vector(ir, op.result(ir));
    ensure!(ir, op, from.shape.len() <= to.shape.len(), "cannot drop dimensions");
    let fits =
        dims(from).rev().zip(dims(to).rev()).all(|(from, to)| from == to || from == (1, false));
    ensure!(ir, op, fits, "can stretch only a dimension of fixed size 1");
    Ok(())
}

fn shuffled(cx: &Context, source: Type, mask: &[i64]) -> Type {
    let inner = source.shape(cx).unwrap_or(&[]).iter().skip(1).copied();
    let sizes: Shape = [mask.len().max(1) as i64].into_iter().chain(inner).collect();
    Type::vector(cx, &sizes, source.lane(cx))
}

fn parse_shuffle(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    parse_operands(parser, op, &[Shuffle::LHS, Shuffle::RHS])?;
    let (cx, mask) = (parser.cx(), I64Array::parse(parser)?);
    op.set_attr(Shuffle::MASK, mask);
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let lhs = parse_type(parser, &VECTOR)?;
    parser.expect(",")?;
    op.add_operand_type(Shuffle::LHS, lhs);
    op.add_operand_type(Shuffle::RHS, parser.ty()?);
    op.add_result_type(Shuffle::RESULT, shuffled(cx, lhs, I64Array::get(cx, mask).unwrap_or(&[])));
    Ok(())
}

fn print_shuffle(printer: &mut Printer, ir: &Ir, op: Shuffle) {
    printer.text(" ");
    printer.values(ir.operands(op.op()));
    printer.list(" [", "]", op.mask(ir), |printer, &index| printer.integer(index));
    printer.attr_dict(ir, op.op(), &[Shuffle::MASK]);
    printer.text(" : ");
    printer.types_of(ir, ir.operands(op.op()));
}

fn verify_shuffle(ir: &Ir, op: Shuffle) -> Result {
    let (both, mask) = ([op.lhs(ir), op.rhs(ir)], op.mask(ir));
    both.iter().try_for_each(|&it| same_lanes(ir, op.op(), it))?;
    let [lhs, rhs] = both.map(|it| shape(ir, it));
    ensure!(
        ir,
        op,
        lhs.get(1..) == rhs.get(1..),
        "needs operands that differ only in their outermost size"
    );
    ensure!(ir, op, !mask.is_empty(), "needs at least one index");
    let count = lhs.first().unwrap_or(&1).saturating_add(*rhs.first().unwrap_or(&1));
    for index in mask {
        ensure!(
            ir,
            op,
            (POISON_INDEX..count).contains(index),
            "has the index {index}, but picks among {count}"
        );
    }
    has_type(ir, op, "its result", op.result(ir), shuffled(ir.cx(), ir.ty(both[0]), mask))
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    same_lanes(ir, op.op(), op.source(ir))?;
    let (sizes, order) = (shape(ir, op.source(ir)), op.permutation(ir));
    let mut sorted = Shape::from_slice(order);
    sorted.sort_unstable();
    let rank = sizes.len();
    ensure!(
        ir,
        op,
        sorted.into_iter().eq(0..rank as i64),
        "needs to list each of {rank} dimensions once"
    );
    let wanted: Shape = order.iter().map(|&dim| sizes[dim as usize]).collect();
    ensure!(
        ir,
        op,
        *wanted == *shape(ir, op.result(ir)),
        "needs a result with the sizes {wanted:?}"
    );
    Ok(())
}

/// Checks that `length` lanes from `offset` on lie in a dimension, and cover it if it is scalable.
fn verify_span(ir: &Ir, op: Op, offset: i64, length: i64, (size, scalable): (i64, bool)) -> Result {
    let fits = offset >= 0 && length >= 1 && offset <= size - length;
    ensure!(ir, op, fits, "has a slice of size {length} at {offset} in a dimension of size {size}");
    ensure!(ir, op, !scalable || length == size, "cannot cut a scalable dimension");
    Ok(())
}

fn verify_strides(ir: &Ir, op: Op, strides: &[i64], count: usize) -> Result {
    let fits = strides.len() == count && strides.iter().all(|&stride| stride == 1);
    ensure!(ir, op, fits, "needs {count} strides, each of them 1");
    Ok(())
}

fn verify_extract_slice(ir: &Ir, op: ExtractStridedSlice) -> Result {
    let (source, offsets, sizes) = (vector(ir, op.source(ir)), op.offsets(ir), op.sizes(ir));
    let fits = offsets.len() == sizes.len() && sizes.len() <= source.shape.len();
    ensure!(ir, op, fits, "needs as many offsets as sizes, and at most one for each dimension");
    verify_strides(ir, op.op(), &op.strides(ir), sizes.len())?;
    for ((&offset, &length), dim) in offsets.iter().zip(&sizes).zip(dims(source)) {
        verify_span(ir, op.op(), offset, length, dim)?;
    }
    let sliced =
        dims(source).enumerate().map(|(at, dim)| (*sizes.get(at).unwrap_or(&dim.0), dim.1));
    has_type(ir, op, "its result", op.result(ir), vector_of(ir.cx(), sliced, source.element))
}

fn verify_insert_slice(ir: &Ir, op: InsertStridedSlice) -> Result {
    same_lanes(ir, op.op(), op.value(ir))?;
    let (value, dest, offsets) =
        (vector(ir, op.value(ir)), vector(ir, op.dest(ir)), op.offsets(ir));
    let rank = dest.shape.len();
    ensure!(ir, op, value.shape.len() <= rank, "needs a value of rank {rank} or less");
    ensure!(ir, op, offsets.len() == rank, "needs {rank} offsets, not {}", offsets.len());
    verify_strides(ir, op.op(), &op.strides(ir), value.shape.len())?;
    let mut inner = dims(value).rev();
    for (&offset, (size, scalable)) in offsets.iter().zip(dims(dest)).rev() {
        let own = inner.next();
        ensure!(
            ir,
            op,
            own.is_none_or(|own| own.1 == scalable),
            "cannot mix scalable and fixed dimensions"
        );
        verify_span(
            ir,
            op.op(),
            offset,
            own.map_or(1, |own| own.0),
            (size, scalable && own.is_some()),
        )?;
    }
    Ok(())
}
