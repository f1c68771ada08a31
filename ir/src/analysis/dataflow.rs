//! Finding a fact about each value, along only the control flow that can happen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use crate::def::{CallLike, Callee, Chooses, FunctionLike, RegionFlow, Traits};
use crate::{Attr, Block, Ir, Op, Region, SideTable, Symbols, Value, Values, Visibility};

/// How often a fact grows before it is made to end: that of a value which is passed on, as round a loop,
/// and that of one which is computed, and mostly follows the others.
const PATIENCE: [u8; 2] = [4, 40];
/// Nothing is inferred from more operands, since each change of one would read them all.
const MAX_OPERANDS: usize = 64;

/// A kind of fact.
pub trait Domain {
    /// What is known of a value.
    type Fact: Clone + PartialEq;

    /// What holds for anything of the value's type.
    fn unknown(&self, value: Value) -> Self::Fact;

    /// What holds where either does. With `must_end`, only a few more joins may change the result.
    fn join(&self, old: &Self::Fact, new: &Self::Fact, must_end: bool) -> Self::Fact;

    /// Whether [`Domain::infer`] may have something to say about an op.
    fn knows(&self, op: Op) -> bool;

    /// A fact for each of `values`, which the op defines, from those of its operands.
    fn infer(
        &self,
        op: Op,
        operands: &[Self::Fact],
        values: &[Value],
    ) -> Option<SmallVec<[Self::Fact; 2]>>;

    /// The constant that a value with this fact must be.
    fn constant(&self, value: Value, fact: &Self::Fact) -> Option<Attr>;
}

/// How much of the program an analysis sees.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    /// Each function may be called with anything, and a call may give anything. This suits a local pass.
    Functions,
    /// The root holds every use of its private functions, so facts follow calls and returns.
    Module,
}

/// The facts of a [`Domain`]. They are found in time that is nearly linear in the operands.
pub struct Facts<F>(SideTable<Value, (F, u8)>);

impl<F: Clone + PartialEq> Facts<F> {
    /// Analyses the ops in `root`.
    pub fn new(ir: &Ir, root: Op, scope: Scope, domain: &impl Domain<Fact = F>) -> Self {
        let ops: Vec<Op> = [root].into_iter().chain(ir.walk(root)).collect();
        let (facts, numbers, live, copies, is_passed, queue, callees, callers) = Default::default();
        let mut solver = Solver {
            ir,
            domain,
            facts,
            numbers,
            live,
            copies,
            is_passed,
            queue,
            callees,
            callers,
            states: vec![State::default(); ops.len()],
        };
        ops.iter().zip(0..).for_each(|(&op, number)| _ = solver.numbers.insert(op, number));
        if scope == Scope::Module {
            solver.find_calls(&ops);
        }
        ir.regions(root).iter().for_each(|&region| solver.enter_with_anything(region));
        while let Some(Reverse(number)) = solver.queue.pop() {
            solver.visit(ops[number as usize]);
        }
        Self(solver.facts)
    }

    /// `None` for a value that is never computed.
    pub fn get(&self, value: Value) -> Option<&F> {
        self.0.get(value).map(|(fact, _)| fact)
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    is_queued: bool,
    is_visited: bool,
    /// Whether the facts of its operands matter, beyond being passed on.
    is_computed: bool,
    /// The one way that it has been seen to take, or `ALL`.
    way: Option<usize>,
}

const ALL: usize = usize::MAX;

/// The calls of a function.
#[derive(Clone, Copy, Default)]
struct Callers {
    /// The one whose results collect what the function returns, for all.
    first: Option<Op>,
    /// Whether something else names the function.
    escapes: bool,
}

struct Solver<'a, D: Domain> {
    ir: &'a Ir<'a>,
    domain: &'a D,
    /// Each fact, and how often it has changed.
    facts: SideTable<Value, (D::Fact, u8)>,
    numbers: SideTable<Op, u32>,
    states: Vec<State>,
    live: SideTable<Block, ()>,
    /// The values that each value may become.
    copies: SideTable<Value, Values>,
    is_passed: SideTable<Value, ()>,
    /// The first op in the text goes first, so that the order of uses decides nothing.
    queue: BinaryHeap<Reverse<u32>>,
    callees: SideTable<Op, Op>,
    callers: SideTable<Op, Callers>,
}

