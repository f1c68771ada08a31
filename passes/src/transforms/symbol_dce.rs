//! Erasing symbols that nothing can reach.

use ropt_ir::prelude::*;
use ropt_ir::{SideTable, Visibility};

/// Erases the private symbols that no public one leads to, even if they name each other.
pub struct DeadSymbols;

impl Pass for DeadSymbols {
    fn name(&self) -> &str {
        "symbol-dce"
    }

    fn is_local(&self) -> bool {
        false
    }

    fn run(&self, ir: &mut Ir, _: &mut Env, root: Op) -> Result {
        ensure!(
            ir,
            root,
            ir.has(root, Traits::SYMBOL_TABLE),
            "holds no symbols, so `symbol-dce` cannot run on it"
        );
        let (symbols, mut live, mut suspects) =
            (Symbols::new(ir, root)?, SideTable::default(), Vec::new());
        let mut pending = vec![root];
        while let Some(op) = pending.pop() {
            if live.insert(op, ()).is_some() {
                continue;
            }
            let inner = ir.blocks_in(op).flat_map(|block| ir.ops(block));
            for inner in inner {
                if is_hidden(ir, inner, op, root) { &mut suspects } else { &mut pending }
                    .push(inner);
            }
            for reference in ir.symbol_references(op) {
                // What a module says of itself may name a symbol in it.
                let inside = ir.has(op, Traits::SYMBOL_TABLE).then(|| ir.walk(op).next()).flatten();
                let found = [op]
                    .into_iter()
                    .chain(inside)
                    .filter_map(|from| symbols.resolve(ir, from, reference));
                pending.extend(found.flat_map(|it| {
                    [it].into_iter().chain(ir.ancestors(it).take_while(|&it| it != root))
                }));
            }
        }
        suspects.into_iter().filter(|&op| !live.contains(op)).try_for_each(|op| ir.erase(op))
    }
}

/// Whether an op is a symbol that nothing outside the root can name.
fn is_hidden(ir: &Ir, op: Op, table: Op, root: Op) -> bool {
    let is_symbol = ir.has(op, Traits::SYMBOL)
        && ir.has(table, Traits::SYMBOL_TABLE)
        && ir.symbol_name(op).is_some();
    is_symbol
        && ir.is_unused(op)
        && !ir.is_entry_point(op)
        && match ir.visibility(op) {
            Visibility::Private => true,
            Visibility::Nested => root == ir.root(),
            Visibility::Public => false,
        }
}
