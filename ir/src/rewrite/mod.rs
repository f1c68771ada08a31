//! Patterns, and the two drivers that apply them: greedy rewriting and dialect conversion.

mod casts;
mod conversion;
mod enclose;
mod greedy;
mod materialization;
mod pattern;
pub mod terms;

pub use casts::TypeConverter;
pub use conversion::{Conversion, Legality, Order};
pub use greedy::{rewrite_and_tidy, rewrite_greedily};
pub use materialization::Unmaterialized;
pub use pattern::{Decline, Outcome, Pattern, PatternSet, Term};
