//! A dialect.

use super::{EnumDef, OpDef, ParametricDef};
use crate::rewrite::Pattern;
use crate::{Attr, Ir, Type, Value};

/// Makes an op at the cursor whose result is a constant of a type, or declines with `None`.
pub type MaterializeConstant = fn(&mut Ir, Attr, Type) -> Option<Value>;

/// A named family of ops, types and attributes.
pub struct DialectDef {
    /// What its ops' names start with.
    pub name: &'static str,
    /// The `OPS` of each of its [`ops!`](crate::ops) blocks.
    pub ops: &'static [&'static [&'static OpDef]],
    /// Its types: the `TYPES` of an [`ops!`](crate::ops) block.
    pub types: &'static [&'static ParametricDef],
    /// Its attributes, other than enums: the `ATTRS` of such a block.
    pub attrs: &'static [&'static ParametricDef],
    /// Its enums and sets of flags.
    pub enums: &'static [&'static EnumDef],
    /// The [`rules!`](crate::rules) that bring its ops to their canonical form.
    pub canonical: &'static [&'static [Pattern]],
    /// Turns what its ops fold to into an op.
    pub materialize_constant: Option<MaterializeConstant>,
}

impl DialectDef {
    /// A dialect that has a name and nothing else.
    pub const fn named(name: &'static str) -> DialectDef {
        DialectDef {
            name,
            ops: &[],
            types: &[],
            attrs: &[],
            enums: &[],
            canonical: &[],
            materialize_constant: None,
        }
    }

    /// All its ops.
    pub fn op_defs(&self) -> impl Iterator<Item = &'static OpDef> + use<> {
        self.ops.iter().copied().flatten().copied()
    }
}
