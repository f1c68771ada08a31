//! Reading affine expressions, maps and integer sets.

use hashbrown::HashMap;

use super::{MAX_NESTING, Parser, TokenKind};
use crate::affine::{AffineExpr, AffineMap, AffineOperator, IntegerSet};
use crate::{Diagnostic, Loc, Result};

/// Reads a dimension or a symbol.
type Leaf<'a, 'c> = &'a mut dyn FnMut(&mut Parser<'c>) -> Result<AffineExpr>;

/// An expression and how deep it is, which a chain of operators adds to as brackets do.
type Measured = (AffineExpr, usize);

/// The names of a map's or a set's dimensions and symbols.
#[derive(Default)]
struct Inputs<'c> {
    names: HashMap<&'c str, AffineExpr>,
    dims: u32,
    symbols: u32,
}

impl<'c> Inputs<'c> {
    fn declare(&mut self, parser: &mut Parser<'c>, input: fn(u32) -> AffineExpr) -> Result {
        let (loc, name) = (parser.loc(), parser.expect_kind(TokenKind::Word, "a name")?);
        let position = self.names.len() as u32 - self.dims;
        match self.names.insert(name, input(position)) {
            Some(_) => Err(Diagnostic::error(loc, format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    fn expr(&self, parser: &mut Parser<'c>) -> Result<AffineExpr> {
        parser.affine_expr(&mut |parser| {
            let (loc, name) =
                (parser.loc(), parser.expect_kind(TokenKind::Word, "an affine expression")?);
            self.names.get(name).cloned().ok_or_else(|| {
                Diagnostic::error(loc, format!("`{name}` is neither a dimension nor a symbol"))
            })
        })
    }
}

impl<'c> Parser<'c> {
    /// Reads `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let (inputs, mut results) = (self.affine_inputs()?, Vec::new());
        self.expect("->")?;
        self.list("(", ")", |parser| inputs.expr(parser).map(|expr| results.push(expr)))?;
        Ok(AffineMap { dims: inputs.dims, symbols: inputs.symbols, results })
    }

    /// Reads `(d0)[s0] : (d0 >= s0, d0 mod 2 == 0)`.
    pub fn integer_set(&mut self) -> Result<IntegerSet> {
        let (inputs, mut constraints) = (self.affine_inputs()?, Vec::new());
        self.expect(":")?;
        self.list("(", ")", |parser| {
            let lhs = inputs.expr(parser)?;
            let relation = parser.text();
            if !(parser.eat(">") || parser.eat("<") || parser.eat("=")) || !parser.eat("=") {
                return Err(parser.expected("`>=`, `<=` or `==`"));
            }
            let rhs = inputs.expr(parser)?;
            constraints
                .push((if relation == "<" { rhs - lhs } else { lhs - rhs }, relation == "="));
            Ok(())
        })?;
        if constraints.is_empty() {
            constraints.push((0.into(), true));
        }
        Ok(IntegerSet { dims: inputs.dims, symbols: inputs.symbols, constraints })
    }

    /// Reads an affine expression. `leaf` reads whatever is neither a number, a sign nor a bracket.
    pub fn affine_expr(&mut self, leaf: Leaf<'_, 'c>) -> Result<AffineExpr> {
        Ok(self.affine_sum(leaf)?.0)
    }

    fn affine_inputs(&mut self) -> Result<Inputs<'c>> {
        let mut inputs = Inputs::default();
        self.list("(", ")", |parser| inputs.declare(parser, AffineExpr::Dim))?;
        inputs.dims = inputs.names.len() as u32;
        if self.at("[") {
            self.list("[", "]", |parser| inputs.declare(parser, AffineExpr::Symbol))?;
        }
        inputs.symbols = inputs.names.len() as u32 - inputs.dims;
        Ok(inputs)
    }

    fn affine_sum(&mut self, leaf: Leaf<'_, 'c>) -> Result<Measured> {
        let mut sum = self.affine_product(leaf)?;
        while self.at("+") || self.at("-") {
            let (loc, sign) = (self.loc(), self.advance());
            let (term, depth) = self.affine_product(leaf)?;
            let term = if sign == "-" { -term } else { term };
            sum = combine(AffineOperator::Add, sum, (term, depth), loc)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, leaf: Leaf<'_, 'c>) -> Result<Measured> {
        let mut product = self.affine_operand(leaf)?;
        loop {
            let operator = match self.text() {
                "*" => AffineOperator::Mul,
                "mod" => AffineOperator::Mod,
                "floordiv" => AffineOperator::FloorDiv,
                "ceildiv" => AffineOperator::CeilDiv,
                _ => return Ok(product),
            };
            let (loc, _) = (self.loc(), self.advance());
            product = combine(operator, product, self.affine_operand(leaf)?, loc)?;
        }
    }

    fn affine_operand(&mut self, leaf: Leaf<'_, 'c>) -> Result<Measured> {
        if self.kind() == TokenKind::Integer {
            Ok((self.integer()?.into(), 0))
        } else if self.eat("(") {
            let inner = self.nested(|parser| parser.affine_sum(leaf))?;
            self.expect(")").map(|()| inner)
        } else if !self.eat("-") {
            Ok((leaf(self)?, 0))
        } else if self.eat("9223372036854775808") {
            // The one number that fits only with its sign.
            Ok((i64::MIN.into(), 0))
        } else {
            let (operand, depth) = self.nested(|parser| parser.affine_operand(leaf))?;
            Ok((-operand, depth + 1))
        }
    }
}

fn combine(operator: AffineOperator, lhs: Measured, rhs: Measured, loc: Loc) -> Result<Measured> {
    let depth = lhs.1.max(rhs.1) + 1;
    let problem = match operator {
        _ if depth > MAX_NESTING => {
            format!("these operators are nested past the limit of {MAX_NESTING} levels")
        }
        AffineOperator::Mul if !rhs.0.is_symbolic() && !lhs.0.is_symbolic() => {
            "this is not affine: both factors depend on a dimension".into()
        }
        AffineOperator::Mod | AffineOperator::FloorDiv | AffineOperator::CeilDiv
            if !rhs.0.is_symbolic() =>
        {
            "this is not affine: the divisor depends on a dimension".into()
        }
        _ => return Ok((AffineExpr::binary(operator, lhs.0, rhs.0), depth)),
    };
    Err(Diagnostic::error(loc, problem))
}
