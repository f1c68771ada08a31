//! The canonical forms of `affine`.

mod compose;
mod digits;
mod sums;
mod users;

use ropt_ir::prelude::*;

use super::*;
use crate::memref::canonical::{constant_element, look_through_casts};
use crate::scf::canonical::branches;

rules! {
    /// Maps absorb the constants and the `affine.apply`s that they are given, and are simplified.
    pub static RULES;

    Apply => fn users::apply;
    Min => fn users::extreme;
    Max => fn users::extreme;
    For => fn users::bounds;
    For => fn users::trips;
    Parallel => fn users::parallel_bounds;
    If => fn users::condition;
    If => fn branches::unused_results;
    If => fn branches::same_outer_value;
    If => fn branches::hollow_else;
    for Access in [Load, Store, VectorLoad, VectorStore, Prefetch] { Access => fn users::subscript; }
    for Access in [Load, Store, Prefetch, DmaStart, DmaWait] { Access => fn look_through_casts; }
    Load => fn load_constant;

    DelinearizeIndex => fn digits::plain_delinearize;
    DelinearizeIndex => fn digits::undo_linearize;
    LinearizeIndex => fn digits::plain_linearize;
    LinearizeIndex => fn digits::undo_delinearize;
}

fn load_constant(ir: &mut Ir, env: &mut Env, op: Load) -> Outcome {
    constant_element(ir, env, op.op(), |ir| op.map(ir).evaluate(&[]))
}
