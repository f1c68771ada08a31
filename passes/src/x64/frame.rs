//! Stack frames. From the top: the return address, the saved registers, padding, and the locals. If the
//! stack pointer moves, `rbp` is saved first and then points at its old value.

use ropt_dialects::machine::{Address, Base, Register};
use ropt_dialects::x64::{self, Size::Quad, *};
use ropt_ir::Ir;

use crate::codegen::abi::align_up;
use crate::codegen::frame::{Frame, STACK_ALIGNMENT};

const WORD: i64 = 8;
const PAGE: i64 = 4096;

/// The bytes of the return address and of all that is pushed.
fn pushed_bytes(frame: &Frame) -> i64 {
    WORD * (1 + i64::from(frame.moves_stack) + frame.saved.len() as i64)
}

/// The distance from the caller's stack pointer to the one that the prologue leaves.
fn total_bytes(frame: &Frame) -> i64 {
    let is_aligned = frame.calls || frame.moves_stack || frame.locals > 0;
    align_up(pushed_bytes(frame) + frame.locals, if is_aligned { STACK_ALIGNMENT } else { WORD })
}

pub(super) fn address(frame: &Frame, place: Address<Register>) -> Address<Register> {
    let from_stack_pointer = frame.local_offset(place.base).unwrap_or(total_bytes(frame));
    let (base, offset) = match place.base {
        Base::Slot(_) | Base::Incoming if frame.moves_stack => {
            (RBP, from_stack_pointer - total_bytes(frame) + 2 * WORD)
        }
        _ => (RSP, from_stack_pointer),
    };
    Address { base: Base::Register(base), offset: place.offset.wrapping_add(offset), ..place }
}

/// Tells the unwinder how far the stack pointer is from the caller's, unless it goes by `rbp`.
fn note_depth(ir: &mut Ir, frame: &Frame, depth: i64) {
    if !frame.moves_stack {
        FrameAt::place(ir, RSP, depth);
    }
}

pub(super) fn prologue(ir: &mut Ir, frame: &Frame) {
    let mut depth = WORD;
    for &register in frame.moves_stack.then_some(&RBP).into_iter().chain(&frame.saved) {
        depth += WORD;
        Push::place(ir, register);
        if frame.moves_stack && register == RBP {
            FrameAt::place(ir, RSP, depth);
            SavedAt::place(ir, RBP, -depth);
            x64::Move::place(ir, Quad, RSP, RBP);
            FrameAt::place(ir, RBP, depth);
        } else {
            note_depth(ir, frame, depth);
            SavedAt::place(ir, register, -depth);
        }
    }
    let whole_pages = (total_bytes(frame) - depth) / PAGE * PAGE;
    if whole_pages > 0 {
        depth += whole_pages;
        Lea::place(ir, Quad, Address::new(Base::Register(RSP), -whole_pages), R11);
        if !frame.moves_stack {
            FrameAt::place(ir, R11, depth);
        }
        ProbeStack::place(ir, R11);
        note_depth(ir, frame, depth);
    }
    if depth < total_bytes(frame) {
        SubImm::place(ir, Quad, RSP, total_bytes(frame) - depth, RSP);
        note_depth(ir, frame, total_bytes(frame));
    }
}

pub(super) fn epilogue(ir: &mut Ir, frame: &Frame) {
    let mut depth = pushed_bytes(frame);
    if frame.moves_stack {
        Lea::place(ir, Quad, Address::new(Base::Register(RBP), 2 * WORD - depth), RSP);
    } else if depth < total_bytes(frame) {
        AddImm::place(ir, Quad, RSP, total_bytes(frame) - depth, RSP);
        note_depth(ir, frame, depth);
    }
    for &register in frame.saved.iter().rev() {
        depth -= WORD;
        Pop::place(ir, register);
        note_depth(ir, frame, depth);
    }
    if frame.moves_stack {
        Pop::place(ir, RBP);
        FrameAt::place(ir, RSP, WORD);
    }
}
