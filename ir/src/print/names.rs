//! Naming values and blocks exactly as MLIR does.

use std::fmt::{Display, Write};
use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Printer, push_start};
use crate::storage::PagedTable;
use crate::{Block, Ir, Op, Region, Value};

/// A value's name, such as `%x` or `%0#1`, as a range of [`Names::text`].
#[derive(Clone, Copy)]
struct Name {
    start: u32,
    end: u32,
}

#[derive(Default)]
pub(super) struct Names {
    text: String,
    values: PagedTable<Value, Name>,
    blocks: PagedTable<Block, u32>,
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
    /// `%0`, `%1` and so on, as far as they were needed.
    numbered: Vec<Name>,
    /// `%arg0`, `%arg1` and so on.
    arguments: Vec<Name>,
    /// The suggested names that are in scope, with their hashes, and the order in which they came.
    taken: HashTable<(u64, Name)>,
    history: Vec<(u64, Name)>,
    hasher: DefaultHashBuilder,
    suggested: ResultNames,
}

impl Names {
    /// A region is numbered before the regions in it, and those from last to first. In the custom
    /// form, regions side by side reuse numbers.
    ///
    /// There may be several `roots` in the custom form, if they are side by side and have no results.
    pub(super) fn assign(ir: &Ir, roots: &[Op], generic: bool) -> Names {
        let mut namer = Namer { generic, ..Namer::default() };
        roots.iter().for_each(|&root| namer.results(ir, root));
        let scope = |namer: &Namer, &region: &Region| (region, namer.next, namer.history.len());
        let regions = roots.iter().flat_map(|&root| ir.regions(root));
        let mut pending: Vec<_> = regions.map(|it| scope(&namer, it)).collect();
        let mut nested = Vec::new();
        while let Some((region, counters, visible)) = pending.pop() {
            if !generic {
                namer.next = counters;
            }
            for (hash, name) in namer.history.drain(visible..) {
                _ = namer
                    .taken
                    .find_entry(hash, |it| it.1.start == name.start)
                    .map(|it| it.remove());
            }
            for (number, block) in (0..).zip(ir.blocks(region)) {
                namer.arguments(ir, block, number);
                for op in ir.ops(block) {
                    namer.results(ir, op);
                    ir.regions(op).iter().for_each(|&it| nested.push(it));
                }
            }
            pending.extend(nested.drain(..).map(|it| scope(&namer, &it)));
        }
        namer.names
    }

    fn spelling(&self, name: Name) -> &str {
        &self.text[name.start as usize..name.end as usize]
    }

    fn push_number(&mut self, number: u32) {
        self.text.push_str(itoa::Buffer::new().format(number));
    }

    /// The name that starts at an offset and runs to the end of the text.
    fn since(&self, start: usize) -> Name {
        Name { start: start as u32, end: self.text.len() as u32 }
    }

    /// The next name of a series. Regions count up to the same numbers, so each is written only once.
    #[inline]
    fn next(&mut self, series: &mut Vec<Name>, prefix: &str, counter: &mut u32) -> Name {
        if series.len() == *counter as usize {
            let start = self.text.len();
            self.text.push_str(prefix);
            self.push_number(*counter);
            series.push(self.since(start));
        }
        *counter += 1;
        series[*counter as usize - 1]
    }

    #[inline]
    fn bind(&mut self, name: Name, values: &[Value]) {
        if let [only] = *values {
            self.values.insert(only, name);
            return;
        }
        for (number, &value) in (0..).zip(values) {
            let start = self.text.len();
            self.text.extend_from_within(name.start as usize..name.end as usize);
            self.text.push('#');
            self.push_number(number);
            self.values.insert(value, self.since(start));
        }
    }
}

impl Namer {
    #[inline]
    fn number(&mut self, values: &[Value]) {
        let name = self.names.next(&mut self.numbered, "%", &mut self.next.value);
        self.names.bind(name, values);
    }

    fn arguments(&mut self, ir: &Ir, block: Block, number: u32) {
        self.names.blocks.insert(block, number);
        for &arg in ir.args(block) {
            if number == 0 {
                let name = self.names.next(&mut self.arguments, "%arg", &mut self.next.argument);
                self.names.bind(name, &[arg]);
            } else {
                self.number(&[arg]);
            }
        }
    }

    #[inline]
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
            self.number(rest);
        }
    }

    fn unique(&mut self, suggested: std::ops::Range<usize>, values: &[Value]) {
        let (names, wanted) = (&mut self.names, &self.suggested.text[suggested]);
        let start = names.text.len();
        // A name that starts like a numbered one could collide with it.
        let numbered = wanted.strip_prefix("arg").unwrap_or(wanted);
        let is_odd = wanted.is_empty() || numbered.starts_with(|c: char| c.is_ascii_digit());
        names.text.push_str(if is_odd { "%_" } else { "%" });
        for c in wanted.chars() {
            let is_allowed = c.is_ascii_alphanumeric() || matches!(c, '$' | '.' | '_' | '-');
            names.text.push(if is_allowed { c } else { '_' });
        }
        let stem = names.text.len();
        loop {
            let (name, text) = (names.since(start), &names.text[start..]);
            let hash = self.hasher.hash_one(text);
            let is_same = |it: &(u64, Name)| it.0 == hash && names.spelling(it.1) == text;
            if let Entry::Vacant(entry) = self.taken.entry(hash, is_same, |it| it.0) {
                self.history.push(*entry.insert((hash, name)).get());
                return names.bind(name, values);
            }
            names.text.truncate(stem);
            names.text.push('_');
            names.push_number(self.next.conflict);
            self.next.conflict += 1;
        }
    }
}

impl Printer<'_> {
    /// Writes the name of a value.
    #[inline]
    pub fn value(&mut self, value: Value) {
        let Some(name) = self.names.values.get(value) else { return self.text("%<unknown>") };
        let text = &self.names.text[name.start as usize..];
        push_start(&mut self.out, text, (name.end - name.start) as usize);
    }

    /// Writes the names of values, with commas between them.
    pub fn values(&mut self, values: &[Value]) {
        self.separated(values, |printer, &value| printer.value(value));
    }

    /// Writes `%a, %b:2 = `.
    #[inline]
    pub(super) fn result_list(&mut self, results: &[Value]) {
        match *results {
            [] => return,
            [only] => self.value(only),
            _ => self.result_groups(results),
        }
        self.text(" = ");
    }

    fn result_groups(&mut self, results: &[Value]) {
        let names = &*self.names;
        let stem = |&value: &Value| names.spelling(names.values.get(value)?).split('#').next();
        for (index, group) in results.chunk_by(|a, b| stem(a) == stem(b)).enumerate() {
            self.out.push_str(if index > 0 { ", " } else { "" });
            self.out.extend(stem(&group[0]));
            if group.len() > 1 {
                _ = write!(self.out, ":{}", group.len());
            }
        }
    }

    /// Writes the name of a block.
    pub fn successor(&mut self, block: Block) {
        let Some(number) = self.names.blocks.get(block) else { return self.text("^<unknown>") };
        self.text("^bb");
        self.integer(number);
    }
}
