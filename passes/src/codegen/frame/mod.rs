//! The `frame` stage: stack slots get offsets, functions get prologues and epilogues, and blocks get
//! their order.

mod branches;
mod copies;
mod layout;
mod registers;
mod tail_calls;
mod wrap;

use ropt_dialects::machine::{self, Address, Base, MachineOp, Properties, Register, RegisterClass};
use ropt_ir::prelude::*;

use self::layout::Flow;
use self::registers::{Liveness, RegisterSet};
use self::wrap::Framed;
use super::abi::align_up;
use super::isel::children;
use super::{Machine, Target};

/// What the sizes of a frame's parts are multiples of, and the most that a target aligns its stack to.
pub const STACK_ALIGNMENT: i64 = 16;

/// The largest frame, in bytes.
const MAX_FRAME: i64 = 1 << 30;

/// With more bytes of locals than this, the prologue is at the function's entry. Only then may it overwrite
/// a volatile register that holds no argument.
pub const SMALL_LOCALS: i64 = 2048;

/// A copy that the register allocator asks for. `bytes` covers the widest value of the register's class.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the fields are the same in each")]
pub enum Move {
    /// Between registers of one class.
    Copy { from: Register, to: Register, bytes: i64 },
    /// From a register to the frame.
    Spill { from: Register, to: Address<Register>, bytes: i64 },
    /// From the frame to a register.
    Reload { from: Address<Register>, to: Register, bytes: i64 },
}

impl Move {
    /// The class of its register.
    pub fn class(self) -> RegisterClass {
        let (Move::Copy { to: it, .. }
        | Move::Spill { from: it, .. }
        | Move::Reload { to: it, .. }) = self;
        it.class()
    }
}

/// What a function needs of the stack. Its locals lie at the stack pointer: first the outgoing arguments,
/// then the slots. The target decides all that lies above them.
#[derive(Default, Debug)]
pub struct Frame {
    /// The preserved registers that it writes, in order.
    pub saved: Vec<Register>,
    /// The bytes of its locals, a multiple of [`STACK_ALIGNMENT`].
    pub locals: i64,
    /// Whether it calls a function.
    pub calls: bool,
    /// Whether its stack pointer moves, so that slots and incoming arguments need the frame pointer.
    pub moves_stack: bool,
    outgoing: i64,
    slot_offsets: Vec<i64>,
}

impl Frame {
    /// The distance of a place among the locals from the stack pointer. For a slot, that is the stack
    /// pointer as the prologue leaves it.
    pub fn local_offset(&self, base: Base<Register>) -> Option<i64> {
        match base {
            Base::Outgoing => Some(0),
            Base::Dynamic => Some(self.outgoing),
            Base::Slot(number) => self.slot_offsets.get(number as usize).copied(),
            _ => None,
        }
    }
}

pub(super) struct LayOutFrames;

impl Pass for LayOutFrames {
    fn name(&self) -> &str {
        "frame"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let machine = Machine::of(env);
        for function in children::<machine::Func>(ir, root) {
            finish(ir, machine, function)?;
        }
        Ok(())
    }
}

/// Small slots come first, where short offsets reach them.
fn place_slots(ir: &Ir, function: machine::Func) -> Result<Frame> {
    let (slots, outgoing) =
        (function.stack_slots(ir), align_up(function.outgoing(ir), STACK_ALIGNMENT));
    let mut order: Vec<usize> = (0..slots.len()).collect();
    order.sort_by_key(|&number| slots[number][0]);
    let (mut end, mut slot_offsets) = (outgoing, vec![0; slots.len()]);
    for number in order {
        let [size, alignment] = slots[number];
        slot_offsets[number] = align_up(end, alignment);
        end = slot_offsets[number].saturating_add(size);
    }
    ensure!(
        ir,
        function,
        end <= MAX_FRAME,
        "needs {end} bytes of stack, which is over the limit of 1 GiB"
    );
    Ok(Frame { locals: align_up(end, STACK_ALIGNMENT), outgoing, slot_offsets, ..Frame::default() })
}

/// The instructions that concern the frame.
#[derive(Default)]
struct Survey {
    written: RegisterSet,
    calls: Vec<MachineOp>,
    moves_stack: bool,
    /// Whether there is inline assembly, and whether that may call.
    assembly: Option<bool>,
    in_frame: Vec<(MachineOp, Address<Register>)>,
}

impl Survey {
    fn new(ir: &Ir, target: &dyn Target, function: machine::Func, frame: &Frame) -> Result<Self> {
        let mut survey = Self::default();
        for it in ir.walk(function.op()).filter_map(|op| MachineOp::of(ir, op)) {
            let op = it.op;
            survey.written = survey.written.with(RegisterSet::written_by(ir, it));
            if let Some(assembly) = ir.cast(op) {
                let (written, calls) = super::asm::written(ir, target, assembly)?;
                survey.written = survey.written.with(RegisterSet::of(written));
                survey.assembly = survey.assembly.max(Some(calls));
            }
            survey.calls.extend(it.has(Properties::CALLS).then_some(it));
            survey.moves_stack |= it.has(Properties::MOVES_STACK);
            let Some(place) = it.allocated_address(ir) else { continue };
            let is_declared = place.space == 0 || target.layout().has_space(place.space);
            ensure!(
                ir,
                op,
                is_declared,
                "is in address space {}, which the target lacks",
                place.space
            );
            if !matches!(place.base, Base::Register(_) | Base::Symbol(_)) {
                let exists =
                    place.base == Base::Incoming || frame.local_offset(place.base).is_some();
                ensure!(ir, op, exists, "names a stack slot that its function lacks");
                survey.in_frame.push((it, place));
            }
        }
        Ok(survey)
    }

