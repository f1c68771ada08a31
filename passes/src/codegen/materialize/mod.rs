//! The `materialize` stage: the constants and addresses that no instruction absorbed get a register.
//!
//! The allocator would spill such a value rather than make it again, so each is made close to its uses.
//! A costly one that a loop uses is made before the loop, if a register is free throughout.

mod hoisting;
mod pool;

use hashbrown::HashSet;
use ropt_dialects::machine::{self, Instruction, Properties, RegisterClass};
use ropt_ir::analysis::Cfg;
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet, Unmaterialized};

use self::hoisting::{Home, Plan};
pub use self::pool::{is_pool_entry, pool_entry};
use super::isel::{children, is_rematerializable};
use super::{Machine, Target};

/// For how many ops after its last use a cheap constant keeps its register, and a costly one.
const CHEAP_WAIT: usize = 1;
const COSTLY_WAIT: usize = 16;
/// How many constants may wait at a time.
const WAITING: usize = 4;

/// The constants that are made inside a loop because it has no register for them.
#[derive(Default)]
struct Crowded(HashSet<Value>);

/// Whether a constant is made again in each round of a loop that is short of registers. A target's rule
/// can then choose a form that its user reads from memory.
pub fn is_short_of_registers(env: &mut Env, constant: Value) -> bool {
    env.scratch::<Crowded>().0.contains(&constant)
}

pub(super) struct Materialize(PatternSet);

rules! {
    static REFUSE;

    _ => fn refuse;
}

impl Materialize {
    pub(super) fn new(target: &dyn Target) -> Self {
        Self(PatternSet::new(target.materialization().iter().copied().chain([REFUSE])))
    }
}

impl Pass for Materialize {
    fn name(&self) -> &str {
        "materialize"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let conversion = Conversion {
            verb: "put into a register",
            legality: &|ir, _, op| match is_rematerializable(ir.def(op)) {
                true => Legality::Illegal("it is no instruction"),
                false => Legality::Legal,
            },
            patterns: &self.0,
            converter: None,
            order: Order::ProducersFirst,
            full: true,
        };
        for function in children::<machine::Func>(ir, root) {
            let (machine, body) = (Machine::of(env), function.body(ir));
            *env.scratch() = place_near_uses(ir, machine, body)?;
            conversion.run(ir, env, function.op())?;
            machine.target.refine(ir, machine, body)?;
        }
        Ok(())
    }
}

fn refuse(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let user = ir.users(ir.result(op)).next();
    Err(failure(ir, Machine::of(env), op, user).into())
}

#[cold]
fn failure(ir: &Ir, machine: &Machine, constant: Op, user: Option<Op>) -> Diagnostic {
    let (cx, value) = (ir.cx(), ir.result(constant));
    let (ty, cpu) = (ir.ty(value), machine.target.cpus()[machine.cpu]);
    let (form, reason) = match machine.register_class(cx, ty) {
        None => ("a register", format!("{cpu} has none for {}", ty.show(cx))),
        Some(class) => {
            let form = match class {
                RegisterClass::Integer => "an integer register",
                RegisterClass::Float => "a float or vector register",
                RegisterClass::Other => "a special register",
            };
            (form, format!("no rule of {cpu} makes it"))
        }
    };
    let shown = ir.attr_slots(constant)[0].map(|it| it.show(cx)).unwrap_or_default();
    let producer = Unmaterialized::by_op(ir, constant);
    Unmaterialized { value: &shown, producer, user, form, reason: &reason }.error(ir)
}

/// What tells one constant or address from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity(&'static OpDef, Type, [Option<Attr>; 2]);

impl Identity {
    fn of(ir: &Ir, op: Op) -> Self {
        let attrs = ir.attr_slots(op);
        Self(ir.def(op), ir.ty(ir.result(op)), [attrs[0], attrs.get(1).copied().flatten()])
    }
}

/// The op that makes a value, if that is a constant or an address.
fn original_of(ir: &Ir, value: Value) -> Option<Op> {
    ir.producer(value).filter(|&op| is_rematerializable(ir.def(op)))
}

fn is_call(ir: &Ir, op: Op) -> bool {
    ir.def(op).interface::<Instruction>().is_some_and(|it| it.has(Properties::CALLS))
}

fn copy_before(ir: &mut Ir, original: Op, place: Op) -> Value {
    ir.build_before(place);
    ir.set_cursor_loc(ir.loc(original));
    let copy = ir.create(&ir.describe(original));
    ir.result(copy)
}

/// A copy of a constant that the ops up to a position in its block may use.
struct Waiting {
    identity: Identity,
    value: Value,
    until: usize,
}

fn place_near_uses(ir: &mut Ir, machine: &Machine, body: Region) -> Result<Crowded> {
    let cfg = Cfg::new(ir, body);
    let mut plan = if machine.optimize { Plan::new(ir, machine, &cfg) } else { Plan::default() };
    let (mut originals, mut waiting) = (Vec::new(), Vec::<Waiting>::new());
    let mut crowded = Crowded::default();
    for (number, &block) in cfg.blocks().iter().enumerate() {
        waiting.clear();
        let (mut next, mut position) = (ir.first_op(block), 0);
        while let Some(op) = next {
            next = ir.next_op(op);
            if is_rematerializable(ir.def(op)) {
                originals.push(op);
                continue;
            }
            position += 1;
            for index in 0..ir.operands(op).len() {
                let Some(original) = original_of(ir, ir.operand(op, index)) else { continue };
                let identity = Identity::of(ir, original);
                if machine.register_class(ir.cx(), identity.1).is_none() {
                    return Err(failure(ir, machine, original, Some(op)));
                }
                let value = match plan.home(number, identity) {
                    Some(Home::Before(place, copy)) => {
                        *copy.get_or_insert_with(|| copy_before(ir, original, *place))
                    }
                    Some(Home::Crowded) => {
                        let copy = copy_before(ir, original, op);
                        crowded.0.insert(copy);
                        copy
                    }
                    None => {
                        let is_costly = machine.optimize && machine.target.is_costly(ir, original);
                        let until = position + if is_costly { COSTLY_WAIT } else { CHEAP_WAIT };
                        let found = waiting.iter().position(|it| it.identity == identity);
                        let value = match found.map(|at| waiting.remove(at)) {
                            Some(copy) if position <= copy.until => copy.value,
                            _ => copy_before(ir, original, op),
                        };
                        waiting.truncate(WAITING - 1);
                        waiting.insert(0, Waiting { identity, value, until });
                        value
                    }
                };
                ir.set_operand(op, index, value);
            }
            if !waiting.is_empty() && is_call(ir, op) {
                waiting.clear();
            }
        }
    }
    for op in originals {
        if ir.is_unused(op) {
            ir.erase(op)?;
        }
    }
    Ok(crowded)
}
