//! Stack frames. From the top: `lr`, the caller's `fp`, to which `fp` points, the saved registers and
//! the locals.

use ropt::dialects::machine::{Address, Base, Register};
use ropt::passes::codegen::abi::align_up;
use ropt::passes::codegen::frame::{Frame, Move};
use ropt::prelude::*;

use crate::instructions::Access::{LoadWord, StoreWord};
use crate::instructions::Operation::{Add, Sub};
use crate::instructions::*;
use crate::select::OFFSETS;

pub fn copy(ir: &mut Ir, copy: Move) -> Op {
    match copy {
        Move::Copy { from, to, .. } => Mov::place(ir, from, to),
        Move::Spill { from, to, .. } => Store::place(ir, StoreWord, from, to),
        Move::Reload { from, to, .. } => Load::place(ir, LoadWord, from, to),
    }
}

/// The bytes below `fp`.
fn size(frame: &Frame) -> i64 {
    align_up(4 * frame.saved.len() as i64, 8) + frame.locals
}

/// A function that keeps all in its volatile registers needs no frame.
fn is_needed(frame: &Frame) -> bool {
    frame.calls || frame.moves_stack || size(frame) > 0
}

fn saved(frame: &Frame) -> impl Iterator<Item = (Register, Address<Register>)> {
    frame
        .saved
        .iter()
        .zip(1..)
        .map(|(&it, number)| (it, Address::new(Base::Register(FP), -4 * number)))
}

pub fn prologue(ir: &mut Ir, frame: &Frame) {
    if !is_needed(frame) {
        return;
    }
    Enter::place(ir);
    if OFFSETS.contains(&size(frame)) {
        BinaryImm::place(ir, Sub, SP, size(frame), SP);
    } else {
        Long::place(ir, size(frame), IP);
        Grow::place(ir, IP);
    }
    saved(frame).for_each(|(register, place)| _ = Store::place(ir, StoreWord, register, place));
}

pub fn epilogue(ir: &mut Ir, frame: &Frame) {
    if is_needed(frame) {
        saved(frame).for_each(|(register, place)| _ = Load::place(ir, LoadWord, place, register));
        Leave::place(ir);
    }
}

pub fn address(ir: &mut Ir, frame: &Frame, place: Address<Register>) -> Address<Register> {
    let (base, start) = match (place.base, frame.local_offset(place.base)) {
        (Base::Slot(_), Some(offset)) => (FP, offset - size(frame)),
        (_, Some(offset)) => (SP, offset),
        _ if is_needed(frame) => (FP, 8),
        _ => (SP, 0),
    };
    let offset = start + place.offset;
    if OFFSETS.contains(&offset) {
        return Address { base: Base::Register(base), offset, ..place };
    }
    Long::place(ir, offset & 0xffff_ffff, IP);
    Binary::place(ir, Add, base, IP, IP);
    Address { base: Base::Register(IP), offset: 0, ..place }
}
