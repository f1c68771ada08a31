//! Instruction selection.

mod compare;
mod float;
mod integer;
mod lanes;
mod memory;
mod shuffle;
mod vector;

use ropt_ir::rewrite::Pattern;

pub(super) static RULES: &[&[Pattern]] =
    &[integer::RULES, float::RULES, compare::RULES, memory::RULES, vector::RULES, lanes::RULES];
