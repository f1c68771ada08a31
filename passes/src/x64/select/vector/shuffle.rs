//! Any shuffle of two registers, in one instruction if one fits, and otherwise split into shuffles that do.

use ropt_dialects::x64::LaneSize::{Byte, Dword, Qword, Word};
use ropt_dialects::x64::Operation::*;
use ropt_dialects::x64::Span::{Xmm, Ymm, Zmm};
use ropt_dialects::x64::*;
use ropt_ir::prelude::*;
use smallvec::SmallVec;

use super::build::*;
use super::masks::blend;
use super::picks::{BLOCK, Parts, Picks, immediate};
use crate::x64::operands::span;
use crate::x64::{V3, V4};

/// The immediate of `vpermq` that exchanges the middle two of four quadwords.
const CROSS: i64 = 0b11_01_10_00;

/// Where [`CROSS`] takes a byte, of either source.
fn crossed(at: usize) -> usize {
    if matches!(at / 8 % 4, 1 | 2) { at ^ 24 } else { at }
}

/// The instruction that repeats the first lane, from v3 on.
pub(in crate::x64) fn broadcast_of(lane: LaneSize, span: Span) -> Operation {
    lane.pick([
        Pbroadcastb,
        Pbroadcastw,
        Broadcastss,
        if span == Xmm { Movddup } else { Broadcastsd },
    ])
}

/// Moves the first halves of all blocks before their second halves, as a pack of wide registers needs.
pub(super) fn join_blocks(ir: &mut Ir, a: Value) -> Value {
    match span(ir, a) {
        Xmm => a,
        Ymm => unary_imm(ir, Permq, CROSS, a),
        Zmm => {
            let picks = Picks::of_lanes(Qword, [0, 2, 4, 6, 1, 3, 5, 7].into_iter());
            Shuffler { cpu: V4 }.shuffle(ir, [a; 2], picks)
        }
    }
}

/// The odd 32-bit lanes of one register, and the even ones of another.
pub(super) fn odd_and_even(ir: &mut Ir, odd: Value, even: Value) -> Value {
    let span = span(ir, odd);
    let (count, cpu) = (span.bytes() / 4, span as usize / 256);
    let picks = Picks::of_lanes(Dword, (0..count).map(|at| at + at % 2 * count));
    Shuffler { cpu }.shuffle(ir, [even, odd], picks)
}

fn indices(ir: &mut Ir, lane: LaneSize, span: Span, parts: &Parts) -> Value {
    constant(ir, lane, span, parts.iter().map(|part| part.unwrap_or(0) as i64))
}

/// Shuffles for a CPU.
#[derive(Clone, Copy)]
pub(super) struct Shuffler {
    pub(super) cpu: usize,
}

impl Shuffler {
    pub(super) fn shuffle(self, ir: &mut Ir, [a, b]: [Value; 2], picks: Picks) -> Value {
        let ([a, b], picks) = match (picks.uses(0), picks.uses(1)) {
            (true, true) if a != b => ([a, b], picks),
            (true, _) => ([a; 2], picks.map(|_, from| Some(from % picks.len()))),
            _ => ([b; 2], picks.only(1)),
        };
        let found =
            if a == b { self.of_one(ir, a, &picks) } else { blend_in_place(ir, a, b, &picks) };
        found
            .or_else(|| of_each_block(ir, a, b, &picks))
            .or_else(|| of_each_block(ir, b, a, &picks.swapped()))
            .or_else(|| of_whole_blocks(ir, a, b, &picks))
            .or_else(|| self.permute(ir, a, b, &picks))
            .unwrap_or_else(|| match span(ir, a) {
                _ if picks.is_within_blocks() => self.within_blocks(ir, a, b, &picks),
                Zmm => self.through_words(ir, a, b, &picks),
                _ => self.across_blocks(ir, a, b, &picks),
            })
    }

