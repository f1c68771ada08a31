//! Checking IR. The checks go from the shape of an op to its meaning, so that each may rely on those
//! before it, and none panics on broken IR.

mod declared;
mod scopes;
mod structure;

use rayon::prelude::*;

use crate::def::{OperandCheck, OperandMemo, Traits};
use crate::split::Split;
use crate::storage::Edits;
use crate::{Ir, Op, Region, Result, SymbolTable, Symbols};

/// Checks an op and all that is in it, and gives the first error.
pub fn verify(ir: &Ir, root: Op) -> Result {
    verify_with(
        ir,
        root,
        Extent { has_symbols: true, may_use_threads: true, edits: &Edits::default() },
    )
}

/// As [`verify`], for a part of a module whose references to symbols lead outside it.
pub fn verify_without_symbols(ir: &Ir, root: Op) -> Result {
    verify_with(
        ir,
        root,
        Extent { has_symbols: false, may_use_threads: true, edits: &Edits::default() },
    )
}

/// What a run of the verifier covers, and how.
pub(crate) struct Extent<'a> {
    pub(crate) has_symbols: bool,
    pub(crate) may_use_threads: bool,
    /// What has happened since the IR was valid. Any other op still matches its declaration.
    pub(crate) edits: &'a Edits,
}

pub(crate) fn verify_with(ir: &Ir, root: Op, extent: Extent) -> Result {
    let Extent { has_symbols, may_use_threads, edits } = extent;
    if may_use_threads
        && root == ir.root()
        && Split::is_possible(ir)
        && is_valid(ir, has_symbols, edits)
    {
        return Ok(());
    }
    structure::check_handles(ir, root)?;
    for op in ir.walk(root) {
        structure::check_handles(ir, op)?;
    }
    Verifier::new(ir, has_symbols, Some(edits)).op(root)?;
    scopes::check(ir, root)
}

/// The same checks on several threads. They are out of order, so they cannot name the first error.
fn is_valid(ir: &Ir, has_symbols: bool, edits: &Edits) -> bool {
    let (ops, root) = (ir.all_ops(), ir.root());
    let is_as_declared = |&op| {
        structure::check_handles(ir, op).is_ok()
            && (!edits.may_include(op) || declared::check(ir, op).is_ok())
    };
    let parts = ops.par_chunks(Split::part_size(ops.len())).with_max_len(1);
    let mut verifier = Verifier::new(ir, has_symbols, None);
    parts.all(|part| part.iter().all(is_as_declared))
        && matches!(rayon::join(|| verifier.op(root), || scopes::check(ir, root)), (Ok(()), Ok(())))
}

struct Verifier<'a> {
    ir: &'a Ir<'a>,
    /// The ops that may not match their declarations; `None` once all are known to.
    unchecked: Option<&'a Edits>,
    /// Whether the ops of a long region are divided among threads.
    may_split: bool,
    symbols: Option<Symbols>,
    /// The ops whose references are checked at the end of their symbol table.
    symbol_users: Vec<Op>,
    memo: OperandMemo,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir<'a>, has_symbols: bool, unchecked: Option<&'a Edits>) -> Self {
        let (symbols, (symbol_users, memo)) =
            (has_symbols.then(Symbols::default), Default::default());
        Self { ir, unchecked, may_split: unchecked.is_none(), symbols, symbol_users, memo }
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
            let mut part = Verifier::new(self.ir, self.symbols.is_some(), None);
            ops.iter().try_for_each(|&op| part.op(op)).map(|()| (part.symbols, part.symbol_users))
        };
        let parts = ops.par_chunks(Split::part_size(ops.len())).with_max_len(1).map(part);
        for (symbols, users) in parts.collect::<Result<Vec<_>>>()? {
            if let Some((all, own)) = self.symbols.as_mut().zip(symbols) {
                all.0.extend(own.0);
            }
            self.symbol_users.extend(users);
        }
        Ok(())
    }

    fn op(&mut self, op: Op) -> Result {
        let (ir, def) = (self.ir, self.ir.def(op));
        if self.unchecked.is_some_and(|it| it.may_include(op)) {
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
