//! Instruction selection.

mod bits;
mod compare;
mod float;
mod integer;
mod memory;
pub(super) mod vector;

use ropt_ir::rewrite::Pattern;

pub(super) static RULES: &[&[Pattern]] = &[
    integer::RULES,
    bits::RULES,
    float::RULES,
    compare::RULES,
    memory::RULES,
    vector::integer::RULES,
    vector::masks::RULES,
    vector::convert::RULES,
    vector::lanes::RULES,
    vector::memory::RULES,
];
