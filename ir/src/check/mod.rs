//! Finding wrong rewrites with the interpreter: in a whole pass, or in a single rule.

mod choices;
mod functions;
mod instance;
mod passes;
mod refinement;
mod rules;
mod samples;
mod trial;
mod world;

pub use functions::compare_functions;
pub use passes::PassChecker;
pub use rules::{Coverage, RuleChecker, RuleError};
