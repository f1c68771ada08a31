//! Loads and stores: plain, masked, compressing and indexed.

use ropt_ir::def::LoadOrStore;
use ropt_ir::prelude::*;

use super::Maskable;
use super::meaning::access::ACCESS;
use super::types::{BUFFER, FIXED_MASK, MASK, OFFSETS, RANKED, has_type, shape, vector};
use crate::mem::Alignment;
use crate::memref::layout::strides_and_offset;

ops! {
    dialect "vector";

    /// Reads a box of memory that starts at `indices` and spans the memref's inner dimensions.
    op Load = "load" (
        base: MEMREF, indices: [index], #nontemporal: BoolAttr? = false, #alignment: Alignment?,
    ) -> (result: VECTOR) {
        effects: [Read(base)],
        format: "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
        verify: verify_load,
        implements: [ACCESS, LoadOrStore::LOAD],
    }

    /// Writes a box of memory that starts at `indices` and spans the memref's inner dimensions.
    op Store = "store" (
        value: VECTOR, base: MEMREF, indices: [index], #nontemporal: BoolAttr? = false, #alignment: Alignment?,
    ) {
        effects: [Write(base)],
        format: "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)",
        verify: verify_store,
        implements: [ACCESS, LoadOrStore::STORE],
    }

    template LoadSome <M, T: RANKED> (
        base: MEMREF, indices: [index], mask: M, pass_thru: T, #alignment: Alignment?,
    ) -> (result: T) {
        effects: [Read(base)],
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:`
            type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        implements: [ACCESS],
    }
    /// Reads the lanes that `mask` sets, and takes the others from `pass_thru`.
    op MaskedLoad = "maskedload": LoadSome <M: MASK> { verify: verify_masked }
    /// Reads consecutive elements into the lanes that `mask` sets, and takes the others from `pass_thru`.
    op ExpandLoad = "expandload": LoadSome <M: FIXED_MASK> { verify: verify_packed }

    template StoreSome <M> (base: MEMREF, indices: [index], mask: M, value: RANKED, #alignment: Alignment?) {
        effects: [Write(base)],
        format: "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:`
            type($base) `,` type($mask) `,` type($value)",
        implements: [ACCESS],
    }
    /// Writes the lanes that `mask` sets.
    op MaskedStore = "maskedstore": StoreSome <M: MASK> { verify: verify_masked }
    /// Writes the lanes that `mask` sets to consecutive elements.
    op CompressStore = "compressstore": StoreSome <M: FIXED_MASK> { verify: verify_packed }

    /// Reads, for each lane that `mask` sets, the element that lies its `offsets` past `indices`.
    /// The other lanes come from `pass_thru`.
    op Gather = "gather" <T: RANKED> (
        base: BUFFER, indices: [index], offsets: OFFSETS, mask: MASK, pass_thru: T, #alignment: Alignment?,
    ) -> (result: T) {
        effects: [Read(base)],
        format: "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:`
            type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        verify: verify_gather,
        implements: [ACCESS, Maskable { space: |ir, op| ir.ty(Gather::assume(op).offsets(ir)), takes_pass_thru: false }],
    }

    /// Writes each lane that `mask` sets to the element that lies its `offsets` past `indices`, in order.
    op Scatter = "scatter" (
        base: BUFFER, indices: [index], offsets: OFFSETS, mask: MASK, value: RANKED, #alignment: Alignment?,
    ) -> (result: TENSOR?) {
        effects: [Write(base)],
        format: "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:`
            type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($result)^)?",
        verify: verify_scatter,
        implements: [ACCESS],
    }
}

/// Checks that there is an index for each dimension of `base`.
pub(super) fn verify_indices(ir: &Ir, op: Op, base: Value, indices: &[Value]) -> Result {
    let (rank, count) = (shape(ir, base).len(), indices.len());
    ensure!(ir, op, rank == count, "needs {rank} indices, not {count}");
    Ok(())
}

