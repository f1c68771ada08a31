//! The aliases that stand for maps, sets, locations, distinct attributes and long tuples.
//!
//! MLIR numbers them after it has seen them all. The printer numbers them as it meets them, which
//! nearly always gives the same numbers, and prints a second time when it does not.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Printer;
use crate::{Attr, AttrKind, Context, Loc, Location, Type, TypeKind};

/// The names of aliases, in the order in which those of one depth are defined.
const NAMES: [&str; 5] = ["!tuple", "#distinct", "#loc", "#map", "#set"];
const TUPLE: usize = 0;
const DISTINCT: usize = 1;
const LOC: usize = 2;
const MAP: usize = 3;
const SET: usize = 4;
const LONGEST_PLAIN_TUPLE: usize = 16;

#[derive(Clone, Copy)]
struct Seen {
    /// How many levels down its deepest alias is, counting itself; 0 if it has none.
    depth: u32,
    /// Its index in [`NAMES`] and its number, if it has an alias.
    alias: Option<(usize, usize)>,
    /// Whether only ops' locations use it, so that it can be defined after them.
    is_deferred: bool,
}

/// The attributes and types, as attributes, that were printed.
#[derive(Default)]
pub(super) struct Aliases {
    pub(super) is_enabled: bool,
    /// Whether visits are ignored, while text is printed in another order than it is visited in.
    pub(super) is_paused: bool,
    /// Whether something was printed before it had its final number.
    pub(super) is_stale: bool,
    seen: HashMap<Attr, Seen>,
    order: Vec<Attr>,
    counts: [usize; NAMES.len()],
    /// Set in the printer of a part, which leaves the numbering to the printer of the whole.
    visits: Option<Visits>,
}

/// What the printer of a part met, in order, and whether it can be deferred.
type Visits = indexmap::IndexSet<(Attr, bool), hashbrown::DefaultHashBuilder>;

fn name_of(cx: &Context, attr: Attr) -> Option<usize> {
    Some(match (attr.as_type().map(|ty| ty.kind(cx)), attr.interned(cx)) {
        (Some(TypeKind::Tuple(parts)), _) if parts.len() > LONGEST_PLAIN_TUPLE => TUPLE,
        (_, Some(AttrKind::Distinct(_, inner))) if *inner != Attr::UNIT => DISTINCT,
        (_, Some(AttrKind::Location(_))) => LOC,
        (_, Some(AttrKind::AffineMap(_))) => MAP,
        (_, Some(AttrKind::IntegerSet(_))) => SET,
        _ => return None,
    })
}

fn parts_of_type(cx: &Context, ty: Type) -> SmallVec<[Attr; 4]> {
    let (types, attrs): (&[Type], [Option<Attr>; 2]) = match ty.kind(cx) {
        TypeKind::Tuple(parts) => (parts, [None; 2]),
        TypeKind::Function(it) => {
            return it.inputs.iter().chain(&it.results).copied().map(Attr::of_type).collect();
        }
        TypeKind::Dialect(_, parameters) => return SmallVec::from_slice(parameters),
        TypeKind::Tensor(tensor) => (&[], [tensor.encoding, None]),
        TypeKind::MemRef(memref) => (&[], [memref.layout, memref.space]),
        TypeKind::UnrankedMemRef(_, space) => (&[], [*space, None]),
        _ => (&[], [None; 2]),
    };
    let types = types.iter().copied().chain(ty.element(cx)).map(Attr::of_type);
    types.chain(attrs.into_iter().flatten()).collect()
}

fn parts_of(cx: &Context, attr: Attr) -> SmallVec<[Attr; 4]> {
    let locs = |locs: &[Loc]| locs.iter().map(|loc| loc.attr(cx)).collect::<SmallVec<_>>();
    match attr.interned(cx) {
        Some(AttrKind::Array(items)) => SmallVec::from_slice(items),
        Some(AttrKind::Dictionary(entries)) => entries.iter().map(|&(_, value)| value).collect(),
        Some(AttrKind::Dialect(_, parameters)) => SmallVec::from_slice(parameters),
        Some(AttrKind::Distinct(_, inner)) => SmallVec::from_slice(&[*inner]),
        Some(AttrKind::Location(location)) => match *location {
            Location::Name(_, child) if child != Loc::UNKNOWN => locs(&[child]),
            Location::CallSite(callee, caller) => locs(&[callee, caller]),
            Location::Fused(ref parts, data) => data.into_iter().chain(locs(parts)).collect(),
            _ => SmallVec::new(),
        },
        _ if let Some(ty) = attr.as_type() => parts_of_type(cx, ty),
        _ => attr.ty(cx).map(Attr::of_type).into_iter().collect(),
    }
}

