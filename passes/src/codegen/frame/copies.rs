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

type Instructions = smallvec::SmallVec<[MachineOp; 8]>;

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

/// Those of them at which it reads.
fn inputs(ir: &Ir, it: MachineOp, register: Register) -> impl Iterator<Item = usize> + use<> {
    positions(ir, it, register).filter(move |&at| at >= usize::from(it.results + it.temporaries))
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
            // One copy that goes may free the target of another.
            let mut sweep = sweep_backwards(ir, block, live_out, word_bits)?;
            if sweep.has_erased && sweep.has_kept {
                sweep = sweep_backwards(ir, block, live_out, word_bits)?;
            }
            if sweep.has_kept && propagate(ir, block, word_bits)? {
                sweep_backwards(ir, block, live_out, word_bits)?;
            }
        }
    }
    Ok(())
}

/// What became of a block's copies.
#[derive(Default)]
struct Sweep {
    has_erased: bool,
    has_kept: bool,
}

fn sweep_backwards(
    ir: &mut Ir,
    block: Block,
    live_out: RegisterSet,
    word_bits: u32,
) -> Result<Sweep> {
    let (mut next, mut live, mut sweep) = (ir.last_op(block), live_out, Sweep::default());
    while let Some(it) = next.and_then(|op| MachineOp::of(ir, op)) {
        let (written, copy) = (RegisterSet::written_by(ir, it), as_copy(ir, it, word_bits));
        let mut is_needless = it.results > 0 && !written.meets(live) && ir.is_dead(it.op);
        if let Some((from, to)) = copy.filter(|_| !is_needless) {
            let readers = if live.contains(from) {
                later_readers(ir, it.op, from, to, live_out)
            } else {
                Some(Instructions::new())
            };
            is_needless = from == to;
            if let Some(readers) = readers.filter(|_| from != to)
                && compute_in_place(ir, it.op, from, to)?
            {
                readers.into_iter().try_for_each(|it| rename(ir, it, inputs(ir, it, from), to))?;
                (is_needless, live) = (true, live.without(RegisterSet::of([from])));
            }
            sweep.has_kept |= !is_needless;
        }
        next = ir.previous_op(it.op);
        if is_needless {
            sweep.has_erased = true;
            ir.erase(it.op)?;
        } else {
            live = live.without(written).with(RegisterSet::read_by(ir, it));
        }
    }
    Ok(sweep)
}

/// All that reads the source of a copy after it, if each could read the target instead.
fn later_readers(
    ir: &Ir,
    copy: Op,
    from: Register,
    to: Register,
    live_out: RegisterSet,
) -> Option<Instructions> {
    let (mut readers, mut is_target_intact) = (Instructions::new(), true);
    for op in std::iter::successors(ir.next_op(copy), |&op| ir.next_op(op)).take(WINDOW) {
        let it = MachineOp::of(ir, op).filter(|it| !it.has(OPAQUE))?;
        let written = RegisterSet::written_by(ir, it);
        if inputs(ir, it, from).next().is_some() {
            let is_free = inputs(ir, it, from).all(|at| !is_fixed(it, at) && !is_tied(it, at));
            (is_free && is_target_intact && (!written.contains(to) || reads_before_writing(it)))
                .then_some(())?;
            readers.push(it);
        }
        if written.contains(from) || (ir.next_op(op).is_none() && !live_out.contains(from)) {
            return Some(readers);
        }
        is_target_intact &= !written.contains(to);
    }
    None
}

/// Has the value that a copy reads be made in the copy's target. That must be free all the while, or else
/// the value is made later, in the copy's place.
fn compute_in_place(ir: &mut Ir, copy: Op, from: Register, to: Register) -> Result<bool> {
    let (mut users, mut written, mut is_target_used) =
        (Instructions::new(), RegisterSet::default(), false);
    let mut next = ir.previous_op(copy);
    for _ in 0..WINDOW {
        let Some(it) = next.and_then(|op| MachineOp::of(ir, op)).filter(|it| !it.has(OPAQUE))
        else {
            break;
        };
        next = ir.previous_op(it.op);
        let (own, outputs) =
            (RegisterSet::written_by(ir, it), usize::from(it.results + it.temporaries));
        let has_target = positions(ir, it, to).next().is_some();
        if positions(ir, it, from).any(|at| is_fixed(it, at)) {
            break;
        }
        let Some(result) =
            positions(ir, it, from).next().filter(|&at| at < outputs && !is_tied(it, at))
        else {
            users.extend(positions(ir, it, from).next().map(|_| it));
            (written, is_target_used) = (written.with(own), is_target_used || has_target);
            if is_target_used && !users.is_empty() {
                break;
            }
            continue;
        };
        let may_move = outputs == 1
            && ir.has(it.op, Traits::NO_EFFECTS)
            && !RegisterSet::read_by(ir, it).meets(written);
        if own.contains(to)
            || (has_target && !reads_before_writing(it))
            || (is_target_used && !may_move)
        {
            break;
        }
        if is_target_used {
            ir.move_op(it.op, Cursor::Before(copy));
        }
        rename(ir, it, [result].into_iter(), to)?;
        users.into_iter().try_for_each(|it| rename(ir, it, positions(ir, it, from), to))?;
        return Ok(true);
    }
    Ok(false)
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
        let written = RegisterSet::written_by(ir, it);
        let mut reads =
            inputs(ir, it, to).filter(move |&at| !is_fixed(it, at) && !is_tied(it, at)).peekable();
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
