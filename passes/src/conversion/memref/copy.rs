//! Copying elements between memrefs.

use ropt_dialects::index_list::MixedIndex::{self, Dynamic, Static};
use ropt_dialects::memref::{CopyElements, DmaEnd, DmaStart};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

use super::{MemRef, MemRefInfo, Unranked, element_address};
use crate::conversion::control::counted_loop;
use crate::conversion::index_math::{advance, advance_by, known, mul, product};
use crate::conversion::library;

/// The longest run of bytes that is copied by loads and stores in a row.
const INLINE_BYTES: i64 = 32;

/// Something of the source, and the same of the target.
type Pair<T> = [T; 2];

/// Copies runs of bytes between two address spaces.
#[derive(Clone, Copy)]
struct Mover {
    element_size: i64,
    may_call_library: bool,
}

impl Mover {
    fn between(ir: &Ir, env: &mut Env, [source, target]: Pair<Value>) -> Result<Self> {
        let source = MemRefInfo::of(ir, env, ir.ty(source))?;
        let target = MemRefInfo::of(ir, env, ir.ty(target))?;
        let may_call_library = source.is_ordinary() && target.is_ordinary();
        Ok(Self { element_size: source.element.size, may_call_library })
    }

    /// Copies `count` elements that follow each other.
    fn run(self, ir: &mut Ir, addresses: Pair<Value>, count: MixedIndex) {
        let chunk_of = |bytes: i64| 1 << bytes.trailing_zeros().min(3);
        let move_chunk = |ir: &mut Ir, chunk: i64, offset: MixedIndex| {
            let [source, target] = addresses.map(|address| advance(ir, address, offset));
            let bits = mem::Load::build(ir, Type::int(8 * chunk as u32), source);
            mem::Store::create(ir, bits, target);
        };
        match count.constant(ir).and_then(|count| count.checked_mul(self.element_size)) {
            Some(bytes) if bytes <= INLINE_BYTES && bytes <= 4 * chunk_of(bytes) => {
                let chunk = chunk_of(bytes);
                (0..bytes / chunk).for_each(|at| move_chunk(ir, chunk, Static(at * chunk)));
            }
            _ if self.may_call_library => {
                let bytes = mul(ir, count, self.element_size);
                library::memcpy(ir, addresses[1], addresses[0], bytes);
            }
            _ => {
                let chunk = chunk_of(self.element_size);
                let chunks = mul(ir, count, self.element_size / chunk);
                counted_loop(ir, chunks, [], |ir, at, []| {
                    let offset = mul(ir, at, chunk);
                    move_chunk(ir, chunk, offset);
                    []
                });
            }
        }
    }

    /// Copies a run for each index of `dimensions`, which are sizes and strides in bytes.
    fn nest(
        self,
        ir: &mut Ir,
        addresses: Pair<Value>,
        dimensions: &[(MixedIndex, Pair<MixedIndex>)],
        run: MixedIndex,
    ) {
        let Some((&(size, strides), inner)) = dimensions.split_first() else {
            return self.run(ir, addresses, run);
        };
        counted_loop(ir, size, addresses, |ir, _, addresses| {
            self.nest(ir, addresses, inner, run);
            [0, 1].map(|side| advance(ir, addresses[side], strides[side]))
        });
    }
}

