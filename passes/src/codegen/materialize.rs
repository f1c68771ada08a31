//! The `materialize` stage: the constants and addresses that no instruction absorbed get a register.
//!
//! The allocator would spill such a value rather than make it again, so each is made close to its uses.
//! A costly one that a loop uses is made before the loop.

use hashbrown::HashMap;
use ropt_dialects::machine::{self, Instruction, Properties};
use ropt_dialects::mem;
use ropt_ir::DenseElements;
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;
use ropt_ir::rewrite::{Conversion, Legality, Order, PatternSet};

use super::isel::{children, is_rematerializable};
use super::{Machine, Target};

/// How many of the last constants that were made in a block are used again.
const REMEMBERED: usize = 4;

/// What the names of the pool's entries start with.
const POOL: &[u8] = b"ropt.constant.";

/// Whether a symbol is a [`pool_entry`], which never changes and is aligned to its size.
pub fn is_pool_entry(cx: &Context, name: Ident) -> bool {
    name.bytes(cx).starts_with(POOL)
}

/// The name of a read-only global that holds a number or elements. All who ask for one share it.
pub fn pool_entry(env: &mut Env, constant: Attr) -> Ident {
    let (cx, mut bytes) = (env.cx(), Vec::new());
    match constant.as_dense(cx) {
        Some(dense) => (0..dense.ty.element_count(cx).unwrap_or(0))
            .for_each(|at| bytes.extend(dense.bytes_at(cx, at as usize))),
        None => DenseElements::push_scalar(cx, constant, &mut bytes),
    }
    let digits = bytes
        .iter()
        .rev()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    let name = cx.ident(POOL.iter().copied().chain(digits).collect::<Vec<u8>>());
    env.request(name, move |ir| {
        let (cx, size) = (ir.cx(), bytes.len() as i64);
        let global = mem::Global::create(ir, name, size, 1 << size.trailing_zeros().min(6));
        global.set_sym_visibility(ir, Some(cx.ident("private")));
        global.set_constant(ir, true);
        global.set_contents(
            ir,
            Some(DenseElements::from_bytes(cx, Type::vector(cx, &[size], Type::I8), bytes)),
        );
        Ok(())
    });
    name
}

pub(super) struct Materialize(PatternSet);

impl Materialize {
    pub(super) fn new(target: &dyn Target) -> Self {
        Self(PatternSet::new(target.materialization().iter().copied()))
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
                true => Legality::Illegal("the target has no rule that makes it"),
                false => Legality::Legal,
            },
            patterns: &self.0,
            converter: None,
            order: Order::ProducersFirst,
            full: true,
        };
        for function in children::<machine::Func>(ir, root) {
            let (machine, body) = (Machine::of(env), function.body(ir));
            place_near_uses(ir, machine, body)?;
            conversion.run(ir, env, function.op())?;
            machine.target.refine(ir, machine, body)?;
        }
        Ok(())
    }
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

fn is_call(ir: &Ir, op: Op) -> bool {
    ir.def(op).interface::<Instruction>().is_some_and(|it| it.has(Properties::CALLS))
}

/// For each block in a loop that calls nothing, the block before its innermost loop.
fn hoisting_targets(ir: &Ir, cfg: &Cfg) -> Vec<Option<Block>> {
    let dominators = Dominators::new(cfg);
    let (loops, blocks) = (Loops::new(cfg, &dominators), cfg.blocks());
    let mut calls = vec![false; blocks.len()];
    for (number, &block) in (0..).zip(blocks).collect::<Vec<_>>().iter().copied().rev() {
        let Some(header) = loops.innermost(number) else { continue };
        calls[header as usize] |= ir.ops(block).any(|op| is_call(ir, op));
        if let Some(outer) = loops.outer(header).filter(|_| header == number) {
            calls[outer as usize] |= calls[header as usize];
        }
    }
    let target = |number| {
        let header = loops.innermost(number).filter(|&header| !calls[header as usize])?;
        Some(blocks[dominators.parent(header)? as usize])
    };
    (0..blocks.len() as u32).map(target).collect()
}

fn place_near_uses(ir: &mut Ir, machine: &Machine, body: Region) -> Result {
    let cfg = Cfg::new(ir, body);
    let before_loops = if machine.optimize { hoisting_targets(ir, &cfg) } else { Vec::new() };
    let (mut originals, mut hoisted) = (Vec::new(), HashMap::<(Block, Identity), Value>::new());
    let mut recent = Vec::<(Identity, Value)>::new();
    let make = |ir: &mut Ir, original: Op, user: Op| {
        ir.build_before(user);
        ir.set_cursor_loc(ir.loc(original));
        let copy = ir.create(&ir.describe(original));
        ir.result(copy)
    };
    for (number, &block) in cfg.blocks().iter().enumerate() {
        recent.clear();
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            next = ir.next_op(op);
            if is_rematerializable(ir.def(op)) {
                originals.push(op);
                continue;
            }
            for index in 0..ir.operands(op).len() {
                let original = ir
                    .producer(ir.operand(op, index))
                    .filter(|&it| is_rematerializable(ir.def(it)));
                let Some(original) = original else { continue };
                let identity = Identity::of(ir, original);
                let outside = before_loops
                    .get(number)
                    .copied()
                    .flatten()
                    .filter(|_| machine.target.is_costly(ir, original));
                let value = if let Some((outside, end)) =
                    outside.and_then(|it| Some((it, ir.last_op(it)?)))
                {
                    *hoisted.entry((outside, identity)).or_insert_with(|| make(ir, original, end))
                } else if let Some(&(_, value)) =
                    recent.iter().rev().take(REMEMBERED).find(|it| it.0 == identity)
                {
                    value
                } else {
                    recent.push((identity, make(ir, original, op)));
                    recent[recent.len() - 1].1
                };
                ir.set_operand(op, index, value);
            }
            if is_call(ir, op) {
                recent.clear();
            }
        }
    }
    originals.into_iter().try_for_each(|op| if ir.is_unused(op) { ir.erase(op) } else { Ok(()) })
}
