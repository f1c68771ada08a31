//! Writing affine expressions, maps and integer sets.

use super::Printer;
use crate::affine::AffineOperator::{Add, Mul};
use crate::affine::{AffineExpr, AffineMap, IntegerSet};

/// Writes the dimension or, given `true`, the symbol at a position.
type Leaf<'a, 'c> = &'a dyn Fn(&mut Printer<'c>, u32, bool);

/// The lowest number whose negation is one too.
const LOWEST: i64 = -i64::MAX;

fn numbered(printer: &mut Printer, position: u32, is_symbol: bool) {
    printer.text(if is_symbol { "s" } else { "d" });
    printer.integer(position);
}

impl<'c> Printer<'c> {
    /// Writes `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self, map: &AffineMap) {
        self.affine_inputs(map.dims, map.symbols);
        self.list(" -> (", ")", &map.results, |printer, expr| printer.affine_expr(expr, &numbered));
    }

    /// Writes `(d0)[s0] : (d0 - s0 >= 0)`.
    pub fn integer_set(&mut self, set: &IntegerSet) {
        self.affine_inputs(set.dims, set.symbols);
        self.list(" : (", ")", &set.constraints, |printer, (expr, is_equality)| {
            printer.affine_expr(expr, &numbered);
            printer.text(if *is_equality { " == 0" } else { " >= 0" });
        });
    }

    /// Writes an affine expression. `leaf` writes the dimension or, given `true`, the symbol at a position.
    pub fn affine_expr(&mut self, expr: &AffineExpr, leaf: Leaf<'_, 'c>) {
        let (operator, (lhs, rhs)) = match expr {
            AffineExpr::Dim(position) => return leaf(self, *position, false),
            AffineExpr::Symbol(position) => return leaf(self, *position, true),
            AffineExpr::Constant(value) => return self.integer(*value),
            AffineExpr::Binary(operator, sides) => (*operator, &**sides),
        };
        match (operator, rhs) {
            (Add, _) => {
                self.affine_expr(lhs, leaf);
                self.affine_term(rhs, leaf);
            }
            (Mul, AffineExpr::Constant(-1)) => {
                self.text("-");
                self.affine_factor(lhs, leaf);
            }
            _ => {
                self.affine_factor(lhs, leaf);
                for text in [" ", operator.spelling(), " "] {
                    self.text(text);
                }
                self.affine_factor(rhs, leaf);
            }
        }
    }

    fn affine_inputs(&mut self, dims: u32, symbols: u32) {
        self.list("(", ")", 0..dims, |printer, position| numbered(printer, position, false));
        if symbols > 0 {
            self.list("[", "]", 0..symbols, |printer, position| numbered(printer, position, true));
        }
    }

    /// Writes the right side of a sum with its sign.
    fn affine_term(&mut self, term: &AffineExpr, leaf: Leaf<'_, 'c>) {
        let scaled = term.by_constant(Mul);
        let factor = term.as_constant().or(scaled.map(|(_, factor)| factor));
        let Some(factor @ LOWEST..0) = factor else {
            self.text(" + ");
            return self.affine_expr(term, leaf);
        };
        self.text(" - ");
        match scaled {
            None => self.integer(-factor),
            Some((base, -1)) if base.sides(Add).is_none() => self.affine_expr(base, leaf),
            Some((base, -1)) => self.affine_factor(base, leaf),
            Some((base, _)) => {
                self.affine_factor(base, leaf);
                self.text(" * ");
                self.integer(-factor);
            }
        }
    }

    fn affine_factor(&mut self, expr: &AffineExpr, leaf: Leaf<'_, 'c>) {
        if matches!(expr, AffineExpr::Binary(..)) {
            self.text("(");
            self.affine_expr(expr, leaf);
            self.text(")");
        } else {
            self.affine_expr(expr, leaf);
        }
    }
}
