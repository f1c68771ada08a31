//! The `regalloc` stage: `regalloc2` picks registers, and the ops take them in place of their values.

mod function;
mod homes;
mod loops;

use std::cell::RefCell;

use regalloc2::checker::Checker;
use regalloc2::{
    Algorithm, Allocation, Ctx, Edit, Function as _, InstPosition, MachineEnv, Output, PRegSet,
    RegallocOptions,
};
use ropt_dialects::machine::{self, Address, Base, Register, Reinterpret, Reload, Spill};
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use self::function::{Function, SLOT_BYTES, physical, register};
use super::Machine;
use super::frame::{Move, STACK_ALIGNMENT};
use super::isel::children;

/// The most instructions of a function that is allocated again to get spills out of its loops.
const WORTH_A_SECOND_RUN: usize = 6000;

/// The checker takes time for each instruction and spill slot, so a function with more pairs goes without.
const MAX_CHECKED: usize = 1 << 24;

/// After a function of more instructions, the buffers are freed. Large functions come first, and the
/// assembly of the others can then take that memory.
const KEPT_BUFFERS: usize = 3000;

thread_local! {
    /// The allocator's buffers, which one function leaves to the next.
    static BUFFERS: RefCell<Ctx> = RefCell::default();
}

pub(super) struct Allocate;

impl Pass for Allocate {
    fn name(&self) -> &str {
        "regalloc"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let mut function = Function::with_room(ir);
        for op in children(ir, root) {
            allocate(ir, Machine::of(env), op, &mut function)?;
        }
        Ok(())
    }
}

