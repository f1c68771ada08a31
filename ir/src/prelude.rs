//! What a file that declares ops or writes rules needs: `use ropt::prelude::*`.

pub use crate::def::attr_types::*;
pub use crate::def::constraints::*;
pub use crate::def::{
    AttrCodec, AttrType, CallLike, Callee, DialectDef, Directive, EffectKind, FunctionLike, OpDef,
    OpView, ParametricDef, Slot, Traits, TypeConstraint, TypeFunction,
};
pub use crate::parse::{ParsedOp, Parser, TokenKind};
pub use crate::pass::{Env, Pass, PassDef};
pub use crate::print::{Printer, RegionStyle, ResultNames};
pub use crate::rewrite::terms::int;
pub use crate::rewrite::{Decline, Outcome, Pattern};
pub use crate::{
    Attr, AttrKind, AttrSlot, Block, Context, Cursor, DYNAMIC, Diagnostic, Ident, Ir, Loc, NewOp,
    Op, OperandSlot, Origin, Region, Result, ResultSlot, Shape, Symbols, Type, TypeKind, Types,
    Value, Values, attr_type, ensure, enum_attr, flags_attr, ops, rules, type_constraints,
};
