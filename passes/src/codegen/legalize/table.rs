//! A target's legality table.

use ropt_dialects::arith;
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

/// What `legalize` does with an op of some type.
#[derive(Clone, Copy)]
pub enum Action {
    /// Nothing: the target has selection rules for it.
    Legal,
    /// It is done in this wider type.
    Promote(Type),
    /// It is rewritten into other ops by the shared rules.
    Expand,
    /// It becomes a call of this function.
    Library(&'static str),
    /// It is rewritten by these rules of the target.
    Custom(&'static [Pattern]),
}

/// A line of a legality table. The first that fits an op decides. Without one, the op is expanded, or
/// becomes a call of the C library.
///
/// The type of an op is that of its first operand; of a conversion from a float to an integer, that of
/// its result. Constants, selects, branches, calls and memory ops are legal for all register types.
pub struct Entry {
    /// The ops.
    pub ops: &'static [&'static OpDef],
    /// The types.
    pub types: &'static [Type],
    /// What is done.
    pub action: Action,
}

/// Makes a list of [`Entry`]s: `legality! { [AddI, SubI] on [I32, I64] => Legal; ... }`.
#[macro_export]
macro_rules! legality {
    ($([$($op:ty),* $(,)?] on [$($ty:ident),*] => $action:expr;)*) => {{
        use $crate::codegen::legalize::Action::*;
        vec![$($crate::codegen::legalize::Entry {
            ops: &[$(<$op as $crate::__ir::def::OpView>::DEF),*],
            types: &[$($crate::__ir::Type::$ty),*],
            action: $action,
        }),*]
    }};
}

/// The entries, indexed by op.
pub(super) struct Table(OpMap<SmallVec<[(Type, Action); 6]>>);

impl Table {
    pub(super) fn new(entries: &[Entry]) -> Self {
        let mut table: OpMap<SmallVec<_>> = OpMap::new();
        for entry in entries {
            for &op in entry.ops {
                table
                    .entry(op)
                    .or_default()
                    .extend(entry.types.iter().map(|&ty| (ty, entry.action)));
            }
        }
        Self(table)
    }

    #[inline]
    pub(super) fn action(&self, ir: &Ir, op: Op) -> Option<Action> {
        let (actions, ty) = (self.0.get(ir.def(op))?, deciding_type(ir, op)?);
        actions.iter().find(|&&(own, _)| own == ty).map(|&(_, action)| action)
    }
}

/// The type by which an op is looked up.
#[inline]
pub(super) fn deciding_type(ir: &Ir, op: Op) -> Option<Type> {
    let by_result = ir.is::<arith::FPToSI>(op) || ir.is::<arith::FPToUI>(op);
    Some(ir.ty(*if by_result { ir.results(op) } else { ir.operands(op) }.first()?))
}
