//! The IR of ropt: storage, types and attributes, op declarations, syntax, verification, rewriting
//! and passes. It knows only the [`builtin`] dialect.

pub mod affine;
pub mod analysis;
mod attrs;
pub mod builtin;
pub mod check;
mod context;
mod decimal;
pub mod def;
mod dense;
pub mod diagnostic;
mod float;
mod intern;
pub mod interpret;
mod macros;
pub mod parse;
pub mod pass;
pub mod prelude;
pub mod print;
pub mod rewrite;
mod source;
mod split;
mod stack;
mod storage;
mod symbols;
mod types;
mod verify;

pub use affine::{AffineExpr, AffineMap, AffineOperator, IntegerSet};
pub use attrs::{Attr, AttrKind, NamedAttr, StridedLayout, sign_extend, zero_extend};
pub use context::{Context, Ident};
pub use def::{AttrSlot, OperandSlot, RegionSlot, ResultSlot, SuccessorSlot};
pub use dense::DenseElements;
pub use diagnostic::{Diagnostic, Result, Severity};
pub use float::FloatFormat;
pub use intern::name_hash;
#[doc(hidden)]
pub use ropt_macros as __macros;
pub use source::{Loc, Location, SourceFile, SourceId};
pub use stack::with_stack;
pub use storage::{
    Block, Cursor, Handle, Ir, Mapping, NewOp, Op, Origin, Region, SideTable, Use, Value, Values,
};
pub use symbols::{SymbolTable, Symbols, Visibility};
pub use types::*;
pub use verify::{verify, verify_without_symbols};
