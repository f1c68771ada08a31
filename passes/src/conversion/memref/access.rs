//! Reading, writing and updating one element.

use ropt_dialects::index_list::MixedIndex::{self, Dynamic, Static};
use ropt_dialects::memref::{AtomicRmw, GenericAtomicRmw, Load, Prefetch, Store};
use ropt_dialects::{arith, cf, mem};
use ropt_ir::prelude::*;

use super::{MemRef, MemRefInfo};
use crate::conversion::index_math::{advance, advance_by, known, mul};
use crate::conversion::{abi, control};

/// The address of an element of an unconverted memref.
pub fn element_address(
    ir: &mut Ir,
    env: &mut Env,
    memref: Value,
    indices: &[Value],
) -> Result<Value> {
    let info = MemRefInfo::of(ir, env, ir.ty(memref))?;
    Ok(MemRef::with_info(ir, env, memref, &info).address(ir, indices, info.element.size))
}

impl MemRef {
    /// The address of an element of `size` bytes. Indices that are left out at the end are 0.
    ///
    /// Each dimension moves the pointer on its own, outermost first, and all constants come last. A
    /// loop can then hoist the outer steps, and an addressing mode takes the last two.
    pub fn address(&self, ir: &mut Ir, indices: &[Value], size: i64) -> Value {
        let (mut address, mut fixed) = (self.aligned, 0_i64);
        let terms = indices.iter().map(|&index| Dynamic(index)).zip(self.strides.iter().copied());
        for (index, stride) in [(self.offset, Static(1))].into_iter().chain(terms) {
            let (count, step) = match stride {
                Static(stride) => (index, stride.wrapping_mul(size)),
                Dynamic(_) => (mul(ir, index, stride), size),
            };
            let (variable, constant) = split_constant(ir, count);
            fixed = fixed.wrapping_add(constant.wrapping_mul(step));
            if let Some(variable) = variable {
                address = advance_by(ir, address, variable, step);
            }
        }
        advance(ir, address, fixed)
    }
}

/// An index as the sum of a value and a number.
fn split_constant(ir: &Ir, index: MixedIndex) -> (Option<Value>, i64) {
    let value = match known(ir, index) {
        Static(number) => return (None, number),
        Dynamic(value) => value,
    };
    let sum = ir.produced_by::<arith::AddI>(value).map(|sum| (sum.lhs(ir), sum.rhs(ir)));
    let with_constant = |(a, b)| Some((Some(a), ir.constant_int(b)?));
    let split = sum.and_then(|(a, b)| with_constant((a, b)).or_else(|| with_constant((b, a))));
    split.unwrap_or((Some(value), 0))
}

/// The address that an op's operands name, from the memref at `position` to their end.
fn accessed(ir: &mut Ir, env: &mut Env, op: Op, position: usize) -> Result<Value> {
    let operands = smallvec::SmallVec::<[Value; 8]>::from_slice(&ir.operands(op)[position..]);
    element_address(ir, env, operands[0], &operands[1..])
}

pub(super) fn load(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (address, ty) = (accessed(ir, env, op, 0)?, ir.ty(ir.result(op)));
    if env.convert_type(ty).is_none() {
        ir.rewrite(op, &mem::Load::describe(ir.cx(), address));
        return Ok(());
    }
    let info = MemRefInfo::of(ir, env, ir.ty(Load::assume(op).memref(ir)))?;
    let fields = info.element.load(ir, address);
    let value = abi::from_fields(ir, env, &[ty], &mut &fields[..])?;
    ir.replace(op, &value);
    Ok(())
}

pub(super) fn store(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (address, value) = (accessed(ir, env, op, 1)?, Store::assume(op).value(ir));
    if env.convert_type(ir.ty(value)).is_none() {
        ir.rewrite(op, &mem::Store::describe(ir.cx(), value, address));
        return Ok(());
    }
    let info = MemRefInfo::of(ir, env, ir.ty(Store::assume(op).memref(ir)))?;
    let fields = abi::to_fields(ir, env, &[value])?;
    info.element.store(ir, address, &fields);
    Ok(ir.erase(op)?)
}

pub(super) fn prefetch(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let prefetch = Prefetch::assume(op);
    // A hint for the instruction cache would only fill the data cache.
    if prefetch.is_data_cache(ir) {
        let address = accessed(ir, env, op, 0)?;
        let hint = mem::Prefetch::create(ir, address, prefetch.locality_hint(ir));
        hint.set_write(ir, prefetch.is_write(ir));
    }
    Ok(ir.erase(op)?)
}

pub(super) fn atomic_rmw(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let (kind, value) = (AtomicRmw::assume(op).kind(ir), AtomicRmw::assume(op).value(ir));
    update_atomically(ir, env, op, 1, |ir, old| Ok(kind.combine(ir, old, value)))
}

pub(super) fn generic_atomic_rmw(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let update = GenericAtomicRmw::assume(op);
    let body = ir.single_block(update.body(ir)).ok_or("its body is not one block")?;
    let end = ir.terminator(body).ok_or("its body has no terminator")?;
    update_atomically(ir, env, op, 0, |ir, old| {
        ir.inline_block(body, ir.cursor(), &[old])?;
        let new = ir.operand(end, 0);
        ir.erase(end).map(|()| new)
    })
}

/// Tries to swap in what `update` makes of the element, until no other thread got there first.
fn update_atomically(
    ir: &mut Ir,
    env: &mut Env,
    op: Op,
    memref_position: usize,
    update: impl FnOnce(&mut Ir, Value) -> Result<Value>,
) -> Outcome {
    let (ty, memref) = (ir.ty(ir.result(op)), ir.operand(op, memref_position));
    let bits = Type::int(8 * MemRefInfo::of(ir, env, ir.ty(memref))?.element.size.min(16) as u32);
    if bits.bit_width() > Some(64) {
        return Err("an atomic update takes at most 64 bits".into());
    }
    if ir.ty(memref).shape(ir.cx()).map(<[i64]>::len)
        != Some(ir.operands(op).len() - memref_position - 1)
    {
        return Err("it needs an index for each dimension".into());
    }
    let address = accessed(ir, env, op, memref_position)?;
    let first = mem::Load::build(ir, bits, address);
    let (head, done) = control::split_at_cursor(ir);
    let attempt = ir.insert_block_after(head, &[bits]);
    cf::Br::create(ir, attempt, &[first]);

    ir.set_cursor(Cursor::End(attempt));
    let (expected, exact) = (ir.args(attempt)[0], Type::int(ty.bit_width().unwrap_or(0)));
    let old = if exact == bits { expected } else { arith::TruncI::build(ir, exact, expected) };
    let old = if ty == exact { old } else { arith::Bitcast::build(ir, ty, old) };
    let new = update(ir, old)?;
    let new = if ty == exact { new } else { arith::Bitcast::build(ir, exact, new) };
    let new = if exact == bits { new } else { arith::ExtUI::build(ir, bits, new) };
    let found = mem::CompareExchange::build(ir, address, expected, new);
    let is_done = arith::CmpI::build(ir, arith::IntPredicate::Eq, found, expected);
    cf::CondBr::create(ir, is_done, done, &[], attempt, &[found]);
    ir.replace(op, &[old]);
    Ok(())
}
