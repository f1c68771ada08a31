//! Turning the loads and stores of places in memory into values that flow through ops and branches.

use hashbrown::{HashMap, HashSet};
use ropt_dialects::{scf, ub};
use ropt_ir::analysis::{Cfg, Dominators};
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use crate::analysis::alias::Access;

/// Places that nothing but their listed accesses touches. Each is named by its number.
#[derive(Default)]
pub(crate) struct Cells {
    types: Vec<Type>,
    /// What each holds at the current op; `None` before it is written.
    contents: Vec<Option<Value>>,
    /// What was overwritten in `contents`, so that leaving a branch can bring it back.
    history: Vec<(usize, Option<Value>)>,
    accesses: HashMap<Op, usize>,
    /// For each op around an access, the cells that are written in it.
    around: HashMap<Op, SmallVec<[usize; 2]>>,
    /// For each region, its own cells and the blocks that write each.
    writers: HashMap<Region, Vec<(usize, Vec<Block>)>>,
}

/// Whether a value can be passed through an op's regions.
pub(crate) fn can_carry(ir: &Ir, op: Op) -> bool {
    [scf::For::DEF, scf::While::DEF, scf::If::DEF, scf::IndexSwitch::DEF].contains(&ir.def(op))
}

impl Cells {
    /// Adds a cell whose accesses are all within `home`. The ops around its stores [`can_carry`].
    pub(crate) fn add(
        &mut self,
        ir: &Ir,
        home: Region,
        accesses: &[Access],
        held: Option<Value>,
    ) -> usize {
        let (cell, mut blocks) = (self.types.len(), Vec::new());
        self.types.push(ir.ty(accesses[0].value(ir)));
        self.contents.push(held);
        for access in accesses {
            self.accesses.insert(access.op, cell);
            let mut op = access.op;
            while let Some(parent) = ir.parent(op).filter(|_| region_of(ir, op) != Some(home)) {
                let written = self.around.entry(parent).or_default();
                if access.stored.is_some() && written.last() != Some(&cell) {
                    written.push(cell);
                }
                op = parent;
            }
            blocks.extend(ir.block_of(op).filter(|_| access.stored.is_some()));
        }
        self.writers.entry(home).or_default().push((cell, blocks));
        cell
    }

    /// Makes [`Cells::rewrite`] look inside an op.
    pub(crate) fn visit(&mut self, op: Op) {
        self.around.entry(op).or_default();
    }

    /// What a cell holds. If nothing was written, that is poison, made at the cursor.
    pub(crate) fn get(&self, ir: &mut Ir, cell: usize) -> Value {
        self.contents[cell].unwrap_or_else(|| ub::Poison::build(ir, self.types[cell]))
    }

    fn set(&mut self, cell: usize, value: Value) {
        self.history.push((cell, self.contents[cell].replace(value)));
    }

    fn undo(&mut self, mark: usize) {
        for (cell, value) in self.history.drain(mark..).rev() {
            self.contents[cell] = value;
        }
    }

    /// Removes the accesses in an op, and gives the op that then stands in its place.
    pub(crate) fn rewrite(&mut self, ir: &mut Ir, op: Op) -> Result<Op> {
        let written = self.around.remove(&op).unwrap_or_default();
        if written.is_empty() {
            for index in 0..ir.regions(op).len() {
                self.region(ir, ir.regions(op)[index])?;
            }
            return Ok(op);
        }
        ir.build_before(op);
        let (mut new, count) = (ir.describe(op), ir.results(op).len());
        let is_loop = ir.is::<scf::For>(op) || ir.is::<scf::While>(op);
        for &cell in &written {
            new.result_types.push(self.types[cell]);
            new.operands.extend(is_loop.then(|| self.get(ir, cell)));
        }
        for index in 0..ir.regions(op).len() {
            let region = ir.create_region();
            ir.move_blocks(ir.regions(op)[index], region, None);
            new.regions.push(region);
        }
        let made = ir.create(&new);
        ir.replace(op, &Values::from_slice(&ir.results(made)[..count]));
        for region in new.regions {
            let block = ir.entry_block(region).unwrap_or_else(|| {
                let block = ir.append_block(region, &[]);
                ir.build_at(Cursor::End(block), |ir| scf::Yield::create(ir, &[]));
                block
            });
            let mark = self.history.len();
            for &cell in written.iter().filter(|_| is_loop) {
                let arg = ir.add_arg(block, self.types[cell], ir.loc(made));
                self.set(cell, arg);
            }
            self.block(ir, block)?;
            if let Some(end) = ir.last_op(block) {
                ir.build_before(end);
                let mut passed = Values::from_slice(ir.operands(end));
                passed.extend(written.iter().map(|&cell| self.get(ir, cell)));
                ir.set_operands(end, &passed);
            }
            self.undo(mark);
        }
        for (position, &cell) in written.iter().enumerate() {
            self.set(cell, ir.results(made)[count + position]);
        }
        Ok(made)
    }

