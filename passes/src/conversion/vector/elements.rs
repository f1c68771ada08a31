//! Extracting and inserting. A dynamic position among rows becomes a choice between them.

use ropt_dialects::index_list::MixedIndex;
use ropt_dialects::rewriting::replace_by_poison;
use ropt_dialects::{arith, vector};
use ropt_ir::prelude::*;

use super::rows::{self, IS_CORE};

/// A position, split into the indices that choose rows and the one that chooses a lane.
struct Position {
    /// Each with the size of its dimension.
    outer: Vec<(MixedIndex, i64)>,
    lane: Option<MixedIndex>,
}

impl Position {
    /// `None` if the position is known to be out of bounds.
    fn new(ir: &Ir, whole: Value, indices: &[MixedIndex]) -> Option<Self> {
        let sizes = rows::sizes(ir, whole);
        let checked = |(&index, &size): (&MixedIndex, &i64)| match index.constant(ir) {
            Some(number) => (0..size).contains(&number).then_some((number.into(), size)),
            None => Some((index, size)),
        };
        let mut outer: Vec<_> = indices.iter().zip(sizes).map(checked).collect::<Option<_>>()?;
        let lane =
            (outer.len() == sizes.len()).then(|| outer.pop().map_or(0.into(), |(index, _)| index));
        Some(Self { outer, lane })
    }
}

/// Whether it is the position of one lane in a row, and not the poison index.
fn is_core(ir: &Ir, whole: Value, part: Value, indices: &[i64]) -> bool {
    rows::is_row(ir, whole)
        && rows::is_scalar(ir, part)
        && indices != [vector::POISON_INDEX]
        && indices.len() == 1
}

/// Makes each of `target` that of `other` if `index` is `number`.
fn take_if(ir: &mut Ir, index: Value, number: usize, other: &[Value], target: &mut [Value]) {
    let number = arith::integer(ir, Type::INDEX, number as i64);
    let is_chosen = arith::CmpI::build(ir, arith::IntPredicate::Eq, index, number);
    for (target, &other) in target.iter_mut().zip(other).filter(|(target, other)| *target != *other)
    {
        *target = arith::Select::build(ir, is_chosen, other, *target);
    }
}

fn read(ir: &mut Ir, from: &[Value], position: &[(MixedIndex, i64)]) -> Values {
    let Some((&(index, size), inner)) = position.split_first() else { return from.into() };
    let length = from.len() / size as usize;
    match index {
        MixedIndex::Static(at) => read(ir, &from[at as usize * length..][..length], inner),
        MixedIndex::Dynamic(index) => {
            let mut chosen = Values::from_slice(&from[..length]);
            for (at, part) in from.chunks(length).enumerate().skip(1) {
                take_if(ir, index, at, part, &mut chosen);
            }
            read(ir, &chosen, inner)
        }
    }
}

fn write(ir: &mut Ir, to: &mut [Value], position: &[(MixedIndex, i64)], new: &[Value]) {
    let Some((&(index, size), inner)) = position.split_first() else {
        return to.copy_from_slice(new);
    };
    let length = to.len() / size as usize;
    match index {
        MixedIndex::Static(at) => write(ir, &mut to[at as usize * length..][..length], inner, new),
        MixedIndex::Dynamic(index) => {
            for (at, part) in to.chunks_mut(length).enumerate() {
                let mut changed = Values::from_slice(part);
                write(ir, &mut changed, inner, new);
                take_if(ir, index, at, &changed, part);
            }
        }
    }
}

pub(super) fn extract(ir: &mut Ir, env: &mut Env, op: vector::Extract) -> Outcome {
    let (source, result) = (op.source(ir), op.result(ir));
    if is_core(ir, source, result, op.static_position(ir)) {
        return Err(IS_CORE.into());
    }
    let Some(position) = Position::new(ir, source, &op.position(ir)) else {
        return replace_by_poison(ir, op);
    };
    let from = env.converted(ir, source);
    let mut parts = read(ir, &from, &position.outer);
    if let Some(lane) = position.lane.or(rows::is_scalar(ir, result).then_some(0.into())) {
        let lane = vector::Extract::at(ir, parts[0], &[lane]);
        parts[0] = if rows::is_scalar(ir, result) { lane } else { rows::repeat(ir, lane, 1) };
    }
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn insert(ir: &mut Ir, env: &mut Env, op: vector::Insert) -> Outcome {
    let (value, dest) = (op.value(ir), op.dest(ir));
    if is_core(ir, dest, value, op.static_position(ir)) {
        return Err(IS_CORE.into());
    }
    op.check_fit(ir)?;
    let Some(position) = Position::new(ir, dest, &op.position(ir)) else {
        return replace_by_poison(ir, op);
    };
    let (mut parts, mut new) = (env.converted(ir, dest), env.converted(ir, value));
    if let Some(lane) = position.lane {
        let row = read(ir, &parts, &position.outer)[0];
        new[0] = vector::Insert::at(ir, new[0], row, &[lane]);
    }
    write(ir, &mut parts, &position.outer, &new);
    env.replace_converted(ir, op, &parts);
    Ok(())
}

pub(super) fn step(ir: &mut Ir, _: &mut Env, op: Op) -> Outcome {
    let positions = rows::integers(ir, Type::INDEX, rows::width(ir, ir.result(op)), |at| at);
    ir.replace(op, &[positions]);
    Ok(())
}
