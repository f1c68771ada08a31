//! Which costly constants are made before the loop that uses them.

use hashbrown::HashMap;
use ropt_ir::SideTable;
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;

use super::{Identity, is_call, original_of};
use crate::codegen::Machine;

/// The registers of each class that are left for the allocator's copies and for what is not hoisted.
const SPARE: i32 = 1;

/// A number for each class of registers.
type PerClass = [i32; 3];

/// Where a loop gets a costly constant from.
pub(super) enum Home {
    /// From before this op, which leads to the loop. The value is the copy there, once it is made.
    Before(Op, Option<Value>),
    /// It is made for each use, since a register for it would push out something else.
    Crowded,
}

/// The homes of the costly constants of a function's loops.
#[derive(Default)]
pub(super) struct Plan {
    /// For each block, the header of its innermost loop.
    headers: Vec<Option<u32>>,
    homes: HashMap<(u32, Identity), Home>,
}

/// The part of a loop that is in no inner loop.
#[derive(Default)]
struct Body {
    blocks: Vec<Block>,
    /// Whether it or an inner loop calls a function, which overwrites most registers.
    calls: bool,
    /// The most registers that an inner loop needs, with its constants.
    inner_need: PerClass,
}

impl Plan {
    pub(super) fn new(ir: &Ir, machine: &Machine, cfg: &Cfg) -> Self {
        let count = cfg.blocks().len() as u32;
        if (0..count).all(|block| cfg.predecessors(block).iter().all(|&from| from < block)) {
            return Self::default();
        }
        let dominators = Dominators::new(cfg);
        let loops = Loops::new(cfg, &dominators);
        let headers: Vec<_> = (0..count).map(|block| loops.innermost(block)).collect();
        let mut bodies: Vec<Body> = (0..count).map(|_| Body::default()).collect();
        for (&block, header) in cfg.blocks().iter().zip(&headers) {
            header.iter().for_each(|&header| bodies[header as usize].blocks.push(block));
        }
        let registers = machine.target.registers();
        let mut available = [-SPARE; 3];
        for register in registers.volatile.iter().chain(registers.preserved) {
            available[register.class() as usize] += 1;
        }
        let (mut homes, mut seen) = (HashMap::new(), SideTable::default());
        for header in (0..count).rev().filter(|&it| headers[it as usize] == Some(it)) {
            let mut body = std::mem::take(&mut bodies[header as usize]);
            let is_inside = |value| {
                let block = ir.defining_block(value).and_then(|it| cfg.number(it));
                block.is_some_and(|it| headers[it as usize] == Some(header))
            };
            let mut survey = Survey { ir, machine, header, seen: &mut seen, uses: Vec::new() };
            let mut need = survey.scan(&mut body, is_inside);
            let before =
                dominators.parent(header).and_then(|it| ir.last_op(cfg.blocks()[it as usize]));
            if let Some(before) = before.filter(|_| !body.calls) {
                for (identity, class) in survey.most_used_first() {
                    let is_free = need[class] < available[class];
                    need[class] += i32::from(is_free);
                    let home = if is_free { Home::Before(before, None) } else { Home::Crowded };
                    homes.insert((header, identity), home);
                }
            }
            if let Some(outer) = loops.outer(header).map(|it| &mut bodies[it as usize]) {
                outer.calls |= body.calls;
                outer.inner_need = std::array::from_fn(|at| outer.inner_need[at].max(need[at]));
            }
        }
        Self { headers, homes }
    }

    /// The home of a constant that the block of a number uses, if it is costly and that is in a loop.
    pub(super) fn home(&mut self, block: usize, identity: Identity) -> Option<&mut Home> {
        self.homes.get_mut(&((*self.headers.get(block)?)?, identity))
    }
}

/// A look at the values that one loop uses.
struct Survey<'a> {
    ir: &'a Ir<'a>,
    machine: &'a Machine,
    header: u32,
    /// For each value, the header of the last loop that was found to use it.
    seen: &'a mut SideTable<Value, u32>,
    /// Each use of a costly constant, last first.
    uses: Vec<Op>,
}

impl Survey<'_> {
    fn class(&self, value: Value) -> Option<usize> {
        self.machine.register_class(self.ir.cx(), self.ir.ty(value)).map(|class| class as usize)
    }

    /// Estimates the registers that the loop needs without its constants, as if its blocks ran in a row.
    fn scan(&mut self, body: &mut Body, is_inside: impl Fn(Value) -> bool) -> PerClass {
        let ir = self.ir;
        let (mut invariant, mut live, mut peak) = ([0; 3], [0; 3], body.inner_need);
        for &block in body.blocks.iter().rev() {
            for op in std::iter::successors(ir.last_op(block), |&op| ir.previous_op(op)) {
                body.calls |= is_call(ir, op);
                self.release(ir.results(op), &mut live);
                for &value in ir.operands(op) {
                    if let Some(constant) = original_of(ir, value) {
                        self.uses.extend(
                            self.machine.target.is_costly(ir, constant).then_some(constant),
                        );
                    } else if self.seen.insert(value, self.header) != Some(self.header)
                        && let Some(class) = self.class(value)
                    {
                        let counts = if is_inside(value) { &mut live } else { &mut invariant };
                        counts[class] += 1;
                        peak[class] = peak[class].max(live[class]);
                    }
                }
            }
            self.release(ir.args(block), &mut live);
        }
        std::array::from_fn(|class| invariant[class] + peak[class])
    }

    /// Above their definition, values take no register.
    fn release(&self, values: &[Value], live: &mut PerClass) {
        let used = values.iter().filter(|&&value| self.seen.get(value) == Some(&self.header));
        used.filter_map(|&value| self.class(value)).for_each(|class| live[class] -= 1);
    }

    /// The costly constants, each with its class.
    fn most_used_first(&self) -> Vec<(Identity, usize)> {
        let mut counts = HashMap::<Identity, i32>::new();
        let mut constants = Vec::new();
        for &op in self.uses.iter().rev() {
            let identity = Identity::of(self.ir, op);
            let count = counts.entry(identity).or_default();
            *count += 1;
            if *count == 1 {
                constants.extend(self.class(self.ir.result(op)).map(|class| (identity, class)));
            }
        }
        constants.sort_by_key(|(identity, _)| -counts[identity]);
        constants
    }
}
