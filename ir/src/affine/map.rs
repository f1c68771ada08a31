//! Affine maps and integer sets.

use super::{AffineExpr, AffineOperator};

/// `(dims)[symbols] -> (results)`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct AffineMap {
    /// How many dimensions it takes.
    pub dims: u32,
    /// How many symbols it takes.
    pub symbols: u32,
    /// What it computes.
    pub results: Vec<AffineExpr>,
}

/// `(dims)[symbols] : (constraints)`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct IntegerSet {
    /// How many dimensions it takes.
    pub dims: u32,
    /// How many symbols it takes.
    pub symbols: u32,
    /// Each expression, and whether it is `== 0` rather than `>= 0`.
    pub constraints: Vec<(AffineExpr, bool)>,
}

impl AffineMap {
    /// `(d0, d1) -> (d0, d1)`.
    pub fn identity(dims: u32) -> Self {
        Self::of_dims(dims, 0..dims)
    }

    /// `(d0, d1, d2) -> (d1, d2)`: the last `results` dimensions, or all if there are fewer.
    pub fn minor_identity(dims: u32, results: u32) -> Self {
        Self::of_dims(dims, dims.saturating_sub(results)..dims)
    }

    /// The map that picks dimensions by position, such as a permutation.
    pub fn of_dims(dims: u32, positions: impl IntoIterator<Item = u32>) -> Self {
        Self { dims, symbols: 0, results: positions.into_iter().map(AffineExpr::Dim).collect() }
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self { dims: 0, symbols: 0, results: vec![value.into()] }
    }

    /// How many dimensions and symbols it takes.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether it gives back its dimensions in order.
    pub fn is_identity(&self) -> bool {
        self.results.iter().map(AffineExpr::as_dim).eq((0..self.dims).map(Some))
    }

    /// Whether it gives back its last dimensions in order, and has no symbols.
    pub fn is_minor_identity(&self) -> bool {
        *self == Self::minor_identity(self.dims, self.results.len() as u32)
    }

    /// Whether its results are different dimensions, and it has no symbols.
    pub fn is_projected_permutation(&self) -> bool {
        let mut is_seen = vec![false; self.dims as usize];
        let is_new = |result: &AffineExpr| {
            let is_seen = result.as_dim().and_then(|dim| is_seen.get_mut(dim as usize));
            is_seen.is_some_and(|it| !std::mem::replace(it, true))
        };
        self.symbols == 0 && self.results.iter().all(is_new)
    }

    /// Whether it gives back each dimension once.
    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dims as usize && self.is_projected_permutation()
    }

    /// Its one result, if that is a number.
    pub fn as_constant(&self) -> Option<i64> {
        if let [only] = &self.results[..] { only.as_constant() } else { None }
    }

    /// Its results for the dimensions and then the symbols, if all are defined.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) = inputs.split_at_checked(self.dims as usize)?;
        self.results.iter().map(|result| result.evaluate(dims, symbols)).collect()
    }
}

impl IntegerSet {
    /// How many dimensions and symbols it takes.
    pub fn inputs(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether the dimensions and then the symbols meet every constraint, if all are defined.
    pub fn contains(&self, inputs: &[i64]) -> Option<bool> {
        let (dims, symbols) = inputs.split_at_checked(self.dims as usize)?;
        self.constraints.iter().try_fold(true, |all, (expr, is_equality)| {
            let value = expr.evaluate(dims, symbols)?;
            Some(all && if *is_equality { value == 0 } else { value >= 0 })
        })
    }
}

/// An expression as `d0 * c0 + d1 * c1 + ... + offset`, with no dimension in the other parts.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct LinearForm {
    /// The factor of each dimension.
    pub coefficients: Vec<AffineExpr>,
    /// The rest.
    pub offset: AffineExpr,
}

impl AffineExpr {
    /// Its linear form over `dims` dimensions, unless it divides one or takes its modulus.
    pub fn linear_form(&self, dims: u32) -> Option<LinearForm> {
        let mut form = LinearForm { coefficients: vec![0.into(); dims as usize], offset: 0.into() };
        form.add(self, 1.into()).map(|()| form)
    }
}

impl LinearForm {
    fn add(&mut self, term: &AffineExpr, factor: AffineExpr) -> Option<()> {
        if let Some((lhs, rhs)) = term.sides(AffineOperator::Add) {
            self.add(lhs, factor.clone())?;
            return self.add(rhs, factor);
        }
        if term.is_symbolic() {
            self.offset = self.offset.clone() + term.clone() * factor;
        } else if let Some(dim) = term.as_dim() {
            let coefficient = self.coefficients.get_mut(dim as usize)?;
            *coefficient = coefficient.clone() + factor;
        } else {
            let (lhs, rhs) = term.sides(AffineOperator::Mul).filter(|it| it.1.is_symbolic())?;
            self.add(lhs, factor * rhs.clone())?;
        }
        Some(())
    }
}