    /// What only a shuffle of one register can be, and takes no constant.
    fn of_one(self, ir: &mut Ir, a: Value, picks: &Picks) -> Option<Value> {
        let span = span(ir, a);
        if picks.is_blend() {
            return Some(a);
        }
        if let Some(dwords) = picks.of_each_block().and_then(|it| it.parts(4)) {
            return Some(unary_imm(ir, Pshufd, immediate(&dwords, 2, |it| it), a));
        }
        let repeats = |lane: &LaneSize| picks.fits(|at| at % lane.bytes() as usize);
        if let Some(lane) = LaneSize::ALL.into_iter().find(repeats).filter(|_| self.cpu >= V3) {
            let new = Unary::describe(ir.cx(), broadcast_of(lane, span), span, Xmm, a);
            return Some(make(ir, ir.ty(a), new));
        }
        let qwords = picks.parts(8).filter(|_| span == Ymm)?;
        Some(unary_imm(ir, Permq, immediate(&qwords, 2, |it| it), a))
    }

    /// By a vector of indices, which may cross blocks.
    fn permute(self, ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Option<Value> {
        let sizes: &[LaneSize] = match self.cpu {
            _ if a == b && picks.is_within_blocks() => &[],
            V4 => &[Dword, Word],
            _ if a == b => &[Dword],
            _ => &[],
        };
        let (lane, parts) =
            sizes.iter().find_map(|&it| Some((it, picks.parts(it.bytes() as usize)?)))?;
        let span = span(ir, a);
        let index = indices(ir, lane, span, &parts);
        let new = match a == b {
            true => {
                Binary::describe(ir.cx(), if lane == Word { Permw } else { Permd }, span, index, a)
            }
            false => PermuteTwo::describe(ir.cx(), lane, span, a, index, b),
        };
        Some(make(ir, ir.ty(a), new))
    }

    /// `pshufb` clears what it is not given an index for, so its results can be merged.
    fn within_blocks(self, ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Value {
        if a != b && picks.parts(4).is_some() {
            return self.separately(ir, a, b, picks);
        }
        let mut merged = None;
        for (source, value) in [a, b].into_iter().enumerate() {
            if picks.uses(source) && !zero(ir, value) {
                let bytes = picks.only(source).parts(1).unwrap_or_default();
                let bytes =
                    bytes.into_iter().map(|it| it.map_or(-128, |from| (from % BLOCK) as i64));
                let index = constant(ir, Byte, span(ir, a), bytes);
                let own = binary(ir, Pshufb, value, index);
                merged = Some(merged.map_or(own, |first| binary(ir, Por, first, own)));
            }
        }
        merged.unwrap_or(a)
    }

    /// Shuffles each source into place, and blends the two.
    fn separately(self, ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Value {
        let placed =
            [(a, 0), (b, 1)].map(|(it, source)| self.shuffle(ir, [it; 2], picks.only(source)));
        self.shuffle(ir, placed, picks.map(|at, from| Some(from - from % picks.len() + at)))
    }

    /// For 32 bytes: moves halves or quarters, before or after a shuffle within blocks.
    fn across_blocks(self, ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Value {
        let before_crossing = picks.moved(crossed);
        if before_crossing.is_within_blocks() {
            let shuffled = self.shuffle(ir, [a, b], before_crossing);
            return unary_imm(ir, Permq, CROSS, shuffled);
        }
        let after_crossing = picks.map(|_, from| Some(crossed(from)));
        if after_crossing.is_within_blocks() {
            let first = unary_imm(ir, Permq, CROSS, a);
            let second = if a == b { first } else { unary_imm(ir, Permq, CROSS, b) };
            return self.shuffle(ir, [first, second], after_crossing);
        }
        // The blocks that each half of the result draws on, first those that are in place.
        let needed = [0, 1].map(|half| {
            let is_needed = |&block: &usize| {
                picks.defined().any(|(at, from)| at / BLOCK == half && from / BLOCK == block)
            };
            (0..4).map(|it| [0, 2, 1, 3][it] ^ half).filter(is_needed).collect::<SmallVec<[_; 4]>>()
        });
        if needed.iter().any(|blocks| blocks.len() > 2) {
            return self.separately(ir, a, b, picks);
        }
        let gathered = [0, 1].map(|turn| {
            let block =
                |at: usize| needed[at / 2].get(turn).map_or(-1, |&it| (2 * it + at % 2) as i64);
            self.shuffle(ir, [a, b], Picks::of_lanes(Qword, (0..4).map(block)))
        });
        let within = picks.map(|at, from| {
            let turn = needed[at / BLOCK].iter().position(|&block| block == from / BLOCK)?;
            Some(turn * picks.len() + at - at % BLOCK + from % BLOCK)
        });
        self.shuffle(ir, gathered, within)
    }

    /// For 64 single bytes: brings the word around each even byte into place, then that around each odd one.
    fn through_words(self, ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Value {
        let gathered = [0, 1].map(|parity| {
            let words = picks.moved(|at| at & !1 | parity).map(|at, from| Some(from & !1 | at & 1));
            self.shuffle(ir, [a, b], words)
        });
        self.shuffle(
            ir,
            gathered,
            picks.map(|at, from| Some(at % 2 * picks.len() + (at & !1 | from & 1))),
        )
    }
}

fn blend_in_place(ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Option<Value> {
    let span = span(ir, a);
    if !picks.is_blend() || (span == Zmm && picks.parts(2).is_some()) {
        return None;
    }
    let words = || Some((Pblendw, picks.of_each_block()?.parts(2)?));
    Some(match picks.parts(4).map(|it| (Blendps, it)).or_else(words) {
        Some((op, parts)) => binary_imm(ir, op, immediate(&parts, 1, |it| it / parts.len()), a, b),
        None => {
            let bytes = picks.parts(1)?.into_iter().map(|it| -i64::from(it >= Some(picks.len())));
            let mask = constant(ir, Byte, span, bytes);
            blend(ir, Byte, mask, b, a)
        }
    })
}

/// The instructions that do the same to each block, with `a` as their first operand.
fn of_each_block(ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Option<Value> {
    let alternates = |parts: &Parts, run: usize| {
        let is_in_turn = |(at, part): (usize, &Option<usize>)| {
            a == b || part.is_none_or(|from| from / parts.len() == at / run % 2)
        };
        parts.iter().enumerate().all(is_in_turn)
    };
    if let Some(qwords) = picks.parts(8).filter(|it| picks.is_within_blocks() && alternates(it, 1))
    {
        return Some(binary_imm(ir, Shufpd, immediate(&qwords, 1, |it| it), a, b));
    }
    let block = picks.of_each_block()?;
    for lane in [Byte, Word, Dword] {
        let size = lane.bytes() as usize;
        for (start, ops) in
            [(0, [Punpcklbw, Punpcklwd, Punpckldq]), (8, [Punpckhbw, Punpckhwd, Punpckhdq])]
        {
            if block.fits(|at| at / size % 2 * BLOCK + start + at / size / 2 * size + at % size) {
                return Some(binary(ir, ops[lane as usize], a, b));
            }
        }
    }
    if let Some(distance) = (1..BLOCK).find(|distance| block.fits(|at| at + distance)) {
        return Some(binary_imm(ir, Palignr, distance as i64, b, a));
    }
    let dwords = block.parts(4)?;
    if alternates(&dwords, 2) {
        return Some(binary_imm(ir, Shufps, immediate(&dwords, 2, |it| it), a, b));
    }
    let mut moved = (0..4).filter_map(|at| Some((at, dwords[at].filter(|&from| from != at)?)));
    match (moved.next(), moved.next()) {
        (Some((at, from @ 4..)), None) if span(ir, a) == Xmm => {
            Some(binary_imm(ir, Insertps, ((from - 4) << 6 | at << 4) as i64, a, b))
        }
        _ => None,
    }
}

fn of_whole_blocks(ir: &mut Ir, a: Value, b: Value, picks: &Picks) -> Option<Value> {
    let blocks = picks.parts(BLOCK).filter(|_| span(ir, a) == Ymm)?;
    let new = match blocks[..] {
        [Some(low @ (0 | 2)), Some(high @ (0 | 2))] => {
            InsertHigh::describe(ir.cx(), Insertf128, Ymm, Xmm, [a, b][low / 2], [a, b][high / 2])
        }
        _ => BinaryImm::describe(ir.cx(), Perm2f128, Ymm, immediate(&blocks, 4, |it| it), a, b),
    };
    Some(make(ir, ir.ty(a), new))
}
