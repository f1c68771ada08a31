//! What all machine dialects share: the table of instructions, and the `mc` dialect.
//!
//! A machine op has two forms. Up to register allocation it is an SSA op on values of ordinary types.
//! After it, it has no operands or results, and names registers.

mod address;
#[doc(hidden)]
pub mod attrs;
#[doc(hidden)]
pub mod builder;
mod dispatch;
mod instruction;
mod ops;
mod syntax;
mod verify;
mod view;

pub use address::{Address, Base, Extension};
pub use instruction::*;
pub use ops::*;
use ropt_ir::def::DialectDef;
pub use view::MachineOp;

/// The `mc` dialect.
pub static DIALECT: DialectDef = DialectDef { ops: &[OPS], ..DialectDef::named("mc") };

/// Declares a machine dialect's instructions, one per row. `OPS` lists them.
///
/// ```text
/// instructions! {
///     dialect "x64", register_name;
///
///     Add(w: Size, a: GPR(w), b: GPR(w)) -> (d: GPR(w) = a) [flags] "add{w} {b}, {d}";
///     Load(w: Size, m: address) -> (d: GPR(w)) [reads] "mov{w} {m}, {d}";
/// }
/// ```
///
/// `register_name` is a [`RegisterName`]. A row gives the op `x64.add`, and the view `Add`, whose
/// `describe` takes the inputs with values, for rules, and whose `place` takes all fields with registers.
///
/// | Field | Is |
/// |---|---|
/// | `a: GPR`, `a: RCX` | A register of a [`RegisterClass`], or one [`Register`] |
/// | `a: GPR(32)`, `a: GPR(w)` | The same, named at that width, or at the value of the keyword `w` |
/// | `a: late GPR` | An operand that is still read after a result is written |
/// | `d: early GPR` | A result that is written before all operands are read |
/// | `d: GPR = a` | A result in the register of the operand `a` |
/// | `t: temporary GPR` | A register that the instruction overwrites, and that is no result. It may be `early` |
/// | `n: immediate`, `f: symbol`, `to: label` | An `i64`, a symbol, a successor |
/// | `to: table` | A [`Table`], whose blocks are the successors |
/// | `m: address` | An [`Address`]; one per row |
/// | `w: Size` | A case of an [`enum_attr!`](ropt_ir::enum_attr) that is stored as `Bare`. The assembly leaves out a first `_`, as of `_4s` |
///
/// The brackets hold [`Properties`], in lower case. In the text, `{a}` is a field, `{a:8}` a register at
/// another width, `{m..}` an address without its closing bracket, `{m.base}` and `{m.offset}` its parts,
/// `{{` and `}}` are braces, and `; ` starts a new line. No condition flag lives from one op to the next:
/// a compare and what tests it are one row. Only a peephole pass, which runs last, may drop the compare.
///
/// # Two encodings in one row
///
/// ```text
/// dialect "x64", register_name, variant "vex";
///
/// AddLanes(a: XMM, b: XMM) -> (d: XMM ~ a) "<v>paddd {b}, <{a}, >{d}";
/// ```
///
/// A row with angle brackets gives two ops. `x64.add_lanes` leaves out what is in them, and reads `~` as
/// `=`. Its [`Instruction::variant`], `x64.vex.add_lanes`, has all of the text, and any register for `d`.
#[macro_export]
macro_rules! instructions {
    ($($rows:tt)*) => { $crate::__ir::__macros::instructions! { [$crate] $($rows)* } };
}
