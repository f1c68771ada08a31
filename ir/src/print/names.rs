//! Naming values and blocks exactly as MLIR does.

use std::fmt::{Display, Write};

use hashbrown::HashSet;

use super::Printer;
use crate::{Block, Ir, Op, Region, SideTable, Value};

/// A value's name: a range of [`Names::text`], and its number in a group such as `%0:2`.
#[derive(Clone, Copy)]
struct Name {
    start: u32,
    end: u32,
    number: u32,
    group_size: u32,
}

#[derive(Default)]
pub(super) struct Names {
    text: String,
    values: SideTable<Value, Name>,
    blocks: SideTable<Block, u32>,
}

/// Collects the names that an op suggests for its results.
#[derive(Default)]
pub struct ResultNames {
    text: String,
    /// Each named result, and where its name ends in `text`.
    ends: Vec<(usize, usize)>,
}

impl ResultNames {
    /// Names a result, and with it the unnamed results after it. Results are named in order.
    pub fn name(&mut self, result: usize, name: impl Display) {
        _ = write!(self.text, "{name}");
        self.ends.push((result, self.text.len()));
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

#[derive(Default)]
struct Namer {
    names: Names,
    generic: bool,
    next: Counters,
    /// The suggested names that are in scope, and the order in which they came.
    taken: HashSet<smallvec::SmallVec<[u8; 24]>>,
    history: Vec<Name>,
    suggested: ResultNames,
}

impl Names {
    /// A region is numbered before the regions in it, and those from last to first. In the custom
    /// form, regions side by side reuse numbers.
    pub(super) fn assign(ir: &Ir, root: Op, generic: bool) -> Names {
        let mut namer = Namer { generic, ..Namer::default() };
        if root == ir.root() {
            namer.names.values = SideTable::with_capacity(ir.value_count() + 1);
            namer.names.text.reserve(8 * ir.value_count());
        }
        namer.results(ir, root);
        let scope = |namer: &Namer, &region: &Region| (region, namer.next, namer.history.len());
        let mut pending: Vec<_> = ir.regions(root).iter().map(|it| scope(&namer, it)).collect();
        let mut nested = Vec::new();
        while let Some((region, counters, visible)) = pending.pop() {
            if !generic {
                namer.next = counters;
            }
            for name in namer.history.drain(visible..) {
                namer.taken.remove(namer.names.spelling(name).as_bytes());
            }
            for (number, block) in (0..).zip(ir.blocks(region)) {
                namer.arguments(ir, block, number);
                for op in ir.ops(block) {
                    namer.results(ir, op);
                    nested.extend(ir.regions(op));
                }
            }
            pending.extend(nested.drain(..).map(|it| scope(&namer, &it)));
        }
        namer.names
    }

    fn spelling(&self, name: Name) -> &str {
        &self.text[name.start as usize..name.end as usize]
    }
}

impl Namer {
    fn push_number(&mut self, counter: fn(&mut Counters) -> &mut u32) {
        let counter = counter(&mut self.next);
        self.names.text.push_str(itoa::Buffer::new().format(*counter));
        *counter += 1;
    }

    /// Gives `values` the name that starts at `start` and runs to the end of the text.
    fn bind(&mut self, start: usize, values: &[Value]) -> Name {
        let (start, end) = (start as u32, self.names.text.len() as u32);
        let name = Name { start, end, number: 0, group_size: values.len() as u32 };
        for (number, &value) in (0..).zip(values) {
            self.names.values.insert(value, Name { number, ..name });
        }
        name
    }

    fn arguments(&mut self, ir: &Ir, block: Block, number: u32) {
        self.names.blocks.insert(block, number);
        for &arg in ir.args(block) {
            let start = self.names.text.len();
            if number == 0 {
                self.names.text.push_str("arg");
                self.push_number(|next| &mut next.argument);
            } else {
                self.push_number(|next| &mut next.value);
            }
            self.bind(start, &[arg]);
        }
    }

    fn results(&mut self, ir: &Ir, op: Op) {
        let mut rest = ir.results(op);
        if let Some(suggest) = ir.def(op).names.filter(|_| !self.generic) {
            suggest(ir, op, &mut self.suggested);
            let (ends, mut from) = (std::mem::take(&mut self.suggested.ends), 0);
            for (index, &(first, to)) in ends.iter().enumerate() {
                let last = ends.get(index + 1).map_or(rest.len(), |next| next.0);
                self.unique(from..to, &rest[first..last]);
                from = to;
            }
            rest = &rest[..ends.first().map_or(rest.len(), |first| first.0)];
            self.suggested.ends = ends;
            self.suggested.ends.clear();
            self.suggested.text.clear();
        }
        if !rest.is_empty() {
            let start = self.names.text.len();
            self.push_number(|next| &mut next.value);
            self.bind(start, rest);
        }
    }

    fn unique(&mut self, suggested: std::ops::Range<usize>, values: &[Value]) {
        let (start, wanted) = (self.names.text.len(), &self.suggested.text[suggested]);
        // A name that starts like a numbered one could collide with it.
        let numbered = wanted.strip_prefix("arg").unwrap_or(wanted);
        if wanted.is_empty() || numbered.starts_with(|c: char| c.is_ascii_digit()) {
            self.names.text.push('_');
        }
        let allowed =
            |c: char| if c.is_ascii_alphanumeric() || "$._-".contains(c) { c } else { '_' };
        self.names.text.extend(wanted.chars().map(allowed));
        let stem = self.names.text.len();
        while !self
            .taken
            .insert(smallvec::SmallVec::from_slice(&self.names.text.as_bytes()[start..]))
        {
            self.names.text.truncate(stem);
            self.names.text.push('_');
            self.push_number(|next| &mut next.conflict);
        }
        let name = self.bind(start, values);
        self.history.push(name);
    }
}

impl Printer<'_> {
    /// Writes the name of a value.
    #[inline]
    pub fn value(&mut self, value: Value) {
        let Some(&name) = self.names.values.get(value) else { return self.text("%<unknown>") };
        self.out.push('%');
        self.out.push_str(self.names.spelling(name));
        if name.group_size > 1 {
            self.text("#");
            self.integer(name.number);
        }
    }

    /// Writes the names of values, with commas between them.
    pub fn values(&mut self, values: &[Value]) {
        self.separated(values, |printer, &value| printer.value(value));
    }

    /// Writes `%a, %b:2 = `.
    pub(super) fn result_list(&mut self, results: &[Value]) {
        for (index, &result) in results.iter().enumerate() {
            let name = self.names.values[result];
            if name.number == 0 {
                self.text(if index == 0 { "%" } else { ", %" });
                self.out.push_str(self.names.spelling(name));
                if name.group_size > 1 {
                    self.text(":");
                    self.integer(name.group_size);
                }
            }
        }
        if !results.is_empty() {
            self.text(" = ");
        }
    }

    /// Writes the name of a block.
    pub fn successor(&mut self, block: Block) {
        let Some(&number) = self.names.blocks.get(block) else { return self.text("^<unknown>") };
        self.text("^bb");
        self.integer(number);
    }
}
