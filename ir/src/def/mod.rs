//! Declarations of dialects, ops, types and attributes: static data that one shared engine reads.

mod attr_type;
pub mod attr_types;
pub mod constraints;
mod dialect;
mod enums;
mod flow;
mod format;
mod interfaces;
mod op;
mod parametric;
mod traits;
mod typing;

pub use attr_type::{AttrCodec, AttrType};
pub use dialect::{DialectDef, MaterializeConstant};
pub use enums::{EnumDef, EnumStorage};
pub use flow::{Chooses, InferRange, KeepsOperand, Passes, RangeQuery, RegionFlow};
pub use format::{Directive, Format, Slot};
pub use interfaces::*;
pub(crate) use op::even_group;
pub use op::*;
pub use parametric::{ParametricDef, ParseParameters, TypeView, VerifyParameters};
pub use traits::{Effect, EffectKind, Traits};
pub(crate) use typing::{ClassTypes, infer_types};
pub use typing::{InferTypes, TypeClass, TypeConstraint, TypeFamily, TypeFunction, TypeSource};
