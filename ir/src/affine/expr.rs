//! Affine expressions and what can be asked of them.

use std::sync::Arc;

/// An expression over dimensions and symbols. Build one with `+`, `-`, `*`, `%`,
/// [`floor_div`](Self::floor_div) and [`ceil_div`](Self::ceil_div), which keep it in canonical form.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AffineExpr {
    /// `d0`.
    Dim(u32),
    /// `s0`.
    Symbol(u32),
    /// `4`.
    Constant(i64),
    /// An operator with its left and right side.
    Binary(AffineOperator, Arc<(AffineExpr, AffineExpr)>),
}

/// The operator of an [`AffineExpr::Binary`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOperator {
    /// `+`.
    Add,
    /// `*`.
    Mul,
    /// `mod`, whose result is never negative.
    Mod,
    /// `floordiv`.
    FloorDiv,
    /// `ceildiv`.
    CeilDiv,
}

impl AffineOperator {
    /// How it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// Its result, which wraps. A division by 0 and a modulus below 1 have none.
    pub fn evaluate(self, lhs: i64, rhs: i64) -> Option<i64> {
        let quotient = || lhs.checked_div(rhs).map(|it| (it, lhs % rhs != 0));
        let is_negative = (lhs < 0) != (rhs < 0);
        match self {
            Self::Add => Some(lhs.wrapping_add(rhs)),
            Self::Mul => Some(lhs.wrapping_mul(rhs)),
            Self::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            Self::FloorDiv => quotient().map(|(it, rest)| it - i64::from(rest && is_negative)),
            Self::CeilDiv => quotient().map(|(it, rest)| it + i64::from(rest && !is_negative)),
        }
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::Constant(value)
    }
}

impl AffineExpr {
    /// The number, if it is one.
    pub fn as_constant(&self) -> Option<i64> {
        if let Self::Constant(value) = *self { Some(value) } else { None }
    }

    /// The position, if it is a lone dimension.
    pub fn as_dim(&self) -> Option<u32> {
        if let Self::Dim(position) = *self { Some(position) } else { None }
    }

    /// Its two sides, if it applies this operator.
    pub fn sides(&self, operator: AffineOperator) -> Option<(&Self, &Self)> {
        match self {
            Self::Binary(own, sides) if *own == operator => Some((&sides.0, &sides.1)),
            _ => None,
        }
    }

    /// Its two sides, if it applies this operator and the right one is a number.
    pub fn by_constant(&self, operator: AffineOperator) -> Option<(&Self, i64)> {
        self.sides(operator).and_then(|(lhs, rhs)| Some((lhs, rhs.as_constant()?)))
    }

    /// Whether one of its dimensions, symbols and numbers passes a test.
    pub fn any_leaf(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Binary(_, sides) => sides.1.any_leaf(test) || sides.0.any_leaf(test),
            leaf => test(leaf),
        }
    }

    /// Whether it has no dimension in it.
    pub fn is_symbolic(&self) -> bool {
        !self.any_leaf(&|leaf| matches!(leaf, Self::Dim(_)))
    }

    /// The largest number that is known to divide it: 0 for 0, which every number divides.
    pub fn known_divisor(&self) -> u64 {
        let Self::Binary(operator, sides) = self else {
            return self.as_constant().map_or(1, i64::unsigned_abs);
        };
        let (lhs, rhs) = (sides.0.known_divisor(), sides.1.known_divisor());
        match operator {
            AffineOperator::Mul => lhs.checked_mul(rhs).unwrap_or(1),
            AffineOperator::Add | AffineOperator::Mod => num_integer::gcd(lhs, rhs),
            _ if sides.1.as_constant().is_some() && lhs.checked_rem(rhs) == Some(0) => lhs / rhs,
            _ => 1,
        }
    }

    /// Its value, which wraps, unless it divides by 0 or takes a modulus below 1.
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        self.evaluate_noting_overflow(dims, symbols, &mut false)
    }

    /// The same, and sets `overflows` if a sum or a product wraps.
    pub fn evaluate_noting_overflow(
        &self,
        dims: &[i64],
        symbols: &[i64],
        overflows: &mut bool,
    ) -> Option<i64> {
        match self {
            Self::Dim(position) => dims.get(*position as usize).copied(),
            Self::Symbol(position) => symbols.get(*position as usize).copied(),
            Self::Constant(value) => Some(*value),
            Self::Binary(operator, sides) => {
                let lhs = sides.0.evaluate_noting_overflow(dims, symbols, overflows)?;
                let rhs = sides.1.evaluate_noting_overflow(dims, symbols, overflows)?;
                let (value, wraps) = match operator {
                    AffineOperator::Add => lhs.overflowing_add(rhs),
                    AffineOperator::Mul => lhs.overflowing_mul(rhs),
                    _ => (operator.evaluate(lhs, rhs)?, false),
                };
                *overflows |= wraps;
                Some(value)
            }
        }
    }

    /// The same with an expression in the place of each dimension and symbol. Those past the end of
    /// their list stay.
    pub fn substitute(&self, dims: &[Self], symbols: &[Self]) -> Self {
        match self {
            Self::Dim(position) => dims.get(*position as usize).unwrap_or(self).clone(),
            Self::Symbol(position) => symbols.get(*position as usize).unwrap_or(self).clone(),
            Self::Constant(_) => self.clone(),
            Self::Binary(operator, sides) => Self::binary(
                *operator,
                sides.0.substitute(dims, symbols),
                sides.1.substitute(dims, symbols),
            ),
        }
    }
}
