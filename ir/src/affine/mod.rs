//! Affine expressions, maps and integer sets.

use std::sync::Arc;

/// An expression over dimensions and symbols.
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
    /// Whether it gives back its dimensions in order.
    pub fn is_identity(&self) -> bool {
        self.results.iter().cloned().eq((0..self.dims).map(AffineExpr::Dim))
    }
}
