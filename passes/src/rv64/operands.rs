//! The tests that RISC-V's rules put to types and operands.

use std::ops::Range;

use ropt_dialects::machine::{Address, Base};
use ropt_dialects::mem;
use ropt_dialects::rv64::{Precision, Size};
use ropt_ir::prelude::*;

use crate::codegen::isel::{foldable_load, match_address};

/// What fits an instruction's 12 signed bits.
pub(super) const IMMEDIATES: Range<i64> = -2048..2048;

/// A 32-bit number as the field of a `lui`, and the immediate to add to that.
pub(super) fn split(number: i64) -> (i64, i64) {
    let lower = ropt_ir::sign_extend(number, 12);
    (number.wrapping_sub(lower) >> 12 & 0xf_ffff, lower)
}

/// An integer or pointer type, with its size in memory.
pub(super) fn size(ir: &Ir, ty: Type) -> Option<Size> {
    match ty.int_width() {
        Some(bits) => Size::from_bits(bits.max(8)),
        None => mem::space_of(ir.cx(), ty).map(|_| Size::Doubleword),
    }
}

/// An integer type that the `w` instructions serve.
pub(super) fn word(_: &Ir, ty: Type) -> bool {
    ty != Type::I64
}

/// An integer type that fills a register.
pub(super) fn doubleword(_: &Ir, ty: Type) -> bool {
    ty == Type::I64
}

pub(super) fn float(_: &Ir, ty: Type) -> Option<Precision> {
    match ty {
        Type::F32 => Some(Precision::Single),
        Type::F64 => Some(Precision::Double),
        _ => None,
    }
}

/// A float type, with its size in memory.
pub(super) fn float_size(_: &Ir, ty: Type) -> Option<Size> {
    Size::from_bits(ty.as_float()?.width())
}

/// All 64 bits of the register that holds an integer constant: `true` is 1, and others keep their sign.
pub(super) fn in_register(cx: &Context, constant: Attr) -> Option<i64> {
    let number = constant.as_int(cx)?;
    Some(if number == -1 && constant.ty(cx) == Some(Type::I1) { 1 } else { number })
}

/// A constant that fits an instruction.
pub(super) fn immediate(ir: &Ir, value: Value) -> Option<i64> {
    in_register(ir.cx(), ir.constant(value)?).filter(|number| IMMEDIATES.contains(number))
}

/// A constant whose negative fits an instruction, with that negative.
pub(super) fn negative(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_int(value)?.checked_neg().filter(|number| IMMEDIATES.contains(number))
}

/// Any pointer, as a register or a place in the frame, and an offset.
pub(super) fn address(ir: &Ir, pointer: Value) -> Option<Address> {
    Some(match_address(ir, pointer, |address| {
        address.index.is_none()
            && match address.base {
                Base::Register(_) => IMMEDIATES.contains(&address.offset),
                Base::Symbol(_) => false,
                // `frame` brings these within reach.
                _ => (-(1 << 29)..1 << 29).contains(&address.offset),
            }
    }))
}

/// A load that an extension may do itself.
pub(super) fn load(ir: &Ir, value: Value) -> Option<Address> {
    address(ir, foldable_load(ir, value)?)
}
