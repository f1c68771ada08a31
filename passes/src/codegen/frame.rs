//! The `frame` stage: stack slots get offsets, functions get prologues and epilogues, and branches fall
//! through where they can.

use ropt_dialects::machine::{self, Address, Base, MachineOp, Properties, Register};
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use super::Machine;
use super::abi::align_up;
use super::isel::children;

/// The alignment of the stack pointer at a call, in bytes.
pub const STACK_ALIGNMENT: i64 = 16;

/// The largest frame, in bytes.
const MAX_FRAME: i64 = 1 << 30;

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
            build_frame(ir, machine, function)?;
            machine.target.peephole(ir, function.body(ir))?;
            straighten_branches(ir, machine, function.body(ir))?;
            super::reach::lengthen_branches(ir, machine.target, function.body(ir));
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

fn build_frame(ir: &mut Ir, machine: &Machine, function: machine::Func) -> Result {
    let (target, mut frame) = (machine.target, place_slots(ir, function)?);
    let (mut is_written, mut in_frame, mut exits) = ([[false; 64]; 3], Vec::new(), Vec::new());
    for op in ir.walk(function.op()) {
        let it = MachineOp::of(ir, op).filter(|it| it.is_allocated(ir));
        let it = it.ok_or_else(|| {
            ir.error(op, "is no instruction with registers, so its frame cannot be made")
        })?;
        for register in &it.registers(ir)[..usize::from(it.results + it.temporaries)] {
            is_written[register.class() as usize][usize::from(register.number())] = true;
        }
        if let Some(assembly) = ir.cast(op) {
            let (written, calls) = super::asm::written(ir, target, assembly)?;
            written
                .iter()
                .for_each(|it| is_written[it.class() as usize][usize::from(it.number())] = true);
            frame.calls |= calls;
        }
        frame.calls |= it.has(Properties::CALLS);
        frame.moves_stack |= it.has(Properties::MOVES_STACK);
        exits.extend(it.has(Properties::RETURNS).then_some(op));
        match it.allocated_address(ir) {
            None | Some(Address { base: Base::Register(_) | Base::Symbol(_), .. }) => {}
            Some(place) => {
                let exists =
                    place.base == Base::Incoming || frame.local_offset(place.base).is_some();
                ensure!(ir, op, exists, "names a stack slot that its function lacks");
                in_frame.push((it, place));
            }
        }
    }
    let preserved = target.registers().preserved.iter().copied();
    frame.saved =
        preserved.filter(|it| is_written[it.class() as usize][usize::from(it.number())]).collect();
    for (it, place) in in_frame {
        ir.build_before(it.op);
        let address = target.frame_address(ir, &frame, place);
        it.set_allocated_address(ir, address);
    }
    for exit in exits {
        ir.build_before(exit);
        let marker = machine::Epilogue::create(ir).op();
        target.epilogue(ir, &frame);
        if ir.next_op(marker) == Some(exit) {
            ir.erase(marker)?;
        }
    }
    if let Some(entry) = ir.entry_block(function.body(ir)) {
        ir.build_before(function.op());
        ir.set_cursor(ir.start_of(entry));
        target.prologue(ir, &frame);
    }
    function.set_stack_slots(ir, &[]);
    ir.set_attr(function.op(), machine::Func::OUTGOING, None);
    Ok(())
}

/// Where a block that only jumps leads. The bound ends a loop of such blocks.
fn destination(ir: &Ir, block: Block) -> Block {
    let next = |&block: &Block| match ir.first_op(block).map(|op| ir.successors(op)) {
        Some(&[only]) => Some(only),
        _ => None,
    };
    std::iter::successors(Some(block), next).take(16).last().unwrap_or(block)
}

fn straighten_branches(ir: &mut Ir, machine: &Machine, body: Region) -> Result {
    let ends: Vec<Op> = ir.blocks(body).filter_map(|block| ir.last_op(block)).collect();
    for &end in &ends {
        for index in 0..ir.successors(end).len() {
            ir.set_successor(end, index, destination(ir, ir.successors(end)[index]));
        }
    }
    ir.erase_blocks(&Cfg::new(ir, body).unreachable(ir, body))?;
    for end in ends {
        if ir.contains_op(end)
            && let [yes, no] = *ir.successors(end)
            && ir.block_of(end).and_then(|block| ir.next_block(block)) == Some(yes)
            && MachineOp::of(ir, end).is_some_and(|branch| machine.target.negate_branch(ir, branch))
        {
            ir.set_successor(end, 0, no);
            ir.set_successor(end, 1, yes);
        }
    }
    Ok(())
}
