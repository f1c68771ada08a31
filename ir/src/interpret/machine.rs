//! The state that the steps of a program work on.

use std::cell::Cell;
use std::io::Write;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Datum, Fault, Memory, Precision, Run};
use crate::{Context, Loc, Shape};

/// A register of the running function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Reg(pub(super) u32);

/// A short list of registers.
pub type Regs = SmallVec<[Reg; 4]>;

/// Registers, memory and output. `machine[reg]` reads or writes a register.
pub struct Machine<'a> {
    /// The memory.
    pub memory: Memory,
    pub(super) cx: &'a Context,
    /// The registers of all running functions; those of the innermost start at `base`.
    pub(super) registers: Vec<Datum>,
    pub(super) base: usize,
    pub(super) precision: Cell<Precision>,
    pub(super) broken_promise: Cell<Option<Loc>>,
    pub(super) output: Box<dyn Write + 'a>,
}

impl<'a> Machine<'a> {
    /// The context.
    #[inline]
    pub fn cx(&self) -> &'a Context {
        self.cx
    }

    /// The values of registers that hold an `index` each.
    #[inline]
    pub fn indices(&self, registers: &[Reg]) -> Run<Shape> {
        let mut indices = Shape::new();
        for &register in registers {
            indices.push(self[register].as_index()?);
        }
        Ok(indices)
    }

    /// Records that the op at `loc` was given operands that a pass may assume it never gets. The run goes
    /// on, since compiled code does, but a pass that changes it is not wrong.
    #[cold]
    pub fn break_promise(&self, loc: Loc) {
        self.broken_promise.update(|first| first.or(Some(loc)));
    }

    /// Writes to the program's standard output.
    pub fn print(&mut self, bytes: impl AsRef<[u8]>) -> Run {
        self.output.write_all(bytes.as_ref()).map_err(cannot_write)
    }
}

pub(super) fn cannot_write(error: std::io::Error) -> Fault {
    Fault::unsupported(format!("cannot write its output: {error}"))
}

impl Index<Reg> for Machine<'_> {
    type Output = Datum;

    #[inline]
    fn index(&self, register: Reg) -> &Datum {
        &self.registers[self.base + register.0 as usize]
    }
}

impl IndexMut<Reg> for Machine<'_> {
    #[inline]
    fn index_mut(&mut self, register: Reg) -> &mut Datum {
        &mut self.registers[self.base + register.0 as usize]
    }
}
