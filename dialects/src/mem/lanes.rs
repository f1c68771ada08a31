//! Loads and stores of some lanes of a 1-D vector. Memory under the other lanes is not touched.

use ropt_ir::prelude::*;

use super::POINTER;

type_constraints! {
    LANES = "a 1-D vector whose lanes each fill their bytes of memory", |cx, ty| {
        let fills = |lane: Type| lane.bit_width().is_none_or(|bits| bits % 8 == 0);
        ty.as_vector(cx).is_some_and(|it| it.shape.len() == 1 && fills(it.element))
    };
    OFFSETS = "a 1-D vector of i32 or index",
        |cx, ty| ty.as_vector(cx).is_some_and(|it| it.shape.len() == 1 && [Type::I32, Type::INDEX].contains(&it.element));
}

ops! {
    dialect "mem";

    /// Reads the lanes that `mask` sets, and takes the others from `pass_thru`.
    op MaskedLoad = "masked_load" <T: LANES> (address: POINTER, mask: MASK_OF(T), pass_thru: T) -> (result: T) {
        effects: [Read(address)],
        format: "$address `,` $mask `,` $pass_thru attr-dict `:` type($address) `->` type($result)",
    }

    /// Writes the lanes that `mask` sets.
    op MaskedStore = "masked_store" <T: LANES> (value: T, address: POINTER, mask: MASK_OF(T)) {
        effects: [Write(address)],
        format: "$value `,` $address `,` $mask attr-dict `:` type($value) `,` type($address)",
    }

    /// Reads each lane that `mask` sets from an array of lanes at `base`, at its signed offset in lanes.
    /// The others come from `pass_thru`.
    op Gather = "gather" <T: LANES> (base: POINTER, offsets: OFFSETS, mask: MASK_OF(T), pass_thru: T) -> (result: T) {
        effects: [Read(base)],
        format: "$base `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:`
            type($base) `,` type($offsets) `->` type($result)",
        verify: verify_gather,
    }

    /// Writes each lane that `mask` sets, in order, to an array of lanes at `base`, at its signed offset in lanes.
    op Scatter = "scatter" <T: LANES> (value: T, base: POINTER, offsets: OFFSETS, mask: MASK_OF(T)) {
        effects: [Write(base)],
        format: "$value `,` $base `[` $offsets `]` `,` $mask attr-dict `:`
            type($value) `,` type($base) `,` type($offsets)",
        verify: verify_scatter,
    }
}

fn verify_offsets(ir: &Ir, op: Op, offsets: Value, mask: Value) -> Result {
    let [offsets, mask] = [offsets, mask].map(|it| ir.ty(it).shape(ir.cx()));
    ensure!(ir, op, offsets == mask, "needs an offset for each lane");
    Ok(())
}

fn verify_gather(ir: &Ir, op: Gather) -> Result {
    verify_offsets(ir, op.op(), op.offsets(ir), op.mask(ir))
}

fn verify_scatter(ir: &Ir, op: Scatter) -> Result {
    verify_offsets(ir, op.op(), op.offsets(ir), op.mask(ir))
}
