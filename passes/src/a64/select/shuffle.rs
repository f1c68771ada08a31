//! Shuffles. Each is read as one of bytes, so that it is found at whatever width it has an instruction.

use ropt_dialects::a64::BinaryOp::{Trn1, Trn2, Uzp1, Uzp2, Zip1, Zip2};
use ropt_dialects::a64::Lanes::{Bytes, Doubles, Halves, Words};
use ropt_dialects::a64::UnaryOp::{Rev16, Rev32, Rev64};
use ropt_dialects::a64::*;
use ropt_dialects::machine::Reinterpret;
use ropt_dialects::vector::Shuffle;
use ropt_ir::prelude::*;

use super::lanes::byte_constant;
use crate::a64::operands::{lanes, make};

/// For each byte of the result, the register and the byte that it is from, unless any will do.
struct Wanted([Option<(Value, usize)>; 16]);

impl Wanted {
    /// Whether a byte is right if its lane is lane `from` of the two sources, taken as one list.
    fn has_byte(&self, byte: usize, sources: [Value; 2], step: usize, from: usize) -> bool {
        let position = from * step + byte % step;
        self.0[byte].is_none_or(|wanted| wanted == (sources[position / 16], position % 16))
    }

    /// Whether it is the shuffle that takes each lane from `from(lane)`.
    fn is(&self, sources: [Value; 2], step: usize, from: impl Fn(usize) -> usize) -> bool {
        (0..16).all(|byte| self.has_byte(byte, sources, step, from(byte / step)))
    }

    /// The instruction on `a` and `b`, at one width, that makes it.
    fn instruction(
        &self,
        cx: &Context,
        sources @ [a, b]: [Value; 2],
        lanes: Lanes,
    ) -> Option<NewOp> {
        let step = lanes.lane() as usize / 8;
        let count = 16 / step;
        if self.is(sources, step, |lane| lane) {
            return Some(Reinterpret::describe(cx, a));
        }
        if let Some(from) = (0..count).find(|&from| self.is(sources, step, |_| from)) {
            return Some(SplatLane::describe(cx, lanes, lanes.lane(), a, from as i64));
        }
        for (half, [zip, unzip, transpose]) in
            [[Zip1, Uzp1, Trn1], [Zip2, Uzp2, Trn2]].into_iter().enumerate()
        {
            let forms: [(_, &dyn Fn(usize) -> usize); 3] = [
                (zip, &|lane| lane % 2 * count + half * count / 2 + lane / 2),
                (unzip, &|lane| 2 * lane + half),
                (transpose, &|lane| lane % 2 * count + lane / 2 * 2 + half),
            ];
            if let Some((op, _)) = forms.into_iter().find(|(_, from)| self.is(sources, step, from))
            {
                return Some(Binary::describe(cx, op, lanes, a, b));
            }
        }
        for (op, group) in [(Rev64, 8), (Rev32, 4), (Rev16, 2)] {
            if group > step && self.is(sources, step, |lane| lane ^ (group / step - 1)) {
                return Some(Unary::describe(cx, op, lanes, a));
            }
        }
        if let Some(first) = (1..count).find(|first| self.is(sources, step, |lane| first + lane)) {
            return Some(ShiftBytes::describe(cx, a, b, (first * step) as i64));
        }
        let changed = (0..16).find(|&byte| !self.has_byte(byte, sources, step, byte / step))?;
        let (to, from) = (changed / step, self.0[changed]?.1 / step);
        self.is(sources, step, |lane| if lane == to { count + from } else { lane })
            .then(|| CopyLane::describe(cx, lanes.lane(), a, to as i64, b, from as i64))
    }

    /// The table for the bytes that are from one register, if there are any.
    fn positions(&self, ir: &mut Ir, source: Value) -> Option<Value> {
        let positions =
            self.0.map(|it| it.filter(|it| it.0 == source).map_or(u8::MAX, |it| it.1 as u8));
        (positions != [u8::MAX; 16]).then(|| byte_constant(ir, positions))
    }
}

pub(super) fn select(ir: &mut Ir, _: &mut Env, op: Shuffle) -> Outcome {
    let (cx, sources @ [a, b], mask) = (ir.cx(), [op.lhs(ir), op.rhs(ir)], op.mask(ir));
    let ty = ir.ty(op.result(ir));
    let own =
        lanes(ir, ty).filter(|_| ir.types(&sources)[..] == [ty; 2]).ok_or("it changes the type")?;
    let step = own.lane() as usize / 8;
    let wanted = Wanted(std::array::from_fn(|byte| {
        let position = usize::try_from(mask[byte / step]).ok()? * step + byte % step;
        Some((sources[position / 16], position % 16))
    }));
    // With one source in both places, the other may die sooner.
    let orders = [[a, a], [b, b], [a, b], [b, a]];
    let at_width =
        |lanes| orders.into_iter().find_map(|sources| wanted.instruction(cx, sources, lanes));
    let new = match [Doubles, Words, Halves, Bytes].into_iter().find_map(at_width) {
        Some(new) => new,
        None => {
            match (wanted.positions(ir, a), (a != b).then(|| wanted.positions(ir, b)).flatten()) {
                (Some(of_a), Some(of_b)) => {
                    let first = make(ir, ty, LookUp::describe(cx, a, of_a));
                    LookUpMore::describe(cx, b, of_b, first)
                }
                (Some(of_a), None) => LookUp::describe(cx, a, of_a),
                (None, of_b) => LookUp::describe(cx, b, of_b.ok_or("it takes no lane")?),
            }
        }
    };
    ir.rewrite(op.op(), &new);
    Ok(())
}
