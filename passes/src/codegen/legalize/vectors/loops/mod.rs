//! The rewrites of loops that depend on what vectors become. Each takes an innermost loop that is entered
//! by one edge, and left only from its end, as counted loops are.

pub(super) mod fission;
pub(super) mod full_masks;

use ropt_dialects::{cf, func};
use ropt_ir::analysis::{Cfg, Dominators, Loops};
use ropt_ir::prelude::*;

/// A loop of more ops is left as it is.
const MAX_OPS: usize = 2000;

struct Loop {
    /// The header first, and each block after those that dominate it.
    blocks: Vec<Block>,
    /// The jump into the header.
    entrance: cf::Br,
    /// The branch that goes back to the header if its condition holds.
    latch: cf::CondBr,
}

/// The loops in `root` that have an op which is `wanted`.
fn find(ir: &mut Ir, root: Op, wanted: impl Fn(&Ir, Op) -> bool) -> Vec<Loop> {
    let functions =
        std::iter::once(root).chain(ir.walk(root)).filter_map(|op| ir.cast::<func::Func>(op));
    let bodies: Vec<Region> = functions.map(|function| function.body(ir)).collect();
    let mut found = Vec::new();
    for body in
        bodies.into_iter().filter(|&body| ir.blocks(body).nth(1).is_some()).collect::<Vec<_>>()
    {
        let cfg = Cfg::new(ir, body);
        let (loops, block) =
            (Loops::new(&cfg, &Dominators::new(&cfg)), |at: u32| cfg.blocks()[at as usize]);
        let mut members = vec![Vec::new(); cfg.blocks().len()];
        for at in 0..members.len() as u32 {
            loops
                .innermost(at)
                .into_iter()
                .for_each(|header| members[header as usize].push(block(at)));
        }
        for (header, blocks) in (0..).zip(members) {
            let &[from, last] = cfg.predecessors(header) else { continue };
            let ops = || blocks.iter().flat_map(|&block| ir.ops(block));
            let latch = ir.terminator(block(last)).and_then(|end| ir.cast::<cf::CondBr>(end));
            let Some(latch) =
                latch.filter(|_| ops().any(|op| wanted(ir, op)) && ops().nth(MAX_OPS).is_none())
            else {
                continue;
            };
            let is_inside =
                |to: &Block| cfg.number(*to).and_then(|at| loops.innermost(at)) == Some(header);
            let mut leaving =
                blocks.iter().flat_map(|&it| ir.block_successors(it)).filter(|to| !is_inside(to));
            let ends = ir.successors(latch.op());
            if ends[0] == block(header)
                && leaving.next() == Some(&ends[1])
                && leaving.next().is_none()
            {
                let entrance = add_entrance(ir, block(from), block(header));
                found.extend(entrance.map(|entrance| Loop { blocks, entrance, latch }));
            }
        }
    }
    found
}

/// Puts a block with just a jump on the edge between two blocks.
fn add_entrance(ir: &mut Ir, from: Block, header: Block) -> Option<cf::Br> {
    let (end, mut entrance) = (ir.terminator(from)?, None);
    ir.build_before(end);
    ir.update_edges(end, |ir, _, next, passed| {
        if *next == header {
            *next = ir.insert_block_after(from, &[]);
            ir.set_cursor(Cursor::End(*next));
            entrance = Some(cf::Br::create(ir, header, &std::mem::take(passed)));
        }
    });
    entrance
}

impl Loop {
    fn header(&self) -> Block {
        self.blocks[0]
    }

    fn ops<'a>(&'a self, ir: &'a Ir) -> impl Iterator<Item = Op> {
        self.blocks.iter().flat_map(|&block| ir.ops(block))
    }

    fn defines(&self, ir: &Ir, value: Value) -> bool {
        ir.defining_block(value).is_some_and(|block| self.blocks.contains(&block))
    }

    fn has(&self, ir: &Ir, op: Op) -> bool {
        ir.block_of(op).is_some_and(|block| self.blocks.contains(&block))
    }

    /// The place of a value among the header's arguments.
    fn position(&self, ir: &Ir, value: Value) -> Option<usize> {
        ir.args(self.header()).iter().position(|&arg| arg == value)
    }

    /// What the header's arguments are at first.
    fn initial<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        ir.operands(self.entrance.op())
    }

    /// What they are in the next iteration.
    fn next<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        ir.edges(self.latch.op()).next().map_or(&[], |(_, passed)| passed)
    }

    /// Makes the loop leave through a new block, which takes all of its values that are used later.
    /// Gives that block and those values.
    fn close(&self, ir: &mut Ir) -> (Block, Values) {
        let latch = self.latch.op();
        let (exit, passed) = ir
            .edges(latch)
            .last()
            .map(|(to, passed)| (to, Values::from_slice(passed)))
            .expect("it branches");
        let last = ir.block_of(latch).expect("the latch is in a block");
        let gate = ir.insert_block_after(last, &[]);
        ir.build_before(latch);
        ir.set_cursor(Cursor::End(gate));
        cf::Br::create(ir, exit, &passed);
        let args = self.blocks.iter().flat_map(|&block| ir.args(block));
        let values = args.chain(self.ops(ir).flat_map(|op| ir.results(op))).copied();
        let lasting: Values =
            values.filter(|&it| ir.users(it).any(|user| !self.has(ir, user))).collect();
        for &value in &lasting {
            let arg = ir.add_arg(gate, ir.ty(value), ir.value_loc(value));
            ir.replace_uses_if(value, arg, |ir, it| !self.has(ir, it.op));
        }
        ir.update_edges(latch, |_, at, to, passed| {
            if at == 1 {
                (*to, *passed) = (gate, lasting.clone());
            }
        });
        (gate, lasting)
    }
}
