//! The canonical forms of `scf`, and the parts of them that `affine` shares.

pub(crate) mod branches;
pub(crate) mod counted;
mod parallel;
mod whiles;

use ropt_ir::prelude::*;

use super::*;

rules! {
    /// Control flow whose path is known, and values that need not flow through it.
    pub static RULES;

    If => fn branches::known_condition;
    If => fn branches::negated_condition;
    If => fn branches::unused_results;
    If => fn branches::select_outer_values;
    If => fn branches::hollow_else;
    If => fn branches::condition_in_branches;
    If => fn branches::join_with_previous;
    If => fn branches::join_with_nested;
    IndexSwitch => fn branches::known_case;
    IndexSwitch => fn branches::unused_results;
    IndexSwitch => fn branches::same_outer_value;
    ExecuteRegion => fn branches::dissolve;
    ExecuteRegion => fn branches::unused_results;
    ExecuteRegion => fn branches::same_outer_value;
    for Op in [If, IndexSwitch, ExecuteRegion] { Op => fn branches::twin_results; }

    For => fn counted::simplify_for;
    While => fn whiles::never_repeats;
    While => fn whiles::condition_in_body;
    While => fn whiles::needless_carried;
    While => fn whiles::needless_forwarded;
    While => fn whiles::sink_guarded_work;
    Parallel => fn parallel::short_dimensions;
    Parallel => fn parallel::join_with_nested;
    Forall => fn parallel::simplify_forall;
}
