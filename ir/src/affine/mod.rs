//! Affine expressions, maps and integer sets.

mod expr;
mod map;
mod simplify;

pub use self::expr::{AffineExpr, AffineOperator};
pub use self::map::{AffineMap, IntegerSet};