fn environment(machine: &Machine, moves_stack: bool) -> MachineEnv {
    let registers = machine.target.registers();
    let by_class = |all: &[Register]| {
        let usable = all.iter().filter(|&&it| !moves_stack || it != registers.frame_pointer);
        std::array::from_fn(|class| -> PRegSet {
            usable
                .clone()
                .filter(|it| it.class() as usize == class)
                .copied()
                .map(physical)
                .collect()
        })
    };
    MachineEnv {
        preferred_regs_by_class: by_class(registers.volatile),
        non_preferred_regs_by_class: by_class(registers.preserved),
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}

fn allocate(ir: &mut Ir, machine: &Machine, op: machine::Func, function: &mut Function) -> Result {
    let body = op.body(ir);
    let cfg = Cfg::new(ir, body);
    ir.erase_blocks(&cfg.unreachable(ir, body))?;
    homes::give_homes(ir, machine, op, &cfg);
    function.read(ir, machine, &cfg)?;
    let environment = environment(machine, function.moves_stack);
    let algorithm = if machine.optimize { Algorithm::Ion } else { Algorithm::Fastalloc };
    let options = RegallocOptions { verbose_log: false, validate_ssa: machine.check, algorithm };
    BUFFERS.with_borrow_mut(|buffers| {
        let run = |ir: &Ir, function: &Function, buffers: &mut Ctx| {
            regalloc2::run_with_ctx(function, &environment, &options, buffers)
                .map(drop)
                .map_err(|error| ir.error(op, format!("cannot be given registers: {error}")))
        };
        run(ir, function, buffers)?;
        let in_frame = buffers
            .output
            .edits
            .iter()
            .filter(|(_, Edit::Move { from, to })| from.is_stack() || to.is_stack());
        if machine.optimize
            && buffers.output.num_spillslots > 0
            && function.num_insts() <= WORTH_A_SECOND_RUN
            && loops::isolate_hot_loops(ir, &cfg, in_frame.map(|it| function.block_of(it.0.inst())))
        {
            function.read(ir, machine, &cfg)?;
            run(ir, function, buffers)?;
        }
        let output = &buffers.output;
        if machine.check && function.num_insts() * output.num_spillslots <= MAX_CHECKED {
            let mut checker = Checker::new(function, &environment);
            checker.prepare(output);
            checker
                .run()
                .map_err(|errors| ir.error(op, format!("was given wrong registers: {errors:?}")))?;
        }
        let mut slots = op.stack_slots(ir).to_vec();
        let spills = Base::Slot(slots.len() as u32);
        if output.num_spillslots > 0 {
            slots.push([output.num_spillslots as i64 * SLOT_BYTES, STACK_ALIGNMENT]);
            op.set_stack_slots(ir, &slots);
        }
        for &block in cfg.blocks() {
            ir.move_block(block, body, None);
        }
        insert_copies(ir, machine, function, output, spills);
        assign(ir, machine, function, output, &cfg)?;
        if function.num_insts() > KEPT_BUFFERS {
            *buffers = Ctx::default();
        }
        Ok(())
    })
}

fn insert_copies(
    ir: &mut Ir,
    machine: &Machine,
    function: &Function,
    output: &Output,
    spills: Base<Register>,
) {
    let slot = |place: Allocation| Address::new(spills, place.index() as i64 * SLOT_BYTES);
    let mut last_point = None;
    for &(point, Edit::Move { from, to }) in &output.edits {
        if last_point.replace(point) != Some(point) {
            // What the allocator puts after an instruction comes before what it puts before the next.
            let op = function.instruction(point.inst()).op;
            ir.build_before(op);
            if point.pos() == InstPosition::After {
                ir.set_cursor(ir.after(op));
            }
        }
        let bytes = |it: Register| function.widest[it.class() as usize];
        let copy = match (from.as_reg().map(register), to.as_reg().map(register)) {
            (Some(from), Some(to)) => Move::Copy { from, to, bytes: bytes(to) },
            (Some(from), None) => Move::Spill { from, to: slot(to), bytes: bytes(from) },
            (None, Some(to)) => Move::Reload { from: slot(from), to, bytes: bytes(to) },
            (None, None) => unreachable!("regalloc2 copies between slots through a register"),
        };
        machine.target.copy(ir, machine.cpu, copy);
    }
}

/// What an `mc.spill` or an `mc.reload` comes to.
fn copy_of(ir: &Ir, op: Op, places: &[Allocation]) -> Option<Move> {
    let home = |slot: i64, offset| Address::new(Base::Slot(slot as u32), offset);
    let own = || places.first()?.as_reg().map(register);
    if let Some(it) = ir.cast::<Spill>(op) {
        return Some(Move::Spill {
            from: own()?,
            to: home(it.slot(ir), it.offset(ir)),
            bytes: it.bytes(ir),
        });
    }
    let it = ir.cast::<Reload>(op)?;
    Some(Move::Reload { from: home(it.slot(ir), it.offset(ir)), to: own()?, bytes: it.bytes(ir) })
}

/// Goes backwards, so that a value has lost its uses by the time that it is erased.
fn assign(
    ir: &mut Ir,
    machine: &Machine,
    function: &Function,
    output: &Output,
    cfg: &Cfg,
) -> Result {
    let mut number = function.num_insts();
    for &block in cfg.blocks().iter().rev() {
        let mut next = ir.last_op(block);
        while let Some(op) = next {
            next = ir.previous_op(op);
            if ir.is::<Reinterpret>(op) {
                ir.erase(op)?;
                continue;
            }
            let Some(inst) = number.checked_sub(1).map(regalloc2::Inst::new) else { continue };
            let it = function.instruction(inst);
            if let Some(assembly) = ir.cast(op) {
                let registers =
                    output.inst_allocs(inst).iter().filter_map(|it| it.as_reg()).map(register);
                super::asm::assign(ir, machine, assembly, &registers.collect::<Vec<_>>())?;
                number -= 1;
            } else if let Some(copy) = copy_of(ir, op, output.inst_allocs(inst)) {
                ir.build_before(op);
                machine.target.copy(ir, machine.cpu, copy);
                ir.erase(op)?;
                number -= 1;
            } else if it.op == op {
                let fields =
                    &output.inst_allocs(inst)[..it.register_fields() + it.address_registers(ir)];
                let mut registers = SmallVec::<[Register; 8]>::new();
                fields
                    .iter()
                    .filter_map(|it| it.as_reg())
                    .for_each(|it| registers.push(register(it)));
                it.allocate(ir, &registers)?;
                number -= 1;
            }
        }
        ir.erase_args(block, |_| true)?;
    }
    Ok(())
}
