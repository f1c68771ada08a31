//! The `isel` stage: rules turn legal ops into instructions, still in SSA form.
//!
//! Users are selected before the ops that produce their operands, so a rule can absorb those. Constants
//! and addresses are left for `materialize`.

mod branches;
mod calls;
mod displacements;
mod extensions;
mod function;
mod operands;

use ropt_dialects::machine::{self, Instruction};
use ropt_dialects::{arith, cf, func, mem};
use ropt_ir::def::OpMap;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

pub(super) use self::calls::bitcast;
pub use self::extensions::{Known, UpperBits};
use self::function::FunctionState;
pub use self::operands::{
    float_bits, foldable_load, fusable, is_unchanged_since, match_address, may_contract,
    power_of_two, shift_count,
};
use super::legalize::resize;
use super::{Machine, Target, alias};

rules! {
    /// What is selected in the same way for every target.
    pub static SHARED;

    func::Call => fn calls::select_call;
    mem::CallLibrary => fn calls::select_call;
    mem::CallPointer => fn calls::select_call;
    func::Return => fn calls::select_return;
    cf::Br => fn select_jump;
    mem::Asm => fn super::asm::select;
    mem::PureAsm => fn super::asm::select;
    machine::Dispatch => fn select_table;

    // The bits above a narrow integer may be anything, so narrowing takes no instruction.
    for Cast in [arith::TruncI, mem::ToInteger, mem::FromInteger] {
        Cast(a) => machine::Reinterpret(a);
    }
    arith::Bitcast(a: T): T => a;
    for (Extend, SIGNED) in [(arith::ExtSI, true), (arith::ExtUI, false)] {
        Extend(narrow @ arith::Select(c, yes @ int(_), no @ int(_))): T if T.is_scalar() && ir.has_one_use(narrow)
            => arith::Select(c, resize(yes, T, SIGNED), resize(no, T, SIGNED));
    }
    mem::SpaceCast => fn select_space_cast;
}

/// It is tried after a target's own rules, which may allow more.
fn select_space_cast(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let input = ir.operand(op, 0);
    let [from, to] =
        [input, ir.result(op)].map(|it| mem::space_of(ir.cx(), ir.ty(it)).unwrap_or(0));
    if from != to && from.max(to) > 255 {
        let target = Machine::of(env).target.names()[0];
        let message = format!("{target} has no cast from address space {from} to {to}");
        return Err(Diagnostic::error(ir.loc(op), message).into());
    }
    ir.rewrite(op, &machine::Reinterpret::describe(ir.cx(), input));
    Ok(())
}

fn select_jump(ir: &mut Ir, env: &mut Env, op: cf::Br) -> Outcome {
    let mut jump = NewOp::new(Machine::of(env).target.jump());
    jump.operands.extend_from_slice(op.dest_operands(ir));
    jump.successors.push(op.dest(ir));
    ir.rewrite(op.op(), &jump);
    Ok(())
}

/// The table's address is a value like any other, so that it is made outside a loop.
fn select_table(ir: &mut Ir, env: &mut Env, op: machine::Dispatch) -> Outcome {
    let (cx, def) =
        (ir.cx(), Machine::of(env).target.jump_table().ok_or("the target has no jump tables")?);
    let function = ir.enclosing::<machine::Func>(op.op()).ok_or("it is in no function")?;
    let state: &mut FunctionState = env.scratch();
    state.tables += 1;
    let prefix = format!("ropt.table.{}.", state.tables);
    let name = cx.ident([prefix.as_bytes(), function.sym_name(ir).bytes(cx)].concat());
    let start = mem::AddressOf::build(ir, mem::pointer(cx, 0), name);
    let mut jump = machine::builder::Builder::new(def, &[start, op.index(ir)]);
    jump.table(cx, machine::Table { name, blocks: op.dests(ir), entries: op.entries(ir) });
    ir.rewrite(op.op(), &jump.on_values());
    Ok(())
}

/// Whether an op is a constant or an address: what `isel` leaves for `materialize`.
#[inline]
pub(super) fn is_rematerializable(def: &OpDef) -> bool {
    def == arith::Constant::DEF || def == mem::AddressOf::DEF || def == machine::FrameAddress::DEF
}

pub(super) struct Select {
    patterns: PatternSet,
    upper_bits: OpMap<UpperBits>,
}

impl Select {
    pub(super) fn new(target: &dyn Target) -> Self {
        let patterns = PatternSet::new(target.selection().iter().copied().chain([SHARED]));
        let lines = target.upper_bits().iter();
        let upper_bits = lines.flat_map(|&(ops, effect)| ops.iter().map(move |&op| (op, effect)));
        Self { patterns, upper_bits: upper_bits.collect() }
    }
}

fn legality(ir: &Ir, _: &Env, op: Op) -> Legality {
    let def = ir.def(op);
    if def.interface::<Instruction>().is_some()
        || is_rematerializable(def)
        || def == machine::Reinterpret::DEF
    {
        Legality::Legal
    } else {
        Legality::Illegal("it is no instruction of the target")
    }
}

impl Pass for Select {
    fn name(&self) -> &str {
        "isel"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let conversion = Conversion {
            verb: "selected",
            legality: &legality,
            patterns: &self.patterns,
            converter: None,
            order: Order::UsersFirst,
            full: true,
        };
        for function in children::<func::Func>(ir, root) {
            let Some((selected, state)) = function::prepare(ir, Machine::of(env), function)? else {
                continue;
            };
            *env.scratch() = state;
            let known = facts_to_keep(ir, Machine::of(env), selected.op());
            conversion.run(ir, env, selected.op())?;
            for (op, facts) in known {
                if ir.contains_op(op) {
                    alias::set_facts(ir, op, Some(facts));
                }
            }
            let state: &mut FunctionState = env.scratch();
            extensions::remove_redundant(ir, &self.upper_bits, &state.promised, selected.body(ir));
            selected.set_stack_slots(ir, &state.slots);
            selected.set_outgoing(ir, state.outgoing);
        }
        Ok(())
    }
}

/// The accesses that have alias facts. A rule rewrites one in place, and the instruction then gets them.
/// Below `-O2`, `legalize` has not brought them up to date, so they are dropped.
fn facts_to_keep(ir: &mut Ir, machine: &Machine, function: Op) -> Vec<(Op, mem::AliasFacts)> {
    let accesses =
        ir.walk(function).filter(|&op| ir.is::<mem::Load>(op) || ir.is::<mem::Store>(op));
    let mut known: Vec<_> = accesses.filter_map(|op| Some((op, alias::facts(ir, op)?))).collect();
    if !machine.optimize {
        known.drain(..).for_each(|(op, _)| alias::set_facts(ir, op, None));
    }
    known
}

/// The `V`s that are directly in an op.
pub(super) fn children<V: OpView>(ir: &Ir, root: Op) -> Vec<V> {
    ir.ops_in(root).filter_map(|op| ir.cast(op)).collect()
}
