//! Stack frames. From the top: the saved registers, and the locals. If the stack pointer moves, `x29` and
//! `x30` are saved lowest, and `x29` points at them.

use ropt_dialects::a64::{self, Size::Full, *};
use ropt_dialects::machine::{Address, Base, FieldKind, MachineOp, Register};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::immediates::{Moves, is_addend, is_offset, is_pair_offset};
use crate::codegen::abi::align_up;
use crate::codegen::frame::{self as shared, Frame, STACK_ALIGNMENT};

const WORD: i64 = 8;
const PAGE: i64 = 4096;
/// How far a function may lower the stack pointer without touching the stack, as GCC also assumes.
const UNTOUCHED: i64 = 1024;
/// The furthest that `stp` and `ldp` reach.
const PAIR_REACH: i64 = 504;

static PAIRS: [&OpDef; 5] =
    [LoadPair::DEF, LoadFloatPair::DEF, StorePair::DEF, StoreFloatPair::DEF, StoreZeroPair::DEF];

pub(super) fn copy(ir: &mut Ir, copy: shared::Move) {
    let format = |bytes: i64| Format::from_bits(8 * bytes as u32).unwrap_or(Format::Quad);
    match copy {
        shared::Move::Copy { from, to, .. } if to.class() == GPR => {
            a64::Move::place(ir, Full, from, to)
        }
        shared::Move::Copy { from, to, .. } => MoveFloat::place(ir, from, to),
        shared::Move::Spill { from, to, .. } if from.class() == GPR => {
            Store::place(ir, Full, from, to)
        }
        shared::Move::Spill { from, to, bytes } => StoreFloat::place(ir, format(bytes), from, to),
        shared::Move::Reload { from, to, .. } if to.class() == GPR => {
            Load::place(ir, Full, from, to)
        }
        shared::Move::Reload { from, to, bytes } => LoadFloat::place(ir, format(bytes), from, to),
    };
}

/// Makes `to` the sum of `from` and any number. It may overwrite the scratch register.
fn add(ir: &mut Ir, mut from: Register, number: i64, to: Register) {
    let size = number.unsigned_abs();
    if size >= 1 << 24 {
        let Moves { size, first, patches } = Moves::of(number, Full);
        MoveImm::place(ir, size, first, SCRATCH);
        for (bits, at) in patches {
            MoveKeep::place(ir, size, SCRATCH, bits, at, SCRATCH);
        }
        Add::place(ir, Full, from, SCRATCH, to);
        return;
    }
    let place = if number < 0 { SubImm::place } else { AddImm::place };
    for part in [size & !0xfff, size & 0xfff].into_iter().filter(|&part| part != 0) {
        place(ir, Full, from, part as i64, to);
        from = to;
    }
    if from != to {
        a64::Move::place(ir, Full, from, to);
    }
}

/// The bytes that an instruction with an address reads or writes for each register; `None` if it only computes the address.
pub(super) fn access_bytes(ir: &Ir, it: MachineOp) -> Option<i64> {
    let FieldKind::Keyword { slot, id, .. } = it.fields.first()?.kind else { return None };
    Some(i64::from(ir.attr(it.op, slot)?.as_enumerant(id)? / 8)).filter(|&bytes| bytes > 0)
}

/// The registers that a function saves, from the lowest address up.
fn saved(frame: &Frame) -> SmallVec<[Register; 24]> {
    let linked = frame.calls || frame.moves_stack;
    let record = frame.moves_stack.then_some(FP).into_iter().chain(linked.then_some(LR));
    record.chain(frame.saved.iter().copied()).collect()
}

fn saved_bytes(frame: &Frame) -> i64 {
    align_up(WORD * saved(frame).len() as i64, STACK_ALIGNMENT)
}

/// The bytes of the locals that are taken together with those of the saved registers, in one step.
fn joint_bytes(frame: &Frame) -> i64 {
    let is_small = !frame.moves_stack && saved_bytes(frame) + frame.locals <= PAIR_REACH;
    if is_small { frame.locals } else { 0 }
}

pub(super) fn address(ir: &mut Ir, frame: &Frame, place: Address<Register>) -> Address<Register> {
    let from_stack_pointer =
        frame.local_offset(place.base).unwrap_or_else(|| frame.locals + saved_bytes(frame));
    let (base, offset) = match place.base {
        Base::Slot(_) | Base::Incoming if frame.moves_stack => {
            (FP, from_stack_pointer - frame.locals)
        }
        _ => (SP, from_stack_pointer),
    };
    let offset = place.offset.wrapping_add(offset);
    let user = if let Cursor::Before(op) = ir.cursor() { MachineOp::of(ir, op) } else { None };
    let access = user.and_then(|it| Some((PAIRS.contains(&ir.def(it.op)), access_bytes(ir, it)?)));
    let fits = |offset| match access {
        None => is_addend(offset),
        Some((true, bytes)) => is_pair_offset(offset, bytes),
        Some((false, bytes)) => is_offset(offset, bytes),
    };
    if fits(offset) {
        return Address { base: Base::Register(base), offset, ..place };
    }
    let near = Some(offset & 0xfff).filter(|&low| fits(low)).unwrap_or(0);
    add(ir, base, offset - near, SCRATCH);
    Address { base: Base::Register(SCRATCH), offset: near, ..place }
}

