//! Checking IR. The checks go from the shape of an op to its meaning, so that each may rely on those
//! before it, and none panics on broken IR.

mod declared;
mod scopes;
mod structure;

use rayon::prelude::*;

use crate::def::{OperandCheck, OperandMemo, Traits};
use crate::{Ir, Op, Result, SymbolTable, Symbols};

/// The least number of ops that is worth a second thread.
const LARGE_IR: usize = 8192;

/// Checks an op and all that is in it, and gives the first error.
pub fn verify(ir: &Ir, root: Op) -> Result {
    if root == ir.root() && ir.op_count() >= LARGE_IR && is_valid(ir, root) {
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
    let mut ops = Vec::with_capacity(ir.op_count());
    ops.extend(std::iter::once(root).chain(ir.walk(root)));
    let is_as_declared =
        |&op| structure::check_handles(ir, op).and_then(|()| declared::check(ir, op)).is_ok();
    let mut verifier =
        Verifier { checks_declared: false, ..Verifier::new(ir, Some(Symbols::default())) };
    ops.par_iter().with_min_len(1024).all(is_as_declared)
        && matches!(rayon::join(|| verifier.op(root), || scopes::check(ir, root)), (Ok(()), Ok(())))
}

struct Verifier<'a> {
    ir: &'a Ir<'a>,
    /// False if every op is known to match its declaration.
    checks_declared: bool,
    symbols: Option<Symbols>,
    /// The ops whose references are checked at the end of their symbol table.
    symbol_users: Vec<Op>,
    memo: OperandMemo,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir<'a>, symbols: Option<Symbols>) -> Self {
        let (symbol_users, memo) = Default::default();
        Self { ir, checks_declared: true, symbols, symbol_users, memo }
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
        self.symbol_users.extend(def.verify_symbols.map(|_| op));
        let outer_users = self.symbol_users.len();
        for &region in ir.regions(op) {
            structure::check_region(ir, op, region)?;
            let mut inner = ir.blocks(region).flat_map(|block| ir.ops(block));
            crate::with_stack(|| inner.try_for_each(|inner| self.op(inner)))?;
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
