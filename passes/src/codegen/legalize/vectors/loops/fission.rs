//! A loop that carries more vectors than there are registers moves them to and from the stack in every
//! iteration. If it only reads memory, it can run several times instead, each for some of them.

use hashbrown::HashMap;
use ropt_dialects::{cf, mem};
use ropt_ir::prelude::*;
use ropt_ir::{Mapping, Severity};

use super::{Loop, find};
use crate::codegen::legalize::vectors::Unit;
use crate::codegen::legalize::vectors::builder::Builder;

/// The registers that a loop needs for other vectors than those that it carries.
const SPARE_REGISTERS: usize = 3;

/// A set of a loop's results, by their positions.
type Results = u128;

pub(in super::super) fn run(
    unit: &Unit,
    ir: &mut Ir,
    env: &mut Env,
    root: Op,
    registers: usize,
) -> Result {
    let room = registers.saturating_sub(SPARE_REGISTERS).max(2);
    let passes_many = |ir: &Ir, op| {
        ir.edges(op)
            .any(|(_, passed)| passed.iter().filter(|&&it| is_vector(ir, it)).count() > room)
    };
    for the_loop in find(ir, root, passes_many) {
        if the_loop.blocks.len() > 1
            || the_loop.ops(ir).any(|op| op != the_loop.latch.op() && !only_reads(ir, op))
        {
            continue;
        }
        let (loc, (gate, results)) = (ir.loc(the_loop.latch.op()), the_loop.close(ir));
        let Some(needs) = Needs::of(ir, &the_loop, &results) else { continue };
        let Some(groups) = needs.groups(room) else { continue };
        unit.builder(ir, the_loop.entrance.op(), env.scratch())
            .split(&the_loop, &needs, &groups, gate, &results)?;
        if unit.machine.explain {
            let text = format!(
                "the loop becomes {} loops: it carries more vectors than {registers} registers hold",
                groups.len()
            );
            env.report(Diagnostic::new(Severity::Remark, loc, text));
        }
    }
    Ok(())
}

fn is_vector(ir: &Ir, value: Value) -> bool {
    ir.ty(value).as_vector(ir.cx()).is_some()
}

fn only_reads(ir: &Ir, op: Op) -> bool {
    ir.has_only_effects(op, &[EffectKind::Read])
}

/// Which results of a loop need each of its values.
struct Needs {
    by_value: HashMap<Value, Results>,
    /// The same for the vectors that it carries, and for those that it computes.
    carried: Vec<Results>,
    computed: Vec<Results>,
    count: usize,
}

impl Needs {
    fn of(ir: &Ir, the_loop: &Loop, results: &[Value]) -> Option<Self> {
        let all = Results::MAX.checked_shr(Results::BITS.checked_sub(results.len() as u32)?)?;
        let mut pending: Vec<_> =
            results.iter().enumerate().map(|(at, &it)| (it, 1 << at)).collect();
        pending.push((the_loop.latch.condition(ir), all));
        let mut by_value = HashMap::<Value, Results>::new();
        while let Some((value, set)) = pending.pop() {
            let known = by_value.entry(value).or_default();
            if set & !*known == 0 || !the_loop.defines(ir, value) {
                continue;
            }
            *known |= set;
            match ir.producer(value) {
                Some(op) => pending.extend(ir.operands(op).iter().map(|&it| (it, set))),
                None => pending.push((the_loop.next(ir)[the_loop.position(ir, value)?], set)),
            }
        }
        let need = |value: &Value| by_value.get(value).copied().filter(|_| is_vector(ir, *value));
        let changes = |(arg, next): (_, &Value)| Some(arg).filter(|&arg| arg != next);
        let carried = ir.args(the_loop.header()).iter().zip(the_loop.next(ir)).filter_map(changes);
        let work = the_loop.ops(ir).filter(|&op| !ir.has(op, Traits::CONSTANT));
        let computed = work.flat_map(|op| ir.results(op)).filter_map(need).collect();
        Some(Self {
            carried: carried.filter_map(need).collect(),
            computed,
            by_value,
            count: results.len(),
        })
    }

