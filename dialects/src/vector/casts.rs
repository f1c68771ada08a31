//! The ops that see the same data under another type.

use ropt_ir::prelude::*;

use super::meaning::access::TYPE_CAST;
use super::meaning::moves::{BITCAST, MOVE};
use super::types::{row_bits, same_lanes, shape, vector};
use crate::memref::layout::strides_and_offset;

ops! {
    dialect "vector";

    template Cast <A, B> (source: A) -> (result: B) {
        traits: [PURE],
        format: "$source attr-dict `:` type($source) `to` type($result)",
    }
    /// The same lanes, in row-major order, in another shape.
    op ShapeCast = "shape_cast": Cast <A: VECTOR, B: VECTOR> { verify: verify_shape_cast, implements: [MOVE] }
    /// The bits of each innermost row, as lanes of another type. The first lane has the lowest bits.
    op BitCast = "bitcast": Cast <A: VECTOR, B: VECTOR> { verify: verify_bitcast, implements: [BITCAST] }
    /// The same memory, with inner dimensions of the memref seen as those of its vector elements.
    op TypeCast = "type_cast": Cast <A: MEMREF, B: MEMREF> { verify: verify_type_cast, implements: [TYPE_CAST] }
}

impl TypeCast {
    /// Why a cast cannot run if its two types have different sizes in memory.
    pub const PADDED: &str = "cannot view scalars as vectors whose rows are padded or packed in memory; \
        use `vector.load` and `vector.store`";
}

fn verify_shape_cast(ir: &Ir, op: ShapeCast) -> Result {
    same_lanes(ir, op.op(), op.source(ir))?;
    let both = [op.source(ir), op.result(ir)];
    let [from, to] = both.map(|it| ir.ty(it).element_count(ir.cx()));
    ensure!(ir, op, from == to, "cannot change the number of lanes");
    let [from, to] = both.map(|it| vector(ir, it).scalable.iter().filter(|&&it| it).count());
    ensure!(ir, op, from == to, "cannot turn {from} scalable dimensions into {to}");
    Ok(())
}

fn verify_bitcast(ir: &Ir, op: BitCast) -> Result {
    let both = [op.source(ir), op.result(ir)];
    let [from, to] = both.map(|it| shape(ir, it).split_last().map(|(_, outer)| outer));
    ensure!(ir, op, from == to, "may change only the size of the innermost dimension");
    let [from, to] = both.map(|it| row_bits(ir.cx(), ir.ty(it)));
    ensure!(ir, op, from == to, "cannot turn rows of {from} bits into rows of {to} bits");
    Ok(())
}

fn verify_type_cast(ir: &Ir, op: TypeCast) -> Result {
    let cx = ir.cx();
    let memref = |value| ir.ty(value).as_memref(cx).expect("the op declares a memref");
    let (from, to) = (memref(op.source(ir)), memref(op.result(ir)));
    ensure!(ir, op, !from.shape.contains(&DYNAMIC), "needs a memref of static shape");
    ensure!(
        ir,
        op,
        is_row_major(cx, from) && to.layout.is_none(),
        "needs memrefs with the identity layout"
    );
    ensure!(ir, op, from.space == to.space, "cannot change the address space");
    ensure!(
        ir,
        op,
        from.element.lane(cx) == to.element.lane(cx),
        "cannot change the type of the scalars"
    );
    let [from, to] =
        [from, to].map(|it| it.shape.iter().chain(it.element.shape(cx).unwrap_or(&[])));
    ensure!(
        ir,
        op,
        from.eq(to),
        "needs the sizes of the memref and of its elements, joined, to stay the same"
    );
    Ok(())
}

fn is_row_major(cx: &Context, memref: &ropt_ir::MemRefType) -> bool {
    let dense = ropt_ir::MemRefType { layout: None, ..memref.clone() };
    strides_and_offset(cx, memref) == strides_and_offset(cx, &dense)
}
