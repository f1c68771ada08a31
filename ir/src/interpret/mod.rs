//! The interpreter, and the meanings of ops that it shares with the constant folder.
//!
//! An op joins by listing one of two interfaces under `implements`.
//!
//! [`LaneMeaning`] is for an op without effects that works on scalars, or lane by lane. It reads exact
//! numbers, and `?` passes poison on.
//!
//! [`Meaning`] is for any other op. It runs once for each op, reads what it needs from the IR, and adds
//! steps to the function's [`Code`]. The steps run on a [`Machine`], whose registers hold [`Datum`]s.
//!
//! ```
//! use ropt_ir::interpret::{Code, Datum, LaneMeaning, Meaning, Run};
//! use ropt_ir::prelude::*;
//!
//! ops! {
//!     dialect "toy";
//!
//!     /// The mean of two signed integers, rounded down.
//!     op Mean = "mean" <T: INTEGER_LIKE> (lhs: T, rhs: T) -> (result: T) {
//!         traits: [PURE, ELEMENTWISE],
//!         implements: [LaneMeaning(|lane| lane.int((lane.signed(0)? + lane.signed(1)?) >> 1))],
//!     }
//!
//!     /// A vector with its lanes in the opposite order.
//!     op Reverse = "reverse" <T: VECTOR> (input: T) -> (result: T) {
//!         traits: [PURE],
//!         implements: [Meaning(reverse)],
//!     }
//! }
//!
//! fn reverse(code: &mut Code, _: &Ir, op: Op) -> Run {
//!     code.compute(op, |_, operands| Ok(Datum::vector(operands[0].lanes().iter().rev().cloned())))
//! }
//! ```

mod code;
mod datum;
mod encoding;
mod fault;
mod floats;
mod int;
mod lane;
mod machine;
mod memory;
mod memref;
mod run;

pub use code::{Code, Label, Meaning};
pub use datum::{Datum, Poison};
pub use encoding::Encoding;
pub use fault::{Fault, FaultKind, Run};
pub use floats::{Round, decode_float, encode_float};
pub use int::Int;
pub use lane::{Lane, LaneMeaning, LaneOp, LaneResult, Precision, Stop, TargetDependent};
pub use machine::{Machine, Reg, Regs};
pub use memory::{Memory, Storage};
pub use memref::MemRef;
pub use run::{Fragment, Halt, Interpreter};