/// Whether it can be or hold something that has an alias.
#[inline]
fn may_need_alias(cx: &Context, attr: Attr) -> bool {
    use AttrKind::{DenseArray, Float, Integer};
    match attr.interned(cx) {
        Some(kind) => !matches!(kind, Integer(..) | Float(..) | DenseArray(..)),
        None => attr.as_type().is_some_and(|ty| !ty.is_scalar()),
    }
}

impl Aliases {
    pub(super) fn for_part(&self) -> Self {
        Self {
            is_enabled: self.is_enabled,
            visits: self.is_enabled.then(Visits::default),
            ..Self::default()
        }
    }

    pub(super) fn into_visits(self) -> Visits {
        self.visits.unwrap_or_default()
    }

    /// Notes that an attribute or type is printed, and gives its depth.
    pub(super) fn visit(&mut self, cx: &Context, attr: Attr, is_deferred: bool) -> u32 {
        if !self.is_enabled || self.is_paused || !may_need_alias(cx, attr) {
            return 0;
        }
        if let Some(visits) = &mut self.visits {
            visits.insert((attr, is_deferred));
            return 0;
        }
        let alias = match self.seen.get(&attr) {
            Some(seen) if is_deferred || !seen.is_deferred => return seen.depth,
            Some(seen) => seen.alias,
            None => name_of(cx, attr).map(|name| {
                self.order.push(attr);
                self.counts[name] += 1;
                (name, self.counts[name] - 1)
            }),
        };
        let parts = parts_of(cx, attr).into_iter();
        let below = crate::with_stack(|| parts.map(|it| self.visit(cx, it, is_deferred)).max());
        let below = below.unwrap_or(0);
        let depth = below + u32::from(below > 0 || alias.is_some());
        self.seen.insert(attr, Seen { depth, alias, is_deferred });
        depth
    }

    /// Gives the aliases their final order and numbers.
    pub(super) fn settle(&mut self) {
        let seen = &mut self.seen;
        self.order.sort_by_key(|attr| (seen[attr].depth, seen[attr].alias.map(|(name, _)| name)));
        let mut counts = [0; NAMES.len()];
        for attr in &self.order {
            if let Some((name, number)) = seen.get_mut(attr).and_then(|it| it.alias.as_mut()) {
                self.is_stale |= std::mem::replace(number, counts[*name]) != counts[*name];
                counts[*name] += 1;
            }
        }
    }
}

impl Printer<'_> {
    /// Writes the alias of an attribute or type, if it has one.
    pub(super) fn alias(&mut self, attr: Attr) -> bool {
        if self.aliases.visits.is_some() {
            return name_of(self.cx, attr)
                .map(|_| self.gaps.push((self.out.len(), attr)))
                .is_some();
        }
        let Some(seen) = self.aliases.seen.get(&attr) else {
            self.aliases.is_stale |= self.aliases.is_enabled && name_of(self.cx, attr).is_some();
            return false;
        };
        let Some((name, number)) = seen.alias else { return false };
        self.text(NAMES[name]);
        if number > 0 {
            self.integer(number);
        }
        true
    }

    /// Writes the definitions that go before the ops, or those that go after them.
    pub(super) fn alias_definitions(&mut self, deferred: bool) {
        for index in 0..self.aliases.order.len() {
            let attr = self.aliases.order[index];
            if self.aliases.seen[&attr].is_deferred == deferred {
                self.alias(attr);
                self.text(" = ");
                match attr.as_type() {
                    Some(ty) => self.compound_type(ty),
                    None => self.attribute_body(attr),
                }
                self.newline();
            }
        }
    }
}
