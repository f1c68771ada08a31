//! Conversions between floats and integers that are too wide for the target's instructions.

use ropt_dialects::arith::IntPredicate::{Slt, Ult};
use ropt_dialects::arith::*;
use ropt_dialects::math::{CountLeadingZeros, CountTrailingZeros};
use ropt_ir::prelude::*;

use crate::codegen::Machine;
use crate::codegen::legalize::formula::{Num, formula};
use crate::codegen::legalize::types::word;

/// Rewrites a conversion between `f32` or `f64` and an integer of several words.
pub(super) fn rewrite(ir: &mut Ir, env: &Env, op: Op) {
    let (ty, word) = (ir.ty(ir.result(op)), word(Machine::of(env), ir.cx()));
    let signed = ir.is::<SIToFP>(op) || ir.is::<FPToSI>(op);
    let result = formula(ir, [ir.operand(op, 0)], |[x]| match ty {
        // Both terms are exact, so the sum is the only rounding.
        Type::F64 if x.ty == Type::I64 => {
            let convert = if signed { SIToFP::build } else { UIToFP::build };
            let high = (x >> 32).resize(word, false).cast(convert, ty);
            high * (1 << 32) + x.resize(word, false).cast(UIToFP::build, ty)
        }
        Type::F64 => to_float(x, signed, ty, 64),
        Type::F32 => to_float(x, signed, ty, word.int_width().unwrap_or(0)),
        _ => to_integer(x, signed, ty),
    });
    ir.replace(op, &[result]);
}

/// The bits of a float type's fraction, and the bias of its exponent.
fn layout(float: Type) -> (i64, i64) {
    if float == Type::F32 { (23, 127) } else { (52, 1023) }
}

/// Converts the highest `kept` bits, and scales them. The lowest is set if any dropped bit is. That rounds
/// to odd, after which rounding to two bits fewer gives what a single rounding would.
pub(super) fn to_float(x: Num, signed: bool, ty: Type, kept: u32) -> Num {
    let sign = if signed { x.sign() } else { x.with(0) };
    let (size, (fraction, bias)) = (x.with_sign(sign), layout(ty));
    let [leading, trailing] = [CountLeadingZeros::build, CountTrailingZeros::build]
        .map(|count| size.unary(count).resize(Type::I32, false));
    let excess = leading.with(x.bits() - i64::from(kept)) - leading;
    let dropped = excess.binary(MaxSI::build, excess.with(0));
    let top_type = Type::int(kept.max(32));
    let top = (size >> dropped.resize(x.ty, false)).resize(top_type, false);
    let odd = top | trailing.is(Ult, dropped).resize(top_type, false);
    // The greatest power of two is enough to overflow.
    let exponent = dropped.binary(MinSI::build, dropped.with(bias)) + bias;
    let scale = exponent.resize(Type::int(ty.bit_width().unwrap_or(0)), false) << fraction;
    let float = odd.cast(UIToFP::build, ty) * scale.cast(Bitcast::build, ty);
    sign.resize(Type::I1, false).pick(-float, float)
}

/// Shifts the significand to where the exponent puts it.
fn to_integer(x: Num, signed: bool, ty: Type) -> Num {
    let (bits, (fraction, bias)) = (x.to_bits(), layout(x.ty));
    let significand = (bits & ((1 << fraction) - 1)) | (1 << fraction);
    let left = ((bits >> fraction).resize(Type::I32, false) & (2 * bias + 1)) - (bias + fraction);
    let (is_right, right) =
        (left.is(Slt, 0), (-left).binary(MinUI::build, left.with(fraction + 1)));
    let whole = significand >> is_right.pick(right, 0).resize(bits.ty, false);
    let size = whole.resize(ty, false) << is_right.pick(left.with(0), left).resize(ty, false);
    if signed { size.with_sign(bits.sign().resize(ty, true)) } else { size }
}
