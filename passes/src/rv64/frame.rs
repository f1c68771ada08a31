//! Stack frames. From the top: the return address, the saved registers, padding, and the locals. If the
//! stack pointer moves, `s0` holds the caller's.

use ropt_dialects::machine::{Address, Base, Register};
use ropt_dialects::rv64::Size::{Doubleword, Word};
use ropt_dialects::rv64::*;
use ropt_ir::Ir;

use super::operands::{IMMEDIATES, split};
use crate::codegen::abi::align_up;
use crate::codegen::frame::{Frame, Move, STACK_ALIGNMENT};

const WORD: i64 = 8;
/// A call touches no stack, so a function and one that it calls may each leave this much untouched.
const HALF_PAGE: i64 = 2048;

pub(super) fn copy(ir: &mut Ir, copy: Move) {
    let size = |bytes| if bytes <= 4 { Word } else { Doubleword };
    match copy {
        Move::Copy { from, to, .. } if to.class() == GPR => Mv::place(ir, from, to),
        Move::Copy { from, to, .. } => Fmv::place(ir, from, to),
        Move::Spill { from, to, .. } if from.class() == GPR => {
            Store::place(ir, Doubleword, from, to)
        }
        Move::Spill { from, to, bytes } => StoreFloat::place(ir, size(bytes), from, to),
        Move::Reload { from, to, .. } if to.class() == GPR => Load::place(ir, Doubleword, from, to),
        Move::Reload { from, to, bytes } => LoadFloat::place(ir, size(bytes), from, to),
    };
}

/// Each register that is saved, and its distance from the caller's stack pointer.
fn saved(frame: &Frame) -> impl Iterator<Item = (Register, i64)> {
    let links = [frame.calls.then_some(RA), frame.moves_stack.then_some(S0)];
    links.into_iter().flatten().chain(frame.saved.iter().copied()).zip((1..).map(|at| -WORD * at))
}

/// The distance from the caller's stack pointer to the one that the prologue leaves, and how much of it
/// is taken before the registers are saved. That keeps them within an immediate.
fn depths(frame: &Frame) -> (i64, i64) {
    let saves = usize::from(frame.calls) + usize::from(frame.moves_stack) + frame.saved.len();
    let top = align_up(WORD * saves as i64, STACK_ALIGNMENT);
    let total = top + frame.locals;
    (total, if total < HALF_PAGE { total } else { top })
}

/// A register and an immediate that add up to `base + offset`. If need be, `t6` is made that register.
fn within_reach(ir: &mut Ir, base: Register, offset: i64) -> (Register, i64) {
    if IMMEDIATES.contains(&offset) {
        return (base, offset);
    }
    let (upper, lower) = split(offset);
    Lui::place(ir, upper, T6);
    Add::place(ir, T6, base, T6);
    (T6, lower)
}

fn add(ir: &mut Ir, base: Register, offset: i64, to: Register) {
    let (base, rest) = within_reach(ir, base, offset);
    if base != to || rest != 0 {
        Addi::place(ir, base, rest, to);
    }
}

pub(super) fn address(ir: &mut Ir, frame: &Frame, place: Address<Register>) -> Address<Register> {
    let (total, _) = depths(frame);
    let from_stack_pointer = frame.local_offset(place.base).unwrap_or(total);
    let (base, offset) = match place.base {
        Base::Slot(_) | Base::Incoming if frame.moves_stack => (S0, from_stack_pointer - total),
        _ => (SP, from_stack_pointer),
    };
    let (base, offset) = within_reach(ir, base, place.offset.wrapping_add(offset));
    Address { base: Base::Register(base), offset, ..place }
}

fn dwarf_number(register: Register) -> i64 {
    i64::from(register.number()) + if register.class() == GPR { 0 } else { 32 }
}

fn on_stack(offset: i64) -> Address<Register> {
    Address::new(Base::Register(SP), offset)
}

pub(super) fn prologue(ir: &mut Ir, frame: &Frame) {
    let (total, first) = depths(frame);
    if first > 0 {
        Addi::place(ir, SP, -first, SP);
        FrameAt::place(ir, SP, first);
    }
    for (from, offset) in saved(frame) {
        copy(ir, Move::Spill { from, to: on_stack(first + offset), bytes: WORD });
        SavedAt::place(ir, dwarf_number(from), offset);
    }
    if frame.moves_stack {
        Addi::place(ir, SP, first, S0);
        FrameAt::place(ir, S0, 0);
    }
    let note_depth = |ir: &mut Ir, base, depth| {
        if !frame.moves_stack {
            FrameAt::place(ir, base, depth);
        }
    };
    let probed = (total - first) / HALF_PAGE * HALF_PAGE;
    if probed > 0 {
        add(ir, SP, -probed, T6);
        note_depth(ir, T6, first + probed);
        ProbeStack::place(ir, T6);
    }
    if first < total {
        add(ir, SP, first + probed - total, SP);
        note_depth(ir, SP, total);
    }
}

pub(super) fn epilogue(ir: &mut Ir, frame: &Frame) {
    let (total, first) = depths(frame);
    if frame.moves_stack || first < total {
        let (base, depth) = if frame.moves_stack { (S0, 0) } else { (SP, total) };
        add(ir, base, depth - first, SP);
        FrameAt::place(ir, SP, first);
    }
    for (to, offset) in saved(frame) {
        copy(ir, Move::Reload { from: on_stack(first + offset), to, bytes: WORD });
        Restored::place(ir, dwarf_number(to));
    }
    if first > 0 {
        Addi::place(ir, SP, first, SP);
        FrameAt::place(ir, SP, 0);
    }
}
