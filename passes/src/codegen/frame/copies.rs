//! Removing the copies that the allocator left, and the instructions whose results nothing reads.

use ropt_dialects::machine::{
    Allowed, FieldKind, MachineOp, Properties, Register, RegisterClass, RegisterField,
};
use ropt_ir::prelude::*;

use super::registers::{Liveness, RegisterSet};

/// How many instructions are looked at on either side of a copy.
const WINDOW: usize = 32;

/// Instructions that read or write registers beyond their fields.
const OPAQUE: Properties = Properties::ABI.with(Properties::INLINE);

/// The source and the target of an instruction that copies all of a value.
fn as_copy(ir: &Ir, it: MachineOp, word_bits: u32) -> Option<(Register, Register)> {
    let [to, from, ..] = it.has(Properties::COPIES).then(|| it.registers(ir))?;
    let is_whole = to.class() != RegisterClass::Integer
        || it.result_bits(ir).is_none_or(|bits| bits >= word_bits);
    is_whole.then_some((from, to))
}

fn register_fields(it: &MachineOp) -> impl Iterator<Item = RegisterField> {
    it.fields.iter().filter_map(|field| {
        if let FieldKind::Register(own) = field.kind { Some(own) } else { None }
    })
}

/// Whether only one register may stand at a position.
fn is_fixed(it: MachineOp, position: usize) -> bool {
    register_fields(&it).any(|field| {
        usize::from(field.number) == position && matches!(field.allowed, Allowed::Only(_))
    })
}

fn is_tied(it: MachineOp, position: usize) -> bool {
    let involves =
        |field: RegisterField| Some([field.number, field.reuses?].contains(&(position as u8)));
    register_fields(&it).any(|field| involves(field) == Some(true))
}

/// Whether one register may be both an operand and a result.
fn reads_before_writing(it: MachineOp) -> bool {
    register_fields(&it).all(|field| !field.overlaps)
}

/// The positions at which an instruction has a register.
fn positions(ir: &Ir, it: MachineOp, register: Register) -> impl Iterator<Item = usize> + use<> {
    let registers = it.registers(ir);
    (0..it.register_fields() + it.address_registers(ir))
        .filter(move |&at| registers[at] == register)
}

fn rename(
    ir: &mut Ir,
    it: MachineOp,
    positions: impl Iterator<Item = usize>,
    to: Register,
) -> Result {
    let mut registers = it.registers(ir);
    positions.for_each(|at| registers[at] = to);
    it.allocate(ir, &registers[..it.register_fields() + it.address_registers(ir)])
}

pub(super) fn remove(ir: &mut Ir, liveness: &Liveness, blocks: &[Block], word_bits: u32) -> Result {
    for &block in blocks {
        if liveness.has_copies(block) {
            let live_out = liveness.live_out(ir, block);
            sweep_backwards(ir, block, live_out, word_bits)?;
            if propagate(ir, block, word_bits)? {
                sweep_backwards(ir, block, live_out, word_bits)?;
            }
        }
    }
    Ok(())
}

fn sweep_backwards(ir: &mut Ir, block: Block, mut live: RegisterSet, word_bits: u32) -> Result {
    let mut next = ir.last_op(block);
    while let Some(it) = next.and_then(|op| MachineOp::of(ir, op)) {
        next = ir.previous_op(it.op);
        let written = RegisterSet::written_by(ir, it);
        let is_needless = match as_copy(ir, it, word_bits) {
            _ if it.results > 0 && !written.meets(live) && ir.is_dead(it.op) => true,
            Some((from, to)) => {
                from == to || (!live.contains(from) && compute_in_place(ir, it.op, from, to)?)
            }
            None => false,
        };
        match is_needless {
            true => ir.erase(it.op)?,
            false => live = live.without(written).with(RegisterSet::read_by(ir, it)),
        }
    }
    Ok(())
}

/// Has the value that a copy reads last be made in the copy's target, if that is free all the while.
fn compute_in_place(ir: &mut Ir, copy: Op, from: Register, to: Register) -> Result<bool> {
    let mut users = smallvec::SmallVec::<[MachineOp; 8]>::new();
    let before = std::iter::successors(ir.previous_op(copy), |&op| ir.previous_op(op)).take(WINDOW);
    let mut producer = None;
    for it in before.map_while(|op| MachineOp::of(ir, op).filter(|it| !it.has(OPAQUE))) {
        let outputs = usize::from(it.results + it.temporaries);
        let result = positions(ir, it, from).next().filter(|&at| at < outputs && !is_tied(it, at));
        let may_read_target = result.is_some() && reads_before_writing(it);
        if positions(ir, it, to).any(|at| at < outputs || !may_read_target)
            || positions(ir, it, from).any(|at| is_fixed(it, at))
        {
            break;
        }
        if let Some(result) = result {
            producer = Some((it, result));
            break;
        }
        users.extend(positions(ir, it, from).next().map(|_| it));
    }
    let Some((producer, result)) = producer else { return Ok(false) };
    rename(ir, producer, [result].into_iter(), to)?;
    users.into_iter().try_for_each(|it| rename(ir, it, positions(ir, it, from), to))?;
    Ok(true)
}

/// Has what reads a copy read its source, and removes the copies between registers that are equal already.
fn propagate(ir: &mut Ir, block: Block, word_bits: u32) -> Result<bool> {
    let (mut has_changed, mut current) = (false, ir.first_op(block));
    while let Some(copy) = current {
        if let Some((from, to)) = MachineOp::of(ir, copy).and_then(|it| as_copy(ir, it, word_bits))
        {
            has_changed |= read_the_source(ir, copy, from, to, word_bits)?;
        }
        current = ir.next_op(copy);
    }
    Ok(has_changed)
}

fn read_the_source(
    ir: &mut Ir,
    copy: Op,
    from: Register,
    to: Register,
    word_bits: u32,
) -> Result<bool> {
    let (mut has_changed, mut next) = (false, ir.next_op(copy));
    for _ in 0..WINDOW {
        let Some(it) = next.and_then(|op| MachineOp::of(ir, op)).filter(|it| !it.has(OPAQUE))
        else {
            break;
        };
        next = ir.next_op(it.op);
        if as_copy(ir, it, word_bits).is_some_and(|pair| pair == (from, to) || pair == (to, from)) {
            ir.erase(it.op)?;
            has_changed = true;
            continue;
        }
        let (written, outputs) =
            (RegisterSet::written_by(ir, it), usize::from(it.results + it.temporaries));
        let is_free = move |&at: &usize| at >= outputs && !is_fixed(it, at) && !is_tied(it, at);
        let mut reads = positions(ir, it, to).filter(is_free).peekable();
        if reads.peek().is_some() && (!written.contains(from) || reads_before_writing(it)) {
            rename(ir, it, reads, from)?;
            has_changed = true;
        }
        if written.contains(from) || written.contains(to) {
            break;
        }
    }
    Ok(has_changed)
}
