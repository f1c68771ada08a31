//! Building affine expressions. The local simplifications are MLIR's, since they decide how a map
//! prints. One that would overflow is left out.

use std::ops::{Add, Mul, Neg, Rem, Sub};
use std::sync::Arc;

use super::AffineExpr::{self, Constant, Dim, Symbol};
use super::AffineOperator as Operator;

impl AffineExpr {
    /// `lhs operator rhs`, simplified.
    pub fn binary(operator: Operator, lhs: Self, rhs: Self) -> Self {
        let simplified = match operator {
            Operator::Add => sum(&lhs, &rhs),
            Operator::Mul => product(&lhs, &rhs),
            Operator::Mod => rhs.as_constant().and_then(|modulus| remainder(&lhs, modulus)),
            _ => rhs.as_constant().and_then(|divisor| quotient(operator, &lhs, divisor)),
        };
        simplified.unwrap_or_else(|| {
            let is_reversed = matches!(operator, Operator::Add | Operator::Mul)
                && match (&lhs, &rhs) {
                    (Dim(left), Dim(right)) | (Symbol(left), Symbol(right)) => left > right,
                    _ => false,
                };
            Self::Binary(operator, Arc::new(if is_reversed { (rhs, lhs) } else { (lhs, rhs) }))
        })
    }

    /// The quotient, rounded down.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(Operator::FloorDiv, self, divisor.into())
    }

    /// The quotient, rounded up.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(Operator::CeilDiv, self, divisor.into())
    }

    fn is_multiple_of(&self, divisor: i64) -> bool {
        self.known_divisor().is_multiple_of(divisor.unsigned_abs())
    }
}

impl<T: Into<AffineExpr>> Add<T> for AffineExpr {
    type Output = Self;
    fn add(self, rhs: T) -> Self {
        Self::binary(Operator::Add, self, rhs.into())
    }
}

impl<T: Into<AffineExpr>> Sub<T> for AffineExpr {
    type Output = Self;
    fn sub(self, rhs: T) -> Self {
        Self::binary(Operator::Add, self, rhs.into().neg())
    }
}

impl<T: Into<AffineExpr>> Mul<T> for AffineExpr {
    type Output = Self;
    fn mul(self, rhs: T) -> Self {
        Self::binary(Operator::Mul, self, rhs.into())
    }
}

impl<T: Into<AffineExpr>> Rem<T> for AffineExpr {
    type Output = Self;
    fn rem(self, rhs: T) -> Self {
        Self::binary(Operator::Mod, self, rhs.into())
    }
}

impl Neg for AffineExpr {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1
    }
}

/// Numbers and then symbols move to the right, and like terms merge.
fn sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    match (lhs, rhs) {
        (Constant(lhs), Constant(rhs)) => return lhs.checked_add(*rhs).map(Constant),
        (_, Constant(0)) => return Some(lhs.clone()),
        _ if lhs.as_constant().is_some() || (!rhs.is_symbolic() && lhs.is_symbolic()) => {
            return Some(rhs.clone() + lhs.clone());
        }
        _ => {}
    }
    let offset = lhs.by_constant(Operator::Add);
    if let (Some((base, first)), Constant(second)) = (offset, rhs) {
        return Some(base.clone() + first.checked_add(*second)?);
    }
    let [(left, first), (right, second)] =
        [lhs, rhs].map(|term| term.by_constant(Operator::Mul).unwrap_or((term, 1)));
    if left == right {
        return Some(left.clone() * first.checked_add(second)?);
    }
    match offset {
        Some((base, _)) if base.by_constant(Operator::Add).is_some() => None,
        Some((base, offset)) => Some(base.clone() + rhs.clone() + offset),
        None => as_remainder(lhs, rhs),
    }
}

/// `x - (x floordiv q) * q` is `x mod q`.
fn as_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (scaled, factor) = rhs.sides(Operator::Mul)?;
    if let (Some((divided, modulus)), Constant(-1)) = (scaled.sides(Operator::Mul), factor) {
        let is_same = divided.sides(Operator::FloorDiv)? == (lhs, modulus);
        return is_same.then(|| lhs.clone() % modulus.clone());
    }
    let (dividend, divisor) = scaled.sides(Operator::FloorDiv)?;
    if let Constant(modulus @ 1..) = *divisor
        && dividend == lhs
        && *factor == Constant(-modulus)
    {
        return Some(lhs.clone() % modulus);
    }
    let (rest, last) = lhs.sides(Operator::Add)?;
    Some(rest.clone() + sum(last, rhs)?)
}

fn product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    match (lhs, rhs) {
        (Constant(lhs), Constant(rhs)) => lhs.checked_mul(*rhs).map(Constant),
        (_, Constant(0)) => Some(Constant(0)),
        (_, Constant(1)) => Some(lhs.clone()),
        _ if lhs.as_constant().is_some() || !rhs.is_symbolic() => {
            lhs.is_symbolic().then(|| rhs.clone() * lhs.clone())
        }
        _ => match (lhs.by_constant(Operator::Mul)?, rhs) {
            ((base, first), Constant(second)) => Some(base.clone() * first.checked_mul(*second)?),
            ((base, _), _) if base.by_constant(Operator::Mul).is_some() => None,
            ((base, factor), _) => Some(base.clone() * rhs.clone() * factor),
        },
    }
}

fn quotient(operator: Operator, lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    match (lhs, divisor) {
        (_, 0) => None,
        (_, 1) => Some(lhs.clone()),
        (Constant(value), _) => operator.evaluate(*value, divisor).map(Constant),
        _ if let Some((base, factor)) = lhs.by_constant(Operator::Mul) => {
            (factor.checked_rem(divisor)? == 0).then(|| base.clone() * (factor / divisor))
        }
        _ => {
            let (left, right) =
                lhs.sides(Operator::Add).filter(|_| operator == Operator::FloorDiv)?;
            (right.is_multiple_of(divisor) || left.is_multiple_of(divisor))
                .then(|| left.clone().floor_div(divisor) + right.clone().floor_div(divisor))
        }
    }
}

fn remainder(lhs: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    let reduced = match lhs {
        _ if modulus < 1 => return None,
        Constant(value) => return Some(Constant(value.rem_euclid(modulus))),
        _ if lhs.is_multiple_of(modulus) => return Some(Constant(0)),
        _ => match (lhs.sides(Operator::Add), lhs.by_constant(Operator::Mod)) {
            (Some((left, right)), _) if left.is_multiple_of(modulus) => right,
            (Some((left, right)), _) if right.is_multiple_of(modulus) => left,
            (_, Some((inner, first @ 1..))) if first % modulus == 0 => inner,
            _ => return None,
        },
    };
    Some(reduced.clone() % modulus)
}
