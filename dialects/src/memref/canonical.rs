//! The canonical forms of `memref`.

use ropt_ir::prelude::*;

use super::*;

rules! {
    /// What a memref's type already tells.
    pub static RULES;

    Dim(_: T, int(dim)) if static_size(ir, T, dim).is_some() => { static_size(ir, T, dim).unwrap_or_default() };
    Rank(_: T) if T.shape(ir.cx()).is_some() => { T.shape(ir.cx()).unwrap_or_default().len() as i64 };
    Cast(x: T): T => x;
    Cast(Cast(x: T)): T => x;
    Dim(Cast(x: T), dim) if T.shape(ir.cx()).is_some_and(|shape| !shape.is_empty()) => Dim(x, dim);
}

fn static_size(ir: &Ir, memref: Type, dim: i64) -> Option<i64> {
    memref.shape(ir.cx())?.get(usize::try_from(dim).ok()?).copied().filter(|&size| size != DYNAMIC)
}
