//! Loads and stores of vectors.

use ropt_dialects::machine::{Address, Base};
use ropt_dialects::x64::Floats::{Doubles, Singles};
use ropt_dialects::x64::Precision::{Double, Single};
use ropt_dialects::x64::Span::Zmm;
use ropt_dialects::x64::*;
use ropt_dialects::{mem, simd, vector};
use ropt_ir::prelude::*;

use super::build::*;
use super::masks::in_mask_register;
use crate::codegen::isel::{is_unchanged_since, match_address};
use crate::x64::has_v4;
use crate::x64::operands::{address, bytes_of, span};

rules! {
    pub(in crate::x64::select) static RULES;

    mem::Load(address(m)): vector(v) => LoadVector(v, m);
    mem::Store(a: vector(v), address(m)) => StoreVector(v, a, m);
    for (BYTES, SIZE) in [(4, Single), (8, Double)] {
        simd::LoadLow(address(m), BYTES) => LoadFloat(SIZE, m);
        simd::StoreLow(a, address(m), BYTES) => StoreFloat(SIZE, a, m);
    }

    simd::MaskedLoad(address(m), k): lanes(l) if has_v4(env) => LoadByMask({ l.width() }, span(k), in_mask_register(l, k), m);
    simd::MaskedLoad(address(m), k): lanes(l) => LoadSome({ l.pick([Singles, Doubles]) }, span(k), k, m);
    simd::MaskedStore(a: lanes(l), address(m), k) if has_v4(env) => StoreByMask({ l.width() }, span(k), in_mask_register(l, k), a, m);
    simd::MaskedStore(a: lanes(l), address(m), k) => StoreSome({ l.pick([Singles, Doubles]) }, span(k), k, a, m);

    simd::Gather(unindexed(m), at: lanes(i), k, other): lanes(l) if span(ir, at) == Zmm || span(ir, k) == Zmm
        => GatherByMask(i, { l.pick([Singles, Doubles]) }, span(at), span(k), { l.bytes() }, at, in_mask_register(l, k), other, m);
    simd::Gather(unindexed(m), at: lanes(i), k, other): lanes(l)
        => Gather(i, { l.pick([Singles, Doubles]) }, span(at), span(k), { l.bytes() }, at, k, other, m);
    simd::Scatter(a: lanes(l), unindexed(m), at: lanes(i), k)
        => ScatterByMask(i, { l.pick([Singles, Doubles]) }, span(at), span(k), { l.bytes() }, at, in_mask_register(l, k), a, m);
}

/// Any pointer, as an addressing mode that leaves room for a vector of indices.
fn unindexed(ir: &Ir, pointer: Value) -> Option<Address> {
    Some(match_address(ir, pointer, |address| {
        !matches!(address.base, Base::Symbol(_))
            && address.index.is_none()
            && address.offset.abs_diff(0) < 1 << 29
    }))
}

/// Where some bytes of a value can be read again at the cursor. That is cheaper than moving them
/// across a register, even if the load stays for other users.
pub(super) fn loaded_at(ir: &Ir, mut value: Value, mut offset: i64, bytes: i64) -> Option<Address> {
    let size = |value| bytes_of(ir.cx(), ir.ty(value));
    // The longest way is from a lane through two halves and a cast.
    for _ in 0..6 {
        let op = ir.producer(value)?;
        let loaded = match ir.def(op) {
            def if def == mem::Load::DEF => Some(size(value)),
            _ => ir.cast::<simd::LoadLow>(op).map(|it| it.bytes(ir)),
        };
        if let Some(loaded) = loaded {
            let start = address(ir, ir.operand(op, 0))?;
            let is_readable = offset + bytes <= loaded && is_unchanged_since(ir, op);
            let offset = i32::try_from(start.offset + offset).ok().filter(|_| is_readable)?;
            return Some(Address { offset: offset.into(), ..start });
        }
        offset += match ir.def(op) {
            def if def == simd::Low::DEF || def == vector::BitCast::DEF => 0,
            def if def == simd::High::DEF => size(value),
            _ => ropt_dialects::vector::Extract::origin_of(ir, value)?.1 * size(value),
        };
        value = ir.operand(op, 0);
    }
    None
}
