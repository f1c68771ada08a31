//! Finding wrong rewrites with the interpreter: in a whole pass, or in a single rule.

mod passes;

pub use passes::PassChecker;
