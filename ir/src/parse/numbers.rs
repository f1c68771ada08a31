//! Reading numbers, and checking that they fit their types.

use num_bigint::BigInt;

use super::{Parser, TokenKind};
use crate::{Attr, Diagnostic, FloatFormat, Loc, Result, Signedness, Type, sign_extend};

/// A number, `true` or `false`, whose type is not known yet.
#[derive(Clone, Copy)]
pub(super) struct Literal<'c> {
    loc: Loc,
    is_negative: bool,
    kind: TokenKind,
    text: &'c str,
}

impl Literal<'_> {
    fn digits(&self) -> (&str, u32) {
        self.text.strip_prefix("0x").map_or((self.text, 10), |hex| (hex, 16))
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.loc, message)
    }

    fn float_bits(&self, format: FloatFormat) -> Result<u128> {
        match (self.kind, self.digits()) {
            (TokenKind::Float, _) => {
                // As in MLIR, a decimal is rounded to `f64` first, whatever its type.
                let value: f64 = self.text.parse().map_err(|_| self.error("this is no float"))?;
                Ok(format.round(if self.is_negative { -value } else { value }))
            }
            (TokenKind::Integer, (_, 16)) if self.is_negative => {
                Err(self.error("a float's bits in hexadecimal take no minus sign"))
            }
            (TokenKind::Integer, (hex, 16)) => u128::from_str_radix(hex, 16)
                .ok()
                .filter(|bits| 128 - bits.leading_zeros() <= format.width())
                .ok_or_else(|| self.error(format!("`{}` has fewer bits than this", format.name()))),
            _ => {
                Err(self.error(format!("a float needs a point, as in `1.0`, not `{}`", self.text)))
            }
        }
    }
}

/// The magnitude of many digits, by halves, which is not quadratic as one pass over them is.
fn big_magnitude(digits: &[u8], radix: u32) -> BigInt {
    if radix == 16 || digits.len() < 2000 {
        return BigInt::parse_bytes(digits, radix).unwrap_or_default();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    big_magnitude(high, 10) * BigInt::from(10).pow(low.len() as u32) + big_magnitude(low, 10)
}

impl<'c> Parser<'c> {
    /// Reads a number, `true` or `false`.
    #[inline(always)]
    pub(super) fn literal(&mut self) -> Result<Literal<'c>> {
        let is_negative = self.eat("-");
        let (loc, kind) = (self.loc(), self.kind());
        let is_number = matches!(kind, TokenKind::Integer | TokenKind::Float);
        if is_number || (!is_negative && (self.at("true") || self.at("false"))) {
            Ok(Literal { loc, is_negative, kind, text: self.advance() })
        } else {
            Err(self.expected("a number"))
        }
    }

    /// Reads a number, and its `: type` unless `ty` is given.
    pub(super) fn number(&mut self, ty: Option<Type>) -> Result<Attr> {
        let literal = self.literal()?;
        let default = if literal.kind == TokenKind::Float { Type::F64 } else { Type::I64 };
        let ty = self.trailing_type(ty)?.unwrap_or(default);
        self.scalar(literal, ty)
    }

    /// The attribute of a literal that has this type.
    pub(super) fn scalar(&self, literal: Literal, ty: Type) -> Result<Attr> {
        let cx = self.cx();
        if let Some(bits) = self.scalar_bits(literal, ty)? {
            return Ok(match ty.is_float() {
                true => Attr::float_bits(cx, ty, bits),
                false => Attr::int(cx, ty, bits as i64),
            });
        }
        let ((digits, radix), width) = (literal.digits(), ty.bit_width().unwrap_or(64));
        // Each digit adds three bits or more, so far too many need no arithmetic.
        if digits.trim_start_matches('0').len() > width as usize / 3 + 1 {
            return Err(self.out_of_range(literal, ty));
        }
        let magnitude = big_magnitude(digits.as_bytes(), radix);
        let bits = if literal.is_negative { (&magnitude - 1_u8).bits() } else { magnitude.bits() };
        self.check_range(literal, ty, bits)?;
        Ok(Attr::big_int(cx, ty, &if literal.is_negative { -magnitude } else { magnitude }))
    }

    /// The bits of a float, or of an integer of up to 64 bits. `None` for a wider integer.
    #[inline(always)]
    pub(super) fn scalar_bits(&self, literal: Literal, ty: Type) -> Result<Option<u128>> {
        if let Some(format) = ty.as_float() {
            return literal.float_bits(format).map(Some);
        }
        let width = if ty == Type::INDEX { Some(64) } else { ty.bit_width() };
        match (literal.kind, width) {
            (TokenKind::Word, Some(1)) => Ok(Some((literal.text == "true").into())),
            (TokenKind::Integer, Some(65..)) => Ok(None),
            (TokenKind::Integer, Some(width)) => {
                let (digits, radix) = literal.digits();
                let magnitude = u64::from_str_radix(digits, radix)
                    .map_err(|_| self.out_of_range(literal, ty))?;
                let (value, unsigned) = match literal.is_negative {
                    true => (magnitude.wrapping_neg(), magnitude.wrapping_sub(1)),
                    false => (magnitude, magnitude),
                };
                self.check_range(literal, ty, (64 - unsigned.leading_zeros()).into())?;
                Ok(Some(crate::zero_extend(value as i64, width).into()))
            }
            _ => {
                let ty = ty.show(self.cx());
                Err(literal.error(format!("`{:.40}` cannot have the type `{ty}`", literal.text)))
            }
        }
    }

    /// `bits` is how many the value needs, other than a sign bit.
    #[inline]
    fn check_range(&self, literal: Literal, ty: Type, bits: u64) -> Result {
        let (width, signedness) = ty.as_integer().unwrap_or((64, Signedness::Signed));
        let has_sign = literal.is_negative || (signedness == Signedness::Signed && width > 0);
        let is_wrong_sign = literal.is_negative && signedness == Signedness::Unsigned;
        if bits + u64::from(has_sign) > width.into() || is_wrong_sign {
            return Err(self.out_of_range(literal, ty));
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(&self, literal: Literal, ty: Type) -> Diagnostic {
        literal.error(format!("this integer is outside the range of `{}`", ty.show(self.cx())))
    }

    /// Reads an integer that fits a type of at most 64 bits, signed or unsigned, and sign-extends it.
    pub fn integer_of_type(&mut self, ty: Type) -> Result<i64> {
        let literal = self.literal()?;
        let ty = if ty.bit_width().is_some_and(|width| width <= 64) { ty } else { Type::I64 };
        let bits = self.scalar_bits(literal, ty)?.unwrap_or(0);
        Ok(sign_extend(bits as i64, ty.bit_width().unwrap_or(64)))
    }
}
