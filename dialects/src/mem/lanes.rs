//! Loads and stores of some lanes of a 1-D vector. Memory under the other lanes is not touched.

use ropt_ir::interpret::{Code, Datum, Encoding, Machine, Meaning, Reg, Run};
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
        implements: [READ],
    }

    /// Writes the lanes that `mask` sets.
    op MaskedStore = "masked_store" <T: LANES> (value: T, address: POINTER, mask: MASK_OF(T)) {
        effects: [Write(address)],
        format: "$value `,` $address `,` $mask attr-dict `:` type($value) `,` type($address)",
        implements: [WRITE],
    }

    /// Reads each lane that `mask` sets from an array of lanes at `base`, at its signed offset in lanes.
    /// The others come from `pass_thru`.
    op Gather = "gather" <T: LANES> (base: POINTER, offsets: OFFSETS, mask: MASK_OF(T), pass_thru: T) -> (result: T) {
        effects: [Read(base)],
        format: "$base `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:`
            type($base) `,` type($offsets) `->` type($result)",
        verify: verify_gather,
        implements: [READ],
    }

    /// Writes each lane that `mask` sets, in order, to an array of lanes at `base`, at its signed offset in lanes.
    op Scatter = "scatter" <T: LANES> (value: T, base: POINTER, offsets: OFFSETS, mask: MASK_OF(T)) {
        effects: [Write(base)],
        format: "$value `,` $base `[` $offsets `]` `,` $mask attr-dict `:`
            type($value) `,` type($base) `,` type($offsets)",
        verify: verify_scatter,
        implements: [WRITE],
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

/// Where the lanes of an access lie.
struct Places {
    base: Reg,
    /// The offsets, and their width.
    offsets: Option<(Reg, u32)>,
    mask: Reg,
    lane: Encoding,
}

impl Places {
    /// `operands` are the address, the offsets if there are any, and the mask.
    fn new(code: &mut Code, ir: &Ir, operands: &[Value], data: Value) -> Run<Self> {
        let lane = |value| ir.ty(value).lane(ir.cx());
        let offsets = operands.get(1).filter(|_| operands.len() == 3);
        Ok(Self {
            base: code.reg(operands[0]),
            offsets: offsets.map(|&it| (code.reg(it), lane(it).bit_width().unwrap_or(64))),
            mask: code.reg(operands[operands.len() - 1]),
            lane: Encoding::of(ir.cx(), lane(data))?,
        })
    }

    /// The address of a lane, unless it is masked off.
    fn address(&self, machine: &Machine, at: usize) -> Run<Option<u64>> {
        if !machine[self.mask].lanes()[at].as_bool()? {
            return Ok(None);
        }
        let offset = match self.offsets {
            Some((offsets, width)) => machine[offsets].lanes()[at].signed(width)?.low_bits(),
            None => at as u64,
        };
        Ok(Some(
            machine[self.base].bits()?.wrapping_add(offset.wrapping_mul(self.lane.size() as u64)),
        ))
    }
}

pub(crate) const READ: Meaning = Meaning(|code, ir, op| {
    let (last, loc) = (ir.operands(op).len() - 1, ir.loc(op));
    let places = Places::new(code, ir, &ir.operands(op)[..last], ir.result(op))?;
    code.compute(op, move |machine, operands| {
        let lane = |(at, other): (usize, &Datum)| match places.address(machine, at)? {
            Some(address) => machine.memory.load(address, places.lane, loc),
            None => Ok(other.clone()),
        };
        operands[last].lanes().iter().enumerate().map(lane).collect::<Run<_>>().map(Datum::Lanes)
    })
});

pub(crate) const WRITE: Meaning = Meaning(|code, ir, op| {
    let value = ir.operand(op, 0);
    let (places, value) = (Places::new(code, ir, &ir.operands(op)[1..], value)?, code.reg(value));
    code.step(move |machine| {
        for (at, lane) in machine[value].clone().lanes().iter().enumerate() {
            if let Some(address) = places.address(machine, at)? {
                machine.memory.store(address, places.lane, lane)?;
            }
        }
        Ok(())
    });
    Ok(())
});
