//! `scf` to `cf`. Parallel loops become sequential ones first.

mod branches;
mod counted;
mod parallel;
mod splice;

use ropt_dialects::scf;
use ropt_ir::prelude::*;

use super::{Lowering, PartialConversion};

/// Its part in the `lower` stage.
pub static LOWERING: Lowering = Lowering { patterns: &[PATTERNS, TO_SEQUENTIAL], ..Lowering::NONE };

/// `--convert-scf-to-cf`.
pub const PASS: PassDef = PassDef::new(
    "convert-scf-to-cf",
    "Turns structured loops and conditionals into branches",
    |_| {
        Ok(Box::new(
            PartialConversion::new("convert-scf-to-cf", &[PATTERNS, TO_SEQUENTIAL]).making_blocks(),
        ))
    },
);

rules! {
    static PATTERNS;

    scf::For => fn counted::lower_for;
    scf::While => fn branches::lower_while;
    scf::If => fn branches::lower_if;
    scf::IndexSwitch => fn branches::lower_index_switch;
    scf::ExecuteRegion => fn branches::lower_execute_region;
}

rules! {
    pub(crate) static TO_SEQUENTIAL;

    scf::Parallel => fn parallel::lower_parallel;
    scf::Forall => fn parallel::lower_forall;
}
