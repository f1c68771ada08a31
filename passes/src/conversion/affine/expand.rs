//! Affine expressions as `arith` ops. Sums and products wrap, and division rounds as it says for
//! negative numbers too.

use ropt_dialects::arith::{self, *};
use ropt_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use ropt_ir::prelude::*;

pub(super) fn index(ir: &mut Ir, value: i64) -> Value {
    arith::integer(ir, Type::INDEX, value)
}

/// The values of a map's or a set's dimensions and symbols.
pub(super) struct Inputs {
    dims: usize,
    values: Values,
}

impl Inputs {
    pub(super) fn new(dims: u32, values: &[Value]) -> Self {
        Self { dims: dims as usize, values: Values::from_slice(values) }
    }

    pub(super) fn expand(&self, ir: &mut Ir, expr: &AffineExpr) -> Value {
        let (operator, (lhs, rhs)) = match expr {
            AffineExpr::Dim(position) => return self.values[*position as usize],
            AffineExpr::Symbol(position) => return self.values[self.dims + *position as usize],
            AffineExpr::Constant(value) => return index(ir, *value),
            AffineExpr::Binary(operator, sides) => (*operator, &**sides),
        };
        let lhs = self.expand(ir, lhs);
        self.combine(ir, operator, lhs, rhs)
    }

    fn combine(
        &self,
        ir: &mut Ir,
        operator: AffineOperator,
        lhs: Value,
        rhs: &AffineExpr,
    ) -> Value {
        match (operator, rhs.by_constant(AffineOperator::Mul), rhs) {
            // `a + (b + c)` prints as `a + b + c`, and must give the same code once that is read back.
            (AffineOperator::Add, _, AffineExpr::Binary(AffineOperator::Add, terms)) => {
                let partial = self.combine(ir, operator, lhs, &terms.0);
                self.combine(ir, operator, partial, &terms.1)
            }
            (AffineOperator::Add, Some((negated, -1)), _) => {
                let rhs = self.expand(ir, negated);
                SubI::build(ir, lhs, rhs)
            }
            (_, _, AffineExpr::Constant(constant)) => by_constant(ir, operator, lhs, *constant),
            _ => {
                let rhs = self.expand(ir, rhs);
                apply(ir, operator, lhs, rhs)
            }
        }
    }

    /// The greatest, or the least, of one expression or more.
    pub(super) fn extreme(&self, ir: &mut Ir, exprs: &[AffineExpr], is_greatest: bool) -> Value {
        let first = self.expand(ir, &exprs[0]);
        exprs[1..].iter().fold(first, |so_far, expr| match self.expand(ir, expr) {
            value if is_greatest => MaxSI::build(ir, so_far, value),
            value => MinSI::build(ir, so_far, value),
        })
    }
}

/// The results of a map.
pub(super) fn results(ir: &mut Ir, map: &AffineMap, inputs: Inputs) -> Values {
    map.results.iter().map(|expr| inputs.expand(ir, expr)).collect()
}

pub(super) fn apply(ir: &mut Ir, operator: AffineOperator, lhs: Value, rhs: Value) -> Value {
    match operator {
        AffineOperator::Add => AddI::build(ir, lhs, rhs),
        AffineOperator::Mul => MulI::build(ir, lhs, rhs),
        AffineOperator::FloorDiv => FloorDivSI::build(ir, lhs, rhs),
        AffineOperator::CeilDiv => CeilDivSI::build(ir, lhs, rhs),
        AffineOperator::Mod => {
            let (remainder, zero) = (RemSI::build(ir, lhs, rhs), index(ir, 0));
            let is_negative = CmpI::build(ir, IntPredicate::Slt, remainder, zero);
            let raised = AddI::build(ir, remainder, rhs);
            Select::build(ir, is_negative, raised, remainder)
        }
    }
}

/// Whether a division by this is a shift.
pub(super) fn is_power_of_two(divisor: i64) -> bool {
    divisor > 0 && divisor.count_ones() == 1
}

pub(super) fn by_constant(ir: &mut Ir, operator: AffineOperator, lhs: Value, rhs: i64) -> Value {
    match operator {
        AffineOperator::Mod if is_power_of_two(rhs) => {
            let mask = index(ir, rhs - 1);
            AndI::build(ir, lhs, mask)
        }
        AffineOperator::FloorDiv if is_power_of_two(rhs) => {
            let count = index(ir, rhs.trailing_zeros().into());
            ShRSI::build(ir, lhs, count)
        }
        AffineOperator::CeilDiv if is_power_of_two(rhs) => {
            // Only the remainder is rounded up, since `lhs + rhs - 1` may wrap.
            let rest = by_constant(ir, AffineOperator::Mod, lhs, rhs);
            let padded = by_constant(ir, AffineOperator::Add, rest, rhs - 1);
            let [floor, carry] =
                [lhs, padded].map(|it| by_constant(ir, AffineOperator::FloorDiv, it, rhs));
            AddI::build(ir, floor, carry)
        }
        _ => {
            let rhs = index(ir, rhs);
            apply(ir, operator, lhs, rhs)
        }
    }
}