pub(super) fn copy(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let values = [CopyElements::assume(op).source(ir), CopyElements::assume(op).target(ir)];
    let (mover, types) =
        (Mover::between(ir, env, values)?, values.map(|it| ir.ty(it).as_memref(ir.cx())));
    let Some(rank) = types[0].or(types[1]).map(|it| it.shape.len()) else {
        let sides = [Unranked::of(ir, env, values[0])?, Unranked::of(ir, env, values[1])?];
        copy_unranked(ir, mover, sides);
        return Ok(ir.erase(op)?);
    };
    let mut side = |side: usize| match types[side] {
        Some(_) => MemRef::of(ir, env, values[side]),
        None => Unranked::of(ir, env, values[side]).map(|it| it.ranked(ir, rank)),
    };
    let sides = [side(0)?, side(1)?];
    let size =
        |dim: usize| sides[usize::from(matches!(sides[0].sizes[dim], Dynamic(_)))].sizes[dim];
    let mut dims: Vec<usize> = (0..rank).filter(|&dim| size(dim) != Static(1)).collect();

    // The innermost dimensions that are contiguous on both sides make one run.
    let mut joined = Vec::new();
    while let Some(&dim) = dims.last() {
        let run = joined
            .iter()
            .try_fold(1_i64, |run, size: &MixedIndex| run.checked_mul(size.constant(ir)?));
        let follows = |side: usize| {
            types[side].is_some_and(|it| it.layout.is_none())
                || Some(known(ir, sides[side].strides[dim])) == run.map(Static)
        };
        if !(follows(0) && follows(1)) {
            break;
        }
        joined.push(size(dim));
        dims.pop();
    }
    let run = product(ir, 1, &joined);
    let in_bytes = |dim: usize| {
        (size(dim), [0, 1].map(|side| mul(ir, sides[side].strides[dim], mover.element_size)))
    };
    let dimensions: Vec<_> = dims.into_iter().map(in_bytes).collect();
    if dimensions.len() > 64 {
        return Err("it would take more than 64 nested loops".into());
    }
    let addresses = [0, 1].map(|side| sides[side].address(ir, &[], mover.element_size));
    mover.nest(ir, addresses, &dimensions, run);
    Ok(ir.erase(op)?)
}

/// With no rank to nest loops by, each element's indices are the digits of its number.
fn copy_unranked(ir: &mut Ir, mover: Mover, sides: Pair<Unranked>) {
    let load = |ir: &mut Ir, address| mem::Load::build(ir, Type::INDEX, address);
    let size_of = |ir: &mut Ir, dim: Value| {
        let address = sides[0].size_address(ir, dim.into());
        load(ir, address)
    };
    let one = Static(1).value(ir);
    let [count] = counted_loop(ir, sides[0].rank, [one], |ir, dim, [count]| {
        let size = size_of(ir, dim);
        [arith::MulI::build(ir, count, size)]
    });
    let [source, target] = sides.map(|side| {
        let (aligned, offset) = (side.field(ir, 1), side.field(ir, 2));
        advance_by(ir, aligned, offset, mover.element_size)
    });
    counted_loop(ir, count, [], |ir, number, []| {
        let start = [source, target, number];
        let [source, target, _] = counted_loop(ir, sides[0].rank, start, |ir, dim, carried| {
            let size = size_of(ir, dim);
            let index = arith::RemUI::build(ir, carried[2], size);
            let [source, target] = [0, 1].map(|side| {
                let stride = sides[side].stride_address(ir, dim.into());
                let stride = load(ir, stride);
                let skipped = mul(ir, index, stride);
                advance_by(ir, carried[side], skipped, mover.element_size)
            });
            [source, target, arith::DivUI::build(ir, carried[2], size)]
        });
        mover.run(ir, [source, target], Static(1));
        []
    });
}

/// A CPU has no engine to hand the transfer to, so it is done at once.
pub(super) fn dma_start(ir: &mut Ir, env: &mut Env, op: Op) -> Outcome {
    let parts = DmaStart::assume(op).parts(ir);
    let memrefs = [parts.source.memref, parts.target.memref];
    if ir.ty(memrefs[0]).element(ir.cx()) != ir.ty(memrefs[1]).element(ir.cx()) {
        return Err("its source and target have different element types".into());
    }
    let mover = Mover::between(ir, env, memrefs)?;
    let mut address = |end: &DmaEnd| element_address(ir, env, end.memref, &end.indices);
    let addresses = [address(&parts.source)?, address(&parts.target)?];
    let Some((distance, length)) = parts.stride else {
        mover.run(ir, addresses, parts.count.into());
        return Ok(ir.erase(op)?);
    };
    let mut steps = [length; 2];
    steps[parts.strided_side(ir)] = distance;
    let runs = arith::CeilDivUI::build(ir, parts.count, length);
    counted_loop(ir, runs, [parts.count], |ir, run, [left]| {
        let starts = [0, 1].map(|side| {
            let skipped = mul(ir, run, steps[side]);
            advance_by(ir, addresses[side], skipped, mover.element_size)
        });
        let count = arith::MinUI::build(ir, left, length);
        mover.run(ir, starts, count.into());
        [arith::SubI::build(ir, left, count)]
    });
    Ok(ir.erase(op)?)
}

pub(super) fn dma_wait(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    Ok(ir.erase(op)?)
}
