//! Merging two loads, or two stores, of neighbouring memory into one instruction.

use ropt_dialects::a64::*;
use ropt_dialects::machine::{Address, Base, MachineOp};
use ropt_ir::prelude::*;

use super::frame::access_bytes;
use super::immediates::is_pair_offset;
use crate::codegen::alias::{self, may_pass};

/// How many ops back a partner is looked for.
const WINDOW: usize = 16;

static SINGLES: [&OpDef; 5] =
    [Load::DEF, LoadFloat::DEF, Store::DEF, StoreFloat::DEF, StoreZero::DEF];

/// An access that could be half of a pair.
#[derive(Clone, Copy)]
struct Half {
    op: Op,
    address: Address,
    bytes: i64,
}

impl Half {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let it = SINGLES.contains(&ir.def(op)).then(|| MachineOp::of(ir, op))??;
        let address = it.address(ir).filter(|it| it.index.is_none())?;
        alias::facts(ir, op).and(Some(Self { op, address, bytes: access_bytes(ir, it)? }))
    }

    fn is_just_below(self, other: Self) -> bool {
        let is_in_reach = !matches!(self.address.base, Base::Register(_))
            || is_pair_offset(self.address.offset, self.bytes);
        let next = Address { offset: self.address.offset.wrapping_add(self.bytes), ..self.address };
        is_in_reach && self.bytes == other.bytes && next == other.address
    }
}

pub(super) fn run(ir: &mut Ir, body: Region) -> Result {
    for block in ir.blocks(body).collect::<Vec<_>>() {
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            next = ir.next_op(op);
            if let Some((earlier, later)) =
                Half::of(ir, op).and_then(|it| Some((partner(ir, it)?, it)))
            {
                merge(ir, earlier, later)?;
            }
        }
    }
    Ok(())
}

/// A load moves up to its partner, and a store down, where all its operands are at hand.
fn partner(ir: &Ir, later: Half) -> Option<Half> {
    let before =
        || std::iter::successors(ir.previous_op(later.op), |&op| ir.previous_op(op)).take(WINDOW);
    let mut alike =
        before().filter(|&op| ir.def(op) == ir.def(later.op)).filter_map(|op| Half::of(ir, op));
    let earlier = alike.find(|&it| it.is_just_below(later) || later.is_just_below(it))?;
    let moved = if ir.may_write(later.op) { earlier.op } else { later.op };
    before().take_while(|&op| op != earlier.op).all(|op| may_pass(ir, moved, op)).then_some(earlier)
}

fn merge(ir: &mut Ir, earlier: Half, later: Half) -> Result {
    let [low, high] =
        if earlier.is_just_below(later) { [earlier, later] } else { [later, earlier] };
    let (cx, at, bits) = (ir.cx(), low.address, 8 * low.bytes as u32);
    let (Some(format), size) =
        (Format::from_bits(bits), Size::from_bits(bits).unwrap_or(Size::Full))
    else {
        return Ok(());
    };
    let stored = |half: Half| ir.operand(half.op, 0);
    let mut pair = match ir.def(low.op) {
        def if def == Load::DEF => LoadPair::describe(cx, size, at),
        def if def == LoadFloat::DEF => LoadFloatPair::describe(cx, format, at),
        def if def == Store::DEF => StorePair::describe(cx, size, stored(low), stored(high), at),
        def if def == StoreFloat::DEF => {
            StoreFloatPair::describe(cx, format, stored(low), stored(high), at)
        }
        _ => StoreZeroPair::describe(cx, size, at),
    };
    pair.result_types
        .extend([low, high].iter().flat_map(|half| ir.results(half.op)).map(|&it| ir.ty(it)));
    let mut facts = alias::facts(ir, low.op);
    facts.iter_mut().for_each(|it| it.size = 2 * low.bytes as u8);
    ir.build_before(if pair.result_types.is_empty() { later.op } else { earlier.op });
    let pair = ir.create(&pair);
    alias::set_facts(ir, pair, facts);
    for (index, half) in [low, high].into_iter().enumerate() {
        let result = ir.results(pair).get(index).copied();
        ir.replace(half.op, result.as_slice());
    }
    Ok(())
}
