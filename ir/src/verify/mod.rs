//! Checking IR. The checks go from the shape of an op to its meaning, so that each may rely on those
//! before it, and none panics on broken IR.

mod declared;
mod scopes;
mod structure;

use rayon::prelude::*;

use crate::def::{OperandCheck, OperandMemo, Traits};
use crate::split::Split;
use crate::{Ir, Op, Region, Result, SymbolTable, Symbols};

/// Checks an op and all that is in it, and gives the first error.
pub fn verify(ir: &Ir, root: Op) -> Result {
    if root == ir.root() && Split::is_possible(ir) && is_valid(ir, root) {
        return Ok(());
    }
    Verifier::new(ir, Some(Symbols::default())).run(root)
}

/// As [`verify`], for a part of a module whose references to symbols lead outside it.
pub fn verify_without_symbols(ir: &Ir, root: Op) -> Result {
    Verifier::new(ir, None).run(root)
}

/// The same checks on several threads. They are out of order, so they cannot name the first error.
fn is_valid(ir: &Ir, root: Op) -> bool {
    let ops = ir.all_ops();
    let is_as_declared =
        |&op| structure::check_handles(ir, op).and_then(|()| declared::check(ir, op)).is_ok();
    let mut verifier = Verifier::for_part(ir);
    ops.par_chunks(Split::part_size(ops.len()))
        .with_max_len(1)
        .all(|it| it.iter().all(is_as_declared))
        && matches!(rayon::join(|| verifier.op(root), || scopes::check(ir, root)), (Ok(()), Ok(())))
}

struct Verifier<'a> {
    ir: &'a Ir<'a>,
    /// False if every op is known to match its declaration.
    checks_declared: bool,
    /// Whether the ops of a long region are divided among threads.
    may_split: bool,
    symbols: Option<Symbols>,
    /// The ops whose references are checked at the end of their symbol table.
    symbol_users: Vec<Op>,
    memo: OperandMemo,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir<'a>, symbols: Option<Symbols>) -> Self {
        let (symbol_users, memo) = Default::default();
        Self { ir, checks_declared: true, may_split: false, symbols, symbol_users, memo }
    }

    fn for_part(ir: &'a Ir<'a>) -> Self {
        Self { checks_declared: false, may_split: true, ..Self::new(ir, Some(Symbols::default())) }
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, may_split) = (self.ir, self.may_split);
        let split = if may_split { Split::of(ir, region) } else { Split::Never };
        if split == Split::Here {
            return self.in_parallel(ir.blocks(region).flat_map(|block| ir.ops(block)).collect());
        }
        self.may_split = split == Split::Deeper;
        for block in ir.blocks(region) {
            ir.ops(block).try_for_each(|op| self.op(op))?;
        }
        self.may_split = may_split;
        Ok(())
    }

    fn in_parallel(&mut self, ops: Vec<Op>) -> Result {
        let part = |ops: &[Op]| {
            let mut part = Verifier::for_part(self.ir);
            ops.iter().try_for_each(|&op| part.op(op)).map(|()| (part.symbols, part.symbol_users))
        };
        let parts = ops.par_chunks(Split::part_size(ops.len())).with_max_len(1).map(part);
        for (symbols, users) in parts.collect::<Result<Vec<_>>>()? {
            self.symbols.get_or_insert_default().0.extend(symbols.unwrap_or_default().0);
            self.symbol_users.extend(users);
        }
        Ok(())
    }

    fn run(mut self, root: Op) -> Result {
        structure::check_handles(self.ir, root)?;
        for op in self.ir.walk(root) {
            structure::check_handles(self.ir, op)?;
        }
        self.op(root)?;
        scopes::check(self.ir, root)
    }

    fn op(&mut self, op: Op) -> Result {
        let (ir, def) = (self.ir, self.ir.def(op));
        if self.checks_declared {
            declared::check(ir, op)?;
        }
        structure::check_traits(ir, op)?;
        def.verify.map_or(Ok(()), |verify| verify(ir, op))?;
        def.interface::<OperandCheck>().map_or(Ok(()), |check| check.0(ir, op, &mut self.memo))?;
        if def.verify_symbols.is_some() {
            self.symbol_users.push(op);
        }
        if ir.regions(op).is_empty()
            && def.verify_regions.is_none()
            && !def.has(Traits::SYMBOL_TABLE)
        {
            return Ok(());
        }
        self.inside(op)
    }

    #[inline(never)]
    fn inside(&mut self, op: Op) -> Result {
        let (ir, def, outer_users) = (self.ir, self.ir.def(op), self.symbol_users.len());
        for &region in ir.regions(op) {
            structure::check_region(ir, op, region)?;
            crate::with_stack(|| self.region(region))?;
            structure::check_block_ends(ir, op, region)?;
        }
        def.verify_regions.map_or(Ok(()), |verify| verify(ir, op))?;
        if def.has(Traits::SYMBOL_TABLE)
            && let Some(symbols) = &mut self.symbols
        {
            symbols.0.insert(op, SymbolTable::new(ir, op)?);
            for user in self.symbol_users.drain(outer_users..) {
                ir.def(user).verify_symbols.map_or(Ok(()), |verify| verify(ir, user, symbols))?;
            }
        }
        Ok(())
    }
}