impl<D: Domain> Solver<'_, D> {
    fn find_calls(&mut self, ops: &[Op]) {
        let ir = self.ir;
        let Some(symbols) =
            Symbols::new(ir, ops[0]).ok().filter(|_| ir.has(ops[0], Traits::SYMBOL_TABLE))
        else {
            return;
        };
        for &op in &ops[1..] {
            if ir.def(op).interface::<FunctionLike>().is_some() {
                let escapes = ir.visibility(op) != Visibility::Private || ir.is_entry_point(op);
                self.callers.insert(op, Callers { first: None, escapes });
            }
        }
        for &op in ops {
            let references = ir.symbol_references(op);
            let is_call = references.len() == 1
                && ir
                    .def(op)
                    .interface::<CallLike>()
                    .is_some_and(|it| matches!((it.callee)(ir, op), Callee::Symbol(_)));
            let inside = if op == ops[0] { ops.get(1).copied() } else { Some(op) };
            for function in references.into_iter().filter_map(|it| symbols.resolve(ir, inside?, it))
            {
                let Some(callers) = self.callers.get_mut(function) else { continue };
                callers.escapes |= !is_call;
                if is_call && ir.entry_block(ir.regions(function)[0]).is_some() {
                    callers.first.get_or_insert(op);
                    self.callees.insert(op, function);
                }
            }
        }
    }

    fn state(&mut self, op: Op) -> &mut State {
        &mut self.states[self.numbers[op] as usize]
    }

    fn push(&mut self, op: Op) {
        if !std::mem::replace(&mut self.state(op).is_queued, true) {
            self.queue.push(Reverse(self.numbers[op]));
        }
    }

    fn reach(&mut self, block: Block) {
        if self.live.insert(block, ()).is_none() {
            self.ir.ops(block).for_each(|op| self.push(op));
        }
    }

    fn enter_with_anything(&mut self, region: Region) {
        if let Some(entry) = self.ir.entry_block(region) {
            self.give_up(self.ir.args(entry));
            self.reach(entry);
        }
    }

    fn give_up(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.add(value, self.domain.unknown(value)));
    }

    /// Joins a fact to those of a value and of all that the value may become.
    fn add(&mut self, value: Value, fact: D::Fact) {
        let mut pending = SmallVec::<[_; 2]>::from_iter([(value, fact)]);
        while let Some((value, mut fact)) = pending.pop() {
            let mut changes = 0;
            if let Some((old, count)) = self.facts.get(value) {
                let patience = PATIENCE[usize::from(!self.is_passed.contains(value))];
                (fact, changes) =
                    (self.domain.join(old, &fact, *count >= patience), count.saturating_add(1));
                if fact == *old {
                    continue;
                }
            }
            pending.extend(
                self.copies.get(value).into_iter().flatten().map(|&copy| (copy, fact.clone())),
            );
            self.facts.insert(value, (fact, changes));
            for user in self.ir.users(value) {
                if self.numbers.contains(user) && self.state(user).is_computed {
                    self.push(user);
                }
            }
        }
    }

    fn pass(&mut self, from: &[Value], to: &[Value]) {
        if self.ir.types(from) != self.ir.types(to) {
            return self.give_up(to);
        }
        for (&from, &to) in from.iter().zip(to) {
            self.is_passed.insert(to, ());
            match self.copies.get_mut(from) {
                Some(copies) => copies.push(to),
                None => _ = self.copies.insert(from, Values::from_slice(&[to])),
            }
            if let Some((fact, _)) = self.facts.get(from) {
                self.add(to, fact.clone());
            }
        }
    }

    fn visit(&mut self, op: Op) {
        let (ir, state) = (self.ir, self.state(op));
        state.is_queued = false;
        if !std::mem::replace(&mut state.is_visited, true) {
            self.connect(op);
        }
        if let Some(callers) = self.callers.get(op) {
            if callers.escapes {
                self.enter_with_anything(ir.regions(op)[0]);
            }
            return;
        }
        if !self.callees.contains(op) {
            self.compute(op);
        }
        self.go_on(op);
    }

    /// Sets up what an op passes on whatever its operands are.
    fn connect(&mut self, op: Op) {
        let (ir, def) = (self.ir, self.ir.def(op));
        self.state(op).is_computed = self.is_inferred(op) || def.interface::<Chooses>().is_some();
        if let Some(RegionFlow(flow)) = def.interface() {
            let blocks = ir.blocks_in(op);
            for exit in blocks
                .filter_map(|block| ir.terminator(block))
                .filter(|&it| ir.successors(it).is_empty())
            {
                flow(ir, op, exit, &mut |_, to| {
                    to.iter().for_each(|&it| _ = self.is_passed.insert(it, ()))
                });
            }
            flow(ir, op, op, &mut |from, to| self.pass(from, to));
        }
        if let (Some(&function), Some(call)) = (self.callees.get(op), def.interface::<CallLike>()) {
            let entry = ir.entry_block(ir.regions(function)[0]).expect("a callee has a body");
            self.pass(ir.operand_group(op, call.arguments), ir.args(entry));
            self.reach(entry);
            if let Some(first) = self.callers[function].first.filter(|&first| first != op) {
                self.pass(ir.results(first), ir.results(op));
            }
        }
        let is_exit = ir.next_op(op).is_none()
            && ir.successors(op).is_empty()
            && !def.has(Traits::UNREACHABLE);
        let Some(parent) = ir.parent(op).filter(|_| is_exit) else { return };
        if let Some(RegionFlow(flow)) =
            ir.def(parent).interface().filter(|_| def.has(Traits::TERMINATOR))
        {
            flow(ir, parent, op, &mut |from, to| self.pass(from, to));
        } else if let Some(call) = self.callers.get(parent).and_then(|it| it.first) {
            self.pass(
                if def.has(Traits::RETURN_LIKE) { ir.operands(op) } else { &[] },
                ir.results(call),
            );
        }
    }

    fn is_inferred(&self, op: Op) -> bool {
        let is_governed =
            self.ir.parent(op).is_some_and(|parent| self.ir.has(parent, Traits::GOVERNS_BODY));
        self.ir.operands(op).len() <= MAX_OPERANDS && !is_governed && self.domain.knows(op)
    }

    /// Gives facts to the values that an op defines and that nothing is passed to.
    fn compute(&mut self, op: Op) {
        let ir = self.ir;
        let entries = ir.regions(op).iter().filter_map(|&region| ir.entry_block(region));
        let defined = ir.results(op).iter().chain(entries.flat_map(|block| ir.args(block)));
        let values: Values = defined.copied().filter(|&it| !self.is_passed.contains(it)).collect();
        if values.is_empty() || !self.is_inferred(op) {
            return self.give_up(&values);
        }
        let operands = ir.operands(op).iter().map(|&it| Some(self.facts.get(it)?.0.clone()));
        let Some(operands) = operands.collect::<Option<SmallVec<[D::Fact; 3]>>>() else { return };
        match self.domain.infer(op, &operands, &values) {
            Some(facts) => {
                values.into_iter().zip(facts).for_each(|(value, fact)| self.add(value, fact))
            }
            None => self.give_up(&values),
        }
    }

    /// Reaches the successors and the regions that an op may take.
    fn go_on(&mut self, op: Op) {
        let ir = self.ir;
        let mut way = ALL;
        if let Some(Chooses(choose)) = ir.def(op).interface() {
            let flag = ir.operand(op, 0);
            let Some((fact, _)) = self.facts.get(flag) else { return };
            way = self.domain.constant(flag, fact).and_then(|it| choose(ir, op, it)).unwrap_or(ALL);
        }
        if self.state(op).way.replace(way) == Some(way) {
            return;
        }
        let is_taken = |position: usize| way == ALL || way == position;
        for (_, (block, passed)) in ir.edges(op).enumerate().filter(|it| is_taken(it.0)) {
            self.pass(passed, ir.args(block));
            self.reach(block);
        }
        let regions = ir.regions(op).iter().enumerate().filter(|it| is_taken(it.0));
        regions
            .filter_map(|(_, &region)| ir.entry_block(region))
            .for_each(|entry| self.reach(entry));
    }
}
