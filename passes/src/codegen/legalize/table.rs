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

/// A line of a legality table. The first that fits an op decides. Without one, the op is promoted to an
/// integer type for which it is legal, or becomes a call of the C library, or is expanded.
///
/// The type of an op is that of its first operand; of a conversion from a float to an integer, that of
/// its result. Constants, selects, branches, calls and memory ops are legal for all scalar register
/// types. `docs/vectors.md` lists the ops on vectors, and their types.
pub struct Entry {
    /// The ops.
    pub ops: &'static [&'static OpDef],
    /// The types, or those of the lanes.
    pub types: &'static [Type],
    /// The sizes in bytes of the vectors, or none for scalars.
    pub bytes: &'static [u32],
    /// What is done.
    pub action: Action,
}

/// Makes a list of [`Entry`]s: `legality! { [AddI, SubI] on [I32, I64] => Legal; ... }`. For vectors,
/// the sizes of the registers follow: `[AddI] on [I8, I32] in [16, 32] => Legal;`.
#[macro_export]
macro_rules! legality {
    ($([$($op:ty),* $(,)?] on [$($ty:ident),*] $(in $bytes:expr)? => $action:expr;)*) => {{
        use $crate::codegen::legalize::Action::*;
        vec![$($crate::codegen::legalize::Entry {
            ops: &[$(<$op as $crate::__ir::def::OpView>::DEF),*],
            types: &[$($crate::__ir::Type::$ty),*],
            bytes: [$(&$bytes[..],)? &[][..]][0],
            action: $action,
        }),*]
    }};
}

/// The entries, indexed by op: the type of a lane, the number of lanes or 0 for a scalar, and the action.
pub(super) struct Table(OpMap<SmallVec<[(Type, u32, Action); 6]>>);

impl Table {
    pub(super) fn new(entries: &[Entry]) -> Self {
        let mut table: OpMap<SmallVec<_>> = OpMap::new();
        for entry in entries {
            for &op in entry.ops {
                let actions = table.entry(op).or_default();
                for &ty in entry.types {
                    let lane_bytes = ty.bit_width().unwrap_or(64).div_ceil(8);
                    let counts = entry.bytes.iter().map(|bytes| bytes / lane_bytes);
                    let counts = counts.chain(entry.bytes.is_empty().then_some(0));
                    actions.extend(counts.map(|count| (ty, count, entry.action)));
                }
            }
        }
        Self(table)
    }

    #[inline]
    pub(super) fn action(&self, ir: &Ir, op: Op) -> Option<Action> {
        self.0.get(ir.def(op))?;
        self.find(ir.cx(), ir.def(op), deciding_type(ir, op)?)
    }

    /// The action for a kind of op on a type.
    #[inline]
    pub(super) fn find(&self, cx: &Context, def: &'static OpDef, ty: Type) -> Option<Action> {
        let key = match ty.as_vector(cx) {
            Some(vector) => (vector.element, *vector.shape.first()? as u32),
            None => (ty, 0),
        };
        self.0.get(def)?.iter().find(|entry| (entry.0, entry.1) == key).map(|entry| entry.2)
    }
}

/// The type by which an op is looked up.
#[inline]
pub(super) fn deciding_type(ir: &Ir, op: Op) -> Option<Type> {
    let by_result = goes_by_result(ir.def(op));
    Some(ir.ty(*if by_result { ir.results(op) } else { ir.operands(op) }.first()?))
}

/// Whether an op is looked up by the type of its result.
#[inline]
pub(super) fn goes_by_result(def: &OpDef) -> bool {
    def == arith::FPToSI::DEF || def == arith::FPToUI::DEF
}
