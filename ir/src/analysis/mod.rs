//! Facts about control flow and values. Each is a snapshot, which edits outdate.

mod cfg;
mod dominance;
mod dataflow;
mod int_range;
mod loops;
mod ranges;

pub use cfg::Cfg;
pub use dominance::Dominators;
pub use loops::Loops;
pub use dataflow::{Domain, Facts, Scope};
pub use int_range::IntRange;
pub use ranges::IntRanges;
