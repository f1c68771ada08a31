//! Passes, what they may ask of their surroundings, and the manager that runs them in parallel.

mod blame;
mod env;
mod local;
mod manager;
mod pipeline;
mod registry;
mod threads;
mod units;

pub use blame::FiredRules;
pub use env::{Env, Settings};
pub use manager::{Nested, Observer, PassManager};
pub use pipeline::Pipeline;
pub use registry::{CreatePass, PassArgs, PassDef, RunPass};

use crate::{Ir, Op, Result};

/// A transformation of the ops in an op.
pub trait Pass: Send + Sync {
    /// Its name on the command line.
    fn name(&self) -> &str;

    /// Whether it needs only one top-level op of a module at a time. Such a pass runs in parallel, and
    /// its `root` is then a small module that holds one or a few of those ops. It may replace them and add
    /// others. It sees the rest of the module through [`Env::symbol`], and adds to it through
    /// [`Env::request`].
    fn is_local(&self) -> bool {
        true
    }

    /// A pass that is not local, and that a manager runs right before this one.
    fn prelude(&self) -> Option<&dyn Pass> {
        None
    }

    /// Whether it only runs other passes. Observers then see those in its place.
    fn is_group(&self) -> bool {
        false
    }

    /// Before a local pass runs, lets it divide the top-level ops of its small module into more, and tell
    /// whether it did. This pass and the later ones then take those in parallel.
    fn divide(&self, _ir: &mut Ir, _env: &mut Env) -> Result<bool> {
        Ok(false)
    }

    /// Transforms the ops in `root`.
    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result;
}
