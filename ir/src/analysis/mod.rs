//! Facts about control flow. Each is a snapshot, which edits to blocks and branches outdate.

mod cfg;
mod dominance;
mod loops;

pub use cfg::Cfg;
pub use dominance::Dominators;
pub use loops::Loops;
