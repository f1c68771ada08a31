//! Finding what an instruction can absorb: the arithmetic of an address, and a load.

use ropt_dialects::arith::{AddI, FastMath, MulF, MulI, ShLI, SubI};
use ropt_dialects::machine::{Address, Base, FrameAddress};
use ropt_dialects::mem;
use ropt_ir::prelude::*;

/// How many ops are looked through, which keeps selection linear on long chains.
const REACH: usize = 12;

/// The address that a pointer stands for, with as much of its arithmetic absorbed as `fits` allows.
pub fn match_address(ir: &Ir, pointer: Value, fits: impl Fn(&Address) -> bool) -> Address {
    let space = mem::space_of(ir.cx(), ir.ty(pointer)).unwrap_or(0);
    let mut address = Address { space, ..Address::new(Base::Register(pointer), 0) };
    for _ in 0..REACH {
        match absorb_base(ir, address)
            .filter(&fits)
            .or_else(|| absorb_index(ir, address).filter(&fits))
        {
            Some(wider) => address = wider,
            None => break,
        }
    }
    address
}

#[inline(always)]
fn absorb_base(ir: &Ir, address: Address) -> Option<Address> {
    let Base::Register(base) = address.base else { return None };
    let op = ir.producer(base)?;
    if let Some(step) = ir.cast::<mem::Offset>(op) {
        let (base, bytes) = (Base::Register(step.base(ir)), step.bytes(ir));
        if let Some(bytes) = ir.constant_int(bytes) {
            return Some(Address { base, offset: address.offset.checked_add(bytes)?, ..address });
        }
        // Taking in a sum from another block, such as an outer loop, would keep two registers for one.
        let is_near = address.index.is_none() && ir.block_of(op) == ir.cursor_block();
        return is_near.then_some(Address { base, index: Some((bytes, 1)), ..address });
    }
    if let Some(place) = ir.cast::<FrameAddress>(op) {
        return Some(Address {
            base: place.base(ir),
            offset: address.offset.checked_add(place.offset(ir))?,
            ..address
        });
    }
    let symbol = ir.cast::<mem::AddressOf>(op).filter(|it| !it.external(ir))?;
    Some(Address { base: Base::Symbol(symbol.symbol(ir)), ..address })
}

/// An index is as wide as a pointer, so it wraps just as the address does.
#[inline(always)]
fn absorb_index(ir: &Ir, address: Address) -> Option<Address> {
    let (index, scale) = address.index?;
    let op = ir.producer(index)?;
    let (other, constant) = match *ir.operands(op) {
        [left, right] if let Some(constant) = ir.constant_int(right) => (left, constant),
        [left, right] if ir.has(op, Traits::COMMUTATIVE) => (right, ir.constant_int(left)?),
        _ => return None,
    };
    if ir.is::<AddI>(op) || ir.is::<SubI>(op) {
        let step = if ir.is::<AddI>(op) { scale } else { scale.checked_neg()? };
        let offset = address.offset.checked_add(constant.checked_mul(step)?)?;
        return Some(Address { index: Some((other, scale)), offset, ..address });
    }
    let factor = match constant {
        _ if ir.is::<MulI>(op) => constant,
        0..32 if ir.is::<ShLI>(op) => 1 << constant,
        _ => return None,
    };
    Some(Address { index: Some((other, scale.checked_mul(factor)?)), ..address })
}

/// The pointer that a value is loaded from, if the op at the cursor may do the load itself: nothing else
/// uses the value, and nothing between the two may write that memory.
pub fn foldable_load(ir: &Ir, value: Value) -> Option<Value> {
    let load = ir.produced_by::<mem::Load>(value).filter(|_| ir.has_one_use(value))?;
    is_unchanged_since(ir, load.op()).then(|| load.address(ir))
}

/// Whether an op comes shortly before the cursor, in its block, and nothing between them may write
/// what it reads.
pub fn is_unchanged_since(ir: &Ir, load: Op) -> bool {
    let Cursor::Before(user) = ir.cursor() else { return false };
    let mut between =
        std::iter::successors(ir.previous_op(user), |&op| ir.previous_op(op)).take(4 * REACH);
    between.find(|&op| op == load || !crate::codegen::alias::may_pass(ir, load, op)) == Some(load)
}

/// A constant power of two, with its exponent.
pub fn power_of_two(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_int(value).filter(|&it| it > 0 && it.count_ones() == 1).map(|it| it.ilog2().into())
}

/// A constant count of a shift. One that is too large gives poison, so any count will do for it.
pub fn shift_count(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_int(value).map(|count| count & if ir.ty(value) == Type::I64 { 63 } else { 31 })
}

/// The bits of a float constant, sign-extended.
pub fn float_bits(ir: &Ir, value: Value) -> Option<i64> {
    let bits = ir.constant(value)?.as_float_bits(ir.cx())?;
    Some(ropt_ir::sign_extend(bits as i64, ir.ty(value).bit_width()?))
}

/// The factors of a product that may be fused with the sum that is its only user.
pub fn fusable(ir: &Ir, value: Value) -> Option<(Value, Value)> {
    let product = ir.produced_by::<MulF>(value).filter(|_| ir.has_one_use(value))?;
    may_contract(ir, product.fastmath(ir)).then(|| (product.lhs(ir), product.rhs(ir)))
}

/// Whether fast-math flags let an op be fused with another.
pub fn may_contract(_: &Ir, flags: FastMath) -> bool {
    flags.contains(FastMath::CONTRACT)
}
