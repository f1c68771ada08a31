//! The tests that AArch64's rules put to types and operands.

use ropt_dialects::a64::{Condition, Extend, Format, Lanes, Part, Shift, Size};
use ropt_dialects::arith::{ExtSI, ExtUI, FloatPredicate, IntPredicate, MulI, ShLI, ShRSI, ShRUI};
use ropt_dialects::machine::{Address, Base, Extension};
use ropt_dialects::mem;
use ropt_ir::prelude::*;

use super::immediates::{is_addend, is_bitmask, is_offset};
use crate::codegen::isel::match_address;
pub(super) use crate::codegen::isel::{fusable, may_contract, power_of_two, shift_count};
use crate::codegen::queries::absorbable;

/// An integer or pointer type, with the size at which it is computed.
pub(super) fn register(ir: &Ir, ty: Type) -> Option<Size> {
    match ty.int_width() {
        Some(..=32) => Some(Size::Word),
        Some(_) => Some(Size::Full),
        None => mem::space_of(ir.cx(), ty).map(|_| Size::Full),
    }
}

/// `i8`, `i16` or `i32`.
pub(super) fn part(_: &Ir, ty: Type) -> Option<Part> {
    Part::from_bits(ty.int_width()?)
}

/// `i8` or `i16`.
pub(super) fn narrow(ir: &Ir, ty: Type) -> Option<Part> {
    part(ir, ty).filter(|&part| part != Part::Word)
}

pub(super) fn float(_: &Ir, ty: Type) -> Option<Format> {
    match ty {
        Type::F32 => Some(Format::Single),
        Type::F64 => Some(Format::Double),
        _ => None,
    }
}

/// A vector type that fills a register.
pub(super) fn lanes(ir: &Ir, ty: Type) -> Option<Lanes> {
    arrangement(ir.cx(), ty)
}

pub(super) fn arrangement(cx: &Context, ty: Type) -> Option<Lanes> {
    let vector = ty.as_vector(cx)?;
    let bits = vector.element.int_width().or(match vector.element {
        Type::F32 => Some(32),
        Type::F64 => Some(64),
        _ => None,
    })?;
    Lanes::of_bits(bits)
        .filter(|_| vector.shape[..] == [i64::from(128 / bits)] && !vector.scalable[0])
}

/// Makes an instruction at the cursor, and gives its result.
pub(super) fn make(ir: &mut Ir, ty: Type, mut new: NewOp) -> Value {
    new.result_types.push(ty);
    let op = ir.create(&new);
    ir.result(op)
}

/// A constant that `add`, `sub` and `cmp` take.
pub(super) fn addend(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant_int(value).filter(|&number| is_addend(number))
}

/// A constant that the logical instructions take.
pub(super) fn bitmask(ir: &Ir, value: Value) -> Option<i64> {
    let (number, size) = (ir.constant_int(value)?, register(ir, ir.ty(value))?);
    is_bitmask(number, size).then_some(number)
}

/// An absorbable shift by a constant, or product with a power of two.
pub(super) fn shifted(ir: &Ir, value: Value) -> Option<(Value, Shift, i64)> {
    let op = absorbable(ir, value)?;
    let shift = match ir.def(op) {
        def if def == MulI::DEF => {
            return Some((ir.operand(op, 0), Shift::Left, power_of_two(ir, ir.operand(op, 1))?));
        }
        def if def == ShLI::DEF => Shift::Left,
        def if def == ShRUI::DEF => Shift::Logical,
        def if def == ShRSI::DEF => Shift::Arithmetic,
        _ => return None,
    };
    Some((ir.operand(op, 0), shift, shift_count(ir, ir.operand(op, 1))?))
}

/// An extension in the block of the cursor.
fn extension(ir: &Ir, value: Value) -> Option<(Value, Extend, Part)> {
    let op = ir.producer(value).filter(|&op| ir.is::<ExtSI>(op) || ir.is::<ExtUI>(op))?;
    let (input, extend) =
        (ir.operand(op, 0), if ir.is::<ExtSI>(op) { Extend::Signed } else { Extend::Unsigned });
    // A load extends for free.
    let is_worth_it =
        ir.block_of(op) == ir.cursor_block() && ir.produced_by::<mem::Load>(input).is_none();
    is_worth_it.then_some((input, extend, part(ir, ir.ty(input))?))
}

