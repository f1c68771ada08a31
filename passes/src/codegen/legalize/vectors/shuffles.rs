//! Moving lanes between registers, of one size or several.

use ropt_dialects::vector::{Broadcast, POISON_INDEX, Shuffle};
use ropt_dialects::{mem, simd};
use ropt_ir::prelude::*;

use super::builder::{Builder, Row, constant_lane};
use super::registers::Part;

/// A part and a lane of it; `None` if any lane will do.
pub(super) type Pick = Option<(Value, usize)>;

/// The parts that are picked from, in the order of their first lanes.
fn sources(picks: &[Pick]) -> Values {
    let mut sources = Values::new();
    for &(source, _) in picks.iter().flatten() {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    sources
}

fn remap(picks: &[Pick], change: impl FnMut((Value, usize)) -> Pick + Copy) -> Vec<Pick> {
    picks.iter().map(|pick| pick.and_then(change)).collect()
}

impl Builder<'_, '_> {
    /// A half of a register, which has the type `half`.
    pub(super) fn half(&mut self, value: Value, half: Part, is_high: bool) -> Value {
        let (first, ir) = (usize::from(is_high) * half.lanes, &*self.ir);
        let constants: Option<Vec<Attr>> =
            (first..first + half.lanes).map(|at| constant_lane(ir, value, at)).collect();
        let joined =
            ir.producer(value).filter(|&it| ir.is::<simd::Concat>(it) || ir.is::<simd::Widen>(it));
        if let Some(constants) = constants {
            self.constant_part(half, &constants)
        } else if let Some(joined) = joined {
            *ir.operands(joined).get(usize::from(is_high)).unwrap_or(&ir.operand(joined, 0))
        } else if !is_high || ir.produced_by::<Broadcast>(value).is_some() {
            simd::Low::build(self.ir, half.ty, value)
        } else if let Some(address) = self.reread(value, first) {
            mem::Load::build(self.ir, half.ty, address)
        } else {
            simd::High::build(self.ir, half.ty, value)
        }
    }

    /// A register that is made of one or both of its halves.
    pub(super) fn join(&mut self, part: Part, halves: &[Value]) -> Value {
        let def = if halves.len() == 1 { simd::Widen::DEF } else { simd::Concat::DEF };
        self.make(def, halves, part.ty)
    }

    /// A part that starts with lanes of others, whose lanes have the same type.
    pub(super) fn pick(&mut self, part: Part, picks: &[Pick]) -> Value {
        let (sources, known) = (sources(picks), picks.iter().flatten().next());
        let Some(&some_lane) = known else { return self.number(part, 0) };
        let filled = || picks.iter().map(|pick| pick.unwrap_or(some_lane));
        let is_in_place =
            picks.iter().enumerate().all(|(at, pick)| pick.is_none_or(|it| it.1 == at));
        let sized = |wanted: fn(&usize, &usize) -> bool| {
            let mut all = sources.iter().map(|&source| (source, self.part_of(source)));
            all.find(|(_, own)| wanted(&own.lanes, &part.lanes))
        };
        let constants: Option<Vec<Attr>> =
            filled().map(|(source, at)| constant_lane(self.ir, source, at)).collect();

        if is_in_place && sources.len() == 1 && self.ir.ty(sources[0]) == part.ty {
            return sources[0];
        } else if let Some(constants) = constants {
            return self.constant_part(part, &constants);
        } else if part.is_scalar() {
            return self.lane(some_lane);
        } else if let Some((large, own)) = sized(usize::gt) {
            return self.pick_from_halves(part, picks, large, own);
        } else if let Some((_, own)) = sized(usize::lt) {
            return self.pick_from_joined(part, picks, own);
        }
        if !self.can::<Shuffle>(part) {
            self.take_detour("is done lane by lane");
            let lanes: Values = filled().map(|place| self.lane(place)).collect();
            return self.assemble(part, &lanes);
        }
        let [first, second] = [sources[0], sources[sources.len() - 1]];
        if sources.len() > 2 {
            // Each half of the sources is brought into place, and the two are then blended.
            let early = &sources[..sources.len().next_power_of_two() / 2];
            let placed = [true, false].map(|is_early| {
                let own =
                    remap(picks, |pick| (early.contains(&pick.0) == is_early).then_some(pick));
                (self::sources(&own).len() > 1).then(|| self.pick(part, &own))
            });
            let moved = |(at, pick): (usize, &Pick)| {
                pick.map(|it| placed[usize::from(!early.contains(&it.0))].map_or(it, |by| (by, at)))
            };
            return self.pick(part, &picks.iter().enumerate().map(moved).collect::<Vec<_>>());
        }
        let index = |(source, at)| (usize::from(source != first) * part.lanes + at) as i64;
        let mut mask: Vec<i64> = picks.iter().map(|it| it.map_or(POISON_INDEX, index)).collect();
        mask.resize(part.lanes, POISON_INDEX);
        Shuffle::of(self.ir, first, second, &mask)
    }

    fn pick_from_halves(&mut self, part: Part, picks: &[Pick], large: Value, own: Part) -> Value {
        let half = self.registers.half(own).expect("the sizes of registers double");
        let halves = [false, true].map(|is_high| {
            let is_here = |&(source, at): &_| source == large && (at >= half.lanes) == is_high;
            picks.iter().flatten().any(is_here).then(|| self.half(large, half, is_high))
        });
        let moved = |(source, at): (Value, usize)| match source == large {
            true => halves[at / half.lanes].map(|it| (it, at % half.lanes)),
            false => Some((source, at)),
        };
        self.pick(part, &remap(picks, moved))
    }

    fn pick_from_joined(&mut self, part: Part, picks: &[Pick], own: Part) -> Value {
        let half = self.registers.half(part).expect("a smaller register exists");
        if picks.iter().skip(half.lanes).all(Option::is_none) {
            let low = self.pick(half, &picks[..half.lanes.min(picks.len())]);
            return self.join(part, &[low]);
        }
        let mut pair = sources(picks);
        pair.retain(|source| self.ir.ty(*source) == own.ty);
        pair.truncate(2);
        let double = self.registers.exact(own.lane, 2 * own.lanes).expect("a larger one exists");
        let joined = self.join(double, &pair);
        let moved = |(source, at)| match pair.iter().position(|&it| it == source) {
            Some(which) => Some((joined, which * own.lanes + at)),
            None => Some((source, at)),
        };
        self.pick(part, &remap(picks, moved))
    }

    /// A row of `count` lanes, each of which `source` names.
    pub(super) fn arrange(
        &mut self,
        part: Part,
        count: usize,
        source: impl Fn(usize) -> Pick,
    ) -> Row {
        let mut last: Option<(Vec<Pick>, Value)> = None;
        let each = |first: usize| {
            let picks: Vec<Pick> = (first..count.min(first + part.lanes)).map(&source).collect();
            let known = last.take().filter(|(earlier, _)| *earlier == picks).map(|it| it.1);
            let value = known.unwrap_or_else(|| self.pick(part, &picks));
            last.insert((picks, value)).1
        };
        Row { count, part, parts: (0..count).step_by(part.lanes).map(each).collect() }
    }

    /// The same lanes in registers of another size.
    pub(super) fn regroup(&mut self, row: &Row, part: Part) -> Row {
        if row.part == part {
            row.clone()
        } else if row.part.is_scalar() {
            let parts = row.parts.chunks(part.lanes).map(|it| self.assemble(part, it)).collect();
            Row { count: row.count, part, parts }
        } else {
            self.arrange(part, row.count, |at| Some(row.locate(at)))
        }
    }

    /// The same lanes in the registers that a vector of them has.
    pub(super) fn settled(&mut self, row: &Row) -> Row {
        self.regroup(row, self.registers.layout(row.part.lane, row.count))
    }

    /// The row with `filler`, a part, in the padding of its last part, up to `lanes` there.
    pub(super) fn padded(&mut self, row: &Row, filler: Value, lanes: usize) -> Row {
        let (mut row, last) = (row.clone(), row.parts.len() - 1);
        let pick = |at| Some((if at < row.used(last) { row.parts[last] } else { filler }, at));
        row.parts[last] = self.pick(row.part, &(0..lanes).map(pick).collect::<Vec<_>>());
        row
    }

    pub(super) fn legalize_shuffle(&mut self) -> Outcome {
        let mask = Shuffle::assume(self.op).mask(self.ir);
        let [mut lhs, mut rhs] = [0, 1].map(|at| self.operand(at));
        if self.wanted().0 == Type::I1 {
            [lhs, rhs] = self.alike([lhs, rhs]);
        }
        let source = |at: usize| {
            let index = usize::try_from(mask[at]).ok()?;
            Some(
                index.checked_sub(lhs.count).map_or_else(|| lhs.locate(index), |it| rhs.locate(it)),
            )
        };
        let part = self.registers.layout(lhs.part.lane, mask.len());
        let row = if lhs.part.is_scalar() || rhs.part.is_scalar() {
            let lanes = self.arrange(Part::scalar(part.lane), mask.len(), source);
            self.regroup(&lanes, part)
        } else {
            self.arrange(part, mask.len(), source)
        };
        self.finish(&[row])
    }
}
