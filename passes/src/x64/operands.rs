//! The tests that x86-64's rules put to types and operands.

use ropt_dialects::arith::{FloatPredicate, IntPredicate};
use ropt_dialects::machine::{Address, Base, RegisterClass};
use ropt_dialects::mem;
use ropt_dialects::x64::{self, Condition, Floats, Precision, Size, Span};
use ropt_ir::prelude::*;

pub(super) use crate::codegen::isel::{float_bits, power_of_two, shift_count};
use crate::codegen::isel::{foldable_load, match_address};

/// An integer or pointer type, with its size in memory.
pub(super) fn exact(ir: &Ir, ty: Type) -> Option<Size> {
    match ty.int_width() {
        Some(bits) => Size::from_bits(bits.max(8)),
        None => mem::space_of(ir.cx(), ty).map(|_| Size::Quad),
    }
}

/// An integer or pointer type, with the size at which it is computed.
pub(super) fn register(ir: &Ir, ty: Type) -> Option<Size> {
    exact(ir, ty).map(|size| if size == Size::Quad { size } else { Size::Long })
}

/// `i8` or `i16`.
pub(super) fn narrow(ir: &Ir, ty: Type) -> Option<Size> {
    exact(ir, ty).filter(|_| ty == Type::I8 || ty == Type::I16)
}

pub(super) fn float(_: &Ir, ty: Type) -> Option<Precision> {
    match ty {
        Type::F32 => Some(Precision::Single),
        Type::F64 => Some(Precision::Double),
        _ => None,
    }
}

/// A float or a vector of floats.
pub(super) fn floats(ir: &Ir, ty: Type) -> Option<Floats> {
    Some(match (ty.lane(ir.cx()), ty.is_scalar()) {
        (Type::F32, true) => Floats::Single,
        (Type::F64, true) => Floats::Double,
        (Type::F32, false) => Floats::Singles,
        (Type::F64, false) => Floats::Doubles,
        _ => return None,
    })
}

/// The bytes that a number or a vector fills.
pub(super) fn bytes_of(cx: &Context, ty: Type) -> i64 {
    let lanes = if ty.is_scalar() { 1 } else { ty.element_count(cx).unwrap_or(0) };
    lanes.saturating_mul(ty.lane(cx).bit_width().unwrap_or(0).into()) / 8
}

/// How much of its register a float or a vector takes.
pub(super) fn span(ir: &Ir, value: Value) -> Span {
    Span::holding(bytes_of(ir.cx(), ir.ty(value)))
}

/// The registers that hold a vector or a mask on a CPU.
pub(super) fn vector_register(cx: &Context, cpu: usize, ty: Type) -> Option<RegisterClass> {
    let Some(vector) = ty.as_vector(cx).filter(|it| it.shape.len() == 1) else {
        return ty.parameters(cx, &x64::MASK_TYPE).filter(|_| cpu >= super::V4).map(|_| x64::MASK);
    };
    let bytes = bytes_of(cx, ty);
    match vector.element {
        Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64 => {
            [16, 32, 64][..=cpu].contains(&bytes).then_some(x64::XMM)
        }
        _ => None,
    }
}

/// A constant that fits an instruction's 32 signed bits.
pub(super) fn immediate(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_int(value).filter(|&constant| i32::try_from(constant).is_ok())
}

/// Any pointer, as an addressing mode.
pub(super) fn address(ir: &Ir, pointer: Value) -> Option<Address> {
    Some(match_address(ir, pointer, |address| {
        // The linker adds a symbol's distance, and `frame` a slot's, so those leave room.
        let (reach, is_indexable) = match address.base {
            Base::Register(_) => (1 << 31, true),
            Base::Symbol(_) => (1 << 24, false),
            _ => (1 << 29, true),
        };
        (-reach..reach).contains(&address.offset)
            && address.index.is_none_or(|(_, scale)| is_indexable && matches!(scale, 1 | 2 | 4 | 8))
    }))
}

/// A load that the instruction may do itself, at the size of its type.
pub(super) fn load(ir: &Ir, value: Value) -> Option<Address> {
    address(ir, foldable_load(ir, value)?)
}

/// A load that the instruction may do itself, at the size of a register.
pub(super) fn full_load(ir: &Ir, value: Value) -> Option<Address> {
    load(ir, value).filter(|_| ir.ty(value).int_width() >= Some(32))
}

pub(super) fn condition(_: &Ir, predicate: IntPredicate) -> Option<Condition> {
    use Condition::*;
    let all = [
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Below,
        BelowOrEqual,
        Above,
        AboveOrEqual,
    ];
    all.get(predicate as usize).copied()
}

/// What `ucomis` leaves for a NaN reads as below, equal and parity all at once, which suits these tests.
pub(super) fn float_condition(_: &Ir, predicate: FloatPredicate) -> Option<Condition> {
    Some(match predicate {
        FloatPredicate::Ogt => Condition::Above,
        FloatPredicate::Oge => Condition::AboveOrEqual,
        FloatPredicate::One => Condition::NotEqual,
        FloatPredicate::Ord => Condition::NoParity,
        FloatPredicate::Ueq => Condition::Equal,
        FloatPredicate::Ult => Condition::Below,
        FloatPredicate::Ule => Condition::BelowOrEqual,
        FloatPredicate::Uno => Condition::Parity,
        _ => return None,
    })
}

/// The tests that `ucomis` suits with the operands the other way round.
pub(super) fn swapped_float_condition(ir: &Ir, predicate: FloatPredicate) -> Option<Condition> {
    use FloatPredicate::*;
    let pairs = [(Olt, Ogt), (Ole, Oge), (Ugt, Ult), (Uge, Ule)];
    float_condition(ir, pairs.into_iter().find(|pair| pair.0 == predicate)?.1)
}
