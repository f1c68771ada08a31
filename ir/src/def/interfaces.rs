//! The interfaces that the core knows. An interface is any type: an op lists a value of it under
//! `implements`, and generic code asks for it with [`OpDef::interface`](super::OpDef::interface).

use super::{AttrSlot, OperandSlot};
use crate::{Attr, FunctionType, Ident, Ir, Op, Region, Result, Type, Value};

/// A symbol with a signature, whose one region is its body or, in a declaration, empty.
pub struct FunctionLike {
    /// The function type.
    pub signature: AttrSlot,
    /// The array with a dictionary for each argument.
    pub arg_attrs: AttrSlot,
    /// The array with a dictionary for each result.
    pub result_attrs: AttrSlot,
}

impl FunctionLike {
    /// The function's type.
    pub fn signature<'c>(&self, ir: &Ir<'c>, op: Op) -> &'c FunctionType {
        let ty = ir.attr(op, self.signature).and_then(Attr::as_type);
        ty.and_then(|ty| ty.as_function(ir.cx())).expect("a verified function has a signature")
    }
}

/// What a call calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Callee {
    /// A function, by name.
    Symbol(Ident),
    /// A value of function type.
    Value(Value),
}

/// An op that calls a function and has its results.
pub struct CallLike {
    /// What it calls.
    pub callee: fn(&Ir, Op) -> Callee,
    /// What it passes.
    pub arguments: OperandSlot,
}

/// An op that may run its regions many times. What is defined outside them is the same on every trip.
pub struct LoopLike;

/// An op that does nothing but read its result from one place, or write one value there.
pub struct LoadOrStore {
    /// The memref or pointer. The operands after it say where in it.
    pub memory: OperandSlot,
    /// What a store writes.
    pub stored: Option<OperandSlot>,
}

impl LoadOrStore {
    /// For an op whose operands are the memory and the place.
    pub const LOAD: Self = Self { memory: OperandSlot(0), stored: None };
    /// For an op whose operands are the value, the memory and the place.
    pub const STORE: Self = Self { memory: OperandSlot(1), stored: Some(OperandSlot(0)) };
}

/// An op whose first result names memory of the same allocation as its first operand.
pub struct ViewLike;

/// An op that takes stack memory. If that holds just one value, the function gives its type.
pub struct StackCell(pub fn(&Ir, Op) -> Option<Type>);

/// An op without effects that is [speculatable](super::Traits::SPECULATABLE) only with some operands.
pub struct SpeculatableIf(pub fn(&Ir, Op) -> bool);

/// A check of an op's operands that looks far along their definitions. It runs after the op's own
/// `verify`, and all such checks in one run of the verifier share a memo, which keeps them linear.
pub struct OperandCheck(pub fn(&Ir, Op, &mut OperandMemo) -> Result);

/// What [`OperandCheck`]s have found out about values, as seen from a region.
pub type OperandMemo = hashbrown::HashMap<(Value, Option<Region>), u8>;
