//! Affine maps and integer sets.

use super::AffineExpr;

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
