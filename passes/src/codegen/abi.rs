//! The terms in which a target states its calling convention.

use ropt_dialects::machine::Register;
pub use ropt_ir::def::Callee;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

pub use crate::layout::align_up;

/// The attribute of an argument or a result that is passed extended with its sign.
pub const SIGN_EXTEND: &str = "llvm.signext";
/// The attribute of one that is passed extended with zeros.
pub const ZERO_EXTEND: &str = "llvm.zeroext";
/// The attribute of the low word of an integer of two words. The high word comes next.
pub const PAIR: &str = "ropt.pair";

/// What is passed and returned, in types that fit registers. Pointers are integers here.
pub struct Signature<'a> {
    /// The arguments.
    pub arguments: &'a [Type],
    /// The position of the low word of each argument that is an integer of two words, such as C's
    /// `__int128`, or its `long long` on a 32-bit target. The high word comes next.
    pub pairs: &'a [usize],
    /// For a function of a variable number of arguments, how many it always takes.
    pub fixed: Option<usize>,
    /// The results.
    pub results: &'a [Type],
}

/// Where one argument goes.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// In a register. A float in an integer register goes as its bits.
    Register(Register),
    /// On the stack, at this offset from the first argument there.
    Stack(i64),
}

/// Where the results go.
pub enum Results {
    /// Each in a register.
    Registers(SmallVec<[Register; 2]>),
    /// In the caller's memory, laid out as a C struct.
    Memory {
        /// The register in which the caller passes its address.
        address: Register,
        /// The register in which the function gives the address back, if it must.
        returned_in: Option<Register>,
    },
}

/// Where all that a call passes and returns goes.
pub struct Placement {
    /// The arguments.
    pub arguments: SmallVec<[Place; 8]>,
    /// The bytes of the arguments on the stack.
    pub stack_bytes: i64,
    /// The results.
    pub results: Results,
    /// A number that the caller also passes, as an `i32`.
    pub implicit: Option<(Register, i64)>,
    /// What an integer that is marked `llvm.signext` or `llvm.zeroext` is widened to.
    pub extended: Type,
    /// The integer type that is widened with its sign, whatever it is marked.
    pub always_signed: Option<Type>,
}

/// Hands out argument registers in order, and then the stack.
pub struct InOrder {
    /// The integer registers that are left.
    pub integers: &'static [Register],
    /// The float registers that are left.
    pub floats: &'static [Register],
    /// The bytes of the stack that are taken.
    pub stack_bytes: i64,
}

impl InOrder {
    /// The next register for a type, if one is left.
    pub fn register(&mut self, ty: Type) -> Option<Register> {
        let left = if ty.int_width().is_some() { &mut self.integers } else { &mut self.floats };
        left.split_off_first().copied()
    }

    /// The next register for a type, or else `bytes` of the stack, aligned to their size.
    pub fn place(&mut self, ty: Type, bytes: i64) -> Place {
        self.register(ty).map(Place::Register).unwrap_or_else(|| {
            self.stack_bytes = align_up(self.stack_bytes, bytes) + bytes;
            Place::Stack(self.stack_bytes - bytes)
        })
    }

    /// Two words of `bytes` each: both in registers, or else both on the stack,
    /// aligned to their joint size. A register that is passed over stays free.
    pub fn place_pair(&mut self, word: Type, bytes: i64) -> [Place; 2] {
        if self.integers.len() >= 2 {
            return [(); 2].map(|()| self.place(word, bytes));
        }
        self.stack_bytes = align_up(self.stack_bytes, 2 * bytes) + 2 * bytes;
        [2, 1].map(|left| Place::Stack(self.stack_bytes - left * bytes))
    }
}