fn dwarf_number(register: Register) -> i64 {
    i64::from(register.number()) + if register.class() == FPR { 64 } else { 0 }
}

/// The saved registers in the ones and twos that an instruction moves, each with its distance from the lowest.
fn groups(saved: &[Register]) -> SmallVec<[(i64, &[Register]); 12]> {
    let all = saved.chunk_by(|a, b| a.class() == b.class()).flat_map(|class| class.chunks(2));
    all.scan(0, |end, group| {
        *end += WORD * group.len() as i64;
        Some((*end - WORD * group.len() as i64, group))
    })
    .collect()
}

/// Whether the first group is moved by the instruction that moves the stack pointer.
fn pushes(frame: &Frame, saved: &[Register]) -> bool {
    joint_bytes(frame) == 0 && saved.first().is_some_and(|first| first.class() == GPR)
}

pub(super) fn prologue(ir: &mut Ir, frame: &Frame) {
    let (saved, joint) = (saved(frame), joint_bytes(frame));
    let (depth, pushes) = (saved_bytes(frame) + joint, pushes(frame, &saved));
    if !pushes && depth > 0 {
        add(ir, SP, -depth, SP);
        FrameAt::place(ir, SP, depth);
    }
    for (offset, group) in groups(&saved) {
        let (place, is_push) =
            (Address::new(Base::Register(SP), joint + offset), pushes && offset == 0);
        match (group[0], group.get(1).copied()) {
            (a, None) if is_push => Push::place(ir, a, depth),
            (a, Some(b)) if is_push => PushPair::place(ir, a, b, depth),
            (a, None) if a.class() == GPR => Store::place(ir, Full, a, place),
            (a, Some(b)) if a.class() == GPR => StorePair::place(ir, Full, a, b, place),
            (a, None) => StoreFloat::place(ir, Format::Double, a, place),
            (a, Some(b)) => StoreFloatPair::place(ir, Format::Double, a, b, place),
        };
        if is_push {
            FrameAt::place(ir, SP, depth);
        }
    }
    for (index, &register) in (0..).zip(&saved) {
        SavedAt::place(ir, dwarf_number(register), joint + WORD * index - depth);
    }
    if frame.moves_stack {
        a64::Move::place(ir, Full, SP, FP);
        FrameAt::place(ir, FP, depth);
    }
    take_locals(ir, frame, depth, frame.locals - joint);
}

/// Tells the unwinder how far a register is from the caller's stack pointer, unless it goes by `x29`.
fn note_depth(ir: &mut Ir, frame: &Frame, register: Register, depth: i64) {
    if !frame.moves_stack {
        FrameAt::place(ir, register, depth);
    }
}

fn take_locals(ir: &mut Ir, frame: &Frame, depth: i64, bytes: i64) {
    let (whole_pages, rest) = (bytes / PAGE * PAGE, bytes % PAGE);
    if depth == 0 && bytes > UNTOUCHED {
        TouchStack::place(ir);
    }
    if whole_pages > 0 {
        add(ir, SP, -whole_pages, SCRATCH);
        note_depth(ir, frame, SCRATCH, depth + whole_pages);
        ProbeStack::place(ir, SCRATCH);
        note_depth(ir, frame, SP, depth + whole_pages);
    }
    if rest > 0 {
        add(ir, SP, -rest, SP);
        note_depth(ir, frame, SP, depth + bytes);
    }
    if rest > UNTOUCHED {
        TouchStack::place(ir);
    }
}

pub(super) fn epilogue(ir: &mut Ir, frame: &Frame) {
    let (saved, joint) = (saved(frame), joint_bytes(frame));
    let (depth, pops) = (saved_bytes(frame) + joint, pushes(frame, &saved));
    if frame.moves_stack || frame.locals > joint {
        // The stack pointer moves in one step, so that the unwinder is right at each instruction.
        match frame.locals {
            _ if frame.moves_stack => add(ir, FP, 0, SP),
            bytes if is_addend(bytes) => add(ir, SP, bytes, SP),
            bytes => {
                add(ir, SP, bytes, SCRATCH);
                add(ir, SCRATCH, 0, SP);
            }
        }
        FrameAt::place(ir, SP, depth);
    }
    for (offset, group) in groups(&saved).into_iter().rev() {
        let (place, is_pop) =
            (Address::new(Base::Register(SP), joint + offset), pops && offset == 0);
        match (group[0], group.get(1).copied()) {
            (a, None) if is_pop => Pop::place(ir, depth, a),
            (a, Some(b)) if is_pop => PopPair::place(ir, depth, a, b),
            (a, None) if a.class() == GPR => Load::place(ir, Full, place, a),
            (a, Some(b)) if a.class() == GPR => LoadPair::place(ir, Full, place, a, b),
            (a, None) => LoadFloat::place(ir, Format::Double, place, a),
            (a, Some(b)) => LoadFloatPair::place(ir, Format::Double, place, a, b),
        };
    }
    if !pops {
        add(ir, SP, depth, SP);
    }
    if depth > 0 {
        FrameAt::place(ir, SP, 0);
    }
    for register in saved {
        Restored::place(ir, dwarf_number(register));
    }
}
