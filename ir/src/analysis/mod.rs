//! Facts about control flow and values. Each is a snapshot, which edits outdate.

mod cfg;
mod dataflow;
mod dominance;
mod int_range;
mod loops;
mod ranges;

pub use cfg::Cfg;
pub use dataflow::{Domain, Facts, Scope};
pub use dominance::Dominators;
pub use int_range::IntRange;
pub use loops::Loops;
pub use ranges::IntRanges;