    /// Whether a callee may be given an address in the frame.
    fn exposes_frame(&self) -> bool {
        let is_private = |(it, place): &(MachineOp, Address<Register>)| {
            place.base != Base::Outgoing && it.has(Properties::READS.with(Properties::WRITES))
        };
        self.moves_stack || self.assembly.is_some() || !self.in_frame.iter().all(is_private)
    }
}

fn finish(ir: &mut Ir, machine: &Machine, function: machine::Func) -> Result {
    let (target, body, mut frame) = (machine.target, function.body(ir), place_slots(ir, function)?);
    let (preserved, has_branches) = (target.registers().preserved, ir.single_block(body).is_none());
    let is_allocated = |&op: &Op| MachineOp::of(ir, op).is_some_and(|it| it.is_allocated(ir));
    if let Some(op) = ir.walk(function.op()).find(|op| !is_allocated(op)) {
        return Err(ir.error(op, "is no instruction with registers, so its frame cannot be made"));
    }
    if machine.optimize {
        let flow = Flow::new(ir, body);
        let liveness = Liveness::new(ir, &flow.cfg);
        copies::remove(ir, &liveness, flow.cfg.blocks(), target.layout().pointer_bits)?;
        branches::hoist_copies(ir, &flow, &liveness);
    }
    if has_branches {
        branches::skip_empty_blocks(ir, body)?;
    }
    let mut survey = Survey::new(ir, target, function, &frame)?;
    if machine.optimize && !survey.exposes_frame() && tail_calls::make(ir, target, &survey.calls)? {
        survey
            .calls
            .retain(|it| MachineOp::of(ir, it.op).is_some_and(|it| it.has(Properties::CALLS)));
        branches::erase_unreachable(ir, body)?;
    }
    frame.saved = preserved.iter().copied().filter(|&it| survey.written.contains(it)).collect();
    (frame.calls, frame.moves_stack) =
        (!survey.calls.is_empty() || survey.assembly == Some(true), survey.moves_stack);
    let is_empty = !frame.calls && frame.locals == 0 && frame.saved.is_empty();
    let may_wrap =
        machine.optimize && !is_empty && !frame.moves_stack && frame.locals <= SMALL_LOCALS;
    let framed = may_wrap.then(|| wrap::find(ir, body, RegisterSet::of(preserved.iter().copied())));
    let framed = framed.flatten().unwrap_or_else(|| Framed::all(ir, body));
    let no_frame = Frame::default();
    for (it, place) in survey.in_frame {
        ir.build_before(it.op);
        let is_outside = ir.block_of(it.op).is_some_and(|block| framed.outside.contains(block));
        let address = target.frame_address(ir, if is_outside { &no_frame } else { &frame }, place);
        it.set_allocated_address(ir, address);
    }
    build_frame(ir, target, function, &frame, &framed)?;
    if machine.optimize && has_branches {
        order_blocks(ir, target, body, &framed)?;
    }
    if machine.optimize {
        target.peephole(ir, body)?;
    }
    branches::fall_through(ir, target, body);
    super::reach::lengthen_branches(ir, target, body);
    Ok(())
}

fn build_frame(
    ir: &mut Ir,
    target: &dyn Target,
    function: machine::Func,
    frame: &Frame,
    framed: &Framed,
) -> Result {
    let inside = ir.blocks(function.body(ir)).filter(|&block| !framed.outside.contains(block));
    let ends = inside.filter_map(|block| MachineOp::of(ir, ir.last_op(block)?));
    for exit in ends.filter(|it| it.has(Properties::RETURNS)).collect::<Vec<_>>() {
        ir.build_before(exit.op);
        let marker = machine::Epilogue::create(ir).op();
        target.epilogue(ir, frame);
        if ir.next_op(marker) == Some(exit.op) {
            ir.erase(marker)?;
        }
    }
    for &start in &framed.starts {
        ir.build_before(function.op());
        ir.set_cursor(ir.start_of(start));
        target.prologue(ir, frame);
    }
    function.set_stack_slots(ir, &[]);
    ir.set_attr(function.op(), machine::Func::OUTGOING, None);
    Ok(())
}

/// Unwind directives hold from their line on, and only a prologue describes the frame. So the blocks that
/// have it stand together, between those that do not.
fn order_blocks(ir: &mut Ir, target: &dyn Target, body: Region, framed: &Framed) -> Result {
    let flow = Flow::new(ir, body);
    let layout = layout::lay_out(ir, &flow);
    let blocks = |numbers: Vec<u32>| numbers.into_iter().map(|it| flow.cfg.blocks()[it as usize]);
    let split = |numbers| blocks(numbers).partition::<Vec<_>, _>(|&it| framed.outside.contains(it));
    let ((before, hot), (after, cold)) = (split(layout.hot), split(layout.cold));
    for &block in before.iter().chain(&hot).chain(&cold).chain(&after) {
        ir.move_block(block, body, None);
    }
    branches::copy_small_blocks(ir, body, &framed.starts)?;
    let later_starts = hot.iter().chain(&cold).filter(|it| framed.starts.contains(it)).skip(1);
    let first_after = after.iter().find(|&&it| ir.contains_block(it));
    for &block in later_starts.chain(first_after) {
        ir.set_cursor(ir.start_of(block));
        machine::Frameless::create(ir);
    }
    let alignment = target.syntax().loop_alignment;
    for top in blocks(layout.loop_tops) {
        if alignment > 0 && ir.contains_block(top) {
            ir.set_cursor(ir.start_of(top));
            machine::Align::create(ir, 1 << alignment);
        }
    }
    Ok(())
}
