//! What becomes of each type that no register holds.

use std::iter::repeat_n;

use ropt_ir::prelude::*;
use ropt_ir::rewrite::TypeConverter;
use ropt_ir::{FloatFormat, Severity};

use super::vectors;
use crate::codegen::Machine;

/// The most bits that an integer may have.
pub const MAX_INTEGER_BITS: u32 = 4096;

/// The integer types that a target may have registers for, apart from `i1`, which all have.
pub(super) const INTEGERS: [Type; 4] = [Type::I8, Type::I16, Type::I32, Type::I64];

/// The float that is only an exponent. `arith.scaling_extf` and `arith.scaling_truncf` scale by it.
pub(super) const SCALE: Type = Type::float(FloatFormat::F8E8M0FNU);

/// One step from a scalar type towards those that registers hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// An integer lies in the low bits of this wider one. The bits above may be anything.
    Promote(Type),
    /// An integer is so many words of this type, the lowest first.
    Expand(usize, Type),
    /// A half or a scale is held as its bits.
    AsBits,
}

impl Step {
    /// The step for a type; `None` if it is held, is no scalar, or is refused.
    pub(super) fn of(machine: &Machine, cx: &Context, ty: Type) -> Option<Step> {
        if holds(machine, cx, ty) {
            return None;
        }
        if is_half(ty) || ty == SCALE {
            return Some(Step::AsBits);
        }
        // The product of two of the widest integers is twice as wide.
        let bits = ty.int_width().filter(|&bits| bits <= 2 * MAX_INTEGER_BITS)?;
        let fits = |&wide: &Type| wide.int_width() > Some(bits) && holds(machine, cx, wide);
        if let Some(wide) = [Type::I32, Type::I64].into_iter().find(fits) {
            return Some(Step::Promote(wide));
        }
        let word = word(machine, cx);
        let word_bits = word.int_width()?;
        Some(match bits % word_bits {
            0 => Step::Expand((bits / word_bits) as usize, word),
            _ => Step::Promote(Type::int(bits.next_multiple_of(word_bits))),
        })
    }
}

#[inline]
pub(super) fn holds(machine: &Machine, cx: &Context, ty: Type) -> bool {
    machine.register_class(cx, ty).is_some()
}

pub(super) fn is_half(ty: Type) -> bool {
    ty.is_float() && ty.bit_width() == Some(16)
}

/// The widest integer type that a register holds.
pub(super) fn word(machine: &Machine, cx: &Context) -> Type {
    INTEGERS.into_iter().rfind(|&ty| holds(machine, cx, ty)).unwrap_or(Type::I1)
}

/// The type converter of `legalize`. It takes one step at a time.
pub(super) struct ToRegisters(pub(super) Machine);

impl TypeConverter for ToRegisters {
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        if ty.as_vector(cx).is_some() && !holds(&self.0, cx, ty) {
            return vectors::convert(&self.0, cx, ty);
        }
        Some(match Step::of(&self.0, cx, ty)? {
            Step::Promote(wide) => Types::from_slice(&[wide]),
            Step::Expand(count, word) => repeat_n(word, count).collect(),
            Step::AsBits => Types::from_slice(&[Type::int(ty.bit_width()?)]),
        })
    }
}

impl ToRegisters {
    /// Follows a type's steps down to registers, and says what they are. Fails at a type that has none.
    fn describe(&self, cx: &Context, ty: Type, loc: Loc) -> Result<String> {
        // A support routine, which has no place in the source, may compute a product of twice the limit.
        let is_allowed = ty.int_width() <= Some(MAX_INTEGER_BITS) || loc == Loc::UNKNOWN;
        let parts =
            self.convert(cx, ty).filter(|_| is_allowed).ok_or_else(|| self.refusal(cx, ty, loc))?;
        let runs: Vec<&[Type]> = parts.chunk_by(|a, b| a == b).collect();
        let show = |run: &&[Type]| match run {
            [one] => one.show(cx),
            _ => format!("{} of {}", run.len(), run[0].show(cx)),
        };
        let verb = match Step::of(&self.0, cx, ty) {
            Some(Step::Promote(_)) => "is promoted to",
            Some(Step::Expand(..)) => "is expanded into",
            Some(Step::AsBits) => "is computed in f32 and held as",
            None => "becomes",
        };
        let mut text =
            format!("{verb} {}", runs.iter().map(show).collect::<Vec<_>>().join(" and "));
        for part in runs.iter().map(|run| run[0]).filter(|&part| !holds(&self.0, cx, part)) {
            text += &format!(", and {} {}", part.show(cx), self.describe(cx, part, loc)?);
        }
        Ok(text)
    }

    /// The remark for a type that no register holds, or the error if it is refused.
    pub(super) fn explain(&self, cx: &Context, ty: Type, loc: Loc) -> Result<Diagnostic> {
        let (done, cpu) = (self.describe(cx, ty, loc)?, self.0.target.cpus()[self.0.cpu]);
        let text = format!("{} {done}: {cpu} has no register class for it", ty.show(cx));
        Ok(Diagnostic::new(Severity::Remark, loc, text))
    }

    fn refusal(&self, cx: &Context, ty: Type, loc: Loc) -> Diagnostic {
        let (target, shown) = (self.0.target.names()[0], ty.show(cx));
        let mut text = format!("{target} has no register for a value of type {shown}");
        if ty.int_width().is_some() {
            text += &format!(", and only integers of up to {MAX_INTEGER_BITS} bits are expanded");
        } else if ty.is_float() {
            text += ", and of such floats only f16 and bf16 are computed in another format";
        }
        Diagnostic::error(loc, text)
    }
}
