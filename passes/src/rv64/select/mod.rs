//! Instruction selection.

mod compare;
mod float;
mod integer;
mod memory;

use ropt_ir::rewrite::Pattern;

pub(super) static RULES: &[&[Pattern]] =
    &[integer::RULES, float::RULES, compare::RULES, memory::RULES];