/// An extension that may then be shifted left by up to 4.
pub(super) fn extended(ir: &Ir, value: Value) -> Option<(Value, Extend, Part, i64)> {
    let (value, count) = match shifted(ir, value) {
        Some((inner, Shift::Left, count @ ..=4)) => (inner, count),
        _ => (value, 0),
    };
    extension(ir, value).map(|(input, extend, from)| (input, extend, from, count))
}

/// The factors of an absorbable product.
pub(super) fn product(ir: &Ir, value: Value) -> Option<(Value, Value)> {
    let op = ir.cast::<MulI>(absorbable(ir, value)?)?;
    Some((op.lhs(ir), op.rhs(ir)))
}

/// A pointer as the addressing mode of an access of `bits`.
pub(super) fn address(ir: &Ir, pointer: Value, bits: i64) -> Address {
    let bytes = bits / 8;
    let address = match_address(ir, pointer, |address| match (address.base, address.index) {
        (Base::Register(_), None) => is_offset(address.offset, bytes),
        (Base::Register(_), Some((_, scale))) => {
            address.offset == 0 && (scale == 1 || scale == bytes)
        }
        (Base::Symbol(_), _) | (_, Some(_)) => false,
        // `frame` brings it within reach.
        (_, None) => i32::try_from(address.offset).is_ok(),
    });
    match address.index.and_then(|(index, scale)| Some((extension(ir, index)?, scale))) {
        Some(((index, extend, Part::Word), scale)) => {
            let extension =
                if extend == Extend::Signed { Extension::Signed } else { Extension::Unsigned };
            Address { index: Some((index, scale)), extension: Some(extension), ..address }
        }
        _ => address,
    }
}

/// A pointer as an address that is only a register.
pub(super) fn bare(ir: &Ir, pointer: Value) -> Option<Address> {
    Some(match_address(ir, pointer, |_| false))
}

pub(super) fn condition(_: &Ir, predicate: IntPredicate) -> Option<Condition> {
    Some(match predicate {
        IntPredicate::Eq => Condition::Equal,
        IntPredicate::Ne => Condition::NotEqual,
        IntPredicate::Slt => Condition::Less,
        IntPredicate::Sle => Condition::LessOrEqual,
        IntPredicate::Sgt => Condition::Greater,
        IntPredicate::Sge => Condition::GreaterOrEqual,
        IntPredicate::Ult => Condition::Lower,
        IntPredicate::Ule => Condition::LowerOrSame,
        IntPredicate::Ugt => Condition::Higher,
        IntPredicate::Uge => Condition::HigherOrSame,
    })
}

/// `eq` or `ne`.
pub(super) fn equality(ir: &Ir, predicate: IntPredicate) -> Option<Condition> {
    condition(ir, predicate).filter(|it| matches!(it, Condition::Equal | Condition::NotEqual))
}

/// `fcmp` of a NaN sets carry and overflow, which gives all tests but `one` and `ueq` a condition.
pub(super) fn float_condition(_: &Ir, predicate: FloatPredicate) -> Option<Condition> {
    Some(match predicate {
        FloatPredicate::Oeq => Condition::Equal,
        FloatPredicate::Ogt => Condition::Greater,
        FloatPredicate::Oge => Condition::GreaterOrEqual,
        FloatPredicate::Olt => Condition::Minus,
        FloatPredicate::Ole => Condition::LowerOrSame,
        FloatPredicate::Ord => Condition::NoOverflow,
        FloatPredicate::Ugt => Condition::Higher,
        FloatPredicate::Uge => Condition::Plus,
        FloatPredicate::Ult => Condition::Less,
        FloatPredicate::Ule => Condition::LessOrEqual,
        FloatPredicate::Une => Condition::NotEqual,
        FloatPredicate::Uno => Condition::Overflow,
        _ => return None,
    })
}