    /// Divides the results among loops of about one size, so that few values are computed in several.
    /// `None` if that costs more than the stack does.
    fn groups(&self, room: usize) -> Option<Vec<Results>> {
        let count =
            |all: &[Results], group: Results| all.iter().filter(|&&it| it & group != 0).count();
        let excess = self.carried.len().checked_sub(room).filter(|&it| it > 0)?;
        let share = |loops: usize| self.carried.len().div_ceil(loops);
        let fewest = self.carried.len().div_ceil(room - 1);
        let plan = |size: usize| {
            let (mut left, mut groups): (Vec<Results>, _) =
                ((0..self.count).map(|at| 1 << at).collect(), Vec::new());
            while !left.is_empty() {
                let mut group = left.remove(0);
                while let Some((at, _)) = (left.iter().enumerate())
                    .filter(|&(_, it)| count(&self.carried, group | it) <= size)
                    .min_by_key(|&(_, it)| count(&self.computed, group | it))
                {
                    group |= left.remove(at);
                }
                groups.push(group);
            }
            groups
        };
        let cost = |groups: &Vec<Results>| {
            groups.iter().map(|&it| count(&self.computed, it) + 2).sum::<usize>()
        };
        let fits =
            |groups: &Vec<Results>| groups.iter().all(|&it| count(&self.carried, it) <= room);
        let best = [fewest, fewest + 1]
            .map(|loops| plan(share(loops)))
            .into_iter()
            .filter(fits)
            .min_by_key(cost)?;
        (cost(&best) <= self.computed.len() + 4 * excess).then_some(best)
    }
}

/// Stack memory for the vectors that wait while another loop runs. Left to the register allocator, they
/// would push that loop's own out of their registers.
struct Parking {
    slot: Value,
    used: usize,
}

impl Builder<'_, '_> {
    /// Stores a vector, and gives where. Anything else stays as it is.
    fn park(&mut self, parking: &mut Parking, value: Value) -> (Value, Option<usize>) {
        if !is_vector(self.ir, value) || self.ir.constant(value).is_some() {
            return (value, None);
        }
        let (offset, size) = (parking.used, self.pitch(self.ir.ty(value)));
        let address = self.advance(parking.slot, offset);
        mem::Store::create(self.ir, value, address);
        parking.used += size;
        (value, Some(offset))
    }

    fn fetch(&mut self, parking: &Parking, (value, offset): (Value, Option<usize>)) -> Value {
        offset.map_or(value, |offset| {
            let address = self.advance(parking.slot, offset);
            mem::Load::build(self.ir, self.ir.ty(value), address)
        })
    }

    /// Replaces a closed loop by one for each group of its results.
    fn split(
        &mut self,
        the_loop: &Loop,
        needs: &Needs,
        groups: &[Results],
        gate: Block,
        results: &[Value],
    ) -> Result {
        let (ir, header) = (&*self.ir, the_loop.header());
        let [args, initial, next] =
            [ir.args(header), the_loop.initial(ir), the_loop.next(ir)].map(Values::from_slice);
        let (ops, condition): (Vec<Op>, _) =
            (ir.ops(header).collect(), the_loop.latch.condition(ir));
        let mut before = ir.block_of(the_loop.entrance.op()).expect("the entrance is in a block");
        let is_needed = |value: Value, group: Results| {
            needs.by_value.get(&value).is_some_and(|it| it & group != 0)
        };
        let bytes = args.iter().chain(results).map(|&it| self.pitch(ir.ty(it))).sum();

        self.ir.build_before(the_loop.entrance.op());
        let mut parking = Parking { slot: self.slot(bytes, "parking"), used: 0 };
        let waiting = |(&arg, &value)| {
            if is_needed(arg, groups[0]) { (value, None) } else { self.park(&mut parking, value) }
        };
        let initial: Vec<_> = args.iter().zip(&initial).map(waiting).collect();
        self.ir.erase(the_loop.entrance.op())?;
        self.ir.set_cursor(Cursor::End(before));
        let mut found: Vec<_> = results.iter().map(|&it| (it, None)).collect();
        for (number, &group) in groups.iter().enumerate() {
            let own: Vec<usize> =
                (0..args.len()).filter(|&at| is_needed(args[at], group)).collect();
            let first: Values = own.iter().map(|&at| self.fetch(&parking, initial[at])).collect();
            let (body, mut copy) =
                (self.ir.insert_block_after(before, &self.ir.types(&first)), Mapping::default());
            copy.values
                .extend(own.iter().map(|&at| args[at]).zip(self.ir.args(body).iter().copied()));
            cf::Br::create(self.ir, body, &first);
            self.ir.set_cursor(Cursor::End(body));
            for &op in &ops {
                if self.ir.results(op).iter().any(|&it| is_needed(it, group)) {
                    self.ir.clone_op(op, &mut copy);
                }
            }
            before = self.ir.insert_block_after(body, &[]);
            let passed: Values = own.iter().map(|&at| copy.get(next[at])).collect();
            cf::CondBr::create(self.ir, copy.get(condition), body, &passed, before, &[]);
            self.ir.set_cursor(Cursor::End(before));
            for at in (0..results.len()).filter(|at| group >> at & 1 != 0) {
                let value = copy.get(results[at]);
                found[at] = if number + 1 < groups.len() {
                    self.park(&mut parking, value)
                } else {
                    (value, None)
                };
            }
        }
        let found: Values = found.into_iter().map(|it| self.fetch(&parking, it)).collect();
        cf::Br::create(self.ir, gate, &found);
        self.ir.erase_blocks(&[header])
    }
}
