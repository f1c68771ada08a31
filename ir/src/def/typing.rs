//! What an op's declaration says about the types of its operands and results.

use super::{OpDef, OperandSlot};
use crate::{Attr, AttrSlot, Context, Type, Types};

/// Gives the result types of an op from its operands' types and its attribute slots, or says what is
/// wrong in words that follow the op's name.
pub type InferTypes = fn(&Context, &[Type], &[Option<Attr>]) -> Result<Types, String>;

/// A set of types.
pub struct TypeConstraint {
    /// Completes "must be ...": "a vector".
    pub description: &'static str,
    /// Whether a type is in the set.
    pub test: fn(&Context, Type) -> bool,
    /// What all its types are. The parser refuses any other at once, and points at it.
    pub family: TypeFamily,
}

/// A broad kind of type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TypeFamily {
    /// Any type.
    Any,
    /// A vector.
    Vector,
    /// A memref of known rank.
    MemRef,
    /// A memref, ranked or not.
    AnyMemRef,
}

impl TypeClass {
    /// What a type should be, if it is not even of the right kind for this class.
    #[inline]
    pub(crate) fn gross_mismatch(&self, cx: &Context, ty: Type) -> Option<String> {
        if let TypeSource::Exact(wanted) = self.source {
            return (wanted != ty).then(|| wanted.show(cx));
        }
        let constraint = self.constraint?;
        let fits = match constraint.family {
            TypeFamily::Any => true,
            TypeFamily::Vector => ty.as_vector(cx).is_some(),
            TypeFamily::MemRef => ty.as_memref(cx).is_some(),
            TypeFamily::AnyMemRef => ty.is_memref(cx),
        };
        (!fits).then(|| constraint.description.into())
    }
}

/// A type that follows from another, such as a memref's element type.
pub struct TypeFunction {
    /// Completes "... of `memref`": "the element type".
    pub description: &'static str,
    /// The type, unless the argument is of the wrong kind.
    pub apply: fn(&Context, Type) -> Option<Type>,
}

/// Where the type of a [`TypeClass`] comes from.
#[derive(Clone, Copy)]
pub enum TypeSource {
    /// It is any one type.
    Free,
    /// Each value of the one group in this class has a type of its own.
    Each,
    /// It is always this.
    Exact(Type),
    /// It is always what this makes.
    Made(fn(&Context) -> Type),
    /// It follows from the type of another class.
    Derived(&'static TypeFunction, u8),
    /// It is the type of an attribute.
    Attr(AttrSlot),
}

/// Operands and results that have the same type.
pub struct TypeClass {
    /// Where the type comes from.
    pub source: TypeSource,
    /// What it must be.
    pub constraint: Option<&'static TypeConstraint>,
}

impl TypeSource {
    /// The type that this source demands, given the types known for the other classes.
    #[inline]
    pub(crate) fn implied(
        self,
        cx: &Context,
        attrs: &[Option<Attr>],
        classes: &[Option<Type>],
    ) -> Option<Type> {
        match self {
            TypeSource::Free | TypeSource::Each => None,
            TypeSource::Exact(ty) => Some(ty),
            TypeSource::Made(make) => Some(make(cx)),
            TypeSource::Derived(function, from) => {
                (function.apply)(cx, classes[usize::from(from)]?)
            }
            TypeSource::Attr(slot) => attrs[usize::from(slot.0)]?.ty(cx),
        }
    }
}

impl OpDef {
    /// Runs an op's `infer`, which may rely on the constraints of the operands.
    pub(crate) fn infer_with(
        &self,
        infer: InferTypes,
        cx: &Context,
        operands: &[Type],
        attrs: &[Option<Attr>],
    ) -> Result<Types, String> {
        for (slot, operand) in (0..).zip(self.operands) {
            let Some(wanted) = self.types[usize::from(operand.class)].constraint else { continue };
            let group = &operands[self.operand_range(cx, OperandSlot(slot), operands.len(), attrs)];
            if let Some(ty) = group.iter().find(|&&ty| !(wanted.test)(cx, ty)) {
                let (name, wanted) = (operand.name, wanted.description);
                return Err(format!("needs `{name}` to be {wanted}, not {}", ty.show(cx)));
            }
        }
        infer(cx, operands, attrs)
    }
}

/// Room for the type of each class of one op.
#[derive(Default)]
pub(crate) struct ClassTypes {
    few: [Option<Type>; 8],
    many: Vec<Option<Type>>,
}

impl ClassTypes {
    /// A `None` for each class.
    #[inline(always)]
    pub(crate) fn of(&mut self, def: &OpDef) -> &mut [Option<Type>] {
        self.few.get_mut(..def.types.len()).unwrap_or_else(|| {
            self.many.resize(def.types.len(), None);
            &mut self.many
        })
    }
}

/// Fills in the types of the classes that follow from the others. A class comes after its source.
#[inline]
pub(crate) fn infer_types(
    cx: &Context,
    def: &OpDef,
    attrs: &[Option<Attr>],
    classes: &mut [Option<Type>],
) {
    for (index, class) in def.types.iter().enumerate() {
        if classes[index].is_none() {
            classes[index] = class.source.implied(cx, attrs, classes);
        }
    }
}
