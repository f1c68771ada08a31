//! Unstructured control flow: blocks with edges in any direction, so loops may have several entries.
//! Each block is passed a counter, which an edge that goes back tests and lowers.

use super::types::{Scalar, Ty, Value, commas, parameters, typed};
use super::writer::Writer;

/// How often a block may run.
pub(super) const MOST_TRIPS: u32 = 4;

/// The blocks that dominate each block, as bits. Each is reached by edges that go forward.
fn dominators(successors: &[Vec<usize>]) -> Vec<u32> {
    let mut dominators = vec![u32::MAX; successors.len()];
    dominators[0] = 1;
    loop {
        let before = dominators.clone();
        for (from, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&to| dominators[to] &= dominators[from] | 1 << to);
        }
        if before == dominators {
            return dominators;
        }
    }
}

impl Writer {
    /// Each block's successors. Only the first of two may lead back.
    fn edges(&mut self, count: usize) -> Vec<Vec<usize>> {
        let mut successors = vec![Vec::new(); count];
        for block in 0..count - 1 {
            let is_needed = !successors.iter().flatten().any(|&to| to == block + 1);
            let onward = if is_needed { block + 1 } else { self.rng.usize(block + 1..count) };
            successors[block] = match self.rng.u8(..8) {
                0 if !is_needed => vec![],
                0..=1 => vec![onward],
                2..=4 if block > 0 => vec![self.rng.usize(1..=block), onward],
                2..=6 => vec![self.rng.usize(block + 1..count), onward],
                _ => {
                    vec![onward, self.rng.usize(block + 1..count), self.rng.usize(block + 1..count)]
                }
            };
        }
        successors
    }

    fn edge(&mut self, to: usize, counter: Value, types: &[Ty]) -> String {
        format!("^b{to}({})", typed(&[vec![counter], self.pick_all(types)].concat()))
    }

    fn branch(
        &mut self,
        from: usize,
        targets: &[usize],
        counter: Value,
        takes: &[Vec<Ty>],
    ) -> String {
        match *targets {
            [to] => format!("cf.br {}", self.edge(to, counter, &takes[to])),
            [first, second] => {
                let (condition, left) = match first <= from {
                    true => (self.has_fuel(counter), self.by_constant("subi", counter, 1)),
                    false => (self.condition(), counter),
                };
                let edges = [
                    self.edge(first, left, &takes[first]),
                    self.edge(second, counter, &takes[second]),
                ];
                format!("cf.cond_br {condition}, {}", commas(edges))
            }
            _ => {
                let ty = Scalar::Int(self.integer_type().width().max(8));
                let (flag, cases) = self.cases(ty);
                let labels = ["default".into()].into_iter().chain(cases);
                let edges = labels
                    .zip(targets.iter().cycle())
                    .map(|(label, &to)| format!("{label}: {}", self.edge(to, counter, &takes[to])));
                format!("cf.switch {flag} : {ty}, [{}]", commas(edges))
            }
        }
    }

    /// Writes the blocks of a region whose entry sees `args`. They leave by `terminator`.
    pub fn graph(&mut self, args: &[Value], terminator: &str, types: &[Ty]) {
        let (count, outer) = (self.rng.usize(2..=7), self.scope.len());
        let successors = self.edges(count);
        let takes: Vec<_> = (0..count).map(|_| self.types(12, true)).collect();
        let mut defined: Vec<Vec<Value>> = Vec::new();
        for (block, dominators) in dominators(&successors).into_iter().enumerate() {
            let above =
                defined.iter().enumerate().filter(|(other, _)| dominators >> other & 1 == 1);
            self.scope.extend(above.flat_map(|(_, values)| values));
            let (start, mut counter, mut own) =
                (self.scope.len(), self.name(self.index), args.to_vec());
            if block > 0 {
                own = [vec![counter], self.names(&takes[block])].concat();
                self.line(format_args!("^b{block}({}):", parameters(&own)));
            }
            self.repeated(MOST_TRIPS, |this| {
                this.nested(&own, 6, |this| {
                    if block == 0 {
                        counter = this.masked(this.index, i64::from(MOST_TRIPS) - 1);
                    }
                    let last = match &successors[block][..] {
                        [] => format!("{terminator} {}", typed(&this.pick_all(types))),
                        targets => this.branch(block, targets, counter, &takes),
                    };
                    defined.push(this.scope[start..].to_vec());
                    last
                });
            });
            self.scope.truncate(outer);
        }
    }
}
