//! Getting a function ready for selection: its arguments, its stack, and the edges between its blocks.

use ropt_dialects::machine::{self, Base, FrameAddress, StackSlot};
use ropt_dialects::{arith, cf, func, mem};
use ropt_ir::Visibility;
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;

use crate::codegen::Machine;

/// What selecting a function's calls and returns needs and finds out.
#[derive(Default)]
pub(super) struct FunctionState {
    pub(super) slots: Vec<StackSlot>,
    pub(super) outgoing: i64,
    /// Where the results go, if they are returned in memory.
    pub(super) result_address: Option<Value>,
    pub(super) result_attrs: Option<Attr>,
    pub(super) is_main: bool,
    /// The arguments and results of calls that arrive extended.
    pub(super) promised: Vec<(Value, super::Known)>,
    /// How many jump tables it has so far.
    pub(super) tables: usize,
}

impl FunctionState {
    /// The address of a new stack slot, made at the cursor.
    pub(super) fn add_slot(&mut self, ir: &mut Ir, ty: Type, slot: StackSlot) -> Value {
        self.slots.push(slot);
        FrameAddress::build(ir, ty, Base::Slot(self.slots.len() as u32 - 1), 0)
    }
}

/// Replaces a function by an `mc.func` with the same body. A declaration is just erased.
pub(super) fn prepare(
    ir: &mut Ir,
    machine: &Machine,
    function: func::Func,
) -> Result<Option<(machine::Func, FunctionState)>> {
    let Some(entry) = ir.entry_block(function.body(ir)) else {
        return ir.erase(function.op()).map(|()| None);
    };
    let (name, body) = (function.sym_name(ir), function.body(ir));
    let mut state = FunctionState {
        is_main: name.bytes(ir.cx()) == b"main",
        result_attrs: ir.attr(function.op(), func::Func::RES_ATTRS),
        ..FunctionState::default()
    };
    let cfg = Cfg::new(ir, body);
    ir.erase_blocks(&cfg.unreachable(ir, body))?;
    if machine.optimize {
        super::displacements::run(ir, machine.target.layout().word(), body, &cfg);
        super::branches::split_junctions(ir, body)?;
    }
    for op in ir
        .walk(function.op())
        .filter(|&op| {
            ir.is::<mem::Alloca>(op) || ir.is::<cf::CondBr>(op) || ir.is::<machine::Dispatch>(op)
        })
        .collect::<Vec<_>>()
    {
        ir.build_before(op);
        match ir.cast(op) {
            Some(alloca) => allocate(ir, machine, &mut state, alloca, entry),
            None => split_edges(ir, op)?,
        }
    }
    ir.build_before(function.op());
    let selected = machine::Func::create(ir, name);
    if ir.visibility(function.op()) != Visibility::Public && !state.is_main {
        selected.set_sym_visibility(ir, Some(ir.cx().ident("private")));
    }
    ir.set_cursor(ir.start_of(entry));
    super::calls::receive_arguments(ir, machine, &mut state, function)?;
    ir.move_blocks(body, selected.body(ir), None);
    ir.erase(function.op())?;
    Ok(Some((selected, state)))
}

/// The stack is never aligned beyond its usual, so memory that needs more is taken with room to spare.
fn allocate(
    ir: &mut Ir,
    machine: &Machine,
    state: &mut FunctionState,
    alloca: mem::Alloca,
    entry: Block,
) {
    let usual = machine.target.stack_alignment();
    let (size, alignment, ty) = (alloca.size(ir), alloca.alignment(ir), ir.ty(alloca.result(ir)));
    let (word, spare) = (ir.ty(size), (alignment - usual).max(0));
    let with = |ir: &mut Ir, build: fn(&mut Ir, Value, Value) -> Value, value, constant| {
        let constant = arith::integer(ir, word, constant);
        build(ir, value, constant)
    };
    let mut start = match ir
        .constant_int(size)
        .filter(|&bytes| bytes >= 0 && ir.block_of(alloca.op()) == Some(entry))
    {
        Some(bytes) => state.add_slot(ir, ty, [bytes.saturating_add(spare), alignment.min(usual)]),
        None => {
            let padded = with(ir, arith::AddI::build, size, spare + usual - 1);
            let rounded = with(ir, arith::AndI::build, padded, -usual);
            mem::Alloca::build(ir, ty, rounded, usual)
        }
    };
    if spare > 0 {
        let address = mem::ToInteger::build(ir, word, start);
        let raised = with(ir, arith::AddI::build, address, alignment - 1);
        let aligned = with(ir, arith::AndI::build, raised, -alignment);
        start = mem::FromInteger::build(ir, ty, aligned);
    }
    ir.replace(alloca.op(), &[start]);
}

/// Leaves a conditional branch with successors that only it leads to, and passes nothing. The allocator
/// needs a place for the copies of each edge, and `frame` removes the blocks that stay empty.
fn split_edges(ir: &mut Ir, branch: Op) -> Result {
    let mut merged = smallvec::SmallVec::<[Block; 2]>::new();
    let is_only_edge: smallvec::SmallVec<[bool; 2]> =
        ir.successors(branch).iter().map(|&to| ir.predecessor_count(to) == 1).collect();
    let Some(from) = ir.block_of(branch) else { return Ok(()) };
    ir.update_edges(branch, |ir, index, block, passed| {
        if is_only_edge[index] {
            for (position, &value) in passed.iter().enumerate() {
                ir.replace_all_uses(ir.args(*block)[position], value);
            }
            merged.push(*block);
        } else {
            let edge = ir.insert_block_after(from, &[]);
            ir.build_at(Cursor::End(edge), |ir| cf::Br::create(ir, *block, passed));
            *block = edge;
        }
        passed.clear();
    });
    merged.into_iter().try_for_each(|block| ir.erase_args(block, |_| true))
}