fn verify_element(ir: &Ir, op: Op, base: Value, wanted: Type) -> Result {
    let cx = ir.cx();
    let fits = ir.ty(base).element(cx) == Some(wanted);
    ensure!(
        ir,
        op,
        fits,
        "needs elements of {}, which {} lacks",
        wanted.show(cx),
        ir.ty(base).show(cx)
    );
    Ok(())
}

fn verify_plain(ir: &Ir, op: Op, base: Value, indices: &[Value], value: Value) -> Result {
    verify_fit(ir, op, base, value)?;
    verify_indices(ir, op, base, indices)
}

/// Checks that a [`Load`] or a [`Store`] can move the vector `value` from or to the memref `base`. `op` is blamed.
pub fn verify_fit(ir: &Ir, op: Op, base: Value, value: Value) -> Result {
    let (cx, lanes) = (ir.cx(), vector(ir, value));
    let memref = ir.ty(base).as_memref(cx).expect("the op declares a memref");
    let is_one_lane = lanes.shape.iter().all(|&size| size == 1) && !lanes.scalable.contains(&true);
    let has_dense_rows = || {
        strides_and_offset(cx, memref).is_some_and(|it| it.strides.last().is_none_or(|&it| it == 1))
    };
    ensure!(
        ir,
        op,
        is_one_lane || memref.layout.is_none() || has_dense_rows(),
        "needs a memref whose innermost stride is 1"
    );
    let rank = lanes.shape.len();
    ensure!(ir, op, memref.shape.len() >= rank, "needs a memref of rank {rank} or more");
    let holds_vectors = memref.element.as_vector(cx).is_some();
    verify_element(ir, op, base, if holds_vectors { ir.ty(value) } else { lanes.element })
}

fn verify_load(ir: &Ir, op: Load) -> Result {
    verify_plain(ir, op.op(), op.base(ir), op.indices(ir), op.result(ir))
}

fn verify_store(ir: &Ir, op: Store) -> Result {
    verify_plain(ir, op.op(), op.base(ir), op.indices(ir), op.value(ir))
}

/// Checks the operands that all masked ops begin and end with, and gives the shapes of the last two:
/// the mask and the data.
fn verify_ends<'c>(ir: &Ir<'c>, op: Op) -> Result<[&'c [i64]; 2]> {
    let &[base, .., mask, data] = ir.operands(op) else { unreachable!("the op declares these") };
    verify_element(ir, op, base, vector(ir, data).element)?;
    verify_indices(ir, op, base, ir.operand_group(op, MaskedLoad::INDICES))?;
    Ok([mask, data].map(|it| shape(ir, it)))
}

fn verify_masked(ir: &Ir, op: Op) -> Result {
    let [mask, data] = verify_ends(ir, op)?;
    ensure!(ir, op, mask == data, "needs a mask with the sizes {data:?}, not {mask:?}");
    Ok(())
}

fn verify_packed(ir: &Ir, op: Op) -> Result {
    let [mask, data] = verify_ends(ir, op)?;
    ensure!(ir, op, mask[0] == data[0], "needs a mask with the sizes {data:?}, not {mask:?}");
    Ok(())
}

fn verify_indexed(ir: &Ir, op: Op, offsets: Value, data: Value) -> Result {
    verify_masked(ir, op)?;
    let [offsets, data] = [offsets, data].map(|it| shape(ir, it));
    ensure!(ir, op, offsets == data, "needs offsets with the sizes {data:?}, not {offsets:?}");
    Ok(())
}

fn verify_gather(ir: &Ir, op: Gather) -> Result {
    verify_indexed(ir, op.op(), op.offsets(ir), op.result(ir))
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    verify_indexed(ir, op.op(), op.offsets(ir), op.value(ir))
}

/// Checks that a write gives a changed copy of a tensor, and nothing for a memref.
pub(super) fn verify_written(ir: &Ir, op: Op, base: Value) -> Result {
    match (ir.ty(base).is_tensor(ir.cx()), ir.results(op)) {
        (true, &[result]) => has_type(ir, op, "its result", result, ir.ty(base)),
        (false, []) => Ok(()),
        _ => Err(ir.error(op, "has a result exactly when it writes to a tensor")),
    }
}