    fn block(&mut self, ir: &mut Ir, block: Block) -> Result {
        let mut next = ir.first_op(block);
        while let Some(op) = next {
            next = ir.next_op(op);
            if let Some((access, &cell)) =
                Access::of(ir, op).and_then(|it| Some((it, self.accesses.get(&op)?)))
            {
                ir.build_before(op);
                let loaded = access.stored.is_none().then(|| self.get(ir, cell));
                access.stored.into_iter().for_each(|value| self.set(cell, value));
                ir.replace(op, loaded.as_slice());
            } else if !ir.regions(op).is_empty() && self.around.contains_key(&op) {
                self.rewrite(ir, op)?;
            }
        }
        Ok(())
    }

    /// Visits the blocks down the dominator tree. A block where two contents may meet gets an argument.
    fn region(&mut self, ir: &mut Ir, region: Region) -> Result {
        if let Some(block) = ir.single_block(region) {
            return self.block(ir, block);
        }
        let cfg = Cfg::new(ir, region);
        ir.erase_blocks(&cfg.unreachable(ir, region))?;
        let dominators = Dominators::new(&cfg);
        let joined = joins(&cfg, &dominators, self.writers.remove(&region).unwrap_or_default());
        let mut path = Vec::<(u32, usize)>::new();
        for &number in dominators.preorder() {
            while let Some((_, mark)) = path.pop_if(|it| Some(it.0) != dominators.parent(number)) {
                self.undo(mark);
            }
            path.push((number, self.history.len()));
            let block = cfg.blocks()[number as usize];
            for &cell in &joined[number as usize] {
                let arg = ir.add_arg(block, self.types[cell], Loc::UNKNOWN);
                self.set(cell, arg);
            }
            self.block(ir, block)?;
            let Some(end) = ir.last_op(block) else { continue };
            ir.build_before(end);
            ir.update_edges(end, |ir, _, next, passed| {
                let cells = cfg.number(*next).into_iter().flat_map(|it| &joined[it as usize]);
                passed.extend(cells.map(|&cell| self.get(ir, cell)));
            });
        }
        Ok(())
    }
}

pub(super) fn region_of(ir: &Ir, op: Op) -> Option<Region> {
    ir.region_of(ir.block_of(op)?)
}

/// For each block, the cells whose writes have it in their iterated dominance frontier.
fn joins(cfg: &Cfg, dominators: &Dominators, writers: Vec<(usize, Vec<Block>)>) -> Vec<Vec<usize>> {
    let mut frontiers = vec![SmallVec::<[u32; 2]>::new(); cfg.blocks().len()];
    for join in 0..cfg.blocks().len() as u32 {
        for &from in cfg.predecessors(join) {
            for block in std::iter::successors(Some(from), |&it| dominators.parent(it)) {
                let frontier = &mut frontiers[block as usize];
                if Some(block) == dominators.parent(join) || frontier.last() == Some(&join) {
                    break;
                }
                frontier.push(join);
            }
        }
    }
    let mut joined = vec![Vec::new(); frontiers.len()];
    for (cell, blocks) in writers {
        let mut pending: Vec<u32> = blocks.iter().filter_map(|&it| cfg.number(it)).collect();
        let mut seen = HashSet::new();
        while let Some(block) = pending.pop() {
            for &join in frontiers[block as usize].iter().filter(|&&it| seen.insert(it)) {
                joined[join as usize].push(cell);
                pending.push(join);
            }
        }
    }
    joined
}
