//! Symbols: ops with names, and finding them by name.

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::def::Traits;
use crate::{Attr, AttrKind, Ident, Ir, Op, Result};

/// Who may refer to a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// Anyone, also code outside this IR.
    Public,
    /// Only ops in the same symbol table.
    Private,
    /// Only ops in this IR.
    Nested,
}

impl Ir<'_> {
    /// The name of the symbol that the op defines.
    pub fn symbol_name(&self, op: Op) -> Option<Ident> {
        self.attr_named(op, "sym_name")?.as_string()
    }

    /// Whether the op is the `@main` of the outermost module, which is called whatever its visibility.
    pub fn is_entry_point(&self, op: Op) -> bool {
        self.parent(op) == Some(self.root())
            && self.symbol_name(op).is_some_and(|it| it.bytes(self.cx()) == b"main")
    }

    /// Each `@name` and `@outer::@inner` in an op's own attributes, at any depth.
    pub fn symbol_references(&self, op: Op) -> SmallVec<[Attr; 1]> {
        let own = self.attr_slots(op).iter().flatten().copied().chain(self.extra_dictionary(op));
        let (mut pending, mut seen, mut found) =
            (SmallVec::<[Attr; 4]>::from_iter(own), HashSet::new(), SmallVec::new());
        while let Some(attr) = pending.pop() {
            match &*attr.kind(self.cx()) {
                AttrKind::Symbol(_) | AttrKind::NestedSymbol(_) => found.push(attr),
                AttrKind::Array(items) if seen.insert(attr) => pending.extend_from_slice(items),
                AttrKind::Dialect(_, items) if seen.insert(attr) => {
                    pending.extend_from_slice(items)
                }
                AttrKind::Dictionary(entries) if seen.insert(attr) => {
                    pending.extend(entries.iter().map(|it| it.1))
                }
                AttrKind::Distinct(_, inner) => pending.push(*inner),
                _ => {}
            }
        }
        found
    }

    /// Who may refer to the symbol that the op defines.
    pub fn visibility(&self, op: Op) -> Visibility {
        let word = self.attr_named(op, "sym_visibility").and_then(Attr::as_string);
        match word.map(|word| word.bytes(self.cx())) {
            Some(b"private") => Visibility::Private,
            Some(b"nested") => Visibility::Nested,
            _ => Visibility::Public,
        }
    }
}

/// The symbols that are directly in one op.
#[derive(Default)]
pub struct SymbolTable(HashMap<Ident, Op>);

impl SymbolTable {
    /// Collects the symbols. Fails if two have one name.
    pub fn new(ir: &Ir, table: Op) -> Result<Self> {
        let mut symbols = HashMap::new();
        for op in ir.ops_in(table) {
            match ir.symbol_name(op).map(|name| symbols.entry(name)) {
                Some(Entry::Vacant(entry)) => _ = entry.insert(op),
                Some(Entry::Occupied(first)) => {
                    let error =
                        ir.error(op, format!("defines @{} again", first.key().text(ir.cx())));
                    return Err(error.note(ir.loc(*first.get()), "this is the first definition"));
                }
                None => {}
            }
        }
        Ok(Self(symbols))
    }

    /// The op that defines a name.
    pub fn get(&self, name: Ident) -> Option<Op> {
        self.0.get(&name).copied()
    }
}

/// The tables of an op and of all ops in it, as they were when it was made.
#[derive(Default)]
pub struct Symbols(pub(crate) HashMap<Op, SymbolTable>);

impl Symbols {
    /// Collects the tables. Fails if one has a name twice.
    pub fn new(ir: &Ir, root: Op) -> Result<Self> {
        let tables = std::iter::once(root)
            .chain(ir.walk(root))
            .filter(|&op| ir.has(op, Traits::SYMBOL_TABLE));
        tables.map(|op| Ok((op, SymbolTable::new(ir, op)?))).collect::<Result<_>>().map(Self)
    }

    /// The symbol that `@name` means inside the op `from`.
    pub fn lookup(&self, ir: &Ir, from: Op, name: Ident) -> Option<Op> {
        let table = ir.ancestors(from).find(|&op| ir.has(op, Traits::SYMBOL_TABLE))?;
        self.0.get(&table)?.get(name)
    }

    /// The symbol that `@name` or `@outer::@inner` means inside the op `from`.
    pub fn resolve(&self, ir: &Ir, from: Op, reference: Attr) -> Option<Op> {
        match &*reference.kind(ir.cx()) {
            AttrKind::Symbol(name) => self.lookup(ir, from, *name),
            AttrKind::NestedSymbol(path) => {
                let outer = self.lookup(ir, from, *path.first()?)?;
                path[1..].iter().try_fold(outer, |table, &name| self.0.get(&table)?.get(name))
            }
            _ => None,
        }
    }
}
