//! The canonical forms of `mem`.

use ropt_ir::prelude::*;

use super::*;

rules! {
    /// Address arithmetic that changes nothing.
    pub static RULES;

    Offset(base, 0) => base;
    SpaceCast(pointer: T): T => pointer;
}
